"""Our globs, rewritten from a repository's root in the syntax that all vendors read alike.

That is plain names, `*`, `?`, `**` and simple classes such as `[jt]`. The result may match more files than
the original, and never matches fewer.
"""

import math
import os
import re
from collections.abc import Iterable, Sequence
from itertools import product

from memobank.base import paths
from memobank.base.globs import ANY_FOLDERS, Globs, Pattern, bracket_readings
from memobank.base.tuples import NamedTuple

MOST_READINGS = 16  # of one glob's brackets
MOST_CHARACTERS = 16_000  # of all globs together; a header has a limit

FILE_NAME = r".+\.\w+"
# In a glob or in a header, some vendor gives a meaning to each of these.
SPECIAL_CHARACTERS = frozenset("*?[]{}(),!#:|^\\\"'")
CLASS_OR_CHARACTER = r"(?s)\[!?+\]?+[^\]]*+\]|."  # as `fnmatch` reads a segment
SIMPLE_CLASS = r"\[(?:a-z|A-Z|0-9|[a-zA-Z0-9])++\]"
# At the start of a value, YAML gives these a meaning too. A space at either end is cut off.
SPECIAL_AT_AN_END = rf"^(?:{SIMPLE_CLASS}|[-@&%>`~= ])| $"

Segments = tuple[str, ...]


class PortableGlobs(NamedTuple):
    """Globs for a header, and the ways in which they match too much."""

    globs: list[str]
    excluded: list[str]  # our exclusions, which no vendor documents
    at_root: list[str]  # globs with no slash, which some vendors match at any depth
    inexact: list[str]  # our globs that had to become wider ones


class _Rooted(NamedTuple):
    """A pattern that starts at a repository's root."""

    names: Segments  # literal, whatever characters they hold
    rest: Segments

    def __str__(self) -> str:
        return "/".join(self.names + self.rest)


EVERYTHING = _Rooted((), (ANY_FOLDERS,))


def portable_globs(globs: Globs, top: str) -> PortableGlobs:
    """Translate what `globs` match below the folder `top`. There are no globs if that is nothing."""
    all_excluded = {each.group for each in globs.excludes if EVERYTHING in _from_root(each, top)}
    patterns = [pattern for pattern in globs.includes if pattern.group not in all_excluded]
    includes: list[_Rooted] = []
    for pattern in patterns:
        includes += _fitted_to_disk(pattern, _from_root(pattern, top))
    includes = _without_repeats(includes)

    written: list[str] = []
    inexact = []
    for rooted in includes:
        readings = _portable(rooted)
        written += readings
        if readings != [str(rooted)] or not SPECIAL_CHARACTERS.isdisjoint("".join(rooted.names)):
            inexact.append(str(rooted))
    if sum(len(glob) + 1 for glob in written) > MOST_CHARACTERS:
        written = _portable(_folder_of_all(includes))
        inexact = ["applies_to"]

    excluded: list[str] = []
    for exclusion in globs.excludes:
        if any(_may_overlap(exclusion, pattern) for pattern in patterns):
            excluded += map(str, _from_root(exclusion, top))

    written = list(dict.fromkeys(written))
    at_root = [glob for glob in written if "/" not in glob and glob != ANY_FOLDERS]
    return PortableGlobs(written, _for_a_reader(excluded), at_root, _for_a_reader(inexact))


def _from_root(pattern: Pattern, top: str) -> list[_Rooted]:
    """Give what a pattern matches below `top`. It may start inside that folder, or above it."""
    rests = _rests(pattern)
    if paths.is_within(top, pattern.prefix):
        if not pattern.rest:
            return [EVERYTHING]
        for name in _names_below(pattern.prefix, top):
            rests = _inside_folder(name, rests)
        return [_Rooted((), rest) for rest in rests]
    if paths.is_within(pattern.prefix, top):
        return [_Rooted(_names_below(top, pattern.prefix), rest) for rest in rests]
    return []


def _rests(pattern: Pattern) -> list[Segments]:
    """To us, a folder's name stands for all that is in it. Vendors need that spelled out."""
    if pattern.rest and (not pattern.covers_below or pattern.rest[-1] == ANY_FOLDERS):
        return [pattern.rest]
    return [pattern.rest, (*pattern.rest, ANY_FOLDERS)]


