"""`frozen`: an edit or a deletion of a file that git already holds."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import ChangesTo, Kind, Setting
from memobank.model.changes import FileChange
from memobank.support.errors import MemobankError


class Frozen(NamedTuple):
    def breaches(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        found = {}
        for file in governed:
            if file.old is not None:
                found[file.path] = "a frozen file was edited" if file.new else "a frozen file was removed"
        return found


def _read(setting: Setting) -> Frozen:
    if str(setting.value).lower() not in ("true", "yes"):
        raise MemobankError("its only value is `true`; write that, and name the files under `files`")
    return Frozen()


KIND = Kind("change", _read)
