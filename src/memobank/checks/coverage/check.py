"""The coverage check."""

from memobank.checks.base import Scope
from memobank.checks.coverage.source_files import SourceFile, source_files
from memobank.corpus.island import Island
from memobank.model.finding import CheckResult, CoverageFacts, Finding


def run(scope: Scope) -> CheckResult:
    files = source_files(scope)
    findings = [_uncovered(file, scope.island) for file in files if not file.covering]
    return CheckResult(findings, len(files), list(scope.changes.notes), fails_strictly=bool(findings))


def draft_remark(drafts: tuple[str, ...]) -> str:
    if not drafts:
        return ""
    return f" (the draft {', '.join(drafts)} covers it once its status is active)"


def _uncovered(file: SourceFile, island: Island) -> Finding:
    drafts = tuple(draft.id for draft in file.drafts)
    message = f"{island.shown(file.path)} has no governing spec{draft_remark(drafts)}"
    return Finding("warning", "uncovered", file.path, None, message, facts=CoverageFacts(drafts))
