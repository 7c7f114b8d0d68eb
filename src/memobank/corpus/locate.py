"""A path as an agent or a person writes it, turned into the file that they mean."""

import os
import posixpath
import re
from collections.abc import Mapping, Sequence

from memobank.corpus.island import Island, find_island
from memobank.git.repo import Repo, find_top
from memobank.support import paths
from memobank.support.errors import MemobankError

ABSOLUTE_PATH = re.compile(r"/|[A-Za-z]:/")
LINE_NUMBER = r"(:\d{1,9}([:-]\d{1,9})?:?|#L\d{1,9}(-L?\d{1,9})?)$"  # as editors and GitHub write it


def locate(written: str, island: Island, subproject: str | None = None) -> str:
    """Give the absolute path of a file in one of the slices. The file need not exist. `FILE:12` is `FILE`."""
    path = _resolved(_with_slashes(written), island, subproject)
    without_line = re.sub(LINE_NUMBER, "", written.strip())
    if without_line and without_line != written.strip() and not os.path.lexists(path):
        path = _resolved(_with_slashes(without_line), island, subproject)

    if not island.slice_of(path):
        roots = ", ".join(f"{slice_.name} ({island.shown(slice_.root)})" for slice_ in island.slices)
        raise MemobankError(
            f"{written!r} is outside every slice of {island.root}; give a path inside {roots}"
        )
    return path


def answering_island(
    files: Sequence[str], island: Island, corpora: Mapping[str, str] | None = None
) -> Island:
    """If a path lies in another worktree of one of our repositories, that worktree answers."""
    for written in files:
        elsewhere = _other_worktree(written, island, corpora)
        if elsewhere:
            return elsewhere
    return island


def _other_worktree(written: str, island: Island, corpora: Mapping[str, str] | None) -> Island | None:
    text = _with_slashes(written)
    if not ABSOLUTE_PATH.match(text):
        return None
    top = find_top(paths.real(text))
    our_tops = {slice_.top for slice_ in island.slices if slice_.top}
    if not top or top in our_tops:
        return None

    for our_top in our_tops:
        if Repo(our_top).common_dir != Repo(top).common_dir:
            continue
        if not paths.is_within(island.root, our_top):
            return find_island(top)
        root = top + island.root.removeprefix(our_top)
        registry = f"{root}/{paths.name(island.registry)}"
        return find_island(root, registry if os.path.isfile(registry) else None, corpora, is_named=True)
    return None


def _resolved(text: str, island: Island, subproject: str | None) -> str:
    start = island.slice_named(subproject).root if subproject else island.root
    if ABSOLUTE_PATH.match(text):
        path = posixpath.normpath(text)
    else:
        path = _from_relative(text, start, island, in_named_slice=bool(subproject))
    return _as_git_knows_it(path, island)


def _with_slashes(written: str) -> str:
    if not written.strip() or "\0" in written:
        raise MemobankError(f"{written!r} is not a path; give a file's path, such as src/app.py")
    return written.strip().replace("\\", "/")


def _from_relative(text: str, start: str, island: Island, in_named_slice: bool) -> str:
    """If there is no such file below `start`, the writer may have started somewhere else."""
    path = paths.join(start, text)
    if os.path.lexists(path):
        return path
    if not in_named_slice:
        return _in_the_only_slice_that_has(text, island) or path

    from_island = paths.join(island.root, text)
    return from_island if paths.is_within(from_island, start) else path


def _in_the_only_slice_that_has(text: str, island: Island) -> str | None:
    slice_names = {}
    for slice_ in island.own_slices:
        path = paths.join(slice_.root, text)
        if os.path.lexists(path):
            slice_names[path] = slice_.name

    found = list(slice_names)
    if len(found) > 1:
        raise MemobankError(
            f"{text!r} exists in the slices {', '.join(slice_names.values())};"
            f" give its path from the island root, such as {island.shown(found[0])}"
        )
    return found[0] if found else None


def _as_git_knows_it(path: str, island: Island) -> str:
    """Git knows a file by its real folder, but a symlinked file by its own name."""
    if not os.path.isabs(path):
        return path  # a Windows drive, seen from another system
    real_folder = paths.real(paths.parent(path) or "/")
    for candidate in (f"{real_folder}/{paths.name(path)}", paths.real(path)):
        if island.slice_of(candidate):
            return candidate
    return path
