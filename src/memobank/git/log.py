"""Asking `git log` for commits: those behind a line, a file or a range. Most queries leave merges out."""

import re
from collections.abc import Sequence

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.git.listing import PLAIN_DIFF, PLAIN_LOG, FileChange, file_blob, is_raw_diff_line
from memobank.git.repo import Repo

WITH_FILES = ("--no-follow", "--root", *PLAIN_LOG, *PLAIN_DIFF, "--ignore-submodules=all")
LOG_OPTIONS = ("--no-merges", *WITH_FILES)
LOG_FORMAT = "--format=%H%x00%an%x00%aI%x00%s"
SECONDS_PER_DAY = 24 * 3600

REGEX_SYNTAX = r"[][\\.*+?^$(){}|]"
SEARCHED_CHARACTERS = 40

# Git's dates have whole seconds. Memory's commits add the rest in a line such as `Microseconds: 250000`.
MICROSECONDS_TRAILER = "Microseconds"


class LoggedCommit(NamedTuple):
    id: str
    author: str
    date: str
    subject: str
    files: list[str]


class FileEdit(NamedTuple):
    time: float  # when its author made it, in seconds since 1970
    old: str | None  # blob ids
    new: str | None


class CommitDiff(NamedTuple):
    """How a commit differs from its first parent, by path."""

    id: str
    files: dict[str, FileChange]
    undone: dict[str, FileChange]  # the same the other way round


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


def first_parent_diffs(repo: Repo, limit: int) -> list[CommitDiff]:
    """List HEAD and its first parents, newest first. A merge holds all that its branch brought."""
    if not repo.head:
        return []
    selection = ("--first-parent", "--diff-merges=first-parent", f"--max-count={limit}", repo.head)
    fields = repo.stream("log", *WITH_FILES, "--format=%H", *selection, "--")
    commits: list[CommitDiff] = []
    for field in fields:
        if not is_raw_diff_line(field):
            commits.append(CommitDiff(field, {}, {}))
            continue
        path = f"{repo.top}/{next(fields)}"
        old_mode, new_mode, old_id, new_id, _ = field.strip().removeprefix(":").split()
        old, new = file_blob(old_mode, old_id), file_blob(new_mode, new_id)
        if old != new:
            commits[-1].files[path] = FileChange(path, old, new, new_mode)
            commits[-1].undone[path] = FileChange(path, new, old, old_mode)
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


def commits_of_line(repo: Repo, name: str, line: int) -> list[LoggedCommit]:
    """The commit that last changed a line. There is none if the change is not committed yet."""
    arguments = ("--porcelain", "--no-textconv", f"-L{line},{line}", "--", name)
    try:
        output = repo.text("blame", *arguments)
    except MemobankError:  # `blame.ignoreRevsFile` may name a file that is missing here, or malformed
        output = repo.text("blame", "--no-ignore-revs-file", *arguments)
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


def removals_on_branch(repo: Repo, merge: str) -> dict[str, str]:
    """For each file that a merged branch deleted, and for its folders, give the last commit that did so."""
    removals: dict[str, str] = {}
    for commit in log(repo, ["--diff-filter=D", merge, f"^{merge}^"]):
        for path in commit.files:
            for place in paths.lineage(path):
                removals.setdefault(place, commit.id)
    return removals


def read_file_at(repo: Repo, commit: str, name: str) -> bytes | None:
    """A file as a commit has it. None if it is not there."""
    if "\n" in name:  # git reads one request a line
        return None
    return repo.read_blob(f"{commit}:{name}")


def edits_between(repo: Repo, base: str | None, tip: str) -> dict[str, list[FileEdit]]:
    """The edits that `tip` has and `base` lacks, oldest first, by the file's name in the repository."""
    selection = [tip, f"^{base}"] if base else [tip]
    options = ["--format=%at%n%b", "--date-order", "--reverse"]
    fields = repo.stream("log", *LOG_OPTIONS, *options, *selection, "--")
    edits: dict[str, list[FileEdit]] = {}
    time = 0.0
    for field in fields:
        if not is_raw_diff_line(field):
            time = _time_of_commit(field)
            continue
        old_mode, new_mode, old, new, _ = field.strip().removeprefix(":").split()
        edit = FileEdit(time, file_blob(old_mode, old), file_blob(new_mode, new))
        edits.setdefault(next(fields), []).append(edit)
    return edits


def _time_of_commit(seconds_and_body: str) -> float:
    seconds, _, body = seconds_and_body.strip().partition("\n")
    trailer = re.search(rf"(?m)^{MICROSECONDS_TRAILER}: ([0-9]{{1,6}})$", body)
    microseconds = int(trailer[1]) if trailer else 0
    return int(seconds or 0) + microseconds / 1_000_000
