"""The rules of some files, for a front end that words its own message."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memobank.checks.drift.freshness import Freshness
from memobank.corpus.roles import role_of
from memobank.model.document import Document
from memobank.model.finding import State
from memobank.model.rule import DocumentRules
from memobank.project import Workspace
from memobank.queries.moved_files import moved_file_notes
from memobank.rules.governing import content_of, governing_documents, rules_for
from memobank.support import paths
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.exports import current
else:
    current = LazyModule("memobank.exports.current")


class FileRules:
    def __init__(self, workspace: Workspace, files: Sequence[str]) -> None:
        catalog, checkouts, cache = workspace.catalog, workspace.checkouts, workspace.cache
        self._workspace = workspace
        self.files = files
        self.island = catalog.island
        self.has_checks = catalog.has_checks
        self._catalog = catalog
        self._cache = cache
        self._checkouts = checkouts

    def documents(self) -> list[Document]:
        """The documents that govern the files: the closest first, and the always-on ones last."""
        return governing_documents(self._catalog, self.files)

    def rules_in(self, document: Document) -> DocumentRules:
        return rules_for(self.files, document, self._catalog, self._cache)

    def content_of_files(self) -> str:
        return content_of(self.files, self.island.root)

    def imports_of(self, document: Document) -> list[str]:
        return self._catalog.imports_of(document)

    def names_for_clients(self, document: Document) -> list[str]:
        """The names by which a client may find it. None looks for `AGENTS.md` in another tool's folder."""
        roles = [role_of(path, self.island) for path in self._catalog.names(document)]
        return [paths.name(role.path) for role in roles if role and role.source == "agents-md"]

    @property
    def has_exports(self) -> bool:
        return bool(self._catalog.exports)

    def current_exports(self, document: Document, top: str) -> Iterator[str]:
        """The formats in which the repository at `top` has an up-to-date copy of the Restrictions."""
        return current.current_exports(document, top, self._catalog, self._cache)

    def unreadable_paths(self) -> list[str]:
        """The files that may hold rules, and that cannot be read. A missing shared slice is one."""
        missing = [each.root for each in self.island.slices if each.shared and not each.reachable]
        return list(dict.fromkeys([*missing, *(fault.path for fault in self._catalog.faults)]))

    def notes_on_moves(self, files: Sequence[str]) -> list[str]:
        return moved_file_notes(files, self._catalog, self._checkouts, self._cache)

    def freshness(self, documents: Sequence[Document]) -> dict[str, State]:
        """The agent waits for this at every read, so do not tell it that a rule file is fresh."""
        freshness = Freshness(self._workspace)
        return freshness.of(documents, self.files, quick=True)
