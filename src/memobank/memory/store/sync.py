"""Syncing a store with its remote: when to do it, how long to wait, and pulling and pushing safely."""

import json
import os
import random
import threading
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NotRequired, TypedDict

from filelock import FileLock, Timeout

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import one_line, shell_command
from memobank.base.tuples import NamedTuple
from memobank.base.writing import replace_atomically
from memobank.git.branches import (
    common_ancestor,
    count_commits,
    default_branch_when_cloned,
    has_edits_in,
    is_ancestor,
    oldest_commit,
    remote_tips,
)
from memobank.memory.entry import checksum
from memobank.memory.store import writing
from memobank.memory.store.activity import ACTIVITY_FOLDER
from memobank.memory.store.remote import GitNetwork, PushRejectedError
from memobank.memory.store.repository import LOCK_POLL_SECONDS, Store, Upstream

NO_REMOTE = "this store has no remote"
PUSH_ATTEMPTS = 12
BACKOFF_SECONDS = 0.03  # the longest pause grows by this much with each attempt

PULL_INTERVAL_SECONDS = 5
READ_WAIT_SECONDS = 2
WRITE_WAIT_SECONDS = 5
SYNC_WAIT_SECONDS = 25
ONLY_WHEN_ASKED = (
    "this store is pushed only when you ask;"
    " run `memobank memory sync`, with `--auto on` to push after every write"
)

CHOSEN_BRANCH_SETTING = "memobank.branch"


class SyncReport(TypedDict):
    scope: str
    synced: bool
    pulled: NotRequired[int]  # commits
    pushed: NotRequired[int]
    reason: NotRequired[str]  # why it is not synced


class RemoteRecord(NamedTuple):
    """What a store remembers of its remote between calls. The names are keys of a stored file.

    Git's own tracking branch will not do: any fetch overwrites it, and then a force-push leaves no trace.
    """

    url: str  # a checksum, since someone's own URL may hold a token
    local_branch: str
    remote_branch: str
    shared: str | None = None  # our newest commit that the remote is known to have had
    purged: str | None = None  # the oldest commit that the last force-push removed
    other_branches: str = ""  # a checksum of the remote's other branches, when they were last checked
    is_astray: bool = False  # true while the team is on another branch than ours


