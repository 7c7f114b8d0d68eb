"""Listing documents, reading one, and finding those that govern a path."""

from typing import NamedTuple

from memobank.checks.drift.freshness import Freshness
from memobank.model.document import KINDS
from memobank.model.replies import DocumentReply, GoverningDocument, ListReply, ResolveReply, SectionReply
from memobank.project import Workspace
from memobank.queries.missing_files import hint_about_files
from memobank.queries.replies import (
    UNDOCUMENTED,
    belongs_to,
    pointer,
    require_subproject,
    short_slice_status,
    slice_status,
    with_gaps,
)
from memobank.rules.governing import governing
from memobank.support.errors import MemobankError, require_at_least, require_one_of
from memobank.support.text import count_tokens


class ListRequest(NamedTuple):
    subproject: str | None
    kind: str | None
    include_archive: bool
    tag: str | None
    limit: int
    offset: int


def list_documents(workspace: Workspace, request: ListRequest) -> ListReply:
    catalog = workspace.catalog
    require_subproject(request.subproject, catalog)
    require_at_least("limit", request.limit, 0)
    require_at_least("offset", request.offset, 0)
    kinds = set(KINDS)
    if request.kind:
        kinds = {require_one_of("kind", request.kind, KINDS)}
    elif not request.include_archive:
        kinds.remove("archive")

    candidates = catalog.tagged(request.tag) if request.tag else catalog
    found = [each for each in candidates if each.kind in kinds and belongs_to(each, request.subproject)]
    found.sort(key=lambda document: (document.is_rule_file, document.shared, document.id))
    page = found[request.offset : request.offset + request.limit]
    reply = ListReply(
        results=[pointer(document, catalog.island) for document in page],
        total=len(found),
        partial=False,
        slice_status=slice_status(catalog),
    )
    return with_gaps(reply, catalog)


def paths_with_id(workspace: Workspace, id: str) -> list[str]:
    return list(workspace.catalog.ids.get(id, []))


def get(workspace: Workspace, name: str) -> DocumentReply:
    catalog = workspace.catalog
    document = catalog.find(name)
    content = catalog.content(document)
    reply: DocumentReply = {
        **pointer(document, catalog.island),  # type: ignore[typeddict-item]  # mypy wants every optional key
        "frontmatter": content.frontmatter,
        "body": content.body,
        "freshness": Freshness(workspace).of([document])[document.path],
        "partial": False,
    }
    return with_gaps(reply, catalog)


def get_section(workspace: Workspace, name: str, heading: str) -> SectionReply:
    if not heading.strip("# \t\n"):
        raise MemobankError("the section's name is empty; name a heading, such as Restrictions")

    catalog = workspace.catalog
    document = catalog.find(name)
    outline = catalog.outline(document)
    matches = outline.named(heading)
    if not matches:
        headings = list(dict.fromkeys(section.name for section in outline.sections))
        reply = SectionReply(
            id=document.id,
            corpus=document.corpus,
            title=document.title,
            found=False,
            section=heading,
            available_sections=headings,
            partial=False,
        )
        return with_gaps(reply, catalog)

    section = matches[0]
    reply = SectionReply(
        id=document.id,
        corpus=document.corpus,
        title=document.title,
        found=True,
        section=section.name,
        body=section.body,
        tokens=count_tokens(section.body),
        freshness=Freshness(workspace).of([document])[document.path],
        partial=False,
    )
    return with_gaps(reply, catalog)


def resolve_path(workspace: Workspace) -> ResolveReply:
    catalog = workspace.catalog
    (path,) = workspace.files
    hint = hint_about_files(workspace)
    matches = governing(catalog, path)
    states = Freshness(workspace).of([match.document for match in matches], [path])
    results: list[GoverningDocument] = []
    for document, pattern in matches:
        results.append(
            {
                **pointer(document, catalog.island),
                "matched_glob": pattern.typed,
                "freshness": states[document.path],
            }
        )

    reply = ResolveReply(path=catalog.island.shown(path), results=results, partial=False)
    reply["slice_status"] = short_slice_status(catalog, results)
    if all(match.document.always for match in matches):
        hint = f"{hint} {UNDOCUMENTED}".lstrip()
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, catalog)
