"""Which lines of a file make one statement, however a formatter has wrapped it.

A regular expression judges files in any language, so this goes by brackets and indentation alone.
The body of a block is not part of the statement that opens it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from memobank.base.tuples import NamedTuple

STRING = r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'|`[^`]*+`"""
COMMENT = r"(?<!\S)(?:#|//)(?:\s.*|$)|^//.*|/\*.*?(?:\*/|$)"
STRING_OR_COMMENT = re.compile(f"{STRING}|(?P<comment>{COMMENT})")
BRACKET = re.compile(r"[()\[\]{}]")
CLOSING_BRACKETS = (")", "]", "}")
# After these, a brace opens a value or a list of names, and not a block.
BEFORE_A_VALUE = r"([(\[,=?+*&-]|::|\b(return|yield|in|and|or|import|export|const|let|var))\s*$"
LONGEST_LOOK_BACK = 20
LEAVES_OPEN = ("\\", "=", "=>", "&&", "||", "+", ".", "?")
CARRIES_ON = (".", "?", ":", "&&", "||", "+", "|", "->")


class _Bracket(NamedTuple):
    line: int
    indentation: int
    is_block: bool


class Statements:
    """Takes and gives line numbers. A wrapped line counts as a part of the line that it continues."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._unread = set(range(1, len(lines) + 1))
        self._continued: dict[int, int] = {}
        self._ends: dict[int, int] = {}

    @cached_property
    def comments(self) -> set[int]:
        """The lines that hold only a comment."""
        return {number for number, line in enumerate(self._lines, 1) if line.strip() and not _code_of(line)}

    def starts_of(self, line: int) -> Iterator[int]:
        """Yield the line, and each that it is a part of. The last one starts the statement."""
        self._read_around(line)
        while line:
            yield line
            line = self._continued.get(line, 0)

    def end_of(self, line: int) -> int:
        """Give the last line of what starts on this one."""
        self._read_around(line)
        return self._ends.get(line, line)

    def around(self, first: int, last: int) -> tuple[int, int]:
        """Widen some lines to whole statements."""
        return min(self.starts_of(first)), self.end_of(min(self.starts_of(last)))

    def _read_around(self, line: int) -> None:
        """Most of a file has no match, so read only from one line at the margin to the next."""
        if line not in self._unread:
            return
        first = last = line
        while first > 1 and not _starts_afresh(self._lines[first - 1]):
            first -= 1
        while last < len(self._lines) and not _starts_afresh(self._lines[last]):
            last += 1

        numbers = range(first, last + 1)
        self._unread.difference_update(numbers)
        self._read(numbers)
        for number in reversed(numbers):
            if number in self._continued:
                self._ends.setdefault(self._continued[number], self._ends.get(number, number))

    def _read(self, numbers: range) -> None:
        brackets: list[_Bracket] = []
        start, start_indentation, previous = 0, 0, ""
        for number in numbers:
            line = self._lines[number - 1]
            code = _code_of(line)
            if not code:
                continue

            # A bracket that we misread, as in prose, reaches no further than the lines indented under it.
            indentation = len(line) - len(line.lstrip())
            closes = code.startswith(CLOSING_BRACKETS)
            while brackets and brackets[-1].indentation >= indentation + closes:
                brackets.pop()

            is_wrapped = previous.endswith(LEAVES_OPEN) or code.startswith(CARRIES_ON)
            is_in_value = bool(brackets) and not brackets[-1].is_block
            if is_in_value:
                self._continued[number] = brackets[-1].line
            elif start and is_wrapped and indentation > start_indentation:
                self._continued[number] = start
            else:
                start, start_indentation = number, indentation

            opener = brackets[-1].line if closes and is_in_value else number
            for position in _follow_brackets(code, brackets):
                brackets.append(_Bracket(opener, indentation, _opens_block(code, position, is_in_value)))
            previous = code


def _starts_afresh(line: str) -> bool:
    """Code at the margin continues nothing above it, unless it closes a bracket."""
    code = "" if line[:1].isspace() else _code_of(line)
    return bool(code) and not code.startswith(CLOSING_BRACKETS)


def _code_of(line: str) -> str:
    """Drop the comments, and empty the strings."""
    return STRING_OR_COMMENT.sub(lambda found: "" if found["comment"] else '""', line.strip()).strip()


def _follow_brackets(code: str, brackets: list[_Bracket]) -> list[int]:
    """Drop the `brackets` that a line closes. Give the positions of those that it leaves open."""
    left_open = []
    for bracket in BRACKET.finditer(code):
        if bracket[0] not in CLOSING_BRACKETS:
            left_open.append(bracket.start())
        elif left_open:
            left_open.pop()
        else:
            del brackets[-1:]
    return left_open


def _opens_block(code: str, position: int, is_in_value: bool) -> bool:
    if code[position] != "{":
        return False
    before = code[max(position - LONGEST_LOOK_BACK, 0) : position].rstrip()
    is_key_or_item = is_in_value and (not before or before.endswith(":"))
    return not (is_key_or_item or re.search(BEFORE_A_VALUE, before))
