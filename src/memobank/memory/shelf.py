"""The entries of every store, indexed in the cache. Only the files that changed since last time are read."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress

from memobank.memory.entries import FACT, Entry, is_entry_file, read_entry
from memobank.memory.facts import is_fact_file, read_facts
from memobank.memory.repository import Repository
from memobank.search.ranking import Text, TextIndex
from memobank.support import paths, progress
from memobank.support.cache import Cache, deserialize, serialize
from memobank.support.errors import MemobankError, suggest
from memobank.support.text import decode

COLUMNS = "key PRIMARY KEY, file, id, kind, title, created, links, checksum, entry"


class Shelf:
    """The stores must be locked. With `at`, it holds each as one of its commits had it."""

    def __init__(
        self, cache: Cache, stores: Iterable[Repository], at: Mapping[str, str] | None = None
    ) -> None:
        self.cache, self._db, self._at = cache, cache.db, at
        self._table = "memories" if at is None else "past_memories"
        self.faults: list[str] = []
        table = self._table
        self._db.execute(f"CREATE TABLE IF NOT EXISTS {table}({COLUMNS})")
        for column in ("file", "id", "title", "created"):
            self._db.execute(f"CREATE INDEX IF NOT EXISTS {table}_by_{column} ON {table}({column})")
        by_scope = {store.scope: store for store in stores}
        with cache.atomic():
            self._revision = [self._refresh(scope, by_scope.get(scope)) for scope in ("personal", "team")]

    def entry(self, key: str) -> Entry:
        return next(self._select("key = ?", key))

    def newest_first(self) -> Iterator[Entry]:
        return self._select("1")

    def of_kind(self, kind: str) -> Iterator[Entry]:
        return self._select("kind = ?", kind)

    def titled(self, title: str) -> list[Entry]:
        return list(self._select("title = ?", ascii(title)))

    def with_id(self, id: str) -> list[Entry]:
        return list(self._select("id = ?", ascii(id)))

    def linking(self, name: str) -> list[Entry]:
        """Newest first."""
        rows = self._db.execute(
            f"SELECT key, links FROM {self._table} WHERE links != '' ORDER BY created DESC"
        )
        near = (key for key, links in rows.fetchall() if _may_link(links, name))
        return [entry for entry in map(self.entry, near) if entry.links(name)]

    def find(self, id: str) -> Entry:
        """Only the exact id will do."""
        found = self.with_id(id.strip())
        if len(found) > 1:
            places = " and ".join(f"{entry.name} ({entry.scope})" for entry in found)
            raise MemobankError(f"{places} share the id {id!r}; change or delete one", exit_code=1)
        if not found:
            known = (entry.id for entry in self._select("substr(id, 1, 9) = ?", ascii(id)[:9]))
            raise MemobankError(
                f"no entry has the id {id!r}; {suggest(id, known, 'search for it')}", exit_code=1
            )
        return found[0]

    def text_index(self) -> TextIndex:
        def load(key: str) -> Text:
            entry = self.entry(key)
            topic = [paths.name(entry.name)[:-3]] * (entry.kind == FACT)
            return Text(entry.title, [*entry.tags, *entry.files, *topic], [("", entry.body)])

        index = TextIndex(self.cache, self._table)
        index.sync(
            self._revision, lambda: dict(self._db.execute(f"SELECT key, checksum FROM {self._table}")), load
        )
        return index

    def _select(self, condition: str, *values: str) -> Iterator[Entry]:
        query = (
            f"SELECT checksum, entry FROM {self._table} WHERE {condition} ORDER BY created DESC, rowid DESC"
        )
        with closing(self._db.execute(query, values)) as rows:
            for checksum, data in rows:
                if _checksum(data) != checksum:
                    raise self._db.DatabaseError("a cached entry is damaged")
                yield deserialize(data)

    def _refresh(self, scope: str, store: Repository | None) -> object:
        key = f"{self._table} of {scope}"
        known = self.cache.get(key, default=(None, None, {}, {}))
        top, commit, dirty, faults = known
        head = None if not store else store.git().head if self._at is None else self._at.get(scope)
        stamps = (
            {}
            if not store or self._at is not None
            else {n: _checksum(store.read(n)) for n in store.dirty if _holds_entries(n)}
        )
        now = (store and store.top, head, stamps)
        if now != known[:3]:
            names = None
            if store and store.top == top and commit and head:
                with suppress(MemobankError):  # a store that was replaced lacks that commit
                    names = {*dirty, *stamps, *(store.changes(commit, head) if commit != head else ())}
            if names is None:
                self._db.execute(f"DELETE FROM {self._table} WHERE key GLOB ?", (f"{scope} *",))
                names, faults = {*stamps, *(store.changes(None, head) if store and head else ())}, {}
            faults = {name: fault for name, fault in faults.items() if name not in names}
            if store:
                faults |= self._read_files(store, sorted(filter(_holds_entries, names)), head)
            self.cache.put(key, (*now, faults))
        self.faults += [
            paths.printable(f"{scope} store, {name}{fault}") for name, fault in sorted(faults.items())
        ]
        return now

    def _read_files(self, store: Repository, names: list[str], head: str | None) -> dict[str, str]:
        faults = {}
        with closing(store.git()) as git:
            read: Callable[[str], bytes | None] = store.read
            if self._at is not None:
                read = lambda name: git.read_blob(f"{head}:{name}") if "\n" not in name else None  # noqa: E731
            for name in progress.track(names, "reading memories", len(names)):
                file = f"{store.scope} {name!a}"
                self._db.execute(f"DELETE FROM {self._table} WHERE file = ?", (file,))
                try:
                    entries = _entries_in(data, store.scope, name) if (data := read(name)) is not None else []
                except MemobankError as error:
                    faults[name], entries = f":{error.line or 1}: {error}", []
                for number, entry in enumerate(entries):
                    frozen, links = serialize(entry), "\n".join(entry.files).encode(errors="replace").decode()
                    row = (
                        ascii(entry.id),
                        entry.kind,
                        ascii(entry.title),
                        entry.created,
                        links,
                        _checksum(frozen),
                    )
                    insert = f"INSERT INTO {self._table} VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
                    self._db.execute(insert, (f"{file} {number}", file, *row, frozen))
        return faults


def _holds_entries(name: str) -> bool:
    return is_entry_file(name) or is_fact_file(name)


def _entries_in(data: bytes, scope: str, name: str) -> list[Entry]:
    return [read_entry(data, scope, name)] if is_entry_file(name) else read_facts(decode(data), scope, name)


def _may_link(links: str, name: str) -> bool:
    return name == "." or name in links or any(name.startswith(link) for link in links.split("\n"))


def _checksum(data: bytes | None) -> str:
    return "" if data is None else f"{zlib.crc32(data):x} {len(data)}"
