"""Checks under rules that are invalid, that were not seen to fire, or that cover no file."""

from collections.abc import Iterator

from memobank.checks.base import Scope
from memobank.checks.restrictions.covered_files import CoveredFiles
from memobank.checks.restrictions.rulebook import Rulebook
from memobank.model.finding import Finding


def check_findings(scope: Scope) -> Iterator[Finding]:
    rulebook = Rulebook(scope.catalog, scope.cache, with_drafts=True)
    for document, check, rival in rulebook.faults:
        if scope.changes.includes(document.path) or scope.changes.includes(rival):
            yield Finding(
                "error", check.code, document.path, check.error_line, f"{check.name}: {check.reason}"
            )

    covered = CoveredFiles(rulebook, scope)
    for restriction in rulebook.of_subject("files", "change"):
        document, first = restriction.first
        if scope.changes.includes(document.path) and not covered.has_any(restriction):
            cause = "no file is within both the document's globs and the check's `files` and language"
            message = f"the check {first.id} covers nothing: {cause}; fix one of them"
            yield Finding("warning", "check-covers-nothing", document.path, first.line, message)
