"""Regular expressions that users write. RE2 runs them in linear time, so none can hang a hook."""

from functools import cache
from typing import Any

import re2

from memobank.base.errors import MemobankError

CONTINUED_LINE = "\\\n"


def require_valid(expression: str) -> None:
    if "\b" in expression:
        raise MemobankError("in double quotes, YAML reads \\b as a backspace; use single quotes")
    try:
        _compiled(expression, within_lines=False)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
        advice = "write it in RE2's syntax, which has no look-around and no back-references"
        raise MemobankError(f"this is not a valid regular expression ({reason}); {advice}") from None


def is_found(expression: str, text: str) -> bool:
    """`^` and `$` match at each line, and a match may span lines."""
    return _compiled(expression, within_lines=False).search(_encoded(text)) is not None


def is_in_a_line(expression: str, text: str) -> bool:
    return _compiled(expression, within_lines=True).search(_encoded(text)) is not None


def match_in_command(expression: str, command: str) -> str | None:
    """Give the part of a shell command that matches."""
    match = _compiled(expression, within_lines=False).search(_encoded(command.replace(CONTINUED_LINE, "")))
    return None if match is None else str(match[0].decode(errors="replace"))


def matching_lines(expression: str, text: str) -> list[int]:
    """List the numbers of the lines that hold a match."""
    regex = _compiled(expression, within_lines=True)
    data = _encoded(text)  # given text, RE2 would encode all of it for each search
    numbers = []
    line = 1
    line_start = 0
    while line_start < len(data):
        match = regex.search(data, line_start)
        if match is None or (match.start() == len(data) and data.endswith(b"\n")):
            break
        line += data.count(b"\n", line_start, match.start())
        numbers.append(line)

        line_end = data.find(b"\n", match.start())
        if line_end < 0:
            break
        line += 1
        line_start = line_end + 1
    return numbers


def matching_spans(expression: str, text: str) -> list[tuple[int, int]]:
    """List the first and last line of each match. A line starts at most one."""
    data = _encoded(text)
    spans: dict[int, int] = {}
    line = 1
    counted = 0
    for match in _compiled(expression, within_lines=False).finditer(data):
        # A match that starts with `\s*` is about the code after the blank lines.
        core = match[0].strip()
        start = match.start() + match[0].find(core)
        if start == len(data) and data[-1:] in (b"", b"\n"):
            break
        line += data.count(b"\n", counted, start)
        counted = start
        spans.setdefault(line, line + core.count(b"\n"))
    return list(spans.items())


@cache
def _compiled(expression: str, within_lines: bool) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.never_nl = within_lines
    return re2.compile(_encoded(f"(?m){expression}"), options)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
