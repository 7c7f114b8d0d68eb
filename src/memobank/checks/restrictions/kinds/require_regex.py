"""`require_regex`: a file in which nothing matches a regular expression."""

from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import WHOLE_FILE, Kind, Setting
from memobank.languages.patterns.code import Code, Hit
from memobank.languages.patterns.syntaxes import is_written_in
from memobank.support import regex


class RequireRegex(NamedTuple):
    expression: str
    language: str  # empty for any text file

    def reads(self, path: str) -> bool:
        return not self.language or is_written_in(path, self.language)

    def may_fire(self, code: Code) -> bool:
        return self.fires_on(code.text)

    def hits(self, code: Code) -> list[Hit]:
        if self.fires_on(code.text):
            return [Hit(WHOLE_FILE, f"nothing matches {self.expression}")]
        return []

    def fires_on(self, example: str) -> bool:
        return not regex.is_found(self.expression, example)


def _read(setting: Setting) -> RequireRegex:
    regex.require_valid(setting.text())
    return RequireRegex(setting.text(), setting.language.name if setting.language else "")


KIND = Kind("files", _read, RequireRegex.fires_on, language="optional")
