"""The violations that a change adds to the text of files."""

from collections.abc import Sequence

from memobank.checks.restrictions.borrowed import borrowed_occurrences
from memobank.checks.restrictions.change import Change
from memobank.checks.restrictions.occurrences import Occurrence, added
from memobank.checks.restrictions.renames import Renames
from memobank.checks.restrictions.results import Results
from memobank.checks.restrictions.rulebook import Restriction, Rulebook
from memobank.checks.restrictions.scanning import TOO_LARGE, Version, scan_all
from memobank.model.changes import FileChange


def add_new_matches(
    rulebook: Rulebook, change: Change, files: Sequence[FileChange], results: Results
) -> None:
    """Only a file that has a match now is compared with its earlier version."""
    due = []
    for file in files:
        restrictions = rulebook.covering(file.path, "named file")
        if file.new:
            restrictions += rulebook.covering(file.path, "files")
        if restrictions and not file.is_symlink:
            due.append((file, restrictions))

    afters = scan_all(_version(change, file.path, file.new, restrictions) for file, restrictions in due)
    suspects = []
    for (file, restrictions), after in zip(due, afters, strict=True):
        if after.fault:
            for restriction in restrictions:
                results.add_unchecked(restriction, file.path, after.fault)
        firing = [restriction for restriction in restrictions if after.of(restriction)]
        if firing:
            suspects.append((file, firing, after))

    renames = Renames(change)
    befores = scan_all(
        _earlier_version(change, renames.origin_of(file), firing) for file, firing, _ in suspects
    )
    for (file, firing, after), before in zip(suspects, befores, strict=True):
        for restriction in firing:
            if before.fault and before.fault != TOO_LARGE:
                results.add_unchecked(restriction, file.path, f"in its earlier version, {before.fault}")
            else:
                _compare(restriction, file, before.of(restriction), after.of(restriction), change, results)


def _compare(
    restriction: Restriction,
    file: FileChange,
    before: Sequence[Occurrence],
    after: Sequence[Occurrence],
    change: Change,
    results: Results,
) -> None:
    if restriction.subject == "named file" and file.old is None:
        return  # the file was not there before, so the test was already gone
    if not added(before, after):
        return
    known = [*before, *borrowed_occurrences(restriction, file.path, before, change)]
    results.add(restriction, file.path, added(known, after), among=after)


def _earlier_version(
    change: Change, origin: FileChange | None, restrictions: Sequence[Restriction]
) -> Version:
    """A file that moves under a rule brings its matches as new ones, unless the rule's globs moved too."""
    if origin is None:
        return Version("", b"", [])
    known = []
    for restriction in restrictions:
        is_edited = any(copy.document.path in change.edited_documents for copy in restriction.copies)
        if is_edited or restriction.copy_for(origin.path):
            known.append(restriction)
    return _version(change, origin.path, origin.old, known)


def _version(change: Change, path: str, version: str | None, restrictions: Sequence[Restriction]) -> Version:
    data = change.read(path, version) if version and restrictions else b""
    return Version(path, data, restrictions)
