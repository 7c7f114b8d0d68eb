"""The corpus at one moment, indexed for look-up. Only the files that changed since last time are read."""

import os
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from memobank.corpus.citations import Citation
from memobank.corpus.discovery import Listing
from memobank.corpus.formats import LOOSE, Role, role_of
from memobank.corpus.island import Island
from memobank.corpus.markdown import Outline, outline
from memobank.git.repo import blob_id
from memobank.model.document import Content, Document, Reading, Term
from memobank.model.finding import Finding
from memobank.support import paths, progress
from memobank.support.cache import MISSING, Cache, CacheDamagedError
from memobank.support.errors import MemobankError, suggest
from memobank.support.globs import Pattern

ReadFile = Callable[[str], bytes]
SHELVES = 128  # the documents are spread over this many tables, so that a look-up loads few of them
TABLES = (
    *("paths", "problems", "faults", "terms", "by_id", "by_prefix", "by_citation", "by_tag", "by_handle"),
    *(f"documents {n}" for n in range(SHELVES)),
)
FAULT_CODES = ("unreadable", "repeated-key")


class Match(NamedTuple):
    document: Document
    pattern: Pattern


class Catalog:
    def __init__(
        self, island: Island, cache: Cache, listing: Listing, read: ReadFile, *, in_git: bool
    ) -> None:
        self.island, self._cache, self._listing = island, cache, listing
        self._read, self._in_git = read, in_git
        self.settings_digest = zlib.crc32(island.fingerprint.encode())
        self._key = "catalog of git" if in_git else "catalog of disk"
        self._edited: set[str] = set()
        self._tables: dict[str, dict[str, Any]]
        settings, self.revision = cache.get(self._key, default=(None, ""))
        in_memory, known, self._tables = cache.in_memory.pop(self._key, (None, None, {}))
        if settings != self.settings_digest:
            known, self._tables = None, {name: {} for name in TABLES}
            self._edited.update(TABLES)
        elif in_memory != self.revision:
            known, self._tables = cache.get(f"{self._key}: listing"), {}
        if known != listing:
            self._update(known or Listing({}, {}, {}))
            self.revision = os.urandom(8).hex()
            for name in self._edited:
                cache.put(f"{self._key}: {name}", self._tables[name])
            cache.put(f"{self._key}: listing", listing)
            cache.put(self._key, (self.settings_digest, self.revision))
        cache.in_memory[self._key] = self.revision, listing, self._tables

    def __iter__(self) -> Iterator[Document]:
        return map(self.document, sorted(self._table("paths")))

    def __contains__(self, path: str) -> bool:
        return path in self._table("paths")

    @property
    def paths(self) -> Collection[str]:
        return self._table("paths").keys()

    @property
    def ids(self) -> dict[str, list[str]]:
        """The paths of the documents that have each id."""
        return self._table("by_id")

    @property
    def problems(self) -> dict[str, tuple[Finding, ...]]:
        """What is wrong with each file, taken alone."""
        return self._table("problems")

    @property
    def faults(self) -> list[Finding]:
        """The problems that may keep a rule out of an answer."""
        return sorted(problem for problems in self._table("faults").values() for problem in problems)

    @property
    def terms(self) -> list[Term]:
        return [term for _, terms in sorted(self._table("terms").items()) for term in terms]

    @property
    def tags(self) -> Iterable[str]:
        return self._table("by_tag").keys()

    def document(self, path: str) -> Document:
        document: Document = self._table(_shelf(path))[path]
        return document

    def version(self, path: str, blob: object) -> object:
        """All that decides how a file reads."""
        return blob, self.settings_digest, self._listing.links.get(path)

    def names(self, document: Document) -> list[str]:
        """Its path, and those of the symlinks that lead to it."""
        return [document.path, *self._listing.links.get(document.path, ())]

    def content(self, document: Document) -> Content:
        reading = self._cache.get(f"reading {document.path}", self.version(document.path, document.blob))
        content: Content | None = (reading or self._reading(document.path)).content
        return content or Content({}, {}, "", 1)

    def outline(self, document: Document) -> Outline:
        def parse() -> Outline:
            content = self.content(document)
            return outline(content.body, content.body_line, document.title)

        return self._cache.remember(f"outline {document.path}", (document.blob, document.title), parse)

    def citations(self, document: Document) -> list[Citation]:
        def parse() -> list[Citation]:
            from memobank.corpus.reading import exact_citations

            return exact_citations(document, self.content(document), self.island)

        return self._cache.remember(
            f"citations {document.path}", self.version(document.path, document.blob), parse
        )

    def raw(self, document: Document) -> bytes | None:
        try:
            return self._read(document.path)
        except OSError:
            return None

    def with_id(self, id: str) -> list[Document]:
        return self._lookup("by_id", [id])

    def tagged(self, tag: str) -> list[Document]:
        return self._lookup("by_tag", [tag.casefold()])

    def referring_to(self, ids: Iterable[str]) -> list[Document]:
        return self._lookup("by_handle", ids)

    def citing(self, files: Iterable[str]) -> list[Document]:
        """The live documents that may cite one of these files, or a folder above it."""
        return self._lookup("by_citation", {step for path in files for step in paths.lineage(path)})

    def at(self, path: str) -> list[Document]:
        """The live documents with a glob that starts at exactly this path."""
        return self._lookup("by_prefix", [path]) if path in self._table("by_prefix") else []

    def near(self, files: Iterable[str]) -> list[Document]:
        """The live documents with a glob that starts at or above one of these paths."""
        return self._lookup("by_prefix", {step for path in files for step in paths.lineage(path)})

    def governing(self, path: str) -> list[Match]:
        """Closest first, and always-on rules last."""
        matches = [
            Match(document, pattern)
            for document in self.near([path])
            if (pattern := document.globs.best(path))
            and (not document.governs_citations or (pattern.prefix == path and os.path.isfile(path)))
        ]
        matches.sort(key=lambda match: match.document.id)
        matches.sort(
            key=lambda match: (not match.document.always, match.pattern.closeness(path)), reverse=True
        )
        return matches

    def find(self, name: str) -> Document:
        """By id, `kind:id` or path."""
        name = name.strip()
        kind, _, id = name.partition(":")
        found = self.with_id(name) or [doc for doc in self.with_id(id.strip()) if doc.kind == kind.lower()]
        if len(found) > 1:
            places = " and ".join(self.island.shown(document.path) for document in found)
            raise MemobankError(f"{places} share the id {name!r}; ask by path, and rename one", exit_code=1)
        if found:
            return found[0]
        path = self.island.path(name.replace("\0", ""))
        if path in self:
            return self.document(path)
        for fault in self.faults:
            if path == fault.path or paths.name(fault.path).rpartition(".")[0] in (name, id):
                raise MemobankError(f"{self.island.shown(fault.path)}: {fault.message}", exit_code=1)
        advice = suggest(id or name, self.ids, otherwise="list the documents to see the ids")
        raise MemobankError(f"no document has the id {name!r}; {advice}", exit_code=1)

    def _table(self, name: str) -> dict[str, Any]:
        if name not in self._tables:
            self._tables[name] = self._cache.get(f"{self._key}: {name}", default=MISSING)
            if self._tables[name] is MISSING:
                raise CacheDamagedError("a table of the catalog is gone")
        return self._tables[name]

    def _edit(self, name: str) -> dict[str, Any]:
        self._edited.add(name)
        return self._table(name)

    def _lookup(self, table: str, keys: Iterable[str]) -> list[Document]:
        index = self._table(table)
        return [self.document(path) for path in sorted({path for key in keys for path in index.get(key, ())})]

    def _update(self, known: Listing) -> None:
        changed: set[str] = set()
        for before, now in zip(known, self._listing, strict=True):
            assert isinstance(before, dict)
            assert isinstance(now, dict)
            changed |= before.keys() - now.keys()
            changed.update(path for path, value in now.items() if before.get(path) != value)
        for path in progress.track(sorted(changed), "reading documents", len(changed)):
            self._remove(path)
            if path in self._listing.stamps or path in self._listing.refused:
                self._add(path, self._reading(path))

    def _remove(self, path: str) -> None:
        if path in self:
            for table, key in _index_keys(self.document(path)):
                self._edit(table)[key].remove(path)
                if not self._edit(table)[key]:
                    del self._edit(table)[key]
        for table in ("paths", _shelf(path), "problems", "faults", "terms"):
            self._edit(table).pop(path, None)

    def _add(self, path: str, reading: Reading) -> None:
        faults = tuple(problem for problem in reading.problems if problem.code in FAULT_CODES)
        for table, rows in (("problems", reading.problems), ("faults", faults), ("terms", reading.terms)):
            if rows:
                self._edit(table)[path] = rows
        if reading.document:
            self._edit("paths")[path] = True
            self._edit(_shelf(path))[path] = reading.document
            for table, key in _index_keys(reading.document):
                self._edit(table).setdefault(key, []).append(path)

    def _roles(self, path: str) -> list[Role]:
        names = [path, *self._listing.links.get(path, ())]
        roles = [role for name in names if (role := role_of(name, self.island))]
        return sorted(roles, key=lambda role: role.format.source == LOOSE or bool(role.format.unread))

    def _reading(self, path: str) -> Reading:
        if reason := self._listing.refused.get(path):
            return _refusal(path, reason, role_of(path, self.island) or role_of(f"{path}/a.md", self.island))
        if not (roles := self._roles(path)):
            return Reading()
        key, stamp = f"reading {path}", self._listing.stamps[path]
        if self._in_git and (known := self._cache.get(key, self.version(path, stamp))):
            return Reading(*known)
        try:
            data = self._read(path)
        except OSError as error:
            return _refusal(path, f"the file cannot be read ({error.strerror}); check it", roles[0])
        blob = str(stamp) if self._in_git else blob_id(data)

        def parse() -> Reading:
            from memobank.corpus.reading import read_file

            return read_file(path, data, blob, roles, self.island)

        return self._cache.remember(key, self.version(path, blob), parse)


def _refusal(path: str, reason: str, role: Role | None) -> Reading:
    from memobank.corpus.reading import unreadable

    return unreadable(path, role, reason) if role and role.format.source != LOOSE else Reading()


def _shelf(path: str) -> str:
    return f"documents {zlib.crc32(path.encode(errors='surrogatepass')) % SHELVES}"


def _index_keys(document: Document) -> set[tuple[str, str]]:
    keys = {("by_id", document.id)}
    keys.update(("by_tag", tag.casefold()) for tag in document.tags)
    keys.update(("by_handle", handle.id) for handle in document.handles)
    if document.is_live:
        keys.update(("by_prefix", prefix) for prefix in document.globs.prefixes())
        keys.update(("by_citation", path) for path in document.maybe_cited_paths)
    return keys
