"""What an examination finds out about one document."""

from typing import Literal, NamedTuple

from memobank.corpus.formats import role_of
from memobank.corpus.island import Island
from memobank.support import paths


class FileChange(NamedTuple):
    path: str
    old: str | None
    new: str | None
    size: int = 0  # in lines


class Sighting(NamedTuple):
    """A cited name on a changed line."""

    kind: Literal["signature", "declaration", "use"]
    name: str
    path: str
    line: int
    doc_line: int = 0


class Suspect(NamedTuple):
    """A reference that looks broken. A path may yet be ignored, and a name may live on elsewhere."""

    kind: Literal["path", "name", "anchor", "globs"]
    line: int
    text: str
    path: str = ""


class Verdict(NamedTuple):
    changes: tuple[FileChange, ...] = ()
    sightings: tuple[Sighting, ...] = ()
    suspects: tuple[Suspect, ...] = ()
    unknown: str = ""  # why we cannot tell
    pinned: tuple[tuple[str, str | None], ...] = ()  # what the lock has for each file that differs from it


def can_go_stale(path: str, island: Island) -> bool:
    """Writing about the code is no change to it."""
    if "/.memobank/" in path or "/.haft/" in path:
        home = island.slice_of(path)
        inside = path[len(home.root) :] if home else path
        return "/.memobank/" not in inside and "/.haft/" not in inside
    extension = paths.extension(path)
    if extension in ("md", "mdx", "markdown") and (home := island.slice_of(path)):
        return not path.startswith(f"{home.root}/docs/") and not role_of(path, island)
    return not (extension == "mdc" or extension == "txt" or extension.endswith("rules")) or not role_of(
        path, island
    )
