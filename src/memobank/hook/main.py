"""`memobank agent-hook CLIENT`: read an event on stdin, and print the reply.

It exits 0 whatever happens, since exit 2 would block the agent.
It runs at every read of a file, so it does without `argparse` and loads only what the event needs.
"""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from memobank.clients import client_names, hooks_by_client, load_client
from memobank.clients.base import Hooks, JsonObject
from memobank.hook.conversation import Conversation
from memobank.hook.event import HookEvent, read_event
from memobank.support import paths
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.hook import delivery, enforcing, lookup, remembering
else:
    delivery = LazyModule("memobank.hook.delivery")
    enforcing = LazyModule("memobank.hook.enforcing")
    lookup = LazyModule("memobank.hook.lookup")
    remembering = LazyModule("memobank.hook.remembering")

USAGE = """usage: memobank agent-hook {{{clients}}} [--gate] [--memory] [--registry FILE]

Reads a client's hook event on stdin, and prints the rules for the file that it names.
It also runs the checks that rules carry: before a tool call, after it, and when the agent stops.
`memobank install CLIENT --hooks` sets it up.

  --gate    deny the first edit of a file whose rules were not yet delivered
  --memory  also brief the agent from memory, and keep a summary of the conversation"""
STDERR = 2
PARAGRAPH_BREAK = "\n\n"


class HookOptions(NamedTuple):
    gate: bool
    memory: bool
    registry: str  # the registry's file name, if it is not the usual one


class Answer(NamedTuple):
    text: str
    is_denial: bool = False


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

    if event.tool or event.files:
        return _respond_to_tool(event, options, conversation)

    briefing = ""
    if options.memory:
        with _reported("memory was not used"):
            briefing = remembering.handle_session_event(event)
    if event.name == event.hooks.stop_event and event.hooks.may_send_back(event.payload):
        reason = enforcing.at_stop(event)
        return event.hooks.send_back_reply(event.name, reason) if reason else None
    return event.hooks.context_reply(event.name, briefing) if briefing else None


def _respond_to_tool(event: HookEvent, options: HookOptions, conversation: Conversation) -> JsonObject | None:
    violations = ""
    with _reported("no checks were run"):
        if event.is_after_tool and (event.is_edit or event.command):
            violations = enforcing.after_tool(event)
        elif event.is_before_tool and event.command:
            denial = enforcing.before_command(event, options.registry)
            if denial:
                return event.hooks.denial_reply(event.name, denial)

    answer = Answer("")
    if event.files:
        with _reported("no rules were given"):
            used_room = len(violations + PARAGRAPH_BREAK) if violations else 0
            answer = _answer_about_files(event, options, conversation, used_room)

    if answer.is_denial:
        return event.hooks.denial_reply(event.name, answer.text)
    text = PARAGRAPH_BREAK.join(filter(None, [violations, answer.text]))
    return event.hooks.context_reply(event.name, text) if text else None


def _answer_about_files(
    event: HookEvent, options: HookOptions, conversation: Conversation, used_room: int
) -> Answer:
    is_before_edit = event.is_edit and event.is_before_tool
    may_deny = options.gate and is_before_edit
    may_add_context = event.name == event.hooks.context_event
    if not is_before_edit and not may_add_context:
        return Answer("")

    home = paths.real(os.path.expanduser("~"))
    located = lookup.locate_files(event, options.registry, home)
    if not located.files:
        return Answer("")
    if not may_deny and not may_add_context:
        return _check_edit(event, located) if lookup.has_checks(located) else Answer("")

    pending = lookup.pending_message(located, event, conversation, used_room)
    if is_before_edit and pending.project_has_checks:
        answer = _check_edit(event, located)
        if answer.is_denial:
            return answer

    denies = may_deny and delivery.hold_edit_back(pending, located.files, conversation)
    if not denies and not may_add_context:
        return Answer("")

    text = delivery.deliver(pending, conversation, is_denial=denies)
    if options.memory:
        with _reported("no memories were given"):
            limit = pending.message.limit
            text = remembering.add_notes(text, limit, located.island.root, located.files, conversation)
    return Answer(text, is_denial=denies and bool(text))


def _check_edit(event: HookEvent, located: "lookup.LocatedFiles") -> Answer:
    denial = ""
    with _reported("no checks were run"):
        denial = enforcing.before_edit(event, located)
    return Answer(denial, is_denial=bool(denial))


@contextmanager
def _reported(consequence: str) -> Iterator[None]:
    """A fault in one part must not cost the agent the others, and must never deny or block anything."""
    try:
        yield
    except Exception as error:
        _report(consequence, error)


def _report(consequence: str, error: BaseException) -> None:
    os.write(STDERR, f"memobank agent-hook: {consequence}: {error!a}\n".encode())
