"""The check that tells a reviewer of added, changed and removed rules. It never fails `--strict`."""

from typing import TYPE_CHECKING

from memobank.checks.base import Scope
from memobank.checks.drift.locks import documents_named_by_locks
from memobank.checks.edited_documents import EditedDocument, edited_documents
from memobank.model.document import Document
from memobank.model.finding import CheckResult, Finding, ReviewFacts
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.checks.rule_changes import compare
else:
    compare = LazyModule("memobank.checks.rule_changes.compare")


def run(scope: Scope) -> CheckResult:
    if scope.is_everything:
        return CheckResult([], examined=0, notes=[], fails_strictly=False)

    edits, notes = edited_documents(scope)
    findings = compare.rule_changes(edits, scope.cache) if edits else []
    for document in _reviewed(scope, edits):
        message = f"{document.id} was reviewed in this change"
        facts = ReviewFacts(document.id)
        findings.append(Finding("warning", "reviewed", document.path, None, message, facts=facts))
    return CheckResult(findings, len(edits), notes, fails_strictly=False)


def _reviewed(scope: Scope, edits: list[EditedDocument]) -> list[Document]:
    """A review writes a lock. Someone who works without locks moves the date by hand."""
    documents = {}
    for before, after in edits:
        if before and after and (after.document.last_reviewed or "") > (before.document.last_reviewed or ""):
            documents[after.document.path] = after.document

    written = [path for path, change in scope.change.files.items() if change.new]
    for document in documents_named_by_locks(written, scope.catalog):
        documents[document.path] = document
    return sorted(documents.values(), key=lambda document: document.id)
