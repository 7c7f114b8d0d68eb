"""Running the checks for the agent's loop, and keeping the ledger of what the agent has made."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from memobank.hook.conversation import Conversation, mark_for
from memobank.hook.event import HookEvent
from memobank.hook.ledger import Ledger, Start
from memobank.hook.lookup import LocatedFiles, project_at
from memobank.hook.violation_text import DENIED_EDIT, JUST_MADE, STILL_STANDING, Wording, violations_text
from memobank.model.tool_call import Before, MadeViolation
from memobank.model.violation import Violation
from memobank.project import Workspace
from memobank.queries.agent_checks import AgentChecks, CallOutcome
from memobank.support import paths

T = TypeVar("T")


def before_command(start: Start) -> Before:
    return _with_checks(start, None, AgentChecks.before_command)


def before_edit(event: HookEvent, located: LocatedFiles) -> tuple[str, Before | None]:
    def look(checks: AgentChecks) -> tuple[str, Before | None]:
        denied = checks.denied_edits(located.files, event.added_text)
        if denied:
            return violations_text(DENIED_EDIT, denied, [], _wording(event, checks)), None
        return "", checks.before_edit(located.files)

    return _with_checks(located.start, located.files, look)


def after_tool(event: HookEvent, start: Start, written: Sequence[Any]) -> str:
    before = Before(*written)
    ledger = Ledger(event.session, paths.cache_folder())
    earlier = ledger.by_project()

    def look(checks: AgentChecks) -> tuple[CallOutcome, Wording]:
        own = [made for each in earlier.values() for made in each if checks.island.slice_of(made.path)]
        outcome = checks.after(before, event.command, own)
        return outcome, _wording(event, checks)

    files = None if before.is_whole_tree else list(before.versions)
    outcome, wording = _with_checks(start, files, look)

    for made, moved in outcome.earlier:
        if ledger.remove(made) and moved:
            ledger.add(start, moved)

    for made in outcome.made:
        ledger.add(start, made)

    # To hear once of a missing changelog, or of a check that cannot run, is enough.
    conversation = Conversation(event.conversation, paths.cache_folder())
    news = []
    for each in outcome.violations:
        is_repeated = wording.kinds[each.check_id].needs_follow_up
        if not is_repeated or conversation.claim([mark_for(f"{each.check_id} {before.positions}")]):
            news.append(each)
    notes = [note for note in outcome.notes if conversation.claim([mark_for(note)])]
    return violations_text(JUST_MADE, news, notes, wording)


def at_stop(event: HookEvent, ledger: Ledger) -> str:
    """A violation sends the agent back only if this run takes it off the ledger, so none does so twice."""
    texts = []
    for start, made in ledger.by_project().items():
        places, wording = _standing(event, start, made)
        standing: dict[tuple[str, str, int], Violation] = {}
        for each, violations in zip(made, places, strict=True):
            if ledger.remove(each):
                standing.update({(found.check_id, found.path, found.line): found for found in violations})
        texts.append(violations_text(STILL_STANDING, list(standing.values()), [], wording))
    return "\n\n".join(filter(None, texts))


def _standing(
    event: HookEvent, start: Start, made: list[MadeViolation]
) -> tuple[list[list[Violation]], Wording]:
    def look(checks: AgentChecks) -> tuple[list[list[Violation]], Wording]:
        return checks.standing(made), _wording(event, checks)

    return _with_checks(start, [each.path for each in made], look)


def _wording(event: HookEvent, checks: AgentChecks) -> Wording:
    return Wording(checks.island.shown, checks.kinds(), event.hooks.max_characters // 2)


def _with_checks(start: Start, files: Sequence[str] | None, view: Callable[[AgentChecks], T]) -> T:
    def answer(workspace: Workspace) -> T:
        return view(AgentChecks(workspace.catalog, workspace.checkouts, workspace.cache))

    return project_at(start).read(answer, reach="everywhere" if files is None else "near", near=files or ())
