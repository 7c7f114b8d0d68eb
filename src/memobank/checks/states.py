"""From verdicts to states: suspects are confirmed, all at once, and the worst state wins."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from memobank.checks.judge import Judge
from memobank.checks.verdict import Suspect, Verdict
from memobank.corpus.workspace import Workspace
from memobank.git.repo import blob_id
from memobank.git.snapshot import Snapshot, today
from memobank.git.submodules import is_submodule
from memobank.model.document import Document
from memobank.support import paths

if TYPE_CHECKING:
    from memobank.model.replies import State

WORST_FIRST: tuple[State, ...] = ("broken", "stale", "expired", "unknown", "fresh")


class Judged(NamedTuple):
    document: Document
    verdict: Verdict  # whose suspects, once confirmed, are the broken references

    @property
    def is_expired(self) -> bool:
        return bool(self.document.valid_until and self.document.valid_until < today())

    @property
    def state(self) -> State:
        if self.verdict.suspects:
            return "broken"
        if self.verdict.changes:
            return "stale"
        if self.is_expired:
            return "expired"
        return "unknown" if self.verdict.unknown else "fresh"


def confirm(judged: list[Judged], workspace: Workspace, snapshot: Snapshot) -> list[Judged]:
    asked = [(each.document, suspect) for each in judged for suspect in each.verdict.suspects]
    if not asked:
        return judged
    cleared: set[tuple[str, Suspect]] = set()
    if names := [(document, suspect) for document, suspect in asked if suspect.kind == "name"]:
        from memobank.checks.holders import NameHolders

        gone = {
            (document.path, suspect) for document, suspect in NameHolders(workspace, snapshot).gone(names)
        }
        cleared |= {(document.path, suspect) for document, suspect in names} - gone
    for checkout in snapshot.checkouts:
        own = [
            (d, s) for d, s in asked if s.kind == "path" and snapshot.checkouts.holding(s.path) is checkout
        ]
        ignored = checkout.repo.ignored([suspect.path for _, suspect in own]) if own else set()
        cleared.update(
            (document.path, suspect)
            for document, suspect in own
            if suspect.path in ignored or _lies_beyond(suspect.path, checkout.top)
        )
    return [
        Judged(
            document,
            verdict._replace(
                suspects=tuple(s for s in verdict.suspects if (document.path, s) not in cleared)
            ),
        )
        for document, verdict in judged
    ]


def _lies_beyond(path: str, top: str) -> bool:
    """Whether the path lives on behind a symlink or in a submodule, where history loses sight of it."""
    return is_submodule(top, path) or (paths.real(path) != path and os.path.exists(path))


def freshness(workspace: Workspace, documents: Iterable[Document]) -> dict[str, State]:
    """By path: the state of committed content, against the documents and locks on disk."""
    documents = list({document.path: document for document in documents}.values())
    states: dict[str, State] = {document.path: "unknown" for document in documents}
    judge = Judge(workspace, workspace.catalog, workspace.head)
    live = [doc for doc in documents if doc.is_live and workspace.checkouts.holding(doc.path)]
    judged = [Judged(document, judge.verdict(document)) for document in live]
    for each in confirm(judged, workspace, workspace.head):
        # A review shows at once, before the files that it pinned are committed.
        if reviewed := {path: blob for path, blob in each.verdict.pinned if _is_on_disk(path, blob)}:
            snapshot = Snapshot(workspace.checkouts, "disk", reviewed)
            verdict = Judge(workspace, workspace.catalog, snapshot).verdict(each.document)
            (each,) = confirm([Judged(each.document, verdict)], workspace, snapshot)
        states[each.document.path] = each.state
    return states


def _is_on_disk(path: str, blob: str | None) -> bool:
    try:
        data = os.fsencode(os.readlink(path)) if os.path.islink(path) else paths.read_bytes(path)
    except OSError:
        return blob is None
    return blob is not None and blob in (blob_id(data, blob), blob_id(data.replace(b"\r\n", b"\n"), blob))
