"""Whether the code that entries link has changed. That is what drift calls touched."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING

from memobank.checks.drift.contents import Contents
from memobank.checks.drift.differences import size_of_change
from memobank.checks.drift.verdict import RealChange
from memobank.git import listing
from memobank.git.blobs import DiskFiles, blob_id
from memobank.git.branches import merge_base
from memobank.git.checkouts import Checkouts
from memobank.git.snapshot import Snapshot
from memobank.memory.codebase import Codebase
from memobank.memory.entries.entry import Entry, Moves
from memobank.memory.moved_links import moves_of
from memobank.model.changes import FileChange
from memobank.support import paths
from memobank.support.cache import Cache
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.checks.drift import touched
else:
    touched = LazyModule("memobank.checks.drift.touched")


def current_blobs(codebase: Codebase, names: Iterable[str]) -> dict[str, str]:
    """Git's id for each of these files as it is on disk. Folders and missing files are left out."""
    files = {}
    for name in names:
        path = codebase.path_of(name)
        if path and os.path.isfile(path):
            files[name] = path

    if not codebase.top:
        return {name: blob_id(paths.read_bytes(path)) for name, path in files.items()}

    blobs = {}
    with closing(codebase.repo()) as repo:
        disk = DiskFiles(repo)
        for name, path in files.items():
            blob = disk.blob_id(path)
            if blob:
                blobs[name] = blob
    return blobs


def files_changed_since(codebase: Codebase, base: str) -> list[str]:
    """The files that this branch has changed since it left `base`, committed or not."""
    repo = codebase.repo()
    committed = listing.between(repo, merge_base(repo, base), repo.head or "")
    status = listing.status(repo)
    changed = {*committed.files, *status.dirty, *status.removed}
    return [paths.relative(path, codebase.root) for path in changed]


def changed_files(codebase: Codebase, entries: Iterable[Entry], cache: Cache) -> dict[str, list[str]]:
    """The changed files of each entry, by its id. Entries of other projects are left out."""
    linking = [entry for entry in entries if entry.files and codebase.sees(entry)]
    names: set[str] = set()
    for entry in linking:
        names.update(entry.files)
    moves = moves_of(codebase, names, cache)

    pinned_places: set[str] = set()
    for entry in linking:
        pinned_places.update(moves.get(name, name) for name in entry.blobs)
    blobs = current_blobs(codebase, pinned_places)

    changed = {}
    with closing(_FilesOnDisk(codebase, blobs, moves, cache)) as files:
        for entry in linking:
            changed[entry.id] = [name for name in entry.files if _has_changed(entry, name, codebase, files)]
    return changed


class _FilesOnDisk:
    """Drift's two questions about a file, asked of the working tree."""

    def __init__(self, codebase: Codebase, blobs: Mapping[str, str], moves: Moves, cache: Cache) -> None:
        self.blobs = blobs
        self.moves = moves
        repos = [codebase.repo()] if codebase.top else []
        pending = {f"{codebase.root}/{name}": blob for name, blob in blobs.items()}
        self._checkouts = Checkouts(repos, cache)
        self._contents = Contents(Snapshot(self._checkouts, "disk", pending).read, cache)

    def concerns(self, change: FileChange, entry: Entry, name: str) -> bool:
        """Whether a change to the file that an entry links as `name` comes near what the entry says."""
        if change.old == change.new or not size_of_change(change, self._contents):
            return False
        return self._contents.cache.call(
            _touches,
            f"{entry.title}\n\n{entry.body}",
            entry.anchors_in(name),
            change,
            self._contents,
            about=f"{entry.id} {change.path}",
        )

    def last_commit_time(self, path: str) -> int | None:
        """When a file or folder was last committed, in seconds since 1970."""
        checkout = self._checkouts.holding(path)
        if not checkout:
            return None
        newest = checkout.history.newest_touching([path])
        return checkout.history.commit(newest.number).time if newest.number else None

    def close(self) -> None:
        self._checkouts.close()


def _has_changed(entry: Entry, name: str, codebase: Codebase, files: _FilesOnDisk) -> bool:
    place = files.moves.get(name, name)
    path = codebase.path_of(place)
    if not path:
        return False
    if name not in entry.blobs:
        # A folder has no blob, and neither has a file in another tool's entry. Only the time can tell.
        return _was_committed_after(entry.last_confirmed, path, files)
    if place not in files.blobs:
        # The file is gone. But an entry for all projects may mean a file of another project.
        return bool(entry.project)
    return files.concerns(FileChange(path, entry.blobs[name], files.blobs[place]), entry, name)


def _touches(text: str, anchors: tuple[str, ...], change: FileChange, contents: Contents) -> bool:
    real_change = RealChange(change.path, change.old, change.new, size_of_change(change, contents))
    return touched.touches_note(text, anchors, real_change, contents)


def _was_committed_after(timestamp: str, path: str, files: _FilesOnDisk) -> bool:
    if not timestamp:
        return False
    committed = files.last_commit_time(path)
    return committed is not None and committed > datetime.fromisoformat(timestamp).timestamp()
