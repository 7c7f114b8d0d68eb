"""Cutting a rectangle into smaller ones, with areas in proportion to some sizes."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def inset(self, margin: float, top: float = 0) -> "Box":
        """Take a margin off each side, and `top` more off the top. A tiny box gets a smaller margin."""
        margin = min(margin, self.width / 4, self.height / 4)
        return Box(
            x=self.x + margin,
            y=self.y + margin + top,
            width=self.width - 2 * margin,
            height=self.height - 2 * margin - top,
        )


def side_by_side(box: Box, sizes: Sequence[int]) -> list[Box]:
    """Cut a box into columns."""
    columns = []
    for start, share in _shares(sizes):
        columns.append(box._replace(x=box.x + start * box.width, width=share * box.width))
    return columns


def stacked(box: Box, sizes: Sequence[int]) -> list[Box]:
    """Cut a box into rows."""
    rows = []
    for start, share in _shares(sizes):
        rows.append(box._replace(y=box.y + start * box.height, height=share * box.height))
    return rows


def squarify(box: Box, sizes: Sequence[int]) -> list[Box]:
    """Cut a box into pieces that are nearly square. The sizes must come largest first.

    It fills one strip along the box's shorter side, and then does the same with the rest of the box.
    """
    pieces = []
    start = 0
    total_left = sum(sizes)
    while start < len(sizes):
        end = _end_of_strip(box, sizes, start, total_left)
        in_strip = sizes[start:end]
        strip_total = sum(in_strip)
        total_left -= strip_total
        if box.width < box.height:
            strip, box = stacked(box, [strip_total, total_left])
            pieces += side_by_side(strip, in_strip)
        else:
            strip, box = side_by_side(box, [strip_total, total_left])
            pieces += stacked(strip, in_strip)
        start = end
    return pieces


def _shares(sizes: Sequence[int]) -> list[tuple[float, float]]:
    """For each size, where its share of the whole starts and how large it is, from 0 to 1."""
    total = sum(sizes)
    shares = []
    start = 0.0
    for size in sizes:
        share = size / total
        shares.append((start, share))
        start += share
    return shares


def _end_of_strip(box: Box, sizes: Sequence[int], start: int, total_left: int) -> int:
    """Add pieces to a strip for as long as that makes its least square piece more square."""
    strip_length = min(box.width, box.height)
    room = max(box.width, box.height)
    strip_total = 0
    best_ratio = math.inf
    for end in range(start, len(sizes)):
        strip_total += sizes[end]
        thickness = room * strip_total / total_left
        longest_piece = strip_length * sizes[start] / strip_total
        shortest_piece = strip_length * sizes[end] / strip_total
        worst_ratio = max(longest_piece / thickness, thickness / shortest_piece)
        if worst_ratio > best_ratio:
            return end
        best_ratio = worst_ratio
    return len(sizes)
