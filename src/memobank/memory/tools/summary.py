"""The summary of a conversation, which the agent hook keeps as one personal entry."""

import hashlib
import re

from memobank.memory.codebase import Codebase
from memobank.memory.credentials import redact
from memobank.memory.entries.entry import PERSONAL, SUMMARY, Entry
from memobank.memory.entries.layout import entry_path
from memobank.memory.entries.timestamps import date_of, now
from memobank.memory.session import Memory
from memobank.memory.tools.edits import addition, commit_edits, replacement

MAX_PART_CHARACTERS = 6000
ID_DIGITS = 16
HEADING_OF_PART = {
    "compaction": "## Summary at the last compaction",
    "message": "## Last message",
}
PART_HEADING = f"(?m)^({'|'.join(HEADING_OF_PART.values())})$"


def keep_summary(memory: Memory, conversation: str, part: str, text: str) -> None:
    """Set one part of a conversation's summary. Credentials are redacted: nobody is there to be refused."""
    digest = hashlib.sha256(conversation.encode(errors="replace")).hexdigest()
    id = f"summary-{digest[:ID_DIGITS]}"
    text = redact(text.replace("\0", "")).strip()
    text = text[:MAX_PART_CHARACTERS]

    with memory.session(pull=False, writes_to=PERSONAL) as session:
        existing = session.query(lambda index: index.entries.with_id(id))
        if not existing:
            entry = _new_summary(id, _with_part("", part, text), session.user, memory.codebase)
            commit_edits(session, [addition(entry)], activity=None)
            return

        old = existing[0]
        body = _with_part(old.body, part, text)
        if body != old.body:
            commit_edits(session, [replacement(old, old._replace(body=body))], activity=None)


def _with_part(body: str, part: str, text: str) -> str:
    """Replace the text under one heading of a summary, and keep the others."""
    _, *pieces = re.split(PART_HEADING, body)  # a heading, its text, the next heading, and so on
    text_under = {}
    for heading, old_text in zip(pieces[::2], pieces[1::2], strict=True):
        text_under[heading] = old_text.strip()
    text_under[HEADING_OF_PART[part]] = text

    sections = []
    for heading in HEADING_OF_PART.values():
        if heading in text_under:
            sections.append(f"{heading}\n{text_under[heading]}")
    return "\n\n".join(sections)


def _new_summary(id: str, body: str, author: str, codebase: Codebase) -> Entry:
    created = now()
    return Entry(
        id=id,
        kind=SUMMARY,
        title=f"Conversation of {date_of(created)}",
        body=body,
        author=author,
        created=created,
        updated=created,
        scope=PERSONAL,
        path=entry_path(SUMMARY, id),
        project=codebase.name,
        branch=codebase.branch,
    )
