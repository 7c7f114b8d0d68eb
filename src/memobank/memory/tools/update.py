"""Changing and deleting an entry."""

from collections.abc import Sequence

from memobank.memory.codebase import Codebase
from memobank.memory.entries.entry import FACT, STATUSES, SUPERSEDED, VERIFIED, Entry
from memobank.memory.entries.timestamps import now
from memobank.memory.inputs import checked_fact, checked_line, checked_list, checked_text
from memobank.memory.linked_files import current_blobs
from memobank.memory.replies import MemoryReply
from memobank.memory.session import Memory
from memobank.memory.store.activity_log import Activity
from memobank.memory.tools.edits import commit_edits, deletion, replacement, require_may_supersede
from memobank.support.errors import MemobankError, require_one_of


class UpdateReply(MemoryReply):
    id: str  # a fact gets a new one when its text changes
    status: str


class DeleteReply(MemoryReply):
    id: str
    deleted: bool


def update(
    memory: Memory,
    id: str,
    *,
    status: str = "",
    title: str = "",
    body: str = "",
    tags: Sequence[str] | None = None,
    superseded_by: str = "",
) -> UpdateReply:
    """Change the parts of an entry that are given. The others stay."""
    if not (status or title or body or superseded_by) and tags is None:
        raise MemobankError("there is nothing to change; give a status, title, body, tags or superseded_by")
    status = _checked_status(id, status, superseded_by)
    title = checked_line(title, "title")
    body = checked_text(body, "body")

    with memory.session() as session:
        old = session.find(id)
        if superseded_by:
            require_may_supersede(old, session.find(superseded_by))

        new = old
        if tags is not None:
            new = new._replace(tags=checked_list(tags, "tags"))
        if title or body:
            new = _with_text(new, title, body)
        if status:
            new = _with_status(new, status, superseded_by, memory.codebase)
            activity = Activity("lifecycle", f"marked {status}: {new.title}")
        else:
            activity = Activity("edit", new.title)
        commit_edits(session, [replacement(old, new)], activity)
    return {"id": new.id, "status": new.status, **session.outcome()}


def delete(memory: Memory, id: str) -> DeleteReply:
    with memory.session() as session:
        entry = session.find(id)
        commit_edits(session, [deletion(entry)], Activity("delete", entry.title))
    return {"id": entry.id, "deleted": True, **session.outcome()}


def _checked_status(id: str, status: str, superseded_by: str) -> str:
    """The new status, which a successor implies. It is empty if the status stays."""
    if status:
        require_one_of("status", status, STATUSES)
    if not superseded_by:
        return status
    if status not in ("", SUPERSEDED) or superseded_by == id:
        raise MemobankError("superseded_by takes another entry's id, and goes with the status superseded")
    return SUPERSEDED


def _with_text(entry: Entry, title: str, body: str) -> Entry:
    if entry.kind == FACT:  # its title is its body, so either replaces both
        return checked_fact(entry._replace(title=title, body=body))
    return entry._replace(title=title or entry.title, body=body or entry.body)


def _with_status(entry: Entry, status: str, superseded_by: str, codebase: Codebase) -> Entry:
    if status == SUPERSEDED:
        return entry._replace(status=status, superseded_by=superseded_by or entry.superseded_by)

    entry = entry._replace(status=status, superseded_by="")
    if status == VERIFIED:
        entry = entry._replace(verified=now())
        if codebase.sees(entry):  # another project's files are not here
            entry = entry._replace(blobs=current_blobs(codebase, entry.files))
    return entry
