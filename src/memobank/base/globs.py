"""The one glob engine: from the text of a glob, with its braces and anchors, to the files that it matches.

It matches a segment at a time, so no pattern takes exponential time.
"""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import product
from operator import methodcaller

from memobank.base.errors import MemobankError
from memobank.base.text import CONTROL_CHARACTER
from memobank.base.tuples import NamedTuple

MAX_EXPANSIONS = 1000

ESCAPED_BRACKET = r"\\(?=[\[\]()])"
DECLARATION_NAME = r"[\w$]+(?:\.[\w$]+)*"
ENDING_IN_BRACES = r"(?<=\.)\{(\w+)\}"
MANY_STARS = r"\*{3,}"
STARS_THAT_START_A_NAME = r"(?<![^/])\*\*(?=[^/])"
STARS_INSIDE_A_NAME = r"(?<=[^/])\*\*"

ANY_FOLDERS = "**"
EVERYTHING_BELOW = ((), (ANY_FOLDERS,))

# Each bracket doubles the ways to read a segment. With more than this, all are read the same way.
MAX_MIXED_BRACKETS = 4
# Far longer than any file name. `fnmatch` takes quadratic time, so a longer segment is plain text.
MAX_SEGMENT_LENGTH = 1024
FIRST_OF_OPENING_BRACKETS = r"(?<!\[)(?=\[)"

ESCAPES = str.maketrans({"*": "[*]", "?": "[?]", "{": "?", ",": "?"})
# A line break would split a glob in two, a backslash would read as a slash, and an outer space would be cut.
LOST_IN_HEADER = rf"{CONTROL_CHARACTER}|\\|^\s|\s$"


class Closeness(NamedTuple):
    """How closely a pattern names a file. Greater is closer."""

    is_exact: bool
    literal_folders: int
    literal_characters: int


class Pattern(NamedTuple):
    """One alternative of a glob, after its braces are expanded."""

    typed: str  # the whole glob, as its author wrote it
    prefix: str  # a literal path; all that matches lies at it or below it
    rest: tuple[str, ...] = ()  # the segments from the first wildcard on
    covers_below: bool = False  # `rest` may name a folder, and then all in that folder matches
    anchor: str = ""  # the declaration after `#`
    group: int = 0  # the list that it was written in

    def matches(self, path: str) -> bool:
        """Whether the path fits this pattern alone. `Globs.matches` also applies the exclusions."""
        if not path.startswith(self.prefix):
            return False
        tail = path[len(self.prefix) :]
        if not tail:
            return not self.rest
        if tail[0] != "/":
            return False
        if self.rest in EVERYTHING_BELOW:
            return True

        names = tail[1:].split("/")
        last = self.rest[-1]
        if last != ANY_FOLDERS and not self.covers_below:
            # Most globs are like `**/*.ts`, and the file's name settles those.
            fits_name = bool(_name_test(last)(names[-1]))
            if not fits_name or self.rest[:-1] == (ANY_FOLDERS,):
                return fits_name
        if _segments_match(self.rest, names):
            return True
        return self.covers_below and _segments_match((*self.rest, ANY_FOLDERS), names)

    def select(self, paths: Iterable[str]) -> list[str]:
        """List the paths that match. For many paths, this is much quicker than `matches`."""
        if self.rest in EVERYTHING_BELOW:
            inside, itself = f"{self.prefix}/", None if self.rest else self.prefix
            return [path for path in paths if path.startswith(inside) or path == itself]
        piece = self.literal_piece()
        return [path for path in paths if piece in path and self.matches(path)]

    def literal_piece(self) -> str:
        """Give the longest text that every match holds after the prefix. It may be empty."""
        pieces = [piece for segment in self.rest if "[" not in segment for piece in re.split("[*?]", segment)]
        return max(pieces, key=len, default="")

    def may_match_below(self, folder: str) -> bool:
        """Whether the pattern starts in the folder, or reaches to any depth from above it."""
        start = f"{self.prefix}/"
        inside = f"{folder}/"
        if start.startswith(inside):
            return True
        has_any_depth = not self.rest or ANY_FOLDERS in self.rest
        return has_any_depth and inside.startswith(start)

    def closeness(self, path: str) -> Closeness:
        segments = [*self.prefix.split("/"), *self.rest]
        names = path.split("/")

        literal_folders = 0
        for segment, folder in zip(segments, names[:-1], strict=False):
            if segment != folder:
                break
            literal_folders += 1

        literal_text = "".join(segments).replace("*", "").replace("?", "")
        return Closeness(segments == names, literal_folders, len(literal_text))


