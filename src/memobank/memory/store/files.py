"""Reading a store's files. A path here starts at the top of the store."""

import os

from memobank.git import listing
from memobank.git.repo import Repo
from memobank.model.changes import FileChange
from memobank.support import paths


def read_file(top: str, path: str) -> bytes | None:
    """Read a file, if it is there. A symlink is never followed, since a teammate could point it anywhere."""
    absolute = f"{top}/{path}"
    if os.path.isfile(absolute) and paths.real(absolute) == absolute:
        return paths.read_bytes(absolute)
    return None


def changes_between(repo: Repo, old: str | None, new: str) -> dict[str, FileChange]:
    """The files that differ between two commits. With no old commit, every file of the new one."""
    changes = {}
    for absolute, change in listing.between(repo, old or repo.empty_tree(), new).files.items():
        changes[paths.relative(absolute, repo.top)] = change
    return changes
