"""The rules of some files, for a front end that packs them by itself."""

from collections.abc import Sequence

from memobank.checks.drift.freshness import Freshness
from memobank.corpus.catalog import Catalog
from memobank.model.document import Document
from memobank.model.finding import State
from memobank.model.rule import Rule
from memobank.rules.governing import governing_documents, rules_of


class FileRules:
    def __init__(self, files: Sequence[str], catalog: Catalog, freshness: Freshness) -> None:
        self.files = files
        self.island = catalog.island
        self._catalog = catalog
        self._freshness = freshness

    def documents(self) -> list[Document]:
        return governing_documents(self._catalog, self.files)

    def rules_in(self, document: Document) -> list[Rule]:
        return rules_of(self._catalog, [document])

    def paths_of(self, document: Document) -> list[str]:
        """The document's path, and the paths that lead to it through symlinks."""
        return self._catalog.names(document)

    def unreadable_paths(self) -> list[str]:
        """The files that may hold rules, and that cannot be read."""
        return list(dict.fromkeys(fault.path for fault in self._catalog.faults))

    def freshness(self, documents: Sequence[Document]) -> dict[str, State]:
        return self._freshness.of(documents, self.files)
