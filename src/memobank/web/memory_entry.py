"""The page of one entry."""

import os
from typing import NamedTuple
from urllib.parse import unquote

from memobank.corpus.island import Island
from memobank.git.repo import find_top
from memobank.memory.browse import project_of
from memobank.memory.entry import CORE_FILE, FACT, stem
from memobank.memory.history import VERSIONS_SHOWN, EntryReply, get
from memobank.memory.session import Memory
from memobank.memory.worktree import ProjectName, Worktree
from memobank.queries.documents import paths_with_id
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.web.memory_rendering import render_memory
from memobank.web.rendering import SITE
from memobank.web.views import Visit


class LinkedFile(NamedTuple):
    name: str  # where it is now
    former_name: str  # empty unless it has moved
    anchors: list[str]
    address: str  # empty if we have no page for it
    is_changed: bool
    is_missing: bool


def page(visit: Visit) -> str:
    island = visit.island
    memory = Memory(island.root)
    entry = get(memory, visit.query.get("id", ""), history=True)
    home = _home_of(entry, island)
    if home and home.root != memory.worktree.root:
        entry = get(Memory(home.root), entry["id"], history=True)

    has_topic = entry["kind"] == FACT and entry["path"] != CORE_FILE
    values = {
        "entry": entry,
        "project": project_of(entry["project"], entry["project_owner"]),
        "topic": stem(entry["path"]) if has_topic else "",
        "is_here": home is not None,
        "files": [_linked_file(name, entry, home, island) for name in entry["files"]],
        "successor_title": _title_of(entry["superseded_by"], memory),
        "spec_path": _spec_path(entry, visit) if home else "",
        "versions_shown": VERSIONS_SHOWN,
        "relink": lambda target: _relink(target, home, island),
    }
    return render_memory("memory_entry", island, values)


def _home_of(entry: EntryReply, island: Island) -> Worktree | None:
    """The island's repository in which the entry's paths start. None for an entry of another project."""
    project = ProjectName(entry["project"], entry["project_owner"])
    other_tops = [find_top(slice_.root) for slice_ in island.slices]
    for folder in dict.fromkeys([island.root, *filter(None, other_tops)]):
        worktree = Worktree(folder)
        if not project.name or worktree.has_name(project):
            return worktree
    return None


def _linked_file(name: str, entry: EntryReply, home: Worktree | None, island: Island) -> LinkedFile:
    place = entry["moved_files"].get(name, name)
    path = _path_in_island(place, home, island)
    exists = os.path.lexists(path)
    prefix = f"{name}#"
    return LinkedFile(
        name=place,
        former_name="" if place == name else name,
        anchors=[anchor.removeprefix(prefix) for anchor in entry["anchors"] if anchor.startswith(prefix)],
        address=SITE.file(island.shown(path)) if exists else "",
        is_changed=name in entry["changed_files"],
        is_missing=bool(path) and not exists,
    )


def _relink(target: str, home: Worktree | None, island: Island) -> str:
    """A relative link in an entry's text starts at the top of its project, as its linked files do."""
    name, mark, anchor = target.partition("#")
    if not name:
        return target
    path = _path_in_island(unquote(name).lstrip("/"), home, island)
    return SITE.file(island.shown(path)) + mark + anchor if path else "#"


def _path_in_island(name: str, home: Worktree | None, island: Island) -> str:
    """The absolute path of a name in an entry. It is empty if that is not in the island."""
    path = home.path_of(name) if home else None
    if path and (paths.is_within(path, island.root) or island.slice_of(path)):
        return path
    return ""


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
    found = visit.project.read(paths_with_id, id, reach="near") if id else []
    return visit.island.shown(found[0]) if found else ""
