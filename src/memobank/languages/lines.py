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
    _, *middles, _ = split_at_differences(old.splitlines(), new.splitlines())
    before, after = map(Counter, middles)
    differing = {line for line, _count in before.items() ^ after.items()}
    removed = {line for line in differing if before[line] > after[line]}
    return ChangedLines(removed, added=differing - removed)


def split_at_differences(
    old: list[bytes], new: list[bytes], context: int = 0
) -> tuple[list[bytes], list[bytes], list[bytes], list[bytes]]:
    """Give the common start, the old and the new middle, and the common end.

    Each middle also gets `context` common items on both sides.
    """
    start = _first_difference(old, new)
    end = _first_difference(old[start:][::-1], new[start:][::-1])
    start, end = max(start - context, 0), max(end - context, 0)
    return old[:start], old[start : len(old) - end], new[start : len(new) - end], old[len(old) - end :]


def _first_difference(old: list[bytes], new: list[bytes]) -> int:
    differences = compress(count(), map(ne, old, new))
    return next(differences, min(len(old), len(new)))
