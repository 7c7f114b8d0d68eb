"""What the project's checks mean for shell commands, without loading the project.

An agent runs many commands, and loading the documents would double the hook's time. So the answer is kept
with the times of the files that it rests on.
"""

import os
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from memobank.hook.event import HookEvent
from memobank.hook.records import Records
from memobank.support import paths
from memobank.support.lazy import LazyModule
from memobank.support.text import short_name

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


class CommandChecks(NamedTuple):
    folder: str  # empty if the agent is in no project
    registry: str | None
    watches_files: bool
    forbidden: Sequence[Sequence[str]]  # an expression, and the text that denies a command that it matches

    def denials(self, command: str) -> list[str]:
        return [text for expression, text in self.forbidden if regex.is_in_command(expression, command)]


def command_checks(event: HookEvent, registry_name: str) -> CommandChecks:
    records = Records(f"{paths.cache_folder()}/command checks")
    name = short_name(repr((event.folders, registry_name)))
    now = time.time()

    last_full_look, watched, stamps, answer = records.read(name) or (0, [], None, ())
    is_due = not 0 <= now - last_full_look < KEPT_SECONDS
    if not is_due and stamps == _stamps(watched):
        return CommandChecks(*answer)

    checks, documents, places = lookup.command_checks(event, registry_name, look_everywhere=is_due)
    watched = [*documents, *places]
    stamps = _stamps(watched)
    if any(abs(now - _time_of_change(path)) < RECENT_SECONDS for path in documents):
        stamps = None
    records.write(name, [now if is_due else last_full_look, watched, stamps, checks])
    return checks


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
