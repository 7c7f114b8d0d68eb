"""The commits that had a part in what a shell command did to the files.

What `git pull`, `git switch` or `git stash pop` brings from them is not the work of whoever ran the command.
"""

import re
from collections.abc import Sequence

from memobank.checks.restrictions.change import Step, merges_in_progress
from memobank.git import reflog
from memobank.git.checkouts import Checkout

GIT = r"\bgit\b"
TAKES_FILES_FROM_COMMITS = r"\b(checkout|restore|reset|merge|cherry-pick|revert|stash)\b"
APPLIES_STASH = r"\bstash\s++apply\b"
POSSIBLE_REVISION = r"(?<![\w./~^@{}-])\w[\w./~^@{}-]*+"
STOPPED_AT = ("CHERRY_PICK_HEAD", "REBASE_HEAD")  # the commit that had a conflict
MOST_REVISIONS = 30
MOST_STASHES = 10


def mentions_git(command: str) -> bool:
    return re.search(GIT, command) is not None


def steps_of_command(
    checkout: Checkout, head: str | None, stashes: Sequence[str], command: str
) -> list[Step]:
    """`head` and `stashes` are as they were before the command."""
    repo = checkout.repo
    moves = reflog.moves_since(repo, head)
    steps = _stash_steps(checkout, stashes, command) + merges_in_progress([checkout])

    if mentions_git(command):
        sources = {repo.resolve(name) for name in STOPPED_AT}
        if re.search(TAKES_FILES_FROM_COMMITS, command):
            words = list(dict.fromkeys(re.findall(POSSIBLE_REVISION, command)))
            sources.update(repo.resolve(word) for word in words[:MOST_REVISIONS])
            sources.add(head)
        sources.difference_update(move.new for move in moves)  # a branch's name may now mean a new commit
        steps += [Step("copy", checkout, None, commit) for commit in sorted(filter(None, sources))]

    for move in moves:
        steps.append(
            Step("own" if move.is_new_commit else "move", checkout, move.old or repo.empty_tree(), move.new)
        )
    return steps


def _stash_steps(checkout: Checkout, before: Sequence[str], command: str) -> list[Step]:
    used = list(before)
    if before and not re.search(APPLIES_STASH, command):
        still_there = reflog.stashes(checkout.repo)
        used = [commit for commit in before if commit not in still_there]

    steps = []
    for commit in used[:MOST_STASHES]:
        steps.append(Step("copy", checkout, f"{commit}^1", commit))
        untracked_files = checkout.repo.resolve(f"{commit}^3")
        if untracked_files:
            steps.append(Step("copy", checkout, checkout.repo.empty_tree(), untracked_files))
    return steps
