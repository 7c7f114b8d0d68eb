"""Where HEAD and the stash have been."""

from typing import NamedTuple

from memobank.git.listing import PLAIN_LOG
from memobank.git.repo import Repo

MOST_MOVES = 200
# A merge or a cherry-pick that stopped for a conflict also ends in `git commit`, but is logged as what it is.
NEW_COMMITS = ("commit:", "commit (amend):", "commit (initial):")


class HeadMove(NamedTuple):
    old: str | None
    new: str
    is_new_commit: bool  # as opposed to a switch, a pull, a reset and so on


def moves_since(repo: Repo, start: str | None) -> list[HeadMove]:
    """List the moves that took HEAD from `start` to where it is, oldest first."""
    if repo.head is None or repo.head == start:
        return []
    command = (
        "log",
        "--walk-reflogs",
        *PLAIN_LOG,
        f"--max-count={MOST_MOVES}",
        "--format=%H %gs",
        "HEAD",
        "--",
    )
    entries = [line.partition(" ") for line in repo.text(*command).split("\n") if line]
    commits: list[str | None] = [commit for commit, _, _ in entries]
    commits.append(None)
    if not entries or start not in commits:
        return [HeadMove(start, repo.head, is_new_commit=False)]  # the log is switched off, or too long

    moves = []
    for position in reversed(range(commits.index(start))):
        commit, _, action = entries[position]
        moves.append(HeadMove(commits[position + 1], commit, action.startswith(NEW_COMMITS)))
    return moves


def stashes(repo: Repo) -> list[str]:
    """List the commits of the stash, newest first."""
    return repo.text("rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--").split()
