"""Memory at the start of a conversation and the end of a turn. It is loaded only with `--memory`."""

import time

from memobank.base import paths
from memobank.hook.conversation import mark_for, session_marks
from memobank.hook.event import HookEvent
from memobank.hook.pull import last_pull
from memobank.hook.recall import give_briefing
from memobank.hook.turns import NotedTurn, summary_length, text_of
from memobank.memory.briefing import BriefingPart, briefing, briefing_parts
from memobank.memory.session import Memory
from memobank.memory.snapshot import refresh_snapshot
from memobank.memory.summary import Turn, keep_summary

BRIEFING_TOKENS = 1800
SAME_START_SECONDS = 10


def handle_session_event(event: HookEvent) -> str:
    """Brief the agent, or keep a summary, on an event that is not about a tool. Gives the text to add."""
    if event.name in event.hooks.start_events:
        if event.payload.get("source") == "resume":  # the conversation still holds its briefing
            return ""
        if _is_second_hook(event):
            return ""
        read_at = time.time()
        return give_briefing(event, briefing_for(event), event.limit, read_at)

    length = summary_length()
    if event.conversation and length:
        _keep_turn(_memory_of(event), event, length)
        refresh_snapshot(event.project_folder)  # now, and not while the user waits at the next prompt
    return ""


def briefing_for(event: HookEvent) -> list[BriefingPart]:
    """The briefing from the stores as they are on this machine."""
    reply = briefing(_memory_of(event), BRIEFING_TOKENS)
    if failure := last_pull().failure:
        reply["warnings"] = [*reply.get("warnings", []), failure]
    return briefing_parts(reply)


def _memory_of(event: HookEvent) -> Memory:
    return Memory(event.project_folder, may_push=False, may_pull=False)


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
        reply=text_of(event.payload.get(event.hooks.last_message_key)),
        compaction=text_of(event.payload.get("compact_summary")),
    )
    if any(turn):
        keep_summary(memory, event.conversation, turn, length)
    noted.forget()
