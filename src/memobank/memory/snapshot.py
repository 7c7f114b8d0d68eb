"""What the hook needs of memory at each prompt, kept in the cache as plain values.

Opening the stores costs many imports and several git processes, so we do it only when their files have
changed since the snapshot was taken. Keep this module's own imports light.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from memobank.base import paths
from memobank.base.cache import Cache, deserialize
from memobank.base.cache_file import CacheFile
from memobank.base.stamps import has_changed
from memobank.base.tuples import NamedTuple
from memobank.context.text_index.tables import TextTables

T = TypeVar("T")

SNAPSHOT_KEY = "snapshot of memory"
PROJECTS_KEY = "projects seen from"


class Note(NamedTuple):
    """What the hook needs of one entry."""

    id: str
    kind: str
    title: str
    line: str
    mark: str  # recorded in a conversation once it has been sent this version of the entry
    project: str
    is_retired: bool
    superseded_by: str
    blobs: tuple[tuple[str, str], ...]  # each linked file, and git's id of it when the entry was confirmed


class Mail(NamedTuple):
    id: str
    sender: str
    text: str


class Snapshot(NamedTuple):
    """The entries and the mail of all projects. `SeenProjects` narrows it to one folder."""

    # By their keys in the index, and without the summaries. Each is serialized, since a call needs few.
    notes: Mapping[str, bytes]
    keys_by_id: Mapping[str, str]
    keys_by_mark: Mapping[str, str]
    projects: frozenset[str]  # those of the notes
    unread: list[Mail]  # oldest first
    index_name: str
    has_remote: bool
    is_partial: bool  # something could not be read, so a missing entry may still exist
    stamps: Mapping[str, int]

    def at_key(self, key: str) -> Note | None:
        return deserialize(self.notes[key]) if key in self.notes else None

    def with_id(self, id: str) -> Note | None:
        return self.at_key(self.keys_by_id.get(id, ""))

    def with_marks(self, marks: set[str]) -> list[Note]:
        return [deserialize(self.notes[self.keys_by_mark[mark]]) for mark in self.keys_by_mark.keys() & marks]

    def all_notes(self) -> Iterator[Note]:
        return map(deserialize, self.notes.values())


class SeenProjects(NamedTuple):
    """Which projects' entries apply in one folder."""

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
        """Give a list of one result or none, since `work` itself may give None."""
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
    if not snapshot.projects.issubset(projects.is_seen):
        return None
    return View(snapshot, projects, TextTables(cache.db, snapshot.index_name))


def _are_unchanged(stamps: Mapping[str, int]) -> bool:
    return not any(has_changed(path, earlier) for path, earlier in stamps.items())
