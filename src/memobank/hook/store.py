"""What the hook remembers between its runs: one private folder of small files for each session.

It lies in the cache's folder but not in its database, so a busy cache loses nothing. Hooks run at the same
time and take no lock, so each step here is atomic. No ignored file and no credential may be written here.
"""

import json
import os
import time
from contextlib import suppress
from typing import Any

from memobank.base import paths
from memobank.base.text import short_name

DAY = 24 * 3600
KEPT_SECONDS = 14 * DAY  # a user may resume a conversation
LARGEST_SIZE = 64 * 1024 * 1024  # of all sessions together
SECONDS_BETWEEN_PRUNINGS = 600
PRUNED = "pruned"  # this file's time says when that was
ALL_SESSIONS = "all sessions"  # the store of what they share

# The records of a tool call are needed for minutes. A killed client leaves them behind.
CALL = "call-"
COPY = "copy-"


class Store:
    """The records of one session: an agent and its subagents. An unreadable record counts as missing."""

    def __init__(self, session: str) -> None:
        self._root = f"{paths.cache_folder()}/conversations"
        self._folder = f"{self._root}/{short_name(session)}"

    def names(self, prefix: str) -> list[str]:
        return sorted(name for name in paths.names_in(self._folder) if name.startswith(prefix))

    def read(self, name: str) -> Any:
        with suppress(ValueError):
            return json.loads(self.read_bytes(name) or b"null")
        return None

    def read_bytes(self, name: str) -> bytes | None:
        with suppress(OSError):
            return paths.read_bytes(f"{self._folder}/{name}")
        return None

    def write(self, name: str, value: object) -> None:
        self.write_bytes(name, json.dumps(value).encode())

    def write_bytes(self, name: str, data: bytes) -> None:
        self._prepare()
        _replace(f"{self._folder}/{name}", data)

    def require_room(self) -> None:
        """Raise OSError if nothing can be written, as on a full disk."""
        self.write("room", True)

    def add(self, prefix: str, value: object) -> None:
        """Write a record under a new name, which sorts after the earlier ones."""
        self.write(f"{prefix}{time.time_ns()}-{os.getpid()}", value)

    def append_line(self, name: str, line: str) -> None:
        self._prepare()
        descriptor = os.open(f"{self._folder}/{name}", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        try:
            os.write(descriptor, f"\n{line}\n".encode())  # a killed hook may have left half a line
        finally:
            os.close(descriptor)

    def remove(self, name: str) -> bool:
        """Say whether this caller removed it. Of several, only one does."""
        try:
            os.remove(f"{self._folder}/{name}")
        except OSError:
            return False
        return True

    def rename(self, name: str, new_name: str) -> bool:
        """Say whether this caller renamed it. Of several, only one does."""
        try:
            os.replace(f"{self._folder}/{name}", f"{self._folder}/{new_name}")
        except OSError:
            return False
        return True

    def _prepare(self) -> None:
        os.makedirs(self._root, mode=0o700, exist_ok=True)
        if _age(f"{self._root}/{PRUNED}") > SECONDS_BETWEEN_PRUNINGS:
            _replace(f"{self._root}/{PRUNED}", b"")
            _prune(self._root)
        os.makedirs(self._folder, mode=0o700, exist_ok=True)


def _replace(path: str, data: bytes) -> None:
    from memobank.base.writing import replace_atomically  # a read only appends

    replace_atomically(path, data, private=True)


def _prune(root: str) -> None:
    """Remove what is old. If the rest is too large, copies go first, and then the oldest records."""
    records = []
    for session in paths.names_in(root):
        folder = f"{root}/{session}"
        with suppress(OSError):  # it is not empty, or another hook is pruning too
            if _age(folder) > DAY:
                os.rmdir(folder)
        for name in paths.names_in(folder):
            with suppress(OSError):
                path = f"{folder}/{name}"
                records.append((name.startswith((CALL, COPY)), _age(path), os.path.getsize(path), path))

    room = LARGEST_SIZE
    for is_of_a_call, age, size, path in sorted(records):
        if size <= room and age <= (DAY if is_of_a_call else KEPT_SECONDS):
            room -= size
        else:
            with suppress(OSError):
                os.remove(path)


def _age(path: str) -> float:
    with suppress(OSError):
        return abs(time.time() - os.path.getmtime(path))
    return float("inf")
