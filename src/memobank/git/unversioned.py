"""The files of a folder that is in no repository, as git would see them."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from memobank.support import paths
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    import pathspec

    IgnoreFile = tuple[str, pathspec.GitIgnoreSpec]  # a folder, and the patterns of its `.gitignore`
else:
    pathspec = LazyModule("pathspec")


def files_outside_git(root: str) -> list[str]:
    """List the files below `root`, without ignored ones and without those of any repository inside it."""
    files = []
    unvisited: list[tuple[str, list[IgnoreFile]]] = [(root, [])]
    while unvisited:
        folder, ignore_files = unvisited.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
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
    try:
        pathspec.GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _read_ignore_file(folder: str) -> IgnoreFile:
    text = paths.read_bytes(f"{folder}/.gitignore").decode("utf-8-sig", errors="replace")
    lines = [line for line in text.splitlines() if is_ignore_pattern(line)]
    return folder, pathspec.GitIgnoreSpec.from_lines(lines)


def _is_ignored(path: str, deepest_first: list[IgnoreFile]) -> bool:
    for folder, patterns in deepest_first:
        matches = patterns.check_file(path.removeprefix(f"{folder}/")).include
        if matches is not None:
            return matches
    return False
