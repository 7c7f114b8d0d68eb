"""`memobank agent-hook CLIENT`: read an event on stdin, and print the reply.

It exits 0 whatever happens, since exit 2 would block the agent.
It runs at every read of a file, so it does without `argparse` and imports only what the event needs.
"""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from memobank.base import paths
from memobank.base.cold_work import forking_allowed
from memobank.base.tuples import NamedTuple
from memobank.clients import client_names, hooks_by_client, load_client
from memobank.clients.base import Hooks, JsonObject
from memobank.git import budget
from memobank.hook import gate
from memobank.hook.conversation import Conversation, with_subagent
from memobank.hook.event import HookEvent, read_event
from memobank.hook.limit import PARAGRAPH_BREAK, join_paragraphs

USAGE = """usage: memobank agent-hook {{{clients}}} [--gate] [--memory] [--no-reminders] [--registry FILE]

Reads a client's hook event on stdin, and prints the rules for the files that it names.
After an edit, it reminds the agent of the rules that match what it wrote.
It also runs the checks that rules carry: before a tool call, after it, and when the agent stops.
`memobank install CLIENT --hooks` sets it up.

  --gate          deny an edit until the model has seen the rules of its file
  --memory        also brief the agent, recall what fits, and keep a summary of the conversation.
                  MEMOBANK_SUMMARY_LENGTH is the most characters of that summary, or off
  --no-reminders  do not match an edit against the words of rules. Those of checks still come"""
NOT_CHECKED = (
    "Note: memobank could not check that call against this project's rules ({cause})."
    " `memobank check` shows whether it broke any."
)
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
STDERR = 2


class Options(NamedTuple):
    gate: bool
    memory: bool
    reminders: bool
    registry: str  # the registry's file name, if it is not the usual one


class Answer(NamedTuple):
    text: str = ""
    is_denial: bool = False


def run(argv: Sequence[str]) -> int:
    try:
        _run(_words_of(argv))
    except BaseException as error:
        _report("no rules were given", error)
    return 0


def _run(words: Sequence[str]) -> None:
    if "--help" in words or "-h" in words:
        print(_usage())
        return
    hooks = _named_hooks(words)
    if hooks is None:
        print(_usage(), file=sys.stderr)
        return

    payload = sys.stdin.buffer.read().lstrip(BYTE_ORDER_MARK)  # Cursor on Windows can send two marks
    event = read_event(hooks, json.loads(payload), os.environ)
    if event.name == event.hooks.stop_event and event.names_subagent:
        return  # Copilot sends this before the subagent's own stop, and ignores the reply
    if event.hooks.subagent_tools and event.session:
        event = with_subagent(event)

    with budget.limited(), forking_allowed():
        reply = _respond(event, _parse_options(words, event))
    if reply:
        # Not `print`: a buffer that fails to flush at exit would change the exit code.
        os.write(sys.stdout.fileno(), json.dumps(reply).encode() + b"\n")


def _respond(event: HookEvent, options: Options) -> JsonObject | None:
    conversation = Conversation(event.session, event.conversation)
    if event.starts_afresh:
        conversation.forget()
    if options.gate and event.hooks.starts_turn(event.name, event.payload):
        gate.start_turn(event, conversation)

    if options.memory and (event.written_files or (event.is_prompt and not event.names_subagent)):
        with _reported("the summary will lack this"):
            from memobank.hook.turns import note_event

            note_event(event)

    if event.tool or event.is_prompt or event.files:
        text, is_denial = _answer_to_call(event, options, conversation)
        if is_denial:
            return event.hooks.denial_reply(event.name, text)
        if options.memory and (event.takes_context or event.failure):
            text = _with_memory(event, text)
        return event.hooks.context_reply(event.name, text) if text else None

    briefing = ""
    if options.memory and event.concerns_memory:
        with _reported("memory was not used"):
            from memobank.hook.remember import handle_session_event

            briefing = handle_session_event(event)
    if event.session and (event.name == event.hooks.stop_event or event.is_subagent_stop):
        from memobank.hook.enforce import at_stop, at_subagent_stop

        reason = at_subagent_stop(event) if event.is_subagent_stop else at_stop(event)
        return event.hooks.send_back_reply(event.name, reason) if reason else None
    return event.hooks.context_reply(event.name, briefing) if briefing else None


