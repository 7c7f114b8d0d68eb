"""Who is on the team, what each is doing, and what each has done."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from memobank.memory.editing import checked_list
from memobank.memory.entries import days_since, file_name_for, now, timestamp_in
from memobank.memory.repository import Repository
from memobank.memory.session import NOTICE, Memory, Reply, Session, checked_line
from memobank.support.errors import MemobankError

OLD_DAYS = 2


def team_status(
    memory: Memory,
    task: str | None = None,
    progress: int | None = None,
    blockers: Sequence[str] | None = None,
) -> Reply:
    """A new task starts with no progress and no blockers; otherwise what is not given stays."""
    if progress is not None and not 0 <= progress <= 100:
        raise MemobankError(f"progress cannot be {progress}; give a percentage from 0 to 100")
    given: dict[str, Any] = {} if progress is None else {"progress": progress}
    if task is not None:
        given["task"] = checked_line(task, "task")
    if blockers is not None:
        given["blockers"] = list(checked_list(blockers, "blockers"))
    scope = memory.home().choose(None)
    with memory.session(writes_to=scope if given else "") as session:
        if given:
            name, old = _own_record(session, scope, "status")
            kept = old if given.get("task", old.get("task")) == old.get("task") else {}
            mine: dict[str, Any] = (
                {"user": session.user, "task": "", "progress": None, "blockers": []} | kept | given
            )
            mine |= {"updated": now(), "project": memory.code.name, "branch": memory.code.branch}
            session.commit(scope, {name: as_json(mine)}, "status", str(mine["task"]))
        everyone = statuses(session)
    return session.reply(members=everyone, notice=NOTICE)


def statuses(session: Session) -> list[Reply]:
    members = []
    for record in _records(session, "status"):
        updated, progress, blockers = (
            timestamp_in(str(record.get("updated"))),
            record.get("progress"),
            record.get("blockers"),
        )
        members.append(
            {key: str(record.get(key) or "") for key in ("user", "task", "project", "branch")}
            | {
                "progress": progress if isinstance(progress, int | float) and 0 <= progress <= 100 else None,
                "blockers": [
                    str(each) for each in (blockers if isinstance(blockers, list) else [blockers]) if each
                ],
                "updated": updated,
                "old": not updated or days_since(updated) > OLD_DAYS,
            }
        )
    return sorted(members, key=lambda member: str(member["updated"]), reverse=True)


def profile(memory: Memory, changes: dict[str, str]) -> Reply:
    """Makes the user's own, from git's config, if there is none."""
    changes = {key: checked_line(value, key) for key, value in changes.items()}
    scope = memory.home().choose(None)
    with memory.session(writes_to=scope) as session:
        name, old = _own_record(session, scope, "profiles")
        store = session.stores[scope]
        seed = {
            "name": store.setting("user.name"),
            "email": store.setting("user.email"),
            "timezone": time.strftime("UTC%z"),
        }
        if not old or changes:
            mine = {"user": session.user} | (old or seed) | changes | {"updated": now()}
            session.commit(scope, {name: as_json(mine)}, "profile", session.user)
        everyone = profiles(session)
    return session.reply(profiles=everyone)


def profiles(session: Session) -> list[Reply]:
    return [
        {key: str(value) for key, value in record.items() if value}
        for record in _records(session, "profiles")
    ]


def activity(session: Session, limit: int) -> list[Reply]:
    """Newest first. Lines that are no event, such as conflict markers, are passed over."""
    events = []
    for store in _shared(session):
        for name in store.names_in("activity", ".jsonl"):
            for line in dict.fromkeys(reversed((store.read(name) or b"").splitlines()[-2 * limit - 50 :])):
                with suppress(ValueError, AttributeError, RecursionError):
                    event = json.loads(line)
                    events.append(
                        {key: str(event.get(key, "")) for key in ("ts", "user", "action", "detail")}
                    )
    return sorted(events, key=lambda event: event["ts"], reverse=True)[:limit]


def as_json(record: dict[str, Any]) -> bytes:
    return (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode(errors="replace")


def _shared(session: Session) -> list[Repository]:
    """The team's store, or else the user's own."""
    return [store for store in session.stores.values() if store.scope == session.home.choose(None)]


def _records(session: Session, folder: str) -> list[dict[str, Any]]:
    return [record for store in _shared(session) for _, record in session.records(store, folder)]


def _own_record(session: Session, scope: str, folder: str) -> tuple[str, dict[str, Any]]:
    """Another tool may have spelt the file's name in its own way."""
    records = session.records(session.stores[scope], folder)
    usual = f"{folder}/{file_name_for(session.user)}.json"
    return next(
        ((name, record) for name, record in records if record.get("user") == session.user), (usual, {})
    )
