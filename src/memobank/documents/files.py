"""The files that may be documents, on disk or in git, and all that is parsed from their bytes.

Every result is cached under the blob id of the bytes that it was computed from. A file may be edited at any
moment, so bytes that are read a second time are checked against that id.
"""

import errno
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.errors import MemobankError
from memobank.base.globs import ANY_FOLDERS, Pattern
from memobank.base.text import MAX_DOCUMENT_BYTES, one_line
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Content, Reading, Referenced
from memobank.documents.registry import Registry
from memobank.documents.roles import (
    CHECKS_FOLDER,
    LOOSE,
    Role,
    checks_folders,
    folders_leading_to,
    is_named_as_checks_file,
    paths_and_folders,
    role_of,
    role_of_import,
    role_of_linked_page,
)
from memobank.documents.survey import Surveyor, tracked_at_head, tracked_in_index
from memobank.documents.sweep import is_walked, sweep
from memobank.git.blobs import blob_id
from memobank.git.checkouts import Checkout, Checkouts

# A warm call reads no file, so the readers are imported where they are used.
if TYPE_CHECKING:
    from memobank.documents.citations import Citation
    from memobank.documents.markdown import Outline
    from memobank.git.snapshot import Snapshot

# One byte more than a document may have shows that a file is too large, without reading all of it.
READ_LIMIT = MAX_DOCUMENT_BYTES + 1

ReadFile = Callable[[str], bytes]  # gives the bytes of a listed path, or raises OSError


class Listing(NamedTuple):
    """The files that may be documents, by their real paths."""

    # A stamp changes whenever the content does. For content that is read from git, it is the blob id.
    stamps: dict[str, object]
    links: dict[str, list[str]]  # the other paths that lead to a file
    refused: dict[str, str]  # what could not be looked at, and why
    referenced: Referenced = Referenced()
    hidden: tuple[str, ...] = ()  # left out because git ignores them


def list_disk(
    registry: Registry,
    checkouts: Checkouts,
    cache: Cache,
    near: Sequence[str],
    look_everywhere: bool,
    referenced: Referenced,
) -> Listing:
    """List the working tree.

    Without `look_everywhere`, a new untracked rule file shows only if it lies above a path in `near`.
    """
    surveyor = Surveyor(registry, checkouts, cache, paths_and_folders(near), referenced)
    sparse = [checkout for checkout in checkouts if checkout.repo.is_sparse]

    found = None
    if not look_everywhere and not sparse and not _may_have_distant_pages(near, registry):
        found = surveyor.sweep_by_last_survey()
    if found is None:
        found = surveyor.sweep_by_new_survey()

    for checkout in sparse:
        found.stamps.update(_blobs_not_checked_out(checkout, cache))
    return Listing(found.stamps, found.links, found.refused, referenced, found.hidden)


def files_on_disk(
    registry: Registry, checkouts: Checkouts, cache: Cache, listing: Listing
) -> "DocumentFiles":
    def read(path: str) -> bytes:
        stamp = listing.stamps.get(path)
        if isinstance(stamp, str):  # a blob id: the file lies outside a sparse checkout
            from memobank.git.snapshot import Snapshot

            return _read_from_git(Snapshot.of_head(checkouts), path, stamp)
        return paths.read_bytes(path, READ_LIMIT)

    return DocumentFiles(registry, cache, listing, read, in_git=False)


def files_in_git(
    registry: Registry, snapshot: "Snapshot", cache: Cache, referenced: Referenced
) -> "DocumentFiles":
    """List git's index or HEAD."""
    blobs: dict[str, object] = {}
    symlinks: set[str] = set()
    for checkout in snapshot.checkouts:
        if snapshot.content == "index" and snapshot.pending_below(checkout.top):
            tracked = tracked_in_index(checkout, cache)
        else:
            tracked = tracked_at_head(checkout.repo, cache)
        blobs.update(tracked.blobs)
        symlinks.update(tracked.symlinks)

    links = {}
    for real, other_paths in _follow(symlinks, registry, referenced).items():
        blob = blobs.get(real) or snapshot.blob(real)
        if blob:
            blobs[real] = blob
            links[real] = other_paths

    outside_git, refused = _checks_files_outside_git(registry, snapshot.checkouts)
    blobs.update({path: blob_id(data) for path, data in outside_git.items()})

    def read(path: str) -> bytes:
        return outside_git[path] if path in outside_git else _read_from_git(snapshot, path, str(blobs[path]))

    return DocumentFiles(registry, cache, Listing(blobs, links, refused, referenced), read, in_git=True)


