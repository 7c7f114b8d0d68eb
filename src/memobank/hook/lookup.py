"""All that the hook asks of the project: which files an event means, and which rules govern them."""

import os
from typing import NamedTuple

from memobank.clients.base import Hooks
from memobank.corpus.island import Island, Location
from memobank.front_end_bank import FrontEndBank
from memobank.git.repo import find_top
from memobank.hook import delivery
from memobank.hook.conversation import Conversation
from memobank.hook.event import HookEvent
from memobank.hook.message import DocumentRules, HookMessage, MessageLimit, pack
from memobank.model.document import Document
from memobank.project import Located
from memobank.queries.file_rules import FileRules
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import one_line


class LocatedFiles(NamedTuple):
    """The files of an event that belong to the agent's own project."""

    bank: FrontEndBank
    island: Island
    files: list[str]


def locate_files(event: HookEvent, registry_name: str, home: str) -> LocatedFiles:
    """Find the agent's project, and the event's files in it. A file in any other checkout is dropped."""
    start = _start_folder(event)
    bank = FrontEndBank.at(Location(start, _find_registry(start, registry_name)))
    island = bank.island()
    if island.root == home and not island.registry:
        return LocatedFiles(bank, island, [])  # a whole home folder is too much to look through

    files: list[str] = []
    for written in event.files:
        try:
            island, found = bank.locate([os.path.abspath(written)])
        except MemobankError:
            continue
        files += found
    return LocatedFiles(bank, island, files)


def undelivered_message(located: LocatedFiles, event: HookEvent, conversation: Conversation) -> HookMessage:
    """The next message for a conversation. Nothing is marked as delivered yet."""

    def compose(source: FileRules) -> HookMessage:
        return _compose(source, event, conversation)

    return located.bank.with_rules(Located(located.island, located.files), compose)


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


def _compose(source: FileRules, event: HookEvent, conversation: Conversation) -> HookMessage:
    undelivered = []
    documents_by_mark = {}
    for document in source.documents():
        rules = _rules_in(source, document)
        if not rules.sections or delivery.is_delivered(rules, conversation):
            continue
        if not event.is_edit and _client_loads(source, document, event.hooks):
            delivery.record_loaded_by_client(rules, conversation)
            continue
        undelivered.append(rules)
        documents_by_mark[rules.mark] = document

    unreadable = []
    for path in map(source.island.shown, source.unreadable_paths()):
        if not delivery.is_reported(path, conversation):
            unreadable.append(path)

    shown_files = [source.island.shown(path) for path in source.files]
    limit = MessageLimit(event.hooks.max_characters, event.hooks.max_tokens)
    message = pack(shown_files, undelivered, limit)._replace(unreadable=unreadable)
    return _with_freshness(source, message, documents_by_mark)


def _rules_in(source: FileRules, document: Document) -> DocumentRules:
    sections = []
    for rule in source.rules_in(document):
        if rule.section == document.title:
            sections.append(rule.text)
        else:
            sections.append(f"## {one_line(rule.section)}\n{rule.text}")
    return DocumentRules(
        path=source.island.shown(document.path),
        title=document.title,
        sections=sections,
        mark=f"{document.path} {sections}",  # with the text, so that changed rules are delivered again
        is_draft=document.status == "draft",
    )


def _client_loads(source: FileRules, document: Document, hooks: Hooks) -> bool:
    if not document.is_rule_file:
        return False
    file_names = [paths.name(path) for path in source.paths_of(document)]
    return hooks.loads_itself(document.source, file_names)


def _with_freshness(
    source: FileRules, message: HookMessage, documents_by_mark: dict[str, Document]
) -> HookMessage:
    """Add the freshness of the documents that were packed. It is slow to judge, so it comes last."""
    documents = [documents_by_mark[rules.mark] for rules in message.documents]
    states = source.freshness(documents)
    judged = []
    for rules, document in zip(message.documents, documents, strict=True):
        judged.append(rules._replace(freshness=states[document.path]))
    return message._replace(documents=judged)
