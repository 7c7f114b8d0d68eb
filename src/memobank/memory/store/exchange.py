"""Pulling commits from a store's remote, and pushing commits to it."""

import random
import time

from memobank.git.ancestry import count_commits
from memobank.git.remote import GitNetwork, PushRejectedError
from memobank.memory.credentials import redact
from memobank.memory.store.merge import merge_commit
from memobank.memory.store.repository import Store, Upstream
from memobank.support.errors import MemobankError

PUSH_ATTEMPTS = 12
BACKOFF_SECONDS = 0.03  # the longest pause grows by this much with each attempt


class Exchange:
    """The pulls and pushes of one call. Commits are counted only on request, since that runs git again."""

    def __init__(self, store: Store, upstream: Upstream, *, counts_commits: bool) -> None:
        self.store = store
        self.pulled = 0
        self.pushed = 0
        self._upstream = upstream
        self._counts_commits = counts_commits
        self._network = GitNetwork(store.top, redact)

    def pull(self) -> None:
        self._network.fetch(self._upstream.remote)
        theirs = self._their_tip()
        if not theirs or theirs == self._our_tip():
            return
        with self.store.locked():
            new_commits = self._count(theirs, known=self._our_tip())
            merge_commit(self.store, theirs)
        self.pulled += new_commits

    def push(self) -> None:
        """Push our commits. If someone else pushed first, merge their work and try again."""
        for attempt in range(PUSH_ATTEMPTS):
            ours = self._our_tip()
            theirs = self._their_tip()
            if not ours or ours == theirs:
                return

            try:
                self._network.push(self._upstream.remote, ours, self._upstream.branch)
            except PushRejectedError as rejection:
                time.sleep(random.uniform(0, BACKOFF_SECONDS * attempt))
                self.pull()
                nothing_moved = self._our_tip() == ours and self._their_tip() == theirs
                if nothing_moved and not rejection.was_busy:
                    raise  # nobody was ahead of us, so the remote has a rule against this push
            else:
                self.pushed += self._count(ours, known=theirs)
                return
        raise MemobankError("the remote kept moving or is locked")

    def _our_tip(self) -> str | None:
        return self.store.repo().head

    def _their_tip(self) -> str | None:
        """The remote's branch, as we last saw it."""
        return self.store.repo().commit_at(self._upstream.tracking_ref)

    def _count(self, tip: str, known: str | None) -> int:
        if not self._counts_commits:
            return 0
        return count_commits(self.store.repo(), tip, known)
