"""What each mode judges: which content, and which files count as the change."""

from typing import NamedTuple

from memobank.corpus.island import Island
from memobank.git.branches import merge_base
from memobank.git.change import BranchDiff, Change, staged_change
from memobank.git.checkouts import Checkout, Checkouts
from memobank.git.repo import find_top
from memobank.git.snapshot import Snapshot
from memobank.model.changes import MODES, Invocation, Mode, StagedIn
from memobank.support.errors import MemobankError, require_one_of


class Selection(NamedTuple):
    mode: Mode
    change: Change
    notes: tuple[str, ...]  # what could not be compared
    snapshot: Snapshot  # every file, as it is after the change


def select(
    island: Island,
    checkouts: Checkouts,
    mode: str,
    base: str | None,
    invocation: Invocation,
    staged_in: StagedIn,
) -> Selection:
    """Find the change that a mode judges, and the files as they are after it."""
    require_one_of("mode", mode, MODES)
    if base is not None and mode != "ci":
        raise MemobankError("--base only has a meaning with --mode ci; add that, or leave it out")
    if mode == "all":
        notes = tuple(_missing_slice_notes(island))
        return Selection("all", Change(checkouts, files={}, bases={}), notes, Snapshot.of_disk(checkouts))

    require_git(island, checkouts)
    current = current_checkouts(island, checkouts, invocation)
    if mode == "staged":
        is_at_root = current[0].top == find_top(island.root)
        if staged_in == "every repository" and is_at_root and not invocation.is_in_git_hook:
            current = list(checkouts)
        return _commit(island, checkouts, current)

    if not base and invocation.range_start:
        base = invocation.range_start
        for checkout in current:
            _end_range_at(checkout, invocation.range_end)
    return _branch(island, checkouts, current, base)


def require_git(island: Island, checkouts: Checkouts) -> None:
    if not checkouts:
        raise MemobankError(
            f"{island.root} is not in a git repository, so there is no history to check against;"
            " run `git init` and commit, or pass --root"
        )


def _commit(island: Island, checkouts: Checkouts, committing: list[Checkout]) -> Selection:
    notes = (*_missing_slice_notes(island), *unversioned_slice_notes(island))
    snapshot = Snapshot.of_index(checkouts, committing)
    return Selection("staged", staged_change(checkouts, committing), notes, snapshot)


def _branch(island: Island, checkouts: Checkouts, current: list[Checkout], base: str | None) -> Selection:
    branch = BranchDiff(checkouts, follows_pointers=True)
    for checkout in current:
        branch.add(checkout, merge_base(checkout.repo, base))

    notes = (*_missing_slice_notes(island), *unversioned_slice_notes(island), *branch.notes)
    return Selection("ci", branch.as_change(), notes, Snapshot.of_head(checkouts))


def _end_range_at(checkout: Checkout, name: str | None) -> None:
    """The range that the pre-commit framework checks need not end at HEAD, as in a push of another branch."""
    if not name:
        return
    commit = checkout.repo.resolve(name)
    if commit is None:
        raise MemobankError(f"git does not know {name!r}, which PRE_COMMIT_TO_REF names; fetch it")
    checkout.treat_as_head(commit)


def current_checkouts(island: Island, checkouts: Checkouts, invocation: Invocation) -> list[Checkout]:
    """The repository that the user is working in. From a folder above several, it is all of them."""
    checkout = checkouts.at(invocation.repository) or checkouts.at(find_top(island.root))
    return [checkout] if checkout else list(checkouts)


def _missing_slice_notes(island: Island) -> list[str]:
    return [island.why_missing(slice_) for slice_ in island.slices if not slice_.reachable]


def unversioned_slice_notes(island: Island) -> list[str]:
    notes = []
    for slice_ in island.reachable:
        if not slice_.top:
            notes.append(
                f"the slice {slice_.name} is not in a git repository, so it was not checked;"
                " run `git init` there"
            )
    return notes
