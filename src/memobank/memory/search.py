"""Searching the entries: the filters, the ranking, and the rows of the result."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NotRequired, TypedDict

from memobank.base.cache import Cache
from memobank.base.errors import MemobankError, require_at_least, require_one_of, suggest
from memobank.base.text import one_line, plural, tokens_of
from memobank.base.tuples import NamedTuple
from memobank.context.text_index.words import Query, parse_query, snippet
from memobank.git.branches import last_commit_before
from memobank.memory import NOTICE
from memobank.memory.entry import (
    KINDS,
    SCOPES,
    STALE,
    STATUSES,
    SUPERSEDED,
    UNVERIFIED,
    VERIFIED,
    Entry,
    days_since,
    parse_timestamp,
)
from memobank.memory.index import EntryIndex, ScoredEntry
from memobank.memory.links import all_moves, changed_files, files_changed_since
from memobank.memory.session import Memory, MemoryReply, Session
from memobank.memory.worktree import ProjectName, Worktree

ALL_PROJECTS = "*"
ONLY_A_DATE = r"\d{4}-\d\d-\d\d"
START_OF_DAY = "T00:00:00"
END_OF_DAY = "T23:59:59"

# What an entry's confidence is made of.
STATUS_FACTORS = {VERIFIED: 1.0, UNVERIFIED: 0.7, STALE: 0.3, SUPERSEDED: 0.1}
LOWEST_AGE_FACTOR = 0.5
HALF_LIFE_DAYS = 180
CHANGED_CODE_FACTOR = 0.5

DEFAULT_LIMIT = 10
MATCHES = ("any", "all")
# These raise a score by up to 20% and 5%: enough to break a near tie, and too little to bury a better match.
CONFIDENCE_BOOST = 0.2
BRANCH_BOOST = 0.05
CANDIDATES_PER_RESULT = 2  # the boosts may lift an entry from below the limit

MATCHES_FOR_HINT = 30
NAMES_IN_HINT = 5


class SearchFilters(NamedTuple):
    """The filters as a user gives them. An empty one lets every entry through."""

    kind: str = ""
    tags: Sequence[str] = ()
    author: str = ""
    file: str = ""
    project: str = ""  # but an empty project means the current one
    scope: str = ""
    changed_since: str = ""  # a ref of the project
    status: str = ""
    since: str = ""  # a date or a time; entries created from `since` to `until`, inclusive
    until: str = ""


class EntryFilter(NamedTuple):
    """Checked filters, ready to test entries. Authors and tags are case-folded."""

    projects: Sequence[ProjectName] | None = None  # None for all projects
    kind: str = ""
    scope: str = ""
    author: str = ""
    tags: frozenset[str] = frozenset()
    file: str = ""
    changed_files: Sequence[str] | None = None
    status: str = ""
    since: str = ""  # a timestamp
    until: str = ""
    moves: Mapping[str, str] = {}  # the present name of each linked file that has moved
    filed_under: str | None = None  # exactly this project; empty for the entries that are for all projects

    def with_moves(self, worktree: Worktree, index: EntryIndex) -> "EntryFilter":
        """Find where linked files have moved to, if the filter is about files."""
        if not self.file and self.changed_files is None:
            return self
        return self._replace(moves=all_moves(worktree, index))

    def accepts(self, entry: Entry) -> bool:
        project = ProjectName.of_entry(entry)
        if self.projects and entry.project and not any(map(project.may_be, self.projects)):
            return False
        if self.filed_under is not None and str(project) != self.filed_under:
            return False
        if self.status and entry.status != self.status:
            return False
        if self.since and entry.created < self.since:
            return False
        if self.until and not (entry.created and entry.created <= self.until):
            return False
        if self.kind and entry.kind != self.kind:
            return False
        if self.scope and entry.scope != self.scope:
            return False
        if self.author and entry.author.casefold() != self.author:
            return False
        if not self.tags.issubset(tag.casefold() for tag in entry.tags):
            return False
        if self.file and not entry.is_about(self.file, self.moves):
            return False
        if self.changed_files is not None:
            return any(entry.is_about(name, self.moves) for name in self.changed_files)
        return True


def prepare_filter(filters: SearchFilters, worktree: Worktree) -> EntryFilter:
    if filters.kind:
        require_one_of("kind", filters.kind, KINDS)
    if filters.scope:
        require_one_of("scope", filters.scope, SCOPES)
    if filters.status:
        require_one_of("status", filters.status, STATUSES)
    since = _end_of_range("since", filters.since, START_OF_DAY)
    until = _end_of_range("until", filters.until, END_OF_DAY)
    if since and until and since > until:
        raise MemobankError("`since` is after `until`; swap them")

    file = worktree.name_of(filters.file) if filters.file else ""
    changed_files = files_changed_since(worktree, filters.changed_since) if filters.changed_since else None

    return EntryFilter(
        projects=_wanted_projects(filters.project, worktree),
        kind=filters.kind,
        scope=filters.scope,
        author=filters.author.casefold(),
        tags=frozenset(tag.casefold() for tag in filters.tags),
        file=file,
        changed_files=changed_files,
        status=filters.status,
        since=since,
        until=until,
    )


def _wanted_projects(written: str, worktree: Worktree) -> Sequence[ProjectName] | None:
    """None means all projects. That is the default outside any project, as in a desktop client."""
    if written == ALL_PROJECTS or not (written or worktree.is_project):
        return None
    if not written:
        return worktree.names
    return [ProjectName.of_text(written), ProjectName(written)]  # another tool's name may hold a slash


def _end_of_range(name: str, written: str, time_of_day: str) -> str:
    written = written.strip()
    timestamp = _as_timestamp(written, time_of_day)
    if written and not timestamp:
        raise MemobankError(f"`{name}` cannot be {written!r}; write a date such as 2026-06-27")
    return timestamp


def _as_timestamp(written: str, time_of_day: str) -> str:
    """Read a time, or a date with this time of day. Any other text gives an empty timestamp."""
    return parse_timestamp(written + time_of_day if re.fullmatch(ONLY_A_DATE, written) else written)


# A row of the result, with how far its entry can still be trusted.


class EntryRow(TypedDict):
    id: str
    kind: str
    title: str
    author: str
    status: str
    scope: str
    project: str | None
    created: str
    updated: str
    files: list[str]
    confidence: float
    code_changed: bool
    snippet: str
    edited_by: NotRequired[str]  # if someone other than its author has rewritten it


def confidence(entry: Entry, *, code_changed: bool) -> float:
    """From 0 to 1: the product of factors for its status, its age and its code."""
    freshness: float = 0.5 ** (days_since(entry.last_confirmed) / HALF_LIFE_DAYS)
    age_factor = LOWEST_AGE_FACTOR + (1 - LOWEST_AGE_FACTOR) * freshness
    result = STATUS_FACTORS[entry.status] * age_factor
    if code_changed:
        result *= CHANGED_CODE_FACTOR
    return round(result, 3)


def result_rows(
    entries: Sequence[Entry], worktree: Worktree, cache: Cache, query: Query | None = None
) -> list[EntryRow]:
    """One row for each entry. With a query, the snippet shows where the body matches it."""
    changed = changed_files(worktree, entries, cache)
    return [_row(entry, query, code_changed=bool(changed.get(entry.id))) for entry in entries]


def _row(entry: Entry, query: Query | None, *, code_changed: bool) -> EntryRow:
    row: EntryRow = {
        "id": entry.id,
        "kind": entry.kind,
        "title": entry.title,
        "author": entry.author,
        "status": entry.status,
        "scope": entry.scope,
        "project": entry.project or None,
        "created": entry.created,
        "updated": entry.updated,
        "files": list(entry.files),
        "confidence": confidence(entry, code_changed=code_changed),
        "code_changed": code_changed,
        "snippet": snippet(entry.body, query),
    }
    if entry.edited_by:
        row["edited_by"] = entry.edited_by
    return row


# The search itself.


class EntrySearchReply(MemoryReply):
    results: list[EntryRow]
    omitted_for_budget: int
    unmatched_terms: list[str]
    notice: str


class FoundRows(NamedTuple):
    rows: list[EntryRow]
    unmatched_terms: list[str]
    hint: str = ""


def search(
    memory: Memory,
    text: str,
    filters: SearchFilters,
    *,
    match: str = "any",
    at: str = "",
    limit: int = DEFAULT_LIMIT,
    budget: int | None = None,
) -> EntrySearchReply:
    """Find entries by their words, or with no words the newest.

    `at` is a commit of a store, or a time. `budget` limits the tokens of the results.
    """
    require_one_of("match", match, MATCHES)
    require_at_least("limit", limit, 0)
    query = parse_query(text)
    prepared = prepare_filter(filters, memory.worktree)
    match_all = match == "all"

    def find(index: EntryIndex) -> FoundRows:
        entry_filter = prepared.with_moves(memory.worktree, index)
        if text.strip():
            found = matches_of(index, text, entry_filter, memory.worktree, limit, match_all=match_all)
        else:
            newest = _newest(index, entry_filter, limit)
            found = FoundRows(result_rows(newest, memory.worktree, index.cache), [])
        if limit == 0 or any(row["project"] for row in found.rows):
            return found

        # Nothing of this project was found, so look for a reason.
        elsewhere = []
        if not found.rows and entry_filter.projects:
            anywhere = entry_filter._replace(projects=None)
            elsewhere = _some_matches(index, query if text.strip() else None, anywhere, match_all)
        return found._replace(hint=_search_hint(index, filters, memory.worktree, elsewhere))

    with memory.session() as session:
        commits = _commits_at(session, at) if at else None
        found = session.query(find, commits)

    rows = found.rows if budget is None else within_budget(found.rows, budget)
    reply: EntrySearchReply = {
        "results": rows,
        "omitted_for_budget": len(found.rows) - len(rows),
        "unmatched_terms": found.unmatched_terms,
        "notice": NOTICE,
        **session.outcome(),
    }
    if found.hint:
        reply["hint"] = found.hint
    return reply


def within_budget(rows: Sequence[EntryRow], budget: int) -> list[EntryRow]:
    """Keep the rows that fit, in order. A row that is too long does not shut out a shorter one after it."""
    kept = []
    for row in rows:
        cost = tokens_of(row)
        if cost <= budget:
            kept.append(row)
            budget -= cost
    return kept


def rank_key(scored: ScoredEntry, confidence: float, current_branch: str) -> tuple[bool, float]:
    """The key that sorts matches: superseded entries last, and otherwise the highest boosted score first."""
    boost = CONFIDENCE_BOOST * confidence
    if current_branch and scored.entry.branch == current_branch:
        boost += BRANCH_BOOST
    return scored.entry.status == SUPERSEDED, -scored.score * (1 + boost)


def _newest(index: EntryIndex, entry_filter: EntryFilter, limit: int) -> list[Entry]:
    candidates: Iterable[Entry]
    if entry_filter.file:
        candidates = index.entries.about(entry_filter.file, entry_filter.moves)
    else:
        candidates = index.entries.newest_first()

    entries: list[Entry] = []
    for entry in candidates:
        if len(entries) == limit:
            break
        if entry_filter.accepts(entry):
            entries.append(entry)
    return entries


def _some_matches(
    index: EntryIndex, query: Query | None, entry_filter: EntryFilter, match_all: bool
) -> list[Entry]:
    if query is None:
        return _newest(index, entry_filter, MATCHES_FOR_HINT)

    def tier(entry: Entry) -> int | None:
        return 0 if entry_filter.accepts(entry) else None

    return [scored.entry for scored in index.search(query, MATCHES_FOR_HINT, tier, match_all=match_all).best]


def matches_of(
    index: EntryIndex,
    text: str,
    entry_filter: EntryFilter,
    worktree: Worktree,
    limit: int,
    *,
    match_all: bool,
) -> FoundRows:
    """If the text is an id, its entry comes first, from any project. Then come those that mention it."""
    named = index.entries.named_by(text.strip())
    is_id = len({entry.id for entry in named}) == 1
    found = _best_matches(index, parse_query(text), entry_filter, worktree, limit, match_all or is_id)
    if not is_id:
        return found
    accepted = list(filter(entry_filter._replace(projects=None).accepts, named))
    rows = result_rows(accepted, worktree, index.cache)
    rows += [row for row in found.rows if row["id"] != named[0].id]
    return FoundRows(rows[:limit], unmatched_terms=[])


def _best_matches(
    index: EntryIndex,
    query: Query,
    entry_filter: EntryFilter,
    worktree: Worktree,
    limit: int,
    match_all: bool,
) -> FoundRows:
    def tier(entry: Entry) -> int | None:
        if not entry_filter.accepts(entry):
            return None
        return 1 if entry.status == SUPERSEDED else 0

    ranking = index.search(query, CANDIDATES_PER_RESULT * limit, tier, match_all=match_all)
    entries = [scored.entry for scored in ranking.best]
    rows = result_rows(entries, worktree, index.cache, query)

    branch = worktree.branch
    keyed_rows = []
    for scored, row in zip(ranking.best, rows, strict=True):
        keyed_rows.append((rank_key(scored, row["confidence"], branch), row))
    keyed_rows.sort(key=lambda pair: pair[0])
    return FoundRows([row for _, row in keyed_rows[:limit]], ranking.unmatched_terms)


def _commits_at(session: Session, at: str) -> dict[str, str | None]:
    """Find the commit that `at` means in each store. None stands for a time before the first commit."""
    timestamp = _as_timestamp(at, END_OF_DAY) if "-" in at else ""  # 20260627 may be a commit's id
    commits = {}
    for scope, store in session.stores.items():
        if timestamp:
            commits[scope] = last_commit_before(store.repo(), timestamp)
        elif commit := store.repo().resolve(at):
            commits[scope] = commit

    if not commits:
        raise MemobankError(f"no store knows {at!r}; give a commit of the store, such as HEAD~3, or a date")
    return commits


# Hints at why little was found: a fork, a misspelt name, or another project.


def _search_hint(
    index: EntryIndex, filters: SearchFilters, worktree: Worktree, elsewhere: Iterable[Entry]
) -> str:
    """Say why nothing of the project was found. `elsewhere` has the matches in other projects."""
    project = "" if filters.project == ALL_PROJECTS else filters.project
    hint = _misspelling_hint(index, filters.author, project) or _other_projects_hint(elsewhere)
    if filters.project:
        return hint
    return f"{hint} {worktree.fork_hint(index.entries.projects())}".strip()


def _misspelling_hint(index: EntryIndex, author: str, project: str) -> str:
    projects = index.entries.projects() if project else []
    asked = ProjectName.of_text(project)
    if project and not any(asked.may_be(known) or known.name == project for known in projects):
        return _unknown("project", project, [*(known.name for known in projects), *map(str, projects)])

    authors = {entry.author for entry in index.entries.newest_first()} if author else set()
    if author and author.casefold() not in map(str.casefold, authors):
        return _unknown("author", author, authors)
    return ""


def _other_projects_hint(matches: Iterable[Entry]) -> str:
    counts = Counter(str(ProjectName.of_entry(entry)) for entry in matches if entry.project)
    if not counts:
        return ""
    names = ", ".join(name for name, _ in counts.most_common(NAMES_IN_HINT))
    return one_line(
        f"There are matches in {plural(len(counts), 'other project')} ({names}); set project to *."
    )


def _unknown(what: str, written: str, known: Iterable[str]) -> str:
    names = sorted(set(known) - {""})
    choices = f"there are {', '.join(names[:NAMES_IN_HINT])}" if names else "none has one"
    if len(names) > NAMES_IN_HINT:
        choices += " and more"
    return one_line(f"No entry has the {what} {written!r}; {suggest(written, names, choices)}")
