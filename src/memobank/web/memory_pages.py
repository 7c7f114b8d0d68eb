"""The pages about memory: the team at a glance, its activity, the list of entries, and one entry.

This module loads memory's code, so it is imported only for a user who has set memory up.
"""

import os
from collections.abc import Mapping
from functools import partial
from urllib.parse import quote, unquote

from markupsafe import Markup

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.context.text_index.words import parse_query, snippet
from memobank.documents.registry import Registry
from memobank.git.repo import find_top
from memobank.memory.admin import overview
from memobank.memory.browse import Browsed, browse, browse_activity, choices_among, project_of, with_ids
from memobank.memory.entry import CORE_FILE, FACT, SCOPES, is_glob, now, parse_timestamp, stem
from memobank.memory.history import VERSIONS_SHOWN, EntryReply, GoneError, get
from memobank.memory.search import ALL_PROJECTS, SearchFilters
from memobank.memory.session import Memory
from memobank.memory.team import OLD_AFTER_DAYS, ActivityFilters, is_set
from memobank.memory.worktree import ProjectName, Worktree
from memobank.project import Workspace
from memobank.web.file_page import NotFoundError
from memobank.web.file_prose import FileProse
from memobank.web.links import SITE, Destination, LinkTargets, site_address
from memobank.web.project_files import ProjectFiles, Target
from memobank.web.prose import Places, plain_text
from memobank.web.rendering import Visit, render

PARAMETERS = ("q", "kind", "status", "author", "project", "scope", "tag", "path")
ACTIVITY_PARAMETERS = ("q", "author", "action", "scope")
LATEST_ACTIVITY_SHOWN = 10
LINKED_SHOWN = 5
SNIPPET_SOURCE_CHARACTERS = 10_000  # parsing a whole page of the longest bodies would take seconds

entry_address = partial(site_address, "/memory/entry")
entries_address = partial(site_address, "/memory/entries")
activity_address = partial(site_address, "/memory/activity")


class LinkedFile(NamedTuple):
    name: str  # where it is now
    former_name: str  # empty unless it has moved
    anchors: list[str]
    address: str  # empty if we have no page for it
    is_changed: bool
    is_missing: bool


def _team_page(visit: Visit) -> str:
    memory = Memory(visit.registry.root)
    reply = overview(memory)  # as any read does, it sends the saves that are waiting
    with memory.session(pull=False) as session:
        entries = session.newest_first()
    latest = reply["activity"][:LATEST_ACTIVITY_SHOWN]

    values = {
        "memory": reply,
        "members": list(filter(is_set, reply["members"])),
        "old_after_days": OLD_AFTER_DAYS,
        "now": now(),
        "choices": choices_among(entries),
        "activity": with_ids(latest, memory.user_stores().default_scope(), entries),
    }
    return _render_memory("memory", visit.registry, values)


def _activity_page(visit: Visit) -> str:
    asked = {name: visit.query.get(name, "").strip() for name in ACTIVITY_PARAMETERS}
    filters = ActivityFilters(asked["q"], asked["author"], asked["action"])
    scope = asked["scope"] if asked["scope"] in SCOPES else ""
    page = browse_activity(Memory(visit.registry.root), filters, scope=scope, page=_page_number(visit))
    return _render_memory("memory_activity", visit.registry, {"asked": asked, "page": page})


def _list_page(visit: Visit) -> str:
    """A filter that cannot be used is explained below the form."""
    asked = {name: visit.query.get(name, "").strip() for name in PARAMETERS}
    if asked["project"] == ALL_PROJECTS:
        asked["project"] = ""

    values: dict[str, object]
    try:
        values = _browse(visit.registry, asked, _page_number(visit))._asdict()
    except MemobankError as error:
        values = {"page": None, "choices": {}, "warnings": [str(error)]}
    return _render_memory("memory_list", visit.registry, {"asked": asked, **values})


def linked_to(registry: Registry, absolute_path: str) -> Mapping[str, object]:
    """The newest entries that link a path. A store that cannot be read gives only a warning."""
    path = registry.shown(absolute_path)
    asked = dict.fromkeys(PARAMETERS, "") | {"path": path}
    try:
        found, _, _, warnings = _browse(registry, asked, page_number=1)
    except (MemobankError, OSError) as error:
        return {"rows": [], "warnings": [str(error)]}

    if not found.rows and not warnings:
        return {}
    return {
        "rows": [(row, entry_address(id=row["id"])) for row in found.rows[:LINKED_SHOWN]],
        "total": found.total,
        "address": entries_address(path=path),
        "warnings": warnings,
    }


def _browse(registry: Registry, asked: Mapping[str, str], page_number: int) -> Browsed:
    filters = SearchFilters(
        kind=asked["kind"],
        status=asked["status"],
        author=asked["author"],
        scope=asked["scope"],
        tags=[asked["tag"]] if asked["tag"] else [],
        project=ALL_PROJECTS,
    )
    folder = registry.root
    if asked["path"]:
        file = paths.join(registry.root, asked["path"])
        if not _is_in_project(file, registry):
            raise MemobankError("That path is outside the project.")
        # A project may hold several repositories, and a path means something only in its own.
        folder = find_top(file) or registry.root
        filters = filters._replace(file=file, project="")

    browsed = browse(Memory(folder), asked["q"], filters, project=asked["project"], page=page_number)
    for row in browsed.page.rows:
        row["snippet"] = _plain_snippet(browsed.bodies[row["id"]], asked["q"])
    return browsed


