"""The content of file versions, by their blob ids."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from memobank.base.cache import Cache
from memobank.base.generated import is_report

if TYPE_CHECKING:
    from memobank.languages.base import Declaration

MAX_READ_BYTES = 16 * 1024 * 1024
KEPT_BYTES = 8 * 1024 * 1024
KEPT_PARSES = 8
# What one of our reports reads as, so that the names that it quotes count for nothing.
A_REPORT = b"\0\1\0\2\0\3"
PREFETCHED_BYTES = 128 * 1024  # of one version; a larger one is read when it is needed

# Takes a path, a blob id and the most bytes to read.
ReadStart = Callable[[str, str, int], bytes | None]
# Takes pairs of a path and a blob id, and the most bytes to read of each.
ReadMany = Callable[[Sequence[tuple[str, str]], int], Iterable[bytes | None]]


class Contents:
    """Reads and parses versions of files, and keeps the latest ones in memory.

    An id names the same content for ever. So this adds nothing to a cache key, and its `repr` is constant.
    """

    def __init__(self, read_start: ReadStart, cache: Cache, read_many: ReadMany | None = None) -> None:
        self.cache = cache
        self._read_start = read_start
        self._read_many = read_many
        # By path too: a version that only the disk has must not be readable just because a copy was read.
        self._kept: dict[tuple[str, str], bytes] = {}
        self._kept_bytes = 0
        self._parsed: dict[tuple[str, str | None, frozenset[str] | None], list[Declaration] | None] = {}

    def __repr__(self) -> str:
        return "Contents()"

    def read(self, path: str, blob: str | None) -> bytes | None:
        """The result is empty for a file that is not there, and None for content that this clone lacks.

        A version over `MAX_READ_BYTES` reads as a few binary bytes that no other version has.
        """
        if blob is None:
            return b""
        if (path, blob) in self._kept:
            return self._kept[path, blob]

        data = self._read_start(path, blob, MAX_READ_BYTES + 1)
        if data is None:
            self.cache.note_failed_read()
            return None
        if len(data) > MAX_READ_BYTES and not is_report(data):
            data = _placeholder(blob)
        return self._keep(path, blob, data)

    def is_in_memory(self, path: str, blob: str | None) -> bool:
        return (path, blob) in self._kept

    def prefetch(self, versions: Iterable[tuple[str, str | None]]) -> None:
        """Ask git for several versions at once, since each request of its own costs a wait."""
        wanted = [(path, blob) for path, blob in versions if blob and (path, blob) not in self._kept]
        if self._read_many is None:
            return
        for (path, blob), data in zip(wanted, self._read_many(wanted, PREFETCHED_BYTES + 1), strict=True):
            if data is not None and len(data) <= PREFETCHED_BYTES:
                self._keep(path, blob, data)

    def read_whole(self, path: str, blob: str) -> bytes | None:
        """Like `read`, but the result is also None for a version that is too large."""
        data = self.read(path, blob)
        return None if data == _placeholder(blob) else data

    def declarations(
        self, path: str, blob: str | None, words: frozenset[str] | None = None
    ) -> list[Declaration] | None:
        """The result is None for a version that we cannot read or parse. `words` narrows it by name."""
        data = self.read(path, blob)
        if data is None:
            return None
        key = (path, blob, words)
        if key not in self._parsed:
            from memobank.languages import compare

            if len(self._parsed) >= KEPT_PARSES:
                self._parsed.clear()
            self._parsed[key] = compare.declarations(path, data, words)
        return self._parsed[key]

    def _keep(self, path: str, blob: str, data: bytes) -> bytes:
        if is_report(data):
            data = A_REPORT
        if self._kept_bytes > KEPT_BYTES:
            self._kept.clear()
            self._kept_bytes = 0
        self._kept[path, blob] = data
        self._kept_bytes += len(data)
        return data


def _placeholder(blob: str) -> bytes:
    return b"\0" + blob.encode()
