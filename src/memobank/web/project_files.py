"""Which documents and files a page may show. Pages read them only through this module.

A page shows less than an agent gets, since a report may be passed on to others.
"""

import os
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Literal

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.document import IMPORTED, LINKED, Document
from memobank.git.checkouts import Checkouts
from memobank.git.listing import index_files
from memobank.git.moves import moved_to
from memobank.git.snapshot import Snapshot
from memobank.project import Workspace

MOST_BYTES = 1024 * 1024
MOST_LINES = 20_000
AFTER_SLASH = "0"  # the next character, so all paths below `a/` sort before `a0`

Kind = Literal["document", "file", "folder", "missing", "untracked", "outside"]


class Target(NamedTuple):
    """What a path leads to. If it can be shown, its symlinks are resolved."""

    kind: Kind
    path: str

    @property
    def can_be_shown(self) -> bool:
        return self.kind in ("document", "file", "folder")


class ProjectFiles:
    """The documents, and the tracked files that lie in the project's slices."""

    def __init__(self, workspace: Workspace) -> None:
        self.catalog = ShownCatalog(workspace.catalog, workspace.checkouts)
        self.registry = workspace.registry
        self._checkouts = workspace.checkouts
        self._moves: dict[str, Target | None] = {}

    def find(self, path: str) -> Target:
        if "\0" in path:
            return Target("missing", path)
        real = paths.real(path)
        if real in self.catalog:
            return Target("document", real)
        if not self._reaches_a_slice(real):
            return Target("outside", path)

        is_there = os.path.lexists(real)
        if is_there or self._is_in_sparse_checkout(real):
            if self._tracked_below(real):
                return Target("folder", real)
            if self.is_tracked(real):
                return Target("file", real)
        return Target("untracked" if is_there else "missing", path)

    def is_tracked(self, path: str) -> bool:
        position = bisect_left(self._tracked, path)
        return self._tracked[position : position + 1] == [path] and self.registry.slice_of(path) is not None

    def top_of(self, path: str) -> str:
        """The top of the repository that holds a path. Outside git, the project's root."""
        checkout = self._checkouts.holding(path)
        return checkout.top if checkout else self.registry.root

    def entries(self, folder: str) -> dict[str, Target]:
        """What can be shown in a folder, by name. Folders come first."""
        names = {path[len(folder) + 1 :].partition("/")[0] for path in self._tracked_below(folder)}
        found = {name: self.find(f"{folder}/{name}") for name in names}
        in_order = sorted(names, key=lambda name: (found[name].kind != "folder", name.casefold(), name))
        return {name: found[name] for name in in_order if found[name].can_be_shown}

    def text(self, target: Target) -> str:
        """Read a tracked file as it is on disk. The error says why it cannot be shown."""
        if not self.is_tracked(target.path) or not os.path.isfile(target.path):
            raise MemobankError("This is not a plain file here. It may be a submodule, or not checked out.")
        try:
            data = paths.read_bytes(target.path, MOST_BYTES + 1)
        except OSError as error:
            raise MemobankError(f"This file cannot be read ({error.strerror}).") from None

        if b"\0" in data:
            raise MemobankError("This is a binary file, so it is not shown.")
        if len(data) > MOST_BYTES or data.count(b"\n") > MOST_LINES:
            raise MemobankError(f"This file is too large to show: it has over 1 MiB or {MOST_LINES:,} lines.")
        return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")

    def new_place(self, target: Target) -> Target | None:
        """Find where a missing file or folder has moved to, if that can be shown."""
        if target.kind != "missing" or "\0" in target.path:
            return None
        if target.path not in self._moves:
            moved = moved_to(target.path, self._snapshot)
            found = self.find(moved) if moved else None
            self._moves[target.path] = found if found and found.can_be_shown else None
        return self._moves[target.path]

    def _tracked_below(self, folder: str) -> list[str]:
        start = bisect_left(self._tracked, f"{folder}/")
        return self._tracked[start : bisect_left(self._tracked, folder + AFTER_SLASH)]

    def _reaches_a_slice(self, path: str) -> bool:
        """The folders between the project's root and a slice count too, since they lead to it."""
        if self.registry.slice_of(path):
            return True
        holds_a_slice = any(paths.is_within(slice_.root, path) for slice_ in self.registry.slices)
        return holds_a_slice and paths.is_within(path, self.registry.root)

    def _is_in_sparse_checkout(self, path: str) -> bool:
        checkout = self._checkouts.holding(path)
        return checkout is not None and checkout.repo.is_sparse

    @cached_property
    def _tracked(self) -> list[str]:
        return sorted(path for checkout in self._checkouts for path in index_files(checkout.repo))

    @cached_property
    def _snapshot(self) -> Snapshot:
        return Snapshot.of_disk(self._checkouts)


class ShownCatalog(Catalog):
    """A catalog without the untracked documents that may be private.

    A new document that is only waiting for `git add` is shown. An untracked one is left out if git ignores
    it, or if it is a document only because an import, a link or a symlink leads to it.
    """

    def __init__(self, whole: Catalog, checkouts: Checkouts) -> None:
        super().__init__(whole._files, whole._tables, whole._former_paths)
        self.withheld = _private_documents(whole, checkouts)
        self._shown_paths = dict.fromkeys(path for path in whole.paths if path not in self.withheld)

    def __repr__(self) -> str:
        """This is a cache key. What is computed without some documents must not serve the whole catalog."""
        return super().__repr__() + (f" without {sorted(self.withheld)}" if self.withheld else "")

    def __contains__(self, path: str) -> bool:
        return path in self._shown_paths

    @property
    def paths(self) -> Collection[str]:
        return self._shown_paths.keys()

    def _look_up(self, table: str, keys: Iterable[str]) -> list[Document]:
        return [document for document in super()._look_up(table, keys) if document.path in self]


def _private_documents(catalog: Catalog, checkouts: Checkouts) -> set[str]:
    private = set()
    for checkout in checkouts:
        candidates = set(catalog.paths).difference(index_files(checkout.repo))
        untracked = sorted(path for path in candidates if checkouts.holding(path) is checkout)
        private |= checkout.repo.ignored(untracked, even_if_tracked=False)
        for path in untracked:
            if catalog.document(path).source in (IMPORTED, LINKED) or len(catalog.names_at(path)) > 1:
                private.add(path)
    return private
