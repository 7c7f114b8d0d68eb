"""Coverage: which files are source code, which specs cover them, and which have lost their spec."""

import os
import stat
from collections.abc import Iterable, Sequence

from memobank.audit.edited_documents import EditedDocument, edited_documents
from memobank.base import paths, progress, stamps
from memobank.base.findings import CheckResult, CoverageFacts, Finding, Report, Step
from memobank.base.generated import SCHEMA_PAGE_ID, is_report
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.registry import Registry
from memobank.documents.source_code import SNIFFED_BYTES, SourceRules, is_binary_or_generated
from memobank.git.listing import FileChange
from memobank.scope import Scope

# For each file: None if its path rules it out; else its stamp, and whether its content is source code.
Sniffed = dict[str, tuple[int, bool] | None]

COVER_AGAIN = Step("add each file to an active spec's `applies_to`")
COVER = Step(f"{COVER_AGAIN.words}, or see where a new spec would help most", "memobank backlog")


class SourceFile(NamedTuple):
    path: str
    covering: list[Document]
    drafts: list[Document]  # they would cover it if they were active


def find_uncovered(scope: Scope) -> CheckResult:
    files = source_files(scope)
    notes = list(scope.notes)
    lost = {}
    if not scope.is_everything:
        edits, edit_notes = edited_documents(scope)
        notes += edit_notes
        lost = _lost_files(scope, edits, [file for file in files if not file.covering])
        files += _with_documents(lost.keys() - scope.change.files.keys(), scope.catalog)
        files.sort(key=lambda file: file.path)

    findings = [_uncovered(file, lost.get(file.path), scope.registry) for file in files if not file.covering]
    has_no_spec = bool(findings) and len(findings) == len(files) and not _has_active_spec(scope.catalog)
    return CheckResult(findings, len(files), notes, fails_strictly=bool(findings), has_no_spec=has_no_spec)


def _has_active_spec(catalog: Catalog) -> bool:
    """The schema page that `init` writes does not count, and neither does a page with no globs."""
    documents = catalog if catalog.has_specs_with_globs else ()
    return any(each.covers and each.globs.includes and each.id != SCHEMA_PAGE_ID for each in documents)


def without_files_that_never_had_a_spec(report: Report) -> tuple[Report, str]:
    """In a project with no spec at all, replace the list of uncovered files with one line to print."""
    result = report.results["coverage"]
    if not result.has_no_spec:
        return report, ""

    facts = [(each, each.facts) for each in result.findings if isinstance(each.facts, CoverageFacts)]
    lost = [finding for finding, known in facts if known.lost_spec]
    draft = next((known.drafts[0] for _, known in facts if known.drafts), None)
    line = (
        "This project has no active spec. Rule files work without one; to start one, see `memobank backlog`."
    )
    if draft:
        line = f"This project has no active spec. Finish the draft {draft}, and set `status: active`."
    return report._replace(results=report.results | {"coverage": result._replace(findings=lost)}), line


def draft_remark(drafts: tuple[str, ...]) -> str:
    if not drafts:
        return ""
    return f" (the draft {', '.join(drafts)} covers it once its status is active)"


def _uncovered(file: SourceFile, former: Document | None, registry: Registry) -> Finding:
    drafts = tuple(draft.id for draft in file.drafts)
    if former:
        message = f"{registry.shown(file.path)} lost its spec, {former.id}{draft_remark(drafts)}"
        facts = CoverageFacts(drafts, lost_spec=former.id)
        return Finding(
            "warning",
            "uncovered",
            file.path,
            None,
            message,
            steps=(COVER_AGAIN,),
            facts=facts,
            about=former.path,
        )
    message = f"{registry.shown(file.path)} has no governing spec{draft_remark(drafts)}"
    return Finding(
        "warning", "uncovered", file.path, None, message, steps=(COVER,), facts=CoverageFacts(drafts)
    )


def _lost_files(
    scope: Scope, edits: Sequence[EditedDocument], uncovered: Sequence[SourceFile]
) -> dict[str, Document]:
    """Map each file that the change leaves without a spec to the spec that covered it.

    `uncovered` are the changed files that have no spec.
    """
    narrowed = []
    for before, after in edits:
        is_same = before and after and after.document.covers and after.document.globs == before.document.globs
        if before and before.document.covers and not is_same:
            narrowed.append(before.document)

    former: dict[str, Document] = {}
    for document in narrowed:
        for path in scope.files_matching(document.globs):
            if path not in scope.change.files or scope.change.files[path].old:
                former.setdefault(path, document)

    without_spec = [file.path for file in _with_documents(former, scope.catalog) if not file.covering]
    lost = {path: former[path] for path in _sources_among(without_spec, scope)}
    return lost | _moved_out(scope, narrowed, uncovered)


