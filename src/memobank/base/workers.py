"""Sharing slow work among the machine's cores. ast-grep holds Python's lock, so threads would not help.

This process and its workers take batches of items from one queue. Each worker leaves its results in a file,
and we redo whatever a failed one had taken. A worker starts in one of two ways:

- As a new Python, which works everywhere, but knows only the items that we send it.
- As a fork, which starts with all that we have loaded. That is safe only on Linux, and outside a server.

`multiprocessing` does not fit: it forks a server that has threads, or it imports the caller's main module
again, with the working directory on the path. That could run a repository's code.
"""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import TypeVar

from memobank.base import paths, progress
from memobank.base.cache import Cache, Row, deserialize, serialize
from memobank.base.cache_file import open_image, save_image
from memobank.base.detached import module_command

Item = TypeVar("Item")
Result = TypeVar("Result")
Wait = Callable[[], int]  # waits for a worker to end, and gives 0 if it succeeded

MOST_PROCESSES = 4
MOST_BATCHES = 256  # so that one byte names a batch
REPLY_ENDING = ".reply"


def shared_map(
    function: Callable[[Item], Result], items: Sequence[Item], label: str, fork_with: Cache | None = None
) -> list[Result]:
    """Apply a read-only function to each item. It must return plain data or our own named tuples.

    With `fork_with`, the workers are forks, and what they compute through `Cache.call` comes back into that
    cache. Without it, the function must be at the top of a module, and the items must be such data too.
    """
    results: dict[int, Result] = {}
    with ExitStack() as stack:
        queue = _new_queue(len(items), stack)
        workers: dict[str, Wait] = {}  # by the file that each starts from
        with suppress(OSError):  # no room, or no more processes: go on with the workers that have started
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="memobank-"))
            files = [f"{folder}/{number}" for number in range(1, min(process_count(), len(items)))]
            if fork_with:
                for image in save_image(fork_with.db, files):
                    workers[image] = _fork(function, items, queue, image, fork_with, stack)
            else:
                for request in _save_request(function, items, files):
                    workers[request] = _spawn(queue, request, stack)

        own_share = progress.track(_take(queue, len(items)), label, len(items) // (len(workers) + 1))
        results.update(_results_at(own_share, function, items))
        for file, wait in workers.items():
            if len(results) < len(items) and wait() == 0:
                found, computed = deserialize(paths.read_bytes(file + REPLY_ENDING))
                results.update(found)
                if fork_with:
                    fork_with.adopt(computed)

    missing = [position for position in range(len(items)) if position not in results]
    results.update(_results_at(missing, function, items))
    return [results[position] for position in range(len(items))]


def can_fork() -> bool:
    return sys.platform == "linux" and process_count() > 1


def process_count() -> int:
    """How many processes may work at once, this one included."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_PROCESSES)


def _new_queue(length: int, stack: ExitStack) -> int:
    """Put the number of each batch into a pipe, where only one reader gets each byte."""
    queue, entrance = os.pipe()
    stack.callback(os.close, queue)
    os.write(entrance, bytes(range(min(length, MOST_BATCHES))))
    os.close(entrance)
    return queue


def _take(queue: int, length: int) -> Iterator[int]:
    """Take one batch after another, and yield the positions of its items."""
    batch_count = min(length, MOST_BATCHES)
    while taken := os.read(queue, 1):
        batch = taken[0]
        yield from range(batch * length // batch_count, (batch + 1) * length // batch_count)


def _results_at(
    positions: Iterable[int], function: Callable[[Item], Result], items: Sequence[Item]
) -> dict[int, Result]:
    return {position: function(items[position]) for position in positions}


def _work(
    function: Callable[[Item], Result], items: Sequence[Item], queue: int, file: str, computed: list[Row]
) -> None:
    """All that a worker does. `computed` grows while it works."""
    results = _results_at(_take(queue, len(items)), function, items)
    with open(file + REPLY_ENDING, "wb") as reply:
        reply.write(serialize((results, computed)))


def _fork(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    queue: int,
    image: str,
    cache: Cache,
    stack: ExitStack,
) -> Wait:
    """The fork works on an image of the cache, since a connection cannot be shared."""
    process_id = os.fork()
    if not process_id:
        exit_code = 1
        try:
            tempfile.tempdir = os.path.dirname(image)  # which the parent removes
            _work(function, items, queue, image, cache.move_to(open_image(image)))
            exit_code = 0
        finally:
            os._exit(exit_code)  # any clean-up would act on the parent's files and processes

    running = [process_id]

    def wait() -> int:
        return os.waitpid(running.pop(), 0)[1]

    def stop() -> None:
        if running:
            os.kill(process_id, signal.SIGKILL)
            wait()

    stack.callback(stop)
    return wait


def _save_request(function: Callable[[Item], Result], items: Sequence[Item], files: list[str]) -> list[str]:
    request = serialize((function.__module__, function.__name__, list(items))) if files else b""
    for file in files:
        with open(file, "wb") as output:
            output.write(request)
    return files


def _spawn(queue: int, request: str, stack: ExitStack) -> Wait:
    """Start a new Python, with the queue as its standard input."""
    worker = subprocess.Popen(
        [*module_command(__name__), request],
        cwd=os.path.dirname(request),
        stdin=queue,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    stack.enter_context(worker)
    stack.callback(worker.kill)
    return worker.wait


def _serve(request: str) -> None:
    module, name, items = deserialize(paths.read_bytes(request))
    _work(getattr(import_module(module), name), items, sys.stdin.fileno(), request, computed=[])


if __name__ == "__main__":
    _serve(sys.argv[1])
