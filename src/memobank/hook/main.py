"""`memobank agent-hook CLIENT`: read an event on stdin, and print the reply.

It exits 0 whatever happens, since exit 2 would block the agent.
It runs at every read of a file, so it does without `argparse` and loads only what the event needs.
"""

import json
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from memobank.clients import client_names, hooks_by_client, load_client
from memobank.clients.base import Hooks, JsonObject
from memobank.hook.conversation import Conversation
from memobank.hook.event import HookEvent, read_event
from memobank.support import paths
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.hook import delivery, lookup, remembering
else:
    delivery = LazyModule("memobank.hook.delivery")
    lookup = LazyModule("memobank.hook.lookup")
    remembering = LazyModule("memobank.hook.remembering")

USAGE = """usage: memobank agent-hook {{{clients}}} [--gate] [--memory] [--registry FILE]

Reads a client's hook event on stdin, and prints the rules for the file that it names.
`memobank install CLIENT --hooks` sets it up.

  --gate    deny the first edit of a file whose rules were not yet delivered
  --memory  also brief the agent from memory, and keep a summary of the conversation"""
STDERR = 2


class HookOptions(NamedTuple):
    gate: bool
    memory: bool
    registry: str  # the registry's file name, if it is not the usual one


def run(argv: Sequence[str]) -> int:
    try:
        _run(argv)
    except BaseException as error:
        _report("no rules were given", error)
    return 0


def _run(argv: Sequence[str]) -> None:
    if "--help" in argv or "-h" in argv:
        print(_usage())
        return
    hooks = _named_hooks(argv)
    if hooks is None:
        print(_usage(), file=sys.stderr)
        return

    payload = json.loads(sys.stdin.buffer.read())
    event = read_event(hooks, payload, os.environ)
    reply = _respond(event, _parse_options(argv))
    if reply:
        # Not `print`: a buffer that fails to flush at exit would change the exit code.
        os.write(sys.stdout.fileno(), json.dumps(reply).encode() + b"\n")


def _usage() -> str:
    return USAGE.format(clients=",".join(hooks_by_client()))


def _named_hooks(argv: Sequence[str]) -> Hooks | None:
    """The hooks of the client that the command line names."""
    known = client_names()
    for word in argv:
        if word in known:
            return load_client(word).hooks
    return None


def _parse_options(argv: Sequence[str]) -> HookOptions:
    """Unknown options are ignored: a teammate's newer memobank may have written the command."""
    words = []
    for word in argv:
        words += word.split("=", 1)

    registry = ""
    if "--registry" in words[:-1]:
        registry = words[words.index("--registry") + 1]
    return HookOptions(gate="--gate" in words, memory="--memory" in words, registry=registry)


def _respond(event: HookEvent, options: HookOptions) -> JsonObject | None:
    conversation = Conversation(event.conversation, paths.cache_folder())
    if event.starts_afresh:
        conversation.forget()

    if event.files:
        return _respond_about_files(event, options, conversation)
    if options.memory and not event.tool:
        briefing = remembering.handle_session_event(event)
        if briefing:
            return event.hooks.context_reply(event.name, briefing)
    return None


def _respond_about_files(
    event: HookEvent, options: HookOptions, conversation: Conversation
) -> JsonObject | None:
    may_deny = options.gate and event.is_edit and event.name == event.hooks.gate_event
    may_add_context = event.name == event.hooks.context_event
    if not may_deny and not may_add_context:
        return None

    home = paths.real(os.path.expanduser("~"))
    located = lookup.locate_files(event, options.registry, home)
    if not located.files:
        return None

    pending = lookup.pending_message(located, event, conversation)
    denies = may_deny and delivery.hold_edit_back(pending, located.files, conversation)
    if not denies and not may_add_context:
        return None

    text = delivery.deliver(pending, conversation, is_denial=denies)
    if options.memory:
        try:
            text = remembering.add_notes(
                text, pending.message.limit, located.island.root, located.files, conversation
            )
        except Exception as error:  # a fault in memory must not cost the agent its rules
            _report("no memories were given", error)

    if not text:
        return None
    if denies:
        return event.hooks.denial_reply(event.name, text)
    return event.hooks.context_reply(event.name, text)


def _report(consequence: str, error: BaseException) -> None:
    os.write(STDERR, f"memobank agent-hook: {consequence}: {error!a}\n".encode())
