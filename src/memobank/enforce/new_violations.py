"""The violations that a change adds. A commit, a branch, the working tree and a tool call are judged alike.

Old violations are not the change's, even if it moves them to another file.
Neither is what a merge, a pull or a stash brought in.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from memobank.base.findings import Violations
from memobank.base.globs import Globs
from memobank.base.tuples import NamedTuple
from memobank.enforce.kinds import Subject
from memobank.enforce.occurrences import (
    KEYWORD,
    Allowance,
    Occurrence,
    added,
    allowances_in,
    allowances_in_messages,
    compare,
    compare_statements,
)
from memobank.enforce.rulebook import Check, Rulebook
from memobank.enforce.scanning import TOO_LARGE, Results, Scan, Version, is_wanted, scan, scan_all, text_of
from memobank.git import listing
from memobank.git.change import ON_DISK, Change, Step, read_from_disk
from memobank.git.listing import FileChange
from memobank.git.log import messages_between


class FileVersion(NamedTuple):
    """A version of a file that is not read yet, and the checks to run on it."""

    path: str
    name: str | None  # as a `Change` names it
    checks: Sequence[Check]


class EditedMatch(NamedTuple):
    """A match that a change has edited inside, or moved. It is not new, but its key or its path is."""

    check_id: str
    old_path: str
    old_key: str
    path: str
    now: Occurrence
    copies: int  # how many matches of the file have its new key


class _Difference(NamedTuple):
    """What a change does to one check's matches in one file."""

    check: Check
    file: FileChange
    before: Sequence[Occurrence]
    after: Sequence[Occurrence]
    new: list[Occurrence]
    gone: list[Occurrence]
    edited: list[tuple[str, Occurrence, Occurrence]]  # today's path of the old file, the old, the new


ScansOf = Callable[[Change, Iterable[FileVersion]], Iterator[Scan]]


def judge_change(
    rulebook: Rulebook, change: Change, only: Sequence[str] = (), *, for_agent: bool = False
) -> Violations:
    """Find the violations that a change adds. With `only`, judge just these files and folders."""
    files = [file for path, file in sorted(change.files.items()) if is_wanted(path, only)]
    results = Results(rulebook)
    add_new_matches(rulebook, change, files, results)
    add_path_violations(rulebook, change, files, results)
    if for_agent:
        add_growth(rulebook, change, files, results)

    # If a new check names a test that never existed, blame the change that adds the check.
    reported = {(each.check_id, each.path) for each in results.found}
    reported.update((each.check_id, each.path) for each in results.allowed)
    for check in rulebook.of_subject("named file"):
        for path in check.named_files:
            if (check.id, path) not in reported and is_wanted(path, only) and _is_new(check, change):
                data = _content_after(path, change)
                results.add(check, path, scan(Version(path, data, [check])).of(check))
    return results.finish()


def _is_new(check: Check, change: Change) -> bool:
    document = change.files.get(check.first.definition.path)
    if document is None:
        return False
    return check.named_as_written.encode() not in (change.read(document.path, document.old) or b"")


def _content_after(path: str, change: Change) -> bytes | None:
    checkout = change.checkouts.holding(path)
    if checkout is None:
        return read_from_disk(path)
    if path in change.files:
        return change.read(path, change.files[path].new)
    return change.read(path, checkout.repo.blob_at(checkout.repo.head, path))


def scan_versions(change: Change, versions: Iterable[FileVersion]) -> Iterator[Scan]:
    return scan_all(read_version(change, version) for version in versions)


def read_version(change: Change, version: FileVersion) -> Version:
    path, name, checks = version
    return Version(path, change.read(path, name) if checks else b"", checks)


