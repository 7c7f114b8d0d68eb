"""What memory tells a running conversation: messages, changes to what it was told, and entries that fit.

This runs at every prompt and tool call with `--memory`, so it reads only memory's snapshot.
"""

import json
import time
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.hook import pull
from memobank.hook.conversation import Conversation, mark_for
from memobank.hook.event import HookEvent
from memobank.hook.limit import MessageLimit, join_paragraphs
from memobank.memory import NOTICE
from memobank.memory.fit import fitting_notes, passages_of_failure, passages_of_prompt
from memobank.memory.snapshot import Mail, Note, Snapshot, View, labelled_line, with_snapshot

if TYPE_CHECKING:
    from memobank.memory.briefing import BriefingPart

HEADING = f"From memory. {NOTICE}"
MOST_MESSAGES = 5
MESSAGE_CHARACTERS = 1000
MOST_BEFORE_BRIEFING = 1500  # characters of other text in the same reply
TOLD = "told:"
BRIEFED = "briefed:"
GONE = ""  # the state of an entry that is retired or deleted


class Told(NamedTuple):
    """What a conversation last heard of an entry."""

    at: int
    id: str
    title: str
    state: str  # the entry's mark then, or GONE

    @classmethod
    def of(cls, note: Note) -> "Told":
        return cls(time.time_ns(), note.id, note.title, GONE if note.is_retired else note.mark)

    @property
    def mark(self) -> str:
        return TOLD + json.dumps(self).encode().hex()


class Item(NamedTuple):
    """Something to say. With no text, it is only recorded."""

    text: str
    mark: str  # whoever claims this says it
    more_marks: Sequence[str] = ()
    note: Note | None = None  # if the text is this entry's line


def recall(event: HookEvent, said: str) -> str:
    """Give what to add to a reply that already holds `said`."""
    conversation = Conversation(event.session, event.conversation)
    late = _late_briefing(event, conversation, said)
    said = join_paragraphs(said, late)
    conversation = Conversation(event.session, event.conversation)  # with the marks of that briefing

    def gather(view: View) -> tuple[list[Item], bool]:
        items: list[Item] = []
        if event.session:  # else the same news would come at every call
            items += _messages(view.snapshot.unread, conversation)
            items += _changes(view, conversation, said)
        if event.prompt:
            items += map(_entry_item, fitting_notes(view, passages_of_prompt(event.prompt)))
        elif event.failure:
            items += map(
                _entry_item, fitting_notes(view, passages_of_failure(event.failure), are_errors=True)
            )
        return items, view.snapshot.has_remote

    items, has_remote = with_snapshot(event.project_folder, gather)
    if has_remote:
        pause = pull.PAUSE_AT_TOOL_SECONDS if event.tool else pull.PAUSE_AT_PROMPT_SECONDS
        pull.start_pull_if_due(event.project_folder, pause)
    items = [
        item._replace(text=labelled_line(event.project_folder, item.note)) if item.note else item
        for item in items
        if item.mark not in conversation.marks
    ]
    text = _deliver(items, conversation, event.limit.without(said))
    return join_paragraphs(late, text)


def give_briefing(
    event: HookEvent, parts: Sequence["BriefingPart"], limit: MessageLimit, read_at: float
) -> str:
    """Give a briefing's text, record what that tells, and start the pull that it did not wait for."""
    ends = accumulate(len(part.text) + 1 for part in parts)
    whole = [part for part, end in zip(parts, ends, strict=True) if end - 1 <= limit.characters]

    def gather(view: View) -> tuple[list[str], bool]:
        told_mail = {part.mail for part in whole}
        marks = [
            _mark_of_mail(mail) for mail in view.snapshot.unread if (mail.sender, mail.text) in told_mail
        ]
        for note in filter(None, (view.snapshot.with_id(part.entry_id) for part in whole)):
            marks.append(Told.of(note).mark)
            if note.kind in ("fact", "handoff"):  # of other entries it gives only the title
                marks.append(note.mark)
        return marks, view.snapshot.has_remote

    marks, has_remote = with_snapshot(event.project_folder, gather)
    marks += [*map(_mark_of_part, whole), f"{BRIEFED}{read_at}"]
    Conversation(event.session, event.conversation).record(marks)
    if has_remote:
        pull.start_pull_if_due(event.project_folder, pull.PAUSE_AT_PROMPT_SECONDS)
    return "\n".join(part.text for part in parts)[: limit.characters]


