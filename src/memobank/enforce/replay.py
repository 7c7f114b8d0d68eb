"""Today's checks, run over past commits as the git hook would have run them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from memobank.base import paths, progress
from memobank.base.findings import Violation
from memobank.base.text import plural
from memobank.base.tuples import NamedTuple
from memobank.enforce.new_violations import FileVersion, add_new_matches, add_path_violations, scan_versions
from memobank.enforce.rulebook import Check, Rulebook
from memobank.enforce.scanning import Results, Scan, is_wanted
from memobank.git.change import Change
from memobank.git.checkouts import Checkouts
from memobank.git.listing import FileChange
from memobank.git.log import CommitDiff, first_parent_diffs


class Tally:
    """What one check would have said."""

    def __init__(self, check: Check) -> None:
        self.check = check
        self.added: dict[str, list[Violation]] = {}  # by the commit that brought them, the newest first
        self.removed = 0


class Replay(NamedTuple):
    commits: int  # how many could be read
    tallies: list[Tally]
    notes: list[str]


def replay(rulebook: Rulebook, checkouts: Checkouts, count: int, only: Sequence[str] = ()) -> Replay:
    """Judge the last `count` commits of each repository. With `only`, judge just these files and folders."""
    commits, notes = _last_commits(rulebook, checkouts, count)
    tallies = {check.id: Tally(check) for check in rulebook.of_subject("files", "named file", "change")}

    def wanted(files: dict[str, FileChange]) -> list[FileChange]:
        return [files[path] for path in sorted(files) if is_wanted(path, only)]

    files = [file for commit in commits for side in (commit.files, commit.undone) for file in wanted(side)]
    scans = _Scans(rulebook, checkouts, files)

    added, removed = Results(rulebook), Results(rulebook)
    for commit in progress.track(commits, "judging commits", len(commits)):
        change = Change(checkouts, commit.files, bases={})
        earlier = len(added.found)
        add_new_matches(rulebook, change, wanted(commit.files), added, scans.of)
        add_path_violations(rulebook, change, wanted(commit.files), added)
        for violation in added.found[earlier:]:
            tallies[violation.check_id].added.setdefault(commit.id, []).append(violation)

        # The matches that a commit removes are those that undoing it would add.
        undoing = Change(checkouts, commit.undone, bases={})
        add_new_matches(rulebook, undoing, wanted(commit.undone), removed, scans.of)

    for violation in removed.found:
        tallies[violation.check_id].removed += 1
    for results in (added, removed):
        notes += results.finish().all_notes(rulebook.registry.shown)
    return Replay(len(commits), list(tallies.values()), notes)


def _last_commits(rulebook: Rulebook, checkouts: Checkouts, count: int) -> tuple[list[CommitDiff], list[str]]:
    registry = rulebook.registry
    commits: list[CommitDiff] = []
    notes = []
    for checkout in checkouts:
        if not any(slice_.top == checkout.top for slice_ in registry.own_slices):
            continue
        found = first_parent_diffs(checkout.repo, count)
        # Where a shallow clone ends, a commit seems to add every file.
        whole = [commit for commit in found if commit.id not in checkout.repo.shallow_commits]
        if len(whole) < len(found):
            notes.append(
                f"only {plural(len(whole), 'commit')} could be read, since {paths.name(checkout.top)} is a"
                f" shallow clone; run `git fetch --deepen={count - len(whole)}` there"
            )
        commits += whole
    return commits, notes


class _Scans:
    """Scans each version once, and all of them together, so that the cores can share the work.

    The version that one commit makes is the one that the next commit replaces.
    """

    def __init__(self, rulebook: Rulebook, checkouts: Checkouts, files: Sequence[FileChange]) -> None:
        self._covering = cache(lambda path: rulebook.covering(path, "files", "named file"))
        names = dict.fromkeys((file.path, file.new) for file in files if file.new and not file.is_symlink)
        due = [FileVersion(path, blob, self._covering(path)) for path, blob in names if self._covering(path)]

        reader = Change(checkouts, files={}, bases={})
        scans = scan_versions(reader, progress.track(due, "checking past files", len(due)))
        self._scans = {(each.path, each.name): scan for each, scan in zip(due, scans, strict=True)}

    def of(self, change: Change, versions: Iterable[FileVersion]) -> Iterator[Scan]:
        for version in versions:
            scan = self._scans.get((version.path, version.name))
            # A file that has moved may be asked about checks that did not cover it.
            if scan and version.checks and set(version.checks) <= set(self._covering(version.path)):
                yield scan
            else:
                yield from scan_versions(change, [version])
