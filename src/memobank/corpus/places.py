"""Where documents can lie. All of it is derived from the table of formats."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from memobank.formats.base import FileSet, RuleFormat
from memobank.formats.table import FORMATS
from memobank.support import paths
from memobank.support.glob_syntax import has_wildcard
from memobank.support.globs import ANY_FOLDERS, Globs, Pattern, compile_globs

PAGE_ENDINGS = (".md", ".mdc", ".txt")  # of the files that the registry can adopt


class Place(NamedTuple):
    """One file set of a format, ready for matching. Its patterns start with a slash."""

    format: RuleFormat
    files: FileSet
    globs: Globs

    def holds(self, path: str) -> bool:
        """Whether a file is in the set. `path` starts at the folder where the format's globs start."""
        if not has_wildcard(self.files.glob):
            return f"/{path}" in self.globs.prefixes()

        stem, dot, ending = path.rpartition(".")
        path = f"/{stem}{dot}{ending.lower()}"
        if not self.globs.matches(path):
            return False
        return not _skipped_files(self.files.skipped).matches(path)


def can_be_document(path: str) -> bool:
    """Whether a file has the name or the ending of a document. No other file needs a second look."""
    return path.lower().endswith(document_endings())


@cache
def document_endings() -> tuple[str, ...]:
    """List how the path of a document can end, in lower case. A whole name starts with a slash."""
    endings = list(PAGE_ENDINGS)
    for _, pattern in _patterns():
        name = _segments(pattern)[-1].lower()
        ending = f".{paths.extension(name)}" if has_wildcard(name) else f"/{name}"
        if not ending.endswith(tuple(endings)):
            endings.append(ending)
    return tuple(endings)


@cache
def places_in_any_folder() -> dict[str, list[Place]]:
    """List the places by the first name of their paths, such as `.cursor`."""
    places: dict[str, list[Place]] = {}
    for place, pattern in _patterns():
        with_this_name = places.setdefault(_segments(pattern)[0], [])
        if place not in with_this_name:
            with_this_name.append(place)
    return places


@cache
def entries_in_any_folder() -> dict[str, set[str]]:
    """List the files and folders to look at in any folder, such as `.cursor/rules`, by their first name."""
    entries: dict[str, set[str]] = {}
    for _, pattern in _patterns():
        first_name = _segments(pattern)[0]
        entries.setdefault(first_name, set()).add(_entry(pattern))
    return entries


def paths_and_folders(files: Iterable[str]) -> set[str]:
    """List these paths, and every folder above one of them."""
    found: set[str] = set()
    for path in files:
        found.update(paths.lineage(path))
    return found


def _entry(pattern: Pattern) -> str:
    """Name the file or folder that holds all that a pattern matches. A `*` in it stands for any folder."""
    segments = _segments(pattern)
    if ANY_FOLDERS in segments:
        segments = segments[: segments.index(ANY_FOLDERS)]
    while has_wildcard(segments[-1]):
        segments.pop()

    names = ["*" if has_wildcard(segment) else segment for segment in segments]
    return "/".join(names)


def _segments(pattern: Pattern) -> list[str]:
    return [*pattern.prefix.split("/")[1:], *pattern.rest]


def _patterns() -> Iterator[tuple[Place, Pattern]]:
    for place in _places():
        for pattern in place.globs.includes:
            yield place, pattern


@cache
def _places() -> list[Place]:
    places = []
    for rule_format in FORMATS:
        for files in rule_format.files:
            places.append(Place(rule_format, files, compile_globs("", [files.glob])))
    return places


@cache
def _skipped_files(glob: str) -> Globs:
    return compile_globs("", [glob])
