"""The commits behind a line, a file or a range. Each list is newest first, and has no merges."""

import re

from memobank.git.commits import LoggedCommit, log
from memobank.git.repo import Repo

REGEX_SYNTAX = r"[][\\.*+?^$(){}|]"
SEARCHED_CHARACTERS = 40


def commits_of_line(repo: Repo, name: str, line: int) -> list[LoggedCommit]:
    """The commit that last changed a line. There is none if the change is not committed yet."""
    output = repo.text("blame", "--porcelain", "--no-textconv", f"-L{line},{line}", "--", name)
    commit = output.split()[0]
    is_uncommitted = not commit.strip("0")
    if is_uncommitted:
        return []
    return log(repo, ["--max-count=1", commit])


def commits_of_file(repo: Repo, name: str, limit: int) -> list[LoggedCommit]:
    if not repo.head:
        return []
    return log(repo, [f"--max-count={limit}", "HEAD"], [f":(literal){name}"])


def every_edit_of_file(repo: Repo, name: str, line_text: str | None = None) -> list[LoggedCommit]:
    """The commits that changed a file, on both sides of every merge.

    With `line_text`, only those that changed a line that holds the start of this text.
    """
    if not repo.head:
        return []
    selection = ["--full-history", "--date-order"]
    if line_text is not None:
        # Git's regular expressions differ between systems, so "any character" is safer than an escape.
        pattern = re.sub(REGEX_SYNTAX, ".", line_text[:SEARCHED_CHARACTERS])
        selection.append(f"-G{pattern}")
    return log(repo, [*selection, repo.head], [f":(literal){name}"])


def commits_between(repo: Repo, base: str, tip: str) -> list[LoggedCommit]:
    return log(repo, [tip, f"^{base}"])


def read_file_at(repo: Repo, commit: str, name: str) -> bytes | None:
    """A file as a commit has it. None if it is not there."""
    if "\n" in name:  # git reads one request a line
        return None
    return repo.read_blob(f"{commit}:{name}")
