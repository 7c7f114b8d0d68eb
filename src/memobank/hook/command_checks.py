"""What the project's checks mean for a shell command. For most, the project is not loaded.

An agent runs many commands, and loading the documents would double the hook's time. So the answer is kept
with the stamps of the files that it rests on.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from memobank.base.shell import match_in_what_runs
from memobank.base.stamps import NO_FILE, has_changed, may_have_changed_since, stamp
from memobank.base.text import one_line, short_name, shortened
from memobank.hook import shell
from memobank.hook.conversation import Conversation
from memobank.hook.event import HookEvent
from memobank.hook.store import Store

# A new rule file that git does not track, in a folder with no other, changes none of the stamps.
KEPT_SECONDS = 300
LONGEST_MATCH = 200
ALL_SESSIONS = "all sessions"  # a rule file that one agent writes binds the others too
RECORD = "commands-"
DENIED_COMMAND = "This command was not run. It breaks a rule of this project, so a retry is denied too."


class CommandChecks(NamedTuple):
    root: str = ""  # empty if the agent is in no project
    registry: str = ""
    has_documents: bool = False
    watches_files: bool = False
    forbidden: Sequence[Sequence[str]] = ()  # an expression, and its rule as a message gives it
    reminding: Sequence[Sequence[str]] = ()  # the same, for checks that only remind

    def denials(self, command: str) -> list[str]:
        return [f"{rule}\n- the check matches: {match}" for match, rule in _matches(self.forbidden, command)]

    def reminders(self, command: str) -> list[tuple[str, str]]:
        """Give each part of a command that matches, with its rule."""
        return list(_matches(self.reminding, command))


class _Record(NamedTuple):
    last_full_look: float = 0
    stamps: Sequence[tuple[str, int]] = ()  # of each file and folder in which a change could alter the answer
    checks: Sequence[Any] = ()


def command_checks(event: HookEvent, registry_name: str) -> CommandChecks:
    store = Store(ALL_SESSIONS)
    name = RECORD + short_name(repr((event.folders, registry_name)))
    kept = _Record(*store.read(name) or ())
    now = time.time()
    is_due = not 0 <= now - kept.last_full_look < KEPT_SECONDS
    if not is_due and kept.stamps and not any(has_changed(path, earlier) for path, earlier in kept.stamps):
        return CommandChecks(*kept.checks)

    checks, watched = _read_checks(event, registry_name, look_everywhere=is_due)
    stamps = [(path, stamp(path)) for path in watched]
    if any(earlier != NO_FILE and may_have_changed_since(path, now) for path, earlier in stamps):
        stamps = []  # we may have read the file before that edit
    with suppress(OSError):  # it only saves time
        store.write(name, _Record(now if is_due else kept.last_full_look, stamps, checks))
    return checks


def before_command(event: HookEvent, checks: CommandChecks, for_reminders: bool) -> str:
    """Give the reason to deny the command. If there is none, note the files as they are now."""
    denials = checks.denials(event.command)
    if denials:
        return "\n\n".join([DENIED_COMMAND, *denials])[: event.hooks.max_characters]
    watches_files = checks.watches_files or (for_reminders and checks.has_documents)
    if not watches_files or not event.session or shell.only_reads(event.command):
        return ""

    from memobank.enforce import tool_calls
    from memobank.hook.ledger import OpenCall
    from memobank.project import Project

    project = (checks.root, checks.registry)
    before, contents = Project(*project).read(tool_calls.record_working_tree, for_reminders)
    OpenCall(event).start(project, before, contents)
    return ""


def command_reminders(event: HookEvent, checks: CommandChecks, conversation: Conversation) -> str:
    """Give the rules of the checks that match a command, and that let it run."""
    found = checks.reminders(event.command)
    if not found:
        return ""
    from memobank.hook import remind

    return remind.about_command(found, event, conversation)


def forget_command_checks() -> None:
    store = Store(ALL_SESSIONS)
    for name in store.names(RECORD):
        store.remove(name)


def _matches(checks: Sequence[Sequence[str]], command: str) -> Iterator[tuple[str, str]]:
    for expression, rule in checks:
        match = match_in_what_runs(expression, command)
        if match is not None:
            yield one_line(shortened(match, LONGEST_MATCH)), one_line(rule)


def _read_checks(
    event: HookEvent, registry_name: str, look_everywhere: bool
) -> tuple[CommandChecks, list[str]]:
    """Read the checks of the project that the agent works in. Also give the paths to watch."""
    from memobank.enforce.commands import check_summary
    from memobank.hook.locate import project_of_command

    project = project_of_command(event, registry_name)
    if project is None:
        return CommandChecks(), list(event.folders)
    summary = project.read(check_summary, reach="everywhere" if look_everywhere else "near")
    registry = project.registry()
    checks = CommandChecks(
        registry.root,
        registry.file,
        summary.has_documents,
        summary.watches_files,
        summary.forbidden_commands,
        summary.reminding_commands,
    )
    return checks, summary.watched
