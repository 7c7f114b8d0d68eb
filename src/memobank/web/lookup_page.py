"""Where the sections that a reply names stand in their documents. Replies give no lines.

MERGED Look up: what an agent gets for a path or a search.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.errors import MemobankError
from memobank.base.replies import ContextReply, ContextSection, GoverningDocument, SearchHit
from memobank.context.compose import ContextRequest, compose_context
from memobank.context.documents import resolve_path
from memobank.context.replies import UNDOCUMENTED
from memobank.context.search import SearchRequest, search_archive, search_live
from memobank.context.text_index.words import ELLIPSIS, parse_query, snippet
from memobank.documents.catalog import Catalog
from memobank.documents.document import ADOPTED, OURS, Document
from memobank.documents.markdown import Section
from memobank.documents.rules.governing import governing_documents, rules_for
from memobank.project import Workspace
from memobank.web.file_prose import FileProse
from memobank.web.link_targets import LinkTargets
from memobank.web.links import Links
from memobank.web.memory_pages import linked_entries
from memobank.web.project_files import ProjectFiles, Target
from memobank.web.prose import plain_text
from memobank.web.rendering import Visit, render

LIVE_HITS = 10
ARCHIVE_HITS = 5
DEFAULT_REQUEST = ContextRequest(question="", tags=(), budget=4000, change="")  # as an agent asks
ONLY_ALWAYS_ON = (
    "Only always-on documents apply here. An agent's own tool loads them for every task."
    " No rules are written for this path in particular."
)
ONLY_RULE_FILES = "Only rule files govern this path. Agents get their rules, but it counts as not covered."

TemplateValues = dict[str, object]


class Place(NamedTuple):
    document: Document
    line: int | None


class RulePlaces:
    """The places of the sections that `compose_context` gives for one file."""

    def __init__(self, file: str, catalog: Catalog, cache: Cache) -> None:
        self._file = file
        self._catalog = catalog
        self._cache = cache
        self._documents = governing_documents(catalog, [file])

    def find(self, id: str, name: str, text: str = "") -> Place | None:
        """`text` tells sections of the same name apart. Gives None if the document has just gone."""
        namesakes: list[tuple[Place, str]] = []
        documents = [document for document in self._documents if document.id == id]
        for document in documents:
            for section in rules_for([self._file], document, self._catalog, self._cache).sections:
                if section.name == name:
                    namesakes.append((Place(document, section.line), section.text))
        if namesakes:
            return namesakes[_likeliest([whole for _, whole in namesakes], text)][0]
        return Place(documents[0], None) if documents else None


def section_of_hit(hit: SearchHit, catalog: Catalog) -> Section | None:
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


class ShownSection(NamedTuple):
    section: ContextSection
    place: Place
    body: Markup


class ShownHit(NamedTuple):
    hit: SearchHit
    line: int | None
    snippet: str


def _look_up(visit: Visit) -> str:
    """An error is shown below the forms."""
    start = visit.working_folder
    path = visit.query.get("path", "").strip()
    if visit.query.get("file"):
        path = paths.relative(
            paths.join(visit.registry.root, visit.query["file"]), start or visit.registry.root
        )
    words = visit.query.get("q", "").strip()

    values: TemplateValues = {"path": path, "start": start, "words": words, "errors": []}
    try:
        if path:
            values.update(_for_path(os.path.join(start, path.replace("\\", "/")) if start else path, visit))
        if words:
            values.update(visit.project.read(_for_words, words, reach="recent"))
    except MemobankError as error:
        values["errors"] = [str(error)]
    return render("lookup", visit.registry, values)


def _for_path(path: str, visit: Visit) -> TemplateValues:
    file, values = visit.project.read(_rules_of_path, reach="recent", files=[path])
    return values | {"linked": linked_entries(visit.registry, file)}


def _rules_of_path(workspace: Workspace) -> tuple[str, TemplateValues]:
    (file,) = workspace.files
    resolved = resolve_path(workspace)
    context = compose_context(workspace, DEFAULT_REQUEST)

    files = ProjectFiles(workspace.catalog, workspace.checkouts, workspace.cache)
    targets = LinkTargets(files, Links())
    places = RulePlaces(file, files.catalog, files.cache)
    target = files.find(file)
    return file, {
        "resolved": resolved,
        "context": context,
        "remarks": _remarks(resolved["results"], context),
        "governing": [each for each in resolved["results"] if _is_shown(each["path"], files)],
        "address": targets.address(target) if target.can_be_shown else "",
        "sections": _sections(context, places, targets),
        "left_out": _left_out(context, places),
    }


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


def _sections(context: ContextReply, places: RulePlaces, targets: LinkTargets) -> list[ShownSection]:
    sections = []
    for section in context.get("sections", []):
        place = places.find(section["id"], section["section"], section["body"])
        if place:
            text = FileProse(Target("document", place.document.path), targets, below=3)
            sections.append(ShownSection(section, place, text.excerpt(section["body"])))
    return sections


def _left_out(context: ContextReply, places: RulePlaces) -> list[list[tuple[str, Place]]]:
    """Group the sections that did not fit by their document. Each has its name and its place."""
    by_document: dict[str, list[tuple[str, Place]]] = {}
    for omitted in context.get("omitted_for_budget", []):
        place = places.find(omitted["id"], omitted["section"])
        if place:
            by_document.setdefault(place.document.path, []).append((omitted["section"], place))
    return list(by_document.values())


def _for_words(workspace: Workspace, words: str) -> TemplateValues:
    live = search_live(workspace, SearchRequest(words, None, LIVE_HITS), kind=None)
    archive = search_archive(workspace, SearchRequest(words, None, ARCHIVE_HITS), feature=None)
    files = ProjectFiles(workspace.catalog, workspace.checkouts, workspace.cache)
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
    section = section_of_hit(hit, files.catalog)
    if section is None:
        return ShownHit(hit, None, plain_text(hit["snippet"]))
    return ShownHit(hit, section.line, snippet(plain_text(section.body), parse_query(words)))


VIEWS = {"/lookup": _look_up}
