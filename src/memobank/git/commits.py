"""Commits with their subjects and files, on every line of history."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.git.listing import PLAIN_DIFF, PLAIN_LOG
from memobank.git.repo import Repo
from memobank.support import paths


class Logged(NamedTuple):
    id: str
    author: str
    date: str
    subject: str
    files: list[str]

    def as_record(self) -> dict[str, str]:
        return {"commit": self.id, "author": self.author, "date": self.date, "subject": self.subject}


def commits_touching(repo: Repo, places: Sequence[str], limit: int) -> list[Logged]:
    """Each with all of its files, not only those in `places`."""
    inside = [
        "." if paths.is_within(repo.top, place) else paths.relative(place, repo.top) for place in places
    ]
    pathspecs = [
        f":(literal){name}" if name != "." else name for name in inside if not name.startswith("../")
    ]
    return (
        log(repo, ["--full-diff", f"--max-count={limit}", repo.head], pathspecs)
        if repo.head and pathspecs
        else []
    )


def log(repo: Repo, selection: Sequence[str], pathspecs: Sequence[str] = ()) -> list[Logged]:
    """Newest first, without merges."""
    options = (
        "--no-merges",
        "--no-follow",
        "--root",
        *PLAIN_LOG,
        *PLAIN_DIFF,
        "--format=%H%x00%an%x00%aI%x00%s",
    )
    fields = repo.stream("log", *options, *selection, "--", *pathspecs)
    commits: list[Logged] = []
    for field in fields:
        if ":" in field[:2]:
            commits[-1].files.append(f"{repo.top}/{next(fields)}")
        else:
            author, date, subject = (paths.printable(next(fields)) for _ in range(3))
            commits.append(Logged(field, author, date, subject, []))
    return commits
