"""The validation check. Outside mode `all`, it reports only what the change touches or leaves dangling.

MERGED What is wrong with the project's set-up, rather than with one document.

MERGED Checks under rules that are invalid, that were not seen to fire, or that cover no file.
"""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memobank.audit.headers import (
    dangling_handles,
    glob_findings,
    header_findings,
    removed_ids,
    section_findings,
    superseded_findings,
)
from memobank.base.findings import CheckResult, Finding
from memobank.base.text import one_line
from memobank.documents.document import OURS, Document
from memobank.documents.registry import Registry
from memobank.drift.judge import is_out_of_sight
from memobank.drift.locks import LOCK_ENDING, LOCK_FOLDER, lock_path
from memobank.enforce.rulebook import Check, Rulebook
from memobank.enforce.whole_tree import CoveredFiles
from memobank.scope import Scope

if TYPE_CHECKING:
    pass


def run(scope: Scope) -> CheckResult:
    catalog = scope.catalog
    found = set(_file_findings(scope))
    if scope.includes(scope.registry.file):
        found.update(registry_findings(scope.registry), unused_adoptions(scope))
    if catalog.has_checks:
        found.update(check_findings(scope))
    if _may_concern_exports(scope):
        from memobank.audit import exported_files

        found.update(exported_files.export_findings(scope))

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


def registry_findings(registry: Registry) -> Iterator[Finding]:
    yield from registry.warnings
    for slice_ in registry.slices:
        if not slice_.reachable:
            message = registry.why_missing(slice_)
            yield Finding("warning", "missing-slice", registry.file or registry.root, None, message)


def unused_adoptions(scope: Scope) -> Iterator[Finding]:
    """An entry of `documents` that reads nothing would leave its rules out without a word."""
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


def orphaned_locks(scope: Scope) -> Iterator[Finding]:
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
    rulebook = Rulebook(scope.catalog, scope.cache, with_drafts=True)
    for document, bad, rival in rulebook.faults:
        if scope.includes(document.path) or scope.includes(rival):
            yield Finding("error", bad.code, document.path, bad.error_line, f"{bad.name}: {bad.reason}")

    covered = CoveredFiles(rulebook, scope)
    for check in rulebook.of_subject("files", "change"):
        document, first = check.first
        if document.shared or not scope.includes(document.path):
            continue
        start = (
            "the project's root" if first.base == scope.registry.root else scope.registry.shown(first.base)
        )
        for cause in _why_it_cannot_work(check, covered):
            message = f"the check {first.id}: {cause}; fix the globs, which start at {start}"
            yield Finding("warning", "check-matches-no-file", document.path, first.line, message)


def _why_it_cannot_work(check: Check, covered: CoveredFiles) -> Iterator[str]:
    if not covered.has_any(check):
        yield "no file is within both the document's globs and the check's `files` and language"

    glob_warning = check.kind.glob_warning
    if glob_warning and (warning := glob_warning(check.first.definition.criterion)):
        yield warning
