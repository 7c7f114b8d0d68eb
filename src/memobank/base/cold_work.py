"""Going through many items, on several cores if the cache turns out not to know them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from memobank.base import progress
from memobank.base.cache import Cache

Item = TypeVar("Item")
Result = TypeVar("Result")

# The cache is cold once unknown items lead by this many. They also load the code that a fork needs.
COLD_LEAD = 8
ITEMS_WORTH_SHARING = 100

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
    function: Callable[[Item], Result], items: Sequence[Item], cache: Cache, label: str
) -> list[Result]:
    """Call a function that only reads on each item. Its results are what the cache could hold."""
    results: list[Result] = []
    lead = 0
    for item in progress.track(items, label, len(items)):
        misses_before = cache.misses
        results.append(function(item))
        lead = lead + 1 if cache.misses > misses_before else max(lead - 1, 0)
        if lead == COLD_LEAD and _can_share(len(items) - len(results)):
            break

    rest = items[len(results) :]
    if rest:
        from memobank.base.workers import shared_map

        results += shared_map(function, rest, label, fork_with=cache)
    return results


def _can_share(count: int) -> bool:
    if count < ITEMS_WORTH_SHARING or not _may_fork.get():
        return False
    from memobank.base.workers import can_fork

    return can_fork()
