"""The bytes of the corpus's files, and all that is parsed from them.

Every result is cached under the blob id of the bytes that it was computed from. A file may be edited at any
moment, so bytes that are read a second time are checked against that id.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from memobank.corpus.discovery import Listing
from memobank.corpus.island import Island
from memobank.corpus.roles import LOOSE, Role, role_of, role_of_import
from memobank.git.blobs import blob_id
from memobank.model.document import Content, Document, Reading
from memobank.support.cache import Cache
from memobank.support.errors import MemobankError
from memobank.support.text import one_line

# A warm call reads no file, so the readers are imported where they are used.
if TYPE_CHECKING:
    from memobank.corpus.citations import Citation
    from memobank.corpus.markdown import Outline

ReadFile = Callable[[str], bytes]  # gives the bytes of a listed path, or raises OSError


class CorpusFiles:
    """The files of one listing. With `in_git`, its stamps are blob ids and `read` reads those blobs."""

    def __init__(self, island: Island, cache: Cache, listing: Listing, read: ReadFile, in_git: bool) -> None:
        self.island = island
        self.cache = cache
        self.listing = listing
        self.in_git = in_git
        self._read = read
        self._imported = set(listing.imported)

    def version(self, path: str, blob: object) -> object:
        """Give all that decides how a file reads."""
        return blob, self.island.fingerprint, self.listing.links.get(path), self._is_imported(path)

    def names(self, path: str) -> list[str]:
        """List the file's real path, and the paths that lead to it through symlinks."""
        return [path, *self.listing.links.get(path, ())]

    def roles(self, path: str) -> list[Role]:
        """List the file's roles. The first decides its format, so those that give no document come last."""
        roles = []
        for name in self.names(path):
            role = role_of(name, self.island)
            if role:
                roles.append(role)
        roles.sort(key=lambda role: role.source == LOOSE or bool(role.unread_because))

        as_import = role_of_import(path, self.island) if self._is_imported(path) else None
        return [*roles, as_import] if as_import else roles

    def _is_imported(self, path: str) -> bool:
        return bool(self._imported) and not self._imported.isdisjoint(self.names(path))

    def read_now(self, path: str) -> Reading:
        """Read a listed file as it is at this moment. Raises OSError if its bytes are out of reach."""
        if path in self.listing.refused:
            return self.refusal(path, self.listing.refused[path])
        roles = self.roles(path)
        if not roles:
            return Reading()

        if self.in_git:
            return FileVersion(self, path, str(self.listing.stamps[path]), roles).reading()
        data = self._read(path)
        return FileVersion(self, path, blob_id(data), roles, data).reading()

    def refusal(self, path: str, reason: str) -> Reading:
        """Report a file or a folder that cannot be read, if a document is expected there."""
        from memobank.corpus.reading import unreadable

        roles = self.roles(path) or self.roles(f"{path}/page.md")
        if not roles or roles[0].source == LOOSE:
            return Reading()
        return unreadable(path, roles[0], reason)

    def bytes_of(self, path: str, blob: str) -> bytes:
        """Read one version of a file. Raises OSError if the file no longer holds it."""
        data = self._read(path)
        is_read_by_id = self.in_git and self.listing.stamps[path] == blob
        if not is_read_by_id and blob_id(data, like=blob) != blob:
            raise OSError(f"{path} has changed")
        return data

    def content(self, document: Document) -> Content:
        return self._version_of(document).content()

    def outline(self, document: Document) -> "Outline":
        return self.cache.call(_outline, self._version_of(document), document.title, about=document.path)

    def citations(self, document: Document) -> "list[Citation]":
        return self.cache.call(_citations, self._version_of(document), about=document.path)

    def _version_of(self, document: Document) -> "FileVersion":
        return FileVersion(self, document.path, document.blob)


class FileVersion:
    """One version of one file, as an argument of a cached function.

    Its `repr` names all that decides how it reads, so the file is opened only if the cache has no result.
    `roles` and `data` save work for a caller that has them already.
    """

    def __init__(
        self, files: CorpusFiles, path: str, blob: str, roles: Sequence[Role] = (), data: bytes | None = None
    ) -> None:
        self.island = files.island
        self.path = path
        self.blob = blob
        self._files = files
        self._roles = roles
        self._data = data

    def __repr__(self) -> str:
        return repr((self.path, self._files.version(self.path, self.blob)))

    def roles(self) -> Sequence[Role]:
        return self._roles or self._files.roles(self.path)

    def data(self) -> bytes:
        if self._data is None:
            return self._files.bytes_of(self.path, self.blob)
        return self._data

    def reading(self) -> Reading:
        return self._files.cache.call(_reading, self, about=self.path)

    def content(self) -> Content:
        try:
            content = self.reading().content
        except OSError:
            # The cache has dropped this version, and so has the file. Other bytes would give a wrong answer.
            shown = one_line(self.island.shown(self.path))
            raise MemobankError(f"{shown} changed while it was being read; try again") from None
        assert content is not None, "only a document has content"
        return content


def _reading(file: FileVersion) -> Reading:
    from memobank.corpus.reading import read_file

    return read_file(file.path, file.data(), file.blob, file.roles(), file.island)


def _outline(file: FileVersion, title: str) -> "Outline":
    from memobank.corpus.markdown import outline

    content = file.content()
    return outline(content.body, content.body_line, title)


def _citations(file: FileVersion) -> "list[Citation]":
    from memobank.corpus.reading import exact_citations

    content = file.content()  # first, since it says what to do if the file has changed
    document = file.reading().document
    assert document is not None, "only a document has citations"
    return exact_citations(document, content, file.island)
