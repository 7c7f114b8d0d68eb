"""Where things come from: one entry with its versions, and the commits and entries behind a line of code."""

from collections.abc import Sequence
from contextlib import closing
from typing import NotRequired, TypedDict, cast

from memobank.base.errors import MemobankError
from memobank.base.text import one_line
from memobank.git.log import LoggedCommit, commits_of_file, commits_of_line
from memobank.memory import NOTICE
from memobank.memory.entry import FACT, Entry, Moves, date_of, parse_timestamp
from memobank.memory.index import NOT_FOUND_EXIT_CODE, EntryIndex
from memobank.memory.links import all_moves, changed_files, moves_of
from memobank.memory.search import EntryRow, confidence, result_rows
from memobank.memory.session import (
    CommitRecord,
    EntryRecord,
    Memory,
    MemoryReply,
    Session,
    commit_record,
    entry_record,
)
from memobank.memory.versions import Change, commits_of, differences, last_removal, latest_changes
from memobank.memory.worktree import Worktree

VERSIONS_SHOWN = 20
COMMITS_SHOWN = 10
SHORTEST_COMMIT_ID = 7


class EntryProvenance(TypedDict):
    added: CommitRecord
    last_changed: CommitRecord


class EntryVersion(CommitRecord):
    """A commit that changed an entry. It has no text if the file was deleted or malformed."""

    title: NotRequired[str]
    status: NotRequired[str]
    body: NotRequired[str]
    changes: NotRequired[dict[str, list[str]]]  # a diff for each field; the first version has none


class _HistoryKeys(TypedDict):
    provenance: EntryProvenance | None  # None if the history was asked for, or there is no commit
    history: NotRequired[list[EntryVersion]]


class EntryReply(EntryRecord, _HistoryKeys, MemoryReply):
    confidence: float
    code_changed: bool
    changed_files: list[str]
    moved_files: dict[str, str]  # the present name of each link that has moved
    notice: str


class GoneError(MemobankError):
    """The entry was deleted, moved or reworded. The message must not quote it: an error has no `NOTICE`."""

    def __init__(self, id: str, removal: Change) -> None:
        commit = removal.commit
        day = date_of(parse_timestamp(commit.date))
        if removal.old and removal.new and removal.new.scope != removal.old.scope:
            story = f"{commit.author} moved it to the {removal.new.scope} store on {day}"
            story += f"; ask for {removal.new.id}"
        elif removal.new:
            story = f"{commit.author} reworded it on {day}; ask for {removal.new.id}"
        else:
            story = f"{commit.author} deleted it on {day}; the store's commit {commit.id[:10]} has its text"
        super().__init__(one_line(f"no entry has the id {id!r}: {story}"), exit_code=NOT_FOUND_EXIT_CODE)
        self.removal = removal


def get(memory: Memory, id: str, *, history: bool = False) -> EntryReply:
    with memory.session() as session:
        _require_not_gone(session, id.strip())
        entry, changed, moves = session.query(lambda index: _find_and_check(index, id, memory.worktree))
        with closing(session.stores[entry.scope].repo()) as repo:
            history_keys: _HistoryKeys
            if history:
                versions = [_version(change) for change in latest_changes(repo, entry, VERSIONS_SHOWN)]
                history_keys = {"provenance": None, "history": versions}
            else:
                history_keys = {"provenance": _provenance(commits_of(repo, entry))}

    return {
        **entry_record(entry),
        "confidence": confidence(entry, code_changed=bool(changed)),
        "code_changed": bool(changed),
        "changed_files": changed,
        "moved_files": dict(moves),
        **history_keys,
        "notice": NOTICE,
        **session.outcome(),
    }


def _find_and_check(index: EntryIndex, id: str, worktree: Worktree) -> tuple[Entry, list[str], Moves]:
    """The entry, its changed files, and where its links have moved."""
    entry = index.find(id)
    changed = changed_files(worktree, [entry], index.cache)
    moves = moves_of(worktree, entry.files, index.cache) if worktree.is_relevant(entry) else {}
    return entry, changed.get(entry.id, []), moves


def _require_not_gone(session: Session, id: str) -> None:
    if not id or session.query(lambda index: index.entries.named_by(id)):
        return
    removals = filter(None, (last_removal(store, id) for store in session.stores.values()))
    latest = max(removals, key=lambda removal: parse_timestamp(removal.commit.date), default=None)
    if latest:
        raise GoneError(id, latest._replace(new=latest.new or _moved_fact(session, latest.old)))


def _moved_fact(session: Session, old: Entry | None) -> Entry | None:
    """A fact gets a new id in the other store, and keeps its words, its author and its day."""
    if not old or old.kind != FACT:
        return None
    for new in session.query(lambda index: index.entries.with_title(old.title)):
        if new.scope != old.scope and (new.kind, new.author, new.created) == (FACT, old.author, old.created):
            return new
    return None


def _provenance(commits: Sequence[LoggedCommit]) -> EntryProvenance | None:
    if not commits:
        return None
    return {"added": commit_record(commits[-1]), "last_changed": commit_record(commits[0])}


def _version(change: Change) -> EntryVersion:
    version = cast(EntryVersion, commit_record(change.commit))  # the other keys are optional
    if change.new:
        version["title"] = change.new.title
        version["status"] = change.new.status
        version["body"] = change.new.body
    if change.old and change.new:
        version["changes"] = differences(change.old, change.new)
    return version


# Why a file or a line exists.


class WhyReply(MemoryReply):
    commits: list[CommitRecord]
    results: list[EntryRow]


def why(memory: Memory, file: str, line: int | None) -> WhyReply:
    worktree = memory.worktree
    repo = worktree.repo()
    name = worktree.name_of(file)
    if line is None:
        commits = commits_of_file(repo, name, COMMITS_SHOWN)
    else:
        commits = commits_of_line(repo, name, line)

    with memory.session() as session:
        rows = session.query(lambda index: _rows_about(index, name, commits, worktree))
    return {
        "commits": [commit_record(commit) for commit in commits],
        "results": rows,
        **session.outcome(),
    }


def _rows_about(
    index: EntryIndex, name: str, commits: Sequence[LoggedCommit], worktree: Worktree
) -> list[EntryRow]:
    """First the entries that cite one of the commits, then those that only link the file."""
    moves = all_moves(worktree, index)
    citing = []
    linking = []
    for entry in index.entries.newest_first():
        if not worktree.is_relevant(entry):
            continue
        if _cites_any(entry, commits):
            citing.append(entry)
        elif entry.is_about(name, moves):
            linking.append(entry)
    return result_rows(citing + linking, worktree, index.cache)


def _cites_any(entry: Entry, commits: Sequence[LoggedCommit]) -> bool:
    cited = tuple(id for id in entry.commits if len(id) >= SHORTEST_COMMIT_ID)
    return any(commit.id.startswith(cited) for commit in commits)