def add_new_matches(
    rulebook: Rulebook,
    change: Change,
    files: Sequence[FileChange],
    results: Results,
    scans_of: ScansOf = scan_versions,
) -> list[EditedMatch]:
    """Run the checks that read text. A file's earlier version is read only if the file has a match now.

    Gives the old matches that were edited or moved, so that the hook can follow an agent's violations.
    """
    due = []
    for file in files:
        checks = rulebook.covering(file.path, "named file")
        if file.new:
            checks += rulebook.covering(file.path, "files")
        if checks and not file.is_symlink:
            due.append((file, checks))

    afters = scans_of(change, (FileVersion(file.path, file.new, checks) for file, checks in due))
    suspects = []
    for (file, checks), after in zip(due, afters, strict=True):
        for check in checks:
            if after.fault_for(check):
                results.add_unchecked(check, file.path, after.fault_for(check))
        firing = [check for check in checks if after.of(check)]
        if firing:
            suspects.append((file, firing, after))

    befores = scans_of(
        change, (_earlier_version(change, change.origin_of(file), firing) for file, firing, _ in suspects)
    )
    differences = []
    for (file, firing, after), before in zip(suspects, befores, strict=True):
        for check in firing:
            fault = before.fault_for(check)
            if fault and fault not in (TOO_LARGE, after.fault_for(check)):
                results.add_unchecked(check, file.path, f"in its earlier version, {fault}")
            else:
                differences.append(_difference(check, file, before.of(check), after.of(check)))

    # Moves come first: the same statement in another file is better evidence than a similar one in this.
    _pair_moved_code(rulebook, change, differences, scans_of)
    for each in differences:
        _pair_the_rest(each, change)
        results.add(each.check, each.file.path, each.new, among=each.after)
    return [match for each in differences for match in _edited_matches(each)]


def _edited_matches(difference: _Difference) -> list[EditedMatch]:
    copies = Counter(each.key for each in difference.after if not each.reason)
    return [
        EditedMatch(difference.check.id, old_path, old.key, difference.file.path, now, copies[now.key])
        for old_path, old, now in difference.edited
        if not now.reason
    ]


def _difference(
    check: Check, file: FileChange, before: Sequence[Occurrence], after: Sequence[Occurrence]
) -> _Difference:
    """Pair the statements that a file has kept."""
    if check.subject == "named file" and file.old is None:
        before = after  # the file was not there before, so the test was already gone
    is_about_the_file = any(not each.key for each in after)  # as with `max_lines`; no statement to pair
    new, pairs, gone = compare(before, after) if is_about_the_file else compare_statements(before, after)
    edited = [(file.path, old, now) for old, now in pairs if old.key != now.key]
    return _Difference(check, file, before, after, new, gone, edited)


def _pair_the_rest(difference: _Difference, change: Change) -> None:
    """Take out of `new` what was only edited, and what came from other people's commits."""
    check, file, before, _, new, gone, edited = difference
    new[:], pairs, gone[:] = compare(gone, new)
    edited.extend((file.path, old, now) for old, now in pairs)
    if new:
        new[:] = added(_merged_in_occurrences(check, file.path, before, change), new)


def _pair_moved_code(
    rulebook: Rulebook, change: Change, differences: Sequence[_Difference], scans_of: ScansOf
) -> None:
    """Take out of each `new` the statements that another file under the same check has lost."""
    checks = {each.check.id: each.check for each in differences if each.new and each.check.subject == "files"}
    if not checks or len(change.files) == 1:
        return
    others = list(_other_differences(rulebook, change, checks.keys(), differences, scans_of))

    sources: dict[tuple[str, str], list[_Difference]] = {}  # by the check and the statement
    for source in (*differences, *others):
        if source.gone and source.check.id in checks and not _was_changed_by_others(source.file, change):
            for key in dict.fromkeys(each.statement.key for each in source.gone):
                sources.setdefault((source.check.id, key), []).append(source)

    for target in (*others, *differences):
        for key in dict.fromkeys(each.statement.key for each in target.new):
            for source in sources.get((target.check.id, key), ()):
                if source.gone and target.new:
                    target.new[:], pairs, source.gone[:] = compare_statements(source.gone, target.new)
                    path = change.renames.new_path(source.file.path) or source.file.path
                    target.edited.extend((path, old, now) for old, now in pairs)


