"""The hook's part in memory. It is loaded only with `--memory`, and never pushes."""

from memobank.clients.dialects import MAX_CHARS
from memobank.hook.conversation import Conversation
from memobank.hook.event import Event
from memobank.memory.briefing import briefing, briefing_text
from memobank.memory.conversation import keep_summary, notes_for
from memobank.memory.session import NOTICE, Memory

BRIEFING_TOKENS = 1800
SUMMARY_SOURCES = {
    "PostCompact": ("compaction", "compact_summary"),
    "Stop": ("message", "last_assistant_message"),
}


def outside_tools(event: Event) -> str:
    """For the events that name no file. Gives the context to add."""
    memory = Memory(event.folder, may_push=False)
    if event.name in ("SessionStart", "SubagentStart"):
        return briefing_text(briefing(memory, BRIEFING_TOKENS))[:MAX_CHARS]
    part, key = SUMMARY_SOURCES.get(event.name, ("", ""))
    if isinstance(text := event.payload.get(key), str) and text.strip() and event.conversation:
        keep_summary(memory, event.conversation, part, text)
    return ""


def about_files(folder: str, files: list[str], told: Conversation, room: int) -> str:
    heading = f"The team's memory has these entries about the file. {NOTICE}"
    lines = [heading]
    for note in notes_for(Memory(folder, may_push=False), files):
        if len("\n".join([*lines, note.text]).encode()) <= room and told.claim(f"memory {note.id}"):
            lines.append(note.text)
    return "\n".join(lines) if lines[1:] else ""
