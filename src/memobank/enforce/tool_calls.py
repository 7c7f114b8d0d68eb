"""The violations that appear during one tool call of an agent.

Before the call, we record the files that git does not hold as they are. After it, we compare them with the
disk. So what was there before, and what a person edits between calls, is never the agent's.
"""

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from memobank.base import paths
from memobank.base.credentials import unmask
from memobank.base.findings import MOST_FILES_FOR_REMINDERS, Line, Violation
from memobank.base.stamps import has_changed, may_have_changed_since, stamp
from memobank.base.text import digest
from memobank.base.tuples import NamedTuple
from memobank.documents.source_code import is_written_by_hand
from memobank.enforce.commands import command_rules
from memobank.enforce.new_violations import (
    AllowancesOfChange,
    EditedMatch,
    add_growth,
    add_new_matches,
    add_path_violations,
    is_merged_in,
)
from memobank.enforce.occurrences import allowances_in
from memobank.enforce.open_violations import OpenViolations, after_edits, broken_checks
from memobank.enforce.records import Before, BrokenCheck, MadeViolation, Position, Positions
from memobank.enforce.rulebook import Rulebook
from memobank.enforce.scanning import Results, is_scanned, text_of
from memobank.enforce.steps import may_hide_changes, position_of, steps_of_command
from memobank.git import branches, listing
from memobank.git.change import (
    ON_DISK,
    Bases,
    Change,
    Step,
    mode_on_disk,
    read_from_disk,
    working_tree_change,
)
from memobank.git.checkouts import Checkouts
from memobank.git.listing import FileChange
from memobank.git.repo import Repo, find_top
from memobank.project import Workspace

# A version of a file on disk is named by its content, if we have a copy of that. Else it is named by a stamp.
STAMP = "stamp "
MOST_COPIED_BYTES = 8 * 1024 * 1024  # for one call; the smallest files come first
LARGEST_FOR_REMINDERS = 256 * 1024  # nobody writes a larger file by hand
HOLDS_SECRETS = r"(/\.env[^/]*|\.env)$"  # never copied: we cannot recognise every secret to mask it


class Recording(NamedTuple):
    before: Before
    contents: dict[str, bytes]  # by version; the caller keeps them until the call is judged


class PreparedCommand(NamedTuple):
    forbidden: list[tuple[str, str]]  # the checks of commands, from every rule file that there is now
    denied: list[Violation]  # its edits of protected files
    recording: Recording


class Call(NamedTuple):
    """A tool call that has ended."""

    command: str  # empty for an edit
    before: Before
    read_copy: Callable[[str], bytes | None]  # gives the content of a version, with credentials masked
    is_anothers: Callable[[str], bool]  # whether another conversation wrote a file while the call ran


class Outcome(NamedTuple):
    changed_files: list[str]
    violations: list[Violation]
    reminders: list[Violation]
    notes: list[str]
    follow_up_checks: set[str]  # the ids of those that a later call may satisfy, as with a changelog
    opened: list[MadeViolation]  # to be judged again when the agent stops
    closed: list[MadeViolation]  # earlier ones that the call has fixed, or has moved to another file
    added_lines: list[Line]
    broken: list[BrokenCheck]  # to see when the agent stops that they are still in force


def prepare_command(
    workspace: Workspace, command: str, files: Sequence[str], for_reminders: bool
) -> PreparedCommand:
    """`files` are those that a shell command is seen to write or remove."""
    rulebook = Rulebook(workspace.catalog, workspace.cache)
    allowed = {allowance.check_id for allowance in allowances_in(command)}
    # We cannot tell what a command will write. If the file has changed, this may restore it, so it may run.
    denied = [
        each for each in _denials(files, "", rulebook, workspace.checkouts) if each.check_id not in allowed
    ]
    forbidden = command_rules(rulebook, workspace.registry, reminding=False)
    return PreparedCommand(forbidden, denied, _record_working_tree(workspace, rulebook, for_reminders))


def _record_working_tree(workspace: Workspace, rulebook: Rulebook, for_reminders: bool) -> Recording:
    """Note the uncommitted files, so that we can tell later what a shell command changed."""
    checkouts = workspace.checkouts
    started = time.time()
    stashes = {checkout.top: branches.stashes(checkout.repo) for checkout in checkouts}
    uncommitted = _uncommitted_files(checkouts)
    root = workspace.registry.root
    versions, contents = _versions_on_disk(
        uncommitted, rulebook, lambda path: for_reminders and is_written_by_hand(path, root)
    )
    positions = _positions(checkouts, with_moves=True)
    return Recording(Before(started, positions, stashes, versions, uncommitted, is_whole_tree=True), contents)


