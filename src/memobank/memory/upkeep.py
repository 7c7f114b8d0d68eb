"""The stores as a whole: setting up, syncing, counting, pruning, exporting and importing."""

import json
import re
from collections import Counter
from typing import Any

from memobank.memory import facts, mailbox, team
from memobank.memory.editing import apply, as_fact, checked_list
from memobank.memory.entries import (
    FACT,
    FOLDERS,
    KINDS,
    STATUSES,
    Entry,
    days_since,
    new_id,
    now,
    timestamp_in,
)
from memobank.memory.home import SCOPES, Home
from memobank.memory.recall import as_record, similar
from memobank.memory.secrets import redact
from memobank.memory.session import Memory, Reply, checked_line, checked_text
from memobank.memory.shelf import Shelf
from memobank.memory.sync import sync
from memobank.support.errors import MemobankError, located, require_one_of
from memobank.support.text import read_text

DUPLICATE_SHARE = 0.6
ACTIVITY_SHOWN = 30
LINES = ("title", "author", "project", "branch", "superseded_by")


def sync_all(memory: Memory) -> Reply:
    with memory.session(pull=False) as session:
        stores = [store for store in session.stores.values() if store.upstream()]
    reports = [sync(store) for store in stores]
    session.warnings += ["no store has a remote, so nothing was pulled or pushed"] * (not reports)
    return session.reply(
        synced=bool(reports) and all(r["synced"] for r in reports) and not session.gaps, stores=reports
    )


def overview(memory: Memory, *, pull: bool = True) -> Reply:
    def tally(shelf: Shelf) -> list[tuple[str, str, str]]:
        return [(entry.scope, entry.kind, entry.author) for entry in shelf.newest_first()]

    with memory.session(pull=pull) as session:
        entries, stores = session.shelf(tally), []
        for scope, store in session.stores.items():
            upstream, git = store.upstream(), store.git()
            unsent = ("rev-list", "--count", "HEAD", "--not", f"--remotes={upstream and upstream.remote}")
            stores.append(
                {
                    "scope": scope,
                    "path": store.top,
                    "remote": redact(store.remote_url) or None,
                    "entries": sum(own == scope for own, _, _ in entries),
                    "unpushed": int(git.text(*unsent)) if upstream and git.head else 0,
                }
            )
        people = {"members": team.statuses(session), "profiles": team.profiles(session)}
        activity = team.activity(session, ACTIVITY_SHOWN)
    return session.reply(
        user=session.user,
        project=memory.code.name,
        stores=stores,
        by_kind=dict(Counter(kind for _, kind, _ in entries).most_common()),
        by_author=dict(Counter(author or "unknown" for _, _, author in entries).most_common()),
        activity=activity,
        **people,
    )


def duplicates(memory: Memory) -> Reply:
    def pairs(shelf: Shelf) -> list[list[Reply]]:
        current = [e for e in shelf.newest_first() if e.status != "superseded" and e.kind != "summary"]
        found = {frozenset((a.id, b.id)): (a, b) for a in current for b in similar(a, shelf, DUPLICATE_SHARE)}
        return [[{"id": entry.id, "title": entry.title} for entry in pair] for pair in found.values()]

    with memory.session() as session:
        found = session.shelf(pairs)
    return session.reply(pairs=found)


def prune(memory: Memory, days: int, *, dry_run: bool) -> Reply:
    """What is retired or was only ever passing. Git's history keeps it all."""

    def is_spent(entry: Entry) -> bool:
        return (entry.status in ("stale", "superseded") or entry.kind == "summary") and days_since(
            entry.updated
        ) >= days

    with memory.session() as session:
        entries = session.shelf(lambda shelf: list(filter(is_spent, shelf.newest_first())))
        mail = [message for message in mailbox.messages(session) if days_since(message["created"]) >= days]
        if not dry_run:
            apply(session, [(entry, None) for entry in entries], "prune", f"older than {days} days")
            for scope in {message["scope"] for message in mail}:
                session.commit(scope, {f"messages/{m['id']}.json": None for m in mail if m["scope"] == scope})
    return session.reply(
        entries=[{"id": entry.id, "title": entry.title} for entry in entries], messages=len(mail)
    )


