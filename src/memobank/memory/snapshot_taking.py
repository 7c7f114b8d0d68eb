"""Taking a snapshot from the stores. It never uses the network."""

import os
from collections.abc import Callable, Iterator
from typing import TypeVar

from memobank.base import paths
from memobank.base.cache import serialize
from memobank.base.stamps import stamp
from memobank.base.text import one_line, short_name
from memobank.context.text_index.tables import TextTables
from memobank.documents.registry import REGISTRY_NAME
from memobank.memory.briefing import as_note
from memobank.memory.entry import SCOPES, SUMMARY, Entry
from memobank.memory.index import EntryIndex
from memobank.memory.links import changed_files
from memobank.memory.mailbox import MailAddress, read_messages, unread_among
from memobank.memory.session import Memory, Session
from memobank.memory.snapshot import (
    PROJECTS_KEY,
    SNAPSHOT_KEY,
    Mail,
    Note,
    SeenProjects,
    Snapshot,
    View,
    current_snapshot,
)
from memobank.memory.store.repository import Store
from memobank.memory.worktree import ProjectName, Worktree

T = TypeVar("T")


def with_new_snapshot(folder: str, work: Callable[[View], T]) -> T:
    project_stamps = {path: stamp(path) for path in _registry_files(folder)}
    memory = Memory(folder, may_push=False, may_pull=False)
    worktree = memory.worktree
    if worktree.top:
        git_settings = f"{worktree.repo().common_dir}/config"
        project_stamps[git_settings] = stamp(git_settings)

    def run(index: EntryIndex) -> T:
        index.text_index()
        snapshot = current_snapshot(index.cache) or _take(session, index, stamps, are_all_open)
        projects = SeenProjects(_seen_projects(worktree, index), project_stamps)
        if are_all_open:  # a store that failed to open may work next time, or from another folder
            index.cache.put(SNAPSHOT_KEY, snapshot)
            index.cache.put(f"{PROJECTS_KEY} {folder}", projects)
        return work(View(snapshot, projects, TextTables(index.cache.db, snapshot.index_name)))

    stamps = {path: stamp(path) for path in (paths.memory_folder(), f"{paths.memory_folder()}/config.json")}
    with memory.session() as session:
        stamps |= {path: stamp(path) for path in _store_files(session)}
        are_all_open = all(scope in session.stores for scope in filter(memory.user_stores().has, SCOPES))
        return session.query(run)


def line_from_stores(folder: str, note: Note) -> str:
    memory = Memory(folder, may_push=False, may_pull=False)

    def line(index: EntryIndex) -> str:
        entries = index.entries.with_id(note.id)[:1]
        has_changed = changed_files(memory.worktree, entries, index.cache).get(note.id)
        return one_line(as_note(entries[0], code_changed=True).text) if has_changed else note.line

    with memory.session() as session:
        return session.query(line)


def _take(session: Session, index: EntryIndex, stamps: dict[str, int], are_all_open: bool) -> Snapshot:
    entries = {key: index.entries.at_key(key) for key in index.entries.checksums()}
    unread = unread_among(session, read_messages(session), MailAddress.of(session.user, ""))
    notes = {key: _note_of(entry) for key, entry in entries.items() if entry.kind != SUMMARY}
    return Snapshot(
        notes={key: serialize(note) for key, note in notes.items()},
        keys_by_id={note.id: key for key, note in notes.items()},
        keys_by_mark={note.mark: key for key, note in notes.items()},
        projects=frozenset(note.project for note in notes.values()),
        unread=[Mail(message["id"], message["from"], message["text"]) for message in unread],
        index_name=index.entries.name,
        has_remote=any(map(_has_remote, session.stores.values())),
        is_partial=not are_all_open or bool(index.errors()),
        stamps=stamps,
    )


def _has_remote(store: Store) -> bool:
    return bool(store.repo().branch and not store.repo().merge_heads and store.upstream())


def _note_of(entry: Entry) -> Note:
    told = as_note(entry, code_changed=False)
    return Note(
        id=entry.id,
        kind=entry.kind,
        title=entry.title,
        line=one_line(told.text),
        mark=short_name(f"memory {told.version}"),
        project=paths.printable(str(ProjectName.of_entry(entry))) if entry.project else "",
        is_retired=entry.is_retired,
        superseded_by=entry.superseded_by,
        blobs=tuple(entry.blobs.items()),
    )


def _seen_projects(worktree: Worktree, index: EntryIndex) -> dict[str, bool]:
    return {"": True} | {str(project): worktree.has_name(project) for project in index.entries.projects()}


def _registry_files(folder: str) -> list[str]:
    return [f"{above}/{REGISTRY_NAME}" for above in paths.lineage(folder)]


def _store_files(session: Session) -> Iterator[str]:
    """The paths to watch. Every commit rewrites git's index, and most edits by hand touch one of the rest."""
    for store in session.stores.values():
        yield from (store.top, f"{store.git_dir}/index", f"{store.git_dir}/config", f"{store.git_dir}/HEAD")
        yield from (f"{store.top}/{name}" for name in os.listdir(store.top) if name != ".git")
