"""What a mode judges: which content, and which files count as this change."""

import os
from functools import cached_property

from memobank.corpus.catalog import Catalog
from memobank.corpus.workspace import Workspace
from memobank.git import listing
from memobank.git.repo import Repo, find_top, split_names
from memobank.git.snapshot import Checkout, Snapshot
from memobank.support import paths
from memobank.support.errors import MemobankError, require_one_of

MODES = ("all", "staged", "ci")


class Scope:
    def __init__(self, workspace: Workspace, mode: str = "all", base: str | None = None) -> None:
        self.workspace, self.mode = workspace, require_one_of("mode", mode, MODES)
        island = workspace.island
        self.notes = [
            f"the slice {home.name} is missing at {island.shown(home.root)}, so it was not checked;"
            " check it out"
            for home in island.slices
            if not home.reachable
        ]
        self.changes: listing.Changes | None = None  # None: everything is in scope
        self._bases: dict[str, str] = {}
        if base is not None and mode != "ci":
            raise MemobankError("--base only has a meaning with --mode ci; add that, or leave it out")
        if mode == "all":
            self.snapshot = workspace.disk
            return
        require_git(workspace)
        self.notes += [
            f"the slice {home.name} is not in a git repository, so it was not checked; run `git init` there"
            for home in island.reachable
            if not home.top
        ]
        current = current_checkouts(workspace)
        if mode == "staged":
            self.snapshot = Snapshot.of_index(workspace.checkouts, current)
            self.changes = {
                path: entry for checkout in current for path, entry in _own_staged(checkout).items()
            }
        else:
            self.snapshot = workspace.head
            self.changes = {}
            for checkout in current:
                self.changes |= self._since(
                    checkout, merge_base(checkout.repo, base), checkout.repo.head or ""
                )

    @cached_property
    def catalog(self) -> Catalog:
        return self.workspace.catalog_of(self.snapshot)

    def touched_submodules(self, checkout: Checkout, roots: list[str]) -> list[str]:
        if self.changes is None or not roots or not checkout.repo.head:
            return roots
        if self.mode == "staged":
            versions = ("diff-index", "--cached", "HEAD")
        else:
            versions = ("diff-tree", self._bases.get(checkout.top, "HEAD"), "HEAD")
        names = (f":(literal){paths.relative(root, checkout.top)}" for root in roots)
        output = checkout.repo.run(
            *versions, "-r", "--name-only", "-z", "--ignore-submodules=none", "--", *names
        )
        touched = [f"{checkout.top}/{name}" for name in split_names(output)]
        return [root for root in roots if any(paths.is_within(path, root) for path in touched)]

    def _since(self, checkout: Checkout, old: str, new: str) -> listing.Changes:
        """Follows a submodule's pointer, so that a branch answers for what it moves in a slice."""
        changes = listing.between(checkout.repo, old, new)
        self._bases[checkout.top] = old
        for inner in self.workspace.checkouts:
            if self.workspace.checkouts.holding(paths.parent(inner.top)) is not checkout:
                continue
            name = paths.relative(inner.top, checkout.top)
            before, after = (
                checkout.repo.text("rev-parse", "--verify", "-q", f"{c}:{name}", ok=(0, 1))
                for c in (old, new)
            )
            if before and before != after and inner.repo.resolve(before) and inner.repo.head:
                changes |= self._since(inner, before, inner.repo.head)
            elif before != after:
                self.notes.append(
                    f"the changes inside the submodule {name} were not checked; fetch its history"
                )
        return changes


def require_git(workspace: Workspace) -> None:
    if not any(workspace.checkouts):
        raise MemobankError(
            f"{workspace.island.root} is not in a git repository, so there is no history to check against;"
            " run `git init` and commit, or pass --root"
        )


def current_checkouts(workspace: Workspace) -> list[Checkout]:
    """The repository that the user is working in; all of them from a folder above several."""
    for top in (find_top(paths.real(".")), find_top(workspace.island.root)):
        if found := [checkout for checkout in workspace.checkouts if checkout.top == top]:
            return found
    return list(workspace.checkouts)


def merge_base(repo: Repo, base: str | None) -> str:
    if not repo.head:
        raise MemobankError(f"{repo.top} has no commit yet; commit first, or use --mode staged")
    name = base or os.environ.get("PRE_COMMIT_FROM_REF") or _default_base(repo)
    if not (commit := repo.resolve(name)):
        raise MemobankError(
            f"git does not know the base {name!r}; fetch it, or name a branch or commit that exists"
        )
    if not (found := repo.text("merge-base", commit, repo.head, ok=(0, 1))):
        shallow = "this clone is shallow; run `git fetch --unshallow` (in GitHub Actions: fetch-depth: 0)"
        cause = shallow if repo.shallow_commits else "name a base that this branch started from"
        raise MemobankError(f"HEAD and {name} share no history here; {cause}")
    return found


def _default_base(repo: Repo) -> str:
    defaults = repo.text("for-each-ref", "--format=%(symref)", "refs/remotes/*/HEAD").split()
    defaults.sort(key=lambda ref: not ref.startswith("refs/remotes/origin/"))
    for name in (*defaults, "main", "origin/main", "master", "origin/master"):
        if repo.resolve(name):
            return name
    raise MemobankError("there is no default branch, `main` or `master` to compare with; pass --base REF")


def _own_staged(checkout: Checkout) -> listing.Changes:
    """A merge is not blamed for what it takes whole from one of its parents."""
    changes = checkout.staged
    for parent in checkout.repo.merge_heads:
        from_parent = listing.staged(checkout.repo, parent)
        changes = {path: entry for path, entry in changes.items() if path in from_parent}
    return changes


def changed_since(workspace: Workspace, base: str) -> list[str]:
    """The files of the slices that differ from the merge base, committed or not."""
    committed = Scope(workspace, "ci", base).changes or {}
    changed = sorted({*committed, *workspace.disk.pending_paths()})
    return [path for path in changed if workspace.island.slice_of(path)]