def prepare_edit(
    workspace: Workspace, files: Sequence[str], added_text: str, for_reminders: bool
) -> tuple[list[Violation], Recording | None]:
    """Give the reasons to deny an edit. If there are none, note the files that we will need to compare."""
    checkouts = workspace.checkouts
    rulebook = Rulebook(workspace.catalog, workspace.cache)
    is_covered = any(rulebook.covering(path, "files", "named file", "change", "work") for path in files)
    if not is_covered and not for_reminders:
        return [], None
    denied = _denials(files, added_text, rulebook, checkouts)
    ignored = _ignored(files, checkouts)
    files = [path for path in files if path not in ignored]
    if denied or not files:
        return denied, None

    started = time.time()
    judges_change = any(rulebook.covering(path, "change") for path in files)
    uncommitted = _uncommitted_files(checkouts) if judges_change else []
    versions, contents = _versions_on_disk(files, rulebook, lambda _path: for_reminders)
    is_judged_at_stop = any(rulebook.covering(path, "change", "work") for path in files)
    positions = _positions(checkouts, with_moves=is_judged_at_stop)
    return [], Recording(Before(started, positions, {}, versions, uncommitted, is_whole_tree=False), contents)


def judge_call(
    workspace: Workspace, call: Call, earlier: Sequence[MadeViolation], for_reminders: bool
) -> Outcome:
    """Find the violations that a call has made, and what it has done to the `earlier` ones."""
    rulebook = Rulebook(workspace.catalog, workspace.cache)
    change = _change_of(call, workspace.checkouts)
    results = Results(rulebook)
    files = list(change.files.values())
    open_violations = OpenViolations(rulebook, change.checkouts)
    edited = add_new_matches(rulebook, change, files, results, open_violations.scan_and_keep)
    add_growth(rulebook, change, files, results)
    add_path_violations(rulebook, change, files, results, "work")
    follow_ups = _judge_since_head(rulebook, change, call.before, results)
    judged = results.finish()
    found, reminders, notes = judged.found, judged.reminders, judged.all_notes(workspace.registry.shown)

    closed, moved, restored = _fate_of(earlier, edited, change, call.command, rulebook, open_violations)
    found = [each for each in found if (each.check_id, each.path) not in restored]
    awaited = {check.id: check.command_expression for check in rulebook.of_subject("work")}

    positions = call.before.positions
    opened = [*moved, *(MadeViolation(check_id, path, 1, "", 0, positions) for check_id, path in follow_ups)]
    for each in found:
        made = MadeViolation(each.check_id, each.path, each.line, each.key, each.older_copies, positions)
        opened.append(made._replace(awaited_command=awaited.get(each.check_id, "")))
    broken = broken_checks(found, rulebook, positions)
    found = [each for each in found if each.check_id not in awaited]  # the agent may run it until it stops
    follow_up_checks = {check.id for check in rulebook.checks if check.kind.needs_follow_up}
    # Code that is edited before its changelog breaks nothing yet, so it only gets a reminder.
    reminders += [each._replace(is_reminder=True) for each in found if each.check_id in follow_up_checks]
    found = [each for each in found if each.check_id not in follow_up_checks]
    notes = notes if change.files else []
    added_lines = (
        _added_lines(change, workspace.registry.root, call.before.is_whole_tree) if for_reminders else []
    )
    return Outcome(
        list(change.files), found, reminders, notes, follow_up_checks, opened, closed, added_lines, broken
    )


def _added_lines(change: Change, root: str, is_command: bool) -> list[Line]:
    """List the lines that a call wrote. Those that it only moved or indented are not among them."""
    written = [file for file in change.files.values() if file.new and not file.is_symlink]
    if is_command:  # a command also leaves lock files, logs and the output of builds
        written = [file for file in written if is_written_by_hand(file.path, root)]

    lines = []
    for file in written[:MOST_FILES_FOR_REMINDERS]:
        origin = change.origin_of(file)
        old = change.read(origin.path, origin.old) if origin else b""
        new = change.read(file.path, file.new)
        if old is None or new is None or len(new) > LARGEST_FOR_REMINDERS or is_merged_in(file, change):
            continue
        earlier = Counter("".join(text.split()) for text in text_of(old).split("\n"))
        for number, text in enumerate(text_of(new).split("\n"), 1):
            without_spaces = "".join(text.split())
            earlier[without_spaces] -= 1
            if without_spaces and earlier[without_spaces] < 0:
                lines.append(Line(file.path, number, text))
    return lines


