"""Keeping a store in step with its remote. Callers wait only so long; the work goes on behind them."""

import random
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from glob import escape, glob
from pathlib import Path
from typing import NotRequired, TypedDict

from filelock import FileLock, Timeout

from memobank.memory.merge import integrate
from memobank.memory.network import run_remote
from memobank.memory.repository import Repository, Upstream, clear_locks
from memobank.support.errors import MemobankError

FRESH_SECONDS = 5
READ_WAIT_SECONDS = 2
WRITE_WAIT_SECONDS = 5
SYNC_WAIT_SECONDS = 25
PUSH_ATTEMPTS = 12
CONTENTION = re.compile(r"cannot lock ref|failed to (lock|update ref)|incorrect old value")


class SyncReport(TypedDict):
    scope: str
    synced: bool
    pulled: NotRequired[int]  # commits
    pushed: NotRequired[int]
    reason: NotRequired[str]


def refresh(store: Repository, *, may_push: bool) -> str:
    """Before a read. Gives the reason why the store may be behind, if there is one."""
    stamp = Path(store.git_dir, "memobank-pulled")
    with suppress(FileNotFoundError):
        if abs(time.time() - stamp.stat().st_mtime) < FRESH_SECONDS:
            return stamp.read_text("utf-8")
    if not store.upstream():
        return ""
    stamp.write_text("", "utf-8")
    report = _run(store, READ_WAIT_SECONDS, lambda exchange: exchange.both_ways(may_push))
    if reason := report.get("reason", ""):
        stamp.write_text(reason, "utf-8")
    return reason


def publish(store: Repository) -> SyncReport:
    """After a write."""
    return _run(store, WRITE_WAIT_SECONDS, _Exchange.push)


def sync(store: Repository) -> SyncReport:
    return _run(store, SYNC_WAIT_SECONDS, lambda exchange: exchange.both_ways(True), counting=True)


class _Exchange:
    def __init__(self, store: Repository, upstream: Upstream, counting: bool) -> None:
        self._store, self._upstream, self._counting = store, upstream, counting
        self.pulled = self.pushed = 0

    def both_ways(self, may_push: bool) -> None:
        self._pull()
        Path(self._store.git_dir, "memobank-pulled").write_text("", "utf-8")
        if may_push:
            self.push()

    def push(self) -> None:
        """Never forced: when someone else got there first, we merge their work and try again."""
        for attempt in range(PUSH_ATTEMPTS):
            ours, theirs = self._store.git().head, self._theirs()
            if not ours or ours == theirs:
                return
            try:
                target = f"{ours}:refs/heads/{self._upstream.branch}"
                run_remote(
                    self._store.top, "push", "--quiet", "--no-signed", "--", self._upstream.remote, target
                )
            except MemobankError as error:
                if "rejected]" not in str(error):
                    raise
                time.sleep(random.uniform(0, 0.03 * attempt))
                self._pull()
                is_unchanged = (self._store.git().head, self._theirs()) == (ours, theirs)
                if is_unchanged and not CONTENTION.search(str(error)):
                    raise  # nobody was ahead of us: the remote has a rule against this push
            else:
                self.pushed += self._count(ours, theirs)
                return
        raise MemobankError("the remote kept moving or is locked")

    def _pull(self) -> None:
        store, remote = self._store, self._upstream.remote
        quiet = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--prune")
        run_remote(store.top, "fetch", *quiet, "--", remote, f"+refs/heads/*:refs/remotes/{remote}/*")
        if (theirs := self._theirs()) and theirs != store.git().head:
            with store.locked():
                news = self._count(theirs, store.git().head)
                integrate(store, theirs)
            self.pulled += news

    def _theirs(self) -> str | None:
        return self._store.git().commit_at(self._upstream.tracking_ref)

    def _count(self, tip: str, known: str | None) -> int:
        span = (tip, f"^{known}") if known else (tip,)
        return int(self._store.git().text("rev-list", "--count", *span)) if self._counting else 0


def _run(
    store: Repository, wait: float, work: Callable[[_Exchange], None], *, counting: bool = False
) -> SyncReport:
    if not (upstream := store.upstream()):
        return {"scope": store.scope, "synced": False, "reason": "this store has no remote"}
    exchange = _Exchange(store.copy(), upstream, counting)
    reasons = [f"the remote has not answered within {wait:g} seconds"]

    def exchange_alone() -> None:
        try:
            with FileLock(f"{store.git_dir}/memobank-network").acquire(wait, poll_interval=0.004):
                left_behind = glob(f"{escape(store.git().common_dir)}/refs/remotes/**/*.lock", recursive=True)
                clear_locks(left_behind, are_ours=True)
                work(exchange)
            reasons.append("")
        except Timeout:
            pass
        except (MemobankError, OSError) as error:
            reasons.append(str(error))

    worker = threading.Thread(target=exchange_alone, daemon=True)
    worker.start()
    worker.join(wait)
    report: SyncReport = {"scope": store.scope, "synced": not (reason := reasons[-1])}
    if counting:
        report |= {"pulled": exchange.pulled, "pushed": exchange.pushed}
    if reason:
        report["reason"] = reason
    return report
