"""Which source files does no spec govern?"""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from memobank.checks.scope import Scope
from memobank.checks.sources import SNIFFED_BYTES, SourceRules, is_binary_or_generated
from memobank.corpus.catalog import Catalog
from memobank.corpus.workspace import Workspace
from memobank.git.listing import SYMLINK, between
from memobank.model.document import Document
from memobank.model.replies import CoverageReport
from memobank.support import paths, progress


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


def _source_paths(scope: Scope) -> list[str]:
    rules = SourceRules(scope.workspace.island, scope.workspace.cache)
    if (changes := scope.changes) is None:
        return _sources_on_disk(scope.workspace, rules)
    files = sorted(path for path, entry in changes.items() if entry.blob and entry.mode != SYMLINK)
    return _sift(files, rules, lambda path: scope.snapshot.read(path, changes[path].blob or ""))


def _sources_on_disk(workspace: Workspace, rules: SourceRules) -> list[str]:
    """Opening every file takes seconds, so only those that have changed since last time are judged."""
    island, cache, pending = workspace.island, workspace.cache, workspace.disk.pending_paths()
    repos = [checkout.repo for checkout in workspace.checkouts]
    if not all(home.top for home in island.reachable) or any(repo.is_sparse for repo in repos):
        return _sift(workspace.files, rules, _start_on_disk)
    version, now = (island.slices, island.settings), ([repo.head for repo in repos], pending)
    (heads, changed), known = cache.get("sources", version, default=(([], []), []))
    moved = [(repo, old) for repo, old in zip(repos, heads, strict=True) if old != repo.head] if heads else []
    if not (heads and all(heads)) or not all(repo.head and repo.resolve(old) for repo, old in moved):
        sources = _sift(workspace.files, rules, _start_on_disk)
    else:
        doubtful = {*changed, *pending}.union(*(between(repo, old, repo.head or "") for repo, old in moved))
        present = doubtful.intersection(workspace.files) if doubtful else ()
        sources = sorted(
            [*(p for p in known if p not in doubtful), *_sift(list(present), rules, _start_on_disk)]
        )
    if (now, sources) != ((heads, changed), known):
        cache.put("sources", (now, sources), version)
    return sources


def _sift(files: list[str], rules: SourceRules, read: Callable[[str], bytes | None]) -> list[str]:
    return [
        path
        for path in progress.track(files, "reading files", len(files))
        if rules.is_source(path)
        and (start := read(path)) is not None
        and (not is_binary_or_generated(start[:SNIFFED_BYTES]) or rules.is_named(path))
    ]


def _start_on_disk(path: str) -> bytes | None:
    """None for a symlink, whose target is judged where it lies."""
    try:
        return None if os.path.islink(path) else paths.read_bytes(path, SNIFFED_BYTES)
    except OSError:
        return b""  # outside a sparse checkout
