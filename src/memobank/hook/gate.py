"""The gate: an edit waits until the model has seen the rules of its file.

A model sends several calls in one turn, and sees no result before the next turn. So rules that were delivered
in this very turn count as unseen. A denial that cannot be recorded is never made, and a retry always goes
through, so the gate cannot block for ever.
"""

import os
import time
from collections.abc import Iterable, Sequence
from typing import Literal

from memobank.hook.conversation import Conversation, mark_for, session_marks
from memobank.hook.event import HookEvent

HELD_FOR_UNSEEN_RULES = (
    "The edit was held back once. The team's rules for this file came in the same turn, with another"
    " tool call, and could not be read before it was written. A retry goes through."
)
SHOWS_TURNS = "turns"
MOST_HOLDS_IN_A_TURN = 50
# Where a client does not show its turns, a call this soon after a denial is taken to be of the same turn.
SAME_TURN_SECONDS = 3


# rules:   deny the edit, and give the rules as the reason
# unseen:  deny it, since another call of this turn has brought them
# twin:    do nothing, since our other hook is answering this very call
Decision = Literal["pass", "rules", "unseen", "twin"]


def start_turn(event: HookEvent, conversation: Conversation) -> None:
    conversation.start_turn()
    session_marks(event.session).claim([SHOWS_TURNS])


class Gate:
    def __init__(self, event: HookEvent, conversation: Conversation) -> None:
        self._event = event
        self._conversation = conversation
        self._known_turn = event.hooks.turn_of(event.payload) or conversation.turn
        if not self._known_turn and SHOWS_TURNS in session_marks(event.session).marks:
            self._known_turn = "the first"  # of a subagent, or after a compaction

        now = int(time.time())
        self._turns = [self._known_turn]
        if not self._known_turn:
            self._turns = [f"second {now - age}" for age in range(SAME_TURN_SECONDS + 1)]

    def marks_of_context(self, documents: Iterable[str]) -> list[str]:
        """Give the marks that say that these documents' rules go to the model with a tool's result."""
        if not self._known_turn or not self._event.tool:
            return []  # most edits come in the turn after the read, and a prompt comes before any call
        return [_unseen_mark(path, self._known_turn) for path in documents]

    def decide(self, files: Sequence[str], documents: Iterable[str], news: Sequence[str] | None) -> Decision:
        """`documents` govern the edited files. `news` lists those of an undelivered message, if any."""
        held = {mark_for(f"held {path}") for path in files}
        if news is None or held.issubset(self._conversation.marks):  # a file is denied once for new rules
            return "unseen" if self._hold_for_unseen_rules(files, documents) else "pass"

        # All in one line, so that a hook that runs at the same time sees all of it or nothing.
        same_edit, this_call = self._marks_of_call(files)
        unseen = [_unseen_mark(path, self._turns[0]) for path in news]
        new = self._conversation.record([*held, *unseen, same_edit, this_call])
        if new is None:
            return "pass"
        if not held.isdisjoint(new):
            return "rules"
        return "unseen" if this_call in new else "twin"

    def _hold_for_unseen_rules(self, files: Sequence[str], documents: Iterable[str]) -> bool:
        marks = self._conversation.marks
        unseen = []
        for path in documents:
            for turn in self._turns:
                if _unseen_mark(path, turn) in marks and _seen_mark(path, turn) not in marks:
                    unseen.append(_seen_mark(path, turn))
        if not unseen:
            return False

        same_edit, this_call = self._marks_of_call(files)
        new = self._conversation.record([same_edit, this_call]) or set()
        if new == {this_call}:  # a retry, so the model has had its turn, whatever the client says
            self._conversation.record(unseen)
        return same_edit in new and self._take_a_hold()

    def _marks_of_call(self, files: Sequence[str]) -> list[str]:
        """With both the user's and the project's hooks, one call comes twice. That is not a retry."""
        event = self._event
        # Without turns, a second edit of a file cannot be told from a retry that has been corrected.
        edit = repr(event.hooks.tool_arguments(event.payload)) if self._known_turn else repr(files)
        call = event.identity or os.urandom(8).hex()
        return [mark_for(f"edit {self._known_turn} {edit}"), mark_for(f"call {call} {edit}")]

    def _take_a_hold(self) -> bool:
        for number in range(MOST_HOLDS_IN_A_TURN):
            mark = mark_for(f"hold {self._turns[0]} {number}")
            if mark not in self._conversation.marks and self._conversation.record([mark]):
                return True
        return False


def _unseen_mark(document: str, turn: str) -> str:
    return mark_for(f"sent {document} {turn}")


def _seen_mark(document: str, turn: str) -> str:
    return mark_for(f"seen {document} {turn}")
