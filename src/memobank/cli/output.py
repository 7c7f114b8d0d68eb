"""Writing to the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from memobank.support import paths

PLAIN_SYMBOLS = str.maketrans({"⚠": "!", "✓": "ok:", "✗": "x", "…": "...", "·": "-"})


def say(*lines: str) -> None:
    if lines:
        _write("\n".join(lines), sys.stdout)


def complain(message: str) -> None:
    _write(f"memobank: {message}", sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        complain(f"warning: {warning}")


def say_json(value: object) -> None:
    # Indenting takes Python's slow encoder, and only a person needs it.
    text = json.dumps(value, ensure_ascii=not _is_utf8(sys.stdout), indent=2 if sys.stdout.isatty() else None)
    print(paths.printable(text))


def table(rows: Iterable[Sequence[object]], indent: str = "") -> list[str]:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _is_utf8(stream: TextIO) -> bool:
    return (stream.encoding or "").lower().replace("-", "").startswith("utf8")


def _write(text: str, stream: TextIO) -> None:
    """A title or a file name must not be able to drive the terminal."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", paths.printable(text))
    print(text if _is_utf8(stream) else text.translate(PLAIN_SYMBOLS), file=stream)
