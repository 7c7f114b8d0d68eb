"""Changing an entry, moving it to the other store, and deleting it."""

from collections.abc import Sequence

from memobank.base.errors import MemobankError, require_one_of
from memobank.base.text import decode, one_line
from memobank.memory.edits import (
    EntryEdit,
    commit_edits,
    deletion,
    in_known_topic,
    inherit,
    relocation,
    replacement,
    require_may_supersede,
)
from memobank.memory.entry import (
    BODY,
    FACT,
    SCOPES,
    STALE,
    STATUSES,
    SUMMARY,
    SUPERSEDED,
    TEAM,
    VERIFIED,
    Entry,
    Moves,
    days_since,
    now,
    read_fields,
    render_entry,
)
from memobank.memory.facts import attributes_of
from memobank.memory.inputs import checked_fact, checked_line, checked_list, checked_text, refuse_credentials
from memobank.memory.links import (
    FACT_HAS_NO_LINKS,
    link_warnings,
    moves_of,
    with_current_blobs,
    with_links,
)
from memobank.memory.mailbox import delete_messages, read_messages
from memobank.memory.session import EntryPointer, Memory, MemoryReply, Session, pointer_to
from memobank.memory.store.activity import Activity
from memobank.memory.worktree import Worktree

WRONG_SUCCESSOR = "superseded_by takes another entry's id, and goes with the status superseded"
HISTORY_KEEPS_IT = (
    "the team's store no longer lists it, but its git history keeps it, and whoever can read that still can"
)


class UpdateReply(MemoryReply):
    id: str  # a fact gets a new one when its text or its scope changes
    status: str
    scope: str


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
    files: Sequence[str] | None = None,
    scope: str = "",
) -> UpdateReply:
    """Change the parts of an entry that are given. The others stay."""
    if not (status or title or body or superseded_by or scope) and tags is None and files is None:
        raise MemobankError(
            "there is nothing to change; give a status, title, body, tags, files, scope or superseded_by"
        )
    status = _checked_status(status, superseded_by)
    title = checked_line(title, "title")
    body = checked_text(body, "body")
    if scope:
        require_one_of("scope", scope, SCOPES)
    worktree = memory.worktree

    with memory.session(writes_to=scope or None) as session:
        old = session.find(id) if scope else only_copy(session, id)
        successor = _successor(session, old, superseded_by)
        moves = session.query(lambda index: moves_of(worktree, old.files, index.cache))

        new = old
        if tags is not None:
            new = new._replace(tags=checked_list(tags, "tags"))
        if title or body:
            new = _rewritten(new, title, body, session.user)
        if files is not None:
            new = _relinked(new, files, worktree, moves)
        if status:
            new = _with_status(new, status, successor.id if successor else "", worktree, moves)
        if scope:
            new = _in_scope(session, new, scope)

        edits = _edits_for_scope(session, old, new) if scope else [replacement(old, new)]
        if successor:
            _hand_down(session, new, successor, worktree, moves)
        commit_edits(session, edits, _activity(edits, status))

        if (status == VERIFIED or files) and worktree.is_relevant(new):
            for warning in link_warnings(new, worktree, moves):
                session.warn(warning)
        if (title or body) and not status and new.status == STALE:
            session.warn("it is still stale, so the hook does not send it; if it holds now, set its status")
    return {"id": new.id, "status": new.status, "scope": new.scope, **session.outcome()}


def delete(memory: Memory, id: str) -> DeleteReply:
    with memory.session() as session:
        entry = session.find(id)
        edits = [deletion(copy) for copy in session.with_id(entry.id)]
        commit_edits(session, edits, Activity("delete", _logged_title(edits)))
    return {"id": entry.id, "deleted": True, **session.outcome()}


def _successor(session: Session, old: Entry, id: str) -> Entry | None:
    successor = session.find(id) if id else None
    if successor and successor.id == old.id:
        raise MemobankError(WRONG_SUCCESSOR)
    return successor


def _hand_down(session: Session, old: Entry, successor: Entry, worktree: Worktree, moves: Moves) -> None:
    """Save the successor with the tags and links that it inherits, if there are any."""
    require_may_supersede(old, successor)
    heir = inherit(session, successor, old, worktree, moves)
    if heir != successor:
        commit_edits(session, [replacement(successor, heir)], Activity("edit", heir.title))


def _activity(edits: Sequence[EntryEdit], status: str) -> Activity:
    if status:
        return Activity("lifecycle", f"marked {status}: {_logged_title(edits)}")
    return Activity("edit", _logged_title(edits))


def _logged_title(edits: Sequence[EntryEdit]) -> str:
    """Both stores log this title, so take it from the team's copy: a personal title must not leak."""
    shared = [edit for edit in edits if edit.entry.scope == TEAM]
    edit = (shared or edits)[0]
    return (edit.new or edit.entry).title


