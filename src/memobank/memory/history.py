"""Where things come from: one entry with its versions, and the commits and entries behind a line of code."""

from collections.abc import Sequence
from contextlib import closing
from typing import NotRequired, TypedDict, cast

from memobank.base.errors import MemobankError
from memobank.git.log import LoggedCommit, commits_of_file, commits_of_line, every_edit_of_file, read_file_at
from memobank.git.repo import Repo
from memobank.memory.entry import FACT, Entry, Moves, read_entry
from memobank.memory.index import EntryIndex
from memobank.memory.links import all_moves, changed_files, moves_of
from memobank.memory.search import EntryRow, confidence, result_rows
from memobank.memory.session import (
    NOTICE,
    CommitRecord,
    EntryRecord,
    Memory,
    MemoryReply,
    commit_record,
    entry_record,
)
from memobank.memory.worktree import Worktree

VERSIONS_SHOWN = 20
COMMITS_SHOWN = 10
SHORTEST_COMMIT_ID = 7


class EntryProvenance(TypedDict):
    added: CommitRecord
    last_changed: CommitRecord


class EntryVersion(CommitRecord):
    """A commit that changed an entry. It has no text for a fact, or if the file was deleted or malformed."""

    title: NotRequired[str]
    status: NotRequired[str]
    body: NotRequired[str]


class _HistoryKeys(TypedDict):
    provenance: EntryProvenance | None  # None if the history was asked for, or there is no commit
    history: NotRequired[list[EntryVersion]]


class EntryReply(EntryRecord, _HistoryKeys, MemoryReply):
    confidence: float
    code_changed: bool
    changed_files: list[str]
    moved_files: dict[str, str]  # the present name of each link that has moved
    notice: str


def get(memory: Memory, id: str, *, history: bool = False) -> EntryReply:
    with memory.session() as session:
        entry, changed, moves = session.query(lambda index: _find_and_check(index, id, memory.worktree))
        with closing(session.stores[entry.scope].repo()) as repo:
            commits = _commits_of(repo, entry)
            history_keys: _HistoryKeys
            if history:
                versions = [_version_at(repo, commit, entry) for commit in commits[:VERSIONS_SHOWN]]
                history_keys = {"provenance": None, "history": versions}
            else:
                history_keys = {"provenance": _provenance(commits)}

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


def _commits_of(repo: Repo, entry: Entry) -> list[LoggedCommit]:
    """The commits that changed an entry, newest first. Both sides of a conflict are among them."""
    if entry.kind == FACT:  # it shares its file with other facts
        return every_edit_of_file(repo, entry.path, line_text=entry.title)
    return every_edit_of_file(repo, entry.path)


def _provenance(commits: Sequence[LoggedCommit]) -> EntryProvenance | None:
    if not commits:
        return None
    return {"added": commit_record(commits[-1]), "last_changed": commit_record(commits[0])}


def _version_at(repo: Repo, commit: LoggedCommit, entry: Entry) -> EntryVersion:
    version = cast(EntryVersion, commit_record(commit))  # the other keys are optional
    if entry.kind == FACT:
        return version
    try:
        data = read_file_at(repo, commit.id, entry.path)
        old = read_entry(data or b"", entry.scope, entry.path)
    except MemobankError:
        return version

    version["title"] = old.title
    version["status"] = old.status
    version["body"] = old.body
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