def _fitted_to_disk(pattern: Pattern, forms: list[_Rooted]) -> list[_Rooted]:
    """A path with no wildcard gives both `src/pay` and `src/pay/**`. Keep the one that fits the disk."""
    if pattern.rest or len(forms) < 2:
        return forms
    as_file, as_folder = forms
    if os.path.isdir(pattern.prefix):
        return [as_folder]
    if os.path.isfile(pattern.prefix) or re.fullmatch(FILE_NAME, paths.name(pattern.prefix)):
        return [as_file]
    return forms


def _names_below(folder: str, path: str) -> Segments:
    return tuple(path[len(folder) :].split("/")[1:])


def _inside_folder(name: str, rests: Iterable[Segments]) -> list[Segments]:
    """Give what is left of each pattern inside a folder: in `api`, `*/src/**` becomes `src/**`."""
    left = []
    for rest in rests:
        for position, segment in enumerate(rest):
            if segment == ANY_FOLDERS:
                left.append(rest[position:])
                continue  # it may also stand for no folder at all
            if Pattern(typed=segment, prefix="", rest=(segment,)).matches(f"/{name}"):
                left.append(rest[position + 1 :])
            break
    return [rest for rest in dict.fromkeys(left) if rest]


def _without_repeats(patterns: Iterable[_Rooted]) -> list[_Rooted]:
    """Drop `api/**/*.py` beside `**/*.py`. A shared spec has such a glob for each slice."""
    distinct = dict.fromkeys(patterns)
    kept = []
    for pattern in distinct:
        from_above = [_Rooted(pattern.names[:depth], pattern.rest) for depth in range(len(pattern.names))]
        if pattern.rest[:1] != (ANY_FOLDERS,) or distinct.keys().isdisjoint(from_above):
            kept.append(pattern)
    return kept


def _folder_of_all(patterns: Sequence[_Rooted]) -> _Rooted:
    folders = [pattern.names if pattern.rest else pattern.names[:-1] for pattern in patterns]
    common = folders[0]
    while any(folder[: len(common)] != common for folder in folders):
        common = common[:-1]
    return _Rooted(common, (ANY_FOLDERS,))


def _may_overlap(one: Pattern, other: Pattern) -> bool:
    return one.group == other.group and _reaches(one, other.prefix) and _reaches(other, one.prefix)


def _reaches(pattern: Pattern, path: str) -> bool:
    return pattern.matches(path) or bool(_from_root(pattern, path))


def _portable(pattern: _Rooted) -> list[str]:
    """Write one glob for each way to read the brackets: `[id]` is a class, and it is also a name."""
    choices = [_readings(segment) for segment in pattern.rest]
    if math.prod(map(len, choices)) > MOST_READINGS:
        choices = [readings if len(readings) == 1 else ["*"] for readings in choices]

    names = ["".join(map(_literal, name)) for name in pattern.names]
    globs = []
    for rest in product(*choices):
        glob = re.sub(SPECIAL_AT_AN_END, "?", "/".join([*names, *rest]))
        globs.append(re.sub(r"^\? ", "??", glob))  # in YAML, that would start a key
    return globs


def _readings(segment: str) -> list[str]:
    readings = [re.sub(CLASS_OR_CHARACTER, _portable_piece, each) for each in bracket_readings(segment)]
    return list(dict.fromkeys(readings))


def _portable_piece(piece: re.Match[str]) -> str:
    text = piece[0]
    if text == "*" or re.fullmatch(SIMPLE_CLASS, text):
        return text
    return _literal(text) if len(text) == 1 else "?"


def _literal(character: str) -> str:
    """Vendors share no way to escape a character, but `?` matches any."""
    if character in SPECIAL_CHARACTERS or not character.isprintable():
        return "?"
    return character


def _for_a_reader(globs: Sequence[str]) -> list[str]:
    """Name each glob once. Beside `gen`, `gen/**` says nothing new."""
    distinct = dict.fromkeys(globs)
    folders = {f"{glob}/{ANY_FOLDERS}" for glob in distinct}
    return [glob for glob in distinct if glob not in folders]
