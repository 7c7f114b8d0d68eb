"""The Look up page: what an agent gets for a path or a search, with links to where it is written."""

import os
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.replies import (
    DEFAULT_BUDGET,
    DEFAULT_SEARCH_LIMIT,
    ContextReply,
    ContextSection,
    GoverningDocument,
    SearchHit,
)
from memobank.base.tuples import NamedTuple
from memobank.context.compose import ContextRequest, compose_context
from memobank.context.documents import resolve_path
from memobank.context.replies import UNDOCUMENTED
from memobank.context.search import SearchRequest, search_archive, search_live
from memobank.context.text_index.words import ELLIPSIS, parse_query, snippet
from memobank.documents.catalog import Catalog
from memobank.documents.document import ADOPTED, OURS, Document
from memobank.documents.markdown import Section
from memobank.documents.registry import Registry
from memobank.documents.rules.governing import governing_documents, rules_for
from memobank.project import Workspace
from memobank.web.file_prose import FileProse
from memobank.web.folders import Folders
from memobank.web.links import LinkTargets
from memobank.web.project_files import ProjectFiles, Target
from memobank.web.prose import plain_text
from memobank.web.rendering import TemplateValues, Visit, has_memory, render

ARCHIVE_HITS = 5
ONLY_ALWAYS_ON = (
    "Only always-on documents apply here. An agent's own tool loads them for every task."
    " No rules are written for this path in particular."
)
ONLY_RULE_FILES = "Only rule files govern this path. Agents get their rules, but it counts as not covered."


class Place(NamedTuple):
    document: Document
    line: int | None


class ShownSection(NamedTuple):
    section: ContextSection
    place: Place
    body: Markup


class ShownHit(NamedTuple):
    hit: SearchHit
    line: int | None
    snippet: str


def lookup_page(visit: Visit) -> str:
    """An error is shown below the forms."""
    root, start = visit.registry.root, visit.project.paths_from
    path = visit.query.get("path", "").strip()
    if visit.query.get("file"):
        path = paths.relative(paths.join(root, visit.query["file"]), start or root)
    words = visit.query.get("q", "").strip()

    values: TemplateValues = {"path": path, "start": start, "words": words, "errors": []}
    try:
        if path:
            file, about_file = visit.project.read(_for_path, reach="recent", files=[path])
            values.update(about_file, linked=linked_entries(visit.registry, file))
        if words:
            values.update(visit.project.read(_for_words, words, reach="recent"))
    except MemobankError as error:
        values["errors"] = [str(error)]
    return render("lookup", "Look up", visit.registry, values)


def linked_entries(registry: Registry, absolute_path: str) -> Mapping[str, object]:
    """The entries of memory that link a path, for `_linked_entries.html`. Empty if there are none."""
    if not has_memory():
        return {}
    from memobank.web import memory_pages

    return memory_pages.linked_to(registry, absolute_path)


def _for_path(workspace: Workspace) -> tuple[str, TemplateValues]:
    (file,) = workspace.files
    resolved = resolve_path(workspace)
    context = compose_context(
        workspace, ContextRequest(question="", tags=(), budget=DEFAULT_BUDGET, change="")
    )

    files = ProjectFiles(workspace)
    targets = LinkTargets(files)
    places = _RulePlaces(file, files.catalog)
    target = files.find(file)
    inside = _governing_inside(file, workspace, files.catalog) if os.path.isdir(file) else []
    return file, {
        "governing_inside": inside,
        "resolved": resolved,
        "context": context,
        "remarks": [] if inside else _remarks(resolved["results"], context),
        "governing": [each for each in resolved["results"] if _is_shown(each["path"], files)],
        "address": targets.address(target) if target.can_be_shown else "",
        "sections": _sections(context, places, targets),
        "left_out": _left_out(context, places),
    }


def _governing_inside(folder: str, workspace: Workspace, catalog: Catalog) -> list[tuple[Document, int]]:
    """List the documents that govern files in a folder but not the folder itself, with how many files."""
    folders = Folders(workspace.scope())
    of_folder = {document.path for document in governing_documents(catalog, [folder])}
    found = []
    for document in catalog.in_force():
        count = sum(paths.is_within(path, folder) for path in folders.files_of(document))
        if count and document.path not in of_folder:
            found.append((document, count))
    return sorted(found, key=lambda pair: (pair[0].is_rule_file, -pair[1]))


