"""Which versions of files held the names that rule files cite, before those versions were replaced.

Hundreds of rule files may govern the same thousands of files. Here each version is read once for them all.
"""

import string
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from memobank.base import paths
from memobank.base.generated import is_report
from memobank.base.globs import Pattern
from memobank.base.tuples import NamedTuple
from memobank.documents.source_code import PROSE_ENDINGS
from memobank.drift.contents import MAX_READ_BYTES, has_word
from memobank.git.checkouts import Checkout

WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
ONLY_WORDS = bytes(byte if byte in WORD_BYTES else ord(" ") for byte in range(256))


class ReplacedVersion(NamedTuple):
    start: int  # the number of the commit that made it
    end: int  # the number of the commit that changed or deleted it
    path: str
    blob: str


class _Progress(NamedTuple):
    """The replaced versions of one pattern's files, by their start, and the commits that were searched."""

    versions: list[ReplacedVersion]
    searched: list[int]


class PastNames:
    """Searches one repository's history as far as it is asked to, and remembers what it has read.

    `all_names` gives every name that may be asked for. `is_code` says which files count.
    """

    def __init__(
        self,
        checkout: Checkout,
        all_names: Callable[[], Iterable[str]],
        is_code: Callable[[str], bool],
    ) -> None:
        self.has_gaps = False  # whether a version could not be read
        self._history = checkout.history
        self._repo = checkout.repo
        self._all_names = all_names
        self._is_code = is_code
        self._progress: dict[Pattern, _Progress] = {}
        self._replaced: dict[str, list[ReplacedVersion]] = {}
        self._prose_files: dict[str, list[str]] = {}
        self._read: set[ReplacedVersion] = set()
        self._names_in_blob: dict[str, list[str]] = {}
        self._holders: dict[str, list[ReplacedVersion]] = defaultdict(list)

    def search(self, pattern: Pattern, number: int) -> None:
        """Read the pattern's files as commit `number` had them, except those that are still the same."""
        versions, searched = self._progress_of(pattern._replace(typed="", group=0))
        position = bisect_right(searched, number)
        # The nearest earlier search has read every older version that was still there.
        first = _first_after(versions, searched[position - 1]) if position else 0
        since_then = versions[first : _first_after(versions, number)]
        unread = [each for each in since_then if each.end > number and each not in self._read]
        self._read_blobs([version.blob for version in unread])
        self._read.update(unread)
        for version in unread:
            for name in self._names_in_blob[version.blob]:
                self._holders[name].append(version)
        insort(searched, number)

    def holders(self, name: str, number: int) -> Iterator[ReplacedVersion]:
        """Yield the versions of commit `number` that hold a name, among those that were searched."""
        return (version for version in self._holders[name] if version.start <= number < version.end)

    def _read_blobs(self, blobs: list[str]) -> None:
        new_blobs = [blob for blob in dict.fromkeys(blobs) if blob not in self._names_in_blob]
        for blob, data in zip(new_blobs, self._repo.read_blobs(new_blobs, MAX_READ_BYTES + 1), strict=True):
            if data is None:
                self.has_gaps = True
            is_searched = data and len(data) <= MAX_READ_BYTES and not is_report(data)
            self._names_in_blob[blob] = self._find_names(data) if data and is_searched else []

    def _find_names(self, data: bytes) -> list[str]:
        """A name such as `$scope` is more than one word to this split, so `has_word` decides."""
        found = []
        for word in self._words.intersection(data.translate(ONLY_WORDS).split()):
            names = self._names_by_word[word]
            found += [name for name in names if name.encode() == word or has_word(data, name)]
        return found + [name for name in self._names_by_word.get(b"", ()) if has_word(data, name)]

    @cached_property
    def _names_by_word(self) -> dict[bytes, list[str]]:
        by_word: dict[bytes, list[str]] = {}
        for name in set(self._all_names()):
            longest_word = max(name.encode().translate(ONLY_WORDS).split(), key=len, default=b"")
            by_word.setdefault(longest_word, []).append(name)
        return by_word

    @cached_property
    def _words(self) -> frozenset[bytes]:
        return frozenset(self._names_by_word)

    def _progress_of(self, pattern: Pattern) -> _Progress:
        if pattern not in self._progress:
            timelines = self._history.timelines(pattern.prefix, self._history.length)
            versions = []
            for path in pattern.select(timelines):
                if path not in self._replaced:
                    pairs = pairwise(timelines[path]) if self._is_code(path) else ()
                    self._replaced[path] = [
                        ReplacedVersion(old.commit.number, new.commit.number, path, old.blob)
                        for old, new in pairs
                        if old.blob
                    ]
                versions += self._replaced[path]
            versions.sort(key=_start_of)
            self._progress[pattern] = _Progress(versions, [])
        return self._progress[pattern]

    def prose_files(self, prefix: str) -> list[str]:
        """List the files of prose that were ever at or below `prefix`."""
        if prefix not in self._prose_files:
            files = self._history.files_with_endings(prefix, PROSE_ENDINGS)
            self._prose_files[prefix] = [path for path in files if paths.extension(path) in PROSE_ENDINGS]
        return self._prose_files[prefix]


def _start_of(version: ReplacedVersion) -> int:
    return version.start


def _first_after(versions: list[ReplacedVersion], number: int) -> int:
    return bisect_right(versions, number, key=_start_of)
