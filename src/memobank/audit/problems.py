"""What is wrong with one document: its header, the documents that it names, its globs and its sections."""

import os
from collections.abc import Collection, Iterator

from memobank.base import paths
from memobank.base.dates import today
from memobank.base.errors import suggest
from memobank.base.findings import Finding, Level
from memobank.base.globs import Pattern
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import IMPORTED, OURS, SPEC_SECTIONS, Document, Handle
from memobank.documents.markdown import Section
from memobank.languages.compare import has_declarations
from memobank.scope import Scope

HAFT_KINDS = ("note", "prob", "dec")  # handles that the tool Haft resolves, from its folder `.haft`

REFERENCES_SECTION = SPEC_SECTIONS[-1]


def document_findings(document: Document, scope: Scope) -> Iterator[Finding]:
    yield from glob_findings(document, scope)
    yield from _superseded_findings(document, scope.catalog)
    for handle in document.handles:
        if handle.key == "supersedes":  # in a commit, the older document may not be among the changed files
            for older in scope.catalog.with_id(handle.id):
                yield from _superseded_findings(older, scope.catalog)
    if document.source != OURS or document.is_plain:
        return
    yield from _header_findings(document, scope.catalog)
    yield from dangling_handles(document, scope.catalog)
    if document.kind == "spec" and document.is_live:
        yield from _section_findings(document, scope)


def _header_findings(document: Document, catalog: Catalog) -> Iterator[Finding]:
    registry = catalog.registry
    others = [registry.shown(other.path) for other in catalog.namesakes(document)]
    if others:
        message = f"the id {document.id!r} is also that of {', '.join(others)}; rename one"
        yield _finding_at_key("error", "duplicate-id", document, "id", message, catalog)

    slice_names = [slice_.name for slice_ in registry.slices]
    if document.subproject not in slice_names and not document.shared:
        fix = suggest(document.subproject, slice_names)
        message = f"`subproject` is {document.subproject!r}, which is not a slice; {fix}"
        yield _finding_at_key("warning", "unknown-subproject", document, "subproject", message, catalog)

    if document.last_reviewed and document.last_reviewed > today():
        message = (
            f"`last_reviewed` is in the future, which hides drift until {document.last_reviewed}; fix it"
        )
        yield _finding_at_key("warning", "future-date", document, "last_reviewed", message, catalog)


def _superseded_findings(document: Document, catalog: Catalog) -> Iterator[Finding]:
    """Warn of a document that has been superseded, and that still says that it is in force."""
    successors = catalog.successors(document) if document.is_live and not document.shared else []
    if not successors:
        return
    fix = "delete it" if document.is_rule_file else "set its `status` to superseded"
    message = f"{successors[0].id} supersedes this document, so it no longer governs; {fix}"
    yield _finding_at_key("warning", "superseded", document, "status", message, catalog)


def dangling_handles(
    document: Document, catalog: Catalog, only_ids: Collection[str] | None = None
) -> Iterator[Finding]:
    for handle in document.handles:
        if only_ids is not None and handle.id not in only_ids:
            continue
        namesakes = catalog.with_id(handle.id)
        if any(handle.kind in ("", other.kind) for other in namesakes):
            continue
        level, fix = _level_and_fix(handle, namesakes, document, catalog)
        message = f"`{handle.key}` names {handle.ref!r}, which is not a document; {fix}"
        yield Finding(level, "dangling-handle", document.path, handle.line, message)


def _level_and_fix(
    handle: Handle, namesakes: list[Document], document: Document, catalog: Catalog
) -> tuple[Level, str]:
    """`namesakes` are the documents with the right id and the wrong kind, as `state:pay` for `spec:pay`."""
    registry = catalog.registry
    is_haft_kind = handle.kind in HAFT_KINDS
    uses_haft = any(os.path.isdir(f"{root}/.haft") for root in (registry.root, *document.bases))
    if uses_haft and (is_haft_kind or not namesakes):
        return "warning", "only .haft/ could resolve it"

    level: Level = "warning" if is_haft_kind else "error"
    if namesakes:
        return level, f"write `{namesakes[0].kind}:{handle.id}`"
    if len(registry.reachable) < len(registry.slices):
        return "warning", "it may be in a slice that is missing"
    return level, suggest(handle.id, catalog.ids, otherwise="fix or remove it")