def _with_memory(event: HookEvent, text: str) -> str:
    from memobank.hook.save_request import request_to_save

    said = join_paragraphs(request_to_save(event.prompt), text)
    recalled = ""
    with _reported("memory was not used"):
        from memobank.hook.recall import recall

        recalled = recall(event, said)
    return join_paragraphs(said, recalled)


def _answer_to_call(event: HookEvent, options: Options, conversation: Conversation) -> Answer:
    """What a call has broken comes first, then what it may have broken, and then the rules of its files."""
    said = ""
    if event.is_after_tool and (event.is_edit or event.command):
        said = _after_call(event, options)
    if event.command and (event.is_before_tool or event.takes_context):
        with _reported("no checks were run"):
            from memobank.hook.command_checks import before_command, command_checks, command_reminders

            checks = command_checks(event, options.registry)
            denial = before_command(event, checks, options.reminders) if event.is_before_tool else ""
            if denial:
                return Answer(denial, is_denial=True)
            reminders = command_reminders(event, checks, conversation) if event.takes_context else ""
            said = join_paragraphs(said, reminders)

    answer = Answer()
    may_be_denied = event.is_before_tool and (event.is_edit or (options.gate and event.written_files))
    if event.files and (event.takes_context or may_be_denied):
        with _reported("no rules were given"):
            used_room = len(said + PARAGRAPH_BREAK) if said else 0
            answer = _answer_about_files(event, options, conversation, used_room)
    return answer._replace(text=join_paragraphs(said, answer.text))


def _after_call(event: HookEvent, options: Options) -> str:
    """Give the violations that a call has made, and reminders for the lines that it added."""
    from memobank.hook.enforce import after_tool, note_command

    conversation = Conversation(event.session, event.conversation)
    judged = None
    try:
        judged = after_tool(event, conversation, options.reminders, options.registry)
        violations = judged.text if judged else ""
    except Exception as error:  # silence would look like a pass
        _report("no checks were run", error)
        violations = NOT_CHECKED.format(cause=getattr(error, "strerror", None) or type(error).__name__)
    with _reported("the command was not noted"):
        note_command(event)
    of_checks = judged.reminders if judged else []

    reminders = ""
    has_edited = bool(judged.added_lines) if judged else event.has_succeeded and bool(event.written_files)
    if of_checks or (options.reminders and has_edited):
        with _reported("no reminders were given"):
            from memobank.hook import remind
            from memobank.hook.locate import files_of_event
            from memobank.project import Project

            if judged:
                project, lines = judged.project, judged.added_lines
            else:  # nothing was recorded before the call, since it says itself what it adds
                files = files_of_event(event, options.registry)
                project, lines = Project(*files.project), remind.lines_after_edit(event, files)
            if of_checks or lines:
                near = list({each.path for each in lines} | {each.path for each in of_checks})
                found = project.read(
                    remind.after_edit, of_checks, lines, conversation, reach="as before", near=near
                )
                reminders = remind.deliver(found, conversation, event.limit.without(violations))
                conversation.end_edit(event.call_id)
    return join_paragraphs(violations, reminders)


