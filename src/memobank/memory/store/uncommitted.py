"""What people have changed in a store's folder without committing it."""

import os
import time
from typing import NamedTuple

from memobank.git import listing
from memobank.git.repo import Repo
from memobank.support import paths, stamps


class UncommittedWork(NamedTuple):
    """A store's `git status` at one moment. The paths start at the top of the store."""

    top: str
    changed: set[str]  # new, edited and deleted files
    ignored: set[str]  # files, and whole folders
    read_at: float

    def is_ignored(self, path: str) -> bool:
        return not self.ignored.isdisjoint(paths.lineage(path))

    def holds_work_at(self, path: str) -> bool:
        """Whether writing this file would destroy or commit someone's work that git does not have."""
        if not self.changed.isdisjoint(paths.lineage(path)):
            return True
        return self.is_ignored(path) and os.path.lexists(f"{self.top}/{path}")

    def may_have_missed(self, path: str) -> bool:
        """Whether this file may have changed after the status was read."""
        return stamps.may_have_changed_since(f"{self.top}/{path}", self.read_at)


def read_uncommitted_work(repo: Repo) -> UncommittedWork:
    read_at = time.time()
    status = listing.status(repo)
    return UncommittedWork(
        top=repo.top,
        changed={paths.relative(path, repo.top) for path in (*status.dirty, *status.removed)},
        ignored={paths.relative(path, repo.top) for path in status.ignored},
        read_at=read_at,
    )
