"""What is wrong with a header, seen beside the other documents and the registry."""

import os
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from memobank.checks.base import Scope
from memobank.corpus.catalog import Catalog
from memobank.model.document import Document, Handle
from memobank.model.finding import Finding, Level
from memobank.support import paths
from memobank.support.clock import today
from memobank.support.errors import suggest
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.corpus import reading
else:
    reading = LazyModule("memobank.corpus.reading")

HAFT_KINDS = ("note", "prob", "dec")  # handles that the tool Haft resolves, from its folder `.haft`
START_OF_HEADER = 4096  # bytes


def finding_at_key(
    level: Level, code: str, document: Document, key: str, message: str, catalog: Catalog
) -> Finding:
    line = catalog.content(document).key_lines.get(key, 1)
    return Finding(level, code, document.path, line, message)


def header_findings(document: Document, catalog: Catalog) -> Iterator[Finding]:
    island = catalog.island
    others = [island.shown(other.path) for other in catalog.namesakes(document)]
    if others:
        message = f"the id {document.id!r} is also that of {', '.join(others)}; rename one"
        yield finding_at_key("error", "duplicate-id", document, "id", message, catalog)

    slice_names = [slice_.name for slice_ in island.slices]
    if document.subproject not in slice_names and not document.shared:
        fix = suggest(document.subproject, slice_names)
        message = f"the subproject {document.subproject!r} is not a slice; {fix}"
        yield finding_at_key("warning", "unknown-subproject", document, "subproject", message, catalog)

    if document.last_reviewed and document.last_reviewed > today():
        message = (
            f"`last_reviewed` is in the future, which hides drift until {document.last_reviewed}; fix it"
        )
        yield finding_at_key("warning", "future-date", document, "last_reviewed", message, catalog)


def superseded_findings(document: Document, catalog: Catalog) -> Iterator[Finding]:
    """Warn of a document that has been superseded, and that still says that it is in force."""
    successors = catalog.successors(document) if document.is_live and not document.shared else []
    if not successors:
        return
    fix = "delete it" if document.is_rule_file else "set its `status` to superseded"
    message = f"{successors[0].id} supersedes this document, so it no longer governs; {fix}"
    yield finding_at_key("warning", "superseded", document, "status", message, catalog)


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


def removed_ids(scope: Scope) -> set[str]:
    """Find the ids that documents had before the change, and that the change may have taken away."""
    ids = set()
    for path, change in scope.change.files.items():
        if change.old is None or paths.extension(path) != "md" or "/docs/" not in path:
            continue
        old = scope.change.old_content(change) or b""
        if path in scope.catalog:
            # An ordinary edit keeps the id, and seeing that needs no YAML parser.
            id_line = f"\nid: {scope.catalog.document(path).id}\n".encode()
            if id_line in old[:START_OF_HEADER]:
                continue
        file_name = paths.name(path).rpartition(".")[0]
        ids.add(reading.header_of(old).text("id") or file_name)
    return ids


def _level_and_fix(
    handle: Handle, namesakes: list[Document], document: Document, catalog: Catalog
) -> tuple[Level, str]:
    """`namesakes` have the handle's id, but another kind."""
    island = catalog.island
    is_haft_kind = handle.kind in HAFT_KINDS
    uses_haft = any(os.path.isdir(f"{root}/.haft") for root in (island.root, *document.bases))
    if uses_haft and (is_haft_kind or not namesakes):
        return "warning", "only .haft/ could resolve it"

    level: Level = "warning" if is_haft_kind else "error"
    if namesakes:
        return level, f"write `{namesakes[0].kind}:{handle.id}`"
    if len(island.reachable) < len(island.slices):
        return "warning", "it may be in a slice that is missing"
    return level, suggest(handle.id, catalog.ids, otherwise="fix or remove it")
