"""Taking the HTML comments out of Markdown, so that no line moves. Lines are counted from 0 here.

markdown-it does not say where a comment stands inside a paragraph, so we look for them ourselves.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from memobank.base.tuples import NamedTuple

OPENING = "<!--"
CLOSING = "-->"

BACKTICKS = re.compile(r"`++")
ESCAPE_OR_OPENING = re.compile(r"\\.|`++|<!--")
BARE_BULLET = re.compile(r"\s*+([-*+]|\d{1,9}[.)])")


class TextBlock(NamedTuple):
    """The lines of a block that is not code."""

    start: int
    end: int
    is_html: bool


def without_comments(body: str, blocks: Iterable[TextBlock]) -> tuple[list[str], set[int]]:
    """Give the body's lines, and the numbers of those that are now empty because they held only a comment."""
    rows: list[list[str]] = [[]]  # each is text, or text and comments in turn; a comment may span lines
    position = 0
    for start, end in [*_find_comments(body, blocks), (len(body), len(body))]:
        rest_of_row, *next_rows = body[position:start].split("\n")
        rows[-1].append(rest_of_row)
        rows += [[text] for text in next_rows]
        if start < end:
            rows[-1].append(body[start:end])
        position = end

    lines: list[str] = []
    emptied: set[int] = set()
    for row, next_row in zip(rows, [*rows[1:], [""]], strict=True):
        if len(row) == 1:
            lines += row
            continue
        for line in _lines_left_of(row, next_row[0]):
            if not line:
                emptied.add(len(lines))
            lines.append(line)
    return lines, emptied


def _lines_left_of(row: list[str], next_line: str) -> list[str]:
    before, *after_each = row[::2]
    text = before
    for after in after_each:
        text += after if text[-1:].strip() else after.lstrip()
    text = text.rstrip()

    # A lone `-` would make a heading of the line above it. It stays only if its item goes on below.
    if BARE_BULLET.fullmatch(text) and not next_line.startswith(" " * len(text)):
        text = ""

    padding = [""] * "".join(row).count("\n")
    return [text, *padding] if before.strip() else [*padding, text]


def _find_comments(body: str, blocks: Iterable[TextBlock]) -> Iterator[tuple[int, int]]:
    """Yield where each comment starts and ends.

    One that starts a line may hide whole blocks. One that starts within a sentence must end in its paragraph.
    A `<!--` that is never closed hides nothing, so that a slip does not cost all the rules below it.
    """
    line_starts = list(accumulate((len(line) + 1 for line in body.split("\n")), initial=0))
    position = 0
    closing = -1
    for block in blocks:
        position = max(position, line_starts[block.start])
        block_end = line_starts[block.end]
        if body.find(OPENING, position, block_end) < 0:
            continue

        last_backticks = {run[0]: run.start() for run in BACKTICKS.finditer(body, position, block_end)}
        while found := ESCAPE_OR_OPENING.search(body, position, block_end):
            position = found.end()
            if last_backticks.get(found[0], 0) >= position:
                runs = BACKTICKS.finditer(body, position)
                position = next(run.end() for run in runs if run[0] == found[0])  # skip the code span
            if found[0] != OPENING:
                continue

            if closing < found.start() + 2:
                closing = body.find(CLOSING, found.start() + 2)  # `<!-->` is a whole comment
            if closing < 0:
                return
            if closing < block_end or block.is_html or _starts_line(body, found.start()):
                position = closing + len(CLOSING)
                yield found.start(), position


def _starts_line(body: str, position: int) -> bool:
    while position and body[position - 1] in " \t":
        position -= 1
    return position == 0 or body[position - 1] == "\n"
