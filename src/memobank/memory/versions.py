"""What a store's git history says of an entry: how each commit changed it, and how it left."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from difflib import SequenceMatcher, unified_diff

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import decode
from memobank.base.tuples import NamedTuple
from memobank.git.log import LoggedCommit, every_edit_of_file, log, read_file_at
from memobank.git.repo import Repo
from memobank.memory.entry import FACT, SHORT_ID_CHARACTERS, Entry, is_entry_file, is_fact_file, read_entry
from memobank.memory.facts import read_facts
from memobank.memory.store.repository import Store

COMPARED_LISTS = ("tags", "files", "anchors")
COMPARED_VALUES = ("title", "status", "verified", "superseded_by", "promoted_to", "project", "author")
DIFF_HEADER_LINES = 3  # the two names, and the place of the first hunk
GAP = "..."


class Change(NamedTuple):
    """An entry before and after a commit. It is None where it is missing or malformed."""

    commit: LoggedCommit
    old: Entry | None
    new: Entry | None


def commits_of(repo: Repo, entry: Entry) -> list[LoggedCommit]:
    """The commits that changed an entry, newest first. Both sides of a conflict are among them."""
    if entry.kind == FACT:
        return [change.commit for change in _changes_of_fact(repo, entry)]
    return every_edit_of_file(repo, entry.path)


def latest_changes(repo: Repo, entry: Entry, limit: int) -> list[Change]:
    if entry.kind == FACT:
        return _changes_of_fact(repo, entry)[:limit]
    return [_file_change(repo, commit, entry.scope, entry.path) for commit in commits_of(repo, entry)[:limit]]


def differences(old: Entry, new: Entry) -> dict[str, list[str]]:
    """The lines of a diff for each field that differs. A line starts with `-`, `+` or a space."""
    found = {}
    for field in COMPARED_VALUES:
        found[field] = _removed_and_added([getattr(old, field)], [getattr(new, field)])
    for field in COMPARED_LISTS:
        found[field] = _removed_and_added(getattr(old, field), getattr(new, field))
    if new.kind != FACT:  # its body is its title
        lines = list(unified_diff(old.body.splitlines(), new.body.splitlines(), n=1, lineterm=""))
        found["body"] = [f" {GAP}" if line.startswith("@") else line for line in lines[DIFF_HEADER_LINES:]]
    return {field: lines for field, lines in found.items() if lines}


def _removed_and_added(old: Sequence[str], new: Sequence[str]) -> list[str]:
    removed = [f"-{value}" for value in old if value and value not in new]
    return removed + [f"+{value}" for value in new if value and value not in old]


def last_removal(store: Store, id: str) -> Change | None:
    """The change that took this id out of a store. If it reworded a fact, `new` has the new id."""
    with closing(store.repo()) as repo:
        if not repo.head:
            return None
        for commit in log(repo, ["--full-history", "--date-order", "--diff-filter=DM", repo.head], ["*.md"]):
            for file in commit.files:
                for change in _removals(repo, commit, store.scope, paths.relative(file, repo.top), id):
                    if change.old and _is_id_of(id, change.old):
                        return change
    return None


def _is_id_of(id: str, entry: Entry) -> bool:
    return entry.id == id or (len(id) >= SHORT_ID_CHARACTERS and entry.id.endswith(id))


def _removals(repo: Repo, commit: LoggedCommit, scope: str, path: str, id: str) -> Iterator[Change]:
    """The entries that a commit took out of a file. Parsing is slow, so we first rule out most files."""
    before, after = _before_and_after(repo, commit, path)
    if is_fact_file(path) and not set(before.splitlines()) <= set(after.splitlines()):
        for change in _fact_changes(repo, commit, scope, path):
            if change.old and not (change.new and change.new.id == change.old.id):
                yield change
    elif is_entry_file(path) and not after and (id in path or id in before.decode(errors="replace")):
        yield _file_change(repo, commit, scope, path)


def _before_and_after(repo: Repo, commit: LoggedCommit, path: str) -> tuple[bytes, bytes]:
    return read_file_at(repo, f"{commit.id}^", path) or b"", read_file_at(repo, commit.id, path) or b""


def _file_change(repo: Repo, commit: LoggedCommit, scope: str, path: str) -> Change:
    def read(data: bytes) -> Entry | None:
        try:
            return read_entry(data, scope, path)
        except MemobankError:
            return None

    before, after = _before_and_after(repo, commit, path)
    return Change(commit, read(before), read(after))


# Facts. They share a file, and each wording has an id of its own.


def _changes_of_fact(repo: Repo, fact: Entry) -> list[Change]:
    """The changes of a fact and of its earlier wordings, newest first."""
    by_commit = {}
    wordings = [fact]
    for wording in wordings:  # each earlier wording that we find is appended, and then searched for too
        for commit in every_edit_of_file(repo, fact.path, line_text=wording.title):
            for change in _fact_changes(repo, commit, fact.scope, fact.path):
                if wording.id not in (side.id for side in (change.old, change.new) if side):
                    continue
                by_commit[commit.id] = change
                if change.old and all(change.old.id != known.id for known in wordings):
                    wordings.append(change.old)
    if len(wordings) == 1:
        return list(by_commit.values())
    return [by_commit[commit.id] for commit in every_edit_of_file(repo, fact.path) if commit.id in by_commit]


def _fact_changes(repo: Repo, commit: LoggedCommit, scope: str, path: str) -> Iterator[Change]:
    before, after = (_facts_by_id(data, scope, path) for data in _before_and_after(repo, commit, path))
    successors = _rewordings(before, after)
    for id, old in before.items():
        new = after.pop(successors.get(id, id), None)
        if new != old:
            yield Change(commit, old, new)
    for new in after.values():
        yield Change(commit, None, new)


def _facts_by_id(data: bytes, scope: str, path: str) -> dict[str, Entry]:
    try:
        return {fact.id: fact for fact in read_facts(decode(data), scope, path)}
    except MemobankError:  # it was malformed then
        return {}


def _rewordings(before: dict[str, Entry], after: dict[str, Entry]) -> dict[str, str]:
    """The new id of each reworded fact. Such a fact keeps its place, its author and its day."""
    old_ids, new_ids = list(before), list(after)
    successors = {}
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_ids, new_ids).get_opcodes():
        gone = [before[id] for id in old_ids[old_start:old_end] if id not in after]
        come = [after[id] for id in new_ids[new_start:new_end] if id not in before]
        if len(gone) == len(come):
            for old, new in zip(gone, come, strict=True):
                if (old.author, old.created) == (new.author, new.created):
                    successors[old.id] = new.id
    return successors
