"""The project that entries are about: its name, its branch and the names of its files."""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memobank.corpus.island import find_island
from memobank.git.config import read_settings
from memobank.git.repo import Repo, find_top
from memobank.memory.entries.entry import Entry
from memobank.memory.project_names import ProjectName, names_of_remotes
from memobank.memory.store.urls import repository_name
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import one_line

LONGEST_PATH = 4096  # resolving a longer one takes quadratic time, and cannot find a file


class MemorySettings(NamedTuple):
    """The key `memory` of the project's registry."""

    remote: str = ""
    project: str = ""
    has_registry: bool = False
    fault: str = ""  # why the registry could not be read


class Codebase:
    """The git working tree around a folder. Outside git, it is that folder itself.

    With `everywhere`, the folder only says where paths start, and is not taken for the project.
    """

    def __init__(self, folder: str, *, everywhere: bool = False) -> None:
        folder = paths.real(folder)
        if not os.path.isdir(folder):
            raise MemobankError(f"{one_line(folder)} is not a folder; give the project's folder")

        self.top = find_top(folder)
        # A home folder that is kept in git is not a project: every store would lie inside it.
        if self.top == paths.real(os.path.expanduser("~")):
            self.top = None
        self.root = self.top or folder
        self._folder = folder
        self._everywhere = everywhere

    @cached_property
    def settings(self) -> MemorySettings:
        try:
            island = find_island(self._folder) if paths.name(self._folder) else None
        except MemobankError as error:
            return MemorySettings(fault=str(error))
        if island is None or not island.registry:
            return MemorySettings()

        written = island.settings.get("memory", {})
        # An entry's paths start at its repository, so the repositories of an island cannot share one name.
        is_in_repository = not self.top or paths.is_within(island.root, self.top)
        project = written.get("project", "") if is_in_repository else ""
        return MemorySettings(written.get("remote", "").strip(), project.strip("/ "), has_registry=True)

    @property
    def is_project(self) -> bool:
        """A folder such as `Downloads`, where a desktop program happens to start, is not one."""
        return not self._everywhere and (self.top is not None or self.settings.has_registry)

    @property
    def name(self) -> str:
        """The project's name, which is the same in every clone and worktree."""
        return self.project.name

    @property
    def project(self) -> ProjectName:
        """What new entries are filed under."""
        return self.names[0]

    @cached_property
    def remotes(self) -> dict[str, ProjectName]:
        return names_of_remotes(read_settings(self.repo())) if self.top else {}

    @cached_property
    def names(self) -> list[ProjectName]:
        """What its entries may be filed under. A fork that keeps the name is the same project."""
        origin = self.remotes.get("origin")
        if origin is None:
            folder_name = repository_name(self.repo().common_dir) if self.top else paths.name(self.root)
            origin = ProjectName(paths.printable(folder_name))
        remotes = [self.remotes.get("upstream", origin), origin, *self.remotes.values()]
        names = [name for name in remotes if name.has_name_of(origin) and (name.owner or name == origin)]

        if self.settings.project:
            names.insert(0, ProjectName.of_text(self.settings.project))
        return names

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
        return not entry.project or self.is_called(ProjectName.of_entry(entry))

    def is_called(self, project: ProjectName) -> bool:
        return any(map(project.may_be, self.names))

    def filed(self, entry: Entry, *, links_files: bool = False) -> Entry:
        """Put a new entry under this project. Outside any, one that links no file is for all."""
        if not self.is_project and not links_files:
            return entry._replace(project="", project_owner="")
        return entry._replace(project=self.project.name, project_owner=self.project.owner)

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
