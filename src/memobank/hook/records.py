"""Small JSON files that one run of the hook leaves for a later one. Hooks can run at the same time."""

import json
import os
from typing import Any

from memobank.hook.conversation import remove_old_files
from memobank.support import paths

PRUNE_ONE_IN = 64  # writes


class Records:
    """The records of one folder in the cache. A record that cannot be read is just missing."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def names(self, prefix: str = "") -> list[str]:
        try:
            names = os.listdir(self._folder)
        except OSError:
            return []
        return sorted(name for name in names if name.startswith(prefix) and "." not in name)

    def read(self, name: str) -> Any:
        try:
            return json.loads(paths.read_bytes(f"{self._folder}/{name}"))
        except (OSError, ValueError):
            return None

    def write(self, name: str, value: object) -> None:
        unfinished = f"{self._folder}/{name}.{os.getpid()}"
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        with open(unfinished, "w", encoding="ascii") as file:
            file.write(json.dumps(value))
        os.replace(unfinished, f"{self._folder}/{name}")
        if os.urandom(1)[0] % PRUNE_ONE_IN == 0:
            remove_old_files(self._folder)

    def remove(self, name: str) -> bool:
        """Say whether this caller removed it. Of several, only one does."""
        try:
            os.remove(f"{self._folder}/{name}")
        except OSError:
            return False
        return True

    def take(self, name: str) -> Any:
        value = self.read(name)
        return value if value is not None and self.remove(name) else None
