"""`require`: a file in which nothing matches an ast-grep pattern or rule."""

from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import WHOLE_FILE, Kind, Setting
from memobank.languages.patterns.code import Code, Hit
from memobank.languages.patterns.search import SyntaxSearch, syntax_search


class Require(NamedTuple):
    search: SyntaxSearch
    complaint: str

    def reads(self, path: str) -> bool:
        return self.search.reads(path)

    def may_fire(self, code: Code) -> bool:
        return True

    def hits(self, code: Code) -> list[Hit]:
        if self.search.hits(code):
            return []
        return [Hit(WHOLE_FILE, self.complaint)]

    def fires_on(self, example: str) -> bool:
        return not self.search.is_in_example(example)


def _read(setting: Setting) -> Require:
    assert setting.language
    wanted = setting.value if isinstance(setting.value, str) else "the check's rule"
    return Require(syntax_search(setting.value, setting.language), f"nothing matches {wanted.strip()}")


KIND = Kind("files", _read, Require.fires_on, language="needed")
