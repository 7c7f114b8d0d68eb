"""The list of files in the working tree. It needs no history."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memobank.git import listing
from memobank.git.checkouts import Checkouts
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.git import unversioned
else:
    unversioned = LazyModule("memobank.git.unversioned")


class WorkingTree:
    """The files that git does not ignore, tracked or not. They are listed when first needed."""

    def __init__(self, checkouts: Checkouts, roots_outside_git: Sequence[str]) -> None:
        self._checkouts = checkouts
        self._roots_outside_git = roots_outside_git

    @cached_property
    def files(self) -> list[str]:
        """Every file, sorted."""
        files: set[str] = set()
        for checkout in self._checkouts:
            tracked = {file.path for file in listing.tree(checkout.repo, checkout.repo.head)}
            files.update(tracked - checkout.status.removed)
            files.update(checkout.status.dirty, checkout.only_staged)
        for root in self._roots_outside_git:
            files.update(unversioned.files_outside_git(root))
        return sorted(files)

    def files_below(self, prefix: str) -> Iterator[str]:
        """Yield the files whose paths start with `prefix`."""
        for position in range(bisect_left(self.files, prefix), len(self.files)):
            if not self.files[position].startswith(prefix):
                return
            yield self.files[position]
