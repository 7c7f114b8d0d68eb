"""All that the hook asks of the project: which files an event means, and which rules govern them."""

import os
from typing import NamedTuple

from memobank.checks.states import freshness
from memobank.clients.base import Hooks
from memobank.corpus.island import Island, Location
from memobank.corpus.workspace import Workspace
from memobank.git.repo import find_top
from memobank.hook import delivery
from memobank.hook.conversation import Conversation
from memobank.hook.event import HookEvent
from memobank.hook.message import DocumentRules, HookMessage, MessageLimit, pack
from memobank.model.document import Document
from memobank.project import Project
from memobank.rules.sections import governors_of, rules_of
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import one_line


class LocatedFiles(NamedTuple):
    """The files of an event that belong to the agent's own project."""

    project: Project
    island: Island
    files: list[str]


def locate_files(event: HookEvent, registry_name: str, home: str) -> LocatedFiles:
    """Find the agent's project, and the event's files in it. A file in any other checkout is dropped."""
    start = _start_folder(event)
    project = Project(Location(start, _find_registry(start, registry_name)))
    island = project.island()
    if island.root == home and not island.registry:
        return LocatedFiles(project, island, [])  # a whole home folder is too much to look through

    files = []
    for written in event.files:
        try:
            island, found = project.locate([os.path.abspath(written)])
        except MemobankError:
            continue
        files += found
    return LocatedFiles(project, island, files)


def undelivered_message(located: LocatedFiles, event: HookEvent, conversation: Conversation) -> HookMessage:
    """The next message for a conversation. Nothing is marked as delivered yet."""

    def compose(workspace: Workspace) -> HookMessage:
        return _compose(workspace, located.files, event, conversation)

    return located.project.ask(compose, "near", located.files, located.island)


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


def _compose(
    workspace: Workspace, files: list[str], event: HookEvent, conversation: Conversation
) -> HookMessage:
    undelivered = []
    documents_by_mark = {}
    for document in governors_of(workspace.catalog, files):
        rules = _rules_in(workspace, document)
        if not rules.sections or delivery.is_delivered(rules, conversation):
            continue
        if not event.is_edit and _client_loads(workspace, document, event.hooks):
            delivery.record_loaded_by_client(rules, conversation)
            continue
        undelivered.append(rules)
        documents_by_mark[rules.mark] = document

    unreadable = []
    for path in _unreadable_paths(workspace):
        if not delivery.is_reported(path, conversation):
            unreadable.append(path)

    shown_files = [workspace.island.shown(path) for path in files]
    limit = MessageLimit(event.hooks.max_characters, event.hooks.max_tokens)
    message = pack(shown_files, undelivered, limit)._replace(unreadable=unreadable)
    return _with_freshness(workspace, message, documents_by_mark)


def _rules_in(workspace: Workspace, document: Document) -> DocumentRules:
    sections = []
    for _, section in rules_of(workspace.catalog, [document]):
        if section.name == document.title:
            sections.append(section.body)
        else:
            sections.append(f"## {one_line(section.name)}\n{section.body}")
    return DocumentRules(
        path=workspace.island.shown(document.path),
        title=document.title,
        sections=sections,
        mark=f"{document.path} {sections}",  # with the text, so that changed rules are delivered again
        is_draft=document.status == "draft",
    )


def _client_loads(workspace: Workspace, document: Document, hooks: Hooks) -> bool:
    if not document.is_rule_file:
        return False
    file_names = [paths.name(path) for path in workspace.catalog.names(document)]
    return hooks.loads_itself(document.source, file_names)


def _unreadable_paths(workspace: Workspace) -> list[str]:
    shown = [workspace.island.shown(fault.path) for fault in workspace.catalog.faults]
    return list(dict.fromkeys(shown))


def _with_freshness(
    workspace: Workspace, message: HookMessage, documents_by_mark: dict[str, Document]
) -> HookMessage:
    """Add the freshness of the documents that were packed. It is slow to judge, so it comes last."""
    documents = [documents_by_mark[rules.mark] for rules in message.documents]
    states = freshness(workspace, documents)
    judged = []
    for rules, document in zip(message.documents, documents, strict=True):
        judged.append(rules._replace(freshness=states[document.path]))
    return message._replace(documents=judged)