def _checked_status(status: str, superseded_by: str) -> str:
    """The new status, or "" to keep the old one. Naming a successor makes it `superseded`."""
    if status:
        require_one_of("status", status, STATUSES)
    if not superseded_by:
        return status
    if status not in ("", SUPERSEDED):
        raise MemobankError(WRONG_SUCCESSOR)
    return SUPERSEDED


def _rewritten(old: Entry, title: str, body: str, user: str) -> Entry:
    if old.kind == FACT:  # its title is its body, so either replaces both
        new = checked_fact(old._replace(title=title, body=body))
    else:
        new = old._replace(title=title or old.title, body=body or old.body)
    if new == old:
        return old
    return new.as_unverified()._replace(edited_by="" if user.casefold() == old.author.casefold() else user)


def _relinked(entry: Entry, files: Sequence[str], worktree: Worktree, moves: Moves) -> Entry:
    if files and entry.kind == FACT:
        raise MemobankError(FACT_HAS_NO_LINKS)
    if not worktree.is_relevant(entry):
        raise MemobankError(
            f"that entry belongs to the project {one_line(entry.project)}; change its files from there"
        )
    return with_links(entry, files, worktree, moves)


def _with_status(entry: Entry, status: str, superseded_by: str, worktree: Worktree, moves: Moves) -> Entry:
    if status == SUPERSEDED:
        return entry._replace(status=status, superseded_by=superseded_by or entry.superseded_by)

    entry = entry._replace(status=status, superseded_by="")
    if status == VERIFIED:
        entry = entry._replace(verified=now())
        if worktree.is_relevant(entry):  # another project's files are not here
            entry = with_current_blobs(entry, worktree, moves)
    return entry


# Moving an entry between the personal store and the team's.


def _in_scope(session: Session, entry: Entry, scope: str) -> Entry:
    """The entry as that store would hold it."""
    if scope == entry.scope:
        return entry
    if scope == TEAM:
        entry = _checked_for_team(session, entry)
    entry = entry._replace(scope=scope)
    return in_known_topic(entry, session.stores[scope].spellings()) if entry.kind == FACT else entry


def _edits_for_scope(session: Session, old: Entry, new: Entry) -> list[EntryEdit]:
    """Put the entry in the store of `new`, and delete it from the other. This also finishes a killed move."""
    copies = session.with_id(new.id)
    if old.scope == new.scope:
        left_behind = [copy for copy in copies if copy.scope != new.scope]
        edits = [replacement(old, new), *map(deletion, left_behind)]
    else:
        already_there = next((copy for copy in copies if copy.scope == new.scope), None)
        store = session.stores[new.scope]
        if new.kind != FACT and not already_there and store.read(store.spellings().of(new.path)) is not None:
            raise MemobankError(
                f"the {new.scope} store has another entry in {one_line(new.path)}; rename one of the files"
            )
        edits = relocation(old, new, already_there)

    if any(edit.entry.scope == TEAM and not edit.new for edit in edits):
        session.warn(HISTORY_KEEPS_IT)
    return edits


def only_copy(session: Session, id: str) -> Entry:
    """Find an entry to change. With a copy in each store, a guess could send personal text to the team."""
    entry = session.find(id)
    if len(session.with_id(entry.id)) > 1:
        raise MemobankError(
            f"both stores hold {id!r}, since its move was not finished; update it with the scope to keep"
        )
    return entry


def _checked_for_team(session: Session, entry: Entry) -> Entry:
    if entry.kind == SUMMARY:  # the hook would go on writing to it
        raise MemobankError("a conversation's summary stays personal; save a handoff for the team instead")
    # It may have been written by hand, and so never checked.
    checked_text(entry.title, "title")
    checked_text(entry.body, "body")
    checked_list(entry.tags, "tags")
    for key, value in _other_fields(session, entry).items():
        refuse_credentials(f"{key}: {value}", "entry's header")

    if any(successor.scope == TEAM for successor in session.with_id(entry.superseded_by)):
        return entry
    return entry._replace(superseded_by="")  # not even a personal id goes to the team


def _other_fields(session: Session, entry: Entry) -> dict[str, object]:
    """All that would move to the team besides the body, including keys that we do not know."""
    stored = session.stores[entry.scope].read(entry.path)
    if entry.kind == FACT:
        return {"topic": entry.path, **attributes_of(decode(stored or b""), entry)}
    fields = read_fields(render_entry(entry, stored))
    return {key: value for key, value in fields.items() if key not in (BODY, "blobs")}


# Pruning old retired entries, summaries and messages. Git's history keeps them.


class PruneReply(MemoryReply):
    entries: list[EntryPointer]
    messages: int
    dry_run: bool


def prune(memory: Memory, days: int, *, dry_run: bool) -> PruneReply:
    """Delete what has not been touched for this many days, whoever wrote it."""
    with memory.session() as session:
        entries = [entry for entry in session.newest_first() if _has_expired(entry, days)]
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


def _has_expired(entry: Entry, days: int) -> bool:
    can_expire = entry.is_retired or entry.kind == SUMMARY
    return can_expire and days_since(entry.updated) >= days
