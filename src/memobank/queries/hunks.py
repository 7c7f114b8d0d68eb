"""The part of a unified diff that shows one touch."""

import re

from memobank.model.finding import Touch
from memobank.support.text import plural

HUNK_HEADER = re.compile(r"@@ -\S+ \+(\d+)")
LINES_AROUND = 20


def hunk_of(touch: Touch, diff_lines: list[str]) -> list[str]:
    """Return the hunk with its header, if the diff has one. A long hunk is cut, and says so."""
    hunks = _hunks(diff_lines)
    # A touch with no added line has no sure place in the new file, so its removed line leads to it.
    is_removal = bool(touch.code) and not any(line.startswith("+") for line in touch.code)
    for header, *lines in hunks:
        index = _index_of_removal(touch, lines) if is_removal else _index_of_line(touch, header, lines)
        if index is not None:
            return [header, *_around(index, lines)]
    return []


def _hunks(diff_lines: list[str]) -> list[list[str]]:
    hunks: list[list[str]] = []
    for line in diff_lines:
        if HUNK_HEADER.match(line):
            hunks.append([])
        if hunks:
            hunks[-1].append(line)
    return hunks


def _index_of_line(touch: Touch, header: str, lines: list[str]) -> int | None:
    number = int(HUNK_HEADER.findall(header)[0])
    for index, line in enumerate(lines):
        if number == touch.code_line:
            return index
        if not line.startswith("-"):
            number += 1
    return None


def _index_of_removal(touch: Touch, lines: list[str]) -> int | None:
    # The touch holds the line with its spaces tidied, and perhaps shortened.
    start = "".join(touch.code[0].split()).rstrip(".…")
    for index, line in enumerate(lines):
        if "".join(line.split()).startswith(start):
            return index
    return None


def _around(index: int, lines: list[str]) -> list[str]:
    first = max(index - LINES_AROUND, 0)
    end = index + LINES_AROUND + 1
    shown = lines[first:end]
    if first:
        shown.insert(0, f"... {plural(first, 'line')} cut")
    if end < len(lines):
        shown.append(f"... {plural(len(lines) - end, 'line')} cut")
    return shown
