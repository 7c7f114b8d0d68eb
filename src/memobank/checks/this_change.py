"""Drift narrowed to one commit or one branch: only what it brings or breaks."""

from typing import NamedTuple

from memobank.checks.judge import Judge
from memobank.checks.locks import lock_path
from memobank.checks.scope import Scope
from memobank.checks.states import Judged, confirm
from memobank.checks.verdict import Suspect, Verdict, can_go_stale
from memobank.git.listing import Changes
from memobank.model.document import Document
from memobank.support import paths


class ChangeDrift(NamedTuple):
    checked: int
    judged: list[Judged]
    news: set[str] | None  # the shown paths of the documents that the hook's text names


def judge_change(scope: Scope, changes: Changes) -> ChangeDrift:
    workspace, catalog = scope.workspace, scope.catalog
    deleted = [path for path, entry in changes.items() if entry.blob is None]
    edited = [catalog.document(path) for path in changes if path in catalog]
    governing = [doc for doc in catalog.near(changes) if any(map(doc.globs.matches, changes))]
    citing = catalog.citing(deleted) if deleted else []
    concerned = {doc.path: doc for doc in (*governing, *citing, *edited) if doc.is_live}
    judge = Judge(workspace, catalog, scope.snapshot, locks=scope.snapshot)
    narrower = _Narrower(scope, changes, judge, deleted)
    judged = [Judged(document, narrower.verdict(document)) for document in concerned.values()]
    judged = confirm(judged, workspace, scope.snapshot)
    judged = [
        each for each in judged if each.verdict.suspects or each.verdict.changes or each.verdict.unknown
    ]
    if scope.mode != "staged":
        return ChangeDrift(len(concerned), judged, None)
    before = Judge(workspace, catalog, workspace.head, locks=scope.snapshot)
    news = {workspace.island.shown(each.document.path) for each in judged if _is_news(each, before, changes)}
    return ChangeDrift(len(concerned), judged, news)


def _is_news(judged: Judged, before: Judge, changes: Changes) -> bool:
    document, verdict = judged
    if verdict.suspects or any(sighting.kind == "signature" for sighting in verdict.sightings):
        return True
    # A review that this very commit outruns counts as fresh turned stale.
    return bool(verdict.changes) and (lock_path(document) in changes or not before.verdict(document).changes)


class _Narrower:
    def __init__(self, scope: Scope, changes: Changes, judge: Judge, deleted: list[str]) -> None:
        self._scope, self._changes, self._judge = scope, changes, judge
        self._deleted = deleted
        self._emptied = {folder for path in deleted for folder in paths.lineage(path)}
        self._code = [path for path in changes if can_go_stale(path, scope.workspace.island)]

    def verdict(self, document: Document) -> Verdict:
        examiner = self._judge.examiner
        entries = {path: self._changes[path] for path in self._code if document.globs.matches(path)}
        old = {path: entry.before for path, entry in entries.items() if entry.before}
        new = {path: entry.blob for path, entry in entries.items() if entry.blob}
        lost = {suspect.text for suspect in examiner.lost_names(document, old, new)}
        may_break = lost or self._deleted or document.path in self._changes
        if document.is_rule_file and not may_break and self._judge.lock_bytes(document) is None:
            return Verdict()  # spares the hook a look at all that a broad rule governs
        whole = self._judge.verdict(document)
        unreviewed = {change.path for change in whole.changes}
        own = examiner.comparer.changes(old, new, document.globs) if whole.changes or whole.unknown else []
        brought = [change for change in own if change.path in unreviewed]
        return Verdict(
            tuple(brought),
            examiner.sightings(document, brought),
            tuple(suspect for suspect in whole.suspects if self._breaks(document, suspect, lost, old)),
            whole.unknown if own or lock_path(document) in self._changes else "",
        )

    def _breaks(self, document: Document, suspect: Suspect, lost: set[str], old: dict[str, str]) -> bool:
        comparer = self._judge.examiner.comparer
        if entry := self._changes.get(document.path):
            was = comparer.read(document.path, entry.before) or b""
            is_moved = any(self._changes[path].before == entry.blob for path in self._deleted)
            if suspect.text.encode() not in was and not is_moved:
                return True
        if suspect.kind == "path":
            return suspect.path in self._emptied
        if suspect.kind == "name":
            return suspect.text in lost
        if suspect.kind == "globs":
            return any(map(document.globs.matches, self._deleted))
        return any(
            comparer.mentions(path, blob, suspect.text) and comparer.declared(path, blob, suspect.text)
            for path, blob in old.items()
            if paths.is_within(path, suspect.path)
        )
