"""Whether the violations that an agent has made are still there."""

from collections.abc import Sequence

from memobank.checks.restrictions.change import Change
from memobank.checks.restrictions.changed_paths import add_breaches
from memobank.checks.restrictions.new_violations import change_since
from memobank.checks.restrictions.renames import Renames
from memobank.checks.restrictions.results import Results
from memobank.checks.restrictions.rulebook import Restriction, Rulebook
from memobank.checks.restrictions.scanning import Scan, Version, scan
from memobank.checks.restrictions.tool_call import bases_of
from memobank.checks.restrictions.versions import is_plain_file, read_from_disk
from memobank.git.checkouts import Checkouts
from memobank.model.tool_call import MadeViolation
from memobank.model.violation import Violation


class Standing:
    """Looks at each file once, however many violations were made in it."""

    def __init__(self, rulebook: Rulebook, checkouts: Checkouts) -> None:
        self._rulebook = rulebook
        self._checkouts = checkouts
        self._scans: dict[tuple[str, str], Scan] = {}
        self._changes: dict[str, Change] = {}

    def of(self, made: MadeViolation) -> list[Violation]:
        """Give the violation as it is now. The list is empty if it is fixed, excused or no longer checked."""
        restriction = self._rulebook.with_id(made.check_id)
        if restriction is None or restriction.copy_for(made.path) is None:
            return []
        if restriction.subject == "change":
            return self._breaches(made)

        equal = [each for each in self._scan(made.path, restriction).of(restriction) if each.key == made.key]
        nearest_first = sorted(
            (each for each in equal if not each.reason), key=lambda each: abs(each.line - made.line)
        )
        own = nearest_first[: max(len(nearest_first) - made.older_copies, 0)]
        return [restriction.violation(made.path, each.line, each.text, each.key) for each in own]

    def _scan(self, path: str, restriction: Restriction) -> Scan:
        if restriction.subject == "files" and not is_plain_file(path):
            return Scan({})
        if (path, restriction.id) not in self._scans:
            self._scans[path, restriction.id] = scan(Version(path, read_from_disk(path), [restriction]))
        return self._scans[path, restriction.id]

    def _breaches(self, made: MadeViolation) -> list[Violation]:
        heads = repr(made.heads)
        if heads not in self._changes:
            self._changes[heads] = change_since(bases_of(made.heads, self._checkouts), self._checkouts)
        change = self._changes[heads]

        results = Results(self._rulebook)
        if made.path in change.files:
            add_breaches(self._rulebook, change, [change.files[made.path]], results)
        return [violation for violation in results.found if violation.check_id == made.check_id]


def moved_files(change: Change, watched: Sequence[str]) -> dict[str, str]:
    """Find where a change has moved some files."""
    removed = {path for path in watched if path in change.files and change.files[path].new is None}
    if not removed:
        return {}
    renames = Renames(change)
    moved = {}
    for file in change.files.values():
        origin = renames.origin_of(file) if file.old is None else None
        if origin and origin.path in removed:
            moved[origin.path] = file.path
    return moved
