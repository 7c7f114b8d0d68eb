"""The entries of every store, kept in the cache so that they can be found without reading each file."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing

from memobank.base import paths, progress
from memobank.base.cache import Cache, CacheDamagedError, deserialize, serialize
from memobank.base.errors import MemobankError, suggest
from memobank.base.text import decode, digest, first_few, one_line
from memobank.base.tuples import NamedTuple
from memobank.context.text_index.ranking import Text, TextIndex
from memobank.context.text_index.words import Query
from memobank.git.listing import FileChange
from memobank.git.log import read_file_at
from memobank.memory.entry import (
    FACT,
    SCOPES,
    SHORT_ID_CHARACTERS,
    Entry,
    Moves,
    is_entry_file,
    is_fact_file,
    is_glob,
    read_entry,
    stem,
)
from memobank.memory.facts import read_facts
from memobank.memory.store.repository import Store, changes_between
from memobank.memory.worktree import ProjectName

COLUMNS = "key PRIMARY KEY, file, id, kind, title, created, position, links, project, owner, checksum, entry"
INDEXES = {
    "file": "file",
    "id": "id",
    "title": "title",
    "project": "project, owner",
    "age": "created, position",
}
# The order must not depend on when a row was inserted, or a warm cache would differ from a cold one.
NEWEST_FIRST = "ORDER BY created DESC, position DESC"
SIMILAR_ID_CHARACTERS = 9  # the opening quote, and the date that an id starts with
CANDIDATES_SHOWN = 5

NOT_FOUND_EXIT_CODE = 1


class EntryTable:
    """One row for each entry. A row's key is made of its scope, its path and its number in that file.

    Ids, titles and paths are stored through `ascii`, since SQLite refuses text that is not valid Unicode.
    """

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self.name = name
        self._db = db

    def create(self) -> None:
        self._db.execute(f"CREATE TABLE IF NOT EXISTS {self.name}({COLUMNS})")
        for label, columns in INDEXES.items():
            self._db.execute(f"CREATE INDEX IF NOT EXISTS {self.name}_by_{label} ON {self.name}({columns})")

    def remove_scope(self, scope: str) -> None:
        self._db.execute(f"DELETE FROM {self.name} WHERE key GLOB ?", (f"{scope} *",))

    def replace_file(self, scope: str, path: str, entries: Sequence[Entry]) -> None:
        file = f"{scope} {path!a}"
        self._db.execute(f"DELETE FROM {self.name} WHERE file = ?", (file,))
        for number, entry in enumerate(entries):
            data = serialize(entry)
            row = (
                f"{file} {number}",
                file,
                ascii(entry.id),
                entry.kind,
                ascii(entry.title),
                entry.created,
                _position(entry, file, number),
                paths.printable("\n".join(entry.files)),
                paths.printable(entry.project),
                paths.printable(entry.project_owner),
                _checksum(data),
                data,
            )
            self._db.execute(f"INSERT INTO {self.name} VALUES ({', '.join('?' * len(row))})", row)

    def checksums(self) -> dict[str, str]:
        """The checksum of each row, by its key."""
        return dict(self._db.execute(f"SELECT key, checksum FROM {self.name}"))

    def at_key(self, key: str) -> Entry:
        (entry,) = self._select("key = ?", key)
        return entry

    def newest_first(self) -> Iterator[Entry]:
        return self._select("TRUE")

    def of_kind(self, kind: str) -> Iterator[Entry]:
        return self._select("kind = ?", kind)

    def projects(self) -> list[ProjectName]:
        rows = self._db.execute(
            f"SELECT DISTINCT project, owner FROM {self.name} WHERE project != '' ORDER BY 1, 2"
        )
        return [ProjectName(*row) for row in rows]

    def with_title(self, title: str) -> list[Entry]:
        return list(self._select("title = ?", ascii(title)))

    def with_id(self, id: str) -> list[Entry]:
        return list(self._select("id = ?", ascii(id)))

    def named_by(self, name: str) -> list[Entry]:
        """The entries with this id, or else those whose id starts or ends with it, if it is long enough."""
        exact = self.with_id(name)
        if exact or len(name) < SHORT_ID_CHARACTERS:
            return exact
        holding = self._select("instr(id, ?)", ascii(name)[1:-1])
        return [entry for entry in holding if entry.id.startswith(name) or entry.id.endswith(name)]

    def with_similar_id(self, id: str) -> Iterator[Entry]:
        start = ascii(id)[:SIMILAR_ID_CHARACTERS]
        return self._select(f"substr(id, 1, {SIMILAR_ID_CHARACTERS}) = ?", start)

    def with_links(self) -> Iterator[Entry]:
        return self._select("links != ''")

    def checksum_of_links(self) -> str:
        """It changes with any entry that links a file."""
        query = f"SELECT group_concat(checksum) FROM {self.name} WHERE links != ''"
        (checksums,) = self._db.execute(query).fetchone()
        return _checksum((checksums or "").encode())

    def about(self, name: str, moves: Moves) -> list[Entry]:
        """The entries about a file or folder, newest first."""
        names = [name]
        for old_name, new_name in moves.items():
            if _may_link(new_name, name):
                names.append(old_name)
        stored_names = [paths.printable(each) for each in names]

        rows = self._db.execute(f"SELECT key, links FROM {self.name} WHERE links != '' {NEWEST_FIRST}")
        keys = []
        for key, links in rows.fetchall():
            for stored_name in stored_names:
                if _may_link(links, stored_name):
                    keys.append(key)
                    break
        return [entry for entry in map(self.at_key, keys) if entry.is_about(name, moves)]

    def _select(self, condition: str, *values: str) -> Iterator[Entry]:
        query = f"SELECT checksum, entry FROM {self.name} WHERE {condition} {NEWEST_FIRST}"
        with closing(self._db.execute(query, values)) as rows:
            for checksum, data in rows:
                if not isinstance(data, bytes) or _checksum(data) != checksum:
                    raise CacheDamagedError("an entry has the wrong checksum")
                yield deserialize(data)


def _position(entry: Entry, file: str, number: int) -> str:
    """Break ties between entries with the same `created`: facts by their line, and others by their id."""
    if entry.kind == FACT:
        return f"{file} {number:09}"
    return f"{entry.id!a} {file}"


def _may_link(links: str, name: str) -> bool:
    """A rough, quick `Entry.is_about`, so that most entries need not be loaded. It never misses one."""
    if name == "." or name in links or is_glob(links):
        return True
    return name.startswith(tuple(links.split("\n")))


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):x} {len(data)}"


# Bringing the table up to date. Only the files that changed since last time are read.


class StoreRevision(NamedTuple):
    """Identifies a store's content: its commit, and the files that may differ from that commit."""

    top: str | None = None
    commit: str | None = None
    uncommitted: Mapping[str, str] = {}  # the digest of each file, by its path


