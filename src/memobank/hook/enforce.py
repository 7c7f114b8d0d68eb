"""The agent's loop: deny what a check forbids, tell the agent what it has broken, and send it back for that.

Most events concern no check. Each function finds that out before it imports the project.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.text import one_line, plural
from memobank.base.tuples import NamedTuple
from memobank.enforce.records import Before, MadeViolation
from memobank.hook.conversation import Conversation, mark_for, session_marks
from memobank.hook.event import HookEvent
from memobank.hook.ledger import Authors, BrokenChecks, Ledger, OpenCall, ProjectKey
from memobank.hook.limit import join_paragraphs
from memobank.hook.store import Store

if TYPE_CHECKING:
    from memobank.base.findings import Line, Violation
    from memobank.hook.locate import EventFiles
    from memobank.project import Project

DENIED_EDIT = "This edit was not made. It breaks a rule of this project, so a retry is denied too."
JUST_MADE = "That tool call broke this project's rules."
STILL_OPEN = "Before you finish: your changes in this conversation still break this project's rules."
SWITCHED_OFF = (
    "Before you finish: your changes broke these rules, and their checks have since been removed or changed."
)
RESTORE = "Put each check back and fix the code, unless the user asked for that change. If they did, say so."
ADVICE = (
    "If the task cannot be done within a rule, tell the user. If they agree to an exception,"
    " a comment `memobank: allow {id}: REASON` on the line or the one above records it."
)
PLACES_PER_CHECK = 8
MOST_NOTES = 3


class JudgedCall(NamedTuple):
    text: str  # about its violations; empty if there is nothing to say
    project: "Project"  # it has just been read
    reminders: list["Violation"]  # of checks
    added_lines: list["Line"]  # only if they were asked for


def before_edit(event: HookEvent, project: "Project", files: "EventFiles", for_reminders: bool) -> str:
    """Give the reason to deny the edit. If there is none, note the files as they are now."""
    from memobank.enforce import tool_calls

    denied, recording = project.read(
        tool_calls.prepare_edit, files.all, event.added_text, for_reminders, reach="as before", near=files.all
    )
    if denied:
        return edit_denial(denied, files.project, event)
    if recording and event.session:
        OpenCall(event).start(files.project, *recording)
    return ""


def edit_denial(denied: Sequence["Violation"], project: ProjectKey, event: HookEvent) -> str:
    return _message(DENIED_EDIT, denied, [], project, event)


def after_tool(
    event: HookEvent, conversation: Conversation, for_reminders: bool, registry_name: str
) -> JudgedCall | None:
    """Find out what a call has broken. Gives None if we did not record the files before it ran."""
    if ".md" in f"{event.command or event.files}":
        from memobank.hook import shell
        from memobank.hook.command_checks import forget_command_checks

        if event.is_edit or not shell.only_reads(event.command):
            forget_command_checks()  # the agent may have written a new rule file

    call = OpenCall(event)
    judged = [_judge(event, call, record, conversation, for_reminders) for record in call.claim()]
    if not judged:
        _require_records(event, registry_name)
        return None
    # If it wrote in several worktrees, the reminders are those of one.
    main = max(judged, key=lambda each: (len(each.reminders), len(each.added_lines)))
    return main._replace(text=join_paragraphs(*(each.text for each in judged)))


def _require_records(event: HookEvent, registry_name: str) -> None:
    """Raise OSError if a call has no record only because we could not write one."""
    if event.command:
        from memobank.hook import shell

        if shell.only_reads(event.command):
            return
    try:
        Store(event.session).require_room()
    except OSError:
        from memobank.hook.command_checks import command_checks

        if any(checks.watches_files for checks in command_checks(event, registry_name)):
            raise


def _judge(
    event: HookEvent,
    call: OpenCall,
    record: tuple[ProjectKey, Before],
    conversation: Conversation,
    for_reminders: bool,
) -> JudgedCall:
    from memobank.enforce import tool_calls
    from memobank.project import Project

    key, before = record
    project = Project(*key)
    ledger = Ledger(event.session)
    authors = Authors(event)
    outcome = project.read(
        tool_calls.judge_call,
        tool_calls.Call(event.command, before, call.read_copy, partial(authors.is_anothers, before.time)),
        ledger.violations(),
        for_reminders,
        reach="everywhere" if before.is_whole_tree else "near",
        near=[] if before.is_whole_tree else list(before.versions),
    )
    # A violation that the call has only moved stays with the agent that made it.
    opened = [made._replace(conversation=made.conversation or event.conversation) for made in outcome.opened]
    ledger.update(key, removed=outcome.closed, added=opened)
    BrokenChecks(event.session).add(key, outcome.broken)
    call.finish(key, (before.versions.get(path) for path in outcome.changed_files))
    authors.note(outcome.changed_files)

    # A missing follow-up, such as a changelog entry, and a check that cannot run are each reported once.
    news = []
    for violation in (*outcome.violations, *outcome.reminders):
        is_told_once = violation.check_id in outcome.follow_up_checks
        if not is_told_once or conversation.claim([mark_for(f"{violation.check_id} {before.positions}")]):
            news.append(violation)
    notes: list[str] = []
    for note in outcome.notes:  # one that does not fit is not marked as told
        if len(notes) < MOST_NOTES and conversation.claim([mark_for(note)]):
            notes.append(note)
    violations = [each for each in news if not each.is_reminder]
    broken = {(each.rule, each.path) for each in violations}  # a rule may have checks of both levels
    reminders = [each for each in news if each.is_reminder and (each.rule, each.path) not in broken]
    text = _message(JUST_MADE, violations, notes, key, event)
    return JudgedCall(text, project, reminders, outcome.added_lines)


def note_command(event: HookEvent) -> None:
    """Close the violations that wait for this command, except in files that the same line then rewrites."""
    if not event.command or event.was_cut_short:
        return
    from memobank.hook import shell

    ledger = Ledger(event.session)
    closed = []
    for expression in {made.awaited_command for made in ledger.violations()} - {""}:
        written = shell.written_after_run(expression, event.command, event.folders[0])
        if written is not None:
            changed_again = set(map(paths.real, written))
            waiting = [made for made in ledger.violations() if made.awaited_command == expression]
            closed += [made for made in waiting if made.path not in changed_again]
    ledger.remove(closed)


def at_stop(event: HookEvent) -> str:
    """Give the reason to send the agent back. Each violation does so once, or the agent could never stop."""
    OpenCall(event).drop_all()
    if not event.hooks.may_send_back(event.payload):
        return ""

    ledger = Ledger(event.session)
    working = event.working_conversations  # each will have a stop of its own
    due = [made for made in ledger.violations() if made.conversation not in working]
    still_open = _still_open(ledger, due, event)
    reason = still_open if ledger.remove(due) else ""
    return join_paragraphs(reason, *_switched_off(event, is_sent_back=bool(reason)))


def at_subagent_stop(event: HookEvent) -> str:
    """Give the reason to send a subagent back, once. What it then leaves stays open for its parent."""
    ledger = Ledger(event.session)
    own = {
        mark_for(f"sent back {made.conversation} {made.identity}"): made
        for made in ledger.violations()
        if made.conversation == event.conversation
    }
    first_time = session_marks(event.session).record(own) or ()
    return _still_open(ledger, [made for mark, made in own.items() if mark in first_time], event)


def _still_open(ledger: Ledger, violations: list[MadeViolation], event: HookEvent) -> str:
    messages = []
    for project, made in ledger.by_project(violations).items():
        from memobank.enforce.open_violations import still_open
        from memobank.project import Project

        files = list({each.path for each in made})
        found = Project(*project).read(still_open, made, reach="near", near=files)
        messages.append(_message(STILL_OPEN, found, [], project, event))
    return join_paragraphs(*messages)


def _switched_off(event: HookEvent, is_sent_back: bool) -> Iterator[str]:
    """An agent that is sent back may answer by removing a check, so we keep watching until its turn ends."""
    record = BrokenChecks(event.session)
    for project, broken in record.take().items():
        from memobank.enforce.open_violations import switched_off
        from memobank.project import Project

        near = [path for each in broken for path in (each.file, each.written_in)]
        found = Project(*project).read(switched_off, broken, reach="near", near=near)
        if is_sent_back or found:
            told = {violation.check_id for violation in found}
            record.add(project, [each for each in broken if each.id not in told])
        yield _message(SWITCHED_OFF, found, [], project, event, advice=RESTORE)


def _message(
    opening: str,
    violations: Sequence["Violation"],
    notes: Sequence[str],
    project: ProjectKey,
    event: HookEvent,
    advice: str = ADVICE,
) -> str:
    """Word violations and notes, if there are any. Half of the client's limit is left for the rules."""
    root, _registry = project

    def shown(path: str) -> str:
        return paths.relative(path, root)

    paragraphs = []
    if violations:
        ids = {violation.check_id for violation in violations}
        advice = advice.format(id=violations[0].check_id if len(ids) == 1 else "CHECK")
        room = event.hooks.max_characters // 2
        paragraphs = [opening, *_paragraphs_that_fit(violations, room, shown), advice]
    paragraphs += [f"Note: {one_line(note)}." for note in notes]
    return paths.printable(join_paragraphs(*paragraphs))