def _checks_files_outside_git(
    registry: Registry, checkouts: Checkouts
) -> tuple[dict[str, bytes], dict[str, str]]:
    """A root above several repositories may be in none of them. Its checks hold for their commits too.

    Gives the content of each file, and why others cannot be read.
    """
    folder = f"{registry.root}/{CHECKS_FOLDER}"
    contents, refused = {}, {}
    for parent, _, names in () if checkouts.holding(folder) else os.walk(folder):
        for path in filter(is_named_as_checks_file, (paths.join(paths.real(parent), name) for name in names)):
            try:
                contents[path] = paths.read_bytes(path, READ_LIMIT)
            except OSError as error:
                refused[path] = f"the file cannot be read ({error.strerror}); check it"
    return contents, refused


def _read_from_git(snapshot: "Snapshot", path: str, blob: str) -> bytes:
    data = snapshot.read(path, blob, READ_LIMIT)
    if data is None:
        raise OSError(errno.ENOENT, "this clone lacks its content")
    return data


def _may_have_distant_pages(near: Sequence[str], registry: Registry) -> bool:
    """Whether a new adopted page could govern one of these paths from a folder that no sweep visits."""
    for adoption in registry.adoptions:
        if not any(adoption.applies_to.matches(path) for path in near):
            continue
        if any(_only_git_finds(pages, registry) for pages in adoption.files.includes):
            return True
    return False


def _only_git_finds(pages: Pattern, registry: Registry) -> bool:
    if is_walked(pages, registry):
        return False
    lie_in_root = pages.prefix == registry.root and len(pages.rest) == 1 and ANY_FOLDERS not in pages.rest
    return not lie_in_root


def _blobs_not_checked_out(checkout: Checkout, cache: Cache) -> dict[str, str]:
    """List the files of HEAD that a sparse checkout leaves out."""
    blobs = {}
    for path, blob in tracked_at_head(checkout.repo, cache).blobs.items():
        if path not in checkout.status.removed and not os.path.lexists(path):
            blobs[path] = blob
    return blobs


def _follow(symlinks: set[str], registry: Registry, referenced: Referenced) -> dict[str, list[str]]:
    """Find the files that these symlinks lead to, each with its paths through them.

    Where a link leads is read from the disk. The content behind it still comes from git.
    """
    if not symlinks:
        return {}
    folders: set[str] = set()
    for link in symlinks:
        folders.update(folders_leading_to(link))

    def behind_symlinks(pages: Sequence[str]) -> tuple[str, ...]:
        return tuple(page for page in pages if not symlinks.isdisjoint(paths.lineage(page)))

    referenced = Referenced(behind_symlinks(referenced.imported), behind_symlinks(referenced.linked))
    in_our_folders = any("/docs/" in f"{link}/" or "/.memobank/" in f"{link}/" for link in symlinks)
    if not folders and not any(referenced) and not in_our_folders:
        return {}

    links: dict[str, list[str]] = {}
    for real, other_paths in sweep(registry, folders, set(), referenced, symlinks).links.items():
        for path in other_paths:
            if not symlinks.isdisjoint(paths.lineage(path)):
                links.setdefault(real, []).append(path)
    return links


