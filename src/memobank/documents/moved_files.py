"""Naming the spec that a moved file has left behind. Otherwise its rules would vanish without a word."""

import os
from collections.abc import Iterable, Sequence

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.text import one_line
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.git import budget
from memobank.git.checkouts import Checkouts
from memobank.git.snapshot import FrozenSnapshot, Snapshot, latest_addition

MOST_FILES = 3


def moved_file_notes(files: Sequence[str], catalog: Catalog, checkouts: Checkouts) -> list[str]:
    """Give a sentence for each file that has moved, while a spec's glob still points at its old place."""
    existing = [path for path in dict.fromkeys(files) if os.path.isfile(path)]
    if not existing or not catalog.has_specs_with_globs:
        return []

    shown = catalog.registry.shown
    notes = []
    for path in existing[:MOST_FILES]:
        for old_path in _former_paths(path, catalog.spec_glob_starts(), checkouts, catalog.cache):
            specs = _specs_left_behind(path, old_path, catalog)
            if specs:
                names = ", ".join(f"{spec.id} ({shown(spec.path)})" for spec in specs)
                note = (
                    f"{shown(path)} moved here from {shown(old_path)}, and left behind the rules of {names}."
                    " `memobank fix` makes a spec follow its files."
                )
                notes.append(one_line(note))
                break
    return notes


def former_paths(path: str, catalog: Catalog, checkouts: Checkouts) -> list[str]:
    """List the paths that a file had before, for the records that still cite one of them."""
    return _former_paths(path, catalog.cited_as(paths.name(path)), checkouts, catalog.cache)


def _former_paths(path: str, likely_places: Iterable[str], checkouts: Checkouts, cache: Cache) -> list[str]:
    """The list is empty if the history is not known yet."""
    with budget.optional():
        return _find_former_paths(path, likely_places, checkouts, cache)
    cache.note_failed_read()
    return []


def _find_former_paths(
    path: str, likely_places: Iterable[str], checkouts: Checkouts, cache: Cache
) -> list[str]:
    """An uncommitted move costs a `git status` to see, so look only if one of `likely_places` is gone."""
    checkout = checkouts.holding(path)
    if checkout is None:
        return []

    timeline = Snapshot.of_head(checkouts).timeline(path)
    if timeline and timeline[-1].blob:
        if not checkout.history.deleted_in(latest_addition(timeline).commit.number):
            return []
        tips = [each.history.newest_touching([path]) for each in checkouts]
        return cache.call(_follow_back, path, FrozenSnapshot(checkouts, tips, {}, day=""), about=path)

    if all(map(os.path.lexists, likely_places)):
        return []
    return _follow_back(path, Snapshot.of_disk(checkouts))


def _follow_back(path: str, snapshot: Snapshot) -> list[str]:
    from memobank.git import moves

    return list(moves.former_paths(path, snapshot))


def _specs_left_behind(path: str, old_path: str, catalog: Catalog) -> list[Document]:
    specs = []
    for spec, pattern in catalog.governing(old_path):
        is_ours = not spec.is_rule_file and not spec.shared
        if is_ours and not spec.globs.matches(path) and not os.path.lexists(pattern.prefix):
            specs.append(spec)
    return specs
