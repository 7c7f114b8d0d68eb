"""The chosen rules as one message, within the client's limit. All of it is pure.

The message is worded as facts about the files: an agent may distrust orders that come from a hook.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.findings import State
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Document
from memobank.documents.rules.rule import RuleSection
from memobank.hook.limit import PARAGRAPH_BREAK, MessageLimit

if TYPE_CHECKING:
    from memobank.context.choose import Excerpt

NAME_SEPARATOR = ", "

MAX_TITLE_CHARACTERS = 200
FILES_ROOM = 150
LEFT_OUT_ROOM = 300
UNREADABLE_ROOM = 100
CLOSING_ROOM = 380  # for the opening words, the meanings of the labels, the note on a denial and a count

IN_PART = "in part"
DRAFT = "a draft"
LABEL_MEANINGS = {
    IN_PART: "its file has more rules",
    DRAFT: "not yet agreed",
    "stale": "its code has changed since it was last reviewed",
    "broken": "it cites something that is gone",
    "unknown": "its freshness could not be checked",
}
LONGEST_STATE: State = "unknown"


class MessageCosts(NamedTuple):
    """What things cost in a message, for the chooser."""

    limit: MessageLimit
    shown: Callable[[str], str]

    def of_text(self, text: str) -> int:
        return self.limit.size_of(text)

    def of_document(self, document: Document) -> int:
        labels = _labels(document, LONGEST_STATE, is_whole=False)
        return self.of_text(_document_heading(document, self.shown(document.path), labels) + PARAGRAPH_BREAK)

    def of_section(self, document: Document, section: RuleSection) -> int:
        return self.of_text(_section_heading(document, section) + PARAGRAPH_BREAK)


class DocumentPart(NamedTuple):
    """What a message shows of one document."""

    document: Document
    path: str  # as it is shown
    excerpts: list["Excerpt"]
    is_whole: bool


class HookMessage(NamedTuple):
    """What the hook has to say about some files. All paths are as they are shown."""

    limit: MessageLimit
    files: Sequence[str]
    parts: Sequence[DocumentPart]
    states: Mapping[str, State]  # by the document's full path; one that is not known yet is missing
    left_out: Sequence[str]  # the documents of which no rule is shown
    unreadable: Sequence[str]
    notes: Sequence[str] = ()  # whole sentences
    reminders: str = ""


def render(message: HookMessage, *, is_denial: bool = False) -> str:
    """Write a message. It is empty if there is nothing to say."""
    files = name_list(message.files, FILES_ROOM, message.limit)
    paragraphs = []
    if message.parts:
        paragraphs.append(f"The team's documents that govern {files} say the following.")

    used_labels = set()
    for part in message.parts:
        labels = _labels(part.document, message.states.get(part.document.path), part.is_whole)
        used_labels.update(labels)
        paragraphs.append(_document_heading(part.document, part.path, labels))
        paragraphs += _section_paragraphs(part)

    meanings = [f'"{label}": {meaning}.' for label, meaning in LABEL_MEANINGS.items() if label in used_labels]
    if meanings:
        paragraphs.append(" ".join(meanings))
    if message.left_out:
        names = name_list(message.left_out, LEFT_OUT_ROOM, message.limit)
        paragraphs.append(f"These are not shown, and govern {_it_or(files, message)} too: {names}.")
    if message.unreadable:
        names = name_list(message.unreadable, UNREADABLE_ROOM, message.limit)
        paragraphs.append(f"Rules may be missing, since these cannot be read: {names}.")
    paragraphs += filter(None, [*message.notes, message.reminders])
    if is_denial:
        paragraphs.append("The edit was held back once so that these could be read. A retry goes through.")
    return paths.printable(PARAGRAPH_BREAK.join(paragraphs))


def room_for_rules(
    limit: MessageLimit, files: Sequence[str], unreadable: Sequence[str], notes: Sequence[str] = ()
) -> int:
    """How much of a message is left for the documents, after its opening and closing lines."""
    frame = HookMessage(limit, files, parts=[], states={}, left_out=[""], unreadable=unreadable, notes=notes)
    return limit.characters - limit.size_of(render(frame)) - LEFT_OUT_ROOM - CLOSING_ROOM


def names_that_fit(names: Sequence[str], room: int, limit: MessageLimit) -> list[str]:
    """List the first names that fit."""
    listed: list[str] = []
    for name in names:
        room -= limit.size_of(one_line(name) + NAME_SEPARATOR)
        if room < 0:
            break
        listed.append(name)
    return listed


def _it_or(files: str, message: HookMessage) -> str:
    """The files are named once in a message."""
    if not message.parts:
        return files
    return "it" if len(message.files) == 1 else "them"


def _labels(document: Document, state: State | None, is_whole: bool) -> list[str]:
    labels: list[str] = []
    if document.status == "draft":
        labels.append(DRAFT)
    if state and (state != "fresh" or not document.is_rule_file):  # few rule files are ever reviewed
        labels.append(state)
    if not is_whole:
        labels.append(IN_PART)
    return labels


def _document_heading(document: Document, path: str, labels: list[str]) -> str:
    if document.title == paths.name(path):  # it has no title of its own
        return f"# {one_line(path)}" + "".join(f" ({label})" for label in labels)
    title = one_line(document.title[:MAX_TITLE_CHARACTERS])
    return f"# {title} ({', '.join([one_line(path), *labels])})"


def _section_paragraphs(part: DocumentPart) -> list[str]:
    """Text with no heading goes first. Further down, it would pass for a part of the section above it."""
    without_heading = []
    with_heading = []
    for excerpt in part.excerpts:
        heading = _section_heading(part.document, excerpt.section)
        if excerpt.text.strip("# ") == part.document.title[:MAX_TITLE_CHARACTERS]:
            continue  # the document's heading says it
        if excerpt.is_only_heading:
            with_heading.append(excerpt.text)
        elif heading:
            with_heading.append(heading + excerpt.text)
        else:
            without_heading.append(excerpt.text)
    return without_heading + with_heading


def _section_heading(document: Document, section: RuleSection) -> str:
    if section.is_bare or section.name == document.title:
        return ""
    return f"## {one_line(section.name)}\n"


def name_list(names: Sequence[str], room: int, limit: MessageLimit) -> str:
    """List the first names that fit, and count the rest."""
    listed = [one_line(name) for name in names_that_fit(names, room, limit)]
    unlisted = len(names) - len(listed)
    if unlisted:
        listed.append(f"{unlisted} more")
    return NAME_SEPARATOR.join(listed)
