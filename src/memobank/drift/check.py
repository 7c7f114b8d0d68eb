"""Drift in `memobank check`. A commit or a branch is blamed only for what it makes stale or breaks."""

from functools import cached_property

from memobank.base import paths
from memobank.base.findings import MOST_IDS_DUE, CheckResult, Reference
from memobank.base.text import unix_line_ends
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.citations import is_manifest
from memobank.documents.document import Document
from memobank.drift.differences import real_changes
from memobank.drift.findings import blind_spot_notes, finding_of
from memobank.drift.inputs import code_among
from memobank.drift.judge import Judge
from memobank.drift.locks import LocksBeforeChange, documents_named_by_locks, lock_path
from memobank.drift.references.names import NameSearch, lost_names, references_to
from memobank.drift.verdict import Examination, RealChange, Verdict, worst_first
from memobank.git.change import Change
from memobank.git.listing import FileChange
from memobank.git.snapshot import Snapshot
from memobank.languages.lines import changed_lines
from memobank.scope import Scope


def find_drift(scope: Scope, in_brief: bool = False) -> CheckResult:
    """With `in_brief`, a finding has evidence only if the git hook's text depends on it."""
    judge = Judge.of(scope)
    old_news: set[str] = set()
    if scope.is_everything:
        verdicts = judge.all_verdicts(with_touches=True)
        examined = len(verdicts)
    else:
        documents = _concerned_documents(scope.change, scope.catalog)
        verdicts = _judge_change(documents, scope.change, judge)
        examined = len(documents)
        if scope.mode == "staged":
            old_news = {each.document.path for each in verdicts if not _is_news(each, scope.change, judge)}
            verdicts = [_without_touches_if_updated(each, scope.change, judge) for each in verdicts]
        skipped = _needing_no_evidence(verdicts, old_news) if in_brief else set()
        verdicts = [each if each.document.path in skipped else judge.with_evidence(each) for each in verdicts]

    findings = []
    for verdict in worst_first(verdicts):
        findings.append(finding_of(verdict, judge)._replace(is_news=verdict.document.path not in old_news))

    notes = [*scope.notes, *blind_spot_notes(scope)]
    return CheckResult(findings, examined, notes, fails_strictly=bool(findings))


def _concerned_documents(change: Change, catalog: Catalog) -> list[Document]:
    """List the documents that a change can affect: through their files, citations, text or lock."""
    documents = [document for document in catalog.near(change.files) if document.globs.select(change.files)]

    deleted = change.deleted_paths()
    if deleted:
        documents += catalog.citing(deleted)
    for manifest in filter(is_manifest, change.files):
        documents += [each for each in catalog.citing([manifest]) if manifest in each.maybe_cited_paths]
    documents += [catalog.document(path) for path in change.files if path in catalog]
    named_by_locks = documents_named_by_locks(change.files, catalog)
    documents += [document for document in named_by_locks if lock_path(document) in change.files]

    in_force = {document.path: document for document in documents if catalog.is_in_force(document)}
    return [document for document in in_force.values() if document.can_drift]


def _judge_change(documents: list[Document], change: Change, judge: Judge) -> list[Verdict]:
    """Give a verdict on each document that the change leaves broken, stale or unknown."""
    blame = _Blame(change, judge, documents)
    verdicts = judge.conclude([(document, blame.examine(document)) for document in documents])
    return [judge.with_touches(each) for each in verdicts if each.broken or each.changes or each.unknown]


def _is_news(verdict: Verdict, change: Change, judge: Judge) -> bool:
    """Whether the git hook should name this document. It does not repeat that a document is stale."""
    if verdict.broken or verdict.touched:
        return True
    if not verdict.changes:
        return False
    # The commit reviews the spec and then changes its code again, so report it as newly stale.
    if lock_path(verdict.document) in change.files:
        return True
    before = judge.with_files(Snapshot.of_head(judge.snapshot.checkouts))
    return not before.examine(verdict.document, quick=True, checks_references=False).changes


def _needing_no_evidence(verdicts: list[Verdict], old_news: set[str]) -> set[str]:
    """Find the documents whose evidence would not change the git hook's text.

    For those that are only due for a review, it prints at most a few ids. Evidence only decides their order.
    """
    due = {each.document.path for each in verdicts if each.state == "stale" and not each.touched}
    named = due - old_news
    order_is_shown = 1 < len(named) <= MOST_IDS_DUE
    return due - named if order_is_shown else due


def _without_touches_if_updated(verdict: Verdict, change: Change, judge: Judge) -> Verdict:
    """Do not warn someone who edits a spec together with its code, unless a Restriction is touched."""
    edit = change.files.get(verdict.document.path)
    if edit is None or not verdict.touched or any(touch.is_binding for touch in verdict.touched):
        return verdict
    old = change.old_content(edit) or b""
    new = judge.contents.read(edit.path, edit.new) or b""
    removed, added = changed_lines(unix_line_ends(old), unix_line_ends(new))
    is_updated = any(b"last_reviewed" not in line for line in removed | added)
    return verdict._replace(touched=()) if is_updated else verdict


