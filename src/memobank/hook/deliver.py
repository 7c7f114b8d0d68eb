"""Delivering each rule once to a conversation.

When the agent first meets a file, it gets our own specs, and the main directives of the other documents.
A later file brings only new documents, and rules that name something in that file. Any event brings rules
that have changed, and our own Restrictions for which there was no room.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from memobank.base.cold_work import map_items
from memobank.base.findings import Line
from memobank.base.tuples import NamedTuple
from memobank.context.choose import Budget, Choice, Excerpt, Subject, choose
from memobank.context.ranking import Source
from memobank.documents.catalog import Catalog
from memobank.documents.document import OURS, Document
from memobank.documents.moved_files import moved_file_notes
from memobank.documents.rules.governing import content_of, governing_documents, only_for, unasked_rules
from memobank.documents.rules.rule import DocumentRules, Rule
from memobank.drift.judge import Freshness
from memobank.git.budget import is_spent
from memobank.hook.conversation import Conversation, mark_for
from memobank.hook.event import HookEvent
from memobank.hook.loaded_by_client import loaded_documents, loaded_exports
from memobank.hook.message import (
    LEFT_OUT_ROOM,
    DocumentPart,
    HookMessage,
    MessageCosts,
    names_that_fit,
    render,
    room_for_rules,
)
from memobank.project import Workspace

if TYPE_CHECKING:
    from memobank.hook.remind import Reminder  # a read needs no reminders

# Characters for documents that are not our own specs.
ROOM_AT_FIRST_READ = 4000
ROOM_AT_FIRST_EDIT = 6000  # the edit tells us more of what matters, and there has been no read
LATER_ROOM = 1000  # in a message that brings no new document

# What a mark can say of a rule: that the agent has it, or that it was there when the agent met its document.
DELIVERED = "="
PRESENT = "+"


class PendingMessage(NamedTuple):
    """A message, and the marks to record when it is delivered. `deliver` adds those of its rules."""

    message: HookMessage
    marks: list[str]
    project_has_checks: bool = False  # so that a project with none is not loaded a second time
    governing: Sequence[Document] = ()
    reminders: Sequence["Reminder"] = ()  # of rules that match the edit, and that it does not show

    @property
    def documents(self) -> list[str]:
        """The paths of the documents that the message shows."""
        return [part.document.path for part in self.message.parts] + [
            each.document for each in self.reminders
        ]

    def documents_of(self, files: Sequence[str]) -> set[str]:
        """Give the paths of the documents that govern some of the event's files."""
        return {document.path for document in self.governing if any(map(document.governs, files))}

    def news_about(self, governing: set[str]) -> list[str] | None:
        """Give the message's documents, or None if they govern only files that the command merely reads."""
        return self.documents if self.message.left_out or not governing.isdisjoint(self.documents) else None


