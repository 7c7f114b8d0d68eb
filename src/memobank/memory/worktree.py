"""The working tree that memory is used from: its project's name, its branch and the names of its files."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.documents.registry import find_registry
from memobank.git.repo import Repo, find_top
from memobank.git.settings import read_settings
from memobank.memory.entry import Entry
from memobank.memory.store.remote import repository_name

REMOTE_URL_KEY = r"remote\.(.+)\.url"
# The path in `https://host/owner/name` or `git@host:owner/name`. A folder on this machine has no owner.
PATH_ON_HOST = r"(?!file:)\w+://[^/]+/(?P<after_host>.+)|[^/\\:]{2,}:(?!//)(?P<after_colon>.+)"
NOT_AN_OWNER = ("", "_git")  # Azure DevOps has the second in its HTTPS URLs only


class ProjectName(NamedTuple):
    """What a project is called in entries. Two owners may each have a repository of one name."""

    name: str
    owner: str = ""  # empty if it is unknown, as in the entries of other tools

    @classmethod
    def of_entry(cls, entry: Entry) -> "ProjectName":
        return cls(entry.project, entry.project_owner)

    @classmethod
    def of_text(cls, text: str) -> "ProjectName":
        """Read NAME or OWNER/NAME."""
        owner, _, name = text.strip().strip("/").rpartition("/")
        return cls(name, owner.casefold())

    @classmethod
    def of_url(cls, url: str) -> "ProjectName":
        name = paths.printable(repository_name(url))
        found = re.fullmatch(PATH_ON_HOST, url.strip().rstrip("/"))
        path = (found["after_host"] or found["after_colon"]) if found else ""
        folders = [folder for folder in path.split("/")[:-1] if folder not in NOT_AN_OWNER]
        return cls(name, paths.printable(folders[-1]).casefold() if folders else "")

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}" if self.owner else self.name

    def has_name_of(self, other: "ProjectName") -> bool:
        return self.name.casefold() == other.name.casefold()

    def may_be(self, other: "ProjectName") -> bool:
        """`api` may be `alder/api`, but `birch/api` is another project."""
        has_other_owner = self.owner and other.owner and self.owner != other.owner
        return self.has_name_of(other) and not has_other_owner


def _names_of_remotes(git_settings: Mapping[str, str]) -> dict[str, ProjectName]:
    names = {}
    for key, url in git_settings.items():
        remote = re.fullmatch(REMOTE_URL_KEY, key)
        if remote and url:
            names[remote[1]] = ProjectName.of_url(url)
    return names


class MemorySettings(NamedTuple):
    """The key `memory` of the project's registry."""

    remote: str = ""
    project: str = ""
    has_registry: bool = False
    error: str = ""  # why the registry could not be read


class Worktree:
    """The git working tree around a folder. Outside git, it is that folder itself.

    With `everywhere`, the folder only says where paths start, and is not taken for the project.
    """

    def __init__(self, folder: str, *, everywhere: bool = False) -> None:
        folder = paths.our_folder(folder)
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
        is_bare_root = self._folder.endswith(("/", ":")) and not self.top
        try:
            registry = None if is_bare_root else find_registry(self._folder)
        except MemobankError as error:
            return MemorySettings(error=str(error))
        if registry is None or not registry.file:
            return MemorySettings()

        written = registry.settings.get("memory", {})
        # A registry above several repositories cannot name them all: `src/db.py` would be ambiguous.
        is_in_repository = not self.top or paths.is_within(registry.root, self.top)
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
        """The name and owner that new entries get."""
        return self.names[0]

    @cached_property
    def remotes(self) -> dict[str, ProjectName]:
        return _names_of_remotes(read_settings(self.repo())) if self.top else {}

    @cached_property
    def names(self) -> list[ProjectName]:
        """All the names that its entries may have. A fork that keeps the name is the same project."""
        origin = self.remotes.get("origin")
        if origin is None:
            folder_name = repository_name(self.repo().common_dir) if self.top else paths.name(self.root)
            origin = ProjectName(paths.printable(folder_name or self.root))  # a drive has no name
        remotes = [self.remotes.get("upstream", origin), origin, *self.remotes.values()]
        names = [name for name in remotes if name.has_name_of(origin) and (name.owner or name == origin)]

        if self.settings.project:
            names.insert(0, ProjectName.of_text(self.settings.project))
        return names

    @property
    def branch(self) -> str:
        return paths.printable(self.repo().branch) if self.top else ""

    def repo(self) -> Repo:
        if not self.top:
            raise MemobankError(f"{one_line(self.root)} is not in a git repository; run this in a project")
        return Repo(self.top)

    def is_relevant(self, entry: Entry) -> bool:
        """Whether the entry is for this project, or for all projects."""
        return not entry.project or self.has_name(ProjectName.of_entry(entry))

    def has_name(self, project: ProjectName) -> bool:
        return any(map(project.may_be, self.names))

    def fork_hint(self, projects_with_entries: Iterable[ProjectName]) -> str:
        """Name a project that this one may be a fork of, and whose entries it therefore misses."""
        relatives = [self.project, *self.remotes.values()]
        for project in projects_with_entries:
            is_related = any(project.has_name_of(relative) for relative in relatives)
            if self.is_project and is_related and not self.has_name(project):
                return one_line(
                    f"The project {project} has entries, and this one is {self.project}."
                    " If they are the same project,"
                    f' set "memory": {{"project": "{project}"}} in the registry.'
                )
        return ""

    def with_project(self, entry: Entry, *, links_files: bool) -> Entry:
        """Give a new entry this project's name. Outside a project, only if it links files."""
        if not self.is_project and not links_files:
            return entry
        return entry._replace(project=self.project.name, project_owner=self.project.owner)

    def name_of(self, written: str) -> str:
        """Turn a path that a user gave into the name that entries use, which starts at the root."""
        if written.strip():
            path = paths.ours(written.strip().replace("\0", ""), self.root)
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
    if len(path) <= paths.LONGEST_PATH:
        folder = paths.real(paths.parent(path) or "/")
        yield f"{folder}/{paths.name(path)}"
        yield paths.real(path)
