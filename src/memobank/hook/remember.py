"""The hook's part in memory. It is loaded only with `--memory`, and it never pushes."""

import time

from memobank.base import paths
from memobank.base.text import one_line
from memobank.hook.conversation import Conversation, mark_for, session_marks
from memobank.hook.event import HookEvent
from memobank.hook.message import PARAGRAPH_BREAK, MessageLimit
from memobank.hook.turns import NotedTurn, summary_length
from memobank.memory.briefing import briefing, briefing_text, notes_for
from memobank.memory.session import NOTICE, Memory
from memobank.memory.summary import Turn, keep_summary

BRIEFING_TOKENS = 1800
SAME_START_SECONDS = 10
NOTES_HEADING = f"The team's memory has these entries about the file. {NOTICE}"


def handle_session_event(event: HookEvent) -> str:
    """Brief the agent, or keep a summary, on an event that is not about a tool. Gives the text to add."""
    memory = Memory(event.folder, may_push=False)
    if event.name in event.hooks.start_events:
        if event.payload.get("source") == "resume":  # the conversation still holds its briefing
            return ""
        if _is_second_hook(event):
            return ""
        text = briefing_text(briefing(memory, BRIEFING_TOKENS))
        return text[: event.hooks.max_characters]

    length = summary_length()
    if event.conversation and length:
        _keep_turn(memory, event, length)
    return ""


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


def _is_second_hook(event: HookEvent) -> bool:
    """With both the user's and the project's hooks, one start comes twice within moments."""
    if not event.identity:
        return False
    start = f"briefing {event.conversation} {event.identity} {event.payload.get('source')}"
    now = int(time.time()) // SAME_START_SECONDS
    marks = session_marks(event.session)
    return mark_for(f"{start} {now - 1}") in marks.marks or not marks.claim([mark_for(f"{start} {now}")])


def _keep_turn(memory: Memory, event: HookEvent, length: int) -> None:
    noted = NotedTurn(event)
    root = memory.worktree.root
    edited = [paths.real(path) for path in noted.edited_paths()]
    turn = Turn(
        prompts=noted.prompts(),
        edited_files=[paths.relative(path, root) for path in edited if paths.is_within(path, root)],
        reply=_text_at(event, event.hooks.last_message_key),
        compaction=_text_at(event, "compact_summary"),
    )
    if any(turn):
        keep_summary(memory, event.conversation, turn, length)
    noted.forget()


def _text_at(event: HookEvent, key: str) -> str:
    text = event.payload.get(key)
    return text.strip() if isinstance(text, str) else ""
