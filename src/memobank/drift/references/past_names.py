"""Which versions of files held the names that rule files cite, before those versions were replaced.

Hundreds of rule files may govern the same thousands of files. Here each version is read once for them all.
"""

import re
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from operator import attrgetter

from memobank.base.generated import is_report
from memobank.base.globs import Pattern
from memobank.base.tuples import NamedTuple
from memobank.documents.source_code import PROSE_ENDINGS
from memobank.drift.contents import MAX_READ_BYTES
from memobank.git.checkouts import Checkout
from memobank.git.history import ReplacedVersion

START = attrgetter("start")

NAMES_IN_ONE_PASS = 10_000
BYTES_FOR_ONE_PASS = 64 * 1024 * 1024  # at most; RE2 refuses names that do not fit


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
        self._replaced: dict[str, dict[str, list[ReplacedVersion]]] = {}  # by prefix, and then by file
        self._prose: dict[str, dict[str, int]] = {}  # by prefix: the last commit to each file
        self._read: set[ReplacedVersion] = set()
        self._names_in_blob: dict[str, list[str]] = {}
        self._holders: dict[str, list[ReplacedVersion]] = defaultdict(list)

    def search(self, pattern: Pattern, number: int) -> None:
        """Read the pattern's files as commit `number` had them, except those that are still the same."""
        versions, searched = self._progress_of(pattern._replace(typed="", group=0))
        position = bisect_right(searched, number)
        # An earlier search, at an older commit, has already read the versions that began before it.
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
            self._names_in_blob[blob] = self._names.found_in(data) if data and is_searched else []

    @cached_property
    def _names(self) -> "NameSet":
        return NameSet(self._all_names())

    def _progress_of(self, pattern: Pattern) -> _Progress:
        if pattern not in self._progress:
            replaced = self._replaced_below(pattern.prefix)
            versions = [version for path in pattern.select(replaced) for version in replaced[path]]
            self._progress[pattern] = _Progress(sorted(versions, key=START), [])
        return self._progress[pattern]

    def _replaced_below(self, prefix: str) -> dict[str, list[ReplacedVersion]]:
        if prefix not in self._replaced:
            replaced = self._history.replaced_versions(prefix)
            self._replaced[prefix] = {path: each for path, each in replaced.items() if self._is_code(path)}
        return self._replaced[prefix]

    def prose_changed_after(self, prefix: str, number: int) -> list[str]:
        """List the files of prose at or below `prefix` that a later commit than `number` added or edited."""
        if prefix not in self._prose:
            self._prose[prefix] = self._history.last_changes(prefix, PROSE_ENDINGS)
        return [path for path, last in self._prose[prefix].items() if last > number]


class NameSet:
    """Answers `has_word` for many names in one pass over the data."""

    def __init__(self, names: Iterable[str]) -> None:
        import re2  # slow to import

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1  # any bytes
        options.max_mem = BYTES_FOR_ONE_PASS
        distinct = sorted(set(names))
        self._passes = []
        for start in range(0, len(distinct), NAMES_IN_ONE_PASS):
            some = distinct[start : start + NAMES_IN_ONE_PASS]
            search = re2.Set.SearchSet(options)
            for word in map(str.encode, some):
                search.Add(_no_word_beside(word[:1]) + re2.escape(word) + _no_word_beside(word[-1:]))
            search.Compile()
            self._passes.append((some, search))

    def found_in(self, data: bytes) -> list[str]:
        return [names[position] for names, search in self._passes for position in search.Match(data) or ()]


def _no_word_beside(edge: bytes) -> bytes:
    """A name such as `$scope` does not start with a letter."""
    return rb"\b" if re.match(rb"\w", edge) else rb"\B"


def _first_after(versions: list[ReplacedVersion], number: int) -> int:
    return bisect_right(versions, number, key=START)
