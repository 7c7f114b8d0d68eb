"""Writing to the terminal.

Anyone may have committed the text that we print. So no control character reaches the terminal, and only
`say` lets a line break through.
"""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from memobank.base import paths
from memobank.base.text import one_line, safe_json, safe_lines

EXIT_FINDINGS = 1

ASCII_SYMBOLS = str.maketrans({"⚠": "!", "✓": "ok:", "✗": "x", "…": "...", "·": "-"})
COLUMN_GAP = "  "


def say(*texts: str) -> None:
    """Print texts that may have several lines, such as a section's body or a diff.

    For a line with an id, a path or a title in it, use `say_lines`.
    """
    if texts:
        _write("\n".join(texts), sys.stdout)


def say_lines(*lines: str) -> None:
    """Print each argument as exactly one line. A line break inside it is shown as `\\n`."""
    say(*map(one_line, lines))


def say_json(value: object) -> None:
    # Indenting needs Python's slow encoder, and only a person at a terminal gains from it.
    indent = 2 if sys.stdout.isatty() else None
    text = json.dumps(value, ensure_ascii=not _is_utf8(sys.stdout), indent=indent)
    print(safe_json(paths.printable(text)))


def complain(message: str) -> None:
    """Print a message on stderr, as exactly one line."""
    _write(f"memobank: {one_line(message)}", sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        complain(f"warning: {warning}")


def table(rows: Iterable[Sequence[object]], indent: str = "") -> list[str]:
    """Lay rows out in columns, one line for each row."""
    text_rows = []
    for row in rows:
        text_rows.append([_cell_text(cell) for cell in row])

    widths = []
    for column in zip(*text_rows, strict=True):
        widths.append(max(len(cell) for cell in column))

    lines = []
    for text_row in text_rows:
        padded = [cell.ljust(width) for cell, width in zip(text_row, widths, strict=True)]
        lines.append(indent + COLUMN_GAP.join(padded).rstrip())
    return lines


def _cell_text(cell: object) -> str:
    words = str(cell).split()
    return one_line(" ".join(words))


def _is_utf8(stream: TextIO) -> bool:
    encoding = (stream.encoding or "").lower()
    return encoding.replace("-", "").startswith("utf8")


def _write(text: str, stream: TextIO) -> None:
    text = safe_lines(paths.printable(text))
    if not _is_utf8(stream):
        text = text.translate(ASCII_SYMBOLS)
    print(text, file=stream)
