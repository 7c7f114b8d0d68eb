"""The entries for a person who browses: a page at a time, with the values that each filter can take."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memobank.context.text_index.words import parse_query
from memobank.memory.entry import KINDS, Entry
from memobank.memory.index import EntryIndex
from memobank.memory.links import all_moves
from memobank.memory.search import (
    EntryFilter,
    EntryRow,
    SearchFilters,
    best_matches,
    prepare_filter,
    result_rows,
)
from memobank.memory.session import Memory
from memobank.memory.store.activity import MAX_DETAIL_CHARACTERS, ActivityRecord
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

    `project` is one of the choices. Unlike `filters.project`, it finds only the entries that it counts.
    """
    prepared = prepare_filter(filters, memory.worktree)
    if project:
        prepared = prepared._replace(filed_under="" if project == EVERYWHERE else project)

    def read(index: EntryIndex) -> Browsed:
        entries = list(index.entries.newest_first())
        entry_filter = prepared
        if filters.file:
            entry_filter = prepared._replace(moves=all_moves(memory.worktree, index))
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
        "kind": _counted(entry.kind for entry in entries),
        "status": _counted(entry.status for entry in entries),
        "author": _counted_in_any_case([entry.author for entry in entries]),
        "project": _counted(project_of(entry.project, entry.project_owner) for entry in entries),
        "scope": _counted(entry.scope for entry in entries),
        "tag": _counted_in_any_case([tag for entry in entries for tag in entry.tags]),
    }


def project_of(name: str, owner: str) -> str:
    """An entry's project, as it is written among the choices."""
    return str(ProjectName(name, owner)) if name else EVERYWHERE


def _counted(values: Iterable[str]) -> dict[str, int]:
    return dict(Counter(filter(None, values)).most_common())


def _counted_in_any_case(values: Sequence[str]) -> dict[str, int]:
    """The filters take "Ann" and "ann" to be the same, so they get one count."""
    spellings = {value.casefold(): value for value in values}
    return _counted(spellings[value.casefold()] for value in values)


def _page_of(index: EntryIndex, entries: Sequence[Entry], worktree: Worktree, wanted: int) -> EntryPage:
    number, last_number, shown = _place_of_page(wanted, len(entries))
    rows = result_rows(entries[shown], worktree, index.cache)
    return EntryPage(rows, number, last_number, len(entries), is_cut=False, unmatched_terms=[])


def _page_of_matches(
    index: EntryIndex, words: str, entry_filter: EntryFilter, worktree: Worktree, wanted: int
) -> EntryPage:
    found = best_matches(index, parse_query(words), entry_filter, worktree, MOST_MATCHES, match_all=False)
    total = len(found.rows)
    number, last_number, shown = _place_of_page(wanted, total)
    is_cut = total == MOST_MATCHES
    return EntryPage(found.rows[shown], number, last_number, total, is_cut, found.unmatched_terms)


def _place_of_page(wanted: int, total: int) -> tuple[int, int, slice]:
    """The number of the nearest page that exists, the number of the last page, and which rows are on it."""
    last_number = max(math.ceil(total / PAGE_SIZE), 1)
    number = min(max(wanted, 1), last_number)
    return number, last_number, slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE)


# Linking the activity log to entries. The log holds only the start of a title, and no id.


def logged_entry(record: ActivityRecord, newest_first: Sequence[Entry]) -> Entry | None:
    """Find the entry that has this line's title. There is none after a deletion or a change of title."""
    is_save = record["action"] in KINDS
    if not is_save and record["action"] not in CHANGE_ACTIONS:
        return None

    title = _title_in(record)
    if len(record["detail"]) == MAX_DETAIL_CHARACTERS:
        named = [entry for entry in newest_first if entry.title.startswith(title)]
    else:
        named = [entry for entry in newest_first if entry.title == title]

    named = [entry for entry in named if entry.created <= record["ts"]]
    if is_save:
        named = [entry for entry in named if entry.kind == record["action"]]

    def likelihood(entry: Entry) -> tuple[bool, bool]:
        was_written_then = record["ts"] in (entry.created, entry.updated)
        return is_save and entry.author == record["user"], was_written_then

    return max(named, key=likelihood, default=None)


def _title_in(record: ActivityRecord) -> str:
    before_title = BEFORE_LIFECYCLE_TITLE.match(record["detail"])
    if before_title and record["action"] == "lifecycle":
        return record["detail"][before_title.end() :]
    return record["detail"]
