"""Cutting a source file between its top-level statements, so that a small edit needs only a small parse.

The cuts are guessed from the text, so one may lie inside a string or a comment. Then the section before
it does not parse, and the caller must read the file whole.
"""

import re
from collections.abc import Collection, Iterator

from memobank.languages.base import Language

# A blank line, and then a word, a decorator or a comment in the first column.
POSSIBLE_CUT = re.compile(rb"\n\n(?=[A-Za-z_@#]|/[/*])")
# A comment or a decorator belongs to what follows it.
LEADS_ON = re.compile(rb"\s*(#|@|/[/*])|.*\*/\s*$")
BRACKETS = (b"()", b"[]", b"{}")
ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"".join(BRACKETS)))


def cut_into_sections(source: bytes, language: Language) -> list[bytes]:
    """Joined, the sections are the source. Its lines must end with a plain line feed."""
    if not language.can_be_cut(source):
        return [source]

    sections = []
    start = position = 0
    still_open = _StillOpen(language)
    for cut in POSSIBLE_CUT.finditer(source):
        piece = source[position : cut.end()]
        position = cut.end()
        last_line = piece.rstrip().rpartition(b"\n")[2]
        if still_open.is_nothing_after(piece) and not LEADS_ON.match(last_line):
            sections.append(source[start:position])
            start = position
    return [*sections, source[start:]]


def sections_to_verify(
    sections: list[bytes], unchanged: Collection[bytes], language: Language
) -> Iterator[bytes]:
    """Yield the sections that must parse before we trust the cuts around a change.

    A changed section may be sample code inside a long string, and parse well. So we also take the nearest
    section above it with a quote: if that opens the string, it does not parse.
    """
    last_with_quote: dict[bytes, bytes] = {}
    for section in sections:
        if section not in unchanged:
            yield section
            yield from last_with_quote.values()
        for quote in language.multiline_quotes:
            if quote in section:
                last_with_quote[quote] = section


class _StillOpen:
    """Tracks open brackets, quotes and comments by counting signs, so a sign inside a string can fool it."""

    def __init__(self, language: Language) -> None:
        self._quotes = language.multiline_quotes
        self._comments = [(start.encode(), end.encode()) for start, end in language.comment_markers.block]
        self._open: dict[bytes, int] = {}  # by the opening sign

    def is_nothing_after(self, text: bytes) -> bool:
        """Take in the next piece of the file, and say whether all is closed at its end."""
        still_open = self._open
        for opening, surplus in _unmatched_brackets(text.translate(None, ALL_BUT_BRACKETS)):
            still_open[opening] = still_open.get(opening, 0) + surplus
        for quote in self._quotes:
            if text.count(quote) % 2:
                still_open[quote] = not still_open.get(quote)
        for opening, closing in self._comments:
            if opening in text or still_open.get(opening):
                still_open[opening] = text.rfind(opening) >= text.rfind(closing)
        return not any(still_open.values())


def _unmatched_brackets(brackets: bytes) -> list[tuple[bytes, int]]:
    count = brackets.count
    return [(pair[:1], surplus) for pair in BRACKETS if (surplus := count(pair[0]) - count(pair[1]))]
