"""What is wrong with the project's set-up, rather than with one document."""

import os
from collections.abc import Iterator

from memobank.checks.base import Scope
from memobank.checks.drift.locks import LOCK_ENDING, LOCK_FOLDER, lock_path
from memobank.corpus.island import Island
from memobank.model.finding import Finding


def registry_findings(island: Island) -> Iterator[Finding]:
    yield from island.warnings
    for slice_ in island.slices:
        if not slice_.reachable:
            place = island.shown(slice_.root)
            message = f"the slice {slice_.name} is missing at {place}; check it out or fix `root`"
            yield Finding("warning", "missing-slice", island.registry or island.root, None, message)


def orphaned_locks(scope: Scope) -> Iterator[Finding]:
    """A document that changes its id leaves its review behind."""
    locks: set[str] = set()
    for slice_ in scope.island.reachable:
        folder = f"{slice_.root}/{LOCK_FOLDER}"
        if os.path.isdir(folder):
            locks.update(f"{folder}/{name}" for name in os.listdir(folder))
        elif slice_.top:
            locks.update(scope.files_below(f"{folder}/"))  # it may lie outside a sparse checkout

    # A lock may belong to a document that cannot be read.
    if not locks or scope.catalog.faults:
        return
    for path in locks - {lock_path(document) for document in scope.catalog}:
        if path.endswith(LOCK_ENDING):
            message = "no document has this lock's id; rename it after its document, or delete it"
            yield Finding("warning", "orphaned-lock", path, None, message)
