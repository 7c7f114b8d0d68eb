"""Writing to the terminal.

Anyone may have committed the text that we print. So no control character reaches the terminal, and only
`say` lets a line break through. Colour is added here, after the text has been made safe.
"""

import errno
import io
import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from memobank.base import paths
from memobank.base.text import one_line, safe_json, safe_lines

EXIT_FINDINGS = 1
EXIT_ERROR = 2

ASCII_SYMBOLS = str.maketrans({"⚠": "!", "✓": "ok:", "✗": "x", "…": "...", "·": "-"})
COLUMN_GAP = "  "

BOLD, RED, GREEN, YELLOW, CYAN = "1", "31", "32", "33", "36"
MARK_COLOURS = {"✓": GREEN, "⚠": YELLOW, "✗": RED}
DIFF_COLOURS = {"+": GREEN, "-": RED, "@": CYAN}


class _Heading(str):
    """A line that `say_lines` prints in bold."""


def set_up_streams() -> None:
    """A pipe or a file gets UTF-8, whatever the locale, unless the user has told Python otherwise."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            # Not every terminal can show every character.
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="replace")


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports a closed pipe as EINVAL, which has other causes too. So try one more write."""
    if error.errno == errno.EINVAL:
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def heading(text: str) -> str:
    """Mark a whole line as a heading. Give it to `say_lines` as it is."""
    return _Heading(text)


def say(*texts: str) -> None:
    """Print texts that may have several lines, such as a section's body or a diff.

    For a line with an id, a path or a title in it, use `say_lines`.
    """
    if texts:
        print(_printable("\n".join(texts), sys.stdout))


def say_lines(*lines: str) -> None:
    """Print each argument as exactly one line. A line break inside it is shown as `\\n`.

    On a terminal, a `heading` is bold, and a ✓, ⚠ or ✗ that starts a line has its colour.
    """
    if not _takes_colour(sys.stdout):
        say(*map(one_line, lines))
    elif lines:
        print("\n".join(map(_coloured_line, lines)))


def say_diff(text: str) -> None:
    lines = _printable(text, sys.stdout).split("\n")
    if _takes_colour(sys.stdout):
        lines = [_painted(line, DIFF_COLOURS.get(line[:1])) for line in lines]
    print("\n".join(lines))


def say_json(value: object) -> None:
    # Indenting needs Python's slow encoder, and only a person at a terminal gains from it.
    indent = 2 if sys.stdout.isatty() else None
    text = json.dumps(value, ensure_ascii=not _is_utf8(sys.stdout), indent=indent)
    print(safe_json(paths.printable(text)))


def complain(message: str) -> None:
    """Print a message on stderr, as exactly one line."""
    level, colon, rest = _printable(one_line(message), sys.stderr).partition(":")
    if _takes_colour(sys.stderr):
        level = _painted(level, {"error": RED, "warning": YELLOW}.get(level))
    print(f"memobank: {level}{colon}{rest}", file=sys.stderr)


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


def _printable(text: str, stream: TextIO) -> str:
    text = safe_lines(paths.printable(text))
    return text if _is_utf8(stream) else text.translate(ASCII_SYMBOLS)


def _takes_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if forced := os.environ.get("FORCE_COLOR"):
        return forced not in ("0", "false")
    if sys.platform == "win32" and "WT_SESSION" not in os.environ:
        return False  # the old console would show the codes
    return os.environ.get("TERM") != "dumb" and stream.isatty()


def _coloured_line(line: str) -> str:
    text = _printable(one_line(line), sys.stdout)
    if isinstance(line, _Heading):
        return _painted(text, BOLD)
    colour = MARK_COLOURS.get(line.lstrip(" ")[:1])
    if not colour:
        return text
    mark = text.split()[0]
    return text.replace(mark, _painted(mark, colour), 1)


def _painted(text: str, colour: str | None) -> str:
    return f"\x1b[{colour}m{text}\x1b[0m" if colour else text
