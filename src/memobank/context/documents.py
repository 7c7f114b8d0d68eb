"""Listing the documents, reading one, and finding those that govern a path."""

import re
from collections.abc import Iterator

from memobank.base import paths
from memobank.base.errors import MemobankError, require_at_least, require_one_of
from memobank.base.replies import DocumentReply, GoverningDocument, ListReply, ResolveReply, SectionReply
from memobank.base.text import count_tokens, one_line, plural
from memobank.base.tuples import NamedTuple
from memobank.context.replies import (
    belongs_to,
    hint_about_files,
    pointer,
    require_subproject,
    short_slice_status,
    slice_status,
    why_no_spec,
    with_gaps,
)
from memobank.documents.document import KINDS
from memobank.documents.roles import LOOSE, NESTED_WORKTREES, can_be_document, role_in_format, role_of
from memobank.documents.rules.governing import governing
from memobank.drift.judge import Freshness
from memobank.project import Workspace

LOOKS_LIKE_RULES = re.compile(
    r"""(?x)
      /\.[\w-]+/(rules|instructions|steering|guidelines|microagents)[\w-]*/(.*/)?[^./][^/]*\.(md|mdc|mdx|txt)$
    | \.(mdc|instructions\.md|cursorrules)$
    | /\.[a-z]+(rules|hints)$
    | /(AGENT|CRUSH|QWEN|WARP)\.md$
    | ^/(CONVENTIONS|[Aa]gents|[Cc]laude)\.md$
    | /(adrs?|ADRs?|decisions)/(.*/)?(?i:adr)?[-_]?\d{2,}[^/]*\.(adoc|asciidoc|markdown|md|mdx|org|rst|txt)$
    """
)
FILES_NAMED = 3

# Why a file is not read.
UNKNOWN = "in no place that we read; adopt Markdown with `documents` in the registry"
IGNORED = "ignored by git, or in another repository"
NOT_A_SOURCE = "left out by `sources` in the registry"
TEST_DATA = "among test fixtures; to read one, adopt it with `documents` in the registry"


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
        results=[pointer(document, catalog.registry) for document in page],
        total=len(found),
        partial=False,
        slice_status=slice_status(catalog),
    )
    return with_gaps(reply, catalog)


def passed_over(workspace: Workspace) -> list[str]:
    """Name the files that look like rules for agents but are not read, with a line for each reason.

    If we said nothing, the user would think that there are no rules in them.
    """
    by_reason: dict[str, list[str]] = {}
    for path, reason in _unread_files(workspace):
        by_reason.setdefault(reason, []).append(workspace.registry.shown(path))

    lines = []
    for reason, files in by_reason.items():
        named = ", ".join(files[:FILES_NAMED]) + (" and more" if len(files) > FILES_NAMED else "")
        lines.append(
            one_line(f"passed over {plural(len(files), 'file')} that may hold rules ({named}): {reason}")
        )
    return lines


def _unread_files(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Yield each path with the reason why it is not read."""
    catalog, registry = workspace.catalog, workspace.registry
    for path in catalog.ignored_files:
        role = role_of(path, registry)
        if path in catalog.imported or (role and role.source != LOOSE):
            yield path, IGNORED

    read = {name for path in catalog.paths for name in catalog.names_at(path)}
    for path in workspace.working_tree.files:
        if not can_be_document(path) and not LOOKS_LIKE_RULES.search(path):
            continue
        owner = registry.slice_of(path)
        if owner is None or path in read or path in catalog.exports or NESTED_WORKTREES in path:
            continue

        inside = path.removeprefix(owner.root)
        role = role_in_format(inside[1:], owner)
        if role is None:
            if LOOKS_LIKE_RULES.search(inside) and "template" not in paths.name(path).lower():
                yield path, UNKNOWN
        elif role.source not in registry.sources:
            yield path, NOT_A_SOURCE
        elif registry.is_test_data(role.start):
            yield path, TEST_DATA
        elif role.unread_because:
            yield path, role.unread_because


def get(workspace: Workspace, name: str) -> DocumentReply:
    catalog = workspace.catalog
    document = catalog.find(name)
    content = catalog.content(document)
    reply: DocumentReply = {
        **pointer(document, catalog.registry),  # type: ignore[typeddict-item]  # mypy wants every optional key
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
            corpus=document.slice_name,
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
        corpus=document.slice_name,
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
                **pointer(document, catalog.registry),
                "matched_glob": pattern.typed,
                "freshness": states[document.path],
            }
        )

    reply = ResolveReply(path=catalog.registry.shown(path), results=results, partial=False)
    reply["slice_status"] = short_slice_status(catalog, results)
    if all(match.document.always for match in matches):
        hint = f"{hint} {why_no_spec(workspace, bool(matches))}".lstrip()
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, catalog)
