"""Where a document's lock is read from: the disk, the index or a commit."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from memobank.checks.drift.locks import lock_path
from memobank.git.checkouts import Checkouts
from memobank.git.snapshot import Snapshot
from memobank.model.document import Document
from memobank.support import paths
from memobank.support.text import digest

if TYPE_CHECKING:
    from memobank.git.change import Change


class LockFile(NamedTuple):
    """The bytes of a lock. Its `repr` is a digest of them, which keeps a cache key short."""

    data: bytes

    def __repr__(self) -> str:
        return f"LockFile({digest(self.data)})"


# A lock that is there but cannot be read must not pass for no lock. This one fails to parse.
UNREADABLE = LockFile(b"")


class LockFiles(Protocol):
    def of(self, document: Document) -> LockFile | None: ...


class LocksInGit:
    """The locks of the index or of a commit."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def of(self, document: Document) -> LockFile | None:
        path = lock_path(document)
        blob = self._snapshot.blob(path)
        if blob is None:
            return None
        return _lock_file(self._snapshot.read(path, blob))


class LocksBeforeChange:
    """The locks as they were before a commit or a branch changed them."""

    def __init__(self, change: "Change", after: LockFiles) -> None:
        self._change = change
        self._after = after

    def of(self, document: Document) -> LockFile | None:
        file = self._change.files.get(lock_path(document))
        if file is None:
            return self._after.of(document)
        if file.old is None:
            return None
        return _lock_file(self._change.old_content(file))


class LocksOnDisk:
    """The locks of the working tree. Those that a sparse checkout leaves out are read from git."""

    def __init__(self, checkouts: Checkouts) -> None:
        self._checkouts = checkouts
        self._has_sparse_checkout = any(checkout.repo.is_sparse for checkout in checkouts)

    def of(self, document: Document) -> LockFile | None:
        path = lock_path(document)
        if os.access(path, os.F_OK):  # much quicker than a failed `open`, for thousands of documents
            try:
                return LockFile(paths.read_bytes(path))
            except OSError:
                return UNREADABLE
        if self._has_sparse_checkout and self._is_left_out(path):
            return self._left_out.of(document)
        return None

    @cached_property
    def _left_out(self) -> LocksInGit:
        return LocksInGit(Snapshot.of_disk(self._checkouts))

    def _is_left_out(self, path: str) -> bool:
        checkout = self._checkouts.holding(path)
        if checkout is None or not checkout.repo.is_sparse:
            return False
        return path not in checkout.status.removed


def _lock_file(data: bytes | None) -> LockFile:
    return UNREADABLE if data is None else LockFile(data)
