"""What has been delivered to one conversation.

Each fact is a mark, kept as an empty file. Creating a file is atomic, so hooks can run at the same time.
"""

import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from memobank.support.lazy import LazyModule
from memobank.support.text import short_name

if TYPE_CHECKING:
    import shutil
else:
    shutil = LazyModule("shutil")

KEPT_SECONDS = 14 * 24 * 3600
PRUNE_ONE_IN = 16  # new conversations


class Conversation:
    """The marks of one conversation. A conversation with no name can record nothing."""

    def __init__(self, name: str, cache_folder: str) -> None:
        self._name = name
        self._parent = f"{cache_folder}/conversations"
        self._folder = f"{self._parent}/{short_name(name)}"

    def has(self, mark: str) -> bool:
        return os.path.exists(self._file(mark))

    def record(self, mark: str) -> bool:
        """Make a mark. The result is true only for the one caller that made it."""
        if not self._name:
            return False
        try:
            self._make_folder()
            descriptor = os.open(self._file(mark), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600)
        except OSError:
            return False
        os.close(descriptor)
        return True

    def claim(self, mark: str) -> bool:
        """Make a mark, and say whether this caller should deliver what it stands for.

        If the mark cannot be made, the answer is yes: to deliver twice is better than never.
        """
        return self.record(mark) or not self.has(mark)

    def forget(self) -> None:
        if os.path.isdir(self._folder):
            shutil.rmtree(self._folder, ignore_errors=True)

    def _file(self, mark: str) -> str:
        return f"{self._folder}/{short_name(mark)}"

    def _make_folder(self) -> None:
        if os.path.isdir(self._folder):
            return
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        lot = int(short_name(self._name), 16)  # as good as a random number, and needs no import
        if lot % PRUNE_ONE_IN == 0:
            _remove_old_conversations(self._parent)


def _remove_old_conversations(parent: str) -> None:
    for name in os.listdir(parent):
        folder = f"{parent}/{name}"
        with suppress(OSError):  # another hook may be removing it too
            age = time.time() - os.path.getmtime(folder)
            if age > KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
