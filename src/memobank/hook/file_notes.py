"""The entries that come with a file. This is loaded only with `--memory`."""

from memobank.base.text import one_line
from memobank.hook.conversation import Conversation, mark_for
from memobank.hook.message import PARAGRAPH_BREAK, MessageLimit
from memobank.memory.briefing import notes_for
from memobank.memory.session import NOTICE, Memory

NOTES_HEADING = f"The team's memory has these entries about the file. {NOTICE}"


def add_notes(text: str, limit: MessageLimit, root: str, files: list[str], conversation: Conversation) -> str:
    """Add to a message the undelivered entries about some files, as far as they fit."""
    with_heading = NOTES_HEADING
    if text:
        with_heading = text + PARAGRAPH_BREAK + NOTES_HEADING

    with_notes = with_heading
    for note in notes_for(Memory(root, may_push=False), files):
        longer = f"{with_notes}\n{one_line(note.text)}"
        fits = limit.size_of(longer) <= limit.characters
        if fits and conversation.claim([mark_for(f"memory {note.version}")]):
            with_notes = longer

    if with_notes == with_heading:
        return text
    return with_notes
