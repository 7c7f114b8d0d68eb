"""One version of a document, as the argument of a cached function."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memobank.corpus.catalog import Catalog
from memobank.model.document import Content, Document

if TYPE_CHECKING:
    from memobank.corpus.citations import Citation
    from memobank.corpus.markdown import Outline


class DocumentText:
    """Gives one document's text and no other's. Its `repr` names all that decides how that text reads."""

    def __init__(self, document: Document, catalog: Catalog) -> None:
        self.document = document
        self.island = catalog.island
        self._catalog = catalog

    def __repr__(self) -> str:
        document = self.document
        version = self._catalog.version(document.path, document.blob)
        return repr((document.path, version, document.link_digest))

    def names(self) -> list[str]:
        """The document's path, and the paths that lead to it through symlinks."""
        return self._catalog.names(self.document)

    def content(self) -> Content:
        return self._catalog.content(self.document)

    def outline(self) -> Outline:
        return self._catalog.outline(self.document)

    def citations(self) -> list[Citation]:
        return self._catalog.citations(self.document)

    def raw(self) -> bytes | None:
        """The result is None if the file has been edited since it was listed."""
        return self._catalog.raw(self.document)
