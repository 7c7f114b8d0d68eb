"""`forbid`: code that matches an ast-grep pattern or rule."""

from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import Kind, Setting
from memobank.languages.patterns.code import Code, Hit
from memobank.languages.patterns.search import SyntaxSearch, syntax_search


class Forbid(NamedTuple):
    search: SyntaxSearch

    def reads(self, path: str) -> bool:
        return self.search.reads(path)

    def may_fire(self, code: Code) -> bool:
        return self.search.may_match(code)

    def hits(self, code: Code) -> list[Hit]:
        return self.search.hits(code)

    def fires_on(self, example: str) -> bool:
        return self.search.is_in_example(example)


def _read(setting: Setting) -> Forbid:
    assert setting.language
    return Forbid(syntax_search(setting.value, setting.language))


KIND = Kind("files", _read, Forbid.fires_on, language="needed")
