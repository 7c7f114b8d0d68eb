"""A change to the project's files: a commit, a branch, the working tree, or one tool call of an agent."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Literal

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.git import listing
from memobank.git.branches import common_ancestor, fork_point
from memobank.git.checkouts import Checkout, Checkouts
from memobank.git.listing import SYMLINK, FileChange
from memobank.git.renames import Renames
from memobank.git.repo import OBJECT_ID

ON_DISK = "on disk"  # in place of a blob id: the version is whatever the file holds now
LARGEST_FILE = 2 * 1024 * 1024
READ_LIMIT = LARGEST_FILE + 1  # one byte more shows that a file is too large

Bases = Mapping[Checkout, str | None]  # the commit that a change starts from, in each repository
FilesSince = Callable[[Checkout, str], Mapping[str, FileChange]]


class Step(NamedTuple):
    """The difference between two commits, as a part of a change.

    own:      whoever made the change made the commit `new`
    move:     HEAD moved to a commit of someone else, or to one that was there before
    patch:    the difference was applied to the files, as in a merge or a stash
    restore:  some files were replaced by those of `new`, and `old` is the same commit
    """

    kind: Literal["own", "move", "patch", "restore"]
    checkout: Checkout
    old: str
    new: str


class Change:
    """The old and the new version of each changed file.

    A version is a blob id, `ON_DISK`, or the name of a copy that `read_copy` knows.
    """

    def __init__(
        self,
        checkouts: Checkouts,
        files: Mapping[str, FileChange],
        bases: Bases,
        *,
        submodules: Collection[str] = (),
        find_steps: Callable[[], Sequence[Step]] = tuple,
        read_copy: Callable[[str, str], bytes | None] | None = None,
        already_edited: Collection[str] = (),
        find_branch: Callable[["Change"], "Change"] | None = None,
    ) -> None:
        self.checkouts = checkouts
        self.files = files
        self.bases = bases
        self.submodules = submodules  # those whose commit changed
        self._find_steps = find_steps
        self._find_branch = find_branch
        self._read_copy = read_copy
        self._already_edited = already_edited  # the uncommitted files when a tool call began

    @cached_property
    def steps(self) -> Sequence[Step]:
        """The commits that had a part in the change. This starts git, so ask only after a violation."""
        return self._find_steps()

    @cached_property
    def branch(self) -> "Change":
        """This change with the unmerged commits before it, as CI will see them. Finding it starts git."""
        return self._find_branch(self) if self._find_branch else self

    @cached_property
    def renames(self) -> Renames:
        removed = {path: file.old for path, file in self.files.items() if file.old and not file.new}
        added = {path: file.new for path, file in self.files.items() if file.new and not file.old}

        # An untracked file may be huge, so hash only those that are likely to be a removed file.
        extensions = set(map(paths.extension, removed))
        for path, version in added.items():
            checkout = self.checkouts.holding(path)
            if checkout and version == ON_DISK and paths.extension(path) in extensions:
                with suppress(MemobankError, OSError):  # an unreadable file then matches no removed one
                    added[path] = checkout.disk.blob_id(path) or ON_DISK

        def read(files: Sequence[str], limit: int) -> Iterator[bytes | None]:
            return (self.read(path, self.files[path].old or self.files[path].new, limit) for path in files)

        return Renames(removed, added, read)

    def origin_of(self, file: FileChange) -> FileChange | None:
        """Find the entry whose old side is this file's earlier version: its own, unless it was renamed."""
        if file.old is not None:
            return file
        old_path = self.renames.old_path(file.path)
        return self.files[old_path] if old_path else None

    def is_edited(self, path: str) -> bool:
        """Whether a file differs from the base commit, through this change or an uncommitted earlier one."""
        return path in self.files or path in self._already_edited

    def deleted_paths(self) -> list[str]:
        return [file.path for file in self.files.values() if file.new is None]

    def read(self, path: str, version: str | None, limit: int | None = READ_LIMIT) -> bytes | None:
        """The result is empty for a file that is not there, and None for content that is out of reach."""
        if version is None:
            return b""
        if version == ON_DISK:
            return read_from_disk(path, limit)
        if self._read_copy and not OBJECT_ID.fullmatch(version):
            return self._read_copy(path, version)
        checkout = self.checkouts.holding(path)
        return checkout.repo.read_blob(version, limit) if checkout else None

    def old_content(self, file: FileChange) -> bytes | None:
        """Read all of the old version, however large."""
        return self.read(file.path, file.old, limit=None)


def staged_change(checkouts: Checkouts, committing: Collection[Checkout]) -> Change:
    """The commit that is about to be made in some of the repositories."""
    files: dict[str, FileChange] = {}
    submodules: list[str] = []
    for checkout in committing:
        files.update(_own_staged_files(checkout))
        submodules.extend(checkout.staged.submodules)
    return Change(
        checkouts,
        files,
        _heads_of(checkouts),
        submodules=submodules,
        find_steps=lambda: merges_in_progress(checkouts),
        find_branch=partial(_whole_branch, committing, _files_staged_since),
    )


def _files_staged_since(checkout: Checkout, base: str) -> Mapping[str, FileChange]:
    return listing.staged(checkout.repo, base).files


