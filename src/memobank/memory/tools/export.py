"""All entries as records, which `importing.py` reads back."""

from memobank.memory.entries.entry import SCOPES
from memobank.memory.replies import EntryRecord, MemoryReply, entry_record
from memobank.memory.session import Memory
from memobank.support.errors import require_one_of


class ExportedEntry(EntryRecord):
    blobs: dict[str, str]


class ExportReply(MemoryReply):
    records: list[ExportedEntry]  # oldest first


def export_entries(memory: Memory, scope: str) -> ExportReply:
    """Give the entries of one scope, or with no scope those of both."""
    if scope:
        require_one_of("scope", scope, SCOPES)
    with memory.session() as session:
        entries = session.query(lambda index: list(index.entries.newest_first()))

    records: list[ExportedEntry] = []
    for entry in reversed(entries):
        if not scope or entry.scope == scope:
            records.append({**entry_record(entry), "blobs": dict(entry.blobs)})
    return {"records": records, **session.outcome()}