class Syncer:
    """The pulls and pushes of one call, which holds the network lock.

    A full sync also counts commits, and always asks for the default branch. Each costs another git process.
    """

    def __init__(self, store: Store, *, is_full: bool) -> None:
        self.store = store
        self.pulled = 0
        self.pushed = 0
        self._is_full = is_full
        self._network = GitNetwork(store.top)

    def pull(self) -> None:
        self._note_unrecorded_sync()
        self._network.fetch(self._upstream.remote)
        if self._last_purged_commit():
            # Fetch again. A killed process's git may have just overwritten the ref with an old tip.
            self._network.fetch(self._upstream.remote)
        self._check_branch()

        theirs = self._their_tip()
        if theirs and theirs != self._our_tip():
            with self.store.locked():
                self._merge(theirs)
        self._save_record(self._record._replace(shared=theirs))

    def push(self) -> None:
        """Push our commits. If someone else pushed first, merge their work and try again."""
        for attempt in range(PUSH_ATTEMPTS):
            ours = self._our_tip()
            theirs = self._their_tip()
            if not ours:
                return
            if not self._builds_on(ours, theirs):
                self.pull()
                continue
            if ours == theirs:
                return

            try:
                self._network.push(self._upstream.remote, ours, self._upstream.branch, onto=theirs)
            except PushRejectedError as rejection:
                time.sleep(random.uniform(0, BACKOFF_SECONDS * attempt))
                self.pull()
                nothing_moved = self._our_tip() == ours and self._their_tip() == theirs
                if nothing_moved and not rejection.was_busy:
                    raise  # nobody was ahead of us, so the remote has a rule against this push
            else:
                self._save_record(self._record._replace(shared=ours))
                self.pushed += self._count(ours, known=theirs)
                return
        raise MemobankError("the remote kept moving or is locked")

    def _builds_on(self, ours: str, theirs: str | None) -> bool:
        """Whether a pull has accepted the remote's tip, and our commit only adds to it."""
        record = self._record
        if record.is_astray or record.remote_branch != self._upstream.branch or record.shared != theirs:
            return False
        return theirs is None or is_ancestor(self.store.repo(), theirs, ours)

    def _note_unrecorded_sync(self) -> None:
        """Update the record after a push or a pull that someone made by hand, or that a kill cut short."""
        ours = self._our_tip()
        theirs = self._their_tip()
        shared = self._record.shared
        if not (ours and theirs and shared) or theirs == shared:
            return
        common = common_ancestor(self.store.repo(), ours, theirs)
        if common and is_ancestor(self.store.repo(), shared, common):
            self._save_record(self._record._replace(shared=common))

    def _check_branch(self) -> None:
        """Make sure that our branch is the team's. The remote is asked only if its branches have changed."""
        tips = remote_tips(self.store.repo(), self._upstream.remote)
        record = self._record
        if record.remote_branch != self._upstream.branch:
            record = self._record_after_branch_switch(tips)

        others = _other_branches(tips, self._upstream)
        have_changed = others != record.other_branches
        if have_changed or record.is_astray or self._is_full or self._upstream.branch not in tips:
            default = self._network.default_branch(self._upstream.remote) if others else ""
            try:
                self._upstream = _branch_to_sync(self.store, self._upstream, tips, default, record.shared)
            except WrongBranchError:
                self._save_record(record._replace(is_astray=True))
                raise
        if have_changed:
            _report_saves_on_other_branches(self.store, self._upstream, tips)

        others = _other_branches(tips, self._upstream)
        self._save_record(
            record._replace(remote_branch=self._upstream.branch, other_branches=others, is_astray=False)
        )

    def _record_after_branch_switch(self, tips: dict[str, str]) -> RemoteRecord:
        """The user has switched branches. Commits that are still on the old one must not look purged."""
        record = self._record._replace(remote_branch=self._upstream.branch)
        old_tip = tips.get(self._record.remote_branch)
        if old_tip and record.shared and is_ancestor(self.store.repo(), record.shared, old_tip):
            return record._replace(shared=None)
        return record

    def _merge(self, theirs: str) -> None:
        from memobank.memory.store import merge  # slow to import, and most pulls bring nothing

        repo = self.store.repo()
        if self._record.purged and is_ancestor(repo, self._record.purged, theirs):
            merge.report_purge_undone(self.store)
            self._save_record(self._record._replace(purged=None))

        new_commits = self._count(theirs, known=repo.head)
        last_purged = self._last_purged_commit(theirs)
        if last_purged:
            self._save_record(self._record._replace(purged=oldest_commit(repo, last_purged, known=theirs)))
            merge.reset_after_purge(self.store, theirs, shared=last_purged)
        else:
            merge.merge_commit(self.store, theirs)
        self.pulled += new_commits

    def _last_purged_commit(self, theirs: str | None = None) -> str | None:
        """Our newest commit that a force-push has removed from the remote. None if there was no purge."""
        repo = self.store.repo()
        theirs = theirs or self._their_tip()
        shared = self._record.shared
        if not (shared and theirs and repo.head) or is_ancestor(repo, shared, theirs):
            return None
        if not repo.resolve(shared):
            return None  # the user has purged it here too

        still_ours = common_ancestor(repo, repo.head, shared)
        if not still_ours or is_ancestor(repo, still_ours, theirs):
            return None
        return still_ours

    @cached_property
    def _upstream(self) -> Upstream:
        """It is read under the lock, since the syncer before this one may have changed it."""
        upstream = self.store.upstream()
        if not upstream:
            raise MemobankError(NO_REMOTE)
        return upstream

    @cached_property
    def _record(self) -> RemoteRecord:
        return read_record(self.store, self._upstream)

    def _save_record(self, record: RemoteRecord) -> None:
        if record != self._record:
            _write_record(self.store, record)
            self._record = record

    def _our_tip(self) -> str | None:
        return self.store.repo().head

    def _their_tip(self) -> str | None:
        """The remote's branch, as we last saw it."""
        return self.store.repo().commit_at(self._upstream.tracking_ref)

    def _count(self, tip: str, known: str | None) -> int:
        return count_commits(self.store.repo(), tip, known) if self._is_full else 0


