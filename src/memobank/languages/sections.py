"""Cutting a source file between its top-level statements, so that a small edit needs only a small parse.

The cuts are guessed from the text, so one may lie inside a string or a comment. Then the section before
it does not parse, and the caller must read the file whole.
"""

import re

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
        still_open.read(piece)
        last_line = piece.rstrip().rpartition(b"\n")[2]
        if not still_open.anything() and not LEADS_ON.match(last_line):
            sections.append(source[start:position])
            start = position
    return [*sections, source[start:]]


class _StillOpen:
    """Counts brackets, quotes and comments wherever they stand. One in a string seldom makes a cut."""

    def __init__(self, language: Language) -> None:
        self._depths = dict.fromkeys(BRACKETS, 0)
        self._quotes = dict.fromkeys(language.multiline_quotes, 0)
        self._comments = dict.fromkeys(language.comment_markers.block, False)

    def read(self, text: bytes) -> None:
        brackets = text.translate(None, ALL_BUT_BRACKETS)
        for pair in BRACKETS:
            self._depths[pair] += brackets.count(pair[0]) - brackets.count(pair[1])
        for quote in self._quotes:
            self._quotes[quote] ^= text.count(quote) % 2
        for opening, closing in self._comments:
            last_opening, last_closing = text.rfind(opening.encode()), text.rfind(closing.encode())
            if last_opening != last_closing:
                self._comments[opening, closing] = last_opening > last_closing

    def anything(self) -> bool:
        return any(self._depths.values()) or any(self._quotes.values()) or any(self._comments.values())
