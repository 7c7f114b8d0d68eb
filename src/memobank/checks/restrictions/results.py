"""Collecting what the checks find into one sorted result."""

from collections import Counter
from collections.abc import Sequence

from memobank.checks.restrictions.occurrences import Occurrence
from memobank.checks.restrictions.rulebook import Check, Rulebook
from memobank.model.violation import AllowedViolation, Violation, Violations

FILES_NAMED_IN_NOTES = 20


class Results:
    def __init__(self, rulebook: Rulebook) -> None:
        self.found: list[Violation] = []
        self.allowed: list[AllowedViolation] = []
        self._rulebook = rulebook
        self._unchecked: dict[str, tuple[str, list[str]]] = {}  # by path: the reason, and the checks' ids

    def add(
        self, check: Check, path: str, new: Sequence[Occurrence], among: Sequence[Occurrence] = ()
    ) -> None:
        """Report the `new` occurrences of a file. `among` are all that it holds, if some are not new."""
        older_copies = Counter(each.key for each in among if not each.reason)
        older_copies -= Counter(each.key for each in new if not each.reason)
        for each in new:
            if each.reason:
                self.allowed.append(check.exception(path, each.line, each.reason))
            else:
                self.found.append(
                    check.violation(path, each.line, each.text, each.key, older_copies[each.key])
                )

    def add_unchecked(self, check: Check, path: str, reason: str) -> None:
        _, ids = self._unchecked.setdefault(path, (reason, []))
        ids.append(check.id)

    def finish(self) -> Violations:
        self.found.sort(key=lambda each: (each.check_id, each.path, each.line))
        return Violations(self.found, sorted(self.allowed), [*self._rulebook.notes(), *self._notes()])

    def _notes(self) -> list[str]:
        notes = []
        for path, (reason, ids) in sorted(self._unchecked.items())[:FILES_NAMED_IN_NOTES]:
            notes.append(
                f"{self._rulebook.island.shown(path)} was not checked for {', '.join(ids)}: {reason}"
            )
        if len(self._unchecked) > FILES_NAMED_IN_NOTES:
            notes.append(f"{len(self._unchecked) - FILES_NAMED_IN_NOTES:,} more files could not be checked")
        return notes
