"""Saving, changing and deleting entries."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memobank.memory import facts
from memobank.memory.codebase import Codebase
from memobank.memory.entries import FACT, FOLDERS, KINDS, STATUSES, Entry, new_id, now, render_entry
from memobank.memory.recall import similar
from memobank.memory.session import Memory, Reply, Session, checked_line, checked_text
from memobank.memory.shelf import Shelf
from memobank.support.errors import MemobankError, require_one_of

SIMILAR_SHOWN = 3
MAX_LISTED = 100  # tags or files: a header has a limit

Change = tuple[Entry | None, Entry | None]  # before and after


class Draft(NamedTuple):
    kind: str
    title: str
    body: str = ""
    tags: Sequence[str] = ()
    files: Sequence[str] = ()
    scope: str = ""
    topic: str = ""
    everywhere: bool = False
    supersedes: str = ""
    commits: Sequence[str] = ()


def save(memory: Memory, draft: Draft) -> Reply:
    home = memory.home()
    entry = _entry_for(draft, home.choose(draft.scope), home.user, memory.code)

    def look(shelf: Shelf) -> tuple[Entry | None, Entry | None, list[Entry]]:
        same = (other for other in shelf.titled(entry.title) if _says_the_same(entry, other))
        replaced = shelf.find(draft.supersedes) if draft.supersedes else None
        return next(same, None), replaced, similar(entry, shelf)

    # Only a save that names another entry needs what teammates have pushed.
    with memory.session(pull=bool(draft.supersedes), writes_to=entry.scope) as session:
        twin, replaced, alike = session.shelf(look)
        if twin:
            tags, files = (
                tuple(dict.fromkeys(lists)) for lists in (twin.tags + entry.tags, twin.files + entry.files)
            )
            entry = twin._replace(tags=tags, files=files, blobs={**entry.blobs, **twin.blobs})
            if twin.status == "superseded":  # a fact, which has one id however often it is said
                entry = entry._replace(status=STATUSES[0], superseded_by="")
        changes: list[Change] = [(twin, entry)] * (twin != entry)
        if replaced and replaced.id != entry.id:
            _require_successor(replaced, entry)
            changes.append((replaced, replaced._replace(status="superseded", superseded_by=entry.id)))
        apply(session, changes, entry.kind, entry.title)
        # A retry sends what the first try could not.
        session.written[entry.scope] = session.stores[entry.scope]
        absent = (name for name in entry.files if not os.path.lexists(f"{memory.code.root}/{name}"))
        session.warnings += [
            f"{name} does not exist in {memory.code.root}; check the path" for name in absent
        ]
    others = [other for other in alike if other.id not in (entry.id, draft.supersedes)][:SIMILAR_SHOWN]
    pointers = [{"id": other.id, "kind": other.kind, "title": other.title} for other in others]
    return session.reply(id=entry.id, scope=entry.scope, created=not twin, similar=pointers)


def update(
    memory: Memory,
    id: str,
    *,
    status: str = "",
    title: str = "",
    body: str = "",
    tags: Sequence[str] | None = None,
    superseded_by: str = "",
) -> Reply:
    if not (status or title or body or superseded_by or tags is not None):
        raise MemobankError("there is nothing to change; give a status, title, body, tags or superseded_by")
    status = require_one_of("status", status, STATUSES) if status else "superseded" if superseded_by else ""
    if superseded_by and (status != "superseded" or superseded_by == id):
        raise MemobankError("superseded_by takes another entry's id, and goes with the status superseded")
    title, body = checked_line(title, "title"), checked_text(body, "body")
    with memory.session() as session:
        old = session.shelf(lambda shelf: shelf.find(id))
        if superseded_by:
            _require_successor(old, session.shelf(lambda shelf: shelf.find(superseded_by)))
        new = old._replace(title=title or old.title, body=body or old.body, status=status or old.status)
        if tags is not None:
            new = new._replace(tags=checked_list(tags, "tags"))
        if status:
            new = new._replace(superseded_by=(superseded_by or old.superseded_by) * (status == "superseded"))
        if status == "verified":
            blobs = memory.code.blobs(old.files) if memory.code.sees(old) else old.blobs
            new = new._replace(verified=now(), blobs=blobs)
        if old.kind == FACT and (title or body):
            new = as_fact(new._replace(title=title, body=body))
        apply(
            session,
            [(old, new)],
            "lifecycle" if status else "edit",
            f"marked {status}: {new.title}" if status else new.title,
        )
    return session.reply(id=new.id, status=new.status)


def delete(memory: Memory, id: str) -> Reply:
    with memory.session() as session:
        entry = session.shelf(lambda shelf: shelf.find(id))
        apply(session, [(entry, None)], "delete", entry.title)
    return session.reply(id=entry.id, deleted=True)


def apply(session: Session, changes: Iterable[Change], action: str, detail: str) -> None:
    """One commit for each store that is touched."""
    edits: dict[str, dict[str, bytes | None]] = {}
    for old, new in changes:
        entry = new or old
        assert entry
        store, own = session.stores[entry.scope], edits.setdefault(entry.scope, {})
        new = new._replace(updated=now()) if old and new else new
        if entry.kind != FACT:
            own[entry.name] = new and render_entry(new, store.read(entry.name))
            continue
        # Bytes that are not UTF-8 pass through as they are.
        text, core = (
            (own.get(n) or store.read(n) or b"").decode(errors="surrogateescape")
            for n in (entry.name, facts.CORE)
        )
        texts = {entry.name: facts.with_edit(text, old, new) if old else facts.with_fact(text, entry)}
        if not old and entry.name != facts.CORE and (linked := facts.with_link(core, entry.name)) != core:
            texts[facts.CORE] = linked
        own |= {name: text.encode(errors="surrogateescape") for name, text in texts.items()}
    for scope, files in edits.items():
        session.commit(scope, files, action, detail)


def as_fact(entry: Entry) -> Entry:
    """A fact is one line."""
    title, body = (" ".join(text.split()) for text in (entry.title, entry.body))
    text = checked_line(body if title in body else f"{title}: {body}" if body else title, "fact")
    if text.startswith("[[") and text.endswith("]]"):
        raise MemobankError("a fact cannot be only a link; say what is true")
    return facts.identified(entry._replace(title=text, body=text))


def checked_list(items: Iterable[str], what: str) -> tuple[str, ...]:
    kept = tuple(dict.fromkeys(filter(None, (checked_line(item, f"list of {what}") for item in items))))
    if len(kept) > MAX_LISTED or sum(map(len, kept)) > 100 * MAX_LISTED:
        raise MemobankError(f"that is too many {what}; give at most {MAX_LISTED} short ones")
    return kept


def _entry_for(draft: Draft, scope: str, user: str, code: Codebase) -> Entry:
    kind = require_one_of("kind", draft.kind, (kind for kind in KINDS if kind != "summary"))
    title = checked_line(draft.title, "title", required=not (kind == FACT and draft.body))
    id, topic = new_id(user), checked_line(draft.topic, "topic")
    name = facts.topic_file(topic) if kind == FACT else f"{FOLDERS[kind]}/{id}.md"
    moment = now()
    entry = Entry(id, kind, title, checked_text(draft.body, "body"), user, moment, moment, scope, name)
    entry = entry._replace(project="" if draft.everywhere else code.name)
    if kind == FACT:
        if draft.files:
            raise MemobankError("a fact is one line and links no files; save a note or a gotcha instead")
        return as_fact(entry._replace(tags=checked_list(draft.tags, "tags")))
    checked_list(files := tuple(dict.fromkeys(map(code.name_of, draft.files))), "files")
    return entry._replace(
        tags=checked_list([*draft.tags, topic], "tags"),
        files=files,
        blobs=code.blobs(files),
        branch=code.branch,
        commits=tuple(draft.commits),
    )


def _require_successor(old: Entry, new: Entry) -> None:
    if (old.scope, new.scope) == ("team", "personal"):
        raise MemobankError("a personal entry cannot supersede a team entry; save it with scope team")


def _says_the_same(new: Entry, old: Entry) -> bool:
    if new.kind == FACT:
        return (new.id, new.scope) == (old.id, old.scope)
    is_current = old.status != "superseded"
    return is_current and all(
        getattr(new, key) == getattr(old, key) for key in ("kind", "body", "project", "scope")
    )