def next_message(
    workspace: Workspace,
    files: Sequence[str],
    edit: Sequence[Line],
    event: HookEvent,
    conversation: Conversation,
    used_room: int,
) -> PendingMessage:
    """Choose the next message. Nothing is marked as delivered yet.

    `edit` has the lines that the agent is about to write. `used_room` goes to other text.
    """
    catalog = workspace.catalog
    shown = catalog.registry.shown
    known = conversation.marks
    documents = governing_documents(catalog, files)
    loaded = loaded_documents(documents, files, workspace, event)
    rules_of = partial(unasked_rules, catalog=catalog)
    all_rules = map_items(rules_of, documents, workspace.cache, "reading rules")
    sources = [
        _source(document, only_for(files, document, rules), known, is_loaded=document.path in loaded)
        for document, rules in zip(documents, all_rules, strict=True)
    ]
    if catalog.has_checks:
        from memobank.context.marks import Marks

        sources = list(map(Marks(workspace, files).in_source, sources))
    from_client = _marks_of_exports(sources, loaded_exports(documents, files, workspace, event))

    delivered = _delivered(sources, known.union(from_client))
    delivered.update(
        rule.fingerprint for each in sources if each.wanted == "none" for rule in each.rules.rules
    )

    if event.is_after_tool:  # the same reply holds the reminders for this edit
        from memobank.hook.remind import given_for_last_edit

        for document, rules, *_ in sources:
            if document.source != OURS:
                delivered |= given_for_last_edit(document.path, rules.rules, conversation)

    limit = event.limit.less(used_room)
    reminders = []
    if edit:
        from memobank.hook.remind import before_edit, that_fit

        reminders = that_fit(before_edit(workspace, edit, conversation, delivered), limit)
    limit = limit.without(_text_of(reminders))
    names = [shown(path) for path in files]
    unreadable = [shown(path) for path in _unreadable_paths(catalog)]
    new_files = [path for path in files if _file_mark(path) not in known]
    moves, followed = _notes_on_moves(workspace, files, known)
    notes = names_that_fit(moves, limit.characters // 4, limit)
    room = room_for_rules(limit, names, unreadable, notes)

    read_files = partial(content_of, new_files, catalog.registry.root)
    subject = Subject(event.edit_text, read_files=read_files, delivered=delivered)
    budget = Budget(MessageCosts(limit, shown), room, room, _room_for_others(sources, event))
    choice = choose(sources, subject, budget)

    not_shown = _left_out(sources, choice)
    left_out = [shown(each.path) for each in not_shown if _named_mark(shown(each.path)) not in known]
    # If our Restrictions took all the room, the other documents have not had their turn.
    had_a_turn = any(excerpt.document.source != OURS for excerpt in choice.excerpts)
    waiting = {document.path for document in not_shown if document.source == OURS or not had_a_turn}
    marks = [*map(_file_mark, files), *followed, *from_client]
    for source in sources:
        if source.document.path not in waiting:
            marks += _marks_of_meeting(source)
    for reminder in reminders:
        marks += reminder.marks(conversation)
    shown_rules = {rule.fingerprint for excerpt in choice.excerpts for rule in excerpt.rules}
    reminders = [reminder for reminder in reminders if reminder.fingerprint not in shown_rules]

    parts = _parts(choice, sources, catalog)
    states = Freshness(workspace).known([part.document for part in parts], files)
    message = HookMessage(limit, names, parts, states, left_out, unreadable, notes)
    return PendingMessage(message, marks, catalog.has_checks, documents, reminders)


def deliver(pending: PendingMessage, conversation: Conversation, *, is_denial: bool) -> str:
    """Mark a message as delivered, and give its text.

    What another hook has delivered in the meantime is dropped, except from a denial, which needs a reason.
    """
    message = pending.message
    # Mark only the names that fit. A document that is counted in "3 more" can be named in a later message.
    named = names_that_fit(message.left_out, LEFT_OUT_ROOM, message.limit) or message.left_out[:1]
    marks = [*pending.marks, *map(_named_mark, named)]
    marks += map(_unreadable_mark, message.unreadable)
    for part in message.parts:
        marks += _marks_of_part(part)
    ours = conversation.claim(marks)

    unreadable = [path for path in message.unreadable if _unreadable_mark(path) in ours]
    message = message._replace(unreadable=unreadable)
    if not is_denial:
        parts = [part for part in message.parts if not ours.isdisjoint(_marks_of_part(part))]
        left_out = [] if ours.isdisjoint(map(_named_mark, named)) else message.left_out
        message = message._replace(parts=parts, left_out=left_out)
    reminders = [each for each in pending.reminders if is_denial or each.file_mark in ours]
    return render(message._replace(reminders=_text_of(reminders)), is_denial=is_denial)


def _text_of(reminders: Sequence["Reminder"]) -> str:
    if not reminders:
        return ""
    from memobank.hook import remind

    return remind.render(remind.BEFORE_EDIT, reminders)


def _source(document: Document, rules: DocumentRules, known: set[str], is_loaded: bool) -> Source:
    if is_loaded:
        return Source(document, rules, "none")
    if _document_mark(document) not in known:
        return Source(document, rules, "all")
    present = _rule_marks(PRESENT, document, rules.rules)
    changed = {fingerprint for fingerprint, mark in present.items() if mark not in known}
    return Source(document, rules, "restrictions", changed=changed)


def _room_for_others(sources: list[Source], event: HookEvent) -> int:
    if not any(source.wanted == "all" and source.document.source != OURS for source in sources):
        return LATER_ROOM
    return ROOM_AT_FIRST_EDIT if event.edit_text else ROOM_AT_FIRST_READ


def _left_out(sources: list[Source], choice: Choice) -> list[Document]:
    """List the new documents of which nothing is shown, unless the agent has all their rules as copies."""
    shown = {excerpt.document.path for excerpt in choice.excerpts}
    omitted = {document.path for document, _ in choice.omitted}
    left_out = []
    for document, rules, wanted, *_ in sources:
        only_describes = not rules.rules and any(
            each.is_offered and each.rule_count for each in rules.sections
        )
        if wanted == "all" and document.path not in shown and (document.path in omitted or only_describes):
            left_out.append(document)
    return left_out


def _delivered(sources: list[Source], known: set[str]) -> set[str]:
    """Give the fingerprints of the rules that the agent has from any of these documents."""
    delivered: set[str] = set()
    for source in sources:
        marks = _rule_marks(DELIVERED, source.document, source.rules.rules)
        delivered.update(fingerprint for fingerprint, mark in marks.items() if mark in known)
    return delivered


def _notes_on_moves(
    workspace: Workspace, files: Sequence[str], known: set[str]
) -> tuple[list[str], list[str]]:
    """Give the notes and their marks. If the history budget ran out, give no marks, so we retry later."""
    marks = {path: mark_for(f"followed {path}") for path in files}
    unfollowed = [path for path in files if marks[path] not in known]
    notes = moved_file_notes(unfollowed, workspace.catalog, workspace.checkouts)
    return notes, list(marks.values()) if notes or not is_spent() else []


def _unreadable_paths(catalog: Catalog) -> list[str]:
    """The files that may hold rules, and that cannot be read. A missing shared slice is one."""
    missing = [each.root for each in catalog.registry.slices if each.shared and not each.reachable]
    return list(dict.fromkeys([*missing, *(fault.path for fault in catalog.faults)]))


def _parts(choice: Choice, sources: list[Source], catalog: Catalog) -> list[DocumentPart]:
    by_document: dict[str, list[Excerpt]] = {}
    for excerpt in choice.excerpts:
        by_document.setdefault(excerpt.document.path, []).append(excerpt)

    rules_by_path = {source.document.path: source.rules for source in sources}
    parts = []
    for path, excerpts in by_document.items():
        sections, rules = rules_by_path[path]
        offered = sum(1 for rule in rules if sections[rule.section].is_offered)
        is_whole = offered == sum(len(excerpt.rules) for excerpt in excerpts)
        parts.append(DocumentPart(excerpts[0].document, catalog.registry.shown(path), excerpts, is_whole))
    return parts


def _marks_of_exports(sources: list[Source], exported: set[str]) -> list[str]:
    """Say that the agent has the Restrictions that its client loads from the files that `export` wrote."""
    marks: list[str] = []
    for source in sources:
        if source.document.path in exported:
            sections, rules = source.rules
            # It does not load a file twice, so a rule that is new since then still has to come from us.
            unchanged = [rule for rule in rules if rule.fingerprint not in source.changed]
            restrictions = [rule for rule in unchanged if sections[rule.section].is_restrictions]
            marks += _rule_marks(DELIVERED, source.document, restrictions).values()
    return marks


def _marks_of_meeting(source: Source) -> list[str]:
    """Say that the agent has met a document, and which rules it held then."""
    if source.wanted == "restrictions" and not source.changed:
        return []
    document, rules = source.document, source.rules.rules
    marks = [_document_mark(document), *_rule_marks(PRESENT, document, rules).values()]
    if source.wanted == "none":
        marks += _rule_marks(DELIVERED, document, rules).values()  # by the client
    return marks


def _marks_of_part(part: DocumentPart) -> list[str]:
    rules = []
    for excerpt in part.excerpts:
        rules += excerpt.rules
    return list(_rule_marks(DELIVERED, part.document, rules).values())


def _rule_marks(fact: str, document: Document, rules: Iterable[Rule]) -> dict[str, str]:
    """Give a mark for each rule, by its fingerprint.

    It holds for one document. "Never edit this folder" is news again where another document says it.
    """
    prefix = mark_for(document.path) + fact
    return {rule.fingerprint: prefix + rule.fingerprint for rule in rules}


def _file_mark(path: str) -> str:
    return mark_for(f"file {path}")


def _document_mark(document: Document) -> str:
    """A draft is new again once it is agreed."""
    return mark_for(f"document {document.path} {document.status}")


def _named_mark(shown_path: str) -> str:
    """The agent has been told that there was no room for this document."""
    return mark_for(f"named {shown_path}")


def _unreadable_mark(path: str) -> str:
    return mark_for(f"unreadable {path}")
