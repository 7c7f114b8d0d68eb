"""The violations that a commit, a branch or the working tree adds."""

from collections.abc import Sequence
from functools import cache, partial

from memobank.checks.base import Scope
from memobank.checks.restrictions.change import Change, files_changed_since, heads_of
from memobank.checks.restrictions.changed_paths import add_breaches
from memobank.checks.restrictions.new_matches import add_new_matches
from memobank.checks.restrictions.results import Results
from memobank.checks.restrictions.rulebook import Restriction, Rulebook
from memobank.checks.restrictions.scanning import Version, scan
from memobank.checks.restrictions.steps import merges_in_progress
from memobank.checks.restrictions.versions import read_from_disk, read_version
from memobank.git.checkouts import Checkout, Checkouts
from memobank.model.violation import Violations
from memobank.support import paths


def judge_scope(rulebook: Rulebook, scope: Scope) -> Violations:
    """Judge the commit or the branch of a scope."""
    checkouts = scope.snapshot.checkouts
    files = scope.changes.files
    bases = {checkout: scope.changes.bases.get(checkout.top, checkout.repo.head) for checkout in checkouts}
    merging = checkouts if scope.changes.mode == "staged" else ()
    change = Change(
        files, partial(read_version, checkouts), bases, cache(partial(merges_in_progress, merging)), files
    )
    return _judge(rulebook, change, checkouts)


def judge_working_tree(rulebook: Rulebook, checkouts: Checkouts, only: Sequence[str]) -> Violations:
    """Judge the working tree against HEAD. With `only`, judge just these files and folders."""
    return _judge(rulebook, change_since(heads_of(checkouts), checkouts), checkouts, only)


def change_since(bases: dict[Checkout, str | None], checkouts: Checkouts) -> Change:
    files = files_changed_since(bases)
    return Change(
        files, partial(read_version, checkouts), bases, cache(partial(merges_in_progress, checkouts)), files
    )


def _judge(rulebook: Rulebook, change: Change, checkouts: Checkouts, only: Sequence[str] = ()) -> Violations:
    def is_wanted(path: str) -> bool:
        return not only or any(paths.is_within(path, place) for place in only)

    files = [file for path, file in sorted(change.files.items()) if is_wanted(path)]
    results = Results(rulebook)
    add_new_matches(rulebook, change, files, results)
    add_breaches(rulebook, change, files, results)

    # A check that names a test which never existed is news in the change that adds the check.
    reported = {(each.check_id, each.path) for each in results.found}
    reported.update((each.check_id, each.path) for each in results.allowed)
    for restriction in rulebook.of_subject("named file"):
        for path in restriction.named_files:
            if (restriction.id, path) not in reported and is_wanted(path) and _is_new(restriction, change):
                data = _content_after(path, change, checkouts)
                results.add(restriction, path, scan(Version(path, data, [restriction])).of(restriction))
    return results.finish()


def _is_new(restriction: Restriction, change: Change) -> bool:
    document = change.files.get(restriction.first.document.path)
    if document is None:
        return False
    earlier = change.read(document.path, document.old) if document.old else b""
    return restriction.named_test.written.encode() not in (earlier or b"")


def _content_after(path: str, change: Change, checkouts: Checkouts) -> bytes | None:
    checkout = checkouts.holding(path)
    if checkout is None:
        return read_from_disk(path)
    if path in change.files:
        version = change.files[path].new
    else:
        version = checkout.repo.blob_at(checkout.repo.head, path)
    return change.read(path, version) if version else b""
