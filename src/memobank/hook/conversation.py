"""What has been delivered to one conversation.

Each fact is a mark. A hook appends its marks to the conversation's file as one line, which is atomic, so
hooks can run at the same time. A mark belongs to the first line that has it.
"""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from memobank.support import paths
from memobank.support.text import short_name

KEPT_SECONDS = 14 * 24 * 3600
PRUNE_ONE_IN = 16  # new conversations
TURN_PREFIX = "turn:"
APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND


def mark_for(fact: str) -> str:
    """Turn any text into a mark, which is one short word."""
    return short_name(fact)


class Conversation:
    """The marks of one conversation. A conversation with no name can record nothing."""

    def __init__(self, name: str, cache_folder: str) -> None:
        self._name = name
        self._folder = f"{cache_folder}/delivered"
        self._file = f"{self._folder}/{short_name(name)}"

    @cached_property
    def marks(self) -> set[str]:
        """The marks as they were when this was first asked."""
        return set(self._read().split())

    @cached_property
    def turn(self) -> str:
        """Names the model's turn, if the client tells us of each. Else it is empty."""
        _, found, rest = self._read().rpartition(TURN_PREFIX)
        return rest.partition("\n")[0] if found else ""

    def start_turn(self) -> None:
        self.record([TURN_PREFIX + os.urandom(8).hex()])

    def record(self, marks: Iterable[str]) -> set[str] | None:
        """Make some marks, and give those that nobody had made before. It is None if that cannot be done."""
        new = set(marks)
        if not self._name:
            return None
        if not new:
            return new

        own_word = os.urandom(8).hex()
        try:
            self._append(" ".join([own_word, *new]))
        except OSError:
            return None
        earlier, found, _ = self._read().partition(own_word)
        return new.difference(earlier.split()) if found else None

    def claim(self, marks: Iterable[str]) -> set[str]:
        """Make some marks, and give those that this caller should deliver.

        If they cannot be made, that is all of them: to deliver twice is better than never.
        """
        wanted = set(marks) - self.marks
        first = self.record(wanted)
        return wanted if first is None else first

    def forget(self) -> None:
        with suppress(OSError):
            os.remove(self._file)

    def _read(self) -> str:
        try:
            return paths.read_bytes(self._file).decode(errors="replace")
        except OSError:
            return ""

    def _append(self, line: str) -> None:
        if not os.path.exists(self._file):
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            lot = int(short_name(self._name), 16)  # as good as a random number, and needs no import
            if lot % PRUNE_ONE_IN == 0:
                remove_old_files(self._folder)

        descriptor = os.open(self._file, APPEND, 0o600)
        try:
            os.write(descriptor, f"\n{line}\n".encode())  # a killed hook may have left half a line
        finally:
            os.close(descriptor)


def session_marks(session: str) -> Conversation:
    """Marks that an agent shares with its subagents, and that outlast a compaction."""
    return Conversation(session, paths.cache_folder())


def remove_old_files(folder: str) -> None:
    for name in os.listdir(folder):
        with suppress(OSError):  # another hook may be removing it too
            if time.time() - os.path.getmtime(f"{folder}/{name}") > KEPT_SECONDS:
                os.remove(f"{folder}/{name}")