def _denials(
    files: Sequence[str], added_text: str, rulebook: Rulebook, checkouts: Checkouts
) -> list[Violation]:
    """List the files that a check protects, and that an edit would change with no exception."""
    allowed = {allowance.check_id for allowance in allowances_in(added_text)}
    found = []
    for path in files:
        checkout = checkouts.holding(path)
        for check in rulebook.covering(path, "change"):
            is_denied = check.kind.edit_denial and not check.reminds and check.id not in allowed
            if is_denied and checkout and checkout.repo.blob_at(checkout.repo.head, path):
                found.append(check.violation(path, 1, check.kind.edit_denial))
    if not found:
        return []
    change = working_tree_change(checkouts).branch
    allowances = AllowancesOfChange(rulebook, change)
    merged = [each for each in found if each.path not in change.files or change.files[each.path].old]
    denied = [violation for violation in merged if not allowances.reason_for(violation.check_id)]
    return [violation for violation in denied if not _puts_back(violation.path, added_text, change)]


def _puts_back(path: str, added_text: str, change: Change) -> bool:
    """Whether an edit may undo an earlier one: the file has changed, and gets only its old lines."""
    file = change.files.get(path)
    if file is None or file.old is None:
        return False
    old_lines = text_of(change.read(path, file.old) or b"")
    return all(line in old_lines for line in added_text.split("\n"))


def _ignored(files: Sequence[str], checkouts: Checkouts) -> set[str]:
    """A submodule has ignore rules of its own, whether or not it is a slice."""
    by_top: dict[str, list[str]] = {}
    for path in files:
        checkout = checkouts.holding(path)
        for top in {find_top(paths.parent(path)), checkout.top if checkout else None}:
            if top:
                by_top.setdefault(top, []).append(path)

    ignored: set[str] = set()
    for top, own in by_top.items():
        repo = Repo(top)
        matching = repo.ignored(own)  # this is quick, since it does not read the index
        ignored |= repo.ignored(sorted(matching), even_if_tracked=False)
    return ignored


def _uncommitted_files(checkouts: Checkouts) -> list[str]:
    files: list[str] = []
    for checkout in checkouts:
        files += [*checkout.status.dirty, *checkout.status.removed]
    return files


def _positions(checkouts: Checkouts, with_moves: bool) -> Positions:
    positions: Positions = {}
    for checkout in checkouts:
        moves = branches.count_moves(checkout.repo) if with_moves else 0
        positions[checkout.top] = Position(checkout.repo.head, moves)
    return positions


def _versions_on_disk(
    files: Iterable[str], rulebook: Rulebook, may_remind: Callable[[str], bool]
) -> tuple[dict[str, str | None], dict[str, bytes]]:
    """Name the version of each file. Also give the contents that a check or a reminder would read."""
    versions: dict[str, str | None] = {}
    covered = []
    for path in files:
        try:
            status = os.lstat(path)
        except OSError:
            versions[path] = None
            continue
        versions[path] = f"{STAMP}{stamp(path, status)}"
        may_copy = status.st_size <= LARGEST_FOR_REMINDERS and not re.search(HOLDS_SECRETS, path)
        is_read = any(check.kind.needs_content for check in rulebook.covering(path, "files", "named file"))
        if is_read or (may_copy and may_remind(path)):
            covered.append((status.st_size, path))

    contents = {}
    room = MOST_COPIED_BYTES
    for size, path in sorted(covered):
        data = read_from_disk(path) if size <= room else None
        if data is not None and is_scanned(path, data):
            versions[path] = _version_of(data)
            contents[_version_of(data)] = data
            room -= size
    return versions, contents


def _version_of(data: bytes) -> str:
    return f"{digest(data)}-{len(data)}"


def _is_unchanged(path: str, version: str | None) -> bool:
    if version is None or not os.path.lexists(path):
        return version is None and not os.path.lexists(path)
    if version.startswith(STAMP):
        return not has_changed(path, int(version.removeprefix(STAMP)), os.lstat(path))
    data = read_from_disk(path)
    return data is not None and _version_of(data) == version


