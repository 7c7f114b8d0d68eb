"""The piece of a text that best shows why a query found it."""

from memobank.search.words import Query

SNIPPET_LENGTH = 200
LEAD_LENGTH = 40  # how much to show before a match
MAX_SHIFT = 20  # how far an edge may move, so that it does not cut a word
STEM_LENGTH = 5  # the index's real stems are out of reach, so the start of a word stands for its stem
ELLIPSIS = "…"


def snippet(text: str, query: Query | None = None) -> str:
    """Cut one short line out of a text: where most of the query's words are, else at the start."""
    line = " ".join(text.split())

    start = 0
    if query is not None:
        start = _best_start(line.lower(), _stems(query))
    last_full_start = max(len(line) - SNIPPET_LENGTH, 0)
    start = _start_of_word(line, min(start, last_full_start))
    end = _end_of_word(line, start + SNIPPET_LENGTH)

    piece = line[start:end]
    if start > 0:
        piece = ELLIPSIS + piece
    if end < len(line):
        piece += ELLIPSIS
    return piece


def _stems(query: Query) -> set[str]:
    stems = set()
    for word in query.words:
        for part in word.parts:
            as_written = part.replace(" ", "")  # the parts of an unspaced script have a space inside
            stems.add(as_written[:STEM_LENGTH])
    return stems


def _best_start(line: str, stems: set[str]) -> int:
    """Try a start just before each stem's first match, and take the earliest that shows the most stems."""
    starts = []
    for stem in stems:
        position = line.find(stem)
        if position >= 0:
            starts.append(max(position - LEAD_LENGTH, 0))

    def stems_shown(start: int) -> int:
        piece = line[start : start + SNIPPET_LENGTH]
        return sum(stem in piece for stem in stems)

    return max(sorted(starts), key=stems_shown, default=0)


def _start_of_word(line: str, start: int) -> int:
    """Move a start forward to the next word, if that is near."""
    if start == 0:
        return start
    space = line.find(" ", start, start + MAX_SHIFT)
    if space < 0:
        return start
    return space + 1


def _end_of_word(line: str, end: int) -> int:
    """Move an end back to the end of the last whole word, if that is near."""
    if end >= len(line):
        return end
    space = line.rfind(" ", end - MAX_SHIFT, end)
    if space < 0:
        return end
    return space
