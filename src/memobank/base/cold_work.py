"""Mapping a function over many items, on several cores if most of them miss the cache."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from memobank.base import progress

if TYPE_CHECKING:
    from memobank.base.cache import Cache

Item = TypeVar("Item")
Result = TypeVar("Result")

# The cache counts as cold once misses outnumber hits by this many. By then we have also imported the code
# that the work needs, so the forks need not.
COLD_LEAD = 4
SECONDS_WORTH_SHARING = 0.06  # the least remaining work to fork for; forking itself costs about 0.02

_may_fork = ContextVar("may_fork", default=False)  # another thread, such as a server's, sees the default


@contextmanager
def forking_allowed() -> Iterator[None]:
    """Let this thread fork. A server must not, nor a library in someone else's program."""
    token = _may_fork.set(True)
    try:
        yield
    finally:
        _may_fork.reset(token)


def map_items(
    function: Callable[[Item], Result], items: Sequence[Item], cache: "Cache", label: str
) -> list[Result]:
    """Apply a read-only function to each item. It must return plain data or our own named tuples."""
    results: list[Result] = []
    lead = 0
    spent = slowest = 0.0
    for done, item in enumerate(progress.track(items, label, len(items)), 1):
        misses_before, started = cache.misses, time.thread_time()
        results.append(function(item))
        if cache.misses == misses_before:
            lead = max(lead - 1, 0)
            continue
        lead += 1
        seconds = time.thread_time() - started
        spent, slowest = spent + seconds, max(slowest, seconds)
        usual = (spent - slowest) / done  # the slowest has most likely paid for an import
        if lead >= COLD_LEAD and _can_share(usual * (len(items) - done)):
            break

    rest = items[len(results) :]
    if rest:
        from memobank.base.workers import shared_map

        results += shared_map(function, rest, label, fork_with=cache)
    return results


def _can_share(seconds: float) -> bool:
    if seconds < SECONDS_WORTH_SHARING or not _may_fork.get():
        return False
    from memobank.base.workers import can_fork

    return can_fork()
