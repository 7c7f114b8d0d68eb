"""What the agent hook tells an agent about a file that it opens."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.memory.codebase import Codebase
from memobank.memory.entries.entry import SUPERSEDED, Entry
from memobank.memory.index.entry_index import EntryIndex
from memobank.memory.inputs import single_spaced
from memobank.memory.linked_files import changed_files
from memobank.memory.session import Memory
from memobank.support.text import one_line

DELIVERED_KINDS = ("gotcha", "decision")
MAX_NOTES = 10
MAX_BODY_CHARACTERS = 600


class FileNote(NamedTuple):
    """An entry about a file, as one line."""

    id: str
    text: str


def notes_for(memory: Memory, files: Sequence[str]) -> list[FileNote]:
    """The notes about these files. It runs at every read of a file, so it never uses the network."""
    with memory.session(pull=False) as session:
        if not session.stores:
            return []
        return session.query(lambda index: _find_notes(index, files, memory.codebase))


def _find_notes(index: EntryIndex, files: Sequence[str], codebase: Codebase) -> list[FileNote]:
    by_id = {}
    for file in files:
        for entry in index.entries.about(codebase.name_of(file)):
            if codebase.sees(entry) and entry.kind in DELIVERED_KINDS and entry.status != SUPERSEDED:
                by_id[entry.id] = entry

    entries = list(by_id.values())[:MAX_NOTES]
    changed = changed_files(codebase, entries, index.cache)
    return [_as_note(entry, code_changed=bool(changed.get(entry.id))) for entry in entries]


def _as_note(entry: Entry, *, code_changed: bool) -> FileNote:
    labels = [entry.author, entry.status]
    if code_changed:
        labels.append("its code has changed since")
    labels.append(entry.id)

    body = single_spaced(entry.body)
    if len(body) > MAX_BODY_CHARACTERS:
        body = body[:MAX_BODY_CHARACTERS] + "…"

    heading = one_line(f"{entry.kind}: {entry.title} ({', '.join(labels)})")
    return FileNote(entry.id, f"- {heading}: {body}")
