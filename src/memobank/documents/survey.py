"""The survey: which folders hold rule files, and which of those files git ignores.

Only `git status` can say, and it is too slow for every call. So the survey is kept in the cache, with the
stamps of git's index and ignore files. While none of them changes, git need not be asked again.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.errors import MemobankError
from memobank.base.stamps import stamp
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Referenced
from memobank.documents.registry import KIND_FOLDERS, Registry
from memobank.documents.roles import (
    can_be_document,
    document_endings,
    folders_leading_to,
    is_rule_file_name,
    paths_and_folders,
    role_of,
)
from memobank.documents.sweep import Sweep, sweep
from memobank.git import listing
from memobank.git.budget import NotKnownYetError
from memobank.git.checkouts import Checkout, Checkouts
from memobank.git.listing import SYMLINK
from memobank.git.repo import Repo

EXCLUDES_FILE_SETTING = r"""(?im)^[ \t]*(?:\[core\][ \t]*)?excludesfile[ \t]*=[ \t]*"?([^"#;\n]*)"""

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
        self, registry: Registry, checkouts: Checkouts, cache: Cache, near: set[str], referenced: Referenced
    ) -> None:
        self._registry = registry
        self._checkouts = checkouts
        self._cache = cache
        self._near = near
        self._referenced = referenced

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

        found = sweep(self._registry, survey.folders | self._near, survey.pruned, self._referenced)
        for path in found.ignorable.values():
            if path not in survey.visible and path not in survey.hidden:
                return None

        if survey is not last:
            self._cache.put(CACHE_KEY, survey, self._registry.fingerprint)
        return _without_hidden(found, survey.hidden)

    def sweep_by_new_survey(self) -> Sweep:
        index_stamps = self._index_stamps()  # first, so that a change while git runs is noticed next time
        last = self._last_survey()
        if last is None:
            self._prepare_first_call()
        committed, changed = self._files_not_ignored()
        not_ignored = committed | changed
        folders = self._folders_of(not_ignored)
        pruned = self._ignored_folders_in_docs()

        found = sweep(self._registry, folders | self._near, pruned, self._referenced)
        ignorable = set(found.ignorable.values())
        # No ignore rule can hide a tracked file, so only the rules above the other files matter.
        maybe_untracked = (ignorable - committed) | (ignorable & changed) | pruned
        watched = ignore_files(self._registry, self._checkouts, maybe_untracked)

        survey = Survey(
            folders=folders,
            pruned=pruned,
            visible=ignorable & not_ignored,
            hidden=ignorable - not_ignored,
            ignore_stamps=stamps_of(watched),
            index_stamps=index_stamps,
        )
        if survey != last:
            self._cache.put(CACHE_KEY, survey, self._registry.fingerprint)
        return _without_hidden(found, survey.hidden)

    def _prepare_first_call(self) -> None:
        """Import the Markdown parser while `git status` runs. A first call needs both, and both are slow."""
        for checkout in self._checkouts:
            checkout.start_status()
        import_module("memobank.documents.commonmark")

    def _last_survey(self) -> Survey | None:
        survey: Survey | None = self._cache.get(CACHE_KEY, self._registry.fingerprint)
        return survey

    def _index_stamps(self) -> dict[str, object]:
        files = []
        for checkout in self._checkouts:
            files += [f"{checkout.repo.git_dir}/{name}" for name in INDEX_FILES]
        return stamps_of(files)

    def _by_index_alone(self, last: Survey, index_stamps: dict[str, object]) -> Survey:
        """Update a survey after `git add` or a branch switch. Reading the index is faster than the status.

        The result knows only tracked files, so the caller makes a new survey if it finds any other rule file.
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
        for slice_ in self._registry.reachable:
            if not slice_.top:
                from memobank.git.ignores import files_outside_git  # slow to import

                changed += files_outside_git(slice_.root)
        return committed, {path for path in changed if can_be_document(path) or os.path.islink(path)}

    def _folders_of(self, files: set[str]) -> set[str]:
        """List the folders in which the sweep must look to find these files."""
        kind_folders = []
        for slice_ in self._registry.reachable:
            kind_folders += [f"{slice_.root}/{folder}/" for folder in KIND_FOLDERS.values()]
        always_swept = tuple(kind_folders)

        folders: set[str] = set()
        for path in files:
            if path.startswith(always_swept) and not is_rule_file_name(paths.name(path)):
                continue
            folders.update(folders_leading_to(path))
            if self._registry.adoptions and role_of(path, self._registry):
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
        return any(paths.is_within(slice_.root, folder) for slice_ in self._registry.slices)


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


class TrackedFiles(NamedTuple):
    """The files in git that can be documents, and the symlinks that can lead to one."""

    blobs: dict[str, str]  # by path
    symlinks: set[str]

    def paths(self) -> set[str]:
        return self.blobs.keys() | self.symlinks

    def apply(self, diff: listing.Diff) -> None:
        for path, change in diff.files.items():
            self.blobs.pop(path, None)
            self.symlinks.discard(path)
            if change.new:
                self.add(path, change.new, change.is_symlink)

    def add(self, path: str, blob: str, is_symlink: bool) -> None:
        if is_symlink:
            self.symlinks.add(path)
        elif can_be_document(path):
            self.blobs[path] = blob


def tracked_at_head(repo: Repo, cache: Cache) -> TrackedFiles:
    return tracked_at(repo, repo.head, cache, "tracked files")


def tracked_at(repo: Repo, commit: str | None, cache: Cache, name: str) -> TrackedFiles:
    """List the files of a commit. The cache keeps one list of each name.

    The list is updated from one commit to the next, since listing a large tree takes longer than a hook may.
    """
    key = f"{name} of {repo.top}"
    before_first_commit = (None, TrackedFiles({}, set()))
    known: tuple[str | None, TrackedFiles] = cache.get(key, document_endings(), before_first_commit)
    last_commit, tracked = known
    if last_commit == commit:
        return tracked

    diff = None
    if last_commit and commit:
        with suppress(MemobankError, NotKnownYetError):  # git may have pruned that commit
            diff = listing.between(repo, last_commit, commit)
    if diff is not None:
        tracked.apply(diff)
    else:
        tracked = TrackedFiles({}, set())
        for path, mode, blob in listing.tree(repo, commit):
            tracked.add(path, blob, mode == SYMLINK)
    cache.put(key, (commit, tracked), document_endings())
    return tracked


def tracked_in_index(checkout: Checkout, cache: Cache) -> TrackedFiles:
    tracked = tracked_at_head(checkout.repo, cache)
    tracked.apply(checkout.staged)
    return tracked


def ignore_files(registry: Registry, checkouts: Checkouts, untracked: Iterable[str]) -> set[str]:
    """List the files that can show or hide these paths. Most of them do not exist."""
    starts = {slice_.root for slice_ in registry.reachable}
    starts.update(paths.parent(path) for path in untracked)

    files = set()
    for folder in paths_and_folders(starts):
        if checkouts.holding(folder) or registry.slice_of(folder):
            files.add(f"{folder}/.gitignore")
            files.add(f"{folder}/.git")  # a nested repository hides all that is in it
    for checkout in checkouts:
        files.update(_exclude_files(checkout.repo))
    return files


def _exclude_files(repo: Repo) -> list[str]:
    """List a repository's exclude files, and the configuration files that can name another one."""
    home = os.path.expanduser("~")
    user_folder = os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config"
    configurations = [
        os.environ.get("GIT_CONFIG_GLOBAL") or f"{home}/.gitconfig",
        f"{user_folder}/git/config",
        f"{repo.common_dir}/config",
    ]

    files = [f"{repo.common_dir}/info/exclude", f"{user_folder}/git/ignore", *configurations]
    for configuration in configurations:
        for named in _excludes_named_in(configuration):
            files.append(os.path.join(f"{repo.top}/", os.path.expanduser(named.strip())))
    return files


def _excludes_named_in(configuration: str) -> list[str]:
    """Find `core.excludesFile`. Reading the file ourselves saves a git process."""
    try:
        text = os.fsdecode(paths.read_bytes(configuration))
    except OSError:
        return []
    if "excludesfile" not in text.lower():
        return []
    return re.findall(EXCLUDES_FILE_SETTING, text)


def stamps_of(files: Iterable[str]) -> dict[str, object]:
    return {path: _stamp_of(path) for path in files}


def _stamp_of(path: str) -> object:
    if path.endswith("/.git"):
        return os.path.lexists(path)  # its times change with every git command
    return stamp(path)
