"""The pull that runs behind the hook, in a process of its own. No hook waits for it."""

import os
import sys
import time

from memobank.base import paths
from memobank.base.text import short_name
from memobank.base.tuples import NamedTuple
from memobank.hook.store import ALL_SESSIONS, Store

PAUSE_AT_PROMPT_SECONDS = 5
PAUSE_AT_TOOL_SECONDS = 15
PAUSE_AFTER_FAILURE_SECONDS = 30
LONGEST_PULL_SECONDS = 60  # one that has not ended by then was killed


class LastPull(NamedTuple):
    started: float = 0
    ended: float = 0
    brought_news: float = 0  # when a pull last changed a store
    failure: str = ""


def last_pull() -> LastPull:
    return LastPull(*Store(ALL_SESSIONS).read(_record_name()) or ())


def start_pull_if_due(folder: str, pause_seconds: float) -> None:
    last = last_pull()
    now = time.time()
    if last.started > last.ended:
        pause_seconds = LONGEST_PULL_SECONDS
    elif last.failure:
        pause_seconds = PAUSE_AFTER_FAILURE_SECONDS
    if 0 <= now - max(last.started, last.ended) < pause_seconds:
        return

    from memobank.base.detached import start_detached

    _record(last._replace(started=now, ended=0))
    # The user may have named these by relative paths.
    folders = {"MEMOBANK_MEMORY_DIR": paths.memory_folder(), "MEMOBANK_CACHE_DIR": paths.cache_folder()}
    start_detached(__name__, [folder], paths.memory_folder(), os.environ | folders)


def _pull(folder: str) -> None:
    """Pull, and index what came, so that the next hook need not."""
    from filelock import FileLock

    from memobank.memory.session import Memory
    from memobank.memory.snapshot import refresh_snapshot

    # Two hooks may find the pull due at the same moment. The second process ends here.
    with FileLock(f"{paths.cache_folder()}/{_record_name()}.lock", timeout=0):
        has_changed, failure = Memory(folder, may_push=False).pull()
        now = time.time()
        last = last_pull()
        _record(LastPull(last.started, now, now if has_changed else last.brought_news, failure))
        refresh_snapshot(folder)


def _record(pull: LastPull) -> None:
    Store(ALL_SESSIONS).write(_record_name(), pull)


def _record_name() -> str:
    return f"pull-{short_name(paths.memory_folder())}"


if __name__ == "__main__":
    _pull(sys.argv[1])
