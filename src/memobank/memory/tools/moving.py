"""Moving an entry between the personal store and the team's."""

from memobank.memory.entries.entry import FACT, SUMMARY, TEAM, Entry
from memobank.memory.entries.entry_file import BODY, read_fields, render_entry
from memobank.memory.entries.facts import attributes_of, fact_id
from memobank.memory.inputs import checked_list, checked_text, refuse_credentials
from memobank.memory.session import Session
from memobank.memory.tools.edits import EntryEdit, deletion, relocation, replacement
from memobank.support.errors import MemobankError
from memobank.support.text import decode, one_line

HISTORY_KEEPS_IT = (
    "the team's store no longer lists it, but its git history keeps it, and whoever can read that still can"
)


def in_scope(session: Session, entry: Entry, scope: str) -> Entry:
    """The entry as that store would hold it."""
    if scope == entry.scope:
        return entry
    if scope == TEAM:
        entry = _fit_to_share(session, entry)
    id = fact_id(scope, entry.path, entry.project, entry.title) if entry.kind == FACT else entry.id
    return entry._replace(id=id, scope=scope)


def edits_for_scope(session: Session, old: Entry, new: Entry) -> list[EntryEdit]:
    """The edits that leave an entry in the store of `new` alone. They also finish a move that was killed."""
    copies = copies_of(session, new)
    if old.scope == new.scope:
        left_behind = [copy for copy in copies if copy.scope != new.scope]
        edits = [replacement(old, new), *map(deletion, left_behind)]
    else:
        already_there = next((copy for copy in copies if copy.scope == new.scope), None)
        if new.kind != FACT and not already_there and session.stores[new.scope].read(new.path) is not None:
            raise MemobankError(
                f"the {new.scope} store has another entry in {one_line(new.path)}; rename one of the files"
            )
        edits = relocation(old, new, already_there)

    if any(edit.entry.scope == TEAM and not edit.new for edit in edits):
        session.warn(HISTORY_KEEPS_IT)
    return edits


def copies_of(session: Session, entry: Entry) -> list[Entry]:
    """The entries with this id. There are two after a move that was killed."""
    return session.query(lambda index: index.entries.with_id(entry.id))


def only_copy(session: Session, id: str) -> Entry:
    """Find an entry to change. With a copy in each store, a guess could send personal text to the team."""
    entry = session.find(id)
    if len(copies_of(session, entry)) > 1:
        raise MemobankError(
            f"both stores hold {id!r}, since its move was not finished; update it with the scope to keep"
        )
    return entry


def _fit_to_share(session: Session, entry: Entry) -> Entry:
    if entry.kind == SUMMARY:  # the hook would go on writing to it
        raise MemobankError("a conversation's summary stays personal; save a handoff for the team instead")
    # It may have been written by hand, and so never checked.
    checked_text(entry.title, "title")
    checked_text(entry.body, "body")
    checked_list(entry.tags, "tags")
    for key, value in _other_fields(session, entry).items():
        refuse_credentials(f"{key}: {value}", "entry's header")

    successors = session.query(lambda index: index.entries.with_id(entry.superseded_by))
    if any(successor.scope == TEAM for successor in successors):
        return entry
    return entry._replace(superseded_by="")  # not even a personal id goes to the team


def _other_fields(session: Session, entry: Entry) -> dict[str, object]:
    """What moves with an entry's text, also under keys that we do not know."""
    stored = session.stores[entry.scope].read(entry.path)
    if entry.kind == FACT:
        return {"topic": entry.path, **attributes_of(decode(stored or b""), entry)}
    fields = read_fields(render_entry(entry, stored))
    return {key: value for key, value in fields.items() if key not in (BODY, "blobs")}
