"""Checks under rules that are invalid, that were not seen to fire, or that cover no file."""

import os
from collections.abc import Iterator

from memobank.checks.base import Scope
from memobank.checks.restrictions.covered_files import CoveredFiles
from memobank.checks.restrictions.kinds.changes_with import ChangesWith
from memobank.checks.restrictions.rulebook import Restriction, Rulebook
from memobank.model.finding import Finding


def check_findings(scope: Scope) -> Iterator[Finding]:
    rulebook = Rulebook(scope.catalog, scope.cache, with_drafts=True)
    for document, check, rival in rulebook.faults:
        if scope.includes(document.path) or scope.includes(rival):
            yield Finding(
                "error", check.code, document.path, check.error_line, f"{check.name}: {check.reason}"
            )

    covered = CoveredFiles(rulebook, scope)
    for restriction in rulebook.of_subject("files", "change"):
        document, first = restriction.first
        if document.shared or not scope.includes(document.path):
            continue
        start = "the project's root" if first.base == scope.island.root else scope.island.shown(first.base)
        for cause in _why_it_cannot_work(restriction, covered):
            message = f"the check {first.id}: {cause}; fix the globs, which start at {start}"
            yield Finding("warning", "check-matches-no-file", document.path, first.line, message)


def _why_it_cannot_work(restriction: Restriction, covered: CoveredFiles) -> Iterator[str]:
    if not covered.has_any(restriction):
        yield "no file is within both the document's globs and the check's `files` and language"

    criterion = restriction.first.check.criterion
    # A folder of changesets may be empty for a while, so it is enough that the folder is there.
    if isinstance(criterion, ChangesWith) and not any(map(os.path.exists, criterion.companions.prefixes())):
        yield "nothing is where `changes_with` points"
