"""A verdict for each document, cached under everything that it rests on."""

from __future__ import annotations

import os
import zlib
from functools import cached_property
from typing import TYPE_CHECKING

from memobank.checks.locks import lock_path
from memobank.checks.verdict import Verdict, can_go_stale
from memobank.corpus.catalog import Catalog
from memobank.corpus.workspace import Workspace
from memobank.git.snapshot import Snapshot, today
from memobank.model.document import Document
from memobank.support import paths

if TYPE_CHECKING:
    from memobank.checks.examine import Examiner


class Judge:
    def __init__(
        self, workspace: Workspace, catalog: Catalog, snapshot: Snapshot, locks: Snapshot | None = None
    ) -> None:
        """Locks are read from `locks`, and from disk where that is None."""
        self.workspace, self.catalog, self.snapshot, self._locks = workspace, catalog, snapshot, locks
        self._lock_folders: dict[str, bool] = {}

    @cached_property
    def examiner(self) -> Examiner:
        from memobank.checks.examine import Examiner

        return Examiner(self.workspace, self.catalog, self.snapshot)

    def verdict(self, document: Document) -> Verdict:
        lock = self.lock_bytes(document)
        if (
            document.always
            and lock is None
            and not (document.maybe_cited_paths or document.maybe_cited_names)
        ):
            return Verdict()
        key, version = f"verdict {document.path}", self._inputs(document, lock)
        verdict: Verdict | None = self.workspace.cache.get(key, version)
        if verdict is None:
            self.examiner.comparer.lacked_content = False
            verdict = self.examiner.examine(document, lock)
            if not self.examiner.comparer.lacked_content:  # a later fetch may bring it
                self.workspace.cache.put(key, verdict, version)
        return verdict

    def lock_bytes(self, document: Document) -> bytes | None:
        path = lock_path(document)
        if self._locks:
            blob = self._locks.blob(path)
            return (self._locks.read(path, blob) or b"") if blob else None
        if (folder := paths.parent(path)) not in self._lock_folders:
            self._lock_folders[folder] = os.path.lexists(folder)
        try:
            return paths.read_bytes(path) if self._lock_folders[folder] else None
        except FileNotFoundError:
            return None
        except OSError:
            return b""

    def _inputs(self, document: Document, lock: bytes | None) -> object:
        """A commit id stands for all history before it, so the newest that touches the document's
        files, itself or what it cites says everything that history can."""
        snapshot, prefixes = self.snapshot, document.globs.prefixes()
        watched = (document.path, *prefixes, *document.maybe_cited_paths)
        history = [checkout.history.state_of(watched) for checkout in snapshot.checkouts]
        pending: list[object] = [
            (path, snapshot.pending_blob(path))
            for prefix in prefixes
            for path in snapshot.pending_below(prefix)
            if document.globs.matches(path) and can_go_stale(path, self.catalog.island)
        ]
        pending += [
            (path, snapshot.is_pending_removal(path))
            for place in watched[1:]
            for path in snapshot.pending_below(place)
        ]
        if snapshot.pending_below(document.path):  # it, or the folder that it governs, may be on the move
            pending += [path for path in snapshot.pending_paths() if snapshot.is_pending_removal(path)]
        uncommitted = (today(), _digest(repr(pending).encode())) if pending else None
        return (
            self.catalog.version(document.path, document.blob),
            lock and _digest(lock),
            history,
            uncommitted,
        )


def _digest(data: bytes) -> tuple[int, int, int]:
    return len(data), zlib.crc32(data), zlib.adler32(data)
