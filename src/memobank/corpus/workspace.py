"""Everything that one call works with. Each part is loaded when it is first needed."""

import errno
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from memobank.corpus.catalog import Catalog
from memobank.corpus.discovery import list_disk, list_git
from memobank.corpus.island import Island
from memobank.git.snapshot import Checkouts, Snapshot
from memobank.support import paths
from memobank.support.cache import Cache
from memobank.support.text import MAX_DOCUMENT_BYTES


class Workspace:
    def __init__(self, island: Island, cache: Cache, near: Sequence[str], look_everywhere: bool) -> None:
        self.island, self.cache = island, cache
        self.checkouts = Checkouts((home.top for home in island.reachable if home.top), cache)
        self._near, self._look_everywhere = near, look_everywhere

    def close(self) -> None:
        self.checkouts.close()

    @cached_property
    def catalog(self) -> Catalog:
        """The documents on disk."""
        listing = list_disk(self.island, self.checkouts, self.cache, self._near, self._look_everywhere)

        def read(path: str) -> bytes:
            blob = listing.stamps.get(path)
            if isinstance(blob, str) and (data := self.head.read(path, blob)) is not None:
                return data  # outside a sparse checkout
            return paths.read_bytes(path, MAX_DOCUMENT_BYTES + 1)

        return Catalog(self.island, self.cache, listing, read, in_git=False)

    @cached_property
    def disk(self) -> Snapshot:
        return Snapshot.of_disk(self.checkouts)

    @cached_property
    def head(self) -> Snapshot:
        return Snapshot.of_head(self.checkouts)

    @cached_property
    def files(self) -> list[str]:
        """The working tree's files that git does not ignore, sorted."""
        files = set(self.disk.all_files())
        for home in self.island.reachable:
            if not home.top:
                from memobank.git.unversioned import files_outside_git

                files.update(files_outside_git(home.root))
        return sorted(files)

    def files_below(self, prefix: str) -> Iterator[str]:
        following = map(self.files.__getitem__, range(bisect_left(self.files, prefix), len(self.files)))
        return takewhile(lambda path: path.startswith(prefix), following)

    def catalog_of(self, snapshot: Snapshot) -> Catalog:
        if snapshot.content == "disk":
            return self.catalog
        listing = list_git(self.island, snapshot)

        def read(path: str) -> bytes:
            if (data := snapshot.read(path, str(listing.stamps[path]))) is None:
                raise OSError(errno.ENOENT, "this clone lacks its content")
            return data

        return Catalog(self.island, self.cache, listing, read, in_git=True)
