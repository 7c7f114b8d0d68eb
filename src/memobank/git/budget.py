"""How long the agent hook may wait for history. Everyone else has no budget, and waits for the whole answer.

The budget counts work, so that a small repository gets the same answer on a busy machine. A unit is about
a microsecond on a laptop. Work stops only between steps whose results are cached, so the next call goes on
from there. The clock is only a guard against a git that hangs.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen
    from threading import Timer

WORK = 300_000
TIMES_TO_CATCH_UP = 4  # budgets for a call that finishes earlier work; it then takes as long as a first call
WORK_TO_READ_FILE = 200
BYTES_READ_PER_UNIT = 50
GUARD_SECONDS = 4.0


class NotKnownYetError(Exception):
    """The answer would take more than the budget, or objects that this clone lacks."""


class _Budget:
    def __init__(self) -> None:
        self.work = WORK
        self.seconds = GUARD_SECONDS
        self.has_given_up = False
        self.started: float | None = None  # when the outermost `optional` block began
        self._processes: set[Popen[bytes]] = set()
        self._timer: Timer | None = None

    def watch(self, process: "Popen[bytes]") -> None:
        assert self.started is not None
        self._processes.add(process)
        if self._timer is None:
            from threading import Timer

            self._timer = Timer(self.started + self.seconds - time.monotonic(), self._time_out)
            self._timer.start()

    def end_block(self) -> None:
        assert self.started is not None
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        self.seconds -= time.monotonic() - self.started
        self.started = self._timer = None
        self._processes.clear()

    def stop_processes(self) -> None:
        for process in list(self._processes):
            if process.poll() is None:
                _kill(process)

    def _time_out(self) -> None:
        self.has_given_up = True
        self.stop_processes()


_budget: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def limited() -> Iterator[None]:
    """In this block git fetches nothing, and all `optional` blocks share one budget."""
    token = _budget.set(_Budget())
    try:
        yield
    finally:
        _budget.reset(token)


@contextmanager
def optional() -> Iterator[None]:
    """Work that an answer can do without. Under a budget, the block may be left at any point."""
    budget = _budget.get()
    if budget is None:
        yield
        return

    is_outermost = budget.started is None
    if is_outermost:
        budget.started = time.monotonic()
    try:
        yield
    except NotKnownYetError:
        budget.stop_processes()  # or the rest of a half-read reply would be taken for the next reply
    finally:
        if is_outermost:
            budget.end_block()


@contextmanager
def finishing_with(keep: Callable[[], None]) -> Iterator[None]:
    """Store a block's work when it ends, and also when the budget stops it."""
    try:
        yield
    except NotKnownYetError:
        keep()
        raise
    keep()


def is_limited() -> bool:
    return _budget.get() is not None


def may_stop() -> bool:
    """Whether we are in an `optional` block under a budget, so that the work may be cut short."""
    return _in_force() is not None


def is_spent() -> bool:
    """Whether the work has run out. A later call will then get further."""
    budget = _budget.get()
    return budget is not None and budget.work <= 0


def checkpoint() -> None:
    """Stop here if the budget is used up. Call it before a step whose result will be cached."""
    if may_stop() and is_spent():
        raise NotKnownYetError
    check_guard()


def put_off_if_over(work: int) -> None:
    """Stop now if less than `work` is left, and leave the job to a later call."""
    budget = _in_force()
    if budget and work > budget.work:
        budget.work = 0
        raise NotKnownYetError


def allow_catching_up() -> None:
    """Give this call more work, since one slow call is less of a nuisance than many in a row."""
    if budget := _budget.get():
        budget.work += (TIMES_TO_CATCH_UP - 1) * WORK


def charge(work: int) -> None:
    """Count a step that is done. Never count what every call repeats, or no call would get past it."""
    if budget := _in_force():
        budget.work -= work


def charge_for_reading(data: bytes) -> None:
    charge(WORK_TO_READ_FILE + len(data) // BYTES_READ_PER_UNIT)


def give_up() -> None:
    """Start no more git for optional work in this call."""
    if budget := _in_force():
        budget.has_given_up = True


def watch(process: "Popen[bytes]") -> None:
    """Kill this process if optional work waits too long. Call `check_guard` before trusting its output."""
    if budget := _in_force():
        budget.watch(process)
        if budget.has_given_up:
            _kill(process)


def check_guard() -> None:
    budget = _in_force()
    if budget and budget.has_given_up:
        raise NotKnownYetError


def _in_force() -> _Budget | None:
    budget = _budget.get()
    return budget if budget and budget.started is not None else None


def _kill(process: "Popen[bytes]") -> None:
    """`git` may be a wrapper, whose children would keep the pipes open."""
    if sys.platform != "win32":
        import signal

        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