def _moved_out(
    scope: Scope, narrowed: Sequence[Document], uncovered: Sequence[SourceFile]
) -> dict[str, Document]:
    """Find the files that were moved from under a spec to a place that has none."""
    files = scope.change.files
    added = [files[file.path] for file in uncovered if files[file.path].old is None]
    former = {}
    for file in _with_documents(scope.change.deleted_paths() if added else (), scope.catalog):
        covering = [*file.covering, *(document for document in narrowed if document.globs.matches(file.path))]
        if covering:
            former[file.path] = covering[0]
    if not former:
        return {}

    old_paths = {file.path: scope.change.renames.old_path(file.path) for file in added}
    return {path: former[old_path] for path, old_path in old_paths.items() if old_path in former}


def source_files(scope: Scope) -> list[SourceFile]:
    rules = SourceRules(scope.registry, scope.cache)
    if scope.is_everything:
        files = _sources_on_disk(scope, rules)
    else:
        files = _sources_in_git(list(scope.change.files.values()), scope, rules)
    return _with_documents(files, scope.catalog)


def _with_documents(files: Iterable[str], catalog: Catalog) -> list[SourceFile]:
    """Find the documents that cover each file. Other tools' rule files never do: most are style guides."""
    near_folder: dict[str, list[Document]] = {}
    found = []
    for path in files:
        folder = paths.parent(path)
        if folder not in near_folder:
            near_folder[folder] = [each for each in catalog.near([folder]) if not each.is_rule_file]
        exact = [each for each in catalog.at(path) if each not in near_folder[folder]]

        file = SourceFile(path, covering=[], drafts=[])
        for document in exact + near_folder[folder]:
            if document.is_rule_file or document.shared or not document.globs.matches(path):
                continue
            if document.covers:
                file.covering.append(document)
            else:
                file.drafts.append(document)
        found.append(file)
    return found


def _sources_among(files: Sequence[str], scope: Scope) -> list[str]:
    """Judge files as git has them after a change, whether or not the change touches them."""
    versions = [
        scope.change.files.get(path) or FileChange(path, None, scope.snapshot.blob(path)) for path in files
    ]
    return _sources_in_git(versions, scope, SourceRules(scope.registry, scope.cache)) if versions else []


def _sources_in_git(versions: Sequence[FileChange], scope: Scope, rules: SourceRules) -> list[str]:
    sources = []
    for change in progress.track(sorted(versions), "reading files", len(versions)):
        if change.new is None or change.is_symlink or not rules.is_source(change.path):
            continue
        # Content that this clone lacks is judged by its path alone.
        start = scope.snapshot.read(change.path, change.new, SNIFFED_BYTES) or b""
        if _has_source_content(change.path, start, rules):
            sources.append(change.path)
    return sources


def _sources_on_disk(scope: Scope, rules: SourceRules) -> list[str]:
    """Opening every file takes seconds, so only those whose stamps have changed are read."""
    settings = (scope.registry.slices, scope.registry.settings)
    known: Sniffed = scope.cache.get("sniffed files", settings, default={})
    sniffer = _Sniffer(rules, known)
    files = scope.working_tree.files
    sources = [path for path in progress.track(files, "reading files", len(files)) if sniffer.is_source(path)]
    if sniffer.sniffed != known:
        scope.cache.put("sniffed files", sniffer.sniffed, settings)
    return sources


class _Sniffer:
    def __init__(self, rules: SourceRules, known: Sniffed) -> None:
        self.sniffed: Sniffed = {}
        self._rules = rules
        self._known = known

    def is_source(self, path: str) -> bool:
        earlier = self._known.get(path)
        if earlier is None and (path in self._known or not self._rules.is_source(path)):
            self.sniffed[path] = None
            return False

        try:
            status = os.lstat(path)
            stamp = stamps.stamp(path, status)
            if earlier and earlier[0] == stamp:
                self.sniffed[path] = earlier
                return earlier[1]
            is_source = self._read(path, status)
        except OSError:
            return True  # it lies outside a sparse checkout, so only its path can tell

        self.sniffed[path] = (stamp, is_source)
        return is_source

    def _read(self, path: str, status: os.stat_result) -> bool:
        if stat.S_ISLNK(status.st_mode):
            return False  # its target is judged under its own path
        return _has_source_content(path, paths.read_bytes(path, SNIFFED_BYTES), self._rules)


def _has_source_content(path: str, start: bytes, rules: SourceRules) -> bool:
    if is_report(start):
        return False
    return not is_binary_or_generated(start[:SNIFFED_BYTES]) or rules.is_named(path)
