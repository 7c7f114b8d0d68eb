"""A status line for work that takes over a second. Only the command line shows it, on a terminal."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

FIRST_DRAW_SECONDS = 1.0
REDRAW_SECONDS = 0.1

_labels: list[str] = []  # of the loops that are running, the innermost last


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, and count them on the status line."""
    depth = len(_labels)
    _labels.append(label)
    of_total = "" if total is None else f"/{total:,}"
    try:
        for done, item in enumerate(items):
            _labels[depth:] = [f"{label} {done:,}{of_total}"]
            yield item
    finally:
        del _labels[depth:]


@contextmanager
def shown() -> Iterator[None]:
    """Show what runs inside this block. The line is gone when the block ends."""
    if not sys.stderr.isatty():
        yield
        return

    import threading

    finished = threading.Event()
    drawer = threading.Thread(target=_draw, args=[finished.wait], daemon=True)
    drawer.start()
    try:
        yield
    finally:
        finished.set()
        drawer.join()


def _draw(finishes_within: Callable[[float], bool]) -> None:
    started = time.monotonic()
    if finishes_within(FIRST_DRAW_SECONDS):
        return

    width = 0
    while True:
        labels = list(_labels)  # a copy, since the main thread goes on changing the list
        label = labels[-1] if labels else "working"
        line = f"memobank: {label} ({time.monotonic() - started:.0f}s)"
        width = max(width, len(line))
        print("\r" + line.ljust(width), end="", file=sys.stderr, flush=True)
        if finishes_within(REDRAW_SECONDS):
            break
    print("\r" + " " * width + "\r", end="", file=sys.stderr, flush=True)