def _other_differences(
    rulebook: Rulebook, change: Change, ids: Collection[str], known: Sequence[_Difference], scans_of: ScansOf
) -> Iterator[_Difference]:
    """Compare the rest of the change: the files with no match now, and those that were not asked about."""
    done = {(each.check.id, each.file.path) for each in known}
    due = []
    for path, file in change.files.items():
        checks = [each for each in rulebook.covering(path, "files") if each.id in ids]
        checks = [each for each in checks if (each.id, path) not in done]
        new_path = None if file.new else change.renames.new_path(path)
        if new_path:  # its matches are compared under its new name
            followed = rulebook.covering(new_path, "files")
            checks = [each for each in checks if each not in followed]
        if checks and not file.is_symlink:
            due.append((file, checks))

    afters = scans_of(change, (FileVersion(f.path, f.new, checks if f.new else []) for f, checks in due))
    befores = scans_of(change, (_earlier_version(change, change.origin_of(f), checks) for f, checks in due))
    for (file, checks), before, after in zip(due, befores, afters, strict=True):
        for check in checks:
            if not after.fault_for(check):  # what we cannot read may still be there
                yield _difference(check, file, before.of(check), after.of(check))


def _was_changed_by_others(file: FileChange, change: Change) -> bool:
    """If a pull removed a violation from this file, the same code written elsewhere is not a move."""
    steps = [step for step in change.steps if step.kind != "own" and step.checkout.holds(file.path)]
    versions = [_version_at(step, file.path) for step in steps]
    # A switch to another branch and back takes nothing out.
    has_changed = Counter(each.old for each in versions) != Counter(each.new for each in versions)
    return has_changed or is_merged_in(file, change)


def _earlier_version(change: Change, origin: FileChange | None, checks: Sequence[Check]) -> FileVersion:
    """Give the version of a file to compare with, and the checks to run on it.

    If a file moves under a check, its old matches count as new. They do not if the check's document was
    edited too, as when a folder is renamed together with its glob.
    """
    if origin is None:
        return FileVersion("", None, [])
    known = []
    for check in checks:
        is_edited = any(
            change.is_edited(copy.document.path) or change.is_edited(copy.definition.path)
            for copy in check.copies
        )
        if is_edited or check.copy_for(origin.path):
            known.append(check)
    return FileVersion(origin.path, origin.old, known)


def add_growth(rulebook: Rulebook, change: Change, files: Sequence[FileChange], results: Results) -> None:
    """A file that was already too large is no new violation, but an agent that adds to it is reminded."""
    for check in rulebook.checks:
        size_of = check.kind.size_of
        if size_of is None:
            continue
        for file in files:
            is_covered = check.copy_for(file.path) and not rulebook.is_exempt(file.path)
            if not is_covered or not file.new or file.is_symlink:
                continue
            after = read_version(change, FileVersion(file.path, file.new, [check]))
            for occurrence in scan(after).of(check):
                before = read_version(change, _earlier_version(change, change.origin_of(file), [check]))
                is_old = not occurrence.reason and not added(scan(before).of(check), [occurrence])
                has_grown = size_of(text_of(after.data or b"")) > size_of(text_of(before.data or b""))
                if is_old and has_grown and not is_merged_in(file, change):
                    growth = check.violation(file.path, occurrence.line, f"it grew: {occurrence.text}")
                    results.found.append(growth._replace(is_reminder=True))


def add_path_violations(
    rulebook: Rulebook,
    change: Change,
    files: Sequence[FileChange],
    results: Results,
    subject: Subject = "change",
) -> None:
    """Run the checks that judge which files change. `files` may be only a part of the change.

    Only those files are blamed, but they are judged as a part of their branch, as CI will judge them.
    """
    due = []
    for check in rulebook.of_subject(subject):
        covered = [file for file in files if check.copy_for(file.path)]
        own = [
            file for file in covered if not rulebook.is_exempt(file.path) and not is_merged_in(file, change)
        ]
        if own:
            due.append((check, own))
    if not due:
        return

    whole = change.branch if subject == "change" else change
    allowances = AllowancesOfChange(rulebook, whole)

    def own_changes(globs: Globs) -> list[FileChange]:
        matching = [file for path, file in whole.files.items() if globs.matches(path)]
        return [file for file in matching if not is_merged_in(file, whole)]

    for check, own in due:
        governed = [whole.files[file.path] for file in own if file.path in whole.files]
        for path, text in check.path_violations(governed, own_changes).items():
            reason = allowances.reason_for(check.id)
            if reason:
                results.allowed.append(check.exception(path, 1, reason))
            else:
                results.found.append(check.violation(path, 1, text))


