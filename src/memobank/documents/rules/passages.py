"""Taking passages from a body's lines. A very long paragraph is cut between its sentences."""

import re
from collections.abc import Iterator

from memobank.documents.commonmark import Block
from memobank.documents.rules.rule import Passage
from memobank.documents.rules.wording import sentence_starts

SHORT_RULER = "---"

LONGEST_WHOLE = 1200  # characters
SHORTEST_PIECE = 400

# Some documents write one rule a line, with no bullet and no full stop.
LINE_BEFORE_NEW_START = re.compile(r"\n(?![a-z])")


class PassageMaker:
    """Numbers passages as they are made, so they must be asked for in the order of the document."""

    def __init__(self, lines: list[str], first_line: int) -> None:
        self.lines = lines
        self._first_line = first_line
        self._count = 0
        self._block_number = 0

    def start_block(self) -> None:
        self._block_number += 1

    def text(self, start: int, end: int) -> str:
        return "\n".join(self.lines[start:end]).rstrip()

    def text_of(self, block: Block) -> str:
        return self.text(block.start, block.end)

    def passage(self, start: int, end: int) -> Passage:
        while start < end - 1 and not self.lines[start].strip():
            start += 1
        return self._numbered(start, self.text(start, end), self._gap_before(start))

    def code(self, block: Block) -> Passage:
        return self.passage(block.start, block.end)._replace(is_fence=block.kind == "fence")

    def pieces(self, paragraph: Block) -> list[Passage]:
        """A very long paragraph gives several passages, and any other gives one."""
        pieces: list[Passage] = []
        line = paragraph.start
        gap = self._gap_before(line)
        for piece in pieces_of(self.text_of(paragraph)):
            if pieces:
                self.start_block()
            text = piece.rstrip()
            pieces.append(self._numbered(line, text, gap))
            line += piece.count("\n")
            space = piece.removeprefix(text)
            gap = "\n" if "\n" in space else space[:1]
        return pieces

    def rows(self, start: int, end: int) -> Passage:
        """A formatter pads every cell of a table to the widest, which would use up the budget."""
        passage = self.passage(start, end)
        rows = []
        for row in passage.text.split("\n"):
            rows.append("|".join(map(_without_padding, row.split("|"))))
        return passage._replace(text="\n".join(rows))

    def _gap_before(self, line: int) -> str:
        return "\n" if line and self.lines[line - 1].strip() else "\n\n"

    def _numbered(self, line: int, text: str, gap: str) -> Passage:
        self._count += 1
        return Passage(self._count, self._first_line + line, text, gap, self._block_number)


def _without_padding(cell: str) -> str:
    text = cell.strip()
    if SHORT_RULER in text and not text.strip(":-"):
        text = SHORT_RULER
    if cell.startswith(" ") and text:
        text = f" {text}"
    if cell.endswith(" "):
        text = f"{text} "
    return text


def pieces_of(paragraph: str) -> Iterator[str]:
    """Yield pieces that together are the whole paragraph. A sentence or a code span is never cut."""
    start = 0
    if len(paragraph) > LONGEST_WHOLE:
        ends = sentence_starts(paragraph)
        if not ends or ends[0] > LONGEST_WHOLE:
            ends = [found.end() for found in LINE_BEFORE_NEW_START.finditer(paragraph)]
        counted_to = 0
        backticks = 0
        for end in ends:
            backticks += paragraph.count("`", counted_to, end)
            counted_to = end
            is_in_code_span = backticks % 2 == 1  # one may run over several lines
            if end - start >= SHORTEST_PIECE and not is_in_code_span:
                yield paragraph[start:end]
                start = end
    if start < len(paragraph):
        yield paragraph[start:]