def _other_branches(tips: dict[str, str], upstream: Upstream) -> str:
    """A checksum of the other branches and their tips. It is empty if there are none."""
    others = [f"{branch} {tip}" for branch, tip in tips.items() if branch != upstream.branch]
    return checksum(" ".join(others)) if others else ""


# When to sync. The work runs in a thread. If the caller stops waiting, it goes on while the process lives.


def sync_before_read(store: Store, *, may_push: bool) -> str:
    """Pull, unless that was tried a moment ago. Gives the reason why the store may be behind, if any."""
    recent_failure = _recent_pull_failure(store)
    if recent_failure is not None:
        return recent_failure
    if not store.upstream():
        return ""

    _record_pull(store)  # now, so that other readers do not wait for the remote too
    work = _pull_and_push if may_push and store.auto_push else _pull
    report = _sync(store, work, READ_WAIT_SECONDS)
    failure = report.get("reason", "")
    if failure:
        _record_pull(store, failure)
    return failure


def pull_patiently(store: Store) -> str:
    """Pull with a long timeout, for a background process. Gives the reason if that fails."""
    return _sync(store, _pull, SYNC_WAIT_SECONDS).get("reason", "") if store.upstream() else ""


def sync_after_write(store: Store) -> SyncReport:
    if not store.auto_push:
        return {"scope": store.scope, "synced": False, "reason": ONLY_WHEN_ASKED}
    return _sync(store, Syncer.push, WRITE_WAIT_SECONDS)


def sync_now(store: Store, *, may_push: bool = True) -> SyncReport:
    """Pull and push, and count the commits."""
    return _sync(store, _pull_and_push if may_push else _pull, SYNC_WAIT_SECONDS, is_full=True)


def _pull(syncer: Syncer) -> None:
    syncer.pull()
    _record_pull(syncer.store)


def _pull_and_push(syncer: Syncer) -> None:
    _pull(syncer)
    syncer.push()


def _last_pull_file(store: Store) -> str:
    """The file whose time is that of the last pull. It holds the reason if that pull failed."""
    return f"{store.git_dir}/memobank-pulled"


def _record_pull(store: Store, failure: str = "") -> None:
    with open(_last_pull_file(store), "w", encoding="utf-8", errors="replace") as file:
        file.write(failure)


def _recent_pull_failure(store: Store) -> str | None:
    """Why the last pull failed: empty if it did not fail, and None if it was not recent."""
    try:
        age = time.time() - os.path.getmtime(_last_pull_file(store))
        if abs(age) >= PULL_INTERVAL_SECONDS:
            return None
        return paths.read_bytes(_last_pull_file(store)).decode(errors="replace")
    except FileNotFoundError:
        return None


def _sync(
    store: Store, work: Callable[[Syncer], None], wait_seconds: float, *, is_full: bool = False
) -> SyncReport:
    if not store.upstream():
        return {"scope": store.scope, "synced": False, "reason": NO_REMOTE}

    syncer = Syncer(store.for_another_thread(), is_full=is_full)
    failure = _run_in_thread(syncer, work, wait_seconds)

    report: SyncReport = {"scope": store.scope, "synced": not failure}
    if is_full:
        report["pulled"] = syncer.pulled
        report["pushed"] = syncer.pushed
    if failure:
        report["reason"] = failure
    return report


