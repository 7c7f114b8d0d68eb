"""Putting a block of ours into someone's text, so that taking it out gives the same bytes back."""

import re

from memobank.base.writing import line_end

LINE_END = re.compile(rb"\r?\n")


def with_paragraph(text: bytes, block: bytes) -> bytes:
    """Append a block after an empty line.

    If the text had no final line end, the result has none either. So `without_paragraph` can restore it.
    """
    newline = line_end(text)
    block = block.replace(b"\n", newline)
    if not text:
        return block + newline
    if text.endswith(b"\n"):
        return text + newline + block + newline
    return text + newline + newline + block


def without_paragraph(text: bytes, place: slice) -> bytes:
    newline = line_end(text[place])
    before, after = text[: place.start], text[place.stop :]
    if not after:
        return before.removesuffix(newline + newline)
    if before.endswith(b"\n" + newline):
        before = before.removesuffix(newline)
    return before + _past_line_end(after)


def with_lines(text: bytes, position: int, block: bytes) -> bytes:
    """Insert at the start of a line."""
    return text[:position] + (block + b"\n").replace(b"\n", line_end(text)) + text[position:]


def without_lines(text: bytes, place: slice) -> bytes:
    return text[: place.start].rstrip(b" ") + _past_line_end(text[place.stop :])


def _past_line_end(text: bytes) -> bytes:
    found = LINE_END.match(text)
    return text[found.end() :] if found else text
