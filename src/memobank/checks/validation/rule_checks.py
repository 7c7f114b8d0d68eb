"""Checks under rules that are invalid, that were not seen to fire, or that cover no file."""

from collections.abc import Iterator

from memobank.checks.base import Scope
from memobank.checks.restrictions.covered_files import CoveredFiles
from memobank.checks.restrictions.rulebook import Check, Rulebook
from memobank.model.finding import Finding


def check_findings(scope: Scope) -> Iterator[Finding]:
    rulebook = Rulebook(scope.catalog, scope.cache, with_drafts=True)
    for document, bad, rival in rulebook.faults:
        if scope.includes(document.path) or scope.includes(rival):
            yield Finding("error", bad.code, document.path, bad.error_line, f"{bad.name}: {bad.reason}")

    covered = CoveredFiles(rulebook, scope)
    for check in rulebook.of_subject("files", "change"):
        document, first = check.first
        if document.shared or not scope.includes(document.path):
            continue
        start = "the project's root" if first.base == scope.island.root else scope.island.shown(first.base)
        for cause in _why_it_cannot_work(check, covered):
            message = f"the check {first.id}: {cause}; fix the globs, which start at {start}"
            yield Finding("warning", "check-matches-no-file", document.path, first.line, message)


def _why_it_cannot_work(check: Check, covered: CoveredFiles) -> Iterator[str]:
    if not covered.has_any(check):
        yield "no file is within both the document's globs and the check's `files` and language"

    glob_warning = check.kind.glob_warning
    if glob_warning and (warning := glob_warning(check.first.definition.criterion)):
        yield warning
