"""The check that runs the checks under rules. A project with none loads no more than this file."""

from typing import TYPE_CHECKING

from memobank.checks.base import Scope
from memobank.model.finding import CheckResult, Finding
from memobank.model.violation import Violation
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.checks.restrictions import covered_files, new_violations, rulebook, whole_tree
else:
    covered_files = LazyModule("memobank.checks.restrictions.covered_files")
    new_violations = LazyModule("memobank.checks.restrictions.new_violations")
    rulebook = LazyModule("memobank.checks.restrictions.rulebook")
    whole_tree = LazyModule("memobank.checks.restrictions.whole_tree")


def run(scope: Scope) -> CheckResult:
    if not scope.catalog.has_checks:
        return CheckResult([], examined=0, notes=[], fails_strictly=False)

    book = rulebook.Rulebook(scope.catalog, scope.cache)
    if scope.is_everything:
        violations = whole_tree.judge_tree(covered_files.CoveredFiles(book, scope), scope)
        ran = book.of_subject("files", "named file")
    else:
        violations = new_violations.judge_change(book, scope.change)
        ran = book.of_subject("files", "named file", "change")

    findings = [_finding_of(violation, scope) for violation in violations.found]
    return CheckResult(findings, len(ran), violations.notes, bool(findings), tuple(violations.allowed))


def _finding_of(violation: Violation, scope: Scope) -> Finding:
    rule = violation.rule
    place = f"{scope.island.shown(rule.path)}:{rule.line}"
    message = f"{rule.text} (check {violation.check_id}, {place})"
    return Finding(
        "error", "violation", violation.path, violation.line, message, facts=violation, about=rule.path
    )