def _run_in_thread(syncer: Syncer, work: Callable[[Syncer], None], wait_seconds: float) -> str:
    """Start the work, and wait for it. Gives the reason why it failed or has not finished, if any."""
    failure = f"the remote has not answered within {wait_seconds:g} seconds"

    def run() -> None:
        nonlocal failure
        network_lock = FileLock(f"{syncer.store.git_dir}/memobank-network")
        try:
            with network_lock.acquire(wait_seconds, poll_interval=LOCK_POLL_SECONDS):
                writing.clear_fetch_locks(syncer.store.repo(), is_adopted=syncer.store.is_adopted)
                work(syncer)
            failure = ""
        except Timeout:
            pass  # another process is still waiting for the same remote
        except (MemobankError, OSError) as error:
            failure = str(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(wait_seconds)
    return failure


# The record of the remote.


def read_record(store: Store, upstream: Upstream) -> RemoteRecord:
    repo = store.repo()
    fresh = RemoteRecord(checksum(store.remote_url()), repo.branch, upstream.branch)
    try:
        record = RemoteRecord(**json.loads(paths.read_bytes(_record_file(store))))
    except (FileNotFoundError, ValueError, TypeError):
        record = None

    if record and record.url != fresh.url:
        return fresh  # another remote never had our commits, so it has not dropped them
    if record and record.local_branch == fresh.local_branch:
        return record
    fresh = fresh._replace(shared=repo.commit_at(upstream.tracking_ref))
    _write_record(store, fresh)
    return fresh


def _write_record(store: Store, record: RemoteRecord) -> None:
    """The network lock must be held."""
    replace_atomically(_record_file(store), json.dumps(record._asdict()).encode())


def _record_file(store: Store) -> str:
    return f"{store.git_dir}/memobank-remote"


# Following the team to another branch of the remote, as when its default branch is renamed.


class WrongBranchError(MemobankError):
    """The team has left the branch that we sync with, and the user must choose what to do."""


def _branch_to_sync(
    store: Store, upstream: Upstream, tips: Mapping[str, str], default: str, shared: str | None
) -> Upstream:
    """Give the branch to sync with. `tips` has the remote's branches, and `default` is its default."""
    is_there = upstream.branch in tips
    is_gone = bool(shared) and not is_there
    if default not in tips:
        default = next(iter(tips)) if len(tips) == 1 else upstream.branch

    if default == upstream.branch:
        if is_gone:
            raise _branch_gone_error(store, upstream)
        return upstream
    if not is_gone and _was_chosen(store, upstream):
        return upstream

    # If the new branch lacks some of our history, someone may have made it to purge a secret. Then ask.
    has_our_history = not shared or is_ancestor(store.repo(), shared, tips[default])
    if store.is_adopted or not has_our_history:
        raise _branch_moved_error(store, upstream, default, is_gone)

    store.add_notice(
        f"the {store.scope} store's remote has moved from the branch {upstream.branch} to {default},"
        f" and this copy has followed; {_advice_for_others(upstream.remote, default)}",
    )
    writing.set_upstream(store.repo(), upstream.remote, default)
    return Upstream(upstream.remote, default)


def _report_saves_on_other_branches(store: Store, upstream: Upstream, tips: Mapping[str, str]) -> None:
    """Tell of saves on the remote's other branches, which we never read."""
    ours = tips.get(upstream.branch)
    if not ours or _was_chosen(store, upstream):
        return
    for branch, tip in tips.items():
        if tip != ours and has_edits_in(store.repo(), ACTIVITY_FOLDER, tip, known=ours):
            store.add_notice(
                f"someone saves to the branch {branch} of the {store.scope} store's remote, and the team is"
                f" on {upstream.branch}; {_advice_for_others(upstream.remote, upstream.branch)}",
            )


def _was_chosen(store: Store, upstream: Upstream) -> bool:
    """Whether the user wants this branch, whatever the remote's default is."""
    if store.setting(CHOSEN_BRANCH_SETTING) == upstream.branch:
        return True
    if not store.is_adopted:
        return False
    return default_branch_when_cloned(store.repo(), upstream.remote) != upstream.branch


def _branch_gone_error(store: Store, upstream: Upstream) -> WrongBranchError:
    refill = store.git_command("push", upstream.remote, f"HEAD:{upstream.branch}")
    return WrongBranchError(
        f"the remote no longer has the branch {one_line(upstream.branch)}, so nothing is sent;"
        f" ask the team why, and if nothing was purged, put it back with {refill}"
    )


def _branch_moved_error(store: Store, upstream: Upstream, default: str, is_gone: bool) -> WrongBranchError:
    follow = store.git_command("branch", "-u", f"{upstream.remote}/{default}")
    message = (
        f"the remote's default branch is {one_line(default)} and not {one_line(upstream.branch)},"
        f" so nothing is sent; follow it with {follow}"
    )
    if not is_gone:
        stay = shell_command(["config", CHOSEN_BRANCH_SETTING, upstream.branch])
        message += f", or stay with `{stay}` there"
    return WrongBranchError(message)


def _advice_for_others(remote: str, branch: str) -> str:
    follow = shell_command(["git", "branch", "-u", f"{remote}/{branch}"])
    return f"a teammate with an older memobank must run `git fetch` and `{follow}` in their store"