def _paragraphs_that_fit(
    violations: Sequence["Violation"], room: int, shown: Callable[[str], str]
) -> list[str]:
    by_check: dict[str, list[Violation]] = {}
    for violation in sorted(violations, key=lambda each: (each.check_id, each.path, each.line)):
        by_check.setdefault(violation.check_id, []).append(violation)

    paragraphs: list[str] = []
    left_out = 0
    for group in by_check.values():
        paragraph = _paragraph(group, shown)
        if paragraphs and len(paragraph) > room:
            left_out += len(group)
        else:
            paragraphs.append(paragraph)
            room -= len(paragraph)
    if left_out:
        paragraphs.append(
            f"There was no room for {plural(left_out, 'violation')}: `memobank check` lists all."
        )
    return paragraphs


def _paragraph(group: list["Violation"], shown: Callable[[str], str]) -> str:
    first = group[0]
    lines = [first.rule.cited(first.check_id, shown)]
    for violation in group[:PLACES_PER_CHECK]:
        lines.append(one_line(f"- {shown(violation.path)}:{violation.line}: {violation.shown_text}"))
    if len(group) > PLACES_PER_CHECK:
        lines.append(f"- and {len(group) - PLACES_PER_CHECK:,} more: `memobank rules --run` lists all")
    if first.advice:
        lines.append(first.advice)
    return "\n".join(lines)
