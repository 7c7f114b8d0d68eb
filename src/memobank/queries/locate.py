"""A path as an agent or a person writes it, turned into the file that they mean."""

import os
import posixpath
import re

from memobank.corpus.island import Island, Location
from memobank.git.repo import Repo, find_top
from memobank.support import paths
from memobank.support.errors import MemobankError


def locate(written: str, island: Island, subproject: str | None = None) -> str:
    path = _resolved(written, island, subproject)
    if not island.slice_of(path):
        roots = ", ".join(f"{home.name} ({island.shown(home.root)})" for home in island.slices)
        raise MemobankError(
            f"{written!r} is outside every slice of {island.root}; give a path inside {roots}"
        )
    return path


def other_worktree(written: str, island: Island, location: Location) -> Location | None:
    """Where to answer from, if the path lies in another worktree of one of our repositories."""
    if not _is_absolute(text := _slashed(written)):
        return None
    top = find_top(paths.real(text))
    ours = {home.top for home in island.slices if home.top}
    if not top or top in ours:
        return None
    for own in ours:
        if Repo(own).common_dir != Repo(top).common_dir:
            continue
        if not paths.is_within(island.root, own):
            return Location(top)
        root = top + island.root[len(own) :]
        registry = f"{root}/{paths.name(island.registry)}"
        return Location(root, registry if os.path.isfile(registry) else None, location.corpora, explicit=True)
    return None


def _slashed(written: str) -> str:
    if not written.strip() or "\0" in written:
        raise MemobankError(f"{written!r} is no path; give a file's path, such as src/app.py")
    return written.strip().replace("\\", "/")


def _is_absolute(text: str) -> bool:
    return bool(re.match(r"/|[A-Za-z]:/", text))


def _resolved(written: str, island: Island, subproject: str | None) -> str:
    text = _slashed(written)
    start = island.slice_named(subproject).root if subproject else island.root
    path = posixpath.normpath(text) if _is_absolute(text) else paths.join(start, text)
    if not _is_absolute(text) and not os.path.lexists(path):
        if subproject:
            from_island = paths.join(island.root, text)
            path = from_island if paths.is_within(from_island, start) else path
        else:
            path = _only_slice_with(text, island) or path
    if not os.path.isabs(path):
        return path  # a Windows drive, seen from another system
    # Git knows a file by its real folder, but a symlinked file by its own name.
    for candidate in (f"{paths.real(paths.parent(path) or '/')}/{paths.name(path)}", paths.real(path)):
        if island.slice_of(candidate):
            return candidate
    return path


def _only_slice_with(text: str, island: Island) -> str | None:
    found = {
        path: home.name for home in island.reachable if os.path.lexists(path := paths.join(home.root, text))
    }
    if len(found) > 1:
        raise MemobankError(
            f"{text!r} exists in the slices {', '.join(found.values())};"
            f" give its path from the island root, such as {island.shown(next(iter(found)))}"
        )
    return next(iter(found), None)