def _answer_about_files(
    event: HookEvent, options: Options, conversation: Conversation, used_room: int
) -> Answer:
    """Choose the rules, see whether the edit may go ahead, and deliver them.

    `used_room` is how much of the client's limit other text has taken.
    """
    from memobank.hook import deliver
    from memobank.hook.locate import files_of_event
    from memobank.project import Project

    found = files_of_event(event, options.registry)
    registry, files, written = found
    if not files:
        return Answer()
    is_about_to_write = event.is_before_tool and bool(written)
    edit = []
    if is_about_to_write and (options.reminders or options.gate):
        from memobank.hook.remind import lines_before_edit

        edit = lines_before_edit(event, found)
    limit = event.limit.less(used_room)
    notes = []
    if options.memory and (event.takes_context or options.gate):
        with _reported("no memories were given"):
            from memobank.hook import file_notes

            notes = file_notes.undelivered_notes(registry.root, files, conversation)
            used_room += file_notes.room_for(notes, limit)

    project = Project(*found.project)
    pending = project.read(
        deliver.next_message, files, edit, event, conversation, used_room, reach="near", near=files
    )

    needs_old_text = options.reminders and event.may_rewrite_file and any(map(os.path.exists, written))
    if event.is_before_tool and event.is_edit and (pending.project_has_checks or needs_old_text):
        with _reported("no checks were run"):
            from memobank.hook.enforce import before_edit

            denial = before_edit(event, project, found, needs_old_text)
            if denial:
                return Answer(denial, is_denial=True)

    decision: gate.Decision = "pass"
    if options.gate and is_about_to_write:
        governing = pending.documents_of(written)
        decision = gate.Gate(event, conversation).decide(written, governing, pending.news_about(governing))
    if decision == "unseen":
        return Answer(gate.HELD_FOR_UNSEEN_RULES, is_denial=True)
    if decision == "twin" or (decision == "pass" and not event.takes_context):
        return Answer()
    if decision == "pass" and pending.documents:  # even with no gate here: the user's own hook may have one
        pending.marks.extend(gate.Gate(event, conversation).marks_of_context(pending.documents))

    text = deliver.deliver(pending, conversation, is_denial=decision == "rules")
    if notes:
        with _reported("no memories were given"):
            text = file_notes.add_notes(text, limit, notes, pending.governing, conversation)
    return Answer(text, is_denial=decision == "rules")


def _words_of(argv: Sequence[str]) -> list[str]:
    """Split `--key=value`, and drop a trailing `;`, which Windows' cmd passes on as part of a word."""
    words = []
    for word in argv:
        words += word.removesuffix(";").split("=", 1)
    return words


def _parse_options(words: Sequence[str], event: HookEvent) -> Options:
    """Unknown options are ignored: a teammate's newer memobank may have written the command."""
    registry = ""
    if "--registry" in words[:-1]:
        registry = words[words.index("--registry") + 1]
    return Options(
        gate="--gate" in words,
        memory="--memory" in words,
        reminders="--no-reminders" not in words and not _plugin_drops_reminders(event),
        registry=registry,
    )


def _plugin_drops_reminders(event: HookEvent) -> bool:
    """The plugin's command cannot take flags, so it copies `--no-reminders` from the installed hooks."""
    if "CLAUDE_PLUGIN_ROOT" not in os.environ or not (event.is_edit or event.command):
        return False
    settings = map(event.hooks.settings_file, [*event.folders, None])
    return any(os.path.isfile(path) and b" --no-reminders" in paths.read_bytes(path) for path in settings)


def _named_hooks(words: Sequence[str]) -> Hooks | None:
    """The hooks of the client that the command line names."""
    known = client_names()
    for word in words:
        if word in known:
            return load_client(word).hooks
    return None


def _usage() -> str:
    return USAGE.format(clients=",".join(hooks_by_client()))


@contextmanager
def _reported(consequence: str) -> Iterator[None]:
    """A fault in one part must not cost the agent the others, and must never deny or block anything."""
    try:
        yield
    except Exception as error:
        _report(consequence, error)


def _report(consequence: str, error: BaseException) -> None:
    os.write(STDERR, f"memobank agent-hook: {consequence}: {error!a}\n".encode())
