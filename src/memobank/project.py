"""A project on disk, and the workspace that one call reads.

A feature is a function that takes a `Workspace`. A front end runs it with `Project.read`.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, TypeVar, TypeVarTuple

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.cache_file import CacheFile
from memobank.documents.catalog import Catalog, load_catalog
from memobank.documents.document import Referenced
from memobank.documents.files import DocumentFiles, Listing, files_in_git, files_on_disk, list_disk
from memobank.documents.locate import answering_registry, locate
from memobank.documents.registry import Registry, find_registry, registry_file
from memobank.documents.tables import OF_DISK, OF_GIT, has_tables
from memobank.git.checkouts import Checkouts, WorkingTree
from memobank.git.repo import Invocation, Repo, current_invocation

if TYPE_CHECKING:
    from memobank.git.snapshot import Snapshot
    from memobank.scope import Scope, StagedIn

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Finding new rule files anywhere in a project takes `git status`, which is too slow for every call.
#   as before:  reuse the listing of the last call, which must have been a moment ago
#   near:       look only where a rule file could govern the files that are asked about
#   recent:     look everywhere, unless a call of the last few seconds did
#   everywhere: look everywhere now
Reach = Literal["as before", "near", "recent", "everywhere"]
RECENT_SECONDS = 4.0


class Project:
    """A project over many calls. Each finds the registry anew, so that an edit of it shows at once.

    `root`, `registry` and `corpora` are the options `--root`, `--registry` and `--corpus`.
    With no `root`, the search starts at `working_folder`.
    With `paths_from`, the user writes relative paths from that folder, and not from the root.
    """

    def __init__(
        self,
        root: paths.StrPath | None = None,
        registry: paths.StrPath | None = None,
        corpora: Mapping[str, str] | None = None,
        *,
        working_folder: str = ".",
        paths_from: paths.StrPath | None = None,
    ) -> None:
        self.paths_from = paths.our_folder(paths_from) if paths_from else None
        self._start = paths.our_folder(root or working_folder)
        self._has_named_root = root is not None
        self._registry_file = registry_file(registry) if registry else None
        self._corpora = corpora
        self._cache_files: dict[str, CacheFile] = {}
        self._last_full_looks: dict[str, float] = {}
        self._last_listings: dict[str, Listing | None] = {}

    def registry(self) -> Registry:
        return find_registry(self._start, self._registry_file, self._corpora, is_named=self._has_named_root)

    def read(
        self,
        feature: Callable[[Workspace, *Arguments], T],
        *arguments: *Arguments,
        reach: Reach = "everywhere",
        files: Sequence[str] = (),
        subproject: str | None = None,
        near: Sequence[str] = (),
    ) -> T:
        """Run a feature on the project as it is now.

        It is started again if the cache is busy or damaged, so it must not write anything.
        `files` are what the call is about, as the user wrote them. They start at `subproject`, if given.
        `near` are more paths at which to look for new rule files.
        """
        start = None if subproject else self.paths_from
        if start:
            files = [paths.absolute(path, start) if path.strip() else path for path in files]
        registry = answering_registry(files, self.registry(), self._corpora)
        located = [locate(written, registry, subproject) for written in files]
        places = [*located, *(paths.absolute(path, registry.root) for path in near)]

        started = time.monotonic()
        look_everywhere = reach == "everywhere"
        if reach == "recent":
            last_look = self._last_full_looks.get(registry.root)
            look_everywhere = last_look is None or started - last_look > RECENT_SECONDS
        listing = self._last_listings.get(registry.root) if reach == "as before" else None

        def run(cache: Cache) -> T:
            workspace = Workspace(registry, cache, located, places, look_everywhere, listing, start)
            try:
                return feature(workspace, *arguments)
            finally:
                self._last_listings[registry.root] = workspace.listing
                workspace.checkouts.close()

        if registry.root not in self._cache_files:
            self._cache_files[registry.root] = CacheFile(registry.root)
        result = self._cache_files[registry.root].run(run)
        if look_everywhere:
            self._last_full_looks[registry.root] = started
        return result


class Workspace:
    """The project as one call sees it. Each part is loaded when it is first needed."""

    def __init__(
        self,
        registry: Registry,
        cache: Cache,
        files: list[str],
        near: Sequence[str],
        look_everywhere: bool,
        listing: Listing | None,
        paths_from: str | None,
    ) -> None:
        self.registry = registry
        self.cache = cache
        self.files = files  # those that the call is about, if any
        self.paths_from = paths_from or registry.root  # where the user's relative paths start
        self.invocation = current_invocation()
        self.checkouts = Checkouts(_repositories(registry, self.invocation), cache)
        self.listing = listing  # of the disk, once the catalog is loaded
        self._near = near
        self._look_everywhere = look_everywhere

    @cached_property
    def catalog(self) -> Catalog:
        """The documents on disk."""
        if self._near and not has_tables(self.cache):
            self._start_reading_history()  # the answer about a file will say how fresh its documents are
        return load_catalog(self._files_on_disk, self.cache, self._former_paths, OF_DISK)

    @cached_property
    def working_tree(self) -> WorkingTree:
        roots_outside_git = [slice_.root for slice_ in self.registry.reachable if not slice_.top]
        return WorkingTree(self.checkouts, roots_outside_git)

    def scope(
        self,
        mode: str = "all",
        base: str | None = None,
        *,
        for_drift: bool = False,
        staged_in: StagedIn = "this repository",
    ) -> Scope:
        """Put together the documents and the change that a mode judges. Drift also needs the history."""
        from memobank.scope import Scope, require_git, select

        if for_drift and mode == "all":
            require_git(self.registry, self.checkouts)
            self._start_reading_history()

        mode, change, notes, snapshot = select(
            self.registry, self.checkouts, mode, base, self.invocation, staged_in
        )
        catalog = self.catalog if mode == "all" else self._catalog_in_git(snapshot)
        return Scope(catalog, mode, change, notes, snapshot, self.working_tree, self.cache)

    def _start_reading_history(self) -> None:
        from memobank.git.history_tables import start_reading_history

        for checkout in self.checkouts:
            start_reading_history(checkout.repo, self.cache)

    def _files_on_disk(self, referenced: Referenced) -> DocumentFiles:
        if self.listing is None or self.listing.referenced != referenced:
            self.listing = list_disk(
                self.registry, self.checkouts, self.cache, self._near, self._look_everywhere, referenced
            )
        return files_on_disk(self.registry, self.checkouts, self.cache, self.listing)

    def _catalog_in_git(self, snapshot: Snapshot) -> Catalog:
        list_files = partial(files_in_git, self.registry, snapshot, self.cache)
        return load_catalog(list_files, self.cache, self._former_paths, OF_GIT)

    def _former_paths(self, path: str, catalog: Catalog) -> list[str]:
        from memobank.documents.moved_files import former_paths

        return former_paths(path, catalog, self.checkouts)


def _repositories(registry: Registry, invocation: Invocation) -> list[Repo]:
    tops = {slice_.top for slice_ in registry.reachable if slice_.top}
    repos = []
    for top in tops:
        repo = Repo(top)
        if top == invocation.repository and invocation.index_file:
            repo.variables["GIT_INDEX_FILE"] = invocation.index_file
        repos.append(repo)
    return repos