class IndexedStore(NamedTuple):
    """What the table holds of one store."""

    revision: StoreRevision = StoreRevision()
    errors: Mapping[str, str] = {}  # "LINE: message" for each malformed file, by its path


class PresentContent:
    """A store as it is on disk, with uncommitted work. The store must be locked."""

    def __init__(self, store: Store) -> None:
        self.repo = store.repo()
        self.commit = self.repo.head
        self._store = store

    def uncommitted_files(self) -> Mapping[str, bytes | None]:
        """The files of entries that differ from the commit. None stands for a deleted one."""
        uncommitted = self._store.uncommitted_work().changed
        return {path: self._store.read(path) for path in sorted(uncommitted) if _holds_entries(path)}

    def read_committed(self, path: str) -> bytes | None:
        # From disk and not from git, so that git's filters have been applied.
        if self._store.uncommitted_work().is_ignored(path):
            return None
        return self._store.read_unhidden(path)

    def may_be_uncommitted(self, path: str) -> bool:
        """Whether the file may have been edited between `git status` and `read_committed`."""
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


StoreContent = PresentContent | PastContent


def _refresh_scope(cache: Cache, table: EntryTable, scope: str, content: StoreContent | None) -> IndexedStore:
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
    changes = _committed_since(old.revision, content)
    if changes is None:
        table.remove_scope(scope)
        errors.clear()
        changes = changes_between(content.repo, None, content.commit) if content.commit else {}
        outdated = {*changes, *uncommitted}
    else:
        outdated = {*changes, *uncommitted, *old.revision.uncommitted}

    files = sorted(filter(_holds_entries, outdated))
    for path in progress.track(files, "reading memories", len(files)):
        if path in uncommitted:
            data = uncommitted[path]
        elif path in changes and not changes[path].new:
            data = None  # a disk that ignores case would give `Db.md` for a removed `db.md`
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


def _committed_since(old: StoreRevision, content: StoreContent) -> Mapping[str, FileChange] | None:
    """The files that later commits have changed. None if that cannot be known."""
    if old.top != content.repo.top or not old.commit or not content.commit:
        return None
    if old.commit == content.commit:
        return {}
    try:
        return changes_between(content.repo, old.commit, content.commit)
    except MemobankError:  # the store was replaced, and the new one lacks the old commit
        return None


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


