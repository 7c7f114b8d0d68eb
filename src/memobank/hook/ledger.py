"""The violations that one conversation has made, and that it has not yet been sent back for.

A subagent's count as its parent's. They outlast a compaction, since they are still in the files.
"""

from typing import NamedTuple

from memobank.hook.records import Records
from memobank.model.tool_call import MadeViolation
from memobank.support.text import short_name


class Start(NamedTuple):
    """Where a project was found. An agent's working folder can change during a call."""

    folder: str
    registry: str | None


class Ledger:
    def __init__(self, session: str, cache_folder: str) -> None:
        self._records = Records(f"{cache_folder}/violations")
        self._prefix = short_name(session)

    def by_project(self) -> dict[Start, list[MadeViolation]]:
        found: dict[Start, list[MadeViolation]] = {}
        for name in self._records.names(self._prefix):
            record = self._records.read(name)
            if record:
                start, made = record
                found.setdefault(Start(*start), []).append(MadeViolation(*made))
        return found

    def add(self, start: Start, made: MadeViolation) -> None:
        self._records.write(self._name_of(made), [start, made])

    def remove(self, made: MadeViolation) -> bool:
        return self._records.remove(self._name_of(made))

    def _name_of(self, made: MadeViolation) -> str:
        return self._prefix + short_name(repr((made.check_id, made.path, made.key, made.older_copies)))
