"""The drift check.

MERGED Drift narrowed to one commit or one branch: only what it makes stale or breaks.
"""

from contextlib import ExitStack
from typing import NamedTuple

from memobank.base import paths
from memobank.base.findings import CheckResult, Reference
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.citations import is_manifest
from memobank.documents.document import Document
from memobank.drift.cited_names import cited_evidence, lost_citations
from memobank.drift.differences import declared_forms, mentions, real_changes
from memobank.drift.findings import finding_of
from memobank.drift.inputs import is_code
from memobank.drift.judge import Judge, blind_spot_notes
from memobank.drift.locks import (
    LocksBeforeChange,
    LocksInGit,
    LocksOnDisk,
    documents_named_by_locks,
    lock_path,
)
from memobank.drift.scripts import defines
from memobank.drift.verdict import Examination, RealChange, Verdict, worst_first
from memobank.git.change import Change
from memobank.git.listing import FileChange
from memobank.git.snapshot import Snapshot
from memobank.scope import Scope


def find_drift(scope: Scope) -> CheckResult:
    judge = judge_of(scope)
    if scope.is_everything:
        verdicts = judge_everything(judge, with_touches=True)
        examined = len(verdicts)
    else:
        examined, verdicts = judge_change(scope.change, judge)
        verdicts = [judge.with_touches(verdict) for verdict in verdicts]

    findings = []
    for verdict in worst_first(verdicts):
        finding = finding_of(verdict, judge)
        if scope.mode == "staged":
            finding = finding._replace(is_news=is_news(verdict, scope.change, judge))
        findings.append(finding)

    notes = [*scope.notes, *blind_spot_notes(scope)]
    return CheckResult(findings, examined, notes, fails_strictly=bool(findings))


def judge_of(scope: Scope) -> Judge:
    """A judge of the files and locks that are in scope."""
    if scope.is_everything:
        # Git may ignore a lock, so the snapshot of the working tree would not have it.
        return Judge(scope.catalog, scope.snapshot, LocksOnDisk(scope.snapshot.checkouts), scope.cache)
    return Judge(scope.catalog, scope.snapshot, LocksInGit(scope.snapshot), scope.cache)


def judge_everything(judge: Judge, *, with_touches: bool = False) -> list[Verdict]:
    """Give a verdict on every document that is in force, except the shared ones."""
    documents = [document for document in judge.catalog.in_force() if not document.shared]
    with ExitStack() as stack:
        for checkout in judge.snapshot.checkouts:
            stack.enter_context(checkout.history.remembering_newest())
        return judge.verdicts(documents, with_touches=with_touches)


class ChangeVerdicts(NamedTuple):
    examined: int
    verdicts: list[Verdict]  # only on the documents that the change leaves broken, stale or unknown


def judge_change(change: Change, judge: Judge) -> ChangeVerdicts:
    documents = _concerned_documents(change, judge.catalog)
    narrower = _Narrower(change, judge)
    verdicts = judge.conclude([(document, narrower.examine(document)) for document in documents])
    caused = [verdict for verdict in verdicts if verdict.broken or verdict.changes or verdict.unknown]
    return ChangeVerdicts(len(documents), caused)


def is_news(verdict: Verdict, change: Change, judge: Judge) -> bool:
    """Whether the git hook should name this document. It does not repeat that a document is stale."""
    if verdict.broken or verdict.touched:
        return True
    if not verdict.changes:
        return False
    # The commit reviews the spec and then changes its code again, so report it as newly stale.
    if lock_path(verdict.document) in change.files:
        return True
    before = judge.with_files(Snapshot.of_head(judge.snapshot.checkouts))
    return not before.examine(verdict.document).changes


def _concerned_documents(change: Change, catalog: Catalog) -> list[Document]:
    documents = []
    for document in catalog.near(change.files):
        if any(map(document.globs.matches, change.files)):
            documents.append(document)

    deleted = change.deleted_paths()
    if deleted:
        documents += catalog.citing(deleted)
    for manifest in filter(is_manifest, change.files):
        documents += [each for each in catalog.citing([manifest]) if manifest in each.maybe_cited_paths]
    documents += [catalog.document(path) for path in change.files if path in catalog]
    documents += _owners_of_changed_locks(change, catalog)

    in_force = {document.path: document for document in documents if catalog.is_in_force(document)}
    return [document for document in in_force.values() if not document.shared]


