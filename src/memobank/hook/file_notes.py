"""The entries that come with a file. This is loaded only with `--memory`.

They are found before the rules are chosen, so that the rules leave room for them.
"""

from collections.abc import Sequence

from memobank.base import paths
from memobank.base.text import one_line
from memobank.documents.document import Document
from memobank.git.repo import find_top, superprojects
from memobank.hook.conversation import Conversation, mark_for
from memobank.hook.limit import PARAGRAPH_BREAK, MessageLimit, join_paragraphs
from memobank.hook.message import name_list
from memobank.memory import NOTICE
from memobank.memory.briefing import FileNote, notes_for
from memobank.memory.session import Memory

NOTES_HEADING = f"The team's memory has these entries about the file. {NOTICE}"
NOT_SHOWN = "\nThese are not shown, and memory_get or `memobank memory why FILE` has them: {names}."
MOST_OF_A_MESSAGE = 1 / 3  # if the rules need the rest
NAMES_ROOM = 500


def undelivered_notes(root: str, files: Sequence[str], conversation: Conversation) -> list[FileNote]:
    """A file in a submodule has the entries of the submodule, and of each repository around it."""
    submodules = {find_top(paths.parent(file)) or root for file in files}
    inner = sorted(top for top in submodules - {root} if paths.is_within(top, root))
    notes: dict[str, FileNote] = {}
    for folder in [*superprojects(root), root, *inner]:
        memory = Memory(folder, may_push=False)
        inside = [file for file in files if paths.is_within(file, memory.worktree.root)]
        notes |= {note.version: note for note in notes_for(memory, inside)}

    new = [note for note in notes.values() if _shown_mark(note) not in conversation.marks]
    return [note for note in new if note.text or _named_mark(note) not in conversation.marks]


def room_for(notes: Sequence[FileNote], limit: MessageLimit) -> int:
    """How much of a message the rules must leave."""
    if not notes:
        return 0
    whole = PARAGRAPH_BREAK + _render([note for note in notes if note.text], notes, limit)
    return min(limit.size_of(whole), int(limit.characters * MOST_OF_A_MESSAGE))


def add_notes(
    text: str,
    limit: MessageLimit,
    notes: Sequence[FileNote],
    governing: Sequence[Document],
    conversation: Conversation,
) -> str:
    """Add to a message the notes that fit, and name the others. Skip one that became an active spec."""
    agreed = {document.id for document in governing if document.status == "active"}
    replaced = [note for note in notes if note.promoted_to in agreed]
    notes = [note for note in notes if note not in replaced]

    room = limit.without(text)
    shown: list[FileNote] = []
    for note in notes:
        others = [other for other in notes if other != note and other not in shown] if note.text else []
        if note.text and room.size_of(_render([*shown, note], others, limit)) <= room.characters:
            shown.append(note)
    named = [note for note in notes if note not in shown]
    if room.size_of(_render(shown, named, limit)) > room.characters:
        named = []  # they come with the next read

    ours = conversation.claim([*map(_shown_mark, [*shown, *replaced]), *map(_named_mark, named)])
    shown = [note for note in shown if _shown_mark(note) in ours]
    named = [note for note in named if _named_mark(note) in ours]
    if not shown and not named:
        return text
    return join_paragraphs(text, _render(shown, named, limit))


def _render(shown: Sequence[FileNote], named: Sequence[FileNote], limit: MessageLimit) -> str:
    text = "\n".join([NOTES_HEADING, *(one_line(note.text) for note in shown)])
    if named:
        text += NOT_SHOWN.format(names=name_list([note.name for note in named], NAMES_ROOM, limit))
    return text


def _shown_mark(note: FileNote) -> str:
    return mark_for(f"memory {note.version}")


def _named_mark(note: FileNote) -> str:
    return mark_for(f"named memory {note.version}")
