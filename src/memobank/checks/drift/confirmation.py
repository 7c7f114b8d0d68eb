"""Which references that look broken really are."""

import os
import re
from collections.abc import Mapping

from memobank.checks.drift.contents import Contents
from memobank.corpus.catalog import Catalog
from memobank.corpus.ignore_files import ignore_files, stamps_of
from memobank.corpus.island import Island
from memobank.git.checkouts import Checkouts
from memobank.git.repo import Repo
from memobank.git.snapshot import Snapshot
from memobank.model.document import Document
from memobank.model.finding import Reference
from memobank.support import paths
from memobank.support.cache import Cache

WORD_OF_HEADING = r"[\w./@-]+"

ByDocument = Mapping[str, tuple[Reference, ...]]  # the keys are the documents' paths


def confirm(
    suspects: ByDocument, catalog: Catalog, snapshot: Snapshot, contents: Contents
) -> dict[str, tuple[Reference, ...]]:
    """Leave out each name or script that some other file still holds, and each path that may exist."""
    names = []
    cited_paths = set()
    commands = set()
    for document_path, references in suspects.items():
        for reference in references:
            if reference.kind == "name":
                names.append((catalog.document(document_path), reference))
            elif reference.kind == "path":
                cited_paths.add(reference.path)
            elif reference.kind == "script":
                commands.add(reference.text)

    held_nowhere = _held_nowhere(names, catalog.island, snapshot, contents) if names else set()
    still_defined = set()
    if commands:
        from memobank.checks.drift.scripts import defined_anywhere

        still_defined = defined_anywhere(commands, snapshot, contents)
    untracked = _untracked_paths(cited_paths, catalog.island, snapshot.checkouts, contents.cache)

    def is_broken(document_path: str, reference: Reference) -> bool:
        if reference.kind == "name":
            return (document_path, reference) in held_nowhere
        if reference.kind == "path":
            if reference.path in untracked:
                return False
            return not _is_shorthand(reference, catalog.document(document_path), catalog, snapshot)
        return reference.kind != "script" or reference.text not in still_defined

    broken = {}
    for document_path, references in suspects.items():
        broken[document_path] = tuple(each for each in references if is_broken(document_path, each))
    return broken


def _held_nowhere(
    names: list[tuple[Document, Reference]], island: Island, snapshot: Snapshot, contents: Contents
) -> set[tuple[str, Reference]]:
    from memobank.checks.coverage.sources import SourceRules
    from memobank.checks.drift.name_holders import LostName, NameHolders

    holders = NameHolders(snapshot, SourceRules(island, contents.cache), contents)
    lost = holders.held_nowhere([LostName(*name) for name in names])
    return {(name.document.path, name.reference) for name in lost}


def _is_shorthand(reference: Reference, document: Document, catalog: Catalog, snapshot: Snapshot) -> bool:
    """Whether the path exists in a folder that one of the headings above it names."""
    folders = []
    for section in catalog.outline(document).sections:
        if section.level and section.line < reference.line < section.end:
            folders += [word for word in re.findall(WORD_OF_HEADING, section.name) if "/" in word.lstrip("/")]

    for folder in folders:
        for base in document.bases:
            path = paths.join(base, f"{folder}/{reference.text}")
            if any(snapshot.files_below(path)):
                return True
    return False


def _untracked_paths(cited: set[str], island: Island, checkouts: Checkouts, cache: Cache) -> set[str]:
    """Find the paths that may exist although git lacks them: ignored, in a submodule, or behind a link."""
    untracked = set()
    for checkout in checkouts:
        own = sorted(path for path in cited if checkouts.holding(path) is checkout)
        if own:
            # The agent hook may ask this at every read, and starting git takes a tenth of its time.
            rules = sorted(stamps_of(ignore_files(island, checkouts, own)).items())
            untracked |= cache.call(_ignored, checkout.repo, own, rules, about=own[0])
        for path in own:
            is_behind_symlink = paths.real(path) != path and os.path.exists(path)
            holds_submodule = any(paths.is_within(root, path) for root in checkout.submodules)
            if is_behind_symlink or holds_submodule or checkout.lies_in_submodule(path):
                untracked.add(path)
    return untracked


def _ignored(repo: Repo, candidates: list[str], stamps_of_rules: object) -> set[str]:
    """The stamps are only there for the cache's key."""
    return repo.ignored(candidates)
