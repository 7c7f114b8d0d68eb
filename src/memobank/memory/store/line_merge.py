"""Git's three-way merge of lines, with the conflicts as data."""

import re
import tempfile

from memobank.base.tuples import NamedTuple
from memobank.git.repo import Repo

SHORTEST_MARKER = 7
MARKER_RUN = r"(?m)^(?:<+|\|+|=+|>+)"
CONFLICT_COUNTS = range(128)  # `git merge-file` exits with the number of conflicts


class LineConflict(NamedTuple):
    """A place that both sides changed, with the lines that each version has there."""

    ours: list[str]
    base: list[str]
    theirs: list[str]


def merge_lines(repo: Repo, base: str, ours: str, theirs: str) -> list[str | LineConflict]:
    """Merge two versions of a text. The lines come without their last `\\n`."""
    marker_size = _unused_marker_size(f"{base}\n{ours}\n{theirs}")
    with tempfile.TemporaryDirectory() as folder:
        output = repo.run(
            "merge-file",
            "--stdout",
            "--diff3",
            f"--marker-size={marker_size}",
            _write_version(f"{folder}/ours", ours),
            _write_version(f"{folder}/base", base),
            _write_version(f"{folder}/theirs", theirs),
            ok=CONFLICT_COUNTS,
        )
    return _read_output(output.decode(errors="surrogateescape"), marker_size)


def _unused_marker_size(text: str) -> int:
    """Choose a size with which no line of the text, such as a ruler of `=`, looks like a marker."""
    used = {len(run) for run in re.findall(MARKER_RUN, text)}
    size = SHORTEST_MARKER
    while size in used:
        size += 1
    return size


def _write_version(path: str, text: str) -> str:
    if text and not text.endswith("\n"):
        text += "\n"
    with open(path, "wb") as file:
        file.write(text.encode(errors="surrogateescape"))
    return path


def _read_output(text: str, marker_size: int) -> list[str | LineConflict]:
    merged: list[str | LineConflict] = []
    conflict = LineConflict([], [], [])
    side: list[str] | None = None  # where the lines go, inside a conflict
    for line in text.split("\n")[:-1]:
        marker = _marker_sign(line, marker_size)
        if marker == "<":
            conflict = LineConflict([], [], [])
            merged.append(conflict)
            side = conflict.ours
        elif marker == "|":
            side = conflict.base
        elif marker == "=":
            side = conflict.theirs
        elif marker == ">":
            side = None
        elif side is None:
            merged.append(line)
        else:
            side.append(line)
    return merged


def _marker_sign(line: str, marker_size: int) -> str | None:
    run = re.match(MARKER_RUN, line)
    if run and len(run[0]) == marker_size:
        return line[0]
    return None
