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


def length(repo: Repo) -> int:
    """Count the moves of HEAD so far."""
    return int(repo.text("rev-list", "--walk-reflogs", "--count", "HEAD", "--")) if repo.head else 0


def moves_since(repo: Repo, start: str | None, length_at_start: int) -> list[HeadMove]:
    """List the moves that took HEAD from `start` to where it is, oldest first."""
    if repo.head is None or repo.head == start:
        return []
    options = ("--walk-reflogs", *PLAIN_LOG, f"--max-count={MOST_MOVES}", "--format=%H %gs")
    entries = [line.partition(" ") for line in repo.text("log", *options, "HEAD", "--").split("\n") if line]
    commits: list[str | None] = [commit for commit, _, _ in entries]
    commits.append(None)

    count = length(repo) - length_at_start
    if not 0 < count <= len(entries) or commits[count] != start:
        return [HeadMove(start, repo.head, is_new_commit=False)]  # the log is off, or git has pruned it

    moves = []
    for position in reversed(range(count)):
        commit, _, action = entries[position]
        moves.append(HeadMove(commits[position + 1], commit, action.startswith(NEW_COMMITS)))
    return moves


def stashes(repo: Repo) -> list[str]:
    """List the commits of the stash, newest first."""
    return repo.text("rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--").split()
