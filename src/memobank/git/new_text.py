"""The text that a working tree has and a commit does not."""

from collections.abc import Iterator
from contextlib import closing

from memobank.git.process import split_names
from memobank.git.repo import Repo

# Each option that a user's configuration could change is spelt out.
PLAIN_PATCH = ("--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames")
ADDED = ">"  # in place of `+`, which the line that names the file starts with too


def added_lines(repo: Repo, commit: str) -> Iterator[str]:
    """Yield the lines that were added to tracked files since a commit, committed or not."""
    command = ("diff-index", *PLAIN_PATCH, "--ignore-submodules=all", f"--output-indicator-new={ADDED}")
    with closing(repo.stream(*command, commit, "--", separator="\n")) as lines:
        for line in lines:
            if line.startswith(ADDED):
                yield line.removeprefix(ADDED)


def untracked_files(repo: Repo) -> list[str]:
    output = repo.run("ls-files", "-z", "--others", "--exclude-standard")
    return [f"{repo.top}/{name}" for name in split_names(output)]
