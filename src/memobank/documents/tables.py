"""The catalog's tables: how they are kept in the cache, and brought up to date with a listing."""

import os
import zlib
from bisect import insort
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from memobank.base import cold_work, paths
from memobank.base.cache import Cache, CacheDamagedError
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Document, Reading, Referenced
from memobank.documents.files import DocumentFiles, Listing

# These map the path of a file to what it adds to the catalog.
PATHS = "paths"
PROBLEMS = "problems"
FAULTS = "faults"
TERMS = "terms"
WITH_CHECKS = "with checks"
ENTRIES = "entries"
EXPORTS = "exports"
RELATIONS = "relations"
TABLES_BY_FILE = (PATHS, PROBLEMS, FAULTS, TERMS, WITH_CHECKS, ENTRIES, EXPORTS, RELATIONS)
# These hold the results of `linking.py`, by path.
UNLINKED = "unlinked"  # the original of each document that it changed
LOADS = "loads"
LINK_PROBLEMS = "link problems"
# These map a key to the sorted paths of the documents that have it.
BY_ID = "by id"
BY_TAG = "by tag"
BY_HANDLE = "by handle"
BY_SUPERSEDED_ID = "by superseded id"
BY_PREFIX = "by prefix"
BY_DEMAND_PREFIX = "by prefix on demand"
BY_CITATION = "by citation"
BY_SPEC_PREFIX = "by prefix of a spec"
BY_CITED_NAME = "by cited name"  # for the records that govern what they cite: the file's name
# The documents themselves are spread over many tables, so that a look-up loads only a few of them.
DOCUMENT_TABLES = tuple(f"documents {number}" for number in range(128))

# Callers iterate over these, and the order must not depend on the order of past edits.
SORTED_TABLES = (*TABLES_BY_FILE, BY_ID, BY_TAG)

# The catalogs that the cache holds.
OF_DISK = "catalog of disk"
OF_GIT = "catalog of git"
BEFORE_CHANGE = "catalog before a change"

FAULT_CODES = ("unreadable", "repeated-key")

Rows = dict[str, Any]


class _Summary(NamedTuple):
    """What every call loads, before any table."""

    fingerprint: str = ""
    revision: str = ""
    referenced: Referenced = Referenced()
    filled: frozenset[str] = frozenset()  # the tables that have rows; only they are stored


class _InMemory(NamedTuple):
    """What a server keeps of the tables between calls."""

    revision: str
    listing: Listing
    loaded: dict[str, Rows]
    derived: dict[object, Any]


class CatalogTables:
    """The tables of one catalog. Each is loaded from the cache when it is first used."""

    def __init__(self, cache: Cache, name: str, summary: _Summary, loaded: dict[str, Rows]) -> None:
        self.revision = summary.revision  # new after every change
        self.referenced = summary.referenced
        self.filled = summary.filled
        self.derived: dict[object, Any] = {}  # the results of `Catalog.derived` for this revision
        self._cache = cache
        self._name = name
        self._loaded = loaded
        self._edited: set[str] = set()

    def rows(self, table: str) -> Rows:
        if table not in self._loaded:
            rows = self._cache.get(f"{self._name}: {table}") if table in self.filled else {}
            if rows is None:
                raise CacheDamagedError(f"the catalog's table {table!r} is gone")
            self._loaded[table] = rows
        return self._loaded[table]

    def document(self, path: str) -> Document:
        document: Document = self.rows(_table_of_document(path))[path]
        return document

    def add(self, path: str, reading: Reading) -> None:
        faults = tuple(problem for problem in reading.problems if problem.code in FAULT_CODES)
        if faults:
            self._edit(FAULTS)[path] = faults
        if reading.problems:
            self._edit(PROBLEMS)[path] = reading.problems
        if reading.terms:
            self._edit(TERMS)[path] = reading.terms
        if reading.has_checks:
            self._edit(WITH_CHECKS)[path] = True
        if reading.entries:
            self._edit(ENTRIES)[path] = reading.entries
        if reading.exported_spec:
            self._edit(EXPORTS)[path] = reading.exported_spec

        if reading.relations:
            self._edit(RELATIONS)[path] = reading.relations
        if reading.document:
            self._edit(PATHS)[path] = True
            self._index(reading.document)

    def remove(self, path: str) -> None:
        if path in self.rows(PATHS):
            self._unindex(path)
        for table in (*TABLES_BY_FILE, UNLINKED):
            if path in self.rows(table):
                del self._edit(table)[path]

    def link(self, files: DocumentFiles) -> None:
        """Work out again what documents govern because of other files."""
        if not any(map(self.rows, (RELATIONS, UNLINKED, LOADS, LINK_PROBLEMS))):
            self.referenced = Referenced()
            return

        from memobank.documents.linking import link  # most calls have nothing to link

        links = link(dict(sorted(self.rows(RELATIONS).items())), self._unlinked, files)
        unlinked = {path: self._unlinked(path) for path in links.documents}
        for path, document in (self.rows(UNLINKED) | links.documents).items():
            if document != self.document(path):
                self._unindex(path)
                self._index(document)

        problems: Rows = {}
        for problem in links.problems:
            problems.setdefault(problem.path, []).append(problem)
        for table, rows in ((UNLINKED, unlinked), (LOADS, links.loads), (LINK_PROBLEMS, problems)):
            self._loaded[table] = rows
            self._edited.add(table)
        self.referenced = links.referenced

    def _unlinked(self, path: str) -> Document | None:
        if path not in self.rows(PATHS):
            return None
        return self.rows(UNLINKED).get(path) or self.document(path)

    def _index(self, document: Document) -> None:
        self._edit(_table_of_document(document.path))[document.path] = document
        for table, key in set(_keys_of(document)):
            insort(self._edit(table).setdefault(key, []), document.path)

    def _unindex(self, path: str) -> None:
        document = self._edit(_table_of_document(path)).pop(path)
        for table, key in set(_keys_of(document)):
            rows = self._edit(table)
            rows[key].remove(path)
            if not rows[key]:
                del rows[key]

    def sort(self) -> None:
        for table in self._edited.intersection(SORTED_TABLES):
            self._loaded[table] = dict(sorted(self._loaded[table].items()))

    def save(self) -> None:
        self.revision = os.urandom(8).hex()
        self.filled = (self.filled - self._edited).union(filter(self._loaded.get, self._edited))
        for table in self._edited & self.filled:
            self._cache.put(f"{self._name}: {table}", self._loaded[table])
        self._edited.clear()

    def _edit(self, table: str) -> Rows:
        self._edited.add(table)
        return self.rows(table)