def _late_briefing(event: HookEvent, conversation: Conversation, said: str) -> str:
    """Give what the briefing missed because it did not wait for the background pull."""
    times = [float(mark.removeprefix(BRIEFED)) for mark in conversation.marks if mark.startswith(BRIEFED)]
    if len(times) != 1 or not 0 < pull.last_pull().brought_news - times[0] < pull.LONGEST_PULL_SECONDS:
        return ""
    # A briefing notes which hand-offs it has shown, so it is made only when it can be given.
    if len(said) > MOST_BEFORE_BRIEFING or not conversation.claim([mark_for("late briefing")]):
        return ""

    from memobank.hook.remember import briefing_for

    read_at = time.time()
    parts = briefing_for(event)
    new = [part for part in parts[1:] if _mark_of_part(part) not in conversation.marks]
    return give_briefing(event, [parts[0], *new] if new else [], event.limit.without(said), read_at)


def _messages(unread: Sequence[Mail], conversation: Conversation) -> Iterator[Item]:
    """They stay unread, since the user may have other conversations that they are meant for."""
    new = [mail for mail in unread if _mark_of_mail(mail) not in conversation.marks]
    for mail in new[-MOST_MESSAGES:]:
        cut = " [msg_read has the rest]" if len(mail.text) > MESSAGE_CHARACTERS else ""
        line = f"- Unread mail from {mail.sender}: {' '.join(mail.text[:MESSAGE_CHARACTERS].split())}{cut}"
        yield Item(one_line(line), _mark_of_mail(mail))
    if older := [_mark_of_mail(mail) for mail in new[:-MOST_MESSAGES]]:
        yield Item(f"- Older unread mail, which msg_read gives: {len(older)}", older[0], older[1:])


def _changes(view: View, conversation: Conversation, said: str) -> Iterator[Item]:
    """Corrections and retirements of the entries that this conversation was told."""
    records = [mark.removeprefix(TOLD) for mark in conversation.marks if mark.startswith(TOLD)]
    told = {each.id: each for each in sorted(Told(*json.loads(bytes.fromhex(record))) for record in records)}
    for note in view.snapshot.with_marks(conversation.marks):
        if note.id not in told:  # it came with a file
            told[note.id] = Told.of(note)._replace(state=note.mark)
            yield Item("", told[note.id].mark)

    for old in told.values():
        now = view.snapshot.with_id(old.id)
        new = Told.of(now) if now else old._replace(at=time.time_ns(), state=GONE)
        if new.state == old.state or (not now and view.snapshot.is_partial):
            continue
        news = mark_for(f"news of {old.mark}")
        name = one_line(f'"{old.title}" ({old.id})')
        if now and not now.is_retired:
            wording = "" if now.title in said and now.id in said else f" It now says:\n{now.line}"
            yield Item(f"- {name} was corrected.{wording}", news, [new.mark, now.mark])
            continue

        if not now and (moved := _fact_with_title(view, old.title)):  # it has a new id in the other store
            yield Item("", news, [new.mark, moved.mark, Told.of(moved).mark])
            continue

        successor = _successor(now, view.snapshot) if now else None
        what = f"superseded by {one_line(successor.id)}" if successor else "retired" if now else "withdrawn"
        yield Item(f"- {name} was {what}. Do not rely on it.", news, [new.mark])
        if successor:
            yield _entry_item(successor)
        elif not now:  # a fact that is reworded gets another id
            yield from (_entry_item(note) for note in fitting_notes(view, [old.title]) if note.kind == "fact")


def _fact_with_title(view: View, title: str) -> Note | None:
    facts = (note for note in view.snapshot.all_notes() if note.kind == "fact" and note.title == title)
    return next((fact for fact in facts if not fact.is_retired and view.projects.is_seen[fact.project]), None)


def _successor(note: Note, snapshot: Snapshot) -> Note | None:
    passed = set()
    while note.is_retired and note.id not in passed:
        passed.add(note.id)
        note = snapshot.with_id(note.superseded_by) or note
    return None if note.is_retired else note


def _entry_item(note: Note) -> Item:
    return Item(note.line, note.mark, [Told.of(note).mark], note)


def _deliver(items: Sequence[Item], conversation: Conversation, limit: MessageLimit) -> str:
    """What does not fit is not marked, so it can come later."""
    text = HEADING
    for item in items:
        longer = f"{text}\n{item.text}" if item.text else text
        fits = not item.text or limit.size_of(longer) <= limit.characters
        if fits and conversation.claim([item.mark]):
            conversation.record(item.more_marks)
            text = longer
    return "" if text == HEADING else text


def _mark_of_mail(mail: Mail) -> str:
    return mark_for(f"mail {mail.id}")


def _mark_of_part(part: "BriefingPart") -> str:
    return mark_for(f"briefing part {part.text}")
