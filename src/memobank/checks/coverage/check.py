"""The coverage check."""

from memobank.checks.base import Scope
from memobank.checks.coverage.lost import lost_files
from memobank.checks.coverage.source_files import SourceFile, source_files, with_documents
from memobank.checks.edited_documents import edited_documents
from memobank.corpus.island import Island
from memobank.model.document import Document
from memobank.model.finding import CheckResult, CoverageFacts, Finding


def run(scope: Scope) -> CheckResult:
    files = source_files(scope)
    notes = list(scope.notes)
    lost = {}
    if not scope.is_everything:
        edits, edit_notes = edited_documents(scope)
        notes += edit_notes
        lost = lost_files(scope, edits, [file for file in files if not file.covering])
        files += with_documents(lost.keys() - scope.change.files.keys(), scope.catalog)
        files.sort(key=lambda file: file.path)

    findings = [_uncovered(file, lost.get(file.path), scope.island) for file in files if not file.covering]
    return CheckResult(findings, len(files), notes, fails_strictly=bool(findings))


def draft_remark(drafts: tuple[str, ...]) -> str:
    if not drafts:
        return ""
    return f" (the draft {', '.join(drafts)} covers it once its status is active)"


def _uncovered(file: SourceFile, former: Document | None, island: Island) -> Finding:
    drafts = tuple(draft.id for draft in file.drafts)
    if former:
        message = f"{island.shown(file.path)} lost its spec, {former.id}{draft_remark(drafts)}"
        facts = CoverageFacts(drafts, lost_spec=former.id)
        return Finding("warning", "uncovered", file.path, None, message, facts=facts, about=former.path)
    message = f"{island.shown(file.path)} has no governing spec{draft_remark(drafts)}"
    return Finding("warning", "uncovered", file.path, None, message, facts=CoverageFacts(drafts))
