"""All that the hook asks of the project: which files an event means, and which rules govern them."""

import os
from typing import TYPE_CHECKING, NamedTuple

from memobank.corpus.island import Island
from memobank.corpus.locate import answering_island, locate
from memobank.corpus.registry import REGISTRY_NAME
from memobank.git.repo import find_top
from memobank.hook.command_checks import CommandChecks
from memobank.hook.conversation import Conversation
from memobank.hook.event import HookEvent
from memobank.hook.ledger import Start
from memobank.project import Project
from memobank.queries.check_summary import check_summary
from memobank.queries.file_rules import FileRules
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.hook import next_message, violation_text
else:
    next_message = LazyModule("memobank.hook.next_message")
    violation_text = LazyModule("memobank.hook.violation_text")


class LocatedFiles(NamedTuple):
    """The files of an event that belong to the agent's own project."""

    island: Island
    files: list[str]
    written: list[str]  # those that the call is seen to write

    @property
    def start(self) -> Start:
        return Start(self.island.root, self.island.registry or None)


def project_at(start: Start) -> Project:
    return Project(start.folder, start.registry)


def locate_files(event: HookEvent, registry_name: str) -> LocatedFiles:
    """Find the agent's project, and the event's files in it. A file in any other checkout is dropped."""
    start = _start_folder(event)
    own = island = Project(None, _find_registry(start, registry_name), working_folder=start).island()
    if _is_whole_home(island):
        return LocatedFiles(island, [], [])

    files: list[str] = []
    written: list[str] = []
    for named in event.files:
        try:
            answering = answering_island([os.path.abspath(named)], own)
            island, found = answering, [locate(os.path.abspath(named), answering)]
        except MemobankError:
            continue
        files += found
        if named in event.written_files:
            written += found
    return LocatedFiles(island, files, written)


def pending_message(
    located: LocatedFiles, event: HookEvent, conversation: Conversation, used_room: int
) -> "next_message.PendingMessage":
    return project_at(located.start).read(
        lambda workspace: next_message.next_message(
            FileRules(workspace, located.files), event, conversation, used_room
        ),
        reach="near",
        near=located.files,
    )


def command_checks(
    event: HookEvent, registry_name: str, look_everywhere: bool
) -> tuple[CommandChecks, list[str], list[str]]:
    """Read the checks of the project that the agent works in. Also give the files to watch."""
    for folder in filter(os.path.isdir, event.folders):
        if not find_top(folder) and not _find_registry(folder, registry_name or REGISTRY_NAME):
            continue  # any folder at all could be too much to look through
        project = Project(None, _find_registry(folder, registry_name), working_folder=folder)
        island = project.island()
        if _is_whole_home(island):
            continue

        summary = project.read(check_summary, reach="everywhere" if look_everywhere else "near")
        forbidden = []
        for check_id, expression, rule in summary.forbidden_commands:
            forbidden.append((expression, violation_text.rule_line(check_id, rule, island.shown)))
        checks = CommandChecks(island.root, island.registry or None, summary.watches_files, forbidden)
        return checks, summary.documents, summary.places
    return CommandChecks("", None, watches_files=False, forbidden=[]), [], list(event.folders)


def _is_whole_home(island: Island) -> bool:
    """Some people keep their home folder in git. It is too much to look through."""
    return not island.registry and island.root == paths.real(os.path.expanduser("~"))


def _start_folder(event: HookEvent) -> str:
    """Where to look for the registry: at the first file, if that is in the agent's own repository."""
    first_file = event.files[0].replace(os.sep, "/")
    file_folder = paths.real(paths.parent(first_file) or os.curdir)
    agents_top = find_top(event.folder) or event.folder
    if paths.is_within(file_folder, agents_top) and find_top(file_folder):
        for folder in paths.lineage(file_folder):  # a new file's folder may not exist yet
            if os.path.isdir(folder):
                return folder
    return event.folder


def _find_registry(start: str, name: str) -> str | None:
    if not name:
        return None
    for folder in paths.lineage(start):
        path = os.path.join(folder, name)
        if os.path.isfile(path):
            return path
    return None
