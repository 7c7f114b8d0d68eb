"""A project on disk over many calls, and the transaction that each call runs in."""

import os
import time
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar

from memobank.corpus.island import Island, Location
from memobank.git.repo import find_top
from memobank.model.changes import Invocation
from memobank.queries.locate import locate, other_worktree
from memobank.support import paths
from memobank.support.cache import Cache
from memobank.support.cache_file import CacheFile
from memobank.workspace import Workspace

T = TypeVar("T")

# Finding new rule files anywhere in a project takes `git status`, which is too slow for every call.
#   near:       look only where a rule file could govern the files that are asked about
#   recent:     look everywhere, unless a call of the last few seconds did
#   everywhere: look everywhere now
Reach = Literal["near", "recent", "everywhere"]
RECENT_SECONDS = 4.0


class Located(NamedTuple):
    """Some files, and the island that answers for them."""

    island: Island
    files: Sequence[str]


class Project:
    def __init__(self, location: Location) -> None:
        self.location = location
        self._cache_files: dict[str, CacheFile] = {}
        self._last_full_looks: dict[str, float] = {}

    def read(self, work: Callable[[Workspace], T], reach: Reach, about: Located | None = None) -> T:
        """Run `work` on the project as it is now.

        `work` is started again if the cache is busy or damaged, so it must not write anything.
        """
        island, files = about or Located(self.location.island(), [])
        invocation = _current_invocation()
        started = time.monotonic()
        look_everywhere = reach == "everywhere"
        if reach == "recent":
            last_look = self._last_full_looks.get(island.root)
            look_everywhere = last_look is None or started - last_look > RECENT_SECONDS

        def run(cache: Cache) -> T:
            workspace = Workspace(island, cache, invocation, files, look_everywhere)
            try:
                return work(workspace)
            finally:
                workspace.close()

        if island.root not in self._cache_files:
            self._cache_files[island.root] = CacheFile(island.root)
        result = self._cache_files[island.root].run(run)
        if look_everywhere:
            self._last_full_looks[island.root] = started
        return result

    def locate(self, written_paths: Sequence[str], subproject: str | None = None) -> Located:
        """Find the files that these paths mean. If one lies in another worktree, that worktree answers."""
        island = self.location.island()
        for written in written_paths:
            elsewhere = other_worktree(written, island, self.location)
            if elsewhere:
                island = elsewhere.island()
                break
        return Located(island, [locate(written, island, subproject) for written in written_paths])


def _current_invocation() -> Invocation:
    """Read the working directory, and what git and CI say about this run in the environment."""
    try:
        repository = find_top(paths.real("."))
    except FileNotFoundError:
        repository = None  # a server outlives the folder that it was started in

    index_file = os.environ.get("GIT_INDEX_FILE")
    if repository and index_file:
        index_file = os.path.join(repository, index_file)
    return Invocation(
        repository=repository,
        index_file=index_file,
        range_start=os.environ.get("PRE_COMMIT_FROM_REF"),
        range_end=os.environ.get("PRE_COMMIT_TO_REF"),
    )