def _remarks(governing: Sequence[GoverningDocument], context: ContextReply) -> list[str]:
    """Say what kind of documents govern a path, and why an agent may get no rules from them."""
    remarks = []
    own = [document for document in governing if not document.get("always")]
    if governing and not own:
        remarks.append(ONLY_ALWAYS_ON)
    elif own and all(document.get("source", OURS) not in (OURS, ADOPTED) for document in own):
        remarks.append(ONLY_RULE_FILES)

    reason = context.get("reason")
    if reason and not (governing and reason == UNDOCUMENTED):
        remarks.append(reason)
    return remarks


class _RulePlaces:
    """Finds the sections that `compose_context` gives for one file. Its reply has no line numbers."""

    def __init__(self, file: str, catalog: Catalog) -> None:
        self._file = file
        self._catalog = catalog
        self._documents = governing_documents(catalog, [file])

    def find(self, id: str, name: str, text: str = "") -> Place | None:
        """`text` tells sections of the same name apart. Gives None if the document has just gone."""
        namesakes: list[tuple[Place, str]] = []
        documents = [document for document in self._documents if document.id == id]
        for document in documents:
            for section in rules_for([self._file], document, self._catalog).sections:
                if section.name == name:
                    namesakes.append((Place(document, section.line), section.text))
        if namesakes:
            return namesakes[_likeliest([whole for _, whole in namesakes], text)][0]
        return Place(documents[0], None) if documents else None


def _sections(context: ContextReply, places: _RulePlaces, targets: LinkTargets) -> list[ShownSection]:
    sections = []
    for section in context.get("sections", []):
        place = places.find(section["id"], section["section"], section["body"])
        if place:
            text = FileProse(Target("document", place.document.path), targets, below=3)
            sections.append(ShownSection(section, place, text.excerpt(section["body"])))
    return sections


def _left_out(context: ContextReply, places: _RulePlaces) -> list[list[tuple[str, Place]]]:
    """Group the sections that did not fit by their document. Each has its name and its place."""
    by_document: dict[str, list[tuple[str, Place]]] = {}
    for omitted in context.get("omitted_for_budget", []):
        place = places.find(omitted["id"], omitted["section"])
        if place:
            by_document.setdefault(place.document.path, []).append((omitted["section"], place))
    return list(by_document.values())


def _for_words(workspace: Workspace, words: str) -> TemplateValues:
    live = search_live(workspace, SearchRequest(words, None, DEFAULT_SEARCH_LIMIT), kind=None)
    archive = search_archive(workspace, SearchRequest(words, None, ARCHIVE_HITS), feature=None)
    files = ProjectFiles(workspace)
    return {
        "live": live,
        "live_hits": _shown_hits(live["results"], words, files),
        "archive_hits": _shown_hits(archive["results"], words, files),
    }


def _is_shown(document_path: str, files: ProjectFiles) -> bool:
    return files.registry.path(document_path) in files.catalog


def _shown_hits(hits: Sequence[SearchHit], words: str, files: ProjectFiles) -> list[ShownHit]:
    return [_shown_hit(hit, words, files) for hit in hits if _is_shown(hit["path"], files)]


def _shown_hit(hit: SearchHit, words: str, files: ProjectFiles) -> ShownHit:
    """The reply's snippet may be cut in the middle of some markup, so a new one is cut from plain text."""
    section = _section_of_hit(hit, files.catalog)
    if section is None:
        return ShownHit(hit, None, plain_text(hit["snippet"]))
    return ShownHit(hit, section.line, snippet(plain_text(section.body), parse_query(words)))


def _section_of_hit(hit: SearchHit, catalog: Catalog) -> Section | None:
    """Gives None if only the title matched, or if the document has just changed."""
    path = catalog.registry.path(hit["path"])
    if path not in catalog:
        return None
    parts = [part for part in catalog.outline(catalog.document(path)).parts if part.name == hit["section"]]
    if not parts:
        return None
    return parts[_likeliest([part.body for part in parts], hit["snippet"].strip(ELLIPSIS))]


def _likeliest(texts: Sequence[str], excerpt: str) -> int:
    """Give the position of the first text that holds the most lines of an excerpt."""
    lines = [" ".join(line.split()) for line in excerpt.split("\n")]
    flat_texts = [" ".join(text.split()) for text in texts]
    counts = [sum(line in text for line in lines) for text in flat_texts]
    return counts.index(max(counts))
