"""The files of a folder that is in no repository, as git would see them."""

import os

from memobank.support import paths


def files_outside_git(root: str) -> list[str]:
    from pathspec import GitIgnoreSpec

    found = []
    pending: list[tuple[str, list[tuple[str, GitIgnoreSpec]]]] = [(root, [])]
    while pending:
        folder, rules = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
            if ".gitignore" in entries:
                text = paths.read_bytes(f"{folder}/.gitignore").decode("utf-8-sig", errors="replace")
                lines = [line for line in text.splitlines() if is_ignore_pattern(line)]
                rules = [(folder, GitIgnoreSpec.from_lines(lines)), *rules]
        except OSError:
            continue
        if ".git" in entries and folder != root:
            continue
        for name, entry in entries.items():
            path, is_folder = f"{folder}/{name}", entry.is_dir(follow_symlinks=False)
            verdicts = (
                spec.check_file(path[len(base) + 1 :] + "/" * is_folder).include for base, spec in rules
            )
            if name == "node_modules" or next((v for v in verdicts if v is not None), False):
                continue
            if is_folder:
                pending.append((path, rules))
            else:
                found.append(path)
    return sorted(found)


def is_ignore_pattern(line: str) -> bool:
    """Git passes over a malformed line, where `pathspec` raises."""
    import re

    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