class Globs(NamedTuple):
    """One list of globs, or the union of several. An exclusion applies only within its own list."""

    includes: tuple[Pattern, ...] = ()
    excludes: tuple[Pattern, ...] = ()

    def matches(self, path: str) -> bool:
        for pattern in self.includes:
            if pattern.matches(path):
                if not self.excludes:
                    return True
                excluded = self._groups_excluding(path)
                return not excluded or bool(self._matching(path, excluded))
        return False

    def select(self, paths: Collection[str]) -> set[str]:
        """Find the paths that match. For many paths, this is much quicker than `matches`."""
        included = {path for pattern in self.includes for path in pattern.select(paths)}
        return set(filter(self.matches, included)) if self.excludes else included

    def best(self, path: str) -> Pattern | None:
        """Find the matching pattern that names the file most closely."""
        matching = self._matching(path, self._groups_excluding(path))
        return max(matching, key=lambda pattern: pattern.closeness(path), default=None)

    def anchors(self, path: str) -> list[str]:
        """List the declarations that the file is narrowed to. There are none if all of it is governed."""
        matching = self._matching(path, self._groups_excluding(path))
        anchors = {pattern.anchor for pattern in matching}
        if "" in anchors:
            return []
        return sorted(anchors)

    def may_match_below(self, folder: str) -> bool:
        excluded = self._groups_excluding(f"{folder}/")
        for pattern in self.includes:
            if pattern.group not in excluded and pattern.may_match_below(folder):
                return True
        return False

    def spells_out(self, path: str) -> bool:
        """Whether a matching glob names the file's ending or whole name: `*.yaml` does, and `src/**` not."""
        name = path.rpartition("/")[2]
        ending = name[name.rfind(".") :] if "." in name else name
        for pattern in self.includes:
            last_segment = pattern.rest[-1] if pattern.rest else pattern.prefix
            if last_segment.endswith(ending) and pattern.matches(path):
                return True
        return False

    def as_typed(self) -> list[str]:
        typed = [pattern.typed for pattern in self.includes + self.excludes]
        return list(dict.fromkeys(typed))

    def prefixes(self) -> list[str]:
        """List the literal paths that every match lies at or below."""
        prefixes = [pattern.prefix for pattern in self.includes]
        return list(dict.fromkeys(prefixes))

    def narrowed_to(self, pattern: Pattern) -> "Globs":
        """Keep one of the includes, with the exclusions that apply to it."""
        excludes = [other for other in self.excludes if other.group == pattern.group]
        return Globs((pattern,), tuple(excludes))

    def _groups_excluding(self, path: str) -> set[int]:
        return {pattern.group for pattern in self.excludes if pattern.matches(path)}

    def _matching(self, path: str, excluded_groups: set[int]) -> list[Pattern]:
        matching = []
        for pattern in self.includes:
            if pattern.group not in excluded_groups and pattern.matches(path):
                matching.append(pattern)
        return matching


def compile_globs(base: str, globs: Iterable[str], *, bare_names_anywhere: bool = False) -> Globs:
    """Compile one list of globs that start at the folder `base`. That folder is never read as a pattern.

    With `bare_names_anywhere`, a glob that has no slash matches at any depth.
    """
    includes: list[Pattern] = []
    excludes: list[Pattern] = []
    for typed in globs:
        text = unescape(typed.strip())
        patterns = excludes if text.startswith("!") else includes
        text, anchor = split_anchor(text.removeprefix("!").strip())
        for alternative in expand(text):
            anywhere = bare_names_anywhere and "/" not in alternative
            patterns.append(_pattern(base, alternative, anywhere, typed, anchor))
    return Globs(tuple(includes), tuple(excludes))


