"""What each part of `memobank check` is given."""

from collections.abc import Iterator
from typing import NamedTuple

from memobank.corpus.catalog import Catalog
from memobank.corpus.island import Island
from memobank.git.snapshot import Snapshot
from memobank.git.working_tree import WorkingTree
from memobank.model.changes import ChangeSet
from memobank.support.cache import Cache


class Scope(NamedTuple):
    """The documents and the change that a check judges."""

    catalog: Catalog  # the documents, as they are after the change
    changes: ChangeSet
    snapshot: Snapshot  # every file, as it is after the change
    working_tree: WorkingTree
    cache: Cache

    @property
    def island(self) -> Island:
        return self.catalog.island

    def files_below(self, prefix: str) -> Iterator[str]:
        """Yield the files at or below `prefix`, by whichever way is quicker in this mode."""
        if self.changes.is_everything:
            return self.working_tree.files_below(prefix)
        return self.snapshot.files_below(prefix)