# Finding entries, by id or by their words.


class ScoredEntry(NamedTuple):
    entry: Entry
    score: float


class EntryRanking(NamedTuple):
    best: list[ScoredEntry]
    unmatched_terms: list[str]


class EntryIndex:
    """The entries of the stores, inside one transaction of the cache. `open_index` makes one."""

    def __init__(self, cache: Cache, entries: EntryTable, indexed: Mapping[str, IndexedStore]) -> None:
        self.cache = cache
        self.entries = entries
        self._indexed = indexed

    def errors(self) -> list[str]:
        """One line for each file that could not be read."""
        lines = []
        for scope, indexed in self._indexed.items():
            for path, error in sorted(indexed.errors.items()):
                lines.append(paths.printable(f"{scope} store, {one_line(path)}:{error}"))
        return lines

    def find(self, id: str) -> Entry:
        """Find the one entry that has this id, or whose id starts or ends with it.

        If a killed move has left a copy in each store, give the one that was updated last.
        """
        found = self.entries.named_by(id.strip())
        if not found:
            similar_ids = [entry.id for entry in self.entries.with_similar_id(id)]
            is_short = len(id.strip()) < SHORT_ID_CHARACTERS
            advice = f"give {SHORT_ID_CHARACTERS} or more of its characters" if is_short else "search for it"
            fix = suggest(id, similar_ids, advice)
            raise MemobankError(f"no entry has the id {id!r}; {fix}", exit_code=NOT_FOUND_EXIT_CODE)
        if len({entry.id for entry in found}) > 1:
            names = first_few([one_line(f"{entry.id} ({entry.title})") for entry in found], CANDIDATES_SHOWN)
            raise MemobankError(
                f"{id!r} fits several entries: {names}; give a whole id", exit_code=NOT_FOUND_EXIT_CODE
            )
        if len(found) > 1 and not _are_copies(found):
            files = " and ".join(f"{one_line(entry.path)} ({entry.scope})" for entry in found)
            raise MemobankError(
                f"{files} share the id {id!r}; change or delete one", exit_code=NOT_FOUND_EXIT_CODE
            )
        return max(found, key=lambda entry: entry.updated)

    def search(
        self,
        query: Query,
        limit: int,
        tier: Callable[[Entry], int | None],
        *,
        match_all: bool = False,
    ) -> EntryRanking:
        """Rank the entries by their words.

        `tier` sorts them before their scores do: all of tier 0 come before tier 1. None leaves an entry out.
        """

        def tier_at_key(key: str) -> int | None:
            return tier(self.entries.at_key(key))

        ranking = self.text_index().search(query, limit, tier_at_key, match_all=match_all)
        best = [ScoredEntry(self.entries.at_key(hit.key), hit.score) for hit in ranking.hits]
        return EntryRanking(best, ranking.unmatched)

    def text_index(self) -> TextIndex:
        """The index of the entries' words, brought up to date."""
        revisions = [indexed.revision for indexed in self._indexed.values()]
        text_index = TextIndex(self.cache, self.entries.name)
        text_index.sync(revisions, self.entries.checksums, self._searchable_text)
        return text_index

    def _searchable_text(self, key: str) -> Text:
        entry = self.entries.at_key(key)
        tags = [*entry.tags, *entry.files]
        if entry.kind == FACT:
            tags.append(stem(entry.path))  # its topic
        return Text(entry.title, tags, [("", entry.body)])


def _are_copies(entries: Sequence[Entry]) -> bool:
    in_different_stores = len({entry.scope for entry in entries}) == len(entries)
    origins = {(entry.path, entry.author, entry.created) for entry in entries}
    return in_different_stores and len(origins) == 1 and bool(entries[0].created)


def open_index(
    cache: Cache, stores: Mapping[str, Store], commits: Mapping[str, str | None] | None
) -> EntryIndex:
    """Bring the index up to date. The stores must be locked.

    With `commits`, it holds each store as that commit had it. A store with no commit there is empty.
    """
    table = EntryTable(cache.db, "memories" if commits is None else "past_memories")
    table.create()

    indexed = {}
    with cache.atomic():
        for scope in SCOPES:
            content: StoreContent | None
            if scope not in stores:
                content = None
            elif commits is None:
                content = PresentContent(stores[scope])
            else:
                content = PastContent(stores[scope], commits.get(scope))
            indexed[scope] = _refresh_scope(cache, table, scope, content)
    return EntryIndex(cache, table, indexed)