def union(lists: Sequence[Globs]) -> Globs:
    """Combine globs so that they match whatever one of them matches."""
    if len(lists) == 1:
        return lists[0]

    includes = []
    excludes = []
    first_group = 0
    for globs in lists:
        for pattern in globs.includes:
            includes.append(pattern._replace(group=first_group + pattern.group))
        for pattern in globs.excludes:
            excludes.append(pattern._replace(group=first_group + pattern.group))
        groups = [pattern.group for pattern in globs.includes + globs.excludes]
        first_group += max(groups, default=-1) + 1
    return Globs(tuple(includes), tuple(excludes))


def exact_files(files: dict[str, str]) -> Globs:
    """Make globs of literal paths. `files` maps each path to how it was written."""
    patterns = [Pattern(typed, path) for path, typed in files.items()]
    return Globs(tuple(patterns))


def moved(globs: Globs, old_base: str, new_bases: Sequence[str]) -> Globs:
    """Make the globs that start in one folder start in each of some others. The rest stay as they are."""

    def at_each_base(patterns: Iterable[Pattern]) -> tuple[Pattern, ...]:
        found = []
        for pattern in patterns:
            if not f"{pattern.prefix}/".startswith(f"{old_base}/"):
                found.append(pattern)
                continue
            inside = pattern.prefix.removeprefix(old_base)
            found += [pattern._replace(prefix=base + inside) for base in new_bases]
        return tuple(found)

    return Globs(at_each_base(globs.includes), at_each_base(globs.excludes))


def escape(path: str) -> str:
    """Write a glob for this path. Brackets need no escape, since they also match themselves."""
    glob = re.sub(LOST_IN_HEADER, "?", path.translate(ESCAPES))
    if glob.startswith("!"):
        return f"?{glob[1:]}"
    return glob


def has_wildcard(segment: str) -> bool:
    return "*" in segment or "?" in segment or "[" in segment


def unescape(glob: str) -> str:
    """Drop a backslash that escapes a bracket. Any other one is a Windows folder separator."""
    if "\\" not in glob:
        return glob
    return re.sub(ESCAPED_BRACKET, "", glob).replace("\\", "/")


def split_anchor(glob: str) -> tuple[str, str]:
    """Split `auth.py#Token.check` into the file and the declaration, which is empty if there is none."""
    file, _, anchor = glob.rpartition("#")
    name = file.rpartition("/")[2].rpartition("#")[2]
    has_ending = "." in name[:-1]
    if has_ending and re.fullmatch(DECLARATION_NAME, anchor):
        return file, anchor
    return glob, ""


def split_commas(text: str) -> list[str]:
    """Split a list at its commas, but not at those inside braces."""
    if "," not in text:
        return [text]

    items = []
    depth = 0
    start = 0
    for position, character in enumerate(text):
        if character == "{":
            depth += 1
        elif character == "}" and depth:
            depth -= 1
        elif character == "," and not depth:
            items.append(text[start:position])
            start = position + 1
    items.append(text[start:])
    return items


def expand(glob: str) -> list[str]:
    """Rewrite a glob as alternatives that have no braces, and no `**` inside a name."""
    if not glob:
        return []

    finished = []
    pending = [glob]
    while pending:
        text = pending.pop()
        alternatives = _expand_first_braces(text)
        if not alternatives:
            text = _simplified(text)
            alternatives = _expand_first_inner_stars(text)
        if not alternatives:
            finished.append(text)
        pending.extend(reversed(alternatives))

        if len(finished) + len(pending) > MAX_EXPANSIONS:
            raise MemobankError(
                f"the glob {glob[:60]!r} expands to over {MAX_EXPANSIONS:,} patterns; use * for some braces"
            )
    return list(dict.fromkeys(finished))


def bracket_readings(segment: str) -> list[str]:
    """Write a segment for `fnmatch`, with each bracket as a class and as itself.

    `[id].[jt]s` needs one of each.
    """
    start, *pieces = re.split(FIRST_OF_OPENING_BRACKETS, segment)
    literal_pieces = [piece.replace("[", "[[]") for piece in pieces]

    choices: Iterable[Sequence[str]] = [pieces, literal_pieces]
    if len(pieces) <= MAX_MIXED_BRACKETS:
        choices = product(*zip(pieces, literal_pieces, strict=True))
    return [start + "".join(choice) for choice in choices]


