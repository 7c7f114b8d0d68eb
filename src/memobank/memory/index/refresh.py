"""Bringing the table of entries in step with a store. Only files that changed since last time are read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple, Protocol

from memobank.git.blame import read_file_at
from memobank.git.repo import Repo
from memobank.memory.entries.entry import Entry
from memobank.memory.entries.entry_file import read_entry
from memobank.memory.entries.facts import read_facts
from memobank.memory.entries.layout import is_entry_file, is_fact_file
from memobank.memory.index.table import EntryTable
from memobank.memory.store.files import changes_between
from memobank.memory.store.repository import Store
from memobank.support import progress
from memobank.support.cache import Cache
from memobank.support.errors import MemobankError
from memobank.support.text import decode, digest


class StoreRevision(NamedTuple):
    """Names the content of a store: a commit, and the files that may differ from it."""

    top: str | None = None
    commit: str | None = None
    uncommitted: Mapping[str, str] = {}  # the digest of each file, by its path


class IndexedStore(NamedTuple):
    """What the table holds of one store."""

    revision: StoreRevision = StoreRevision()
    errors: Mapping[str, str] = {}  # "LINE: message" for each malformed file, by its path


class StoreContent(Protocol):
    """The files of a store, at one point in time."""

    repo: Repo
    commit: str | None

    def uncommitted_files(self) -> Mapping[str, bytes | None]:
        """The files of entries that differ from the commit. None stands for a deleted one."""

    def read_committed(self, path: str) -> bytes | None:
        """Read any other file. None if the commit does not have it."""

    def may_be_uncommitted(self, path: str) -> bool:
        """Whether what `read_committed` has just given may differ from the commit after all."""


class PresentContent:
    """A store as it is on disk, with uncommitted work. The store must be locked."""

    def __init__(self, store: Store) -> None:
        self.repo = store.repo()
        self.commit = self.repo.head
        self._store = store

    def uncommitted_files(self) -> Mapping[str, bytes | None]:
        uncommitted = self._store.uncommitted_work().changed
        return {path: self._store.read(path) for path in sorted(uncommitted) if _holds_entries(path)}

    def read_committed(self, path: str) -> bytes | None:
        # From disk and not from git, so that git's filters have been applied.
        if self._store.uncommitted_work().is_ignored(path):
            return None
        return self._store.read(path)

    def may_be_uncommitted(self, path: str) -> bool:
        return self._store.uncommitted_work().may_have_missed(path)


class PastContent:
    """A store as one of its commits has it. With no commit, it is empty."""

    def __init__(self, store: Store, commit: str | None) -> None:
        self.repo = store.repo()
        self.commit = commit

    def uncommitted_files(self) -> Mapping[str, bytes | None]:
        return {}

    def read_committed(self, path: str) -> bytes | None:
        if not self.commit:
            return None
        return read_file_at(self.repo, self.commit, path)

    def may_be_uncommitted(self, path: str) -> bool:
        return False


def refresh_scope(cache: Cache, table: EntryTable, scope: str, content: StoreContent | None) -> IndexedStore:
    """Make the table hold exactly this content for a scope. None stands for a scope with no store."""
    key = f"{table.name} of {scope}"
    old: IndexedStore = cache.get(key, default=IndexedStore())
    if content:
        with closing(content.repo):
            new = _update_rows(table, scope, content, old)
    else:
        new = IndexedStore()
        if old != new:
            table.remove_scope(scope)

    if new != old:
        cache.put(key, new)
    return new


def _update_rows(table: EntryTable, scope: str, content: StoreContent, old: IndexedStore) -> IndexedStore:
    uncommitted = content.uncommitted_files()
    digests = {path: _digest(data) for path, data in uncommitted.items()}
    if old.revision == StoreRevision(content.repo.top, content.commit, digests):
        return old

    errors = dict(old.errors)
    outdated = _paths_changed_since(old.revision, content)
    if outdated is None:
        table.remove_scope(scope)
        errors.clear()
        outdated = _committed_paths(content)
    outdated.update(uncommitted)

    for path in _with_progress(sorted(filter(_holds_entries, outdated))):
        if path in uncommitted:
            data = uncommitted[path]
        else:
            data = content.read_committed(path)
            if content.may_be_uncommitted(path):
                digests[path] = _digest(data)  # so that the next call reads it again

        try:
            entries = _entries_in(data, scope, path)
            errors.pop(path, None)
        except MemobankError as error:
            entries = []
            errors[path] = f"{error.line or 1}: {error}"
        table.replace_file(scope, path, entries)

    return IndexedStore(StoreRevision(content.repo.top, content.commit, digests), errors)


def _paths_changed_since(old: StoreRevision, content: StoreContent) -> set[str] | None:
    """The files whose rows may be out of date. None if that cannot be known."""
    if old.top != content.repo.top or not old.commit or not content.commit:
        return None
    changed = set(old.uncommitted)
    if old.commit != content.commit:
        try:
            changed.update(changes_between(content.repo, old.commit, content.commit))
        except MemobankError:  # the store was replaced, and the new one lacks the old commit
            return None
    return changed


def _committed_paths(content: StoreContent) -> set[str]:
    if not content.commit:
        return set()
    return set(changes_between(content.repo, None, content.commit))


def _with_progress(files: Sequence[str]) -> Iterator[str]:
    return progress.track(files, "reading memories", len(files))


def _holds_entries(path: str) -> bool:
    return is_entry_file(path) or is_fact_file(path)


def _entries_in(data: bytes | None, scope: str, path: str) -> list[Entry]:
    if data is None:
        return []
    if is_entry_file(path):
        return [read_entry(data, scope, path)]
    return read_facts(decode(data), scope, path)


def _digest(data: bytes | None) -> str:
    return "" if data is None else digest(data)
