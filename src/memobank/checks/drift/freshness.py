"""The state that an answer gives beside a document."""

import os
from collections.abc import Iterable, Sequence

from memobank.checks.drift.blind_spots import is_out_of_sight
from memobank.checks.drift.contents import MAX_READ_BYTES
from memobank.checks.drift.judge import Judge
from memobank.checks.drift.lock_files import LocksOnDisk
from memobank.git.blobs import read_as_blob
from memobank.git.snapshot import Snapshot
from memobank.model.changes import FileChange
from memobank.model.document import Document
from memobank.model.finding import State
from memobank.project import Workspace


class Freshness:
    """Judges committed code against the documents and locks on disk.

    An agent's own uncommitted edits do not count, or every spec would turn stale as soon as it began.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._checkouts = workspace.checkouts
        head = Snapshot.of_head(self._checkouts)
        self._judge = Judge(workspace.catalog, head, LocksOnDisk(self._checkouts), workspace.cache)

    def of(
        self, documents: Iterable[Document], files: Sequence[str] = (), quick: bool = False
    ) -> dict[str, State]:
        """Give each document's state by its path. `files` are those that the answer is about.

        With `quick`, a "fresh" rule file may still cite a name that is gone: see `Judge.examine`.
        """
        by_path = {document.path: document for document in documents}
        states: dict[str, State] = dict.fromkeys(by_path, "unknown")

        examined = []
        for document in by_path.values():
            if not self._judge.catalog.is_in_force(document) or not self._checkouts.holding(document.path):
                continue
            examination = self._judge.examine(document, quick)
            reviewed = self._reviewed_but_uncommitted(examination.unlike_lock)
            if reviewed:
                judge = self._judge.with_files(Snapshot(self._checkouts, "disk", reviewed))
                states[document.path] = judge.verdicts([document])[0].state
            else:
                examined.append((document, examination))
        for verdict in self._judge.conclude(examined):
            states[verdict.document.path] = verdict.state

        unchecked = [path for path in files if is_out_of_sight(path, self._checkouts)]
        for path, document in by_path.items():
            if states[path] == "fresh" and self._would_watch(document, unchecked):
                states[path] = "unknown"
        return states

    def _would_watch(self, document: Document, files: list[str]) -> bool:
        if not any(map(document.globs.matches, files)):
            return False
        return self._judge.examine(document, quick=True).can_go_stale

    def _reviewed_but_uncommitted(self, unlike_lock: Iterable[FileChange]) -> dict[str, str | None]:
        """Find the versions that a lock pins and that are on disk, so that a review shows at once."""
        reviewed = {}
        for change in unlike_lock:
            if self._is_on_disk(change.path, pinned=change.old, committed=change.new):
                reviewed[change.path] = change.old
        return reviewed

    def _is_on_disk(self, path: str, pinned: str | None, committed: str | None) -> bool:
        checkout = self._checkouts.holding(path)
        if checkout is None:
            return False
        try:
            # In the usual case the file is as it was committed, and we need not ask git.
            if committed and read_as_blob(path, committed, limit=MAX_READ_BYTES) is not None:
                return False
            os.lstat(path)
        except OSError:
            is_left_out = checkout.repo.is_sparse and path not in checkout.status.removed
            return pinned is None and not is_left_out
        return pinned is not None and not os.path.isdir(path) and checkout.disk.blob_id(path) == pinned
