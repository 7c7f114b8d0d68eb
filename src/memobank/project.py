"""A project on disk, and the way to ask it a question."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypeVar

from memobank.corpus.island import Island, Location
from memobank.corpus.workspace import Workspace
from memobank.support import paths
from memobank.support.cache import Cache
from memobank.support.cache_file import CacheFile

T = TypeVar("T")
# How far to look for new rule files: near the asked paths, everywhere now and then, or everywhere now.
Reach = Literal["near", "recent", "everywhere"]
SURVEY_SECONDS = 4.0


class Project:
    def __init__(self, location: Location) -> None:
        self.location = location
        self._caches: dict[str, CacheFile] = {}
        self._surveyed: dict[str, float] = {}

    @classmethod
    def at(
        cls,
        root: paths.StrPath | None = None,
        registry: paths.StrPath | None = None,
        corpora: Mapping[str, str] | None = None,
    ) -> "Project":
        return cls(Location.of(root, registry, corpora))

    def island(self) -> Island:
        return self.location.island()

    def ask(
        self,
        work: Callable[[Workspace], T],
        reach: Reach = "everywhere",
        near: Sequence[str] = (),
        island: Island | None = None,
    ) -> T:
        """`work` may be started over, so it only reads."""
        current = island or self.island()
        now, last = time.monotonic(), self._surveyed.get(current.root)
        everywhere = reach == "everywhere" or (
            reach == "recent" and (last is None or now - last > SURVEY_SECONDS)
        )

        def run(cache: Cache) -> T:
            workspace = Workspace(current, cache, near, everywhere)
            try:
                return work(workspace)
            finally:
                workspace.close()

        if current.root not in self._caches:
            self._caches[current.root] = CacheFile(current.root)
        result = self._caches[current.root].run(run)
        if everywhere:
            self._surveyed[current.root] = now
        return result

    def locate(self, written: Sequence[str], subproject: str | None = None) -> tuple[Island, list[str]]:
        """The files that these paths mean, and the island that answers for them."""
        from memobank.queries.locate import locate, other_worktree

        island = self.island()
        elsewhere = next(
            (found for path in written if (found := other_worktree(path, island, self.location))), None
        )
        answering = elsewhere.island() if elsewhere else island
        return answering, [locate(path, answering, subproject) for path in written]
