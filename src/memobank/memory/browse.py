"""The entries and the activity for a person who browses: a page at a time, and what each filter offers."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from memobank.base.errors import require_one_of
from memobank.base.tuples import NamedTuple
from memobank.memory.entry import KINDS, SCOPES, Entry
from memobank.memory.index import EntryIndex
from memobank.memory.search import (
    EntryFilter,
    EntryRow,
    SearchFilters,
    matches_of,
    prepare_filter,
    result_rows,
)
from memobank.memory.session import Memory
from memobank.memory.store.activity import MAX_DETAIL_CHARACTERS, ActivityRecord, latest_activity
from memobank.memory.team import ALL_ACTIVITY, ActivityFilters
from memobank.memory.worktree import ProjectName, Worktree

PAGE_SIZE = 25
# Every page is cut from the same ranking, so no entry is repeated or skipped between two pages.
MOST_MATCHES = 200
EVERYWHERE = "(everywhere)"  # stands for the project of the entries that are for all projects

Choices = dict[str, dict[str, int]]  # for each filter, how many entries have each value, the most first

CHANGE_ACTIONS = ("edit", "lifecycle", "promote")  # the action of a save is the entry's kind
BEFORE_LIFECYCLE_TITLE = re.compile(r"marked \w+: ")


class EntryPage(NamedTuple):
    rows: list[EntryRow]
    number: int  # the first is 1
    last_number: int
    total: int  # the rows of all pages
    is_cut: bool  # whether the words may match more entries than that
    unmatched_terms: list[str]


class Browsed(NamedTuple):
    page: EntryPage
    bodies: dict[str, str]  # of the page's entries, by id
    choices: Choices  # among all entries, whatever the filters are
    warnings: list[str]


def browse(
    memory: Memory, words: str, filters: SearchFilters, *, project: str = "", page: int = 1
) -> Browsed:
    """Give a page of a search, or with no words of the newest entries. A page past the end is the last.

    `project` must match exactly, so the list agrees with the count in `choices`. `filters.project` would also
    let through the entries that are for all projects.
    """
    prepared = prepare_filter(filters, memory.worktree)
    if project:
        prepared = prepared._replace(filed_under="" if project == EVERYWHERE else project)

    def read(index: EntryIndex) -> Browsed:
        entries = list(index.entries.newest_first())
        entry_filter = prepared.with_moves(memory.worktree, index)
        if words:
            found = _page_of_matches(index, words, entry_filter, memory.worktree, page)
        else:
            found = _page_of(index, list(filter(entry_filter.accepts, entries)), memory.worktree, page)

        ids = {row["id"] for row in found.rows}
        bodies = {entry.id: entry.body for entry in entries if entry.id in ids}
        return Browsed(found, bodies, choices_among(entries), warnings=[])

    with memory.session() as session:
        browsed = session.query(read)
    return browsed._replace(warnings=session.outcome().get("warnings", []))


def choices_among(entries: Sequence[Entry]) -> Choices:
    return {
        "kind": counted(entry.kind for entry in entries),
        "status": counted(entry.status for entry in entries),
        "author": counted_in_any_case([entry.author for entry in entries]),
        "project": counted(project_of(entry.project, entry.project_owner) for entry in entries),
        "scope": counted(entry.scope for entry in entries),
        "tag": counted_in_any_case([tag for entry in entries for tag in entry.tags]),
    }


def project_of(name: str, owner: str) -> str:
    """An entry's project, as it is written among the choices."""
    return str(ProjectName(name, owner)) if name else EVERYWHERE


def counted(values: Iterable[str]) -> dict[str, int]:
    return dict(Counter(filter(None, values)).most_common())


def counted_in_any_case(values: Sequence[str]) -> dict[str, int]:
    """The filters take "Ann" and "ann" to be the same, so they get one count."""
    spellings = {value.casefold(): value for value in values}
    return counted(spellings[value.casefold()] for value in values)


def _page_of(index: EntryIndex, entries: Sequence[Entry], worktree: Worktree, wanted: int) -> EntryPage:
    number, last_number, shown = _place_of_page(wanted, len(entries))
    rows = result_rows(entries[shown], worktree, index.cache)
    return EntryPage(rows, number, last_number, len(entries), is_cut=False, unmatched_terms=[])


def _page_of_matches(
    index: EntryIndex, words: str, entry_filter: EntryFilter, worktree: Worktree, wanted: int
) -> EntryPage:
    found = matches_of(index, words, entry_filter, worktree, MOST_MATCHES, match_all=False)
    total = len(found.rows)
    number, last_number, shown = _place_of_page(wanted, total)
    is_cut = total == MOST_MATCHES
    return EntryPage(found.rows[shown], number, last_number, total, is_cut, found.unmatched_terms)


def _place_of_page(wanted: int, total: int) -> tuple[int, int, slice]:
    """The number of the nearest page that exists, the number of the last page, and which rows are on it."""
    last_number = max(math.ceil(total / PAGE_SIZE), 1)
    number = min(max(wanted, 1), last_number)
    return number, last_number, slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE)


# The activity log.


class ActivityPage(NamedTuple):
    rows: list[ActivityRecord]
    number: int
    last_number: int
    total: int
    scope: str  # of the store whose log it is
    choices: Choices
    warnings: list[str]


def browse_activity(memory: Memory, filters: ActivityFilters, *, scope: str, page: int) -> ActivityPage:
    """Give a page of one store's log, newest first. With no scope, it is that of the shared store."""
    scope = require_one_of("scope", scope or memory.user_stores().default_scope(), SCOPES)
    with memory.session() as session:
        store = session.stores.get(scope)
        records = latest_activity(store, ALL_ACTIVITY) if store else []
        found = list(filter(filters.accepts, records))
        number, last_number, shown = _place_of_page(page, len(found))
        rows = with_ids(found[shown], scope, session.newest_first())

    choices = {
        "author": counted_in_any_case([record["user"] for record in records]),
        "action": counted(record["action"] for record in records),
        "scope": counted(session.stores),
    }
    warnings = session.outcome().get("warnings", [])
    return ActivityPage(rows, number, last_number, len(found), scope, choices, warnings)


def with_ids(records: Sequence[ActivityRecord], scope: str, entries: Sequence[Entry]) -> list[ActivityRecord]:
    """Earlier releases logged no ids. Add one to such a record where exactly one entry fits it."""
    completed = []
    for record in records:
        if "id" not in record:
            meant = [entry for entry in entries if entry.scope == scope and _is_meant(entry, record)]
            if len(meant) == 1:
                record = {**record, "id": meant[0].id}
        completed.append(record)
    return completed


def _is_meant(entry: Entry, record: ActivityRecord) -> bool:
    """A title alone proves nothing, since two people may choose the same."""
    if record["action"] in KINDS:
        fits = entry.kind == record["action"] and entry.created <= record["ts"]
    else:
        fits = record["action"] in CHANGE_ACTIONS and entry.updated == record["ts"]
    if not fits or entry.author.casefold() != record["user"].casefold():
        return False
    if len(record["detail"]) == MAX_DETAIL_CHARACTERS:
        return entry.title.startswith(_title_in(record))
    return entry.title == _title_in(record)


def _title_in(record: ActivityRecord) -> str:
    before_title = BEFORE_LIFECYCLE_TITLE.match(record["detail"])
    if before_title and record["action"] == "lifecycle":
        return record["detail"][before_title.end() :]
    return record["detail"]
