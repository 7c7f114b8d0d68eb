"""What `memobank check` judges in each mode: which content, and which files count as the change."""

from collections.abc import Iterator
from typing import Literal

from memobank.base.cache import Cache
from memobank.base.errors import MemobankError, require_one_of
from memobank.base.findings import MODES, Mode
from memobank.base.globs import Globs
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.registry import Registry
from memobank.git.branches import merge_base
from memobank.git.change import BranchDiff, Change, staged_change
from memobank.git.checkouts import Checkout, Checkouts, WorkingTree
from memobank.git.repo import Invocation, find_top
from memobank.git.snapshot import Snapshot

# A project may have several repositories. At its root, `--mode staged` can judge the staged files of all.
# In a slice's repository, and in a git hook, it always judges only the current one.
StagedIn = Literal["this repository", "every repository"]


class Scope(NamedTuple):
    """The documents and the change that `memobank check` judges."""

    catalog: Catalog  # the documents, as they are after the change
    mode: Mode
    change: Change  # empty in mode `all`, where every file is in scope
    notes: tuple[str, ...]  # what could not be compared
    snapshot: Snapshot  # every file, as it is after the change
    working_tree: WorkingTree
    cache: Cache

    @property
    def registry(self) -> Registry:
        return self.catalog.registry

    @property
    def is_everything(self) -> bool:
        return self.mode == "all"

    def includes(self, path: str) -> bool:
        return self.is_everything or path in self.change.files

    def files_below(self, prefix: str) -> Iterator[str]:
        """Yield the files at or below `prefix`, by whichever way is quicker in this mode."""
        if self.is_everything:
            return self.working_tree.files_below(prefix)
        return self.snapshot.files_below(prefix)

    def files_matching(self, globs: Globs) -> set[str]:
        near = {path for prefix in globs.prefixes() for path in self.files_below(prefix)}
        return set(filter(globs.matches, near))


class Selection(NamedTuple):
    mode: Mode
    change: Change
    notes: tuple[str, ...]  # what could not be compared
    snapshot: Snapshot  # every file, as it is after the change


def select(
    registry: Registry,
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
        notes = tuple(_missing_slice_notes(registry))
        return Selection("all", Change(checkouts, files={}, bases={}), notes, Snapshot.of_disk(checkouts))

    require_git(registry, checkouts)
    current = current_checkouts(registry, checkouts, invocation)
    if mode == "staged":
        is_at_root = current[0].top == find_top(registry.root)
        if staged_in == "every repository" and is_at_root and not invocation.is_in_git_hook:
            current = list(checkouts)
        return _commit(registry, checkouts, current)

    if not base and invocation.range_start:
        base = invocation.range_start
        for checkout in current:
            _end_range_at(checkout, invocation.range_end)
    bases = {checkout: base or invocation.request_base_in(checkout.top) for checkout in current}
    return _branch(registry, checkouts, bases)


def require_git(registry: Registry, checkouts: Checkouts) -> None:
    if not checkouts:
        raise MemobankError(
            f"{registry.root} is not in a git repository, so there is no history to check against;"
            " run `git init` and commit, or pass --root"
        )


def _commit(registry: Registry, checkouts: Checkouts, committing: list[Checkout]) -> Selection:
    notes = (*_missing_slice_notes(registry), *unversioned_slice_notes(registry))
    snapshot = Snapshot.of_index(checkouts, committing)
    return Selection("staged", staged_change(checkouts, committing), notes, snapshot)


def _branch(registry: Registry, checkouts: Checkouts, bases: dict[Checkout, str | None]) -> Selection:
    branch = BranchDiff(checkouts, follows_pointers=True)
    for checkout, base in bases.items():
        branch.add(checkout, merge_base(checkout.repo, base))

    notes = (*_missing_slice_notes(registry), *unversioned_slice_notes(registry), *branch.notes)
    return Selection("ci", branch.as_change(), notes, Snapshot.of_head(checkouts))


def _end_range_at(checkout: Checkout, name: str | None) -> None:
    """The range that the pre-commit framework checks need not end at HEAD, as in a push of another branch."""
    if not name:
        return
    commit = checkout.repo.resolve(name)
    if commit is None:
        raise MemobankError(f"git does not know {name!r}, which PRE_COMMIT_TO_REF names; fetch it")
    checkout.treat_as_head(commit)


def current_checkouts(registry: Registry, checkouts: Checkouts, invocation: Invocation) -> list[Checkout]:
    """The repository that the user is working in. From a folder above several, it is all of them."""
    checkout = checkouts.at(invocation.repository) or checkouts.at(find_top(registry.root))
    return [checkout] if checkout else list(checkouts)


def _missing_slice_notes(registry: Registry) -> list[str]:
    return [registry.why_missing(slice_) for slice_ in registry.slices if not slice_.reachable]


def unversioned_slice_notes(registry: Registry) -> list[str]:
    notes = []
    for slice_ in registry.reachable:
        if not slice_.top:
            notes.append(
                f"the slice {slice_.name} is not in a git repository, so it was not checked;"
                " run `git init` there"
            )
    return notes
