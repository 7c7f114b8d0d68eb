"""Which files make up the corpus: on disk, in git's index or at HEAD."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from memobank.corpus.formats import FOLDER_RULES, base_folder, role_of
from memobank.corpus.island import KIND_FOLDERS, Island
from memobank.corpus.scan import Sweep, stamp, sweep
from memobank.git.listing import is_text
from memobank.git.snapshot import Checkouts, Snapshot
from memobank.support import paths
from memobank.support.cache import Cache


class Listing(NamedTuple):
    stamps: dict[str, object]
    links: dict[str, list[str]]
    refused: dict[str, str]


class Survey(NamedTuple):
    """What only git can say, and too slowly for every call: where rule files lie and what is ignored."""

    visible: set[str]
    hidden: set[str]  # found by the sweep, but ignored or inside another repository
    folders: set[str]  # those with a rule file or an adopted page
    pruned: set[str]
    ignore_files: dict[str, object]


def list_disk(
    island: Island, checkouts: Checkouts, cache: Cache, near: Iterable[str], look_everywhere: bool
) -> Listing:
    """Without `look_everywhere`, a new rule file shows only if it could govern a path in `near`."""
    above = {folder for path in near for folder in paths.lineage(path)}
    known: Survey | None = cache.get("survey", island.fingerprint)
    sparse = [checkout for checkout in checkouts if checkout.repo.is_sparse]
    if (
        known
        and not look_everywhere
        and not sparse
        and all(_stamp_of(p) == s for p, s in known.ignore_files.items())
    ):
        found = sweep(island, known.folders | above, known.pruned)
        if all(name in known.visible or name in known.hidden for name in found.optional.values()):
            return _without_hidden(found, known)
    survey = _survey(island, checkouts)
    found = sweep(island, survey.folders | above, survey.pruned)
    survey.hidden.update(name for name in found.optional.values() if name not in survey.visible)
    watched = {folder for name in found.optional.values() for folder in paths.lineage(paths.parent(name))}
    ignore_files = [f"{folder}/.gitignore" for folder in watched if island.slice_of(folder)]
    ignore_files += [
        f"{folder}/.gitignore" for home in island.reachable for folder in (home.root, home.top) if folder
    ]
    ignore_files += [f"{checkout.repo.common_dir}/info/exclude" for checkout in checkouts]
    survey.ignore_files.update((path, _stamp_of(path)) for path in ignore_files)
    if survey != known:
        cache.put("survey", survey, island.fingerprint)
    for checkout in sparse:  # what lies outside the checkout is read from HEAD
        absent = checkout.texts().blobs.items()
        found.stamps.update(
            (p, blob) for p, blob in absent if p not in checkout.status.removed and not os.path.lexists(p)
        )
    return _without_hidden(found, survey)


def list_git(island: Island, snapshot: Snapshot) -> Listing:
    """The stamps are blob ids."""
    blobs: dict[str, object] = {}
    symlinks: set[str] = set()
    for checkout in snapshot.checkouts:
        texts = checkout.texts()
        if snapshot.pending_below(checkout.top) and snapshot.content == "index":
            texts.apply(checkout.staged)
        blobs |= texts.blobs
        symlinks |= texts.links
    symlinks = {link for link in symlinks if base_folder(link) or "/docs/" in f"{link}/"}
    if not symlinks:
        return Listing(blobs, {}, {})
    # Where a link leads is read from disk; the content behind it still comes from git.
    on_disk = sweep(island, {folder for link in symlinks if (folder := base_folder(link))}, set())
    links = {
        real: kept
        for real, others in on_disk.links.items()
        if (kept := [other for other in others if not symlinks.isdisjoint(paths.lineage(other))])
    }
    for real in links.keys() - blobs.keys():
        if blob := snapshot.blob(real):
            blobs[real] = blob
    return Listing(blobs, {real: others for real, others in links.items() if real in blobs}, {})


def _survey(island: Island, checkouts: Checkouts) -> Survey:
    visible: set[str] = set()
    pruned: set[str] = set()
    for checkout in checkouts:
        texts, status = checkout.texts(), checkout.status
        visible |= (texts.blobs.keys() | texts.links) - status.removed
        visible.update(path for path in status.dirty if is_text(path) or os.path.islink(path))
        pruned.update(path for path in status.ignored if "/docs/" in f"{path}/" and os.path.isdir(path))
    for home in island.reachable:
        if not home.top:
            from memobank.git.unversioned import files_outside_git

            visible.update(
                path for path in files_outside_git(home.root) if is_text(path) or os.path.islink(path)
            )
    owned = tuple(f"{home.root}/{folder}/" for home in island.reachable for folder in KIND_FOLDERS.values())
    visible = {path for path in visible if not path.startswith(owned) or paths.name(path) in FOLDER_RULES}
    folders = {folder for path in visible if (folder := base_folder(path))}
    if island.adoptions:
        folders.update(paths.parent(path) for path in visible if role_of(path, island))
    pruned = {folder for folder in pruned if not any(paths.is_within(s.root, folder) for s in island.slices)}
    return Survey(visible, set(), folders, pruned, {})


def _without_hidden(found: Sweep, survey: Survey) -> Listing:
    for path, known_as in found.optional.items():
        if known_as in survey.hidden and path not in found.links:
            found.stamps.pop(path, None)
    for real, others in list(found.links.items()):
        others[:] = [other for other in others if found.optional.get(other) not in survey.hidden]
        if not others:
            del found.links[real]
    return Listing(found.stamps, found.links, found.refused)


def _stamp_of(path: str) -> object:
    try:
        return stamp(path, os.stat(path))
    except OSError:
        return None
