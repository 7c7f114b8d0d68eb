"""`memobank check`: validation, violations, coverage, drift and changes to rules, in one report."""

from collections.abc import Collection

from memobank.checks.base import Scope
from memobank.git.repo import find_top
from memobank.model.changes import StagedIn
from memobank.model.finding import CheckResult, Finding, Report
from memobank.project import Workspace

ALL_PARTS = ("validation", "restrictions", "coverage", "drift", "rule_changes")


def make_report(
    workspace: Workspace,
    parts: Collection[str],
    mode: str = "all",
    base: str | None = None,
    staged_in: StagedIn = "this repository",
) -> Report:
    """Judge the working tree (mode `all`), a commit (`staged`) or a branch (`ci`)."""
    scope = workspace.scope(mode, base, for_drift="drift" in parts, staged_in=staged_in)
    results = _run_parts(scope, parts)
    report = Report(workspace.island.root, _repository_of(workspace), scope.mode, results)
    if mode != "ci":
        return report

    from memobank.checks.owners import owners_of

    documents = [finding.about or finding.path for finding in report.findings() if _has_owner(finding)]
    documents += [allowed.rule_path for allowed in report.allowed()]
    return report._replace(owners=owners_of(documents, scope))


def _run_parts(scope: Scope, parts: Collection[str]) -> dict[str, CheckResult]:
    results = {}
    if "validation" in parts:
        from memobank.checks.validation.check import run as validate

        results["validation"] = validate(scope)
    if "restrictions" in parts:
        from memobank.checks.restrictions.check import run as find_violations

        results["restrictions"] = find_violations(scope)
    if "coverage" in parts:
        from memobank.checks.coverage.check import run as find_uncovered

        results["coverage"] = find_uncovered(scope)
    if "drift" in parts:
        from memobank.checks.drift.check import run as find_drift

        results["drift"] = find_drift(scope)
    if "rule_changes" in parts:
        from memobank.checks.rule_changes.check import run as find_rule_changes

        results["rule_changes"] = find_rule_changes(scope)
    return results


def _has_owner(finding: Finding) -> bool:
    """A file that never had a spec has no document to ask."""
    return bool(finding.about) or finding.code != "uncovered"


def _repository_of(workspace: Workspace) -> str:
    """The repository that the user is in, if it is one of the island's. Else that of the island's root."""
    checkout = workspace.checkouts.at(workspace.invocation.repository)
    if checkout:
        return checkout.top
    return find_top(workspace.island.root) or workspace.island.root
