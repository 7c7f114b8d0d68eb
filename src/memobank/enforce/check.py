"""The violations in the report of `memobank check`. A project with no checks loads only this file."""

from memobank.base.findings import CheckResult, Finding, Step, UncheckedFile, Violation
from memobank.scope import Scope


def find_violations(scope: Scope) -> CheckResult:
    if not scope.catalog.has_checks:
        return CheckResult([], examined=0, notes=[], fails_strictly=False)

    from memobank.enforce.advice import step_for
    from memobank.enforce.rulebook import Rulebook

    book = Rulebook(scope.catalog, scope.cache)
    if scope.is_everything:
        from memobank.enforce.whole_tree import CoveredFiles, judge_tree

        violations = judge_tree(CoveredFiles(book, scope), scope)
        ran = book.of_subject("files", "named file")
    else:
        from memobank.enforce.idle_exceptions import idle_in_change
        from memobank.enforce.new_violations import judge_change

        violations = judge_change(book, scope.change)
        violations.notes.extend(idle_in_change(book, scope.change))
        ran = book.of_subject("files", "named file", "change")

    count = len(ran)
    if scope.mode != "staged":  # the git hook shows no count, and should not wait for one
        from memobank.enforce.whole_tree import CoveredFiles

        count = CoveredFiles(book, scope).count_working(ran)

    kinds = {check.id: check.kind for check in book.checks}
    findings = [_finding_of(each, scope, step_for(each, kinds[each.check_id])) for each in violations.found]
    findings += map(_finding_of_unchecked, violations.unchecked)
    reminders = tuple(_finding_of(reminder, scope) for reminder in violations.reminders)
    allowed = tuple(violations.allowed)
    return CheckResult(findings, count, violations.notes, bool(findings), allowed, reminders)


def _finding_of(violation: Violation, scope: Scope, *steps: Step) -> Finding:
    rule = violation.rule
    message = rule.with_source(violation.check_id, scope.registry.shown)
    finding = Finding(
        "error",
        "violation",
        violation.path,
        violation.line,
        message,
        steps=steps,
        facts=violation,
        about=rule.path,
    )
    return finding._replace(level="warning", code="reminder") if violation.is_reminder else finding


def _finding_of_unchecked(file: UncheckedFile) -> Finding:
    message = f"not checked for {', '.join(file.check_ids)}: {file.reason}"
    return Finding("error", "unchecked", file.path, None, message, facts=file, about=file.rule_path)
