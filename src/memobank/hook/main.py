"""`memobank agent-hook CLIENT [--gate]`. It exits 0 whatever happens: exit 2 would block the agent."""

import json
import os
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from memobank.clients.dialects import DIALECTS, MAX_CHARS
from memobank.hook.conversation import Conversation
from memobank.hook.event import Event, parse_event

USAGE = f"""usage: memobank agent-hook {{{",".join(DIALECTS)}}} [--gate] [--memory] [--registry FILE]

Reads a client's hook event on stdin, and prints the rules for the file that it names.
`memobank install CLIENT --hooks` sets it up.

  --gate    deny the first edit of a file whose rules were not yet delivered
  --memory  also brief the agent from memory, and keep a summary of the conversation"""


class Options(NamedTuple):
    gate: bool
    memory: bool
    registry: str


def run(argv: Sequence[str]) -> int:
    try:
        client = next((word for word in argv if word in DIALECTS), None)
        if "--help" in argv or "-h" in argv or not client:
            print(USAGE, file=sys.stdout if client or "--help" in argv else sys.stderr)
        elif answer := respond(parse_event(client, json.loads(sys.stdin.buffer.read())), _options(argv)):
            os.write(sys.stdout.fileno(), json.dumps(answer).encode() + b"\n")
    except BaseException as error:
        os.write(2, f"memobank agent-hook: no rules were given: {error!a}\n".encode())
    return 0


def _options(argv: Sequence[str]) -> Options:
    words = [part for word in argv for part in word.split("=", 1)]
    registry = words[words.index("--registry") + 1] if "--registry" in words[:-1] else ""
    return Options("--gate" in words, "--memory" in words, registry)


def respond(event: Event, options: Options) -> dict[str, Any] | None:
    gate, memory, registry = options
    dialect, told = event.dialect, Conversation(event.conversation)
    if event.starts_afresh:
        told.forget()
    if memory and not event.files and "tool_name" not in event.payload:
        from memobank.hook.remembering import outside_tools

        return dialect.context(event.name, text) if (text := outside_tools(event)) else None
    can_deny = gate and event.is_edit and event.name == dialect.gate_event
    if not event.files or not (can_deny or event.name == dialect.context_event):
        return None
    from memobank.hook.files import locate_files
    from memobank.hook.message import compose_message

    project, island, files = locate_files(event, registry)
    if not files:
        return None
    message = project.ask(
        lambda workspace: compose_message(workspace, event, files, told), "near", files, island
    )
    for mark in message.loaded_by_client:
        told.record(f"loaded {mark}")
    is_unread = bool(message.left_out) or any(
        not told.has(f"loaded {block.mark}") for block in message.blocks
    )
    # Only a denial that is on record can be sure not to repeat for ever.
    denies = can_deny and is_unread and sum(told.record(f"held {path}") for path in files) > 0
    if not denies and event.name != dialect.context_event:
        return None
    message = message._replace(
        blocks=[block for block in message.blocks if told.claim(block.mark) or denies],
        faults=[path for path in message.faults if told.claim(f"fault {path}")],
    )
    text = message.text(is_denial=denies)
    if memory:
        text = "\n\n".join(
            filter(None, [text, _remembered(island.root, files, told, MAX_CHARS - len(text) - 2)])
        )
    if not text:
        return None
    return dialect.denial(event.name, text) if denies else dialect.context(event.name, text)


def _remembered(folder: str, files: list[str], told: Conversation, room: int) -> str:
    """A fault in memory must not cost the agent its rules."""
    try:
        from memobank.hook.remembering import about_files

        return about_files(folder, files, told, room)
    except Exception as error:
        os.write(2, f"memobank agent-hook: no memories were given: {error!a}\n".encode())
        return ""
