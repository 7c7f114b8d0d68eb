"""Finding the agent's own project, and an event's files in it."""

import os
from collections.abc import Sequence

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.documents.locate import answering_registry, locate
from memobank.documents.registry import REGISTRY_NAME, Registry
from memobank.git.repo import find_top, superprojects
from memobank.hook.event import HookEvent
from memobank.project import Project


class EventFiles(NamedTuple):
    """The files of an event that belong to the agent's own project."""

    registry: Registry
    all: list[str]
    written: list[str]  # those that the call is seen to write

    @property
    def project(self) -> tuple[str, str]:
        return self.registry.root, self.registry.file


def files_of_event(event: HookEvent, registry_name: str) -> EventFiles:
    """A file in a worktree of the project counts. One in any other checkout is dropped."""
    own = _project_at(_start_folder(event), registry_name).registry()
    found = EventFiles(own, [], [])
    if _is_whole_home(own):
        return found

    for named in event.files:
        try:
            registry = answering_registry([named], own)
            path = locate(named, registry)
        except MemobankError:
            continue
        found = found._replace(registry=registry)
        found.all.append(path)
        if named in event.written_files:
            found.written.append(path)
    return found


def project_of_command(folders: Sequence[str], registry_name: str) -> Project | None:
    for folder in filter(os.path.isdir, folders):
        if not find_top(folder) and not _find_registry_file(folder, registry_name or REGISTRY_NAME):
            continue  # any folder at all could be too much to look through
        project = _project_at(folder, registry_name)
        if not _is_whole_home(project.registry()):
            return project
    return None


def _project_at(folder: str, registry_name: str) -> Project:
    return Project(registry=_find_registry_file(folder, registry_name), working_folder=folder)


def _is_whole_home(registry: Registry) -> bool:
    """Some people keep their home folder in git. It is too much to look through."""
    return not registry.file and registry.root == paths.real(os.path.expanduser("~"))


def _start_folder(event: HookEvent) -> str:
    """Where to look for the registry: at the first file, if that is in the agent's own repository."""
    file_folder = paths.real(paths.parent(event.files[0]) or os.curdir)
    agents_top = [find_top(event.folder) or event.folder, *superprojects(event.folder)][-1]
    if paths.is_within(file_folder, agents_top) and find_top(file_folder):
        for folder in paths.lineage(file_folder):  # a new file's folder may not exist yet
            if os.path.isdir(folder):
                return folder
    return event.folder


def _find_registry_file(start: str, name: str) -> str | None:
    if not name:
        return None
    for folder in paths.lineage(start):
        path = paths.absolute(name, folder)
        if os.path.isfile(path):
            return path
    return None
