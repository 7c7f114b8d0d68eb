"""The rules for some files as one message, within the client's limit. All of it is pure.

The message is worded as facts about the files: an agent may distrust orders that come from a hook.
"""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.support import paths
from memobank.support.text import count_tokens, one_line

PARAGRAPH_BREAK = "\n\n"
NAME_SEPARATOR = ", "
SEPARATOR_SIZE = 2  # of either

MAX_TITLE_CHARACTERS = 200
HEADING_ROOM = 140  # for the longest freshness, and for saying that a document was cut short
FRAME_ROOM = 1000  # for the opening and closing lines, with the lists of names in them
FILES_ROOM = 150
LEFT_OUT_ROOM = 300
UNREADABLE_ROOM = 100

FRESHNESS_WORDS = {
    "fresh": "fresh",
    "stale": "stale: its code has changed since it was last reviewed",
    "broken": "broken: it cites something that is gone",
    "expired": "expired",
    "unknown": "freshness unknown",
}


class MessageLimit(NamedTuple):
    """How long a message a client takes."""

    characters: int
    tokens: int | None = None

    def size_of(self, text: str) -> int:
        """How much of `characters` a text uses up. If it uses a larger share of `tokens`, that counts."""
        size = len(text.encode("utf-16-le", errors="replace")) // 2  # as JavaScript counts characters
        if self.tokens is None:
            return size
        share_of_tokens = count_tokens(text) * self.characters // self.tokens
        return max(size, share_of_tokens)


class DocumentRules(NamedTuple):
    """One document's part of a message."""

    path: str  # as it is shown
    title: str
    sections: list[str]
    mark: str  # stands for these rules in a `Conversation`
    is_draft: bool = False
    freshness: str = "unknown"


class HookMessage(NamedTuple):
    """What the hook has to say about some files. All paths are as they are shown."""

    limit: MessageLimit
    files: Sequence[str]
    documents: Sequence[DocumentRules]
    left_out: Sequence[str]  # the documents that did not fit
    spare_room: int
    unreadable: Sequence[str] = ()


def pack(files: Sequence[str], documents: Sequence[DocumentRules], limit: MessageLimit) -> HookMessage:
    """Fill a message with whole documents, in their order.

    A document that does not fit waits for the next message. One that is too long for any message gives
    the sections that fit, but only when it comes first.
    """
    room = limit.characters - FRAME_ROOM
    packed: list[DocumentRules] = []
    left_out = []
    for document in documents:
        size = _document_size(document, limit)
        if size <= room:
            packed.append(document)
            room -= size
            continue

        sections = []
        if not packed:
            sections = _sections_that_fit(document, room, limit)
        if sections:
            room -= _document_size(document._replace(sections=sections), limit)
            packed.append(_cut_short(document, sections))
        else:
            left_out.append(document.path)
    return HookMessage(limit, files, packed, left_out, spare_room=room)


def render(message: HookMessage, *, is_denial: bool = False) -> str:
    """Write a message. It is empty if there is nothing to say."""
    files = _name_list(message.files, FILES_ROOM, message.limit)
    paragraphs = []
    if message.documents:
        paragraphs.append(f"The team's documents that govern {files} say the following.")
    for document in message.documents:
        paragraphs.append(_heading(document))
        paragraphs += document.sections
    if message.left_out:
        names = _name_list(message.left_out, LEFT_OUT_ROOM + message.spare_room, message.limit)
        paragraphs.append(f"Too long to show here, and governing {files}: {names}.")
    if message.unreadable:
        names = _name_list(message.unreadable, UNREADABLE_ROOM, message.limit)
        paragraphs.append(f"Rules may be missing, since these cannot be read: {names}.")
    if is_denial:
        paragraphs.append("The edit was held back once so that these could be read. A retry goes through.")
    return paths.printable(PARAGRAPH_BREAK.join(paragraphs))


def _document_size(document: DocumentRules, limit: MessageLimit) -> int:
    size = _heading_size(document, limit)
    for section in document.sections:
        size += limit.size_of(section) + SEPARATOR_SIZE
    return size


def _heading_size(document: DocumentRules, limit: MessageLimit) -> int:
    path = one_line(document.path)
    names = _title(document) + path + path  # a document that is cut short names its path again
    return limit.size_of(names) + SEPARATOR_SIZE + HEADING_ROOM


def _sections_that_fit(document: DocumentRules, room: int, limit: MessageLimit) -> list[str]:
    room -= _heading_size(document, limit)
    kept = []
    for section in document.sections:
        size = limit.size_of(section) + SEPARATOR_SIZE
        if size <= room:
            kept.append(section)
            room -= size
    return kept


def _cut_short(document: DocumentRules, sections: list[str]) -> DocumentRules:
    notice = f"Its other sections are too long to show here; they are in {one_line(document.path)}."
    return document._replace(sections=[*sections, notice])


def _heading(document: DocumentRules) -> str:
    labels = [one_line(document.path)]
    if document.is_draft:
        labels.append("a draft")
    labels.append(FRESHNESS_WORDS[document.freshness])
    return f"# {_title(document)} ({', '.join(labels)})"


def _title(document: DocumentRules) -> str:
    return one_line(document.title[:MAX_TITLE_CHARACTERS])


def _name_list(names: Sequence[str], room: int, limit: MessageLimit) -> str:
    """List the first names that fit, and count the rest."""
    listed = []
    for name in map(one_line, names):
        room -= limit.size_of(name)
        if room < 0:
            break
        listed.append(name)
        room -= SEPARATOR_SIZE

    unlisted = len(names) - len(listed)
    if unlisted:
        listed.append(f"{unlisted} more")
    return NAME_SEPARATOR.join(listed)
