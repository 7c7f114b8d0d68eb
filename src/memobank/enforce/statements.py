"""Which lines of a file make one statement, however a formatter has wrapped it.

A regular expression judges files in any language, so this goes by brackets and indentation alone.
The body of a block is not part of the statement that opens it.
"""

import re
from collections.abc import Iterator, Sequence

from memobank.base.tuples import NamedTuple

STRING = r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'|`[^`]*+`"""
COMMENT = r"(?<!\S)(?:#|//)(?:\s.*|$)|^//.*|/\*.*?(?:\*/|$)"
STRING_OR_COMMENT = f"{STRING}|(?P<comment>{COMMENT})"
BRACKET = r"[()\[\]{}]"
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
    """Lines go by their numbers. A wrapped line is a part of the line that it continues."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.comments: set[int] = set()  # the lines that hold nothing else
        self._continued: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        self._read(lines)
        for line in sorted(self._continued, reverse=True):
            self._ends.setdefault(self._continued[line], self.end_of(line))

    def starts_of(self, line: int) -> Iterator[int]:
        """Yield the line, and each that it is a part of. The last one starts the statement."""
        while line:
            yield line
            line = self._continued.get(line, 0)

    def end_of(self, line: int) -> int:
        """Give the last line of what starts on this one."""
        return self._ends.get(line, line)

    def around(self, first: int, last: int) -> tuple[int, int]:
        """Widen some lines to whole statements."""
        return min(self.starts_of(first)), self.end_of(min(self.starts_of(last)))

    def _read(self, lines: Sequence[str]) -> None:
        brackets: list[_Bracket] = []
        start, start_indentation, previous = 0, 0, ""
        for number, line in enumerate(lines, 1):
            code = re.sub(STRING_OR_COMMENT, lambda found: "" if found["comment"] else '""', line.strip())
            code = code.strip()
            if not code:
                if line.strip():
                    self.comments.add(number)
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
            _follow_brackets(code, brackets, _Bracket(opener, indentation, is_block=not is_in_value))
            previous = code


def _follow_brackets(code: str, brackets: list[_Bracket], here: _Bracket) -> None:
    """`here.is_block` says whether the line stands in a block."""
    for bracket in re.finditer(BRACKET, code):
        if bracket[0] in CLOSING_BRACKETS:
            del brackets[-1:]
        elif bracket[0] != "{":
            brackets.append(here._replace(is_block=False))
        else:
            before = code[max(bracket.start() - LONGEST_LOOK_BACK, 0) : bracket.start()].rstrip()
            is_key_or_item = not here.is_block and (not before or before.endswith(":"))
            brackets.append(here._replace(is_block=not (is_key_or_item or re.search(BEFORE_A_VALUE, before))))
