"""One conversation with a model, and what has been delivered to it.

A mark is one word that records a fact, such as "this rule was delivered". A hook appends its marks to the
conversation's record as one line, which is atomic. If two hooks make the same mark, the earlier line wins.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from memobank.base.text import short_name
from memobank.hook.event import HookEvent
from memobank.hook.store import Store

TURN_PREFIX = "turn:"
EDIT_PREFIX = "edit:"
SUBAGENT = "subagent-"
HAD_SUBAGENT = "had-subagent"


def mark_for(fact: str) -> str:
    """Turn any text into a mark, which is one short word."""
    return short_name(fact)


class Conversation:
    """The marks of an agent or of one subagent. If the client names no session, nothing is recorded."""

    def __init__(self, session: str, name: str) -> None:
        self._is_named = bool(session)
        self._store = Store(session)
        self._record = f"marks-{short_name(name)}"

    @cached_property
    def marks(self) -> set[str]:
        """The marks as they were when this was first asked."""
        return set(self._read().split())

    @cached_property
    def turn(self) -> str:
        """Names the model's turn, if the client tells us of each. Else it is empty."""
        _, found, rest = self._read().rpartition(TURN_PREFIX)
        return rest.partition("\n")[0] if found else ""

    @cached_property
    def edits(self) -> int:
        """How many edits had ended when this was first asked."""
        return sum(1 for mark in self.marks if mark.startswith(EDIT_PREFIX))

    def end_edit(self, identity: str) -> None:
        self.record([EDIT_PREFIX + mark_for(identity or os.urandom(8).hex())])

    def start_turn(self) -> None:
        self.record([TURN_PREFIX + os.urandom(8).hex()])

    def record(self, marks: Iterable[str]) -> set[str] | None:
        """Record marks, and give those that nobody had made before. Gives None if they cannot be stored."""
        new = set(marks)
        if not self._is_named:
            return None
        if not new:
            return new

        own_word = os.urandom(8).hex()
        try:
            self._store.append_line(self._record, " ".join([own_word, *new]))
        except OSError:
            return None
        earlier, found, _ = self._read().partition(own_word)
        return new.difference(earlier.split()) if found else None

    def claim(self, marks: Iterable[str]) -> set[str]:
        """Make some marks, and give those that this caller should deliver.

        If they cannot be stored, give them all: delivering twice is better than never.
        """
        wanted = set(marks) - self.marks
        first = self.record(wanted)
        return wanted if first is None else first

    def forget(self) -> None:
        self._store.remove(self._record)

    def _read(self) -> str:
        return (self._store.read_bytes(self._record) or b"").decode(errors="replace")


def session_marks(session: str) -> Conversation:
    """Marks that an agent shares with its subagents, and that outlast a compaction."""
    return Conversation(session, "all")


def with_subagent(event: HookEvent) -> HookEvent:
    """Tell a subagent's calls from its parent's, in a client that gives both the same session and no id.

    The parent waits while its subagent works. So whatever comes between the start and the end of the tool
    call that runs a subagent is that subagent's.
    """
    store = Store(event.session)
    if event.tool in event.hooks.subagent_tools:
        name = SUBAGENT + short_name(repr(event.hooks.tool_arguments(event.payload)))
        if event.is_before_tool:
            with suppress(OSError):
                store.write(name, os.urandom(8).hex())
                store.write(HAD_SUBAGENT, True)
        else:
            store.remove(name)
        return event

    running = store.names(SUBAGENT)
    if event.name == event.hooks.stop_event:  # a call that was cancelled has had no end
        for name in running:
            store.remove(name)
    elif running and (not event.names_subagent or (event.is_subagent_stop and len(running) == 1)):
        ids = [store.read(name) for name in running]
        # With several subagents we cannot tell which one this is, so each file counts as a new conversation.
        files = event.files if len(ids) > 1 else ""
        return event._replace(conversation=f"{event.session} {ids} {files}")
    return event


def has_had_subagent(session: str) -> bool:
    """Whether `with_subagent` has seen one start in this session."""
    return bool(Store(session).read(HAD_SUBAGENT))
