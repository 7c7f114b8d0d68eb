"""Lists of entries: the page that searches and filters them, and those that link a path."""

from collections.abc import Mapping

from memobank.corpus.island import Island
from memobank.git.repo import find_top
from memobank.memory.browse import Browsed, browse
from memobank.memory.search import ALL_PROJECTS, SearchFilters
from memobank.memory.session import Memory
from memobank.search.snippets import snippet
from memobank.search.words import parse_query
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.web.markdown_extras import plain_text
from memobank.web.memory_rendering import entries_address, entry_address, render_memory
from memobank.web.views import Visit

PARAMETERS = ("q", "kind", "status", "author", "project", "scope", "tag", "path")
LINKED_SHOWN = 5
SNIPPET_SOURCE_CHARACTERS = 10_000  # parsing a whole page of the longest bodies would take seconds


def page(visit: Visit) -> str:
    """A filter that cannot be used is explained below the form."""
    asked = {name: visit.query.get(name, "").strip() for name in PARAMETERS}
    if asked["project"] == ALL_PROJECTS:
        asked["project"] = ""

    values: dict[str, object]
    try:
        values = _browse(visit.island, asked, _page_number(visit))._asdict()
    except MemobankError as error:
        values = {"page": None, "choices": {}, "warnings": [str(error)]}
    return render_memory("memory_list", visit.island, {"asked": asked, **values})


def linked_to(island: Island, absolute_path: str) -> Mapping[str, object]:
    """The newest entries that link a path. A store that cannot be read gives only a warning."""
    path = island.shown(absolute_path)
    try:
        found, _, _, warnings = _browse(island, dict.fromkeys(PARAMETERS, "") | {"path": path}, page_number=1)
    except (MemobankError, OSError) as error:
        return {"rows": [], "warnings": [str(error)]}

    if not found.rows and not warnings:
        return {}
    return {
        "rows": [(row, entry_address(row["id"])) for row in found.rows[:LINKED_SHOWN]],
        "total": found.total,
        "address": entries_address(path=path),
        "warnings": warnings,
    }


def _browse(island: Island, asked: Mapping[str, str], page_number: int) -> Browsed:
    filters = SearchFilters(
        kind=asked["kind"],
        status=asked["status"],
        author=asked["author"],
        scope=asked["scope"],
        tags=[asked["tag"]] if asked["tag"] else [],
        project=ALL_PROJECTS,
    )
    folder = island.root
    if asked["path"]:
        file = paths.join(island.root, asked["path"])
        if not paths.is_within(file, island.root) and not island.slice_of(file):
            raise MemobankError("That path is outside the project.")
        # An island may hold several repositories, and a path means something only in its own.
        folder = find_top(file) or island.root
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