def _owners_of_changed_locks(change: Change, catalog: Catalog) -> list[Document]:
    named = documents_named_by_locks(change.files, catalog)
    return [document for document in named if lock_path(document) in change.files]


class _Narrower:
    """Keeps the part of a document's examination that the change is to blame for."""

    def __init__(self, change: Change, judge: Judge) -> None:
        self._change = change
        self._judge = judge
        self._contents = judge.contents
        self._deleted = change.deleted_paths()
        registry = judge.catalog.registry
        self._code = [change.files[path] for path in sorted(change.files) if is_code(path, registry)]
        self._manifests = set(filter(is_manifest, change.files))
        self._at_or_above_deleted: set[str] = set()
        for path in self._deleted:
            self._at_or_above_deleted.update(paths.lineage(path))

    def examine(self, document: Document) -> Examination:
        text = DocumentText(document, self._judge.catalog)
        governed = [file for file in self._code if document.globs.matches(file.path)]
        lost_names = {reference.text for reference in lost_citations(text, governed, self._contents)}
        changes_lock = lock_path(document) in self._change.files

        may_lose_script = not self._manifests.isdisjoint(document.maybe_cited_paths)
        may_break = lost_names or may_lose_script or self._deleted or document.path in self._change.files
        if document.is_rule_file and not may_break and self._judge.locks.of(document) is None:
            return Examination()  # this spares the hook a look at all that a broad rule file governs

        whole = self._judge.examine(document)
        own_changes = []
        if whole.changes or whole.unknown:
            own_changes = real_changes(governed, document.globs, self._contents)
        unreviewed = {file.path for file in whole.changes}
        brought = [file for file in own_changes if file.path in unreviewed]
        suspects = [each for each in whole.suspects if self._breaks(document, each, lost_names, governed)]
        if changes_lock and (whole.changes or whole.suspects):
            brought, suspects = self._with_effect_of_lock(document, whole, brought, suspects)

        return Examination(
            changes=tuple(brought),
            evidence=cited_evidence(text, brought, self._contents),
            suspects=tuple(suspects),
            unknown=whole.unknown if own_changes or changes_lock else "",
        )

    def _with_effect_of_lock(
        self, document: Document, whole: Examination, brought: list[RealChange], suspects: list[Reference]
    ) -> tuple[list[RealChange], list[Reference]]:
        """Add what the old lock had as reviewed and the new one, or the lack of one, does not."""
        old_locks = LocksBeforeChange(self._change, self._judge.locks)
        with_old_lock = self._judge.with_locks(old_locks).examine(document)

        accounted_for = {file.path for file in (*with_old_lock.changes, *brought)}
        reopened = [file for file in whole.changes if file.path not in accounted_for]
        all_suspects = [
            each for each in whole.suspects if each in suspects or each not in with_old_lock.suspects
        ]
        return sorted(brought + reopened, key=lambda file: file.path), all_suspects

    def _breaks(
        self, document: Document, suspect: Reference, lost_names: set[str], governed: list[FileChange]
    ) -> bool:
        if self._writes(document, suspect):
            return True
        if suspect.kind == "path":
            return suspect.path in self._at_or_above_deleted
        if suspect.kind == "script":
            return any(self._defined_before(path, suspect) for path in self._manifests)
        if suspect.kind == "name":
            return suspect.text in lost_names
        if suspect.kind == "glob":
            return any(map(document.globs.matches, self._deleted))
        return any(self._declared_before(file, suspect) for file in governed)

    def _writes(self, document: Document, reference: Reference) -> bool:
        """Whether the change itself writes this reference into the document."""
        edit = self._change.files.get(document.path)
        if edit is None:
            return False
        origin = self._change.origin_of(edit)
        if origin and origin.old == edit.new:
            return False  # the document was only moved
        old_text = self._change.old_content(edit) or b""
        return reference.text.encode() not in old_text

    def _defined_before(self, manifest: str, script: Reference) -> bool:
        old = self._change.old_content(self._change.files[manifest]) or b""
        return defines(manifest, old, script.text)

    def _declared_before(self, file: FileChange, anchor: Reference) -> bool:
        if not paths.is_within(file.path, anchor.path):
            return False
        if not mentions(file.path, file.old, anchor.text, self._contents):
            return False
        return bool(declared_forms(file.path, file.old, anchor.text, self._contents))
