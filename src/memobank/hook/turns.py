"""What is asked and edited in a turn. It waits in the store until the agent stops and the summary is kept.

This runs at every prompt and every edit, so it opens no memory store.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from memobank.base.errors import MemobankError
from memobank.base.stamps import has_changed, stamp
from memobank.hook.event import HookEvent
from memobank.hook.store import Store

LENGTH_VARIABLE = "MEMOBANK_SUMMARY_LENGTH"
DEFAULT_LENGTH = 8000  # characters
LENGTHS = range(100, 100_001)
RECORD = "turn-"
TRANSCRIPT_TAIL_BYTES = 4 * 1024 * 1024


def summary_length() -> int:
    """The most characters that a summary may have. It is 0 if the user wants none."""
    written = os.environ.get(LENGTH_VARIABLE, "").strip().lower() or str(DEFAULT_LENGTH)
    if written in ("0", "off"):
        return 0
    if not written.isdecimal() or int(written) not in LENGTHS:
        raise MemobankError(
            f"{LENGTH_VARIABLE} is {written!r}; set it to off, or to a number of characters"
            f" from {LENGTHS[0]} to {LENGTHS[-1]}"
        )
    return int(written)


def note_event(event: HookEvent) -> None:
    """Note a prompt, or the files that a tool call writes."""
    if not event.session or not summary_length():
        return
    if event.is_prompt:
        from memobank.base.credentials import redact

        record: dict[str, object] = {"prompt": redact(event.prompt)}
    elif event.is_before_tool:
        # The user may yet refuse the call, and not every client tells us of its end.
        record = {"files": {path: stamp(path) for path in event.written_files}}
    elif event.has_succeeded:
        record = {"files": dict.fromkeys(event.written_files)}
    else:
        return
    Store(event.session).add(RECORD, record)


class NotedTurn:
    """All that was noted for a conversation, its subagents included."""

    def __init__(self, event: HookEvent) -> None:
        self._event = event
        self._store = Store(event.session)
        self._names = self._store.names(RECORD)
        self._noted = [record for record in map(self._store.read, self._names) if isinstance(record, dict)]

    def prompts(self) -> list[str]:
        """If no hook heard the prompt, the event or the client's transcript may have it."""
        noted = [record["prompt"] for record in self._noted if record.get("prompt")]
        if noted:
            return noted
        prompt = text_of(self._event.payload.get("prompt")) or _last_prompt_in_transcript(self._event)
        return [prompt] if prompt else []

    def edited_paths(self) -> Iterator[str]:
        for record in self._noted:
            for path, stamp_before in record.get("files", {}).items():
                if stamp_before is None or has_changed(path, stamp_before):
                    yield path

    def forget(self) -> None:
        for name in self._names:
            self._store.remove(name)


def _last_prompt_in_transcript(event: HookEvent) -> str:
    path = text_of(event.payload.get("transcript_path"))
    if not os.path.isfile(path):
        return ""
    lines = []
    with suppress(OSError), open(path, "rb") as transcript:
        transcript.seek(max(os.path.getsize(path) - TRANSCRIPT_TAIL_BYTES, 0))
        lines = transcript.read().splitlines()

    for line in reversed(lines):
        # No vendor promises this format, so a line of any other shape is passed over.
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            prompt = text_of(event.hooks.prompt_in(json.loads(line)))
            if prompt:
                return prompt
    return ""


def text_of(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""
