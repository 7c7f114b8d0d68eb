"""Where a branch started."""

from memobank.git.repo import NOT_FOUND, Repo
from memobank.support.errors import MemobankError

USUAL_BASES = ("main", "origin/main", "master", "origin/master")


def merge_base(repo: Repo, base: str | None) -> str:
    """Find the commit where HEAD left `base`, or left the default branch if there is no `base`."""
    if not repo.head:
        raise MemobankError(f"{repo.top} has no commit yet; commit first, or use --mode staged")

    name = base or _default_branch(repo)
    commit = repo.resolve(name)
    if not commit:
        raise MemobankError(
            f"git does not know the base {name!r}; fetch it, or name a branch or commit that exists"
        )

    shared = repo.text("merge-base", commit, repo.head, ok=NOT_FOUND)
    if shared:
        return shared
    if repo.shallow_commits:
        fix = "this clone is shallow; run `git fetch --unshallow` (in GitHub Actions: fetch-depth: 0)"
    else:
        fix = "name a base that this branch started from"
    raise MemobankError(f"HEAD and {name} share no history here; {fix}")


def _default_branch(repo: Repo) -> str:
    remote_defaults = repo.text("for-each-ref", "--format=%(symref)", "refs/remotes/*/HEAD").split()
    remote_defaults.sort(key=lambda ref: not ref.startswith("refs/remotes/origin/"))
    for name in (*remote_defaults, *USUAL_BASES):
        if repo.resolve(name):
            return name
    raise MemobankError("there is no default branch, `main` or `master` to compare with; pass --base REF")
