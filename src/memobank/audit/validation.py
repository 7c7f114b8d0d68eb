"""Validation: every problem of the documents, their checks and the project's set-up.

Of a commit or a branch, it reports only what the change touches or leaves dangling.
"""

import os
from collections.abc import Iterator

from memobank.audit.edited_documents import removed_ids
from memobank.audit.problems import dangling_handles, document_findings
from memobank.base.findings import CheckResult, Finding
from memobank.base.text import one_line
from memobank.documents.catalog import Catalog
from memobank.documents.document import OURS
from memobank.documents.registry import Registry
from memobank.documents.roles import LOCK_FOLDER, can_be_document
from memobank.drift.judge import is_out_of_sight
from memobank.drift.locks import LOCK_ENDING, lock_path
from memobank.scope import Scope


def validate(scope: Scope) -> CheckResult:
    catalog = scope.catalog
    found = set(_file_findings(scope))
    if scope.includes(scope.registry.file):
        found.update(_registry_findings(scope.registry), _unused_adoptions(scope))
    if catalog.has_checks:
        found.update(check_findings(scope))
    if _may_concern_exports(scope):
        from memobank.audit import exported_files

        found.update(exported_files.export_findings(scope))

    if scope.is_everything:
        found.update(_orphaned_locks(scope))
    else:
        ids = removed_ids(scope)
        for document in catalog.referring_to(ids) if ids else ():
            found.update(dangling_handles(document, catalog, only_ids=ids))

    # The git hook shows only errors.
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
    if scope.registry.settings.get("schema", "").lower().endswith(".json"):
        from memobank.audit import team_schema

        schema = team_schema.load_team_schema(scope.registry)

    problems = catalog.problems
    files = {*catalog.paths, *problems} if scope.is_everything else scope.change.files
    for path in sorted(files):
        yield from problems.get(path, ())
        if path not in catalog:
            continue
        document = catalog.document(path)
        yield from document_findings(document, scope)
        if schema and document.source == OURS and not document.is_plain and not document.shared:
            yield from schema.findings(document, catalog.content(document))


def _registry_findings(registry: Registry) -> Iterator[Finding]:
    yield from registry.warnings
    for slice_ in registry.slices:
        if not slice_.reachable:
            message = registry.why_missing(slice_)
            yield Finding("warning", "missing-slice", registry.file or registry.root, None, message)


def _unused_adoptions(scope: Scope) -> Iterator[Finding]:
    """An entry of `documents` that reads nothing would leave its rules out silently."""
    registry = scope.registry
    files = scope.catalog.listed_files if registry.adoptions else ()
    names = [name for path in files for name in scope.catalog.names_at(path)]
    for adoption in registry.adoptions:
        if any(map(adoption.files.matches, names)):
            continue
        starts = adoption.files.prefixes()
        owners = [registry.slice_of(start) for start in starts]
        if any(owner and not owner.reachable for owner in owners):
            continue  # the missing slice has a warning of its own

        fix = "it needs Markdown that git does not ignore, and globs that start at the registry's folder"
        if any(is_out_of_sight(start, scope.snapshot.checkouts) for start in starts):
            fix = 'if that is another repository, make it a slice; for shared rules, with "shared": true'
        message = f"no page matches {', '.join(adoption.files.as_typed())} in `documents`; {fix}"
        yield Finding("warning", "no-matching-page", registry.file, None, one_line(message))


def _orphaned_locks(scope: Scope) -> Iterator[Finding]:
    """A document that changes its id leaves its review behind."""
    locks: set[str] = set()
    for slice_ in scope.registry.own_slices:
        folder = f"{slice_.root}/{LOCK_FOLDER}"
        if os.path.isdir(folder):
            locks.update(f"{folder}/{name}" for name in os.listdir(folder))
        elif slice_.top:
            locks.update(scope.files_below(f"{folder}/"))  # it may lie outside a sparse checkout

    # A lock may belong to a document that cannot be read.
    if not locks or scope.catalog.faults:
        return
    for path in locks - {lock_path(document) for document in scope.catalog}:
        if path.endswith(LOCK_ENDING):
            message = "no document has this lock's id; rename it after its document, or delete it"
            yield Finding("warning", "orphaned-lock", path, None, message)


