"""`changes_with`: a change to the files, with none to a file that goes with them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import Kind, Setting
from memobank.model.changes import FileChange
from memobank.support.errors import MemobankError
from memobank.support.globs import Globs
from memobank.support.text import plural


class ChangesWith(NamedTuple):
    companions: Globs

    def breaches(self, governed: Sequence[FileChange], changed: Collection[str]) -> dict[str, str]:
        """One missing changelog is one violation, however many files changed."""
        if not governed or any(map(self.companions.matches, changed)):
            return {}
        others = f" with {plural(len(governed) - 1, 'other file')}" if len(governed) > 1 else ""
        return {governed[0].path: f"changed{others}, but {' or '.join(self.companions.as_typed())} did not"}


def _read(setting: Setting) -> ChangesWith:
    companions = setting.compile_globs(setting.texts())
    if not companions.includes:
        raise MemobankError("every glob excludes; name the files that must change too")
    return ChangesWith(companions)


KIND = Kind("change", _read)
