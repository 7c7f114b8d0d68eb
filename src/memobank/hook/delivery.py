"""Delivering each rule once to a conversation."""

from memobank.hook.conversation import Conversation, mark_for
from memobank.hook.message import LEFT_OUT_ROOM, DocumentPart, names_that_fit, render
from memobank.hook.next_message import DELIVERED, PendingMessage, named_mark, rule_marks


def deliver(pending: PendingMessage, conversation: Conversation, *, is_denial: bool) -> str:
    """Mark a message as delivered, and give its text.

    What another hook has delivered in the meantime is dropped, except from a denial, which needs a reason.
    """
    message = pending.message
    # A document that is only counted among "N more" is still to be named.
    named = names_that_fit(message.left_out, LEFT_OUT_ROOM, message.limit) or message.left_out[:1]
    marks = [*pending.marks, *map(named_mark, named)]
    marks += map(_unreadable_mark, message.unreadable)
    for part in message.parts:
        marks += _marks_of(part)
    ours = conversation.claim(marks)

    unreadable = [path for path in message.unreadable if _unreadable_mark(path) in ours]
    message = message._replace(unreadable=unreadable)
    if not is_denial:
        parts = [part for part in message.parts if not ours.isdisjoint(_marks_of(part))]
        left_out = [] if ours.isdisjoint(map(named_mark, named)) else message.left_out
        message = message._replace(parts=parts, left_out=left_out)
    return render(message, is_denial=is_denial)


def _marks_of(part: DocumentPart) -> list[str]:
    rules = []
    for excerpt in part.excerpts:
        rules += excerpt.rules
    return list(rule_marks(DELIVERED, part.document, rules).values())


def _unreadable_mark(path: str) -> str:
    return mark_for(f"unreadable {path}")
