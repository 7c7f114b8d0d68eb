"""The project's files as the working tree, the index or HEAD has them, across all its repositories.

Each is HEAD plus pending changes, which count as one more commit dated today.
"""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Literal

from memobank.git import listing
from memobank.git.history import Change, Commit, History
from memobank.git.repo import Repo
from memobank.support import paths
from memobank.support.cache import Cache

Content = Literal["disk", "index", "head"]
NOT_HASHED = "?"


def today() -> str:
    return time.strftime("%Y-%m-%d")


class Checkout:
    """One repository, with what has been read from it during this call."""

    def __init__(self, top: str, cache: Cache) -> None:
        self.top, self.repo, self._cache = top, Repo(top), cache

    @cached_property
    def history(self) -> History:
        return History(self.repo, self._cache)

    @cached_property
    def status(self) -> listing.Status:
        return listing.status(self.repo)

    @cached_property
    def staged(self) -> listing.Changes:
        return listing.staged(self.repo, self.repo.head)

    @cached_property
    def uncommitted(self) -> Commit:
        return Commit(self.history.length + 1, "", int(time.time()), today(), today())

    @cached_property
    def has_submodules(self) -> bool:
        return os.path.exists(f"{self.top}/.gitmodules")

    def texts(self) -> listing.Texts:
        return listing.texts_at_head(self.repo, self._cache)


class Checkouts:
    def __init__(self, tops: Iterable[str], cache: Cache) -> None:
        self._deepest_first = [Checkout(top, cache) for top in sorted(set(tops), reverse=True)]

    def __iter__(self) -> Iterator[Checkout]:
        return iter(self._deepest_first)

    def holding(self, path: str) -> Checkout | None:
        for checkout in self._deepest_first:
            if paths.is_within(path, checkout.top):
                return checkout
        return None

    def reaching(self, prefix: str) -> list[Checkout]:
        """The repository that holds `prefix`, and those nested below it."""
        holder = self.holding(prefix)
        return [c for c in self._deepest_first if c is holder or paths.is_within(c.top, prefix)]

    def close(self) -> None:
        for checkout in self._deepest_first:
            checkout.repo.close()


class Snapshot:
    def __init__(self, checkouts: Checkouts, content: Content, pending: Mapping[str, str | None]) -> None:
        self.checkouts, self.content = checkouts, content
        self._pending = dict(pending)
        self._pending_below: dict[str, list[str]] = {}
        for path in sorted(pending):
            for folder in paths.lineage(path):
                self._pending_below.setdefault(folder, []).append(path)

    @classmethod
    def of_disk(cls, checkouts: Checkouts) -> "Snapshot":
        pending: dict[str, str | None] = {}
        for checkout in checkouts:
            pending |= dict.fromkeys(checkout.status.dirty, NOT_HASHED)
            pending |= dict.fromkeys(checkout.status.removed)
        return cls(checkouts, "disk", pending)

    @classmethod
    def of_index(cls, checkouts: Checkouts, committing: Iterable[Checkout]) -> "Snapshot":
        pending = {path: entry.blob for checkout in committing for path, entry in checkout.staged.items()}
        return cls(checkouts, "index", pending)

    @classmethod
    def of_head(cls, checkouts: Checkouts) -> "Snapshot":
        return cls(checkouts, "head", {})

    def pending_below(self, prefix: str) -> list[str]:
        return self._pending_below.get(prefix, [])

    def pending_paths(self) -> list[str]:
        return sorted(self._pending)

    def is_pending_removal(self, path: str) -> bool:
        return self._pending.get(path, NOT_HASHED) is None

    def pending_blob(self, path: str) -> str | None:
        """Files are hashed only when asked for: an untracked one may be huge and governed by nothing."""
        if self._pending[path] == NOT_HASHED and (checkout := self.checkouts.holding(path)):
            self._pending[path] = listing.hash_on_disk(checkout.repo, path)
        return self._pending[path]

    def committed(self, prefix: str) -> dict[str, list[Change]]:
        found: dict[str, list[Change]] = {}
        for checkout in self.checkouts.reaching(prefix):
            found |= checkout.history.timelines(prefix)
        return found

    def with_pending(self, path: str, changes: list[Change]) -> list[Change]:
        if path in self._pending and (checkout := self.checkouts.holding(path)):
            blob = self.pending_blob(path)
            if blob != (changes[-1].blob if changes else None):
                return [*changes, Change(checkout.uncommitted, blob)]
        return changes

    def timeline(self, path: str) -> list[Change]:
        return self.with_pending(path, self.committed(path).get(path, []))

    def blob(self, path: str) -> str | None:
        changes = self.timeline(path)
        return changes[-1].blob if changes else None

    def files_below(self, prefix: str) -> Iterator[str]:
        yield from (path for path in self.pending_below(prefix) if not self.is_pending_removal(path))
        for checkout in self.checkouts.reaching(prefix):
            files = checkout.history.files(prefix)
            yield from (path for path, exists in files if exists and path not in self._pending)

    def files_ever_below(self, prefix: str) -> Iterator[str]:
        return (path for c in self.checkouts.reaching(prefix) for path, _ in c.history.files(prefix))

    def all_files(self) -> list[str]:
        """Needs no history."""
        files = {path for c in self.checkouts for path, _, _ in listing.tree(c.repo, c.repo.head)}
        return sorted(path for path in files.union(self._pending) if not self.is_pending_removal(path))

    def read(self, path: str, blob: str) -> bytes | None:
        """The content of one version of a file; None where this clone lacks it."""
        if self.content == "disk" and self._pending.get(path) == blob:
            try:
                return os.fsencode(os.readlink(path)) if os.path.islink(path) else paths.read_bytes(path)
            except OSError:
                return None
        checkout = self.checkouts.holding(path)
        return checkout.repo.read_blob(blob) if checkout else None