class _Blame:
    """Keeps the part of a document's examination that the change is to blame for."""

    def __init__(self, change: Change, judge: Judge, documents: list[Document]) -> None:
        self._change = change
        self._judge = judge
        self._contents = judge.contents
        all_names = (name for document in documents for name in document.maybe_cited_names)
        self._search = NameSearch(all_names, judge.contents, known={})
        self._deleted = change.deleted_paths()
        self._code = code_among(change.files, judge.catalog.registry)
        self._manifests = set(filter(is_manifest, change.files))
        emptied = {place for path in self._deleted for place in paths.lineage(path)}
        self._gone_paths = {place for place in emptied if not judge.snapshot.exists(place)}

    def examine(self, document: Document) -> Examination:
        governed = [self._change.files[path] for path in sorted(document.globs.select(self._code))]
        gone = self._lost_names(document, governed)
        changes_lock = lock_path(document) in self._change.files

        # Most changes can break nothing. Then we skip the slow search of the history for all that is cited.
        has_anchors = any(pattern.anchor for pattern in document.globs.includes)
        may_break_name = bool(gone) or has_anchors or changes_lock or document.path in self._change.files
        may_lose_path = self._may_lose_path(document, governed)
        may_break = may_break_name or may_lose_path or self._may_lose_script(document)
        is_unreviewed = document.is_rule_file and self._judge.locks.of(document) is None
        if is_unreviewed and not may_break:
            return Examination()

        whole = self._judge.examine(
            document,
            quick=is_unreviewed and not may_break_name,
            checks_references=may_break,
            only_files=None if changes_lock else tuple(file.path for file in governed),
        )
        own_changes = []
        if whole.changes or whole.unknown:
            own_changes = list(real_changes(governed, document.globs, self._contents))
        unreviewed = {file.path for file in whole.changes}
        brought = [file for file in own_changes if file.path in unreviewed]
        suspects = [each for each in whole.suspects if self._breaks(document, each, gone, governed)]
        if changes_lock and (whole.changes or whole.suspects):
            brought, suspects = self._with_effect_of_lock(document, whole, brought, suspects)

        return Examination(
            changes=tuple(brought),
            suspects=tuple(suspects),
            unknown=whole.unknown if own_changes or changes_lock else "",
        )

    def _lost_names(self, document: Document, governed: list[FileChange]) -> set[str]:
        if not document.maybe_cited_names:
            return set()
        lost = lost_names(self._search.narrowed_to(document.maybe_cited_names), governed, document.globs)
        return {each.text for each in references_to(lost, DocumentText(document, self._judge.catalog))}

    def _may_lose_path(self, document: Document, governed: list[FileChange]) -> bool:
        """Whether the change may take away a cited path, or the last file of the globs."""
        if not self._deleted:
            return False
        if document.may_import or not self._gone_paths.isdisjoint(document.maybe_cited_paths):
            return True
        return not any(file.new for file in governed) and any(map(document.globs.matches, self._deleted))

    def _may_lose_script(self, document: Document) -> bool:
        cites_script = bool(self._manifests) and any(map(is_manifest, document.maybe_cited_paths))
        return cites_script and self._drops_a_command

    @cached_property
    def _drops_a_command(self) -> bool:
        from memobank.drift.references.scripts import drops_a_command

        return any(drops_a_command(self._change.files[path], self._contents) for path in self._manifests)

    def _with_effect_of_lock(
        self, document: Document, whole: Examination, brought: list[RealChange], suspects: list[Reference]
    ) -> tuple[list[RealChange], list[Reference]]:
        """A change that edits or deletes a lock is also to blame for what only the old lock had reviewed."""
        old_locks = LocksBeforeChange(self._change, self._judge.locks)
        with_old_lock = self._judge.with_locks(old_locks).examine(document)

        accounted_for = {file.path for file in (*with_old_lock.changes, *brought)}
        reopened = [file for file in whole.changes if file.path not in accounted_for]
        all_suspects = [
            each for each in whole.suspects if each in suspects or each not in with_old_lock.suspects
        ]
        return sorted(brought + reopened, key=lambda file: file.path), all_suspects

    def _breaks(
        self, document: Document, suspect: Reference, gone_names: set[str], governed: list[FileChange]
    ) -> bool:
        """Whether this change broke the reference, and not an earlier one."""
        if self._writes(document, suspect):
            return True
        if suspect.kind == "path":
            return suspect.path in self._gone_paths
        if suspect.kind == "script":
            return any(self._defined_before(path, suspect) for path in self._manifests)
        if suspect.kind == "name":
            return suspect.text in gone_names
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
        from memobank.drift.references.scripts import defines

        old = self._change.old_content(self._change.files[manifest]) or b""
        return defines(manifest, old, script.text)

    def _declared_before(self, file: FileChange, anchor: Reference) -> bool:
        if not paths.is_within(file.path, anchor.path):
            return False
        if not self._contents.mentions(file.path, file.old, anchor.text):
            return False
        return bool(self._contents.declared_forms(file.path, file.old, anchor.text))
