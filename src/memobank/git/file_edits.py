"""When each file was edited on a stretch of history, and from what to what."""

import re
from typing import NamedTuple

from memobank.git.commits import LOG_OPTIONS
from memobank.git.listing import file_blob, is_raw_diff_line
from memobank.git.repo import Repo

# Git's dates have whole seconds. Memory's commits add the rest in a line such as `Microseconds: 250000`.
MICROSECONDS_TRAILER = "Microseconds"


class FileEdit(NamedTuple):
    time: float  # when its author made it, in seconds since 1970
    old: str | None  # blob ids
    new: str | None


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
