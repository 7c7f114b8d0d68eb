"""What git ignores: which line ignores a file, and which files it would list in a folder outside git."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.git.process import Git, split_names

if TYPE_CHECKING:
    import pathspec

    IgnoreFile = tuple[str, pathspec.GitIgnoreSpec]  # a folder, and the patterns of its `.gitignore`

FIELDS_OF_A_MATCH = 4
EXIT_CODES = (0, 1, 128)  # some match; none does; git refuses the repository, which other checks report


class IgnoreLine(NamedTuple):
    """A line of `.gitignore`, or of another file that git reads for the same purpose."""

    file: str
    line: int
    pattern: str


def ignoring_lines(top: str, files: Sequence[str]) -> dict[str, IgnoreLine]:
    """Give the line for each of these files that git ignores. A file need not exist.

    No folder on the way to a file may be a symlink.
    """
    git = Git(top)
    by_name = {f"./{paths.relative(path, top)}": path for path in files}
    stdin = os.fsencode("".join(f"{name}\0" for name in by_name))
    # Without --no-index, git goes through the whole index once for each file.
    output = git.run("check-ignore", "--no-index", "--verbose", "-z", "--stdin", stdin=stdin, ok=EXIT_CODES)

    fields = split_names(output)
    found = {}
    for start in range(0, len(fields), FIELDS_OF_A_MATCH):
        source, line, pattern, name = fields[start : start + FIELDS_OF_A_MATCH]
        if not pattern.startswith("!"):
            found[by_name[name]] = IgnoreLine(paths.real(os.path.join(f"{top}/", source)), int(line), pattern)

    if found:
        for name in split_names(git.run("ls-files", "-z")):
            found.pop(f"{top}/{name}", None)  # no rule applies to a tracked file
    return found


def files_outside_git(root: str) -> list[str]:
    """List the files below `root`, without ignored ones and without those of any repository inside it."""
    files = []
    unvisited: list[tuple[str, list[IgnoreFile]]] = [(root, [])]
    while unvisited:
        folder, ignore_files = unvisited.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(paths.for_system(folder))}
            if ".gitignore" in entries:
                ignore_files = [_read_ignore_file(folder), *ignore_files]
        except OSError:
            continue
        if ".git" in entries and folder != root:
            continue

        for name, entry in entries.items():
            path = f"{folder}/{name}"
            is_folder = entry.is_dir(follow_symlinks=False)
            if name == "node_modules" or _is_ignored(f"{path}/" if is_folder else path, ignore_files):
                continue
            if is_folder:
                unvisited.append((path, ignore_files))
            else:
                files.append(path)
    return sorted(files)


def is_ignore_pattern(line: str) -> bool:
    """Whether `pathspec` accepts a line. Git skips a malformed one, while `pathspec` raises an error."""
    import pathspec

    try:
        pathspec.GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _read_ignore_file(folder: str) -> IgnoreFile:
    import pathspec

    text = paths.read_bytes(f"{folder}/.gitignore").decode("utf-8-sig", errors="replace")
    lines = [line for line in text.splitlines() if is_ignore_pattern(line)]
    return folder, pathspec.GitIgnoreSpec.from_lines(lines)


def _is_ignored(path: str, deepest_first: list[IgnoreFile]) -> bool:
    for folder, patterns in deepest_first:
        matches = patterns.check_file(path.removeprefix(f"{folder}/")).include
        if matches is not None:
            return matches
    return False
