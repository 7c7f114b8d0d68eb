"""A status line for work that takes over a second. Only the command line turns it on, on a terminal."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
PATIENCE_SECONDS = 1.0

_doing: list[str] = []


def track(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    depth = len(_doing)
    _doing.append(label)
    try:
        for done, item in enumerate(items):
            _doing[depth:] = [f"{label} {done:,}/{total:,}"]
            yield item
    finally:
        del _doing[depth:]


@contextmanager
def shown() -> Iterator[None]:
    """Show what runs inside this block. The line is gone when the block ends."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    finished = threading.Event()
    started = time.monotonic()

    def draw() -> None:
        width = 0
        while not finished.wait(0.1 if width else PATIENCE_SECONDS):
            line = f"memobank: {''.join(_doing[-1:]) or 'working'} ({time.monotonic() - started:.0f}s)"
            width = max(width, len(line))
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)

    painter = threading.Thread(target=draw, daemon=True)
    painter.start()
    try:
        yield
    finally:
        finished.set()
        painter.join()
