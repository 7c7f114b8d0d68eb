"""What the project's checks mean for shell commands, without loading the project.

An agent runs many commands, and loading the documents would double the hook's time. So the answer is kept
with the times of the files that it rests on.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from memobank.hook.event import HookEvent
from memobank.hook.records import Records
from memobank.support import paths
from memobank.support.lazy import LazyModule
from memobank.support.text import one_line, short_name, shortened

if TYPE_CHECKING:
    from memobank.hook import lookup
    from memobank.support import regex
else:
    lookup = LazyModule("memobank.hook.lookup")
    regex = LazyModule("memobank.support.regex")

# A new rule file that git does not track, in a folder with no other, changes none of the times.
KEPT_SECONDS = 300
# A second edit within one tick of the file system's clock leaves the times alone.
RECENT_SECONDS = 2
LONGEST_MATCH = 200


class CommandChecks(NamedTuple):
    folder: str  # empty if the agent is in no project
    registry: str | None
    watches_files: bool
    forbidden: Sequence[Sequence[str]]  # an expression, and its rule as a message gives it

    def denials(self, command: str) -> list[str]:
        denials = []
        for expression, rule in self.forbidden:
            match = regex.match_in_command(expression, command)
            if match is not None:
                denials.append(f"{rule}\n- the check matches: {one_line(shortened(match, LONGEST_MATCH))}")
        return denials


class _Kept(NamedTuple):
    last_full_look: float = 0
    watched: Sequence[str] = ()
    stamps: int | None = None  # of the watched files; None if they could not be trusted
    checks: Sequence[Any] = ()


def command_checks(event: HookEvent, registry_name: str) -> CommandChecks:
    name = short_name(repr((event.folders, registry_name)))
    kept = _Kept(*_records().read(name) or ())
    now = time.time()
    is_due = not 0 <= now - kept.last_full_look < KEPT_SECONDS
    if not is_due and kept.stamps == _stamps(kept.watched):
        return CommandChecks(*kept.checks)

    checks, documents, places = lookup.command_checks(event, registry_name, look_everywhere=is_due)
    watched = [*documents, *places]
    stamps = _stamps(watched)
    is_settled = all(abs(now - _time_of_change(path)) > RECENT_SECONDS for path in documents)
    with suppress(OSError):  # it only saves time
        _records().write(
            name,
            _Kept(now if is_due else kept.last_full_look, watched, stamps if is_settled else None, checks),
        )
    return checks


def forget_command_checks() -> None:
    for name in _records().names():
        _records().remove(name)


def _records() -> Records:
    return Records(f"{paths.cache_folder()}/command checks")


def _stamps(files: Sequence[str]) -> int:
    stamps = []
    for path in files:
        try:
            status = os.stat(path)
        except OSError:
            stamps.append(0)
        else:
            stamps.append(hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size)))
    return hash(tuple(stamps))  # numbers hash the same in every process


def _time_of_change(path: str) -> float:
    try:
        status = os.stat(path)
    except OSError:
        return time.time()
    return max(status.st_mtime, status.st_ctime)
