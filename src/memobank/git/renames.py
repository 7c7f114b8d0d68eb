"""Which added file is which removed file under a new path.

Files are paired one to one, in three rounds:

1. Files with the same blob id.
2. Files with the same name, if their lines are alike.
3. Any other files whose lines are alike, the most alike first.

Files are read only when a question needs them, and no answer depends on what was asked before.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, takewhile

from memobank.base import paths

SHARED_LINES = 0.5  # git's own threshold for a rename
MOST_CANDIDATES = 300  # that one file is compared with, so that a huge commit takes linear time
UNRELATED_CANDIDATES = 20  # with another name, another folder and another extension
LARGEST_COMPARED = 2 * 1024 * 1024  # a larger file is known only by its blob id
LAYOUT = b" \t'\",;"  # what a formatter changes within a line

Pair = tuple[str, str]  # an old path and a new one
# Takes some paths, and the most bytes to read of each. It gives None for content that is out of reach.
ReadFiles = Callable[[Sequence[str], int], Iterable[bytes | None]]


class Renames:
    """`removed` and `added` give the blob id of each file. `read` gives the content of any of them."""

    def __init__(self, removed: Mapping[str, str], added: Mapping[str, str], read: ReadFiles) -> None:
        self.has_failed_read = False
        self._removed = removed
        self._added = added
        self._read = read
        self._lines: dict[str, frozenset[int] | None] = {}
        self._third_round: dict[str, str | None] = {}

    def old_path(self, path: str) -> str | None:
        return self._partner(path) if path in self._added else None

    def new_path(self, path: str) -> str | None:
        return self._partner(path) if path in self._removed else None

    def _partner(self, path: str) -> str | None:
        if not self._removed or not self._added:
            return None
        if partner := self._early_partner(path):
            return partner
        if path not in self._third_round:
            self._pair_by_lines(path)
        return self._third_round[path]

    def _early_partner(self, path: str) -> str | None:
        """Find a file's partner in the first two rounds."""
        if path in self._same_blob:
            return self._same_blob[path]
        namesake = self._same_name.get(path)
        return namesake if namesake and self._likeness(path, namesake) >= SHARED_LINES else None

    @cached_property
    def _same_blob(self) -> dict[str, str]:
        return _both_ways(pair for pair in self._likely_pairs if self._is_unchanged(*pair))

    @cached_property
    def _same_name(self) -> dict[str, str]:
        return _both_ways(pair for pair in self._likely_pairs if not self._is_unchanged(*pair))

    @cached_property
    def _likely_pairs(self) -> list[Pair]:
        return likely_pairs(self._removed, self._added)

    def _is_unchanged(self, old: str, new: str) -> bool:
        return self._removed[old] == self._added[new]

    def _pair_by_lines(self, start: str) -> None:
        """Settle a file, and with it all the files that compete for the same partners."""
        likeness: dict[Pair, float] = {}
        rivals = {start}
        unvisited = [start]
        while unvisited:
            path = unvisited.pop()
            for other, share in self._alike_files(path):
                likeness[(path, other) if path in self._removed else (other, path)] = share
                if other not in rivals:
                    rivals.add(other)
                    unvisited.append(other)

        def best_first(pair: Pair) -> tuple[float, int, Pair]:
            return -likeness[pair], -_shared_characters(*pair), pair

        partners: dict[str, str | None] = dict.fromkeys(rivals)
        for old, new in sorted(likeness, key=best_first):
            if not partners[old] and not partners[new]:
                partners[old], partners[new] = new, old
        self._third_round.update(partners)

    def _alike_files(self, path: str) -> Iterator[tuple[str, float]]:
        """Yield similar files. Each must be a candidate of the other, so that both get the same answer."""
        if not self._lines_of(path):
            return  # one empty file is like any other
        self._load(self._candidates(path))
        for other in self._candidates(path):
            share = self._likeness(path, other)
            if share >= SHARED_LINES and not self._early_partner(other) and path in self._candidates(other):
                yield other, share

    def _candidates(self, path: str) -> dict[str, None]:
        return (self._added_pool if path in self._removed else self._removed_pool).nearest(path)

    @cached_property
    def _removed_pool(self) -> "_Pool":
        return self._pool_of(self._removed)

    @cached_property
    def _added_pool(self) -> "_Pool":
        return self._pool_of(self._added)

    def _pool_of(self, side: Iterable[str]) -> "_Pool":
        files = [path for path in side if path not in self._same_blob]
        # A file with a namesake is probably taken, so it comes last.
        return _Pool(sorted(files, key=lambda path: (path in self._same_name, path)))

    def _likeness(self, path: str, other: str) -> float:
        """Give the share of the longer file's lines that both have."""
        lines, other_lines = self._lines_of(path), self._lines_of(other)
        if lines is None or other_lines is None:
            return 0
        if lines == other_lines:
            return 1
        return len(lines & other_lines) / max(len(lines), len(other_lines))

    def _lines_of(self, path: str) -> frozenset[int] | None:
        if path not in self._lines:
            self._load([path])
        return self._lines[path]

    def _load(self, files: Iterable[str]) -> None:
        """Read many files at once, since each request to git costs a wait."""
        unread = [path for path in files if path not in self._lines]
        for path, data in zip(unread, self._read(unread, LARGEST_COMPARED + 1), strict=True):
            self.has_failed_read |= data is None
            if data is None or len(data) > LARGEST_COMPARED:
                self._lines[path] = None
            else:
                lines = data.translate(None, LAYOUT).splitlines()
                self._lines[path] = frozenset(map(hash, filter(None, lines)))


