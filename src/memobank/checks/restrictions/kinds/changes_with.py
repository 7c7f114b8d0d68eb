"""`changes_with`: a change to the files, with none to a file that goes with them."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import ChangesTo, Kind, Setting
from memobank.model.changes import FileChange
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import Globs
from memobank.support.text import plural


class ChangesWith(NamedTuple):
    companions: Globs
    shown: str

    def breaches(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        """One missing changelog is one violation, however many files changed."""
        if not governed:
            return {}
        # To delete the changelog is not to write in it. But a generated file goes when its source does.
        only_deletes = all(file.new is None for file in governed)
        if any(file.new or only_deletes for file in changes_to(self.companions)):
            return {}
        others = f" with {plural(len(governed) - 1, 'other file')}" if len(governed) > 1 else ""
        return {governed[0].path: f"changed{others}, but {self.shown} did not"}


def _read(setting: Setting) -> ChangesWith:
    companions = setting.compile_globs(setting.texts())
    if not companions.includes:
        raise MemobankError("every glob excludes; name the files that must change too")
    shown = " or ".join(companions.as_typed())
    if setting.base != setting.slice_root:
        shown += f" (from {paths.relative(setting.base, setting.slice_root)}/)"
    return ChangesWith(companions, shown)


KIND = Kind("change", _read)
