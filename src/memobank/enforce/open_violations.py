"""Which of the violations that an agent has made are still open."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from memobank.base.findings import Violation, WrittenRule
from memobank.base.text import digest, short_name
from memobank.enforce.new_violations import (
    EditedMatch,
    FileVersion,
    add_new_matches,
    add_path_violations,
    is_merged_in,
    read_version,
    scan_versions,
)
from memobank.enforce.occurrences import Occurrence
from memobank.enforce.records import BrokenCheck, MadeViolation, Position, Positions
from memobank.enforce.rulebook import Check, Rulebook
from memobank.enforce.scanning import Results, Scan, Version, scan
from memobank.enforce.steps import head_moves, position_of
from memobank.git.change import (
    ON_DISK,
    Change,
    is_plain_file,
    merges_in_progress,
    read_from_disk,
    working_tree_change,
)
from memobank.git.checkouts import Checkout, Checkouts
from memobank.project import Workspace

Start = tuple[tuple[Checkout, Position], ...]  # where each repository stood before a tool call
OccurrencesByKey = dict[str, list[Occurrence]]
Place = tuple[str, str, int]  # a check's id, a path and a line


def still_open(workspace: Workspace, made: Sequence[MadeViolation]) -> list[Violation]:
    """Give each place where one of these violations still stands."""
    open_violations = OpenViolations(Rulebook(workspace.catalog, workspace.cache), workspace.checkouts)
    made = [each for each in made if open_violations.of(each)]
    moved = open_violations.moved_code(made)
    places = {}
    for each in made:
        for violation in open_violations.of(each, moved):
            places[violation.check_id, violation.path, violation.line] = violation
    return list(places.values())


def switched_off(workspace: Workspace, broken: Sequence[BrokenCheck]) -> list[Violation]:
    """Give the places where an agent broke a check that has been removed or weakened since."""
    open_violations = OpenViolations(Rulebook(workspace.catalog, workspace.cache), workspace.checkouts)
    return [
        Violation(each.id, WrittenRule(*each.rule), each.file, each.line, "you broke it here")
        for each in broken
        if open_violations.is_switched_off(each)
    ]


def broken_checks(found: Sequence[Violation], rulebook: Rulebook, positions: Positions) -> list[BrokenCheck]:
    """Note each check once for each file, so that we can tell later whether it was changed."""
    broken = []
    for violation in {(each.check_id, each.path): each for each in found}.values():
        check = rulebook.with_id(violation.check_id)
        assert check
        definition = check.copy_or_first(violation.path).definition
        digests = _digest(definition.criterion), _digest(check.version)
        place = violation.path, violation.line
        broken.append(BrokenCheck(check.id, *place, *digests, definition.path, violation.rule, positions))
    return broken


def _digest(value: object) -> str:
    return short_name(repr(value))


def after_edits(made: MadeViolation, edited: Sequence[EditedMatch]) -> list[MadeViolation]:
    """Give what has become of a violation, if a call has edited the code inside it or moved it."""
    identity = (made.check_id, made.path, made.key)
    own = [each for each in edited if (each.check_id, each.old_path, each.old_key) == identity]
    if made.older_copies:  # not all of the equal matches are the agent's
        own = sorted(own, key=lambda each: abs(each.now.line - made.line))[:1]
    together = Counter((each.path, each.now.key) for each in own)
    return [
        made._replace(path=path, line=now.line, key=now.key, older_copies=copies - together[path, now.key])
        for _, _, _, path, now, copies in own
    ]


class OpenViolations:
    """Looks at each file once, however many violations were made in it."""

    def __init__(self, rulebook: Rulebook, checkouts: Checkouts) -> None:
        self._rulebook = rulebook
        self._checkouts = checkouts
        self._scans_on_disk: dict[tuple[str, Check], Scan] = {}
        self._occurrences_now = cache(self._occurrences_on_disk)
        self._change_since = cache(self._find_change_since)

    def of(self, made: MadeViolation, moved: Collection[Place] = ()) -> list[Violation]:
        """Give the violation as it is now. The list is empty if it is fixed, allowed or no longer checked."""
        check = self._rulebook.with_id(made.check_id)
        if check is None or check.reminds or check.copy_for(made.path) is None:
            return []
        if check.subject in ("change", "work"):
            return self._path_violations(made, check)

        equal = self._occurrences_now(made.path, check).get(made.key, [])
        count = len(equal) - made.older_copies
        written = [each for each in equal if (check.id, made.path, each.line) not in moved]
        nearest_first = sorted(written, key=lambda each: abs(each.line - made.line))
        own = nearest_first[: max(count, 0)]
        return [
            check.violation(made.path, each.line, each.text, each.key)._replace(excerpt=each.excerpt)
            for each in own
        ]

    def moved_code(self, made: Sequence[MadeViolation]) -> set[Place]:
        """Find the violations that turn out to be old code, which the agent has moved.

        A move often takes two calls: one writes the new copy, and one removes the old. A place that is new
        since any one of the calls has not moved, so one removal never excuses two copies.
        """
        checks = {check.id: check for check in self._rulebook.of_subject("files")}
        made = [each for each in made if each.check_id in checks]
        made_in = {(each.check_id, each.path) for each in made}
        moved: set[Place] = set()
        results = Results(self._rulebook)
        for change in map(self._change_since, {self._start_of(each) for each in made}):
            files = [
                change.files[path] for path in sorted({each.path for each in made} & change.files.keys())
            ]
            for each in add_new_matches(self._rulebook, change, files, results):
                if each.old_path != each.path:
                    moved.add((each.check_id, each.path, each.now.line))
            for check_id, path in made_in:
                if path in change.files and change.renames.old_path(path):
                    matches = chain.from_iterable(self._occurrences_now(path, checks[check_id]).values())
                    moved.update((check_id, path, each.line) for each in matches)
        return moved - {(each.check_id, each.path, each.line) for each in results.found}

    def is_switched_off(self, broken: BrokenCheck) -> bool:
        """Whether a check is gone, only reminds, looks for something else, or no longer covers the file.

        A change that came with other people's commits, as by `git pull`, does not count.
        """
        check = self._rulebook.with_id(broken.id)
        if check and not check.reminds:
            is_same = any(_digest(copy.definition.criterion) == broken.criterion for copy in check.copies)
            was_narrowed = not check.copy_for(broken.file) and _digest(check.version) != broken.version
            if is_same and not was_narrowed:
                return False

        change = self._change_since(self._start_of(broken))
        places = {broken.written_in, WrittenRule(*broken.rule).path, self._rulebook.registry.file}
        edited = [change.files[path] for path in places if path in change.files]
        return not edited or not all(is_merged_in(file, change) for file in edited)

    def scan_and_keep(self, change: Change, versions: Iterable[FileVersion]) -> Iterator[Scan]:
        """Scan for a caller that judges a change, so that we need not parse the same files again."""
        due = list(versions)
        scans = scan_versions(change, due) if len(due) != 1 else [self._scan_edited(change, due[0])]
        for version, found in zip(due, scans, strict=True):
            if version.name == ON_DISK:
                self._scans_on_disk.update({(version.path, check): found for check in version.checks})
            yield found

    def _scan_edited(self, change: Change, version: FileVersion) -> Scan:
        """An agent edits a file many times in a row, and each edit starts from what the last one left.

        Only the checks that fire after an edit are run on the earlier version, so they name the cached scan.
        """
        read = read_version(change, version)
        if read.data is None:
            return scan(read)
        cache, key = self._rulebook.cache, f"scan after an edit of {read.path}"
        if version.name != ON_DISK:
            return cache.get(key, _inputs_of(read)) or scan(read)

        found = scan(read)
        if firing := [check for check in read.checks if found.of(check)]:
            cache.put(key, _without_words(found), _inputs_of(read._replace(checks=firing)))
        return found

    def _occurrences_on_disk(self, path: str, check: Check) -> OccurrencesByKey:
        if check.subject == "files" and not is_plain_file(path):
            return {}
        found = self._scans_on_disk.get((path, check)) or scan(Version(path, read_from_disk(path), [check]))
        return _by_key(found.of(check))

    def _start_of(self, made: MadeViolation | BrokenCheck) -> Start:
        return tuple((checkout, position_of(made.positions, checkout)) for checkout in self._checkouts)

    def _find_change_since(self, start: Start) -> Change:
        steps = merges_in_progress(self._checkouts)
        for checkout, position in start:
            steps += head_moves(checkout, position)
        bases = {checkout: position.head for checkout, position in start}
        return working_tree_change(self._checkouts, bases, lambda: steps)

    def _path_violations(self, made: MadeViolation, check: Check) -> list[Violation]:
        change = self._change_since(self._start_of(made))
        results = Results(self._rulebook)
        if made.path in change.files:
            add_path_violations(self._rulebook, change, [change.files[made.path]], results, check.subject)
        return [violation for violation in results.found if violation.check_id == made.check_id]


def _without_words(found: Scan) -> Scan:
    """A match may be a credential, which we must not keep. An earlier version is compared by its hashes."""
    occurrences = {
        id: tuple(each._replace(text="", excerpt="", reason=each.reason and "given") for each in own)
        for id, own in found.occurrences.items()
    }
    return found._replace(occurrences=occurrences)


def _inputs_of(version: Version) -> object:
    """All that decides the result of a scan."""
    path, data, checks = version
    surroundings = [check.surroundings_of(path).key for check in checks if check.kind.resolves_imports]
    return digest(data or b""), [(check.id, check.version) for check in checks], surroundings


def _by_key(occurrences: Sequence[Occurrence]) -> OccurrencesByKey:
    """Group the occurrences that have no exception."""
    found: OccurrencesByKey = {}
    for occurrence in occurrences:
        if not occurrence.reason:
            found.setdefault(occurrence.key, []).append(occurrence)
    return found
