"""Reading, parsing and searching the versions of files, by their blob ids."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from memobank.base.cache import Cache
from memobank.base.generated import is_report

if TYPE_CHECKING:
    from memobank.languages.base import Declaration

T = TypeVar("T")

MAX_READ_BYTES = 16 * 1024 * 1024
KEPT_BYTES = 8 * 1024 * 1024
KEPT_PARSED_BYTES = 8 * 1024 * 1024  # of source code; its declarations take a few times as much
PREFETCHED_BYTES = 128 * 1024  # of one version; a larger one is read when it is needed
# A saved report of ours quotes names from the code. It reads as these bytes, so those names do not count.
A_REPORT = b"\0\1\0\2\0\3"

MANY_NAMES = 10  # from here on it pays to split a file into words, since several documents will ask
MOST_BYTES_SPLIT = 1024 * 1024
ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))  # a table for `translate`
REST_OF_WORD = re.compile(rb"\w*")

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
        # The path is in the key, or whether an uncommitted blob can be read would depend on earlier reads.
        self._kept: dict[tuple[str, str], bytes] = {}
        self._kept_bytes = 0
        self._parsed: dict[Hashable, Any] = {}
        self._words: dict[bytes, set[str]] = {}
        self._parsed_bytes = 0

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
        if self._read_many is None:
            return
        wanted = [(path, blob) for path, blob in versions if blob and (path, blob) not in self._kept]
        for (path, blob), data in zip(wanted, self._read_many(wanted, PREFETCHED_BYTES + 1), strict=True):
            if data is not None and len(data) <= PREFETCHED_BYTES:
                self._keep(path, blob, data)

    def read_whole(self, path: str, blob: str) -> bytes | None:
        """Like `read`, but the result is also None for a version that is too large."""
        data = self.read(path, blob)
        return None if data == _placeholder(blob) else data

    def parsed(self, parser: Callable[..., T], path: str, source: bytes, *details: Hashable) -> T:
        """Call a function of `languages.compare`. Several documents may ask it the same."""
        key = (parser, path, source, details)
        if key not in self._parsed:
            self._make_room_to_parse(source)
            self._parsed[key] = parser(path, source, *details)
        result: T = self._parsed[key]
        return result

    def declarations(
        self, path: str, source: bytes, words: frozenset[str] | None = None
    ) -> "list[Declaration] | None":
        """The result is None for a source that we cannot parse. `words` may narrow it by name."""
        from memobank.languages import base, compare

        language = base.language_of(path)
        if not (language and language.is_quicker_by_name):
            words = None  # so that all documents share one parse
        return self.parsed(compare.declarations, path, source, words)

    def declared_forms(self, path: str, blob: str | None, name: str) -> list[Hashable] | None:
        """List the normal form of each declaration of a name. The result is None if we cannot parse it."""
        data = self.read(path, blob)
        declarations = None if data is None else self.declarations(path, data)
        if declarations is None:
            return None
        exact = [each.form for each in declarations if each.name == name]
        return exact or [each.form for each in declarations if each.is_called(name)]

    def words_in(self, data: bytes, names: frozenset[str]) -> list[str]:
        """List the names for which `has_word` is true, in no order. Documents share a version's words."""
        if data not in self._words:
            if len(names) < MANY_NAMES or len(data) > MOST_BYTES_SPLIT:
                return [name for name in names if has_word(data, name)]
            self._make_room_to_parse(data)
            self._words[data] = set(data.translate(ONLY_WORDS).decode().split())
        words = self._words[data]
        by_word = _by_longest_word(names)
        likely = [name for word in by_word.keys() & words for name in by_word[word]]
        likely += by_word.get("", [])  # names without an ASCII word, such as `$`
        return [name for name in likely if name in words or has_word(data, name)]

    def mentions(self, path: str, blob: str | None, name: str) -> bool:
        """Whether a version holds a name. For `Class.method`, that is the word `method`."""
        return has_word(self.read(path, blob) or b"", last_part(name))

    def _make_room_to_parse(self, data: bytes) -> None:
        if self._parsed_bytes > KEPT_PARSED_BYTES:
            self._parsed.clear()
            self._words.clear()
            self._parsed_bytes = 0
        self._parsed_bytes += len(data)

    def _keep(self, path: str, blob: str, data: bytes) -> bytes:
        if is_report(data):
            data = A_REPORT
        if self._kept_bytes > KEPT_BYTES:
            self._kept.clear()
            self._kept_bytes = 0
        self._kept[path, blob] = data
        self._kept_bytes += len(data)
        return data


def last_part(name: str) -> str:
    """Give `take` for `Pool.take`."""
    return name.rpartition(".")[2]


def has_word(data: bytes, name: str) -> bool:
    """Whether the name stands in `data` as a whole word, the way `git grep -w` sees it."""
    word = name.encode()
    start = data.find(word)
    while start >= 0:
        end = start + len(word)
        if not _is_word_byte(data[max(start - 1, 0) : start]) and not _is_word_byte(data[end : end + 1]):
            return True
        # No match can start later in this word. Trying each place would be slow in a long run of letters.
        rest = REST_OF_WORD.match(data, start)
        assert rest
        start = data.find(word, rest.end() + 1)
    return False


@lru_cache(maxsize=16)
def _by_longest_word(names: frozenset[str]) -> dict[str, list[str]]:
    """A name such as `Pool.take` is several words."""
    by_word: dict[str, list[str]] = {}
    for name in names:
        words = name.encode().translate(ONLY_WORDS).decode().split()
        by_word.setdefault(max(words, key=len, default=""), []).append(name)
    return by_word


def _is_word_byte(byte: bytes) -> bool:
    return byte.isalnum() or byte == b"_"


def _placeholder(blob: str) -> bytes:
    return b"\0" + blob.encode()
