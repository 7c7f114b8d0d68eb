"""The lines in which two versions of a file differ, in any language."""

from bisect import bisect_left
from collections import Counter
from typing import TypeVar

from memobank.base.tuples import NamedTuple

Items = TypeVar("Items", bytes, list[bytes])


class ChangedLines(NamedTuple):
    removed: set[bytes]
    added: set[bytes]


def changed_lines(old: bytes, new: bytes) -> ChangedLines:
    """Find the lines that went and the lines that came. A line that only moved is neither."""
    _, *middles = differing_lines(old, new)
    before, after = (Counter(middle.splitlines()) for middle in middles)
    differing = {line for line, _count in before.items() ^ after.items()}
    removed = {line for line in differing if before[line] > after[line]}
    return ChangedLines(removed, added=differing - removed)


def differing_lines(old: bytes, new: bytes) -> tuple[bytes, bytes, bytes]:
    """Give the lines with which both start, then each version from its first differing line to its last."""
    start, old_middle, new_middle, end = split_at_differences(old, new)
    first = start.rfind(b"\n") + 1
    head, tail = start[first:], end[: end.find(b"\n") + 1] or end
    return start[:first], head + old_middle + tail, head + new_middle + tail


def split_at_differences(old: Items, new: Items, context: int = 0) -> tuple[Items, Items, Items, Items]:
    """Give the common start, the old and the new middle, and the common end.

    Each middle also gets `context` common items on both sides.
    """
    start = _first_difference(old, new)
    end = _first_difference(old[start:][::-1], new[start:][::-1])
    start, end = max(start - context, 0), max(end - context, 0)
    return old[:start], old[start : len(old) - end], new[start : len(new) - end], old[len(old) - end :]


def _first_difference(old: Items, new: Items) -> int:
    """Python compares two slices much faster than their items one by one."""
    places = range(min(len(old), len(new)))
    return bisect_left(places, True, key=lambda place: old[: place + 1] != new[: place + 1])
