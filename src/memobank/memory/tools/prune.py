"""Deleting old retired entries, summaries and messages. Git's history keeps them."""

from memobank.memory.entries.entry import SUMMARY, Entry
from memobank.memory.entries.timestamps import days_since
from memobank.memory.index.entry_index import EntryIndex
from memobank.memory.replies import EntryPointer, MemoryReply, pointer_to
from memobank.memory.session import Memory
from memobank.memory.store.activity_log import Activity
from memobank.memory.team.messages import delete_messages, read_messages
from memobank.memory.tools.edits import commit_edits, deletion


class PruneReply(MemoryReply):
    entries: list[EntryPointer]
    messages: int
    dry_run: bool


def prune(memory: Memory, days: int, *, dry_run: bool) -> PruneReply:
    """Delete what has not been touched for this many days, whoever wrote it."""
    with memory.session() as session:
        entries = session.query(lambda index: _expired_entries(index, days))
        messages = [message for message in read_messages(session) if days_since(message["created"]) >= days]
        if not dry_run:
            deletions = [deletion(entry) for entry in entries]
            commit_edits(session, deletions, Activity("prune", f"older than {days} days"))
            delete_messages(session, messages)
    return {
        "entries": [pointer_to(entry) for entry in entries],
        "messages": len(messages),
        **session.outcome(),
        "dry_run": dry_run,
    }


def _expired_entries(index: EntryIndex, days: int) -> list[Entry]:
    expired = []
    for entry in index.entries.newest_first():
        can_expire = entry.is_retired or entry.kind == SUMMARY
        if can_expire and days_since(entry.updated) >= days:
            expired.append(entry)
    return expired
