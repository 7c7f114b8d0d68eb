"""Cutting a very long paragraph between its sentences."""

import re
from collections.abc import Iterator

LONGEST_WHOLE = 1200  # characters
SHORTEST_PIECE = 400

SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)[.!?][)*_\"'\u201d]{0,3}\s++(?![a-z])"
    r"|[\u3002\uff01\uff1f]++[*\u201d\u300d\u300f\uff09]{0,3}\s*+"  # Chinese and Japanese need no space
)
# Some documents write one rule a line, with no bullet and no full stop.
LINE_BEFORE_NEW_START = re.compile(r"\n(?![a-z])")


def pieces_of(paragraph: str) -> Iterator[str]:
    """Yield pieces that together are the whole paragraph. A sentence or a code span is never cut."""
    ends = SENTENCE_END if SENTENCE_END.search(paragraph, 0, LONGEST_WHOLE) else LINE_BEFORE_NEW_START
    start = 0
    if len(paragraph) > LONGEST_WHOLE:
        counted_to = 0
        backticks = 0
        for end in ends.finditer(paragraph):
            backticks += paragraph.count("`", counted_to, end.end())
            counted_to = end.end()
            is_in_code_span = backticks % 2 == 1
            if end.end() - start >= SHORTEST_PIECE and not is_in_code_span:
                yield paragraph[start : end.end()]
                start = end.end()
    if start < len(paragraph):
        yield paragraph[start:]
