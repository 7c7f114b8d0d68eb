"""The project that entries are about: its name, its branch and the names of its files."""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property

from memobank.git.config import read_setting
from memobank.git.repo import Repo, find_top
from memobank.memory.entries.entry import Entry
from memobank.memory.store.urls import repository_name
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import one_line

LONGEST_PATH = 4096  # resolving a longer one takes quadratic time, and cannot find a file


class Codebase:
    """The git working tree around a folder. Outside git, it is that folder itself."""

    def __init__(self, folder: str) -> None:
        folder = paths.real(folder)
        if not os.path.isdir(folder):
            raise MemobankError(f"{one_line(folder)} is not a folder; give the project's folder")

        self.top = find_top(folder)
        # A home folder that is kept in git is not a project: every store would lie inside it.
        if self.top == paths.real(os.path.expanduser("~")):
            self.top = None
        self.root = self.top or folder

    @cached_property
    def name(self) -> str:
        """The project's name, which is the same in every clone and worktree."""
        if not self.top:
            return paths.printable(paths.name(self.root))
        repo = self.repo()
        origin = read_setting(repo, "remote.origin.url")
        return paths.printable(repository_name(origin or repo.common_dir))

    @property
    def branch(self) -> str:
        if not self.top:
            return ""
        return paths.printable(self.repo().branch)

    def repo(self) -> Repo:
        if not self.top:
            raise MemobankError(f"{one_line(self.root)} is not in a git repository; run this in a project")
        return Repo(self.top)

    def sees(self, entry: Entry) -> bool:
        """Whether the entry is for this project, or for all projects."""
        return entry.project.casefold() in ("", self.name.casefold())

    def name_of(self, written: str) -> str:
        """Turn a path that a user gave into the name that entries use, which starts at the root."""
        if written.strip():
            path = os.path.join(self.root, written.strip())
            path = posixpath.normpath(path.replace("\\", "/").replace("\0", ""))
            for spelling in _spellings(path):
                if paths.is_within(spelling, self.root):
                    return paths.relative(spelling, self.root)
        raise MemobankError(
            f"{written!r} is outside the project {one_line(self.root)}; give a path inside it"
        )

    def path_of(self, name: str) -> str | None:
        """The absolute path of a name in an entry. None if the name leads out of the project."""
        path = paths.join(self.root, name)
        if "\0" in name or not paths.is_within(path, self.root):
            return None
        return path


def _spellings(path: str) -> Iterator[str]:
    """The path as it is, then with the symlinks of its folders resolved, then with all resolved."""
    yield path
    if len(path) <= LONGEST_PATH:
        folder = paths.real(paths.parent(path) or "/")
        yield f"{folder}/{paths.name(path)}"
        yield paths.real(path)
