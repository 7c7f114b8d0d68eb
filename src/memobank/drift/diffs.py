"""A change since a review, as a diff that a person can read: whole, or only the hunk that shows a touch."""

import difflib
import re

from memobank.base.findings import Touch
from memobank.base.text import one_line, plural
from memobank.documents.registry import Registry
from memobank.drift.contents import Contents
from memobank.drift.differences import fits_in_lines
from memobank.drift.verdict import RealChange

LONGEST_DIFF = 300  # lines
MOST_COMPARED_LINES = 20_000
LINES_AROUND = 20
NO_FILE = "/dev/null"

HUNK_HEADER = re.compile(r"@@ -\S+ \+(\d+)")


def diff_lines(change: RealChange, contents: Contents, registry: Registry) -> list[str]:
    name = one_line(registry.shown(change.path))
    old = contents.read(change.path, change.old)
    new = contents.read(change.path, change.new)
    if old is None or new is None:
        return [f"{name} changed, but this clone lacks the reviewed version; read the whole file"]
    if not _can_be_shown(old, new):
        return [f"{name} changed, and is binary or too large to show"]

    old_label = f"reviewed/{name}" if change.old else NO_FILE
    new_label = f"now/{name}" if change.new else NO_FILE
    old_lines = old.decode(errors="replace").splitlines()
    new_lines = new.decode(errors="replace").splitlines()
    lines = list(difflib.unified_diff(old_lines, new_lines, old_label, new_label, lineterm=""))
    if not lines:
        lines = [f"--- {old_label}", f"+++ {new_label}"]  # an empty file came or went
    return lines


def cut_to_length(lines: list[str]) -> str:
    shown = lines[:LONGEST_DIFF]
    if len(lines) > LONGEST_DIFF:
        shown.append(f"... and {len(lines) - LONGEST_DIFF:,} more lines")
    return "\n".join(shown)


def hunk_of(touch: Touch, diff: list[str]) -> list[str]:
    """Give the hunk that shows a touch, with its header. A long hunk is cut, and says so."""
    # A touch with no added line has no sure place in the new file, so its removed line leads to it.
    is_removal = bool(touch.code) and not any(line.startswith("+") for line in touch.code)
    for header, *lines in split_hunks(diff):
        index = _index_of_removal(touch, lines) if is_removal else _index_of_line(touch, header, lines)
        if index is not None:
            return [header, *_around(index, lines)]
    return []


def split_hunks(diff: list[str]) -> list[list[str]]:
    """Each hunk starts with its header."""
    hunks: list[list[str]] = []
    for line in diff:
        if HUNK_HEADER.match(line):
            hunks.append([])
        if hunks:
            hunks[-1].append(line)
    return hunks


def cut_after(lines: list[str], most: int) -> list[str]:
    """Keep the first lines, and say how many are cut."""
    if len(lines) <= most:
        return lines
    return [*lines[:most], _cut_note(len(lines) - most)]


def _can_be_shown(old: bytes, new: bytes) -> bool:
    if b"\0" in old or b"\0" in new or not fits_in_lines(old, new):
        return False
    return old.count(b"\n") + new.count(b"\n") <= MOST_COMPARED_LINES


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
    shown = cut_after(lines, index + LINES_AROUND + 1)[first:]
    return [_cut_note(first), *shown] if first else shown


def _cut_note(count: int) -> str:
    return f"... {plural(count, 'line')} cut"