def _change_of(call: Call, checkouts: Checkouts) -> Change:
    before = call.before
    bases = {checkout: position_of(before.positions, checkout).head for checkout in checkouts}
    files = {path: file for path, file in _changed_files(before, bases).items() if not call.is_anothers(path)}

    def steps() -> list[Step]:
        found: list[Step] = []
        for checkout in checkouts if before.is_whole_tree else ():
            start = position_of(before.positions, checkout)
            found += steps_of_command(checkout, start, before.stashes.get(checkout.top, ()), call.command)
        return found

    read_copy = partial(_read_copy, call, [path for path, file in files.items() if file.old is None])
    already_edited = set(before.uncommitted)
    return Change(
        checkouts, files, bases, find_steps=steps, read_copy=read_copy, already_edited=already_edited
    )


def _read_copy(call: Call, new_files: Sequence[str], path: str, version: str) -> bytes | None:
    """Our copies have credentials masked. Restore those that the file still has, or they would look new."""
    masked = None if version.startswith(STAMP) else call.read_copy(version)
    if masked is None:
        return None
    successors = [path] if os.path.lexists(path) else new_files
    return unmask(masked, (read_from_disk(each) or b"" for each in successors))


def _changed_files(before: Before, bases: Bases) -> dict[str, FileChange]:
    old_versions: dict[str, str | None] = {}
    for checkout, head in bases.items() if before.is_whole_tree else ():
        repo = checkout.repo
        maybe_changed = {*checkout.status.dirty, *checkout.status.removed}
        if repo.head and repo.head != head:
            committed = listing.between(repo, head or repo.empty_tree(), repo.head).files
            # A file that a sparse checkout leaves out has not been removed.
            maybe_changed.update(
                path for path in committed if os.path.lexists(path) or not committed[path].new
            )
        for path in maybe_changed - before.versions.keys():
            old_versions[path] = repo.blob_at(head, path)

    for path, version in before.versions.items():
        if not _is_unchanged(path, version):
            old_versions[path] = version

    files = {}
    for path, old in sorted(old_versions.items()):
        new = ON_DISK if os.path.isfile(path) or os.path.islink(path) else None
        if old or new:
            files[path] = FileChange(path, old, new, mode_on_disk(path))

    if not all(file.new for file in files.values()):
        return files  # a folder may have moved, which leaves the times of its files alone
    # A file that git no longer ignores is new to git, although nobody has touched it.
    return {
        path: file for path, file in files.items() if file.old or may_have_changed_since(path, before.time)
    }


def _judge_since_head(
    rulebook: Rulebook, change: Change, before: Before, results: Results
) -> list[tuple[str, str]]:
    """Run the checks that judge which files change. They look at all uncommitted work, not only this call.

    Only the files that this call was the first to change are blamed.
    Gives each check and file to be judged again when the agent stops, with a violation or not.
    """
    touched = change.files.keys() - set(before.uncommitted)
    if not any(rulebook.covering(path, "change") for path in touched):
        return []
    since_head = working_tree_change(change.checkouts, change.bases, lambda: change.steps)
    files = [file for path, file in sorted(since_head.files.items()) if path in touched]
    add_path_violations(rulebook, since_head, files, results)

    follow_ups = []
    for file in files:
        for check in rulebook.covering(file.path, "change"):
            if check.kind.needs_follow_up and not check.reminds and not is_merged_in(file, since_head):
                follow_ups.append((check.id, file.path))
    return follow_ups


class _Fate(NamedTuple):
    """What a call has done to the agent's earlier violations."""

    closed: list[MadeViolation]
    moved: list[MadeViolation]  # at their new paths, or with their new keys
    restored: set[tuple[str, str]]  # each check and protected file that is back as it was


def _fate_of(
    earlier: Sequence[MadeViolation],
    edited: Sequence[EditedMatch],
    change: Change,
    command: str,
    rulebook: Rulebook,
    open_violations: OpenViolations,
) -> _Fate:
    fate = _Fate([], [], set())
    may_come_back = may_hide_changes(command)
    for made in earlier:
        if made.path not in change.files:
            continue
        check = rulebook.with_id(made.check_id)
        protects_path = check is not None and bool(check.kind.edit_denial)
        needs_follow_up = check is not None and check.kind.needs_follow_up
        new_path = change.renames.new_path(made.path)
        fate.moved.extend(after_edits(made._replace(path=new_path or made.path), edited))
        if new_path and not protects_path:
            fate.closed.append(made)
            fate.moved.append(made._replace(path=new_path))
        elif not needs_follow_up and not open_violations.of(made):
            if not may_come_back:
                fate.closed.append(made)
            if protects_path:  # to undo a committed edit is an edit too, but not a violation
                fate.restored.add((made.check_id, made.path))
    return fate
