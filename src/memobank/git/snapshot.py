"""The project's files as the working tree, the index or HEAD has them, across all its repositories.

A snapshot is history plus pending changes, which count as one more commit that is dated today.
"""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from memobank.base import paths
from memobank.base.dates import today
from memobank.base.text import short_name
from memobank.git.blobs import read_as_blob
from memobank.git.checkouts import Checkout, Checkouts, CommitRenames
from memobank.git.history import Commit, Timelines, Tip, Version
from memobank.git.listing import FileChange

if TYPE_CHECKING:
    from memobank.git.renames import Renames

Content = Literal["disk", "index", "head"]
Pending = Mapping[str, str | None]  # the new blob of each path; None for a removal

# Stands for the blob of a file that is there, but whose content nobody has asked for.
NOT_HASHED = "?"


class Snapshot:
    def __init__(self, checkouts: Checkouts, content: Content, pending: Pending) -> None:
        self.checkouts = checkouts
        self.content = content
        self._pending = dict(pending)

    @classmethod
    def of_disk(cls, checkouts: Checkouts) -> "Snapshot":
        pending: dict[str, str | None] = {}
        for checkout in checkouts:
            pending.update(dict.fromkeys(checkout.status.dirty, NOT_HASHED))
            pending.update(dict.fromkeys(checkout.status.removed, None))
            pending.update(checkout.only_staged)
        return cls(checkouts, "disk", pending)

    @classmethod
    def of_index(cls, checkouts: Checkouts, committing: Iterable[Checkout]) -> "Snapshot":
        pending = {}
        for checkout in committing:
            for change in checkout.staged.files.values():
                pending[change.path] = change.new
        return cls(checkouts, "index", pending)

    @classmethod
    def of_head(cls, checkouts: Checkouts) -> "Snapshot":
        return cls(checkouts, "head", {})

    @cached_property
    def today(self) -> str:
        return today()

    def length(self, checkout: Checkout) -> int:
        """How many of the repository's commits this snapshot sees."""
        return checkout.history.length

    def pending_commit(self, checkout: Checkout) -> Commit:
        """The commit that the pending changes count as. It is later than every real one."""
        return Commit(self.length(checkout) + 1, "", sys.maxsize, self.today, self.today)

    def pending_paths(self) -> list[str]:
        return sorted(self._pending)

    def pending_below(self, prefix: str) -> list[str]:
        """List the pending paths at or below `prefix`."""
        return self._pending_by_folder.get(prefix, [])

    @cached_property
    def pending_removals(self) -> list[str]:
        return sorted(path for path, blob in self._pending.items() if blob is None)

    def is_pending_removal(self, path: str) -> bool:
        return path in self._pending and self._pending[path] is None

    def pending_blob(self, path: str) -> str | None:
        """A file on disk is hashed only now, since an untracked one may be huge and governed by nothing."""
        if self.content == "disk" and self._pending[path] == NOT_HASHED:
            checkout = self.checkouts.holding(path)
            assert checkout
            self._pending[path] = checkout.disk.blob_id(path)
        return self._pending[path]

    def committed(self, prefix: str) -> Timelines:
        """The committed versions of every file that was ever at or below `prefix`. Do not change them."""
        checkouts = self.checkouts.reaching(prefix)
        parts = [checkout.history.timelines(prefix, self.length(checkout)) for checkout in checkouts]
        if len(parts) == 1:
            return parts[0]
        timelines: Timelines = {}
        for part in parts:
            timelines.update(part)
        return timelines

    def committed_timeline(self, path: str) -> list[Version]:
        checkout = self.checkouts.holding(path)
        if checkout is None:
            return []
        return checkout.history.timeline(path, self.length(checkout))

    def with_pending(self, path: str, committed: list[Version]) -> list[Version]:
        """Add the file's pending version, if it has one, to its committed ones."""
        if path not in self._pending:
            return committed
        checkout = self.checkouts.holding(path)
        blob = self.pending_blob(path)
        if checkout is None or blob == newest_blob(committed):
            return committed
        return [*committed, Version(self.pending_commit(checkout), blob)]

    def timeline(self, path: str) -> list[Version]:
        return self.with_pending(path, self.committed_timeline(path))

    def blob(self, path: str) -> str | None:
        return newest_blob(self.timeline(path))

    def exists(self, path: str) -> bool:
        """Whether it is a file, or a folder that holds one."""
        return any(self.files_below(path))

    def files_below(self, prefix: str, containing: str = "") -> Iterator[str]:
        """With `containing`, files whose paths lack that text may be left out."""
        for path in self.pending_below(prefix):
            if not self.is_pending_removal(path):
                yield path
        for checkout in self.checkouts.reaching(prefix):
            for path, _ in checkout.history.files(prefix, self.length(checkout), containing):
                if path not in self._pending:
                    yield path

    def committed_blobs(self, prefix: str, containing: str = "") -> dict[str, str]:
        """Give the committed blob of each file at or below `prefix`. That is quicker than their timelines."""
        blobs: dict[str, str] = {}
        for checkout in self.checkouts.reaching(prefix):
            blobs.update(checkout.history.blobs(prefix, self.length(checkout), containing))
        return blobs

    def files_ever_below(self, prefix: str) -> Iterator[str]:
        """Yield the files that any commit had at or below `prefix`."""
        for checkout in self.checkouts.reaching(prefix):
            yield from checkout.history.files_ever(prefix, self.length(checkout))

    def renames_in(self, checkout: Checkout, commit: Commit) -> "Renames | CommitRenames":
        """Give the renames of a real commit, or of the pending one."""
        if commit.number > self.length(checkout):
            return self._pending_renames
        return checkout.renames_in(commit.number)

    @cached_property
    def _pending_renames(self) -> "Renames":
        from memobank.git.change import ON_DISK, Change

        versions = dict(self._pending) if self.pending_removals else {}
        if versions and self.content == "disk":
            for checkout in self.checkouts:
                versions.update(dict.fromkeys(checkout.status.dirty, ON_DISK))
        files = {}
        for path, new in versions.items():
            files[path] = FileChange(path, newest_blob(self.committed_timeline(path)), new)
        return Change(self.checkouts, files, bases={}).renames

    def read(self, path: str, blob: str, limit: int | None = None) -> bytes | None:
        """Read one version of a file, or at most `limit` bytes of it.

        The result is None if this clone lacks that version, or if the file was edited after it was hashed.
        """
        if blob == NOT_HASHED:
            return None
        checkout = self.checkouts.holding(path)
        is_on_disk = self.content == "disk" and self._pending.get(path) == blob
        if checkout is None:
            return read_as_blob(path, blob, limit) if is_on_disk else None
        if is_on_disk and not (checkout.repo.is_sparse and path in checkout.only_staged):
            return checkout.disk.read(path, blob, limit)
        return checkout.repo.read_blob(blob, limit)

    def read_stored(self, versions: Sequence[tuple[str, str]], limit: int) -> Iterator[bytes | None]:
        """Read many pairs of a path and a blob at once. The result is None for one that only the disk has."""

        def holder_of(version: tuple[str, str]) -> Checkout | None:
            path, blob = version
            is_on_disk = self.content == "disk" and self._pending.get(path) == blob
            return None if is_on_disk else self.checkouts.holding(path)

        for checkout, run in groupby(versions, holder_of):
            blobs = [blob for _, blob in run]
            yield from checkout.repo.read_blobs(blobs, limit) if checkout else [None] * len(blobs)

    @cached_property
    def _pending_by_folder(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in sorted(self._pending):
            for folder in paths.lineage(path):
                by_folder.setdefault(folder, []).append(path)
        return by_folder


class FrozenSnapshot(Snapshot):
    """A snapshot that sees only the history up to some commits, and only some pending changes.

    Its `repr` names all that it can see, so it can be the argument of a cached function.
    """

    def __init__(self, checkouts: Checkouts, tips: Sequence[Tip], pending: Pending, day: str) -> None:
        super().__init__(checkouts, "index", pending)  # like the index, it never looks at the disk
        self._tips = tips  # in the order of `checkouts`
        self.today = day

    def __repr__(self) -> str:
        cut_offs = [checkout.history.cut_off for checkout in self.checkouts]
        pending = short_name(repr((self.today, self._pending))) if self._pending else None
        return f"FrozenSnapshot({self._tips}, {cut_offs}, {pending})"

    def length(self, checkout: Checkout) -> int:
        return self._lengths[checkout.top]

    @cached_property
    def _lengths(self) -> dict[str, int]:
        return {checkout.top: tip.number for checkout, tip in zip(self.checkouts, self._tips, strict=True)}


def latest_addition(versions: Sequence[Version]) -> Version:
    """Find the version with which a file was last added. Some version must have content."""
    added = versions[-1]
    for version in reversed(versions):
        if version.blob:
            added = version
        elif added.blob:
            break
    return added


def newest_blob(versions: list[Version]) -> str | None:
    return versions[-1].blob if versions else None
