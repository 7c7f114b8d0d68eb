"""Changing what a document governs because of other files: imports, links, overrides and task lists."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping

from memobank.base.findings import Finding
from memobank.base.globs import Globs, Pattern, union
from memobank.base.text import short_name
from memobank.base.tuples import NamedTuple
from memobank.documents.citations import may_import
from memobank.documents.document import IMPORTED, MOST_IMPORT_HOPS, Document, Reference, Referenced, Relations
from memobank.documents.files import DocumentFiles
from memobank.documents.roles import role_of


class Links(NamedTuple):
    documents: dict[str, Document]  # those that linking has changed
    loads: dict[str, list[str]]  # for each rule file, all that it imports, directly or not
    referenced: Referenced  # the pages that the listing must hold for that
    problems: list[Finding]


def link(
    relations: Mapping[str, Relations], document_at: Callable[[str], Document | None], files: DocumentFiles
) -> Links:
    """`document_at` gives a document as it was parsed, before any linking."""
    linker = _Linker(relations, document_at, files)
    linker.add_files_of_tasks()
    overridden = linker.overridden()
    for path in relations:
        if path not in overridden:
            linker.follow_imports(path)
    linker.retire(overridden)
    for path in relations:
        linker.follow_links(path)
    return linker.result()


class _Linker:
    def __init__(
        self,
        relations: Mapping[str, Relations],
        document_at: Callable[[str], Document | None],
        files: DocumentFiles,
    ) -> None:
        self._relations = relations
        self._alone = document_at
        self._files = files
        self._real_paths = {name: real for real, names in files.listing.links.items() for name in names}
        self._changed: dict[str, Document] = {}
        self._loads: dict[str, list[str]] = {}
        self._imported: set[str] = set()
        self._linked: set[str] = set()
        self._problems: set[Finding] = set()

    def result(self) -> Links:
        documents = {}
        for path, document in self._changed.items():
            scope = (document.globs, document.always, document.status, document.source)
            documents[path] = document._replace(link_digest=short_name(repr(scope)))
        referenced = Referenced(tuple(sorted(self._imported)), tuple(sorted(self._linked)))
        return Links(documents, self._loads, referenced, sorted(self._problems))

    def add_files_of_tasks(self) -> None:
        """A feature's spec also governs the files that its plan and its tasks cite."""
        cited: dict[str, list[Pattern]] = defaultdict(list)
        works: dict[str, dict[str, None]] = defaultdict(dict)
        for relations in self._relations.values():
            cited[relations.work] += relations.cited.includes
            for name in relations.specs_of_work:
                works[self._real_paths.get(name, name)][relations.work] = None

        for path, own_works in works.items():
            spec = self._alone(path)
            if spec is None or not spec.governs_citations:
                continue  # its author has chosen its globs
            by_file = {pattern.prefix: pattern for pattern in spec.globs.includes}
            for work in own_works:
                for pattern in cited[work]:
                    by_file.setdefault(pattern.prefix, pattern)
            self._changed[path] = spec._replace(globs=Globs(tuple(by_file.values())))

    def overridden(self) -> set[str]:
        """List the overridden files. One that a symlink such as `CLAUDE.md` leads to is still loaded."""
        found = {relations.overrides for relations in self._relations.values() if relations.overrides}
        return found - self._files.listing.links.keys()

    def retire(self, overridden: set[str]) -> None:
        """Mark the overridden files as superseded, except those that another rule file imports."""
        for path in overridden.difference(*self._loads.values()):
            document = self._alone(path)
            if document:
                self._changed[path] = document._replace(status="superseded", always=False)

    def follow_imports(self, path: str) -> None:
        importer = self._alone(path)
        if (
            importer is None
            or importer.source == IMPORTED
            or not any(map(may_import, self._files.names(path)))
        ):
            return

        chains = {path: [path]}  # the shortest way to each page
        unvisited = deque([path])
        while unvisited:
            chain = chains[unvisited.popleft()]
            for line, page in self._imports_at_end_of(chain):
                if page in chain:
                    self._note_cycle(chain[chain.index(page) :], line)
                elif page not in chains:
                    chains[page] = [*chain, page]
                    unvisited.append(page)
                    self._extend(page, importer)
        if len(chains) > 1:
            self._loads[path] = list(chains)[1:]

    def _imports_at_end_of(self, chain: list[str]) -> Iterator[tuple[int, str]]:
        """Yield the line and the real path of each import that is a document."""
        for written in self._relations.get(chain[-1], Relations()).imports:
            if len(chain) > MOST_IMPORT_HOPS and written.pages[0] not in chain:
                self._note_depth(chain, written)
                continue
            self._imported.update(page for page in written.pages if not self._is_listed_anyway(page))
            page = self._document_of(written)
            if page:
                yield written.line, page.path

    def follow_links(self, path: str) -> None:
        """Offer each linked page on demand for the rule file's files, unless the page has its own globs."""
        rule_file = self._changed.get(path) or self._alone(path)
        if (
            not rule_file
            or not rule_file.is_live
            or not rule_file.is_rule_file
            or rule_file.governs_citations
        ):
            return
        for written in self._relations[path].links:
            self._linked.update(page for page in written.pages if not self._is_listed_anyway(page))
            alone = self._document_of(written)
            if alone is None or (alone.globs.includes and not alone.governs_citations):
                continue
            page = self._changed.get(alone.path, alone)
            if page.on_demand_for != rule_file.globs:
                files = union([page.on_demand_for, rule_file.globs])
                self._changed[page.path] = page._replace(on_demand_for=files)

    def _document_of(self, reference: Reference) -> Document | None:
        real_paths = [self._real_paths.get(page, page) for page in reference.pages]
        return next(filter(None, map(self._alone, real_paths)), None)

    def _is_listed_anyway(self, page: str) -> bool:
        """The usual import is of `AGENTS.md`, and needs no second listing."""
        role = role_of(page, self._files.registry) if may_import(page) else None
        return role is not None and role.files.activation is not None

    def _extend(self, path: str, importer: Document) -> None:
        """Let an imported page govern the importer's files.

        A spec or a record keeps its own globs. So does a scoped rule that an always-on file imports.
        """
        alone = self._alone(path)
        assert alone is not None
        is_rule_file = alone.is_rule_file and not alone.governs_citations
        if not (is_rule_file or alone.is_plain) or not alone.is_live or alone.always:
            return
        if importer.always and alone.globs.includes:
            return

        document = self._changed.get(path, alone)
        if document.globs != importer.globs:
            document = document._replace(globs=union([document.globs, importer.globs]))
        source = IMPORTED if alone.is_plain else alone.source
        self._changed[path] = document._replace(source=source, always=document.always or importer.always)

    def _note_cycle(self, cycle: list[str], line: int) -> None:
        way = " -> ".join(map(self._files.registry.shown, [*cycle, cycle[0]]))
        message = f"the imports go in a circle ({way}), so each file is read once; remove one import"
        self._problems.add(Finding("warning", "import-cycle", cycle[-1], line, message))

    def _note_depth(self, chain: list[str], written: Reference) -> None:
        first, last = (self._files.registry.shown(path) for path in (chain[0], written.pages[0]))
        cause = f"{last} is over {MOST_IMPORT_HOPS} imports away from {first}, so it is not loaded"
        message = f"{cause}; import it from {first} itself"
        self._problems.add(Finding("warning", "import-too-deep", chain[-1], written.line, message))
