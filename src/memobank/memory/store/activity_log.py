"""The activity logs of a store: one file for each member, and one line of JSON for each action."""

import json
from typing import NamedTuple, TypedDict

from memobank.memory.entries.layout import file_name_for
from memobank.memory.entries.timestamps import now
from memobank.memory.store.repository import Store

MAX_DETAIL_CHARACTERS = 120
SPARE_LINES = 50  # read beyond what is asked for, since merges reorder and repeat lines


class Activity(NamedTuple):
    """Something that the user is doing, such as ("gotcha", "The pool deadlocks")."""

    action: str
    detail: str


class ActivityRecord(TypedDict):
    ts: str
    user: str
    action: str
    detail: str


def log_edit(store: Store, user: str, activity: Activity) -> dict[str, bytes]:
    """The edit that adds a line to the user's log. It is empty if the log has uncommitted changes."""
    path = f"activity/{file_name_for(user)}.jsonl"
    if store.uncommitted_work().holds_work_at(path):
        return {}

    record: ActivityRecord = {
        "ts": now(),
        "user": user,
        "action": activity.action,
        "detail": activity.detail[:MAX_DETAIL_CHARACTERS],
    }
    log = (store.read(path) or b"").rstrip()
    if log:
        log += b"\n"
    return {path: log + json.dumps(record).encode() + b"\n"}


def latest_activity(store: Store, limit: int) -> list[ActivityRecord]:
    """What the members did last, newest first."""
    lines_to_read = 2 * limit + SPARE_LINES
    records = []
    for path in store.files_in("activity", ".jsonl"):
        lines = (store.read(path) or b"").splitlines()
        newest_first = reversed(lines[-lines_to_read:])
        for line in dict.fromkeys(newest_first):
            record = _read_line(line)
            if record:
                records.append(record)
    records.sort(key=lambda record: record["ts"], reverse=True)
    return records[:limit]


def _read_line(line: bytes) -> ActivityRecord | None:
    """None for a line that is not a record, such as another tool's conflict marker."""
    try:
        written = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(written, dict):
        return None
    return {
        "ts": str(written.get("ts", "")),
        "user": str(written.get("user", "")),
        "action": str(written.get("action", "")),
        "detail": str(written.get("detail", "")),
    }
