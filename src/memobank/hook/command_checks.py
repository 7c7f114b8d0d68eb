"""What the project's checks mean for a shell command. For most, the project is not loaded.

An agent runs many commands, and loading the documents would double the hook's time. So the answer is kept
with the stamps of the files that it rests on.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from memobank.base import paths
from memobank.base.shell import match_in_what_runs
from memobank.base.stamps import NO_FILE, has_changed, may_have_changed_since, stamp
from memobank.base.text import one_line, short_name, shortened
from memobank.base.tuples import NamedTuple
from memobank.hook import shell
from memobank.hook.conversation import Conversation
from memobank.hook.event import HookEvent
from memobank.hook.store import ALL_SESSIONS, Store

# The answer also expires, because the stamps miss an untracked rule file that is the first in its folder.
# Before a command that may write, we look at the whole tree anyway, and find such a file at once.
KEPT_SECONDS = 300
LONGEST_MATCH = 200
RECORD = "commands-"  # for all sessions: a rule file that one agent writes binds the others too
DENIED_COMMAND = "This command was not run. It breaks a rule of this project, so a retry is denied too."


class CommandChecks(NamedTuple):
    root: str = ""  # empty if the agent is in no project
    registry: str = ""
    has_documents: bool = False
    watches_files: bool = False
    forbidden: Sequence[Sequence[str]] = ()  # an expression, and its rule as a message gives it
    reminding: Sequence[Sequence[str]] = ()  # the same, for checks that only remind
    superprojects: Sequence[str] = ()  # if it is a submodule
    worktrees: Sequence[Sequence[str]] = ()  # the top of each, and the project's root in it


class _Record(NamedTuple):
    last_full_look: float = 0
    stamps: Sequence[tuple[str, int]] = ()  # of each file and folder in which a change could alter the answer
    checks: Sequence[Any] = ()


def command_checks(event: HookEvent, registry_name: str) -> list[CommandChecks]:
    """Give the checks of the agent's project, its superprojects, and each worktree that a command enters."""
    own = _checks_at(event.folders, registry_name)
    roots = list(own.superprojects)
    if len(own.worktrees) > 1:
        folders = shell.reach_of(event.command, event.command_folder).folders
        for place in map(paths.real, (*folders, *event.written_files)):
            holding = [(top, root) for top, root in own.worktrees if paths.is_within(place, top)]
            roots += [max(holding)[1]] if holding else []  # one worktree may lie within another
    others = [_checks_at([root], registry_name) for root in dict.fromkeys(roots) if root != own.root]
    return list({checks.root: checks for checks in (own, *others)}.values())


def before_command(event: HookEvent, projects: Sequence[CommandChecks], for_reminders: bool) -> str:
    """Give the reason to deny the command. If there is none, note the files as they are now."""
    denial = _denial(event, [rule for checks in projects for rule in checks.forbidden])
    if denial or shell.only_reads(event.command):
        return denial
    watched = [each for each in projects if each.watches_files or (for_reminders and each.has_documents)]
    if not watched:
        return ""

    from memobank.enforce import tool_calls
    from memobank.hook.ledger import OpenCall
    from memobank.project import Project

    removed = shell.reach_of(event.command, event.command_folder).removed
    files = [_as_git_names(path) for path in (*event.written_files, *removed)]
    recordings = {}
    for checks in watched:
        project = (checks.root, checks.registry)
        prepared = Project(*project).read(tool_calls.prepare_command, event.command, files, for_reminders)
        if prepared.forbidden != list(map(tuple, checks.forbidden)):  # that read has found a new rule file
            forget_command_checks()
            denial = _denial(event, prepared.forbidden)
        if denial:
            return denial
        if prepared.denied:
            from memobank.hook.enforce import edit_denial

            return edit_denial(prepared.denied, project, event)
        recordings[project] = prepared.recording
    for project, recording in recordings.items() if event.session else ():
        OpenCall(event).start(project, *recording)
    return ""


def command_reminders(event: HookEvent, projects: Sequence[CommandChecks], conversation: Conversation) -> str:
    """Give the rules of the checks that match a command, and that let it run."""
    found = _matches([rule for checks in projects for rule in checks.reminding], event.command)
    if not found:
        return ""
    from memobank.hook import remind

    return remind.about_command(found, event, conversation)


def forget_command_checks() -> None:
    store = Store(ALL_SESSIONS)
    for name in store.names(RECORD):
        store.remove(name)


def _as_git_names(path: str) -> str:
    return f"{paths.real(os.path.dirname(path))}/{os.path.basename(path)}"


def _denial(event: HookEvent, forbidden: Sequence[Sequence[str]]) -> str:
    denials = [f"{rule}\n- the check matches: {match}" for match, rule in _matches(forbidden, event.command)]
    return "\n\n".join([DENIED_COMMAND, *denials])[: event.hooks.max_characters] if denials else ""


def _matches(checks: Sequence[Sequence[str]], command: str) -> list[tuple[str, str]]:
    """Give each part of a command that matches, with its rule."""
    found = []
    for expression, rule in dict.fromkeys(map(tuple, checks)):  # two worktrees have the same checks
        match = match_in_what_runs(expression, command)
        if match is not None:
            found.append((one_line(shortened(match, LONGEST_MATCH)), one_line(rule)))
    return found


def _checks_at(folders: Sequence[str], registry_name: str) -> CommandChecks:
    store = Store(ALL_SESSIONS)
    name = RECORD + short_name(repr((folders, registry_name)))
    kept = _Record(*store.read(name) or ())
    now = time.time()
    is_due = not 0 <= now - kept.last_full_look < KEPT_SECONDS
    if not is_due and kept.stamps and not any(has_changed(path, earlier) for path, earlier in kept.stamps):
        return CommandChecks(*kept.checks)

    checks, watched = _read_checks(folders, registry_name, look_everywhere=is_due)
    stamps = [(path, stamp(path)) for path in watched]
    if any(earlier != NO_FILE and may_have_changed_since(path, now) for path, earlier in stamps):
        stamps = []  # we may have read the file before that edit
    with suppress(OSError):  # it only saves time
        store.write(name, _Record(now if is_due else kept.last_full_look, stamps, checks))
    return checks


def _read_checks(
    folders: Sequence[str], registry_name: str, look_everywhere: bool
) -> tuple[CommandChecks, list[str]]:
    """Read the checks of the project at these folders. Also give the paths to watch."""
    from memobank.enforce.commands import check_summary
    from memobank.git.repo import Repo, find_top, superprojects
    from memobank.hook.locate import project_of_command

    project = project_of_command(folders, registry_name)
    if project is None:
        return CommandChecks(), list(folders)
    summary = project.read(check_summary, reach="everywhere" if look_everywhere else "near")
    registry = project.registry()
    checks = CommandChecks(
        registry.root,
        registry.file,
        summary.has_documents,
        summary.watches_files,
        summary.forbidden_commands,
        summary.reminding_commands,
        superprojects(registry.root),
    )
    watched = summary.watched
    if top := find_top(registry.root):
        repo = Repo(top)
        roots = {other: other + registry.root.removeprefix(top) for other in (top, *repo.other_worktrees())}
        checks = checks._replace(worktrees=list(roots.items()))
        watched.append(repo.worktrees_folder)
    return checks, watched
