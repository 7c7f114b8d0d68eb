"""Which source files does no spec govern?"""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memobank import paths, progress
from memobank.checks.scope import Scope
from memobank.checks.sources import SNIFFED_BYTES, SourceRules, is_binary_or_generated
from memobank.corpus.document import Document
from memobank.git.listing import SYMLINK
from memobank.index.catalog import Catalog
from memobank.results import CoverageReport


class SourceFile(NamedTuple):
    path: str
    covering: list[Document]
    drafts: list[Document]


def source_files(scope: Scope) -> list[SourceFile]:
    return list(with_documents(_source_paths(scope), scope.catalog))


def coverage(scope: Scope) -> CoverageReport:
    shown = scope.workspace.island.shown
    files = source_files(scope)
    uncovered = [file for file in files if not file.covering]
    return {
        "uncovered": [shown(file.path) for file in uncovered],
        "source_files": len(files),
        "covered_files": len(files) - len(uncovered),
        "drafts": {
            shown(file.path): [draft.id for draft in file.drafts] for file in uncovered if file.drafts
        },
        "notes": scope.notes,
    }


def with_documents(files: Iterable[str], catalog: Catalog) -> Iterator[SourceFile]:
    near_folder: dict[str, list[Document]] = {}
    for path in files:
        if (folder := paths.parent(path)) not in near_folder:
            near_folder[folder] = [doc for doc in catalog.near([folder]) if not doc.is_rule_file]
        exact = [doc for doc in catalog.at(path) if not doc.is_rule_file and doc not in near_folder[folder]]
        ours = [document for document in (*exact, *near_folder[folder]) if document.globs.matches(path)]
        yield SourceFile(path, [doc for doc in ours if doc.covers], [doc for doc in ours if not doc.covers])


def _source_paths(scope: Scope) -> Iterator[str]:
    rules = SourceRules(scope.workspace.island, scope.workspace.store)
    changes = scope.changes
    if changes is None:
        files = scope.workspace.files
    else:
        files = sorted(path for path, entry in changes.items() if entry.blob and entry.mode != SYMLINK)
    for path in progress.track(files, "reading files", len(files)):
        if not rules.is_source(path):
            continue
        start = (
            _start_on_disk(path) if changes is None else scope.snapshot.read(path, changes[path].blob or "")
        )
        if start is not None and (not is_binary_or_generated(start[:SNIFFED_BYTES]) or rules.is_named(path)):
            yield path


def _start_on_disk(path: str) -> bytes | None:
    """None for a symlink, whose target is judged where it lies."""
    try:
        return None if os.path.islink(path) else paths.read_bytes(path, SNIFFED_BYTES)
    except OSError:
        return b""  # outside a sparse checkout