def _plain_snippet(body: str, words: str) -> str:
    """A row's own snippet holds Markdown, which may be cut in the middle."""
    plain = plain_text(body[:SNIPPET_SOURCE_CHARACTERS])
    return snippet(plain, parse_query(words))


def _page_number(visit: Visit) -> int:
    try:
        return int(visit.query.get("page", ""))
    except ValueError:
        return 1


def _entry_page(visit: Visit) -> str:
    registry = visit.registry
    memory = Memory(registry.root)
    try:
        entry = get(memory, visit.query.get("id", ""), history=True)
    except GoneError as error:
        html = _render_memory("memory_gone", registry, error.removal._asdict())
        raise NotFoundError(str(error), html) from None
    home = _home_of(entry, registry)
    if home and home.root != memory.worktree.root:
        entry = get(Memory(home.root), entry["id"], history=True)

    has_topic = entry["kind"] == FACT and entry["path"] != CORE_FILE
    values = {
        "entry": entry,
        "project": project_of(entry["project"], entry["project_owner"]),
        "topic": stem(entry["path"]) if has_topic else "",
        "is_here": home is not None,
        "files": [_linked_file(name, entry, home, registry) for name in entry["files"]],
        "successor_title": _title_of(entry["superseded_by"], memory),
        "spec_path": _spec_path(entry, visit) if home else "",
        "versions_shown": VERSIONS_SHOWN,
        "texts": visit.project.read(_texts_as_html, entry, home, reach="recent"),
    }
    return _render_memory("memory_entry", registry, values)


def _home_of(entry: EntryReply, registry: Registry) -> Worktree | None:
    """The project's repository in which the entry's paths start. None for an entry of another project."""
    project = ProjectName(entry["project"], entry["project_owner"])
    other_tops = [find_top(slice_.root) for slice_ in registry.slices]
    for folder in dict.fromkeys([registry.root, *filter(None, other_tops)]):
        worktree = Worktree(folder)
        if not project.name or worktree.has_name(project):
            return worktree
    return None


def _linked_file(name: str, entry: EntryReply, home: Worktree | None, registry: Registry) -> LinkedFile:
    place = entry["moved_files"].get(name, name)
    path = home.path_of(place) if home else None
    if not path or not _is_in_project(path, registry):
        path = ""
    exists = os.path.lexists(path)
    prefix = f"{name}#"
    return LinkedFile(
        name=place,
        former_name="" if place == name else name,
        anchors=[anchor.removeprefix(prefix) for anchor in entry["anchors"] if anchor.startswith(prefix)],
        address=SITE.file(registry.shown(path)) if exists else "",
        is_changed=name in entry["changed_files"],
        is_missing=bool(path) and not exists and not is_glob(name),
    )


class _EntryTargets(LinkTargets):
    """Where the links of an entry lead. The paths of another project's entry lead nowhere."""

    def __init__(self, files: ProjectFiles, body: str, *, is_here: bool) -> None:
        super().__init__(files)
        self._own_places = Places(body, first_line=1)
        self._is_here = is_here

    def of_link(self, href: str, source: Target) -> Destination:
        if href.startswith("#") or not href:
            place = self._own_places.find(unquote(href[1:]))
            return Destination("", "no such section") if place is None else Destination(f"#{quote(place)}")
        return super().of_link(href, source) if self._is_here else Destination("", "in another project")

    def of_code(self, code: str, source: Target) -> str:
        return super().of_code(code, source) if self._is_here else ""


class EntryTexts(NamedTuple):
    body: Markup
    versions: list[Markup]


def _texts_as_html(workspace: Workspace, entry: EntryReply, home: Worktree | None) -> EntryTexts:
    """Render an entry as if it were a file at the top of its repository, since its paths start there."""
    targets = _EntryTargets(ProjectFiles(workspace), entry["body"], is_here=home is not None)
    source = Target("file", paths.join(home.root if home else workspace.registry.root, "(entry)"))
    body = FileProse(source, targets, below=1).whole(entry["body"], body_line=1)
    earlier = FileProse(source, targets, below=3)
    versions = [earlier.excerpt(version.get("body", "")) for version in entry["history"]]
    return EntryTexts(body.top_marks + body.html, versions)


def _is_in_project(path: str, registry: Registry) -> bool:
    return paths.is_within(path, registry.root) or registry.slice_of(path) is not None


def _title_of(id: str, memory: Memory) -> str:
    """It is empty if the user's stores have no such entry."""
    if not id:
        return ""
    try:
        with memory.session(pull=False) as session:
            return session.find(id).title
    except MemobankError:
        return ""


def _spec_path(entry: EntryReply, visit: Visit) -> str:
    """Where the spec is that the entry became. It is empty if this checkout has none."""
    id = entry["promoted_to"]
    found = visit.project.read(lambda workspace: workspace.catalog.ids.get(id), reach="near") if id else []
    return visit.registry.shown(found[0]) if found else ""


def _render_memory(template: str, registry: Registry, values: Mapping[str, object]) -> str:
    functions = {
        "entry_address": entry_address,
        "entries_address": entries_address,
        "activity_address": activity_address,
        "in_utc": parse_timestamp,
    }
    return render(template, "Memory", registry, {**functions, **values})


VIEWS = {
    "/memory": _team_page,
    "/memory/activity": _activity_page,
    "/memory/entries": _list_page,
    "/memory/entry": _entry_page,
}
