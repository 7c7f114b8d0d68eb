"""What one conversation has been told: an empty file for each mark, so that two hooks cannot clash."""

import os
import time
from contextlib import suppress

from memobank.support.paths import cache_folder
from memobank.support.text import short_name

KEPT_SECONDS = 14 * 24 * 3600
PRUNE_ONE_IN = 16


class Conversation:
    def __init__(self, name: str) -> None:
        self._parent = f"{cache_folder()}/conversations"
        self._folder = name and f"{self._parent}/{short_name(name)}"

    def has(self, mark: str) -> bool:
        return bool(self._folder) and os.path.exists(f"{self._folder}/{short_name(mark)}")

    def record(self, mark: str) -> bool:
        """True only for the one caller that made the mark."""
        if not self._folder:
            return False
        try:
            if not os.path.isdir(self._folder):
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
                self._prune_now_and_then()
            os.close(
                os.open(f"{self._folder}/{short_name(mark)}", os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600)
            )
        except OSError:
            return False
        return True

    def claim(self, mark: str) -> bool:
        """Whether it is ours to tell. Where nothing can be recorded, telling twice beats never."""
        return self.record(mark) or not self.has(mark)

    def forget(self) -> None:
        if self._folder:
            _remove(self._folder)

    def _prune_now_and_then(self) -> None:
        if int(self._folder[-4:], 16) % PRUNE_ONE_IN == 0:
            for entry in list(os.scandir(self._parent)):
                with suppress(OSError):
                    if time.time() - entry.stat().st_mtime > KEPT_SECONDS:
                        _remove(entry.path)


def _remove(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
