"""The activity logs of a store: one file for each member, and one line of JSON for each action.

Git stores a whole file for each edit. So a log is kept short, and its earlier versions go to an archive.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NotRequired, TypedDict

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.memory.entry import file_name_for, now
from memobank.memory.store.repository import Store, json_object

ACTIVITY_FOLDER = "activity"
ARCHIVE = f"{ACTIVITY_FOLDER}/earlier"
ENDING = ".jsonl"
MAX_LINES = 60
LINES_CARRIED_OVER = 30  # into the next log, for a teammate whose release does not read the archive
MAX_DETAIL_CHARACTERS = 120
SPARE_LINES = 50  # read beyond what is asked for, since merges reorder and repeat lines


class LoggedEntry(TypedDict):
    id: str
    title: str


class Activity(NamedTuple):
    """Something that the user is doing, such as ("gotcha", "The pool deadlocks")."""

    action: str
    detail: str
    id: str = ""  # of the entry whose title is in `detail`
    deleted: Sequence[LoggedEntry] = ()  # what a prune deleted
    progress: str = ""  # the end of a status line, such as " (40%); blocked by: review"


class ActivityRecord(TypedDict):
    ts: str
    user: str
    action: str
    detail: str
    id: NotRequired[str]  # earlier releases record none
    deleted: NotRequired[list[LoggedEntry]]
    progress: NotRequired[str]


def description(record: ActivityRecord) -> str:
    return record["detail"] + record.get("progress", "")


def log_edit(store: Store, user: str, activity: Activity) -> dict[str, bytes]:
    """The edits that add a line to the user's log. There are none if the log has uncommitted changes."""
    path = store.file_in(ACTIVITY_FOLDER, file_name_for(user) + ENDING)
    if store.uncommitted_work().holds_work_at(path):
        return {}

    log = store.read_unhidden(path) or b""
    lines = log.rstrip().splitlines()
    edits = {}
    if len(lines) >= MAX_LINES:
        archive = _archive_path(path, log)
        if not store.uncommitted_work().is_ignored(archive):
            edits[archive] = log  # byte for byte, so git reuses the blob
            lines = lines[-LINES_CARRIED_OVER:]
    edits[path] = b"\n".join([*lines, json.dumps(_record_of(user, activity)).encode(), b""])
    return edits


def _record_of(user: str, activity: Activity) -> ActivityRecord:
    detail = activity.detail[:MAX_DETAIL_CHARACTERS]
    record: ActivityRecord = {"ts": now(), "user": user, "action": activity.action, "detail": detail}
    if activity.id:
        record["id"] = activity.id
    if activity.progress:
        record["progress"] = activity.progress
    if activity.deleted:
        record["deleted"] = [
            {"id": entry["id"], "title": entry["title"][:MAX_DETAIL_CHARACTERS]} for entry in activity.deleted
        ]
    return record


def latest_activity(store: Store, limit: int) -> list[ActivityRecord]:
    """What the members did last, newest first."""
    records: list[ActivityRecord] = []
    for path in store.files_in(ACTIVITY_FOLDER, ENDING):
        records += filter(None, map(_read_line, _last_lines(store, path, limit)))
    records.sort(key=lambda record: record["ts"], reverse=True)
    return records[:limit]


def _archive_path(path: str, log: bytes) -> str:
    """A folder for each month keeps the folders small. The checksum keeps two machines' files apart."""
    name = f"{datetime.now(UTC):%Y-%m/%dT%H%M%S%f}-{zlib.crc32(log):08x}"
    return f"{_archive_of(path)}/{name}{ENDING}"


def _archive_of(log: str) -> str:
    return f"{ARCHIVE}/{paths.name(log).removesuffix(ENDING)}"


def _last_lines(store: Store, log: str, limit: int) -> list[bytes]:
    """At least `limit` different lines of one member, if there are that many, newest first."""
    lines: dict[bytes, None] = {}
    for path in _newest_files_first(store, log):
        last_lines = (store.read(path) or b"").splitlines()[-2 * limit - SPARE_LINES :]
        lines |= dict.fromkeys(reversed(last_lines))
        if len(lines) >= limit + SPARE_LINES:
            break
    return list(lines)


def _newest_files_first(store: Store, log: str) -> Iterator[str]:
    yield log
    for month in reversed(store.files_in(_archive_of(log), "")):
        yield from reversed(store.files_in(month, ENDING))


def _read_line(line: bytes) -> ActivityRecord | None:
    """None for a line that is not a record, such as another tool's conflict marker."""
    written = json_object(line)
    if written is None:
        return None
    record: ActivityRecord = {
        "ts": str(written.get("ts", "")),
        "user": str(written.get("user", "")),
        "action": str(written.get("action", "")),
        "detail": str(written.get("detail", "")),
    }
    if written.get("id"):
        record["id"] = str(written["id"])
    if written.get("progress"):
        record["progress"] = str(written["progress"])
    if isinstance(written.get("deleted"), list):
        record["deleted"] = [
            {"id": str(entry.get("id", "")), "title": str(entry.get("title", ""))}
            for entry in written["deleted"]
            if isinstance(entry, dict)
        ]
    return record
