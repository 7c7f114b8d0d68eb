"""The survey: which folders hold rule files, and which of those files git ignores.

Only `git status` can say, and it is too slow for every call. So the survey is kept in the cache, with the
stamps of the files that it rests on.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memobank.corpus.ignore_files import ignore_files, stamps_of
from memobank.corpus.island import KIND_FOLDERS, Island
from memobank.corpus.places import can_be_document
from memobank.corpus.roles import folders_leading_to, is_rule_file_name, role_of
from memobank.corpus.sweep import Sweep, sweep
from memobank.corpus.tracked import tracked_at_head, tracked_in_index
from memobank.git.checkouts import Checkouts
from memobank.support import paths
from memobank.support.cache import Cache

CACHE_KEY = "survey"
# While `git commit PATH` holds the lock, git shows its hooks another index.
INDEX_FILES = ("index", "index.lock")


class Survey(NamedTuple):
    folders: set[str]  # those with a rule file or an adopted page
    pruned: set[str]  # ignored folders in `docs/`, such as a built site
    # The sweep's ignorable files. A hidden one is ignored, or lies in another repository.
    visible: set[str]
    hidden: set[str]
    ignore_stamps: dict[str, object]
    index_stamps: dict[str, object]


class Surveyor:
    """Sweeps the disk, and leaves out what git ignores. `near` are more folders to look in."""

    def __init__(
        self, island: Island, checkouts: Checkouts, cache: Cache, near: set[str], imported: Sequence[str]
    ) -> None:
        self._island = island
        self._checkouts = checkouts
        self._cache = cache
        self._near = near
        self._imported = imported

    def sweep_by_last_survey(self) -> Sweep | None:
        """Sweep without `git status`. Gives None if the last survey no longer holds."""
        last = self._last_survey()
        if last is None or stamps_of(last.ignore_stamps) != last.ignore_stamps:
            return None

        survey = last
        index_stamps = self._index_stamps()
        if index_stamps != last.index_stamps:
            if last.hidden or last.pruned:
                return None  # `git add --force` may have added one of those
            survey = self._by_index_alone(last, index_stamps)

        found = sweep(self._island, survey.folders | self._near, survey.pruned, self._imported)
        for path in found.ignorable.values():
            if path not in survey.visible and path not in survey.hidden:
                return None

        if survey is not last:
            self._cache.put(CACHE_KEY, survey, self._island.fingerprint)
        return _without_hidden(found, survey.hidden)

    def sweep_by_new_survey(self) -> Sweep:
        index_stamps = self._index_stamps()  # first, so that a change while git runs is noticed next time
        committed, changed = self._files_not_ignored()
        not_ignored = committed | changed
        folders = self._folders_of(not_ignored)
        pruned = self._ignored_folders_in_docs()

        found = sweep(self._island, folders | self._near, pruned, self._imported)
        ignorable = set(found.ignorable.values())
        # No ignore rule can hide a tracked file, so only the rules above the other files matter.
        maybe_untracked = (ignorable - committed) | (ignorable & changed) | pruned
        watched = ignore_files(self._island, self._checkouts, maybe_untracked)

        survey = Survey(
            folders=folders,
            pruned=pruned,
            visible=ignorable & not_ignored,
            hidden=ignorable - not_ignored,
            ignore_stamps=stamps_of(watched),
            index_stamps=index_stamps,
        )
        if survey != self._last_survey():
            self._cache.put(CACHE_KEY, survey, self._island.fingerprint)
        return _without_hidden(found, survey.hidden)

    def _last_survey(self) -> Survey | None:
        survey: Survey | None = self._cache.get(CACHE_KEY, self._island.fingerprint)
        return survey

    def _index_stamps(self) -> dict[str, object]:
        files = []
        for checkout in self._checkouts:
            files += [f"{checkout.repo.git_dir}/{name}" for name in INDEX_FILES]
        return stamps_of(files)

    def _by_index_alone(self, last: Survey, index_stamps: dict[str, object]) -> Survey:
        """Update a survey after `git add` or a branch switch. Reading the index is faster than the status.

        The result vouches only for tracked files, so any other rule file leads to a new survey.
        """
        tracked: set[str] = set()
        for checkout in self._checkouts:
            tracked |= tracked_in_index(checkout, self._cache).paths()
        return last._replace(
            folders=last.folders | self._folders_of(tracked),
            visible=last.visible & tracked,
            index_stamps=index_stamps,
        )

    def _files_not_ignored(self) -> tuple[set[str], set[str]]:
        """List the possible documents and symlinks: those of HEAD, and those that are new or edited."""
        committed: set[str] = set()
        changed = []
        for checkout in self._checkouts:
            at_head = tracked_at_head(checkout.repo, self._cache)
            committed |= at_head.paths() - checkout.status.removed
            changed += checkout.status.dirty
        for slice_ in self._island.reachable:
            if not slice_.top:
                from memobank.git.unversioned import files_outside_git  # slow to import

                changed += files_outside_git(slice_.root)
        return committed, {path for path in changed if can_be_document(path) or os.path.islink(path)}

    def _folders_of(self, files: set[str]) -> set[str]:
        """List the folders in which the sweep must look to find these files."""
        kind_folders = []
        for slice_ in self._island.reachable:
            kind_folders += [f"{slice_.root}/{folder}/" for folder in KIND_FOLDERS.values()]
        always_swept = tuple(kind_folders)

        folders: set[str] = set()
        for path in files:
            if path.startswith(always_swept) and not is_rule_file_name(paths.name(path)):
                continue
            folders.update(folders_leading_to(path))
            if self._island.adoptions and role_of(path, self._island):
                folders.add(paths.parent(path))
        return folders

    def _ignored_folders_in_docs(self) -> set[str]:
        folders = set()
        for checkout in self._checkouts:
            for path in checkout.status.ignored:
                if "/docs/" in f"{path}/" and os.path.isdir(path) and not self._holds_slice(path):
                    folders.add(path)
        return folders

    def _holds_slice(self, folder: str) -> bool:
        return any(paths.is_within(slice_.root, folder) for slice_ in self._island.slices)


def _without_hidden(found: Sweep, hidden: set[str]) -> Sweep:
    """Take the hidden files out of a sweep. One stays if a visible symlink leads to it."""
    hidden_paths = {path for path, path_in_git in found.ignorable.items() if path_in_git in hidden}

    links = {}
    for real, other_paths in found.links.items():
        visible_paths = [path for path in other_paths if path not in hidden_paths]
        if visible_paths:
            links[real] = visible_paths

    for path in hidden_paths:
        if path not in links:
            found.stamps.pop(path, None)
    return found._replace(links=links, hidden=tuple(sorted(hidden_paths)))
