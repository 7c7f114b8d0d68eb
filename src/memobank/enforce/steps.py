"""The commits that a shell command made, moved to, or took files from.

What a merge, `git pull`, `git switch` or `git stash pop` brings in is not the agent's work.
"""

from collections.abc import Iterator, Sequence

from memobank.base import paths
from memobank.enforce.records import Position, Positions
from memobank.git import branches
from memobank.git.change import Step, merge_of, merges_in_progress
from memobank.git.checkouts import Checkout

OPTIONS_WITH_VALUE = ("-C", "-c")  # among those before git's subcommand
STOPPED_AT = ("CHERRY_PICK_HEAD", "REBASE_HEAD")  # the commit that had a conflict
MOST_REVISIONS = 10
MOST_STASHES = 10


def position_of(positions: Positions, checkout: Checkout) -> Position:
    return Position(*positions.get(checkout.top, (checkout.repo.head, 0)))


def head_moves(checkout: Checkout, start: Position) -> list[Step]:
    steps = []
    for move in branches.moves_since(checkout.repo, start.head, start.moves):
        old = move.old or checkout.repo.empty_tree()
        steps.append(Step("own" if move.is_new_commit else "move", checkout, old, move.new))
    return steps


def steps_of_command(checkout: Checkout, start: Position, stashes: Sequence[str], command: str) -> list[Step]:
    """`start` and `stashes` are as they were before the command."""
    git_commands = list(_git_commands(command))
    applies_stash = any(name == "stash" and "apply" in words for name, words in git_commands)
    steps = _stash_steps(checkout, stashes, applies_stash) + merges_in_progress([checkout])

    if git_commands:
        for commit in filter(None, map(checkout.repo.resolve, STOPPED_AT)):
            steps.append(Step("patch", checkout, f"{commit}^", commit))

    moves = head_moves(checkout, start)
    visited = {move.new for move in moves}  # HEAD's moves already account for these
    for name, words in git_commands:
        named = _steps_named(checkout, start.head, name, words)
        steps += [step for step in named if step.new not in visited]
    return steps + moves


def may_hide_changes(command: str) -> bool:
    """After `git stash` or `git switch`, a violation that is gone may come back, so it is not fixed."""
    return any(name in ("stash", "switch", "checkout", "rebase") for name, _ in _git_commands(command))


def _git_commands(command_line: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each subcommand of git with its arguments. Another program may start git, as `timeout` does."""
    if not command_line:
        return  # the call is an edit
    from memobank.base import shell

    for command in shell.parse(command_line).commands:
        words = (shell.plain(word) for word in command.words)
        if not any(paths.name(word).removesuffix(".exe") == "git" for word in words):
            continue
        for word in words:  # those after `git`
            if word in OPTIONS_WITH_VALUE:
                next(words, None)
            elif not word.startswith("-"):
                yield word, list(words)


def _steps_named(checkout: Checkout, head: str | None, name: str, words: list[str]) -> Iterator[Step]:
    """Find the commits that a git command took files from, without moving HEAD."""
    if name in ("checkout", "restore", "reset"):
        for commit in filter(None, [head, *_commits_among(checkout, words)]):
            yield Step("restore", checkout, commit, commit)
    elif name in ("merge", "pull") and "--squash" in words:
        for commit in _commits_among(checkout, words if name == "merge" else ["FETCH_HEAD"]):
            yield merge_of(checkout, commit)
    elif name in ("cherry-pick", "revert") and ("-n" in words or "--no-commit" in words):
        for commit in _commits_among(checkout, words):
            old, new = (f"{commit}^", commit) if name == "cherry-pick" else (commit, f"{commit}^")
            yield Step("patch", checkout, old, new)


def _commits_among(checkout: Checkout, words: list[str]) -> list[str]:
    names = []
    for word in words[: words.index("--")] if "--" in words else words:
        name = word.removeprefix("--source=")
        if name == "-":
            names.append("@{-1}")
        elif not name.startswith("-"):
            names.append(name)
    return list(filter(None, map(checkout.repo.resolve, names[:MOST_REVISIONS])))


def _stash_steps(checkout: Checkout, before: Sequence[str], may_keep_stash: bool) -> list[Step]:
    used = list(before)
    if before and not may_keep_stash:
        still_there = branches.stashes(checkout.repo)
        used = [commit for commit in before if commit not in still_there]

    steps = []
    for commit in used[:MOST_STASHES]:
        steps.append(Step("patch", checkout, f"{commit}^1", commit))
        untracked_files = checkout.repo.resolve(f"{commit}^3")
        if untracked_files:
            steps.append(Step("patch", checkout, checkout.repo.empty_tree(), untracked_files))
    return steps
