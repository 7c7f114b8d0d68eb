"""Commits with their subjects and files, on every line of history."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.git.listing import PLAIN_DIFF, PLAIN_LOG, is_raw_diff_line
from memobank.git.repo import Repo
from memobank.support import paths

LOG_OPTIONS = ("--no-merges", "--no-follow", "--root", *PLAIN_LOG, *PLAIN_DIFF, "--ignore-submodules=all")
LOG_FORMAT = "--format=%H%x00%an%x00%aI%x00%s"
SECONDS_PER_DAY = 24 * 3600


class LoggedCommit(NamedTuple):
    id: str
    author: str
    date: str
    subject: str
    files: list[str]


def log(repo: Repo, selection: Sequence[str], pathspecs: Sequence[str] = ()) -> list[LoggedCommit]:
    """List commits, newest first and without merges."""
    commits: list[LoggedCommit] = []
    fields = repo.stream("log", *LOG_OPTIONS, LOG_FORMAT, *selection, "--", *pathspecs)
    for field in fields:
        if is_raw_diff_line(field):
            commits[-1].files.append(f"{repo.top}/{next(fields)}")
            continue
        author = paths.printable(next(fields))
        date = next(fields)
        subject = paths.printable(next(fields))
        commits.append(LoggedCommit(field, author, date, subject, files=[]))
    return commits


def commits_touching(repo: Repo, places: Sequence[str], limit: int) -> list[LoggedCommit]:
    """List the newest commits that touch these files or folders, each with all of its files."""
    pathspecs = []
    for place in places:
        if paths.is_within(repo.top, place):
            pathspecs.append(".")
        elif paths.is_within(place, repo.top):
            pathspecs.append(f":(literal){paths.relative(place, repo.top)}")

    if not repo.head or not pathspecs:
        return []
    return log(repo, ["--full-diff", f"--max-count={limit}", repo.head], pathspecs)


def commits_of_last_days(repo: Repo, days: int) -> list[LoggedCommit]:
    """List the commits of the days up to HEAD's own date, so that the list does not change overnight."""
    if not repo.head:
        return []
    newest = int(repo.text("log", *PLAIN_LOG, "-1", "--format=%ct", repo.head, "--"))
    oldest = max(newest - days * SECONDS_PER_DAY, 1)
    return log(repo, [f"--max-age={oldest}", repo.head])


def messages_between(repo: Repo, base: str | None) -> str:
    """Give the whole messages of the commits that HEAD has and `base` does not."""
    if not base or not repo.head or base == repo.head:
        return ""
    return paths.printable(repo.text("log", *PLAIN_LOG, "--format=%B", f"{base}..{repo.head}", "--"))
