"""Listing documents, reading one, and finding those that govern a path."""

from memobank.checks.states import freshness
from memobank.corpus.catalog import Catalog
from memobank.corpus.workspace import Workspace
from memobank.model.document import KINDS
from memobank.model.replies import DocumentReply, ListReply, ResolveReply, SectionReply
from memobank.queries.replies import (
    belongs_to,
    pointer,
    require_subproject,
    slice_status,
    with_gaps,
)
from memobank.rules.sections import governing
from memobank.support.errors import MemobankError, require_at_least, require_one_of
from memobank.support.text import count_tokens

UNDOCUMENTED = (
    "No spec governs this path. It is undocumented, not unconstrained: follow the code around it,"
    " and search the specs for its topic."
)


def list_documents(
    catalog: Catalog,
    subproject: str | None,
    kind: str | None,
    include_archive: bool,
    tag: str | None,
    limit: int,
    offset: int,
) -> ListReply:
    require_subproject(subproject, catalog)
    require_at_least("limit", limit, 0)
    require_at_least("offset", offset, 0)
    kinds = (
        [require_one_of("kind", kind, KINDS)]
        if kind
        else [k for k in KINDS if include_archive or k != "archive"]
    )
    candidates = catalog.tagged(tag) if tag else catalog
    found = [
        document for document in candidates if document.kind in kinds and belongs_to(document, subproject)
    ]
    found.sort(key=lambda document: (document.is_rule_file, document.id))
    results = [pointer(document, catalog.island) for document in found[offset : offset + limit]]
    reply: ListReply = {
        "results": results,
        "total": len(found),
        "partial": False,
        "slice_status": slice_status(catalog),
    }
    return with_gaps(reply, catalog)


def get(workspace: Workspace, id: str) -> DocumentReply:
    catalog = workspace.catalog
    document = catalog.find(id)
    content = catalog.content(document)
    reply: DocumentReply = {
        **pointer(document, catalog.island),  # type: ignore[typeddict-item]  # mypy wants every optional key
        "frontmatter": content.frontmatter,
        "body": content.body,
        "freshness": freshness(workspace, [document])[document.path],
        "partial": False,
    }
    return with_gaps(reply, catalog)


def get_section(workspace: Workspace, id: str, section: str) -> SectionReply:
    if not section.strip("# \t\n"):
        raise MemobankError("the section's name is empty; name a heading, such as Restrictions")
    catalog = workspace.catalog
    document = catalog.find(id)
    outline = catalog.outline(document)
    if not (matches := outline.named(section)):
        names = list(dict.fromkeys(each.name for each in outline.sections))
        reply: SectionReply = {
            "id": document.id,
            "found": False,
            "section": section,
            "available_sections": names,
            "partial": False,
        }
        return with_gaps(reply, catalog)
    reply = {
        "id": document.id,
        "found": True,
        "section": matches[0].name,
        "body": matches[0].body,
        "tokens": count_tokens(matches[0].body),
        "freshness": freshness(workspace, [document])[document.path],
        "partial": False,
    }
    return with_gaps(reply, catalog)


def resolve_path(workspace: Workspace, path: str) -> ResolveReply:
    catalog, island = workspace.catalog, workspace.island
    matches = governing(catalog, path)
    states = freshness(workspace, (match.document for match in matches))
    reply: ResolveReply = {
        "path": island.shown(path),
        "results": [
            {**pointer(document, island), "matched_glob": pattern.typed, "freshness": states[document.path]}
            for document, pattern in matches
        ],
        "partial": False,
    }
    if all(match.document.always for match in matches):
        reply["hint"] = UNDOCUMENTED
    return with_gaps(reply, catalog)
