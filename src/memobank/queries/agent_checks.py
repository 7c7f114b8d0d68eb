"""The checks under rules, as the agent hook asks for them before a tool call, after it and at the end."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.checks.restrictions.excuses import allowances_in
from memobank.checks.restrictions.kinds import Kind
from memobank.checks.restrictions.new_violations import AllowancesOfChange
from memobank.checks.restrictions.rulebook import Rulebook
from memobank.checks.restrictions.scanning import text_of
from memobank.checks.restrictions.standing import OpenViolations
from memobank.checks.restrictions.steps import may_have_put_away
from memobank.checks.restrictions.tool_call import ToolCalls
from memobank.corpus.catalog import Catalog
from memobank.git.change import (
    Change,
    working_tree_change,
)
from memobank.git.checkouts import Checkouts
from memobank.model.tool_call import Before, MadeViolation
from memobank.model.violation import Violation
from memobank.support.cache import Cache


class CallOutcome(NamedTuple):
    violations: list[Violation]
    notes: list[str]
    made: list[MadeViolation]  # also those that a later call could bring about, by taking a changelog back
    # What the call did to the violations that were made before it: fixed one (None), or moved its file.
    earlier: list[tuple[MadeViolation, MadeViolation | None]]


class AgentChecks:
    def __init__(self, catalog: Catalog, checkouts: Checkouts, cache: Cache) -> None:
        self.island = catalog.island
        self._rulebook = Rulebook(catalog, cache)
        self._checkouts = checkouts
        self._calls = ToolCalls(self._rulebook, checkouts, cache)

    def kinds(self) -> dict[str, Kind]:
        """Give the kind of each check, by its id."""
        return {check.id: check.kind for check in self._rulebook.checks}

    def denied_edits(self, files: Sequence[str], added_text: str) -> list[Violation]:
        """List the files that a check protects, and that an edit would change with no exception."""
        allowed = {allowance.check_id for allowance in allowances_in(added_text)}
        found = []
        for path in files:
            checkout = self._checkouts.holding(path)
            for check in self._rulebook.covering(path, "change"):
                is_denied = check.kind.edit_denial and check.id not in allowed
                if is_denied and checkout and checkout.repo.blob_at(checkout.repo.head, path):
                    found.append(check.violation(path, 1, check.kind.edit_denial))
        if not found:
            return []
        change = working_tree_change(self._checkouts)
        allowances = AllowancesOfChange(self._rulebook, change)
        denied = [violation for violation in found if not allowances.reason_for(violation.check_id)]
        return [violation for violation in denied if not _puts_back(violation.path, added_text, change)]

    def before_edit(self, files: Sequence[str]) -> Before | None:
        return self._calls.before_edit(files)

    def before_command(self) -> Before:
        return self._calls.before_command()

    def after(self, before: Before, command: str, earlier: Sequence[MadeViolation]) -> CallOutcome:
        violations, change, follow_ups = self._calls.after(before, command)
        standing = OpenViolations(self._rulebook, self._checkouts)
        is_put_away = may_have_put_away(command)

        updates: list[tuple[MadeViolation, MadeViolation | None]] = []
        restored = set()
        for made in earlier:
            check = self._rulebook.with_id(made.check_id)
            protects_path = check is not None and bool(check.kind.edit_denial)
            needs_follow_up = check is not None and check.kind.needs_follow_up
            new_path = change.renames.new_path(made.path)
            if new_path and not protects_path:
                updates.append((made, made._replace(path=new_path)))
            elif made.path in change.files and not needs_follow_up and not standing.of(made):
                if not is_put_away:
                    updates.append((made, None))
                if protects_path:  # to undo a committed edit is an edit too, but not a violation
                    restored.add((made.check_id, made.path))

        found = [each for each in violations.found if (each.check_id, each.path) not in restored]
        new = [MadeViolation(check_id, path, 1, "", 0, before.positions) for check_id, path in follow_ups]
        for each in found:
            new.append(
                MadeViolation(
                    each.check_id, each.path, each.line, each.key, each.older_copies, before.positions
                )
            )
        return CallOutcome(found, violations.notes if change.files else [], new, updates)

    def standing(self, made: Sequence[MadeViolation]) -> list[list[Violation]]:
        """For each violation that was made, give the places where it still stands."""
        standing = OpenViolations(self._rulebook, self._checkouts)
        return [standing.of(each) for each in made]


def _puts_back(path: str, added_text: str, change: Change) -> bool:
    """Whether an edit may undo an earlier one: the file has changed, and gets only its old lines."""
    file = change.files.get(path)
    if file is None or file.old is None:
        return False
    old_lines = text_of(change.read(path, file.old) or b"")
    return all(line in old_lines for line in added_text.split("\n"))
