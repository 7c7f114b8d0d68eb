"""Which of the violations that an agent has made are still open."""

from collections.abc import Sequence

from memobank.checks.restrictions.new_violations import add_path_violations
from memobank.checks.restrictions.occurrences import Occurrence
from memobank.checks.restrictions.results import Results
from memobank.checks.restrictions.rulebook import Check, Rulebook
from memobank.checks.restrictions.scanning import Scan, Version, scan
from memobank.checks.restrictions.steps import head_moves
from memobank.checks.restrictions.tool_call import bases_of, position_of
from memobank.git.change import (
    Change,
    is_plain_file,
    merges_in_progress,
    read_from_disk,
    working_tree_change,
)
from memobank.git.checkouts import Checkouts
from memobank.model.tool_call import MadeViolation
from memobank.model.violation import Violation


class OpenViolations:
    """Looks at each file once, however many violations were made in it."""

    def __init__(self, rulebook: Rulebook, checkouts: Checkouts) -> None:
        self._rulebook = rulebook
        self._checkouts = checkouts
        self._scans: dict[tuple[str, str], Scan] = {}
        self._changes: dict[str, Change] = {}

    def of(self, made: MadeViolation) -> list[Violation]:
        """Give the violation as it is now. The list is empty if it is fixed, allowed or no longer checked."""
        check = self._rulebook.with_id(made.check_id)
        if check is None or check.copy_for(made.path) is None:
            return []
        if check.subject == "change":
            return self._path_violations(made)

        equal = _with_key(self._scan(made.path, check).of(check), made.key)
        count = len(equal) - made.older_copies
        if count > 0 and check.subject == "files":
            count -= self._copies_before_a_move(made, check)

        nearest_first = sorted(equal, key=lambda each: abs(each.line - made.line))
        own = nearest_first[: max(count, 0)]
        return [check.violation(made.path, each.line, each.text, each.key) for each in own]

    def _copies_before_a_move(self, made: MadeViolation, check: Check) -> int:
        """An agent often moves a file in two calls: it writes the new one, and then removes the old one."""
        checkout = self._checkouts.holding(made.path)
        if made.older_copies or checkout is None:
            return 0
        if checkout.repo.blob_at(position_of(made.positions, checkout).head, made.path):
            return 0

        change = self._change_since(made)
        origin = change.origin_of(change.files[made.path]) if made.path in change.files else None
        if origin is None or origin.old is None or not check.copy_for(origin.path):
            return 0
        earlier = scan(Version(origin.path, change.read(origin.path, origin.old), [check]))
        return len(_with_key(earlier.of(check), made.key))

    def _scan(self, path: str, check: Check) -> Scan:
        if check.subject == "files" and not is_plain_file(path):
            return Scan({})
        if (path, check.id) not in self._scans:
            self._scans[path, check.id] = scan(Version(path, read_from_disk(path), [check]))
        return self._scans[path, check.id]

    def _change_since(self, made: MadeViolation) -> Change:
        start = repr(made.positions)
        if start not in self._changes:
            steps = merges_in_progress(self._checkouts)
            for checkout in self._checkouts:
                steps += head_moves(checkout, position_of(made.positions, checkout))
            bases = bases_of(made.positions, self._checkouts)
            self._changes[start] = working_tree_change(self._checkouts, bases, lambda: steps)
        return self._changes[start]

    def _path_violations(self, made: MadeViolation) -> list[Violation]:
        change = self._change_since(made)
        results = Results(self._rulebook)
        if made.path in change.files:
            add_path_violations(self._rulebook, change, [change.files[made.path]], results)
        return [violation for violation in results.found if violation.check_id == made.check_id]


def _with_key(occurrences: Sequence[Occurrence], key: str) -> list[Occurrence]:
    return [each for each in occurrences if each.key == key and not each.reason]
