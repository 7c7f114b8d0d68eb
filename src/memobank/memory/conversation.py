"""What the agent hook does with memory: brief an agent, warn it about a file, and keep a summary."""

import hashlib
import re
from typing import NamedTuple

from memobank.memory.editing import apply
from memobank.memory.entries import FOLDERS, Entry, now
from memobank.memory.secrets import redact
from memobank.memory.session import Memory
from memobank.memory.shelf import Shelf

WARNING_KINDS = ("gotcha", "decision")
ENTRIES_PER_FILE = 10
NOTE_CHARS = 600
SUMMARY_CHARS = 6000
HEADINGS = {"compaction": "## Summary at the last compaction", "message": "## Last message"}


class FileNote(NamedTuple):
    id: str
    text: str


def notes_for(memory: Memory, files: list[str]) -> list[FileNote]:
    """It runs at every read, so it asks nothing of the network."""
    code = memory.code

    def find(shelf: Shelf) -> list[FileNote]:
        linked = {entry.id: entry for path in files for entry in shelf.linking(code.name_of(path))}.values()
        entries = [e for e in linked if code.sees(e) and e.kind in WARNING_KINDS and e.status != "superseded"]
        entries = entries[:ENTRIES_PER_FILE]
        changed = code.changed_files(entries, shelf.cache)
        return [FileNote(entry.id, _note(entry, bool(changed.get(entry.id)))) for entry in entries]

    with memory.session(pull=False) as session:
        return session.shelf(find) if session.stores else []


def keep_summary(memory: Memory, conversation: str, part: str, text: str) -> None:
    """One personal entry for each conversation, with a part for each of `HEADINGS`."""
    id = f"summary-{hashlib.sha256(conversation.encode(errors='replace')).hexdigest()[:16]}"
    text = redact(text.replace("\0", "")).strip()[:SUMMARY_CHARS]
    with memory.session(pull=False, writes_to="personal") as session:
        old = next(iter(session.shelf(lambda shelf: shelf.with_id(id))), None)
        pieces = re.split(f"(?m)^({'|'.join(HEADINGS.values())})$", old.body if old else "")
        parts = dict(zip(pieces[1::2], map(str.strip, pieces[2::2]), strict=True)) | {HEADINGS[part]: text}
        body = "\n\n".join(
            f"{heading}\n{parts[heading]}" for heading in HEADINGS.values() if heading in parts
        )
        title, name = f"Conversation of {now()[:10]}", f"{FOLDERS['summary']}/{id}.md"
        new = Entry(id, "summary", title, body, session.user, now(), now(), "personal", name)
        new = (
            old._replace(body=body)
            if old
            else new._replace(project=memory.code.name, branch=memory.code.branch)
        )
        if new != old:
            apply(session, [(old, new)], "", "")


def _note(entry: Entry, code_changed: bool) -> str:
    label = ", ".join([entry.author, entry.status, *["its code has changed since"] * code_changed, entry.id])
    body = " ".join(entry.body.split())
    return f"- {entry.kind}: {entry.title} ({label}): {body[:NOTE_CHARS]}{'…' * (len(body) > NOTE_CHARS)}"
