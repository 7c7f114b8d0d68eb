"""The data for the page of one document.

MERGED The page of one document, on the site and in the report.
"""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.audit.owners import owners_of
from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.findings import Finding
from memobank.documents.catalog import Catalog
from memobank.documents.document import Content, Document
from memobank.drift.findings import finding_of
from memobank.project import Workspace
from memobank.scope import Scope
from memobank.web import file_page
from memobank.web.dashboard import Dashboard
from memobank.web.file_page import not_found
from memobank.web.file_prose import FileProse
from memobank.web.link_targets import LinkTargets
from memobank.web.links import Links
from memobank.web.project_files import ProjectFiles, Target
from memobank.web.rendering import Visit, render

FILES_LISTED = 100


class Relation(NamedTuple):
    key: str
    handle: str
    document: Document | None


class Profile(NamedTuple):
    """All that the page of one document shows."""

    document: Document
    content: Content
    owner: str
    description: str
    globs: list[str]  # none for a record, which governs only the files that it cites
    files: list[str]
    has_more_files: bool
    related: list[Relation]
    has_lock: bool
    finding: Finding | None  # None for a document that governs nothing


def profiles_of(documents: Sequence[Document], dashboard: Dashboard) -> list[Profile]:
    owners = owners_of([document.path for document in documents], dashboard.scope)
    return [_profile(document, owners.get(document.path, ""), dashboard) for document in documents]


def _profile(document: Document, owner: str, dashboard: Dashboard) -> Profile:
    content = dashboard.catalog.content(document)
    description = content.frontmatter.get("description")
    files = _governed_files(document, dashboard.scope, limit=FILES_LISTED + 1)
    verdict = dashboard.verdicts.get(document.path)
    return Profile(
        document=document,
        content=content,
        owner=owner,
        description=description.strip() if isinstance(description, str) else "",
        globs=[] if document.governs_citations else document.globs.as_typed(),
        files=files[:FILES_LISTED],
        has_more_files=len(files) > FILES_LISTED,
        related=_relations(document, dashboard.catalog),
        has_lock=dashboard.judge.locks.of(document) is not None,
        finding=finding_of(verdict, dashboard.judge) if verdict else None,
    )


def _governed_files(document: Document, scope: Scope, limit: int) -> list[str]:
    files: dict[str, None] = {}  # an ordered set
    for prefix in document.globs.prefixes():
        for path in scope.files_below(prefix):
            if len(files) == limit:
                break
            if document.governs(path):
                files[path] = None
    return list(files)


def _relations(document: Document, catalog: Catalog) -> list[Relation]:
    relations = []
    for handle in document.handles:
        named = catalog.with_id(handle.id)
        relations.append(Relation(handle.key, handle.ref, named[0] if named else None))
    for other in catalog.referring_to([document.id]):
        relations.append(Relation("named by", other.id, other))
    return relations


def articles(dashboard: Dashboard, links: Links) -> list[dict[str, object]]:
    """For each document, the `article` that `_document.html` shows."""
    targets = LinkTargets(_files_of(dashboard), links)
    return [_article(profile, targets) for profile in profiles_of(list(dashboard.catalog), dashboard)]


def _document(visit: Visit) -> str:
    return visit.project.read(_document_page, visit.query.get("id", ""))


def _document_page(workspace: Workspace, name: str) -> str:
    dashboard = Dashboard(workspace)
    files = _files_of(dashboard)
    try:
        document = dashboard.catalog.find(name)
    except MemobankError as error:
        raise not_found(str(error), files.find(paths.join(workspace.registry.root, name)), files) from None

    (profile,) = profiles_of([document], dashboard)
    article = _article(profile, LinkTargets(files, Links(), page=document.path))
    return render("document", workspace.registry, {"article": article})


def _files_of(dashboard: Dashboard) -> ProjectFiles:
    return ProjectFiles(dashboard.catalog, dashboard.scope.snapshot.checkouts, dashboard.scope.cache)


def _article(profile: Profile, targets: LinkTargets) -> dict[str, object]:
    document = profile.document
    text = FileProse(Target("document", document.path), targets, below=2 if targets.links.is_one_file else 1)
    return {
        "profile": profile,
        "body": text.whole(profile.content.body, profile.content.body_line, document.title),
        "is_tracked": targets.files.is_tracked(document.path),
        "files": [(path, targets.of_listed_file(path)) for path in profile.files],
    }


VIEWS = {"/document": _document} | file_page.VIEWS
