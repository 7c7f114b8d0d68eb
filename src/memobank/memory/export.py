"""Exporting entries as JSON Lines, and importing such a file."""

import re
from collections.abc import Mapping, Sequence

from memobank.base.errors import MemobankError, located, require_one_of
from memobank.base.text import one_line, read_text
from memobank.memory.edits import addition, commit_edits, in_known_topic
from memobank.memory.entry import (
    FACT,
    KINDS,
    PERSONAL,
    SCOPES,
    STATUSES,
    UNVERIFIED,
    Entry,
    entry_path,
    new_id,
    now,
    parse_timestamp,
    topic_path,
)
from memobank.memory.index import EntryIndex
from memobank.memory.inputs import checked_fact, checked_line, checked_list, checked_text
from memobank.memory.session import EntryRecord, Memory, MemoryReply, Session, entry_record
from memobank.memory.store.activity import Activity
from memobank.memory.store.repository import json_object
from memobank.memory.store.user_stores import UserStores

SAFE_ID = r"\w[\w.-]{0,99}"  # it becomes a file name


class ExportedEntry(EntryRecord):
    blobs: dict[str, str]


class ExportReply(MemoryReply):
    records: list[ExportedEntry]  # oldest first


def export_entries(memory: Memory, scope: str) -> ExportReply:
    """Give the entries of one scope, or with no scope those of both."""
    if scope:
        require_one_of("scope", scope, SCOPES)
    with memory.session() as session:
        entries = session.newest_first()

    records: list[ExportedEntry] = []
    for entry in reversed(entries):
        if not scope or entry.scope == scope:
            records.append({**entry_record(entry), "blobs": dict(entry.blobs)})
    return {"records": records, **session.outcome()}


class ImportReply(MemoryReply):
    imported: int
    skipped: int


class _ImportedRecord:
    """One line of the file. Its values are checked as they are read, and a missing one is empty."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values

    def text(self, key: str) -> str:
        value = self._values.get(key) or ""
        if not isinstance(value, str):
            raise _wrong_type(key, "text")
        return value

    def line(self, key: str, *, required: bool = False) -> str:
        return checked_line(self.text(key), key, required=required)

    def timestamp(self, key: str) -> str:
        return parse_timestamp(self.text(key))

    def lines(self, key: str) -> tuple[str, ...]:
        items = self._values.get(key) or []
        if not isinstance(items, list):
            raise _wrong_type(key, "a list")
        return checked_list((str(item) for item in items), key)

    def blobs(self, files: Sequence[str]) -> dict[str, str]:
        blobs = self._values.get("blobs") or {}
        if not isinstance(blobs, dict):
            raise _wrong_type("blobs", "a mapping")
        return {name: checked_line(str(blob), "blob") for name, blob in blobs.items() if name in files}


def import_entries(memory: Memory, file: str, scope: str) -> ImportReply:
    """Import all of a file, or nothing if a line is bad. Entries that are there already are skipped.

    Unless a scope is given, a personal entry stays personal.
    """
    stores = memory.user_stores()
    entries = _read_entries(file, stores, scope)

    # `writes_to` takes one store. In case we write to both, open the personal one here, which creates it.
    scopes = [name for name in SCOPES if any(entry.scope == name for entry in entries)]
    if PERSONAL in scopes:
        stores.open(PERSONAL)

    with memory.session(writes_to=scopes[-1] if scopes else None) as session:
        new_entries = session.query(lambda index: _new_among(entries, index, session))
        additions = [addition(entry) for entry in new_entries]
        commit_edits(session, additions, Activity("import", f"{len(new_entries)} entries"))
    return {
        "imported": len(new_entries),
        "skipped": len(entries) - len(new_entries),
        **session.outcome(),
    }


def _read_entries(file: str, stores: UserStores, scope: str) -> list[Entry]:
    entries = []
    for number, line in enumerate(read_text(file).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            entries.append(_as_entry(_parse_line(line), stores, scope))
        except MemobankError as error:
            refusal = MemobankError(f"{error}. Nothing was imported", line=number)
            raise located(one_line(file), refusal) from None
    return entries


def _parse_line(line: str) -> _ImportedRecord:
    values = json_object(line.encode())
    if values is None:
        raise MemobankError("not a JSON object; give one entry a line")
    return _ImportedRecord(values)


def _as_entry(record: _ImportedRecord, stores: UserStores, scope: str) -> Entry:
    kind = require_one_of("kind", record.text("kind") or record.text("type"), KINDS)
    title = record.line("title", required=True)
    id = record.line("id") or new_id(stores.user)
    if not re.fullmatch(SAFE_ID, id):
        raise MemobankError(f"the id {id!r} is not a file name; use letters, digits, `-`, `.` and `_`")
    if not scope and record.text("scope") == PERSONAL:
        scope = PERSONAL

    created = record.timestamp("created") or now()
    files = record.lines("files")
    entry = Entry(
        id=id,
        kind=kind,
        title=title,
        body=checked_text(record.text("body"), "body"),
        author=record.line("author") or stores.user,
        created=created,
        updated=record.timestamp("updated") or created,
        scope=stores.choose_scope(scope),
        path=topic_path(record.line("path")) if kind == FACT else entry_path(kind, id),
        status=require_one_of("status", record.text("status") or UNVERIFIED, STATUSES),
        tags=record.lines("tags"),
        project=record.line("project"),
        project_owner=record.line("project_owner").casefold(),
        branch=record.line("branch"),
        files=files,
        blobs=record.blobs(files),
        commits=record.lines("commits"),
        superseded_by=record.line("superseded_by"),
        verified=record.timestamp("verified"),
        anchors=record.lines("anchors"),
        edited_by=record.line("edited_by"),
        promoted_to=record.line("promoted_to"),
    )
    return checked_fact(entry) if kind == FACT else entry


def _new_among(entries: Sequence[Entry], index: EntryIndex, session: Session) -> list[Entry]:
    """The entries that their stores do not have yet. Of two lines with one id, the last counts."""
    by_id = {entry.id: entry for entry in entries}
    spellings = {scope: store.spellings() for scope, store in session.stores.items()}
    new_entries = {}
    for entry in by_id.values():
        known = spellings[entry.scope]
        if entry.kind == FACT:
            entry = in_known_topic(entry, known)
        if _is_stored(entry, index):
            continue
        # Take a new id if the other store has this one, or if a file has it in another letter case.
        if index.entries.with_id(entry.id) or known.of(entry.path) != entry.path:
            id = new_id(entry.author)
            entry = entry._replace(id=id, path=entry_path(entry.kind, id))
        known.add(entry.path)
        new_entries[entry.id] = entry
    return list(new_entries.values())


def _is_stored(entry: Entry, index: EntryIndex) -> bool:
    """Whether its store has its id, or the same content under another id."""
    if any(other.scope == entry.scope for other in index.entries.with_id(entry.id)):
        return True
    return any(_content(other) == _content(entry) for other in index.entries.with_title(entry.title))


def _content(entry: Entry) -> tuple[str, ...]:
    return entry.scope, entry.project, entry.project_owner, entry.kind, entry.title, entry.body


def _wrong_type(key: str, expected: str) -> MemobankError:
    return MemobankError(f"`{key}` must be {expected}, as in an export")
