"""`memobank check`: validation, violations, coverage, drift and changes to rules, in one report.

MERGED Validation for someone who has named one slice, in a project whose slices choose their ids alone.
"""

from collections.abc import Collection

from memobank.base.changes import StagedIn
from memobank.base.findings import CheckResult, Finding, Report
from memobank.documents.catalog import Catalog
from memobank.git.repo import find_top
from memobank.project import Workspace
from memobank.scope import Scope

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
    report = Report(workspace.registry.root, _repository_of(workspace), scope.mode, results)
    if mode != "ci":
        return report

    from memobank.audit.owners import owners_of

    documents = [finding.about or finding.path for finding in report.findings() if _has_owner(finding)]
    documents += [allowed.rule_path for allowed in report.allowed()]
    return report._replace(owners=owners_of(documents, scope))


def _run_parts(scope: Scope, parts: Collection[str]) -> dict[str, CheckResult]:
    results = {}
    if "validation" in parts:
        from memobank.audit.validation import run as validate

        results["validation"] = validate(scope)
    if "restrictions" in parts:
        from memobank.enforce.check import run as find_violations

        results["restrictions"] = find_violations(scope)
    if "coverage" in parts:
        from memobank.audit.coverage import run as find_uncovered

        results["coverage"] = find_uncovered(scope)
    if "drift" in parts:
        from memobank.drift.check import run as find_drift

        results["drift"] = find_drift(scope)
    if "rule_changes" in parts:
        from memobank.audit.rule_changes import run as find_rule_changes

        results["rule_changes"] = find_rule_changes(scope)
    return results


def _has_owner(finding: Finding) -> bool:
    """A file that never had a spec has no document to ask."""
    return bool(finding.about) or finding.code != "uncovered"


def _repository_of(workspace: Workspace) -> str:
    """The repository that the user is in, if it is one of the project's. Else that of the project's root."""
    checkout = workspace.checkouts.at(workspace.invocation.repository)
    if checkout:
        return checkout.top
    return find_top(workspace.registry.root) or workspace.registry.root


def validate_with_ids_by_slice(workspace: Workspace) -> Report:
    """Make it a warning that two slices have the same id. Inside one slice, that stays an error."""
    report = make_report(workspace, ["validation"])
    result = report.results["validation"]
    findings = []
    for finding in result.findings:
        if _is_repeated_only_in_other_slices(finding, workspace.catalog):
            findings.append(finding._replace(level="warning"))
        else:
            findings.append(finding)
    findings.sort(key=lambda finding: (finding.level, finding.path))

    has_errors = any(finding.level == "error" for finding in findings)
    result = result._replace(findings=findings, fails_strictly=has_errors)
    return report._replace(results={"validation": result})


def _is_repeated_only_in_other_slices(finding: Finding, catalog: Catalog) -> bool:
    if finding.code != "duplicate-id" or finding.path not in catalog:
        return False
    document = catalog.document(finding.path)
    slice_names = [namesake.corpus for namesake in catalog.with_id(document.id)]
    return slice_names.count(document.corpus) == 1
