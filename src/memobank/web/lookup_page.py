"""Look up: what an agent gets for a path or a search."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from memobank.model.document import ADOPTED, OURS
from memobank.model.replies import ContextReply, ContextSection, GoverningDocument, SearchHit
from memobank.project import Workspace
from memobank.queries.compose import compose_context
from memobank.queries.context_sources import ContextRequest
from memobank.queries.dashboard.project_files import ProjectFiles, Target
from memobank.queries.dashboard.section_places import Place, RulePlaces, section_of_hit
from memobank.queries.documents import resolve_path
from memobank.queries.replies import UNDOCUMENTED
from memobank.queries.search import SearchRequest, search_archive, search_live
from memobank.search.snippets import snippet
from memobank.search.words import parse_query
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.web.file_prose import FileProse
from memobank.web.link_targets import LinkTargets
from memobank.web.links import Links
from memobank.web.markdown_extras import plain_text
from memobank.web.memory_pages import linked_entries
from memobank.web.rendering import render
from memobank.web.views import Visit

LIVE_HITS = 10
ARCHIVE_HITS = 5
DEFAULT_REQUEST = ContextRequest(question="", tags=(), budget=4000, change="")  # as an agent asks
ONLY_ALWAYS_ON = (
    "Only always-on documents apply here. An agent's own tool loads them for every task."
    " No rules are written for this path in particular."
)
ONLY_RULE_FILES = "Only rule files govern this path. Agents get their rules, but it counts as not covered."

TemplateValues = dict[str, object]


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
        path = paths.relative(paths.join(visit.island.root, visit.query["file"]), start or visit.island.root)
    words = visit.query.get("q", "").strip()

    values: TemplateValues = {"path": path, "start": start, "words": words, "errors": []}
    try:
        if path:
            values.update(_for_path(os.path.join(start, path.replace("\\", "/")) if start else path, visit))
        if words:
            values.update(visit.project.read(_for_words, words, reach="recent"))
    except MemobankError as error:
        values["errors"] = [str(error)]
    return render("lookup", visit.island, values)


def _for_path(path: str, visit: Visit) -> TemplateValues:
    file, values = visit.project.read(_rules_of_path, reach="recent", files=[path])
    return values | {"linked": linked_entries(visit.island, file)}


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
    return files.island.path(document_path) in files.catalog


def _shown_hits(hits: Sequence[SearchHit], words: str, files: ProjectFiles) -> list[ShownHit]:
    return [_shown_hit(hit, words, files) for hit in hits if _is_shown(hit["path"], files)]


def _shown_hit(hit: SearchHit, words: str, files: ProjectFiles) -> ShownHit:
    """The reply's snippet may be cut in the middle of some markup, so a new one is cut from plain text."""
    section = section_of_hit(hit, files.catalog)
    if section is None:
        return ShownHit(hit, None, plain_text(hit["snippet"]))
    return ShownHit(hit, section.line, snippet(plain_text(section.body), parse_query(words)))


VIEWS = {"/lookup": _look_up}
