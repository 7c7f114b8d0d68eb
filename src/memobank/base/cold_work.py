"""Going through many items, on several cores if the cache turns out not to know them."""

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

# The cache is cold once unknown items lead by this many. They also load the code that a fork needs.
COLD_LEAD = 4
SECONDS_WORTH_SHARING = 0.06  # of work that is left; to fork and to take the results back costs a third of it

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
    """Call a function that only reads on each item. Its results are what the cache could hold."""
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
