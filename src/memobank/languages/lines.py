"""The lines in which two versions of a file differ, in any language."""

from collections import Counter
from itertools import compress, count
from operator import ne

from memobank.base.tuples import NamedTuple


class ChangedLines(NamedTuple):
    removed: set[bytes]
    added: set[bytes]


def changed_lines(old: bytes, new: bytes) -> ChangedLines:
    """Find the lines that went and the lines that came. A line that only moved is neither."""
    before, after = map(Counter, _without_common_ends(old.splitlines(), new.splitlines()))
    differing = {line for line, _count in before.items() ^ after.items()}
    removed = {line for line in differing if before[line] > after[line]}
    return ChangedLines(removed, added=differing - removed)


def _without_common_ends(old: list[bytes], new: list[bytes]) -> tuple[list[bytes], list[bytes]]:
    """Most edits leave most lines alone, and comparing those is much quicker than counting them."""
    start = _first_difference(old, new)
    old, new = old[start:][::-1], new[start:][::-1]
    end = _first_difference(old, new)
    return old[end:], new[end:]


def _first_difference(old: list[bytes], new: list[bytes]) -> int:
    differences = compress(count(), map(ne, old, new))
    return next(differences, min(len(old), len(new)))