def _expand_first_braces(text: str) -> list[str]:
    if "{" not in text or "," not in text:
        return []
    braces = _first_braces_with_comma(text)
    if braces is None:
        return []

    start, end = braces
    before = text[:start]
    after = text[end + 1 :]
    options = split_commas(text[start + 1 : end])
    # One option past the limit is enough for `expand` to refuse the glob.
    return [before + option.strip() + after for option in options[: MAX_EXPANSIONS + 1]]


def _first_braces_with_comma(text: str) -> tuple[int, int] | None:
    """Find the positions of the two braces. `{{cookiecutter.name}}` has no comma, and is a real name."""
    unclosed: list[int] = []
    with_comma = set()
    pairs = []
    for position, character in enumerate(text):
        if character == "{":
            unclosed.append(position)
        elif character == "," and unclosed:
            with_comma.add(unclosed[-1])
        elif character == "}" and unclosed:
            start = unclosed.pop()
            if start in with_comma:
                pairs.append((start, position))
            if pairs and not unclosed:
                break
    return min(pairs, default=None)


def _simplified(text: str) -> str:
    """Normalize unusual spellings: `*.{ts}` is `*.ts`, `***` is `**`, and `**.py` is `**/*.py`."""
    if ".{" in text:
        text = re.sub(ENDING_IN_BRACES, r"\1", text)
    if _has_stars_in_a_name(text):
        text = re.sub(MANY_STARS, "**", text)
        text = re.sub(STARS_THAT_START_A_NAME, "**/*", text)
    return text


def _expand_first_inner_stars(text: str) -> list[str]:
    """In `a**b`, the stars stay within one name or run across folders."""
    if not _has_stars_in_a_name(text):
        return []

    before, after = re.split(STARS_INSIDE_A_NAME, text, maxsplit=1)
    within_one_name = f"{before}*{after}"
    if not after or after.startswith("/"):
        return [within_one_name, f"{before}*/**{after}"]
    return [within_one_name, f"{before}*/**/*{after}"]


def _has_stars_in_a_name(text: str) -> bool:
    if "**" not in text:
        return False
    return any("**" in segment and segment != "**" for segment in text.split("/"))


def _pattern(base: str, alternative: str, anywhere: bool, typed: str, anchor: str) -> Pattern:
    segments = [segment for segment in alternative.split("/") if segment not in ("", ".")]
    if anywhere and alternative != ANY_FOLDERS:
        segments.insert(0, ANY_FOLDERS)

    last = segments[-1] if segments else ""
    covers_below = alternative.endswith("/") or ("*" not in last and "?" not in last)

    folders = base.split("/")
    literal_segments = 0
    for segment in segments:
        if has_wildcard(segment):
            break
        literal_segments += 1
        if segment != "..":
            folders.append(segment)
        elif len(folders) > 1:
            folders.pop()

    rest = tuple(segments[literal_segments:])
    return Pattern(typed, "/".join(folders), rest, covers_below, anchor)


def _segments_match(segments: Sequence[str], names: Sequence[str]) -> bool:
    """Match the names of a path one by one.

    Only the latest `**` is ever tried again, so the work is at most the product of the two lengths.
    """
    if segments[-1] == ANY_FOLDERS:
        segments = (*segments, "*")  # `a/**` is what lies below `a`, not a file named `a`

    segment_count = len(segments)
    segment = 0
    position = 0
    retry_segment = 0  # the one after the latest `**`, or 0 while there was none
    retry_position = 0
    while position < len(names):
        if segment < segment_count and segments[segment] == ANY_FOLDERS:
            segment += 1
            retry_segment = segment
            retry_position = position
        elif segment < segment_count and _name_test(segments[segment])(names[position]):
            segment += 1
            position += 1
        elif retry_segment:
            retry_position += 1
            segment = retry_segment
            position = retry_position
        else:
            return False
    return segment == segment_count


@lru_cache(maxsize=4096)
def _name_test(segment: str) -> Callable[[str], object]:
    """Compile one segment to a function that says whether a name fits it."""
    if not has_wildcard(segment) or len(segment) > MAX_SEGMENT_LENGTH:
        return segment.__eq__
    if segment.startswith("*") and not has_wildcard(segment[1:]):  # the usual one, and much quicker so
        return methodcaller("endswith", segment[1:])
    expressions = [fnmatch.translate(reading) for reading in bracket_readings(segment)]
    return re.compile("|".join(expressions)).match
