"""The validation check. Outside mode `all`, it reports only what the change touches or leaves dangling."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memobank.checks.base import Scope
from memobank.checks.validation.globs import glob_findings
from memobank.checks.validation.headers import (
    dangling_handles,
    header_findings,
    removed_ids,
    superseded_findings,
)
from memobank.checks.validation.project import orphaned_locks, registry_findings, unused_adoptions
from memobank.checks.validation.sections import section_findings
from memobank.model.document import OURS, Document
from memobank.model.finding import CheckResult, Finding
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.checks.validation import exports, rule_checks, team_schema
else:
    exports = LazyModule("memobank.checks.validation.exports")
    rule_checks = LazyModule("memobank.checks.validation.rule_checks")
    team_schema = LazyModule("memobank.checks.validation.team_schema")


def run(scope: Scope) -> CheckResult:
    catalog = scope.catalog
    found = set(_file_findings(scope))
    if scope.includes(scope.island.registry):
        found.update(registry_findings(scope.island), unused_adoptions(scope))
    if catalog.has_checks:
        found.update(rule_checks.check_findings(scope))
    if _may_concern_exports(scope):
        found.update(exports.export_findings(scope))

    if scope.is_everything:
        found.update(orphaned_locks(scope))
    else:
        ids = removed_ids(scope)
        for document in catalog.referring_to(ids) if ids else ():
            found.update(dangling_handles(document, catalog, only_ids=ids))

    # A warning is not news to someone who is committing.
    findings = [finding._replace(is_news=finding.level == "error") for finding in found]
    findings.sort(key=lambda finding: (finding.level, finding.path, finding.line or 0, finding.message))
    has_errors = any(finding.level == "error" for finding in findings)
    return CheckResult(findings, len(catalog.paths), notes=[], fails_strictly=has_errors)


def _may_concern_exports(scope: Scope) -> bool:
    if scope.is_everything:
        return True
    has_markdown = any(path.lower().endswith((".md", ".mdc")) for path in scope.change.files)
    return has_markdown and bool(scope.catalog.exports)


def _file_findings(scope: Scope) -> Iterator[Finding]:
    catalog = scope.catalog
    schema = None
    if scope.island.settings.get("schema", "").lower().endswith(".json"):
        schema = team_schema.load_team_schema(scope.island)

    problems = catalog.problems
    files = {*catalog.paths, *problems} if scope.is_everything else scope.change.files
    for path in sorted(files):
        yield from problems.get(path, ())
        if path not in catalog:
            continue
        document = catalog.document(path)
        yield from _document_findings(document, scope)
        if schema and document.source == OURS and not document.is_plain and not document.shared:
            yield from schema.findings(document, catalog.content(document))


def _document_findings(document: Document, scope: Scope) -> Iterator[Finding]:
    yield from glob_findings(document, scope)
    yield from superseded_findings(document, scope.catalog)
    for handle in document.handles:
        if handle.key == "supersedes":  # in a commit, the older document may not be among the changed files
            for older in scope.catalog.with_id(handle.id):
                yield from superseded_findings(older, scope.catalog)
    if document.source != OURS or document.is_plain:
        return
    yield from header_findings(document, scope.catalog)
    yield from dangling_handles(document, scope.catalog)
    if document.kind == "spec" and document.is_live:
        yield from section_findings(document, scope)