def _whole_branch(among: Iterable[Checkout], files_since: FilesSince, change: Change) -> Change:
    """Start a change at the merge base, in each repository that is on an unmerged branch."""
    forks = {checkout: fork for checkout in among if (fork := fork_point(checkout.repo))}
    if not forks:
        return change

    files = {path: file for path, file in change.files.items() if change.checkouts.holding(path) not in forks}
    for checkout, fork in forks.items():
        files.update(files_since(checkout, fork))
    return Change(
        change.checkouts,
        files,
        {**change.bases, **forks},
        find_steps=lambda: [step for step in change.steps if step.checkout not in forks],
    )


def _own_staged_files(checkout: Checkout) -> dict[str, FileChange]:
    """A merge is not blamed for what it takes whole from one of its parents."""
    files = checkout.staged.files
    for parent in checkout.repo.merge_heads:
        differs_from_parent = listing.staged(checkout.repo, parent).files
        files = {path: file for path, file in files.items() if path in differs_from_parent}
    return files


class BranchDiff:
    """Collects what changed from a commit to HEAD, and inside each slice whose submodule pointer moved."""

    def __init__(self, checkouts: Checkouts, follows_pointers: bool) -> None:
        self._checkouts = checkouts
        self._follows_pointers = follows_pointers  # else a submodule is judged as it is checked out
        self.files: dict[str, FileChange] = {}
        self.submodules: list[str] = []
        self.notes: list[str] = []
        self.bases: dict[Checkout, str] = {}  # the commit that each repository was compared with

    def as_change(self) -> Change:
        bases = {**_heads_of(self._checkouts), **self.bases}
        return Change(self._checkouts, self.files, bases, submodules=self.submodules)

    def add(self, checkout: Checkout, old: str) -> None:
        assert checkout.repo.head
        diff = listing.between(checkout.repo, old, checkout.repo.head)
        self.bases[checkout] = old
        self.files.update(diff.files)
        self.submodules.extend(diff.submodules)
        for pointer in diff.submodules.values():
            inner = self._checkouts.at(pointer.path)
            if inner and not self._add_submodule(inner, pointer):
                name = paths.relative(inner.top, checkout.top)
                self.notes.append(
                    f"the changes inside the submodule {name} were not checked; fetch its history"
                )

    def _add_submodule(self, inner: Checkout, pointer: FileChange) -> bool:
        new = pointer.new if self._follows_pointers else inner.repo.head
        if not (pointer.old and new and inner.repo.resolve(pointer.old)):
            return False
        if new != inner.repo.head:
            if not inner.repo.resolve(new):
                return False
            inner.treat_as_head(new)
        self.add(inner, pointer.old)
        return True


def working_tree_change(
    checkouts: Checkouts, bases: Bases | None = None, find_steps: Callable[[], Sequence[Step]] | None = None
) -> Change:
    """All that differs between a commit of each repository, by default HEAD, and its working tree."""
    bases = _heads_of(checkouts) if bases is None else bases
    files: dict[str, FileChange] = {}
    for checkout, base in bases.items():
        files.update(_files_changed_since(checkout, base))
    return Change(
        checkouts,
        files,
        bases,
        find_steps=find_steps or (lambda: merges_in_progress(checkouts)),
        find_branch=partial(_whole_branch, bases, _files_changed_since),
    )


def _files_changed_since(checkout: Checkout, base: str | None) -> dict[str, FileChange]:
    repo = checkout.repo
    versions: dict[str, str | None] = {}
    if repo.head and base != repo.head:
        committed = listing.between(repo, base or repo.empty_tree(), repo.head).files
        versions.update({path: file.new for path, file in committed.items()})
    versions.update(checkout.only_staged)
    versions.update(dict.fromkeys(checkout.status.removed))
    versions.update(dict.fromkeys(checkout.status.dirty, ON_DISK))

    files = {}
    for path, new in versions.items():
        old = repo.blob_at(base, path)
        is_same = old == new or (old is not None and new == ON_DISK and old == checkout.disk.blob_id(path))
        if not is_same:
            files[path] = FileChange(path, old, new, mode_on_disk(path))
    return files


def _heads_of(checkouts: Checkouts) -> dict[Checkout, str | None]:
    return {checkout: checkout.repo.head for checkout in checkouts}


def merges_in_progress(checkouts: Iterable[Checkout]) -> list[Step]:
    steps = []
    for checkout in checkouts:
        steps += [merge_of(checkout, parent) for parent in checkout.repo.merge_heads]
    return steps


def merge_of(checkout: Checkout, commit: str) -> Step:
    repo = checkout.repo
    base = common_ancestor(repo, repo.head, commit) if repo.head else None
    return Step("patch", checkout, base or repo.empty_tree(), commit)


def read_from_disk(path: str, limit: int | None = READ_LIMIT) -> bytes | None:
    if not is_plain_file(path):
        return b""
    try:
        return paths.read_bytes(path, -1 if limit is None else limit)
    except OSError:
        return None


def mode_on_disk(path: str) -> str:
    """Whatever is not a plain file counts as a symlink, which no check reads."""
    return SYMLINK if os.path.lexists(path) and not is_plain_file(path) else ""


def is_plain_file(path: str) -> bool:
    """A symlink may lead out of the project, and a pipe could block."""
    return os.path.isfile(path) and not os.path.islink(path)
