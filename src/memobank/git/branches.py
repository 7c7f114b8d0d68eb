"""How commits and branches relate: where a branch started, and where HEAD and the stash have been."""

from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.git.listing import PLAIN_LOG
from memobank.git.repo import NOT_FOUND, Repo

NO_SUCH_COMMIT = 128  # an exit code of `git merge-base`

USUAL_BASES = ("main", "origin/main", "master", "origin/master")
UNSHALLOW = (
    "this clone is shallow; run `git fetch --unshallow`"
    " (in GitHub Actions: fetch-depth: 0; in GitLab: GIT_DEPTH: 0)"
)

MOST_MOVES = 200
# Actions in the reflog. A commit that ends a conflict is not among them: it is logged as `commit (merge):`
# or `commit (cherry-pick):`.
NEW_COMMITS = ("commit:", "commit (amend):", "commit (initial):")


def merge_base(repo: Repo, base: str | None) -> str:
    """Find the commit where HEAD left `base`, or left the default branch if there is no `base`."""
    if not repo.head:
        raise MemobankError(f"{repo.top} has no commit yet; commit first, or use --mode staged")

    name = base or _default_branch(repo)
    if not name:
        raise MemobankError("there is no default branch, `main` or `master` to compare with; pass --base REF")
    commit = repo.resolve(name)
    if not commit:
        problem = f"git does not know the base {name!r}; fetch it, or name a branch or commit that exists"
        raise MemobankError(f"{problem}; {UNSHALLOW}" if repo.shallow_commits else problem)

    shared = common_ancestor(repo, commit, repo.head)
    if shared:
        return shared
    fix = UNSHALLOW if repo.shallow_commits else "name a base that this branch started from"
    raise MemobankError(f"HEAD and {name} share no history here; {fix}")


def fork_point(repo: Repo) -> str | None:
    """Find the merge base that the next commit will have with the default branch.

    There is none if that branch is unknown, is out of a shallow clone's reach, or holds all of HEAD.
    """
    name = _default_branch(repo)
    default = repo.resolve(name) if name else None
    if not default or not repo.head:
        return None
    shared = repo.text("merge-base", default, repo.head, *repo.merge_heads, ok=NOT_FOUND)
    return shared if shared and shared != repo.head else None


def _default_branch(repo: Repo) -> str | None:
    remote_defaults = repo.text("for-each-ref", "--format=%(symref)", "refs/remotes/*/HEAD").split()
    remote_defaults.sort(key=lambda ref: not ref.startswith("refs/remotes/origin/"))
    for name in (*remote_defaults, *USUAL_BASES):
        commit = repo.resolve(name)
        if commit:
            fetched = repo.commit_at(f"refs/remotes/origin/{name}") if name in USUAL_BASES else None
            is_behind = fetched and is_ancestor(repo, commit, fetched)
            return f"refs/remotes/origin/{name}" if is_behind else name
    return None


def common_ancestor(repo: Repo, first: str, second: str) -> str | None:
    """The newest commit that both have in their history. None if they share no history."""
    return repo.text("merge-base", first, second, ok=NOT_FOUND) or None


def is_ancestor(repo: Repo, commit: str, tip: str) -> bool:
    """Whether a commit is `tip` or in its history. One that this clone lacks is not."""
    if commit == tip:
        return True
    return repo.text("merge-base", commit, tip, ok=(*NOT_FOUND, NO_SUCH_COMMIT)) == commit


def oldest_commit(repo: Repo, tip: str, known: str) -> str:
    """The first of the commits that `tip` has and `known` lacks."""
    return repo.text("rev-list", "--topo-order", tip, f"^{known}").rpartition("\n")[2]


def has_edits_in(repo: Repo, folder: str, tip: str, known: str) -> bool:
    """Whether a commit that `tip` has and `known` lacks touches this folder."""
    return bool(repo.text("rev-list", "-1", "--no-merges", tip, f"^{known}", "--", folder))


def parents_and_subject(repo: Repo, commit: str) -> tuple[list[str], str]:
    _, parents, subject = repo.text("rev-list", "-1", "--format=%P%n>%s", commit).split("\n", 2)
    return parents.split(), subject.removeprefix(">")


def count_commits(repo: Repo, tip: str, known: str | None) -> int:
    """Count the commits in the history of `tip` that are not in the history of `known`."""
    selection = [tip]
    if known:
        selection.append(f"^{known}")
    return int(repo.text("rev-list", "--count", *selection))


def count_unpushed(repo: Repo, remote: str) -> int:
    """Count the commits of HEAD that no branch of the remote had at the last fetch."""
    if not repo.head:
        return 0
    return int(repo.text("rev-list", "--count", "HEAD", "--not", f"--remotes={remote}"))


def last_commit_before(repo: Repo, timestamp: str) -> str | None:
    if not repo.head:
        return None
    return repo.text("rev-list", "-1", f"--before={timestamp}", repo.head) or None


def remote_tips(repo: Repo, remote: str) -> dict[str, str]:
    """The commit of each branch that the remote had at the last fetch."""
    prefix = f"refs/remotes/{remote}/"
    tips = {}
    for line in repo.text("for-each-ref", "--format=%(objectname) %(refname)", prefix).split("\n"):
        commit, _, reference = line.partition(" ")
        if commit and reference != f"{prefix}HEAD":
            tips[reference.removeprefix(prefix)] = commit
    return tips


def default_branch_when_cloned(repo: Repo, remote: str) -> str:
    """It is empty if the repository was not cloned from the remote, or the remote was empty."""
    prefix = f"refs/remotes/{remote}/"
    return repo.text("symbolic-ref", "--quiet", f"{prefix}HEAD", ok=NOT_FOUND).removeprefix(prefix)


class HeadMove(NamedTuple):
    old: str | None
    new: str
    is_new_commit: bool  # as opposed to a switch, a pull, a reset and so on


def count_moves(repo: Repo) -> int:
    """Count the entries of HEAD's reflog."""
    return int(repo.text("rev-list", "--walk-reflogs", "--count", "HEAD", "--")) if repo.head else 0


def moves_since(repo: Repo, start: str | None, count_at_start: int) -> list[HeadMove]:
    """List the moves that took HEAD from `start` to where it is, oldest first."""
    if repo.head is None or repo.head == start:
        return []
    options = ("--walk-reflogs", *PLAIN_LOG, f"--max-count={MOST_MOVES}", "--format=%H %gs")
    entries = [line.partition(" ") for line in repo.text("log", *options, "HEAD", "--").split("\n") if line]
    commits: list[str | None] = [commit for commit, _, _ in entries]
    commits.append(None)

    count = count_moves(repo) - count_at_start
    if not 0 < count <= len(entries) or commits[count] != start:
        return [HeadMove(start, repo.head, is_new_commit=False)]  # the reflog is off, or was pruned

    moves = []
    for position in reversed(range(count)):
        commit, _, action = entries[position]
        moves.append(HeadMove(commits[position + 1], commit, action.startswith(NEW_COMMITS)))
    return moves


def stashes(repo: Repo) -> list[str]:
    """List the commits of the stash, newest first."""
    return repo.text("rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--").split()
