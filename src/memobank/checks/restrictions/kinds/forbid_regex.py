"""`forbid_regex`: a line that matches a regular expression."""

from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import Kind, Setting
from memobank.languages.patterns.code import Code, Hit
from memobank.languages.patterns.syntaxes import is_written_in
from memobank.support import regex


class ForbidRegex(NamedTuple):
    expression: str
    language: str  # empty for any text file

    def reads(self, path: str) -> bool:
        return not self.language or is_written_in(path, self.language)

    def may_fire(self, code: Code) -> bool:
        return regex.is_in_a_line(self.expression, code.text)

    def hits(self, code: Code) -> list[Hit]:
        numbers = regex.matching_lines(self.expression, code.text)
        return [Hit(number, code.lines[number - 1].strip()) for number in numbers]

    def fires_on(self, example: str) -> bool:
        return bool(regex.matching_lines(self.expression, example))


def _read(setting: Setting) -> ForbidRegex:
    regex.require_valid(setting.text())
    return ForbidRegex(setting.text(), setting.language.name if setting.language else "")


KIND = Kind("files", _read, ForbidRegex.fires_on, language="optional")
