"""What the hook needs of memory at each prompt, kept in the cache as plain values.

To open the stores takes many imports and several git processes. So that is done only when a file has changed
that the snapshot was taken from. Keep this module's own imports light.
"""

import os
from collections.abc import Callable, Mapping
from typing import TypeVar

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.cache_file import CacheFile
from memobank.base.stamps import has_changed
from memobank.base.tuples import NamedTuple
from memobank.context.text_index.tables import TextTables

T = TypeVar("T")

SNAPSHOT_KEY = "snapshot of memory"
PROJECTS_KEY = "projects seen from"


class Note(NamedTuple):
    """An entry, as the hook tells it."""

    id: str
    kind: str
    title: str
    line: str
    mark: str  # a conversation has this once it was given these words
    project: str
    is_retired: bool
    superseded_by: str
    blobs: tuple[tuple[str, str], ...]  # each linked file, and git's id of it when the entry was confirmed


class Mail(NamedTuple):
    id: str
    sender: str
    text: str


class Snapshot(NamedTuple):
    """It is the same for all projects."""

    notes: Mapping[str, Note]  # by their keys in the index; summaries are left out
    unread: list[Mail]  # oldest first
    index_name: str
    has_remote: bool
    is_partial: bool  # something could not be read, so a missing entry may still exist
    stamps: Mapping[str, int]


class SeenProjects(NamedTuple):
    """Whose entries count in one folder."""

    is_seen: Mapping[str, bool]  # for each project that has entries
    stamps: Mapping[str, int]


class View(NamedTuple):
    """Memory from one folder, inside one transaction of the cache."""

    snapshot: Snapshot
    projects: SeenProjects
    words: TextTables


def with_snapshot(folder: str, work: Callable[[View], T]) -> T:
    """Run `work` on the stores as they are on disk. It may be started again, so it must only read."""

    def if_current(cache: Cache) -> list[T]:
        view = _current_view(cache, folder)
        return [work(view)] if view else []

    for result in CacheFile(paths.memory_folder()).run(if_current):
        return result

    from memobank.memory.snapshot_taking import with_new_snapshot

    return with_new_snapshot(folder, work)


def refresh_snapshot(folder: str) -> None:
    with_snapshot(folder, lambda view: None)


def labelled_line(folder: str, note: Note) -> str:
    """The note's line, which says if its code has changed. The stores are opened only if a file differs."""
    if not note.blobs:
        return note.line
    from memobank.git.blobs import read_as_blob
    from memobank.git.repo import find_top

    root = find_top(folder) or folder
    files = [(paths.join(root, name), blob) for name, blob in note.blobs]
    if all(os.path.isfile(path) and read_as_blob(path, blob) is not None for path, blob in files):
        return note.line

    from memobank.memory.snapshot_taking import line_from_stores

    return line_from_stores(folder, note)


def current_snapshot(cache: Cache) -> Snapshot | None:
    snapshot: Snapshot | None = cache.get(SNAPSHOT_KEY)
    return snapshot if snapshot and _are_unchanged(snapshot.stamps) else None


def _current_view(cache: Cache, folder: str) -> View | None:
    snapshot = current_snapshot(cache)
    projects: SeenProjects | None = cache.get(f"{PROJECTS_KEY} {folder}")
    if not snapshot or not projects or not _are_unchanged(projects.stamps):
        return None
    if any(note.project not in projects.is_seen for note in snapshot.notes.values()):
        return None
    return View(snapshot, projects, TextTables(cache.db, snapshot.index_name))


def _are_unchanged(stamps: Mapping[str, int]) -> bool:
    return not any(has_changed(path, earlier) for path, earlier in stamps.items())