def glob_findings(document: Document, scope: Scope) -> Iterator[Finding]:
    if not scope.catalog.is_in_force(document) or document.always or document.governs_citations:
        return
    if document.shared or document.source == IMPORTED:
        return  # shared rules need not all fit this project, and an import has its importer's globs

    def finding(level: Level, code: str, message: str) -> Finding:
        return _finding_at_key(level, code, document, "applies_to", message, scope.catalog)

    includes = document.globs.includes
    written = dict.fromkeys(pattern.typed for pattern in includes)
    alive = {pattern.typed for pattern in includes if _may_match_a_file(pattern, document, scope)}
    dead = [glob for glob in written if glob not in alive]
    if dead and not alive:
        message = f"no file matches {', '.join(dead)}, so it governs nothing; fix the globs"
        yield finding("error" if document.covers else "warning", "no-matching-file", message)
    elif not document.is_rule_file:
        for glob in dead:
            yield finding("warning", "dead-glob", f"no file matches {glob}; fix or remove it")

    if document.globs.excludes and not includes:
        message = "every glob excludes, so it governs nothing; add one such as `**` to exclude from"
        yield finding("warning", "no-matching-file", message)

    for pattern in includes:
        if pattern.anchor and not has_declarations("/".join((pattern.prefix, *pattern.rest))):
            message = f"{pattern.typed}: anchors do not work in this language, so the whole file counts"
            yield finding("warning", "unsupported-anchor", message)


def _may_match_a_file(pattern: Pattern, document: Document, scope: Scope) -> bool:
    """A glob that starts where we cannot list the files gets the benefit of the doubt."""
    alone = document.globs.narrowed_to(pattern)
    if any(map(alone.matches, scope.files_below(pattern.prefix))):
        return True

    owner = scope.registry.slice_of(pattern.prefix)
    if owner is None:
        return False
    if not owner.reachable:
        return True
    checkout = scope.snapshot.checkouts.at(owner.top)
    return checkout is not None and checkout.lies_in_submodule(pattern.prefix)


def _section_findings(document: Document, scope: Scope) -> list[Finding]:
    """A spec has five sections, and keeps its paths in the last of them."""
    # Only real files count: `and/or` and `application/json` are not paths.
    cited = document.maybe_cited_paths
    files = [path for path in cited if paths.extension(path) != "md" and os.path.isfile(path)]
    return scope.cache.call(
        _layout_findings, DocumentText(document, scope.catalog), files, about=document.path
    )


def _layout_findings(text: DocumentText, cited_files: list[str]) -> list[Finding]:
    findings = _missing_sections(text)
    if cited_files:
        findings += _misplaced_paths(text, set(cited_files))
    return findings


def _missing_sections(text: DocumentText) -> list[Finding]:
    outline = text.outline()
    missing = [name for name in SPEC_SECTIONS if not outline.named(name, inside_title=True)]
    if not missing:
        return []
    message = f"a spec has five sections, and this one lacks {', '.join(missing)}; add a heading for each"
    return [Finding("warning", "missing-section", text.document.path, None, message)]


def _misplaced_paths(text: DocumentText, cited_files: set[str]) -> list[Finding]:
    allowed_lines = _lines_of(text.outline().named(REFERENCES_SECTION, inside_title=True))

    # Finding the citations takes a full parse, so first see whether a file's name stands elsewhere at all.
    content = text.content()
    numbered_lines = enumerate(content.body.split("\n"), content.body_line)
    other_text = "\n".join(line for number, line in numbered_lines if number not in allowed_lines)
    if not any(paths.name(path) in other_text for path in cited_files):
        return []

    findings = []
    for citation in text.citations():
        if citation.line in allowed_lines or "/" not in citation.text:
            continue
        if cited_files.intersection(citation.targets):
            message = f"move `{citation.text}` to Code references, so that the contract survives a refactor"
            code = "path-outside-references"
            findings.append(Finding("warning", code, text.document.path, citation.line, message))
    return findings


def _lines_of(sections: list[Section]) -> set[int]:
    lines: set[int] = set()
    for section in sections:
        lines.update(range(section.line, section.end))
    return lines


def _finding_at_key(
    level: Level, code: str, document: Document, key: str, message: str, catalog: Catalog
) -> Finding:
    line = catalog.content(document).key_lines.get(key, 1)
    return Finding(level, code, document.path, line, message)