def load_tables(files: DocumentFiles, name: str) -> CatalogTables:
    """Give the tables for a listing. Only the files that have changed since the last listing are read."""
    cache = files.cache
    summary: _Summary = cache.get(name, default=_Summary())
    # Taken out while we work, so that a failure leaves no half-edited tables behind.
    in_memory: _InMemory | None = cache.in_memory.pop(name, None)

    loaded: dict[str, Rows] = {}
    if summary.fingerprint != files.registry.fingerprint:
        known = None
    elif in_memory and in_memory.revision == summary.revision:
        known = in_memory.listing
        loaded = in_memory.loaded
    else:
        known = cache.get(f"{name}: listing")

    tables = CatalogTables(cache, name, summary if known else _Summary(), loaded)
    listing = files.listing
    if known != listing:
        listing = _update(tables, files, known)
        if known != listing:
            tables.save()
            cache.put(f"{name}: listing", listing)
            summary = _Summary(files.registry.fingerprint, tables.revision, tables.referenced, tables.filled)
            cache.put(name, summary)

    if in_memory and in_memory.revision == tables.revision:
        tables.derived = in_memory.derived
    cache.in_memory[name] = _InMemory(tables.revision, listing, loaded, tables.derived)
    return tables


def referenced_last_time(cache: Cache, name: str) -> Referenced:
    """Give the pages that rule files led to at the last call. They most likely still do."""
    summary: _Summary = cache.get(name, default=_Summary())
    return summary.referenced


def has_tables(cache: Cache) -> bool:
    """Whether the documents on disk have been read before."""
    return cache.get(OF_DISK) is not None


def _update(tables: CatalogTables, files: DocumentFiles, known: Listing | None) -> Listing:
    """Read the changed files into the tables, and give the listing that the tables now stand for."""
    known = known or Listing({}, {}, {})
    listing = files.listing
    changed = _changed_keys(known.stamps, listing.stamps)
    changed |= _changed_keys(known.links, listing.links)
    changed |= _changed_keys(known.refused, listing.refused)
    for before, now in zip(known.referenced, listing.referenced, strict=True):
        came_or_went = set(before).symmetric_difference(now)
        changed |= came_or_went
        changed.update(real for real, names in listing.links.items() if came_or_went & set(names))

    for path in changed:
        tables.remove(path)
    listed = sorted(path for path in changed if path in listing.stamps or path in listing.refused)
    readings = cold_work.map_items(partial(_read, files), listed, files.cache, "reading documents")
    stamps = dict(listing.stamps)
    for path, (reading, has_failed) in zip(listed, readings, strict=True):
        tables.add(path, reading)
        if has_failed:
            stamps[path] = None  # try again next time: a fetch brings content, and leaves the stamp alone

    tables.link(files)
    tables.sort()
    return listing._replace(stamps=stamps)


def _read(files: DocumentFiles, path: str) -> tuple[Reading, bool]:
    """Give what the tables need of a file, and whether its bytes were out of reach."""
    try:
        return files.read_now(path)._replace(content=None), False
    except OSError as error:
        return files.refusal(path, f"the file cannot be read ({error.strerror}); check it"), True


def _changed_keys(before: Mapping[str, object], now: Mapping[str, object]) -> set[str]:
    removed = before.keys() - now.keys()
    added_or_changed = {key for key, value in now.items() if before.get(key) != value}
    return removed | added_or_changed


def _table_of_document(path: str) -> str:
    checksum = zlib.crc32(path.encode(errors="surrogatepass"))
    return DOCUMENT_TABLES[checksum % len(DOCUMENT_TABLES)]


def _keys_of(document: Document) -> Iterator[tuple[str, str]]:
    """Yield each table that finds the document, with the key that finds it there."""
    yield BY_ID, document.id
    for tag in document.tags:
        yield BY_TAG, tag.casefold()
    for handle in document.handles:
        yield BY_HANDLE, handle.id
        if handle.key == "supersedes" and document.is_live and document.status == "active":
            yield BY_SUPERSEDED_ID, handle.id

    if document.is_live:
        for prefix in document.globs.prefixes():
            yield BY_PREFIX, prefix
            if document.governs_citations:
                yield BY_CITED_NAME, paths.name(prefix)
            elif not document.is_rule_file and not document.shared:
                yield BY_SPEC_PREFIX, prefix
        for prefix in document.on_demand_for.prefixes():
            yield BY_DEMAND_PREFIX, prefix
        for path in document.maybe_cited_paths:
            yield BY_CITATION, path
