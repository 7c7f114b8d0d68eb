"""Which references that look broken really are."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from memobank.checks.drift.contents import Contents
from memobank.corpus.catalog import Catalog
from memobank.git.checkouts import Checkouts
from memobank.git.snapshot import Snapshot
from memobank.model.finding import Reference
from memobank.support import paths
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.checks.coverage import sources
    from memobank.checks.drift import name_holders
else:
    sources = LazyModule("memobank.checks.coverage.sources")
    name_holders = LazyModule("memobank.checks.drift.name_holders")

ByDocument = Mapping[str, tuple[Reference, ...]]  # the keys are the documents' paths


def confirm(
    suspects: ByDocument, catalog: Catalog, snapshot: Snapshot, contents: Contents
) -> dict[str, tuple[Reference, ...]]:
    """Leave out each name that some source file still holds, and each path that lives on outside git."""
    names = []
    cited_paths = set()
    for document_path, references in suspects.items():
        for reference in references:
            if reference.kind == "name":
                names.append(name_holders.LostName(catalog.document(document_path), reference))
            elif reference.kind == "path":
                cited_paths.add(reference.path)

    held_nowhere = set()
    if names:
        source_rules = sources.SourceRules(catalog.island, contents.cache)
        holders = name_holders.NameHolders(snapshot, source_rules, contents)
        held_nowhere = {(name.document.path, name.reference) for name in holders.held_nowhere(names)}
    untracked = _paths_beyond_git(cited_paths, snapshot.checkouts)

    def is_broken(document_path: str, reference: Reference) -> bool:
        if reference.kind == "name":
            return (document_path, reference) in held_nowhere
        if reference.kind == "path":
            return reference.path not in untracked
        return True

    broken = {}
    for document_path, references in suspects.items():
        broken[document_path] = tuple(each for each in references if is_broken(document_path, each))
    return broken


def _paths_beyond_git(cited: set[str], checkouts: Checkouts) -> set[str]:
    """Find the paths that history has lost sight of: ignored, in a submodule, or behind a symlink."""
    beyond = set()
    for checkout in checkouts:
        own = sorted(path for path in cited if checkouts.holding(path) is checkout)
        beyond |= checkout.repo.ignored(own)
        for path in own:
            is_behind_symlink = paths.real(path) != path and os.path.exists(path)
            if is_behind_symlink or checkout.lies_in_submodule(path):
                beyond.add(path)
    return beyond
