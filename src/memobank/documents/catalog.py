"""The catalog: a project's documents at one moment, and the ways to look one up."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.errors import MemobankError, suggest
from memobank.base.findings import Finding
from memobank.base.globs import Closeness, Pattern
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.documents import tables
from memobank.documents.document import MOST_IMPORT_HOPS, Content, Document, Entry, Reading, Referenced, Term
from memobank.documents.files import DocumentFiles, FileVersion
from memobank.documents.roles import paths_and_folders
from memobank.documents.tables import CatalogTables, load_tables, referenced_last_time

if TYPE_CHECKING:
    from memobank.documents.citations import Citation
    from memobank.documents.markdown import Outline
    from memobank.documents.registry import Registry
    from memobank.git.snapshot import Snapshot

T = TypeVar("T")

# Lists the files that may be documents, including the given pages that rule files import or link to.
ListFiles = Callable[[Referenced], DocumentFiles]
# Gives the paths that a file had before, the latest first.
FormerPaths = Callable[[str, "Catalog"], Sequence[str]]


def load_catalog(list_files: ListFiles, cache: Cache, former_paths: FormerPaths, name: str) -> Catalog:
    """Bring the cached catalog up to date.

    The cache holds one catalog of each name. Once that is loaded again, do not use the old one.
    """
    files = list_files(referenced_last_time(cache, name))
    catalog_tables = load_tables(files, name)
    # Reading a page can reveal more imports and links, so list again until no new page turns up.
    for _ in range(MOST_IMPORT_HOPS + 2):
        if catalog_tables.referenced == files.listing.referenced:
            break
        files = list_files(catalog_tables.referenced)
        catalog_tables = load_tables(files, name)
    return Catalog(files, catalog_tables, former_paths)


class Match(NamedTuple):
    """A document that governs a file, with its closest pattern."""

    document: Document
    pattern: Pattern


class Catalog:
    """The documents of one listing.

    All that it says about a document describes the bytes of `document.blob`, even if the file has changed.
    """

    def __init__(
        self, files: DocumentFiles, catalog_tables: CatalogTables, former_paths: FormerPaths
    ) -> None:
        self.registry = files.registry
        self.revision = catalog_tables.revision  # changes whenever a document does
        self.cache = files.cache
        self._files = files
        self._tables = catalog_tables
        self._former_paths = former_paths

    def __repr__(self) -> str:
        return f"Catalog({self.revision})"

    def before(
        self,
        registry: Registry,
        blobs: Mapping[str, str | None],
        symlinks: Mapping[str, str],
        snapshot: Snapshot,
    ) -> Catalog:
        """Load a catalog of git as it was before a change.

        `blobs` has the earlier version of each changed file, and `symlinks` where each changed link led.
        """
        list_files = partial(self._files.before, registry, blobs, symlinks, snapshot)
        return load_catalog(list_files, self.cache, self._former_paths, tables.BEFORE_CHANGE)

    def derived(self, function: Callable[[Catalog], T]) -> T:
        """Call a pure function of the whole catalog. Its result is cached until any document changes."""
        key = (function, repr(self))  # a subclass may show other documents from the same tables
        if key not in self._tables.derived:
            self._tables.derived[key] = self.cache.call(function, self)
        result: T = self._tables.derived[key]
        return result

    def __iter__(self) -> Iterator[Document]:
        """Go through the documents in the order of their paths."""
        return map(self._tables.document, self.paths)

    def __contains__(self, path: str) -> bool:
        return path in self._tables.rows(tables.PATHS)

    @property
    def paths(self) -> Collection[str]:
        return self._tables.rows(tables.PATHS).keys()

    @property
    def listed_files(self) -> Collection[str]:
        """Every file that was looked at, whether or not it turned out to be a document."""
        return self._files.listing.stamps.keys()

    @property
    def ids(self) -> dict[str, list[str]]:
        """For each id, the paths of the documents that have it."""
        return self._tables.rows(tables.BY_ID)

    @property
    def tags(self) -> Iterable[str]:
        return self._tables.rows(tables.BY_TAG).keys()

    @property
    def has_specs_with_globs(self) -> bool:
        return tables.BY_SPEC_PREFIX in self._tables.filled

    def spec_glob_starts(self) -> Iterator[str]:
        """Yield the literal paths at which the globs of the project's own live specs start."""
        yield from self._tables.rows(tables.BY_SPEC_PREFIX)

    @property
    def problems(self) -> dict[str, tuple[Finding, ...]]:
        """For each file, what is wrong with it or with its imports."""
        problems = dict(self._tables.rows(tables.PROBLEMS))
        for path, of_imports in self._tables.rows(tables.LINK_PROBLEMS).items():
            problems[path] = (*problems.get(path, ()), *of_imports)
        return problems

    @property
    def ignored_files(self) -> Collection[str]:
        """The files that may be documents, and that git ignores or that lie in another repository."""
        return self._files.listing.hidden

    @property
    def imported(self) -> Sequence[str]:
        """The pages that rule files import, whether or not they are there."""
        return self._files.listing.referenced.imported

    @property
    def faults(self) -> list[Finding]:
        """The problems that may keep a rule out of an answer."""
        faults: list[Finding] = []
        for faults_of_file in self._tables.rows(tables.FAULTS).values():
            faults += faults_of_file
        return sorted(faults)

    @property
    def terms(self) -> list[Term]:
        terms: list[Term] = []
        for terms_of_file in self._tables.rows(tables.TERMS).values():
            terms += terms_of_file
        # The project's own definition wins over a shared one, and over another tool's glossary.
        is_shared = self.registry.is_shared
        own = {term.term.casefold() for term in terms if term.is_ours and not is_shared(term.path)}
        return [
            term
            for term in terms
            if (term.is_ours and not is_shared(term.path)) or term.term.casefold() not in own
        ]

    @property
    def exports(self) -> dict[str, str]:
        """For each file that `export` wrote, the id of its spec. Such a file is not a document."""
        return self._tables.rows(tables.EXPORTS)

    @property
    def has_checks(self) -> bool:
        return tables.WITH_CHECKS in self._tables.filled

    @property
    def has_checks_files(self) -> bool:
        return tables.ENTRIES in self._tables.filled

    @property
    def entries(self) -> list[Entry]:
        """The entries of all the checks files."""
        return [entry for entries in self._tables.rows(tables.ENTRIES).values() for entry in entries]

    def is_checks_file(self, path: str) -> bool:
        """Judge by the path alone. The file need not exist."""
        return bool(self._files.checks_base(path))

    def with_checks(self) -> list[Document]:
        """List the documents in force that hold a check."""
        documents = [self.document(path) for path in self._tables.rows(tables.WITH_CHECKS) if path in self]
        return [document for document in documents if self.is_in_force(document)]

    def unreadable_with_checks(self) -> list[Finding]:
        """List the faults of the unreadable files that seem to hold a check."""
        with_checks = self._tables.rows(tables.WITH_CHECKS)
        return [fault for fault in self.faults if fault.path in with_checks and fault.path not in self]

    def document(self, path: str) -> Document:
        return self._tables.document(path)

    def version(self, path: str, blob: object) -> object:
        """Give every input of parsing a file, for use in a cache key."""
        return self._files.version(path, blob)

    def at_name(self, path: str) -> Document | None:
        """Find the document at a path, which may lead to it through a symlink."""
        behind_links = (real for real, names in self._files.listing.links.items() if path in names)
        real = path if path in self else next(behind_links, "")
        return self.document(real) if real in self else None

    def names_at(self, path: str) -> list[str]:
        """List a file's real path, and the paths that lead to it through symlinks."""
        return self._files.names(path)

    def imports_of(self, document: Document) -> list[str]:
        """List the documents that a rule file imports, directly or not."""
        found: list[str] = self._tables.rows(tables.LOADS).get(document.path, [])
        return found

    def has_role(self, path: str) -> bool:
        """Whether a file at this path is read at all. It need not exist."""
        return bool(self._files.roles(path))

    def may_be_document(self, path: str) -> bool:
        """Whether a file at this path is read, and as more than an ordinary file. It need not exist."""
        return any(not role.is_ordinary_file for role in self._files.roles(path))

    def read_version(self, path: str, blob: str, data: bytes) -> Reading:
        """Read a version of a file that the catalog need not hold, such as the one before a change."""
        return FileVersion(self._files, path, blob, data=data).reading()

    def content(self, document: Document) -> Content:
        return FileVersion(self._files, document.path, document.blob).content()

    def outline(self, document: Document) -> Outline:
        return FileVersion(self._files, document.path, document.blob).outline(document.title)

    def citations(self, document: Document) -> list[Citation]:
        return FileVersion(self._files, document.path, document.blob).citations()

    def raw(self, document: Document) -> bytes | None:
        """Read the document's bytes. Gives None if the file no longer holds them."""
        try:
            return self._files.bytes_of(document.path, document.blob)
        except OSError:
            self._files.cache.note_failed_read()
            return None

    def with_id(self, id: str) -> list[Document]:
        """List the documents with this id. If the project has its own, shared ones are left out."""
        documents = self._look_up(tables.BY_ID, [id])
        return [document for document in documents if not document.shared] or documents

    def namesakes(self, document: Document) -> list[Document]:
        """List the others with the same id. Plain pages and overridden shared ones do not count.

        Within a slice, `Auth` and `auth` are the same id, since their lock files would collide on many disks.
        """
        spellings = self._ids_by_lower_case[document.id.lower()]
        if len(spellings) == len(self.ids[document.id]) == 1:
            return []
        others = [other for other in self._look_up(tables.BY_ID, spellings) if other.path != document.path]
        others = [each for each in others if each.id == document.id or each.slice_name == document.slice_name]
        return [other for other in others if other.shared == document.shared and not other.is_plain]

    @cached_property
    def _ids_by_lower_case(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for id in self.ids:
            spellings.setdefault(id.lower(), []).append(id)
        return spellings

    def tagged(self, tag: str) -> list[Document]:
        return self._look_up(tables.BY_TAG, [tag.casefold()])

    def referring_to(self, ids: Iterable[str]) -> list[Document]:
        """List the documents with a handle that names one of these ids."""
        return self._look_up(tables.BY_HANDLE, ids)

    def is_in_force(self, document: Document) -> bool:
        """Whether a document governs. Whatever its status, it does not once an active one supersedes it."""
        return document.is_live and not self.successors(document) and not self._is_hidden(document)

    def _is_hidden(self, document: Document) -> bool:
        if not document.shared:
            return False
        return any(own.is_live and not own.shared and not own.is_plain for own in self.with_id(document.id))

    def in_force(self) -> list[Document]:
        return [document for document in self if self.is_in_force(document)]

    def with_rules(self) -> list[Document]:
        """List the documents whose rules are the project's. A skill or a linked page counts if it governs."""
        return [each for each in self.in_force() if each.globs.includes or not each.is_ordinary_file]

    def successors(self, document: Document) -> list[Document]:
        """List the active documents that supersede this one.

        Documents that supersede each other in a circle all stay in force, or their rules would vanish.
        """
        direct = self._naming_as_superseded(document)
        return [successor for successor in direct if not self._leads_back(successor, document)]

    def _naming_as_superseded(self, document: Document) -> list[Document]:
        if document.id not in self._tables.rows(tables.BY_SUPERSEDED_ID):
            return []
        return [
            other
            for other in self._look_up(tables.BY_SUPERSEDED_ID, [document.id])
            if other.supersedes(document) and (document.shared or not other.shared)
        ]

    def _leads_back(self, start: Document, goal: Document) -> bool:
        """Whether `goal` supersedes `start`, directly or through others."""
        seen = {start.path}
        unvisited = [start]
        while unvisited:
            for successor in self._naming_as_superseded(unvisited.pop()):
                if successor.path not in seen:
                    seen.add(successor.path)
                    unvisited.append(successor)
        return goal.path in seen

    def citing(self, files: Iterable[str]) -> list[Document]:
        """List the documents in force that may cite one of these files, or a folder above it."""
        return self._look_up_in_force(tables.BY_CITATION, paths_and_folders(files))

    def at(self, path: str) -> list[Document]:
        """List the documents in force with a glob that starts at exactly this path."""
        if path not in self._tables.rows(tables.BY_PREFIX):
            return []
        return self._look_up_in_force(tables.BY_PREFIX, [path])

    def near(self, files: Iterable[str]) -> list[Document]:
        """List the documents in force with a glob that starts at or above one of these paths."""
        return self._look_up_in_force(tables.BY_PREFIX, paths_and_folders(files))

    def governing(self, path: str) -> list[Match]:
        """List the documents that govern a file, the closest first. Shared and always-on ones come last."""
        matches = []
        for document in self.near([path]):
            pattern = document.globs.best(path)
            if pattern is None:
                continue
            if document.governs_citations and not _is_cited_file(path, pattern, document):
                continue
            matches.append(Match(document, pattern))
        matches += self._citing_former_path(path, {match.document.path for match in matches})

        def precedence(match: Match) -> tuple[bool, bool, Closeness]:
            return not match.document.always, not match.document.shared, match.pattern.closeness(path)

        matches.sort(key=lambda match: match.document.id)
        matches.sort(key=precedence, reverse=True)
        return matches

    def on_demand(self, path: str) -> list[Document]:
        """List the documents that do not govern a file, and whose rules may still bear on it.

        Teams copy a skill for each client, so of several with the same bytes only the first is listed.
        """
        candidates = self._look_up_in_force(tables.BY_DEMAND_PREFIX, paths.lineage(path))
        governing = {match.document.blob for match in self.governing(path)} if candidates else set()
        by_blob: dict[str, Document] = {}
        for document in candidates:
            if document.blob not in governing and document.on_demand_for.matches(path):
                by_blob.setdefault(document.blob, document)
        return list(by_blob.values())

    def cited_as(self, name: str) -> list[str]:
        """List the files with this name that records cite."""
        records = self._look_up_in_force(tables.BY_CITED_NAME, [name])
        return [path for record in records for path in record.globs.prefixes() if paths.name(path) == name]

    def _citing_former_path(self, path: str, governing: set[str]) -> list[Match]:
        """Find the records that cite a file by an earlier path. Nobody updates an ADR when a file moves."""
        if tables.BY_CITED_NAME not in self._tables.filled or not os.path.isfile(path):
            return []
        matches: dict[str, Match] = {}
        for former in self._former_paths(path, self):
            for record in [] if os.path.lexists(former) else self.at(former):
                pattern = record.globs.best(former)
                if pattern and record.governs_citations and record.path not in governing:
                    matches.setdefault(record.path, Match(record, pattern._replace(prefix=path)))
        return list(matches.values())

    def find(self, name: str) -> Document:
        """Find a document by its id, by `kind:id` or by its path. The error says why there is none."""
        name = name.strip()
        kind, _, id_after_kind = name.partition(":")
        found = self.with_id(name)
        if not found:
            of_any_kind = self.with_id(id_after_kind.strip())
            found = [document for document in of_any_kind if document.kind == kind.lower()]

        found = [document for document in found if not document.is_plain] or found
        if len(found) > 1:
            files = " and ".join(self._shown(document.path) for document in found)
            raise MemobankError(f"{files} share the id {name!r}; ask by path, and rename one", exit_code=1)
        if found:
            return found[0]

        path = self.registry.path(name.replace("\0", ""))
        if path in self:
            return self.document(path)
        raise MemobankError(self._why_not_found(name, id_after_kind, path), exit_code=1)

    def _why_not_found(self, name: str, id_after_kind: str, path: str) -> str:
        for fault in self.faults:
            stem = paths.name(fault.path).rpartition(".")[0]
            if fault.path == path or (stem and stem in (name, id_after_kind)):
                return f"{self._shown(fault.path)}: {fault.message}"

        advice = suggest(id_after_kind or name, self.ids, otherwise="list the documents to see the ids")
        return f"no document has the id {name!r}; {advice}"

    def _shown(self, path: str) -> str:
        return one_line(self.registry.shown(path))

    def _look_up_in_force(self, table: str, keys: Iterable[str]) -> list[Document]:
        return [document for document in self._look_up(table, keys) if self.is_in_force(document)]

    def _look_up(self, table: str, keys: Iterable[str]) -> list[Document]:
        rows = self._tables.rows(table)
        found: set[str] = set()
        for key in keys:
            if key in rows:
                found.update(rows[key])
        return [self._tables.document(path) for path in sorted(found)]


def _is_cited_file(path: str, citation: Pattern, record: Document) -> bool:
    """A record that cites a folder, or a file that is gone, does not govern it."""
    if citation.prefix != path or not os.path.isfile(path):
        return False
    # A package's record means the package's own file, if there is one.
    slice_root, package = record.bases
    in_package = paths.join(package, citation.typed)
    is_second_choice = path != in_package and path == paths.join(slice_root, citation.typed)
    return not (is_second_choice and os.path.isfile(in_package))


class DocumentText:
    """One document's text, to pass to a cached function. Its `repr` covers every input of parsing it."""

    def __init__(self, document: Document, catalog: Catalog) -> None:
        self.document = document
        self.registry = catalog.registry
        self._catalog = catalog

    def __repr__(self) -> str:
        document = self.document
        version = self._catalog.version(document.path, document.blob)
        return repr((document.path, version, document.link_digest))

    def names(self) -> list[str]:
        """The document's path, and the paths that lead to it through symlinks."""
        return self._catalog.names_at(self.document.path)

    def content(self) -> Content:
        return self._content

    @cached_property
    def _content(self) -> Content:
        return self._catalog.content(self.document)

    def outline(self) -> Outline:
        return self._catalog.outline(self.document)

    def citations(self) -> list[Citation]:
        return self._catalog.citations(self.document)

    def raw(self) -> bytes | None:
        """The result is None if the file has been edited since it was listed."""
        return self._catalog.raw(self.document)