class DocumentFiles:
    """The files of one listing. With `in_git`, its stamps are blob ids and `read` reads those blobs."""

    def __init__(
        self, registry: Registry, cache: Cache, listing: Listing, read: ReadFile, in_git: bool
    ) -> None:
        self.registry = registry
        self.cache = cache
        self.listing = listing
        self.in_git = in_git
        self._read = read
        self._imported = set(listing.referenced.imported)
        self._linked = set(listing.referenced.linked)

    def before(
        self,
        registry: Registry,
        blobs: Mapping[str, str | None],
        symlinks: Mapping[str, str],
        snapshot: "Snapshot",
        referenced: Referenced,
    ) -> "DocumentFiles":
        """List the files in git as they were before a change. See `Catalog.before`."""
        stamps = {path: blob for path, blob in {**self.listing.stamps, **blobs}.items() if blob}
        links = {}
        for real, names in self.listing.links.items():
            links[real] = [name for name in names if name not in blobs and name not in symlinks]
        for name, real in symlinks.items():
            links.setdefault(real, []).append(name)

        def read(path: str) -> bytes:
            return _read_from_git(snapshot, path, str(stamps[path])) if path in blobs else self._read(path)

        listing = Listing(stamps, links, self.listing.refused, referenced)
        return DocumentFiles(registry, self.cache, listing, read, in_git=True)

    def version(self, path: str, blob: object) -> object:
        """Give every input of parsing a file, for use in a cache key."""
        is_referenced = self._is_among(self._imported, path), self._is_among(self._linked, path)
        return blob, self.registry.fingerprint, self.listing.links.get(path), is_referenced

    def names(self, path: str) -> list[str]:
        """List the file's real path, and the paths that lead to it through symlinks."""
        return [path, *self.listing.links.get(path, ())]

    def roles(self, path: str) -> list[Role]:
        """List the file's roles. The first decides its format, so those that give no document come last."""
        roles = []
        for name in self.names(path):
            role = role_of(name, self.registry)
            if role:
                roles.append(role)
        roles.sort(
            key=lambda role: (role.source == LOOSE or bool(role.unread_because), role.is_ordinary_file)
        )

        last = None
        if self._is_among(self._imported, path):
            last = role_of_import(path, self.registry)
        elif self._is_among(self._linked, path):
            last = role_of_linked_page(path, self.registry)
        return [*roles, last] if last else roles

    def checks_base(self, path: str) -> str:
        """If this is a checks file, give the folder where its paths start."""
        for name in filter(is_named_as_checks_file, self.names(path)):
            for folder in checks_folders(self.registry):
                if paths.is_within(name, folder):
                    return folder.removesuffix(f"/{CHECKS_FOLDER}")
        return ""

    def _is_among(self, pages: set[str], path: str) -> bool:
        return bool(pages) and not pages.isdisjoint(self.names(path))

    def read_now(self, path: str) -> Reading:
        """Read a listed file as it is at this moment. Raises OSError if its bytes are out of reach."""
        if path in self.listing.refused:
            return self.refusal(path, self.listing.refused[path])
        roles = self.roles(path)
        if not roles and not self.checks_base(path):
            return Reading()

        if self.in_git:
            return FileVersion(self, path, str(self.listing.stamps[path]), roles).reading()
        data = self._read(path)
        return FileVersion(self, path, blob_id(data), roles, data).reading()

    def refusal(self, path: str, reason: str) -> Reading:
        """Report a file or a folder that cannot be read, if a document is expected there."""
        from memobank.documents.checks_file import unreadable_checks_file
        from memobank.documents.reading import unreadable

        if self.checks_base(path) or self.checks_base(f"{path}/rules.yaml"):
            return unreadable_checks_file(path, reason)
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


class FileVersion:
    """One version of one file, as an argument of a cached function.

    Its `repr` covers every input of parsing it, so the file is opened only if the cache has no result.
    `roles` and `data` save work for a caller that has them already.
    """

    def __init__(
        self,
        files: DocumentFiles,
        path: str,
        blob: str,
        roles: Sequence[Role] = (),
        data: bytes | None = None,
    ) -> None:
        self.registry = files.registry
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
        checks_base = self._files.checks_base(self.path)
        if checks_base:
            return self._files.cache.call(_checks_file, self, checks_base, about=self.path)
        return self._files.cache.call(_reading, self, about=self.path)

    def content(self) -> Content:
        try:
            content = self.reading().content
        except OSError:
            # The cache has dropped this version, and so has the file. Other bytes would give a wrong answer.
            shown = one_line(self.registry.shown(self.path))
            raise MemobankError(f"{shown} changed while it was being read; try again") from None
        assert content is not None, "only a document has content"
        return content

    def outline(self, title: str) -> "Outline":
        return self._files.cache.call(_outline, self, title, about=self.path)

    def citations(self) -> "list[Citation]":
        return self._files.cache.call(_citations, self, about=self.path)


def _reading(file: FileVersion) -> Reading:
    from memobank.documents.reading import read_file

    return read_file(file.path, file.data(), file.blob, file.roles(), file.registry)


def _checks_file(file: FileVersion, base: str) -> Reading:
    from memobank.documents.checks_file import read_checks_file

    return read_checks_file(file.path, base, file.data())


def _outline(file: FileVersion, title: str) -> "Outline":
    from memobank.documents.markdown import outline

    content = file.content()
    return outline(content.body, content.body_line, title)


def _citations(file: FileVersion) -> "list[Citation]":
    from memobank.documents.reading import exact_citations

    content = file.content()  # first, since it says what to do if the file has changed
    document = file.reading().document
    assert document is not None, "only a document has citations"
    return exact_citations(document, content, file.registry)
