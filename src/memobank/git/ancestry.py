"""How commits and branches relate to each other."""

from memobank.git.repo import Repo

FOUND_OR_NOT = (0, 1)  # the exit codes of `git merge-base`


def common_ancestor(repo: Repo, first: str, second: str) -> str | None:
    """The newest commit that both have in their history. None if they share no history."""
    return repo.text("merge-base", first, second, ok=FOUND_OR_NOT) or None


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


def remote_branches(repo: Repo, remote: str) -> list[str]:
    """The names of the branches that the remote had at the last fetch."""
    return repo.text("for-each-ref", "--format=%(refname:lstrip=3)", f"refs/remotes/{remote}").split()
