"""The git hook speaks of files with no spec for one commit a day, in each clone."""

import os
from contextlib import suppress

from memobank.base import paths
from memobank.base.clock import today
from memobank.base.text import short_name
from memobank.git.repo import Repo


def is_due(top: str) -> bool:
    """Note that the hook speaks now, unless it did so today on another HEAD."""
    repo = Repo(top)
    folder = f"{paths.cache_folder()}/reminders"
    file = f"{folder}/{short_name(repo.common_dir)}"
    now = f"{today()} {repo.head}"

    with suppress(OSError):
        last = paths.read_bytes(file).decode(errors="replace")
        if last.startswith(today()):
            return last == now
    with suppress(OSError):  # then it speaks every time
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with open(file, "w", encoding="ascii") as record:
            record.write(now)
    return True
