"""What `memobank check` does: select a change, judge it part by part, and say whether it fails."""

from collections.abc import Collection

from memobank.base.findings import (
    CoverageFacts,
    DriftFacts,
    Finding,
    Report,
    ReviewFacts,
    RuleChange,
    UncheckedFile,
    Violation,
)
from memobank.git.repo import find_top
from memobank.project import Workspace
from memobank.scope import Scope, StagedIn

ALL_PARTS = ("validation", "restrictions", "coverage", "drift", "rule_changes")
FAILURE_KINDS = ("invalid", "violation", "broken", "touched", "stale", "uncovered", "lost", "rule-change")


def make_report(
    workspace: Workspace,
    parts: Collection[str],
    mode: str = "all",
    base: str | None = None,
    staged_in: StagedIn = "this repository",
    in_brief: bool = False,
) -> Report:
    """Judge the working tree (mode `all`), a commit (`staged`) or a branch (`ci`).

    A part is imported only if it runs, since the git hook waits for every import.
    With `in_brief`, drift leaves out the details that the git hook does not print.
    """
    # The changed files, and the documents as they are after the change.
    scope = workspace.scope(mode, base, for_drift="drift" in parts, staged_in=staged_in)

    results = {}
    if "validation" in parts:  # is anything wrong with the documents themselves?
        from memobank.audit.validation import validate

        results["validation"] = validate(scope)
    if "restrictions" in parts:  # does the code break a rule that has a check?
        from memobank.enforce.check import find_violations

        results["restrictions"] = find_violations(scope)
    if "coverage" in parts:  # which source files have no spec?
        from memobank.audit.coverage import find_uncovered

        results["coverage"] = find_uncovered(scope)
    if "drift" in parts:  # whose code has changed since their review?
        from memobank.drift.check import find_drift

        results["drift"] = find_drift(scope, in_brief)
    if "rule_changes" in parts:  # which rules were added, changed or removed?
        from memobank.audit.rule_changes import find_rule_changes

        results["rule_changes"] = find_rule_changes(scope)

    report = Report(workspace.registry.root, _repository_of(workspace), scope.mode, results)
    return _with_owners(report, scope) if mode == "ci" else report


def validate_with_ids_by_slice(workspace: Workspace) -> Report:
    """Validate for someone who has named one slice. Other slices may use the same ids."""
    from memobank.audit.validation import allow_same_id_in_other_slices

    report = make_report(workspace, ["validation"])
    result = allow_same_id_in_other_slices(report.results["validation"], workspace.catalog)
    return report._replace(results={"validation": result})


def failing_kinds(report: Report, strict: bool, fail_on: Collection[str]) -> list[str]:
    """The kinds of finding that make the command exit 1. With neither option, findings only warn."""
    kinds = []
    for result in report.results.values():
        for finding in result.findings:
            own = kinds_of(finding)
            kinds += [kind for kind in own if kind in fail_on]
            if strict and result.fails_strictly and own[0] != "warning":
                kinds.append(own[0])
    return list(dict.fromkeys(kinds))


def kinds_of(finding: Finding) -> list[str]:
    """List all that is true of a finding, worst first. A touched document is stale too."""
    facts = finding.facts
    if isinstance(facts, Violation):
        return ["reminder" if facts.is_reminder else "violation"]
    if isinstance(facts, UncheckedFile):
        return ["unchecked", "violation"]  # the file may hold a violation
    if isinstance(facts, RuleChange):
        return ["rule-change"]
    if isinstance(facts, ReviewFacts):
        return ["reviewed"]
    if isinstance(facts, CoverageFacts):
        return ["lost", "uncovered"] if facts.lost_spec else ["uncovered"]
    if isinstance(facts, DriftFacts):
        is_so = {"broken": facts.broken, "touched": facts.touched, "stale": facts.changed}
        return [kind for kind in is_so if is_so[kind]] or [facts.state]
    return ["invalid" if finding.level == "error" else "warning"]


def topic_of(finding: Finding) -> str:
    """Give the one kind under which a report lists a finding."""
    kind = kinds_of(finding)[0]
    return "stale" if kind == "expired" else kind


def _with_owners(report: Report, scope: Scope) -> Report:
    from memobank.audit.owners import owners_of

    # A file that never had a spec has no document, and so no owner.
    owned = [finding for finding in report.findings() if finding.about or finding.code != "uncovered"]
    documents = [finding.about or finding.path for finding in (*owned, *report.reminders())]
    documents += [allowed.rule_path for allowed in report.allowed()]
    return report._replace(owners=owners_of(documents, scope))


def _repository_of(workspace: Workspace) -> str:
    """The repository that the user is in, if it is one of the project's. Else that of the project's root."""
    checkout = workspace.checkouts.at(workspace.invocation.repository)
    if checkout:
        return checkout.top
    return find_top(workspace.registry.root) or workspace.registry.root