class AllowancesOfChange:
    """The comments on the lines that a change adds, and the trailers of its commits."""

    def __init__(self, rulebook: Rulebook, change: Change) -> None:
        self._rulebook = rulebook
        self._change = change

    def reason_for(self, check_id: str) -> str:
        for allowance in self._allowances:
            if allowance.check_id == check_id:
                return allowance.reason
        return ""

    @cached_property
    def _allowances(self) -> list[Allowance]:
        # They are counted over all files, so that a comment that only moves is not new.
        before: Counter[Allowance] = Counter()
        after: Counter[Allowance] = Counter()
        for file in self._change.files.values():
            if not self._rulebook.is_exempt(file.path):
                before.update(self._comments_in(file.path, file.old))
                after.update(self._comments_in(file.path, file.new))

        allowances = list(after - before)
        for checkout, base in self._change.bases.items():
            allowances += allowances_in_messages(messages_between(checkout.repo, base))
        return allowances

    def _comments_in(self, path: str, version: str | None) -> list[Allowance]:
        data = self._change.read(path, version)
        if not data or KEYWORD.encode() not in data:
            return []
        return [Allowance(allowance.check_id, allowance.reason) for allowance in allowances_in(text_of(data))]


def _merged_in_occurrences(
    check: Check, path: str, before: Sequence[Occurrence], change: Change
) -> list[Occurrence]:
    """List the occurrences that a file has gained from other people's commits."""
    steps = [step for step in change.steps if step.checkout.holds(path)]
    if all(step.kind == "own" for step in steps):
        return []

    def found_in(blob: str | None, name: str) -> Sequence[Occurrence]:
        if blob is None and check.subject != "named file":
            return ()
        return scan(Version(name, change.read(name, blob), [check])).of(check)

    merged_in: list[Occurrence] = []
    own: list[Occurrence] = []
    for step in steps:
        for name, old, new, _ in _versions_in(step, path):
            earlier = before if step.kind == "restore" else found_in(old, name)
            gained = added(earlier, found_in(new, name))
            if step.kind == "own":
                own += gained
            elif step.kind == "move":
                merged_in += added(own, gained)  # a rebase or a merge may bring one's own commit back
            else:
                merged_in += gained
    return merged_in


def is_merged_in(file: FileChange, change: Change) -> bool:
    """Whether other people's commits account for all that has happened to a file."""
    for step in change.steps:
        if not step.checkout.holds(file.path):
            continue
        _, old, new, _ = _version_at(step, file.path)
        if old == new and step.kind != "restore":
            continue
        if step.kind == "own":
            return False

        current = step.checkout.disk.blob_id(file.path) if file.new == ON_DISK else file.new
        was_merged = step.kind == "patch" and file.old != old  # both sides had changed it
        if current == new or was_merged:
            return True
    return False


def _version_at(step: Step, path: str) -> FileChange:
    repo = step.checkout.repo
    return FileChange(path, repo.blob_at(step.old, path), repo.blob_at(step.new, path))


def _versions_in(step: Step, path: str) -> Iterator[FileChange]:
    """A merge follows renames, so its patch may have the file under an old name that HEAD no longer has."""
    same_name = _version_at(step, path)
    repo = step.checkout.repo
    if same_name.old or same_name.new or step.kind != "patch":
        yield same_name
    elif not step.old.endswith("^") or repo.resolve(step.old):
        for file in listing.between(repo, step.old, step.new).files.values():
            if file.old and file.new and not repo.blob_at(repo.head, file.path):
                yield file
