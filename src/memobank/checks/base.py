"""What each part of `memobank check` is given."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from memobank.corpus.catalog import Catalog
from memobank.corpus.island import Island
from memobank.git.snapshot import Snapshot
from memobank.git.working_tree import WorkingTree
from memobank.model.changes import Mode
from memobank.support.cache import Cache

if TYPE_CHECKING:
    from memobank.git.change import Change


class Scope(NamedTuple):
    """The documents and the change that a check judges."""

    catalog: Catalog  # the documents, as they are after the change
    mode: Mode
    change: "Change"  # empty in mode `all`, where every file is in scope
    notes: tuple[str, ...]  # what could not be compared
    snapshot: Snapshot  # every file, as it is after the change
    working_tree: WorkingTree
    cache: Cache

    @property
    def island(self) -> Island:
        return self.catalog.island

    @property
    def is_everything(self) -> bool:
        return self.mode == "all"

    def includes(self, path: str) -> bool:
        return self.is_everything or path in self.change.files

    def files_below(self, prefix: str) -> Iterator[str]:
        """Yield the files at or below `prefix`, by whichever way is quicker in this mode."""
        if self.is_everything:
            return self.working_tree.files_below(prefix)
        return self.snapshot.files_below(prefix)
