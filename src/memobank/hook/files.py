"""Which project the files of an event belong to."""

import os

from memobank.corpus.island import Island, Location
from memobank.git.repo import find_top
from memobank.hook.event import Event
from memobank.project import Project
from memobank.support import paths
from memobank.support.errors import MemobankError


def locate_files(event: Event, registry: str) -> tuple[Project, Island, list[str]]:
    """Only the agent's own project speaks: a file from some other checkout brings no rules along."""
    first = paths.real(paths.parent(event.files[0].replace(os.sep, "/")) or ".")
    is_inside = paths.is_within(first, find_top(event.folder) or event.folder) and find_top(first)
    start = next(filter(os.path.isdir, paths.lineage(first))) if is_inside else event.folder
    named = (os.path.join(folder, registry) for folder in paths.lineage(start)) if registry else ()
    project = Project(Location(start, next(filter(os.path.isfile, named), None)))
    island = project.island()
    files: list[str] = []
    if island.registry or island.root != paths.real(os.path.expanduser("~")):  # too much to look through
        for written in event.files:
            try:
                island, found = project.locate([os.path.abspath(written)])
            except MemobankError:
                continue
            files += found
    return project, island, files
