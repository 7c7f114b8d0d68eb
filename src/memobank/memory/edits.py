"""Committing new, changed and deleted entries."""

from collections.abc import Iterable, Mapping, Sequence

from memobank.base.errors import MemobankError
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.memory.entry import (
    CORE_FILE,
    FACT,
    PERSONAL,
    SUPERSEDED,
    TEAM,
    Entry,
    Moves,
    now,
    render_entry,
)
from memobank.memory.facts import Attributes, add_facts, attributes_of, fact_id, link_topic, replace_facts
from memobank.memory.links import with_links_of
from memobank.memory.session import Session, pointer_to
from memobank.memory.store.activity import Activity
from memobank.memory.store.repository import Store
from memobank.memory.store.spellings import Spellings
from memobank.memory.worktree import Worktree


class EntryEdit(NamedTuple):
    """An entry before and after an edit. The functions below make one."""

    entry: Entry  # says which store and file the edit is in
    old: Entry | None
    new: Entry | None
    source: Entry | None = None  # the entry in the other store that `new` is made from


def addition(entry: Entry) -> EntryEdit:
    return EntryEdit(entry, old=None, new=entry)


def replacement(old: Entry, new: Entry) -> EntryEdit:
    return EntryEdit(old, old=old, new=new._replace(updated=now()))


def deletion(entry: Entry) -> EntryEdit:
    return EntryEdit(entry, old=entry, new=None)


def relocation(old: Entry, new: Entry, already_there: Entry | None) -> list[EntryEdit]:
    """Add an entry to the other store, and only then delete it, so that a kill in between loses nothing."""
    new = new._replace(updated=now())
    return [EntryEdit(new, old=already_there, new=new, source=old), deletion(old)]


def supersession(old: Entry, successor: Entry) -> EntryEdit:
    require_may_supersede(old, successor)
    return replacement(old, old._replace(status=SUPERSEDED, superseded_by=successor.id))


def require_may_supersede(old: Entry, successor: Entry) -> None:
    """Not even the id of a personal entry may be written to the team's store."""
    if old.scope == TEAM and successor.scope == PERSONAL:
        raise MemobankError("a personal entry cannot supersede a team entry; save it with scope team")


def in_known_topic(fact: Entry, spellings: Spellings) -> Entry:
    """A fact for the topic `DB` goes into `db.md` if the store already has that file."""
    path = spellings.of(fact.path)
    return fact._replace(path=path, id=fact_id(fact.scope, path, fact.project, fact.title))


def commit_edits(session: Session, edits: Iterable[EntryEdit], activity: Activity | None) -> None:
    """Make one commit for each store, starting with the store of the first edit."""
    by_scope: dict[str, list[EntryEdit]] = {}
    for edit in edits:
        by_scope.setdefault(edit.entry.scope, []).append(edit)

    # All files are made before the first commit, so that a refused edit leaves every store as it was.
    files_by_scope = {scope: _edited_files(session.stores, scope, own) for scope, own in by_scope.items()}
    for scope, files in files_by_scope.items():
        session.commit(scope, files, activity and _with_entries(activity, by_scope[scope]))


def _with_entries(activity: Activity, edits: Sequence[EntryEdit]) -> Activity:
    """Add the ids of the edited entries. `edits` are those of one store, so no personal id can leak."""
    if activity.action == "prune":
        return activity._replace(deleted=[pointer_to(edit.entry) for edit in edits])
    entries = [edit.new or edit.entry for edit in edits]
    named = (entry.id for entry in entries if activity.detail.endswith(entry.title))
    return activity._replace(id=next(named, ""))


def _edited_files(
    stores: Mapping[str, Store], scope: str, edits: Sequence[EntryEdit]
) -> dict[str, bytes | None]:
    files: dict[str, bytes | None] = {}
    fact_edits: dict[str, list[EntryEdit]] = {}
    kept_attributes = {}
    for edit in edits:
        path = edit.entry.path
        if edit.entry.kind == FACT:
            fact_edits.setdefault(path, []).append(edit)
            if edit.source:
                source_text = _read_text(stores[edit.source.scope], edit.source.path)
                kept_attributes[edit.entry.id] = attributes_of(source_text, edit.source)
        elif edit.new:
            files[path] = render_entry(edit.new, stores[(edit.source or edit.entry).scope].read(path))
        else:
            files[path] = None

    for path, text in _edited_fact_files(stores[scope], fact_edits, kept_attributes).items():
        files[path] = text.encode(errors="surrogateescape")
    return files


def _edited_fact_files(
    store: Store, edits_by_path: dict[str, list[EntryEdit]], kept_attributes: Mapping[str, Attributes]
) -> dict[str, str]:
    texts = {}
    topics_with_new_facts = []
    for path, edits in edits_by_path.items():
        added = [edit.entry for edit in edits if not edit.old]
        replaced = {edit.old.id: edit.new for edit in edits if edit.old}
        text = _read_text(store, path)
        if added:
            text = add_facts(text, store.scope, path, added, kept_attributes)
        if replaced:
            text = replace_facts(text, store.scope, path, replaced)
        texts[path] = text
        if added and path != CORE_FILE:
            topics_with_new_facts.append(path)

    for path in topics_with_new_facts:
        core = texts[CORE_FILE] if CORE_FILE in texts else _read_text(store, CORE_FILE)
        linked_core = link_topic(core, path)
        if linked_core != core:
            texts[CORE_FILE] = linked_core
    return texts


def _read_text(store: Store, path: str) -> str:
    """Read a file so that writing it back keeps every byte, even those that are not UTF-8."""
    return (store.read_unhidden(path) or b"").decode(errors="surrogateescape")


def inherit(session: Session, successor: Entry, old: Entry, worktree: Worktree, moves: Moves) -> Entry:
    """Give a successor the old entry's tags and links, if it has none of its own. Warn of any lost link."""
    if not successor.tags and successor.scope == old.scope:  # personal tags stay personal
        successor = successor._replace(tags=old.tags)
    if not old.files:
        return successor

    may_link = successor.kind != FACT and worktree.is_relevant(old) and worktree.is_relevant(successor)
    if may_link and not successor.files:
        successor = with_links_of(successor, old, worktree, moves)

    dropped = [name for name in old.files if not successor.is_about(moves.get(name, name), moves)]
    if dropped:
        names = one_line(", ".join(dropped))
        session.warn(f"the superseded entry linked {names}, and its correction does not")
    return successor
