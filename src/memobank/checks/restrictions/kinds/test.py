"""`test`: the test that enforces a rule is gone. The test is only looked for, and never run."""

import re
from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import WHOLE_FILE, Kind, Setting
from memobank.languages.compare import declarations
from memobank.languages.patterns.code import Code, Hit
from memobank.support import paths
from memobank.support.errors import MemobankError

COMMENT = r"(?m)^[ \t]*+(/\*(?s:.*?)(\*/|\Z)|(#(?![\[!])|--).*)|(?<!\S)//.*"
# In other languages, a text can name a test: `it("adds up", ...)`.
NAMED_BY_DECLARATION_ALONE = ("py", "rs")


class NamedTest(NamedTuple):
    path: str
    name: str
    written: str

    def reads(self, path: str) -> bool:
        return path == self.path

    def may_fire(self, code: Code) -> bool:
        return True

    def hits(self, code: Code) -> list[Hit]:
        if self._is_in(code):
            return []
        return [Hit(WHOLE_FILE, f"the test {self.written} is gone")]

    def _is_in(self, code: Code) -> bool:
        name = self.name.replace("::", ".")
        declared = declarations(code.path, code.text.encode())
        if declared is not None:
            if any(declaration.is_called(name) for declaration in declared):
                return True
            if paths.extension(code.path) in NAMED_BY_DECLARATION_ALONE:
                return False

        text = re.sub(COMMENT, "", code.text).replace("\\", "")
        if any(f"{quote}{self.name}{quote}" in text for quote in "\"'`"):
            return True
        # Without declarations, as in a file that does not parse, the bare word must do.
        word = re.escape(name.rpartition(".")[2])
        return declared is None and re.search(rf"(?<!\w){word}(?!\w)", text) is not None


def _read(setting: Setting) -> NamedTest:
    written = setting.text().strip()
    file, _, name = written.partition("#")
    if not file.strip() or not name.strip():
        raise MemobankError(
            "it takes FILE#name, with no space before `#`; write it like tests/test_a.py#test_b"
        )
    return NamedTest(paths.join(setting.base, file.strip().replace("\\", "/")), name.strip(), written)


KIND = Kind("named file", _read)
