"""The list of documents, and the page of one document."""

from collections.abc import Sequence

from memobank.audit.owners import owners_of
from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.findings import Finding
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.drift.findings import finding_of
from memobank.project import Workspace
from memobank.web.dashboard import Dashboard
from memobank.web.file_page import not_found
from memobank.web.file_prose import Body, FileProse
from memobank.web.links import LinkTargets
from memobank.web.lists import Facets, choices_in
from memobank.web.project_files import Target
from memobank.web.rendering import TemplateValues, render

FILES_LISTED = 100
USUAL_STATUSES = ("active", "landed")


class Relation(NamedTuple):
    key: str
    handle: str
    document: Document | None


class Article(NamedTuple):
    """What `document.html` shows of one document."""

    document: Document
    body: Body
    is_tracked: bool
    owner: str
    description: str
    globs: list[str]  # none for a record, which governs only the files that it cites
    files: list[tuple[str, str]]  # each with its address, if it has one
    has_more_files: bool
    related: list[Relation]
    has_lock: bool
    finding: Finding | None  # None for a document that governs nothing


def documents_page(workspace: Workspace) -> str:
    return render("documents", "Documents", workspace.registry, documents_values(Dashboard(workspace)))


def document_page(workspace: Workspace, name: str) -> str:
    dashboard = Dashboard(workspace)
    files = dashboard.files
    try:
        document = dashboard.catalog.find(name)
    except MemobankError as error:
        raise not_found(str(error), files.find(paths.join(workspace.registry.root, name)), files) from None

    (article,) = articles([document], dashboard, LinkTargets(files, page=document.path))
    return render("document", document.title, workspace.registry, {"article": article})


def documents_values(dashboard: Dashboard) -> TemplateValues:
    """A row's states are the document's freshness, and its status if that is unusual."""
    rows = []
    for document in sorted(dashboard.catalog, key=_live_specs_first):
        status = "" if document.status in USUAL_STATUSES else document.status
        states = [state for state in (dashboard.state_of(document), status) if state]
        description = dashboard.catalog.content(document).frontmatter.get("description") or ""
        folders = dashboard.folders.holding([document.path]) | dashboard.folders.governed_by(document)
        rows.append((document, str(description), Facets(states, dashboard.owners_of(document.path), folders)))
    return {
        "documents": rows,
        "document_choices": choices_in([facets for _, _, facets in rows]),
        "folder_index": dashboard.folders,
        "faults": dashboard.faults,
    }


def articles(documents: Sequence[Document], dashboard: Dashboard, targets: LinkTargets) -> list[Article]:
    owners = owners_of([document.path for document in documents], dashboard.scope)
    return [_article(document, owners.get(document.path, ""), dashboard, targets) for document in documents]


def _article(document: Document, owner: str, dashboard: Dashboard, targets: LinkTargets) -> Article:
    content = dashboard.catalog.content(document)
    text = FileProse(Target("document", document.path), targets, below=2 if targets.links.is_one_file else 1)
    description = content.frontmatter.get("description")
    files = dashboard.folders.files_of(document)
    verdict = dashboard.verdicts.get(document.path)
    return Article(
        document=document,
        body=text.whole(content.body, content.body_line, document.title),
        is_tracked=dashboard.files.is_tracked(document.path),
        owner=owner,
        description=description.strip() if isinstance(description, str) else "",
        globs=[] if document.governs_citations else document.globs.as_typed(),
        files=[(path, targets.of_listed_file(path)) for path in files[:FILES_LISTED]],
        has_more_files=len(files) > FILES_LISTED,
        related=_relations(document, dashboard.catalog),
        has_lock=dashboard.judge.locks.of(document) is not None,
        finding=finding_of(verdict, dashboard.judge) if verdict else None,
    )


def _relations(document: Document, catalog: Catalog) -> list[Relation]:
    relations = []
    for handle in document.handles:
        named = catalog.with_id(handle.id)
        relations.append(Relation(handle.key, handle.ref, named[0] if named else None))
    for other in catalog.referring_to([document.id]):
        relations.append(Relation("named by", other.id, other))
    return relations


def _live_specs_first(document: Document) -> tuple[bool, bool, str]:
    return not document.is_live, document.is_rule_file, document.id