def export(memory: Memory, scope: str) -> Reply:
    scopes = [require_one_of("scope", scope, SCOPES)] if scope else SCOPES
    with memory.session() as session:
        entries = session.shelf(
            lambda shelf: [entry for entry in shelf.newest_first() if entry.scope in scopes]
        )
    return session.reply(
        records=[as_record(entry) | {"blobs": dict(entry.blobs)} for entry in reversed(entries)]
    )


def import_file(memory: Memory, path: str, scope: str) -> Reply:
    """All or nothing. An entry that is there already is skipped, and a personal one stays personal."""
    home, entries = memory.home(), []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            entries += [_imported(json.loads(line), home, scope)] if line.strip() else []
        except (MemobankError, ValueError, RecursionError) as error:
            cause = error if isinstance(error, MemobankError) else "not JSON; give one entry a line"
            raise located(path, MemobankError(f"{cause}. Nothing was imported", line=number)) from None
    if any(entry.scope == "personal" for entry in entries):
        home.open("personal")

    def unknown(shelf: Shelf) -> list[Entry]:
        def is_there(entry: Entry) -> bool:
            twins = (
                other
                for other in shelf.titled(entry.title)
                if (other.kind, other.body) == (entry.kind, entry.body)
            )
            return any(other.scope == entry.scope for other in shelf.with_id(entry.id)) or any(
                (other.scope, other.project) == (entry.scope, entry.project) for other in twins
            )

        def apart(entry: Entry) -> Entry:
            """A copy into the other store must not share the original's id."""
            id = new_id(entry.author) if shelf.with_id(entry.id) else entry.id
            return entry if id == entry.id else entry._replace(id=id, name=f"{FOLDERS[entry.kind]}/{id}.md")

        return [apart(entry) for entry in {e.id: e for e in entries}.values() if not is_there(entry)]

    with memory.session(writes_to=max((entry.scope for entry in entries), default="")) as session:
        new = session.shelf(unknown)
        apply(session, [(None, entry) for entry in new], "import", f"{len(new)} entries")
    return session.reply(imported=len(new), skipped=len(entries) - len(new))


def _imported(record: Any, home: Home, scope: str) -> Entry:
    if not isinstance(record, dict):
        raise MemobankError("not a JSON object")

    def field(key: str, shape: type) -> Any:
        if not isinstance(value := record.get(key) or shape(), shape):
            raise MemobankError(
                f"`{key}` must be {'text' if shape is str else 'a list or a mapping'}, as in an export"
            )
        return value

    kind = require_one_of("kind", field("kind", str) or field("type", str), KINDS)
    lines = {key: checked_line(field(key, str), key, required=key == "title") for key in LINES}
    author, id = lines["author"] or home.user, field("id", str) or new_id(home.user)
    if not re.fullmatch(r"\w[\w.-]{0,99}", checked_line(id, "id")):
        raise MemobankError(f"the id {id!r} is no file name; use letters, digits, `-`, `.` and `_`")
    created = timestamp_in(field("created", str)) or now()
    target = home.choose(scope or ("personal" if field("scope", str) == "personal" else None))
    name = facts.topic_file(field("path", str)) if kind == FACT else f"{FOLDERS[kind]}/{id}.md"
    files = checked_list(map(str, field("files", list)), "files")
    entry = Entry(
        *(id, kind, lines["title"], checked_text(field("body", str), "body"), author, created),
        *(timestamp_in(field("updated", str)) or created, target, name),
        status=require_one_of("status", field("status", str) or STATUSES[0], STATUSES),
        tags=checked_list(map(str, field("tags", list)), "tags"),
        project=lines["project"],
        branch=lines["branch"],
        files=files,
        blobs={
            name: checked_line(str(blob), "blob")
            for name, blob in field("blobs", dict).items()
            if name in files
        },
        commits=checked_list(map(str, field("commits", list)), "commits"),
        superseded_by=lines["superseded_by"],
        verified=timestamp_in(field("verified", str)),
    )
    return as_fact(entry) if kind == FACT else entry