class _Pool:
    """The files of one side that the third round may pair."""

    def __init__(self, files: list[str]) -> None:
        self._any = files[:UNRELATED_CANDIDATES]
        self._indexes = [(key, _grouped(files, key)) for key in NEARNESS]
        self._nearest: dict[str, dict[str, None]] = {}

    def nearest(self, path: str) -> dict[str, None]:
        """Give the files to compare a path with, as an ordered set."""
        if path not in self._nearest:
            found = self._nearest[path] = {}
            for other in chain(*(index.get(key(path), ()) for key, index in self._indexes), self._any):
                found[other] = None
                if len(found) == MOST_CANDIDATES:
                    break
        return self._nearest[path]


def _without_extension(path: str) -> str:
    return path.removesuffix(paths.name(path)) + _stem(path)


def _stem(path: str) -> str:
    return paths.name(path).partition(".")[0]


# What a renamed file is likely to keep, the most telling first.
NEARNESS: tuple[Callable[[str], str], ...] = (_without_extension, _stem, paths.parent, paths.extension)


def likely_pairs(removed: Mapping[str, str], added: Mapping[str, str]) -> list[Pair]:
    """Pair files by blob id, and the rest by name. It reads nothing, so namesakes may be unlike."""
    added_by_blob = _grouped(added, added.__getitem__)
    pairs: list[Pair] = []
    for blob, olds in _grouped(removed, removed.__getitem__).items():
        if blob in added_by_blob:
            pairs += _pair_identical(olds, added_by_blob[blob])

    taken = _both_ways(pairs)
    other_olds = [path for path in removed if path not in taken]
    other_news = [path for path in added if path not in taken]
    return [*pairs, *_pair_by_ending(other_olds, other_news)]


def _pair_identical(olds: Sequence[str], news: Sequence[str]) -> list[Pair]:
    """Pair files with the same content, such as each package's empty `__init__.py`."""
    pairs = list(_pair_by_ending(olds, news))
    taken = _both_ways(pairs)

    def rest(side: Sequence[str]) -> list[str]:
        return sorted((path for path in side if path not in taken), key=lambda path: (_stem(path), path))

    return [*pairs, *zip(rest(olds), rest(news), strict=False)]


def _pair_by_ending(olds: Sequence[str], news: Sequence[str], depth: int = 1) -> Iterator[Pair]:
    """Pair files with the same name. Where several have it, the folders above them must tell them apart."""

    def ending(path: str) -> str:
        return "/".join(path.split("/")[-depth:])

    news_by_ending = _grouped(news, ending)
    for end, some_olds in _grouped(olds, ending).items():
        some_news = news_by_ending.get(end, [])
        if len(some_olds) == len(some_news) == 1:
            yield some_olds[0], some_news[0]
        elif some_news:
            yield from _pair_by_ending(some_olds, some_news, depth + 1)


def _shared_characters(old: str, new: str) -> int:
    """Count the characters with which both paths start, and those with which both end."""
    return _shared_start(old, new) + _shared_start(old[::-1], new[::-1])


def _shared_start(one: str, other: str) -> int:
    return len(list(takewhile(bool, map(str.__eq__, one, other))))


def _grouped(files: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for path in files:
        groups[key(path)].append(path)
    return groups


def _both_ways(pairs: Iterable[Pair]) -> dict[str, str]:
    partners = {}
    for old, new in pairs:
        partners[old], partners[new] = new, old
    return partners
