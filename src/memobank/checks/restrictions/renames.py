"""Which removed file an added file was, as git would say: by its blob id, or else by its lines."""

from collections.abc import Iterator
from functools import cache, cached_property

from memobank.checks.drift.lines import SIMILAR_SHARE
from memobank.checks.restrictions.change import Change
from memobank.model.changes import FileChange
from memobank.support import paths

CANDIDATES_READ = 100


class Renames:
    """A removed file is the origin of one file at most, so a second copy of it is new."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._removed = {path: file for path, file in change.files.items() if file.new is None}
        self._lines = cache(self._read_lines)
        self._origins: dict[str, FileChange | None] = {}

    def origin_of(self, file: FileChange) -> FileChange | None:
        """Find the change whose old side is this file's earlier version."""
        if file.old is not None:
            return file
        if file.path in self._exact:
            return self._exact[file.path]
        if file.path not in self._origins:
            self._origins[file.path] = self._take_most_alike(file)
        return self._origins[file.path]

    @cached_property
    def _exact(self) -> dict[str, FileChange]:
        by_blob: dict[str | None, list[FileChange]] = {}
        for removed in self._removed.values():
            by_blob.setdefault(removed.old, []).append(removed)

        origins = {}
        for file in self._change.files.values():
            if file.old is None and by_blob.get(file.new):
                origins[file.path] = by_blob[file.new].pop()
                del self._removed[origins[file.path].path]
        return origins

    def _take_most_alike(self, file: FileChange) -> FileChange | None:
        best = None
        best_share = 0.0
        for removed in self._candidates(file):
            before = self._lines(removed.path, removed.old)
            after = self._lines(file.path, file.new)
            share = len(before & after) / max(len(before), len(after), 1)
            if before == after:
                return self._removed.pop(removed.path)
            if share >= SIMILAR_SHARE and share > best_share:
                best, best_share = removed, share
        return self._removed.pop(best.path) if best else None

    def _candidates(self, file: FileChange) -> Iterator[FileChange]:
        """The likeliest come first: those whose paths end as this one does."""
        parts = file.path.split("/")

        def unlikeness(path: str) -> tuple[bool, bool, bool]:
            last_two = path.split("/")[-2:]
            return (
                last_two != parts[-2:],
                last_two[-1] != parts[-1],
                paths.parent(path) != paths.parent(file.path),
            )

        for path in sorted(self._removed, key=unlikeness)[:CANDIDATES_READ]:
            yield self._removed[path]

    def _read_lines(self, path: str, version: str | None) -> frozenset[int]:
        data = self._change.read(path, version) if version else None
        lines = (line.strip() for line in (data or b"").splitlines())
        return frozenset(hash(line) for line in lines if line)
