"""Pulling commits from a store's remote, and pushing commits to it."""

import random
import time
from functools import cached_property

from memobank.git.ancestry import common_ancestor, count_commits, is_ancestor, oldest_commit, remote_tips
from memobank.git.remote import GitNetwork, PushRejectedError
from memobank.memory.store import purges
from memobank.memory.store.merge import merge_commit
from memobank.memory.store.remote_record import RemoteRecord, checksum, read_record, write_record
from memobank.memory.store.repository import Store, Upstream
from memobank.memory.store.team_branch import AstrayError, follow_team, report_stragglers
from memobank.support.credentials import redact
from memobank.support.errors import MemobankError

NO_REMOTE = "this store has no remote"
PUSH_ATTEMPTS = 12
BACKOFF_SECONDS = 0.03  # the longest pause grows by this much with each attempt


class Exchange:
    """The pulls and pushes of one call, which holds the network lock.

    Only a thorough one counts commits and always asks for the default branch, since both run git again.
    """

    def __init__(self, store: Store, *, is_thorough: bool) -> None:
        self.store = store
        self.pulled = 0
        self.pushed = 0
        self._is_thorough = is_thorough
        self._network = GitNetwork(store.top, redact)

    def pull(self) -> None:
        self._note_unrecorded_sync()
        self._network.fetch(self._upstream.remote)
        if self._last_purged_commit():
            # Make sure: the git of a killed process may have just written an old answer over ours.
            self._network.fetch(self._upstream.remote)
        self._check_branch()

        theirs = self._their_tip()
        if theirs and theirs != self._our_tip():
            with self.store.locked():
                self._bring_in(theirs)
        self._remember(self._record._replace(shared=theirs))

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
                self._remember(self._record._replace(shared=ours))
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
        """Catch up with a push or a pull that someone made by hand, or that a kill cut short."""
        ours = self._our_tip()
        theirs = self._their_tip()
        shared = self._record.shared
        if not (ours and theirs and shared) or theirs == shared:
            return
        common = common_ancestor(self.store.repo(), ours, theirs)
        if common and is_ancestor(self.store.repo(), shared, common):
            self._remember(self._record._replace(shared=common))

    def _check_branch(self) -> None:
        """Make sure that our branch is the team's. The remote is asked only if its branches have changed."""
        tips = remote_tips(self.store.repo(), self._upstream.remote)
        record = self._record
        if record.remote_branch != self._upstream.branch:
            record = self._after_switch(tips)

        others = _other_branches(tips, self._upstream)
        have_changed = others != record.other_branches
        if have_changed or record.is_astray or self._is_thorough or self._upstream.branch not in tips:
            default = self._network.default_branch(self._upstream.remote) if others else ""
            try:
                self._upstream = follow_team(self.store, self._upstream, tips, default, record.shared)
            except AstrayError:
                self._remember(record._replace(is_astray=True))
                raise
        if have_changed:
            report_stragglers(self.store, self._upstream, tips)

        others = _other_branches(tips, self._upstream)
        self._remember(
            record._replace(remote_branch=self._upstream.branch, other_branches=others, is_astray=False)
        )

    def _after_switch(self, tips: dict[str, str]) -> RemoteRecord:
        """The user has named another branch. What the old one still holds was not purged."""
        record = self._record._replace(remote_branch=self._upstream.branch)
        old_tip = tips.get(self._record.remote_branch)
        if old_tip and record.shared and is_ancestor(self.store.repo(), record.shared, old_tip):
            return record._replace(shared=None)
        return record

    def _bring_in(self, theirs: str) -> None:
        repo = self.store.repo()
        if self._record.purged and is_ancestor(repo, self._record.purged, theirs):
            purges.report_return(self.store)
            self._remember(self._record._replace(purged=None))

        new_commits = self._count(theirs, known=repo.head)
        last_purged = self._last_purged_commit(theirs)
        if last_purged:
            self._remember(self._record._replace(purged=oldest_commit(repo, last_purged, known=theirs)))
            purges.start_again_from(self.store, theirs, shared=last_purged)
        else:
            merge_commit(self.store, theirs)
        self.pulled += new_commits

    def _last_purged_commit(self, theirs: str | None = None) -> str | None:
        """Our newest commit that the remote once had, if it has it no longer."""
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
        """It is read under the lock, since the exchange before this one may have changed it."""
        upstream = self.store.upstream()
        if not upstream:
            raise MemobankError(NO_REMOTE)
        return upstream

    @cached_property
    def _record(self) -> RemoteRecord:
        return read_record(self.store, self._upstream)

    def _remember(self, record: RemoteRecord) -> None:
        if record != self._record:
            write_record(self.store, record)
            self._record = record

    def _our_tip(self) -> str | None:
        return self.store.repo().head

    def _their_tip(self) -> str | None:
        """The remote's branch, as we last saw it."""
        return self.store.repo().commit_at(self._upstream.tracking_ref)

    def _count(self, tip: str, known: str | None) -> int:
        if not self._is_thorough:
            return 0
        return count_commits(self.store.repo(), tip, known)


def _other_branches(tips: dict[str, str], upstream: Upstream) -> str:
    """A checksum of the other branches and their tips. It is empty if there are none."""
    others = [f"{branch} {tip}" for branch, tip in tips.items() if branch != upstream.branch]
    return checksum(" ".join(others)) if others else ""
