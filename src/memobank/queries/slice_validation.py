"""Validation for someone who has named one slice, in a project whose slices choose their ids alone."""

from memobank.corpus.catalog import Catalog
from memobank.model.finding import Finding, Report
from memobank.project import Workspace
from memobank.queries.run import make_report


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