def check_findings(scope: Scope) -> Iterator[Finding]:
    """Find the checks that are invalid, that miss their own example, or that cover no file."""
    from memobank.enforce.rulebook import LOST_ITS_RULE, Rulebook
    from memobank.enforce.whole_tree import CoveredFiles

    rulebook = Rulebook(scope.catalog, scope.cache, with_drafts=True)
    for document, bad, rival in rulebook.faults:
        if bad.code != LOST_ITS_RULE and any(map(scope.includes, (bad.path, document.path, rival))):
            yield Finding("error", bad.code, bad.path, bad.error_line, f"{bad.name}: {bad.reason}")
    if scope.catalog.has_checks_files:
        yield from _lost_rules(scope)

    covered = CoveredFiles(rulebook, scope)
    for check in rulebook.of_subject("files", "change", "work"):
        document, first = check.first
        if document.shared or not (scope.includes(first.path) or scope.includes(document.path)):
            continue
        start = (
            "the project's root" if first.base == scope.registry.root else scope.registry.shown(first.base)
        )
        causes = []
        if not covered.has_any(check):
            causes.append(
                "no file is within both the document's globs and the check's `files` and language"
                " (`files` only narrows what the document governs)"
            )
        if check.kind.glob_warning and (warning := check.kind.glob_warning(first.criterion)):
            causes.append(warning)
        for cause in causes:
            message = f"the check {first.id}: {cause}; fix the globs, which start at {start}"
            yield Finding("warning", "check-matches-no-file", first.path, first.line, message)
        for glob in covered.idle_exclusions(check):
            cause = f"`{one_line(glob)}` excludes no file"
            message = f"the check {first.id}: {cause}; remove it, or fix it: the globs start at {start}"
            yield Finding("warning", "check-excludes-no-file", first.path, first.line, message)


def _lost_rules(scope: Scope) -> Iterator[Finding]:
    """Find the entries whose rule is gone. For a skip it is only a warning, since nothing stops running."""
    from memobank.documents.rules.ties import ties_of
    from memobank.enforce.rulebook import LOST_ITS_RULE, name_of

    for entry, document, _, loss, _ in ties_of(scope.catalog):
        if not loss or entry.fault:
            continue
        # If the document is gone or out of force, a change to any other may be the cause.
        is_in_force = document and scope.catalog.is_in_force(document)
        causes = [document.path] if document and is_in_force else filter(can_be_document, scope.change.files)
        if any(map(scope.includes, (entry.path, *causes))):
            line = entry.key_lines["rule" if is_in_force else "document"]
            message = f"{name_of(entry.id, entry.is_skip)}: {loss}"
            yield Finding("warning" if entry.is_skip else "error", LOST_ITS_RULE, entry.path, line, message)


def allow_same_id_in_other_slices(result: CheckResult, catalog: Catalog) -> CheckResult:
    """Make it a warning that two slices have the same id. Inside one slice, that stays an error."""
    findings = [
        finding._replace(level="warning") if _is_repeated_only_in_other_slices(finding, catalog) else finding
        for finding in result.findings
    ]
    findings.sort(key=lambda finding: (finding.level, finding.path))
    has_errors = any(finding.level == "error" for finding in findings)
    return result._replace(findings=findings, fails_strictly=has_errors)


def _is_repeated_only_in_other_slices(finding: Finding, catalog: Catalog) -> bool:
    if finding.code != "duplicate-id" or finding.path not in catalog:
        return False
    document = catalog.document(finding.path)
    return all(namesake.slice_name != document.slice_name for namesake in catalog.namesakes(document))
