"""The people who share a store: their statuses, profiles and activity.

Other tools and people write these JSON files too, so any key may hold anything.
"""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.memory import NOTICE
from memobank.memory.entry import days_since, file_name_for, now, parse_timestamp
from memobank.memory.inputs import checked_line, checked_list
from memobank.memory.session import Memory, MemoryReply, Session
from memobank.memory.store.activity import Activity, ActivityRecord, description, latest_activity
from memobank.memory.store.repository import Store, json_object, render_json
from memobank.memory.worktree import Worktree

STATUS_FOLDER = "status"
PROFILES_FOLDER = "profiles"
OLD_AFTER_DAYS = 2  # of a status
ACTIVITY_SHOWN = 30
ALL_ACTIVITY = sys.maxsize

MemberProfile = dict[str, str]  # `user`, `updated`, and any keys that its member chose


class JsonFile(NamedTuple):
    path: str
    values: dict[str, object]


def read_json_files(session: Session, store: Store, folder: str) -> Iterator[JsonFile]:
    """Read the JSON files of a folder. A malformed one is reported and skipped."""
    for path in store.files_in(folder, ".json"):
        values = json_object(store.read(path) or b"")
        if values is not None:
            yield JsonFile(path, values)
        else:
            report_bad_file(session, store, path, "not a JSON object; fix or delete it")


def _read_member_files(session: Session, folder: str) -> list[JsonFile]:
    """Every member's file in a folder of the shared store."""
    store = session.shared_store()
    return list(read_json_files(session, store, folder)) if store else []


def _read_own_file(session: Session, store: Store, folder: str) -> JsonFile:
    """The user's file in a folder. It has no values if it does not exist yet.

    It is found by its content, since another tool may spell its name in another way.
    `Ann` and `ann` are one member, as in the mailbox.
    """
    files = list(read_json_files(session, store, folder))
    for spelling in (str, str.casefold):
        for file in files:
            if spelling(str(file.values.get("user"))) == spelling(session.user):
                return file
    return JsonFile(store.file_in(folder, f"{file_name_for(session.user)}.json"), {})


def report_bad_file(session: Session, store: Store, path: str, cause_and_fix: str) -> None:
    session.report_unreadable(f"{store.scope} store, {one_line(paths.printable(path))}: {cause_and_fix}")


# Statuses: what each member is doing.


class MemberStatus(TypedDict):
    user: str
    task: str
    project: str
    branch: str
    progress: float | None  # in percent
    blockers: list[str]
    updated: str
    old: bool


class TeamStatusReply(MemoryReply):
    members: list[MemberStatus]
    notice: str


def team_status(
    memory: Memory, task: str | None, progress: int | None, blockers: Sequence[str] | None
) -> TeamStatusReply:
    """List the statuses. Any argument sets the user's own first."""
    changes = _checked_changes(task, progress, blockers)
    scope = memory.user_stores().default_scope()
    with memory.session(writes_to=scope if changes else None) as session:
        if changes:
            _set_own_status(session, scope, changes, memory.worktree)
        members = read_statuses(session)
    return {"members": members, "notice": NOTICE, **session.outcome()}


def read_statuses(session: Session) -> list[MemberStatus]:
    """Every member's status, newest first. Of "Ann" and "ann", the later one counts."""
    members = [_as_status(file.values) for file in _read_member_files(session, STATUS_FOLDER)]
    latest: dict[str, MemberStatus] = {}
    for member in sorted(members, key=lambda member: member["updated"], reverse=True):
        latest.setdefault(member["user"].casefold(), member)
    return list(latest.values())


def is_set(member: MemberStatus) -> bool:
    """Whether a status says anything. Progress or a blocker counts, even with no task."""
    return bool(member["task"] or member["blockers"]) or member["progress"] is not None


def status_line(member: MemberStatus) -> str:
    line = f"{member['user']}: {_summary(member)}"
    if member["old"]:
        line += " (an old status)"
    return one_line(line)


def _summary(member: MemberStatus) -> str:
    summary = member["task"] or "no task"
    if member["progress"] is not None:
        summary += f" ({member['progress']:g}%)"
    if member["blockers"]:
        summary += f"; blocked by: {', '.join(member['blockers'])}"
    return summary


def _checked_changes(
    task: str | None, progress: int | None, blockers: Sequence[str] | None
) -> dict[str, object]:
    changes: dict[str, object] = {}
    if progress is not None:
        if _percentage(progress) is None:
            raise MemobankError(f"progress cannot be {progress}; give a percentage from 0 to 100")
        changes["progress"] = progress
    if task is not None:
        changes["task"] = checked_line(task, "task")
    if blockers is not None:
        changes["blockers"] = list(checked_list(blockers, "blockers"))
    return changes


def _set_own_status(session: Session, scope: str, changes: Mapping[str, object], worktree: Worktree) -> None:
    """A new task starts with no progress and no blockers. For the same task, what is not given stays.

    An empty task always counts as new, so that it clears a status that has no task.
    """
    old = _read_own_file(session, session.stores[scope], STATUS_FOLDER)
    task = changes.get("task")
    is_new_task = task is not None and (not task or task != old.values.get("task"))

    status: dict[str, object] = {"user": session.user, "task": "", "progress": None, "blockers": []}
    if not is_new_task:
        status.update(old.values)
    status.update(changes)
    status.update(updated=now(), project=worktree.name, branch=worktree.branch)
    member = _as_status(status)
    task = member["task"] or _summary(member)
    activity = Activity("status", task, progress=_summary(member).removeprefix(task))
    session.commit(scope, {old.path: render_json(status)}, activity)


def _as_status(values: Mapping[str, object]) -> MemberStatus:
    written_blockers = values.get("blockers")
    blockers = written_blockers if isinstance(written_blockers, list) else [written_blockers]
    updated = parse_timestamp(str(values.get("updated")))
    return {
        "user": str(values.get("user") or ""),
        "task": str(values.get("task") or ""),
        "project": str(values.get("project") or ""),
        "branch": str(values.get("branch") or ""),
        "progress": _percentage(values.get("progress")),
        "blockers": [str(blocker) for blocker in blockers if blocker],
        "updated": updated,
        "old": not updated or days_since(updated) > OLD_AFTER_DAYS,
    }


def _percentage(value: object) -> float | None:
    if isinstance(value, int | float) and 0 <= value <= 100:
        return value
    return None


# Profiles: who is on the team.


class ProfilesReply(MemoryReply):
    profiles: list[MemberProfile]


def update_profile(memory: Memory, changes: Mapping[str, str]) -> ProfilesReply:
    """Change the user's profile, and list all profiles. A user who has none gets one."""
    changes = {key: checked_line(value, key) for key, value in changes.items()}
    scope = memory.user_stores().default_scope()
    with memory.session(writes_to=scope) as session:
        store = session.stores[scope]
        old = _read_own_file(session, store, PROFILES_FOLDER)
        if changes or not old.values:
            profile: dict[str, object] = {"user": session.user}
            profile.update(old.values or _first_profile(store))
            profile.update(changes)
            profile["updated"] = now()
            session.commit(scope, {old.path: render_json(profile)}, Activity("profile", session.user))
        profiles = read_profiles(session)
    return {"profiles": profiles, **session.outcome()}


def read_profiles(session: Session) -> list[MemberProfile]:
    profiles = []
    for file in _read_member_files(session, PROFILES_FOLDER):
        profiles.append({key: str(value) for key, value in file.values.items() if value})
    return profiles


def _first_profile(store: Store) -> MemberProfile:
    return {
        "name": store.setting("user.name"),
        "email": store.setting("user.email"),
        "timezone": time.strftime("UTC%z"),
    }


# Activity: what they did last.


class ActivityFilters(NamedTuple):
    """An empty one lets every record through. Letter case does not matter."""

    words: str = ""
    author: str = ""
    action: str = ""

    def accepts(self, record: ActivityRecord) -> bool:
        if self.author and record["user"].casefold() != self.author.casefold():
            return False
        if self.action and record["action"].casefold() != self.action.casefold():
            return False
        texts = [description(record), record.get("id", "")]
        texts += [f"{entry['id']} {entry['title']}" for entry in record.get("deleted", [])]
        text = " ".join(texts).casefold()
        return all(word in text for word in self.words.casefold().split())


class ActivityReply(MemoryReply):
    activity: list[ActivityRecord]
    has_more: bool  # whether the limit has left out earlier records


def team_activity(memory: Memory, limit: int, filters: ActivityFilters) -> ActivityReply:
    limit = max(limit, 0)
    needed = ALL_ACTIVITY if any(filters) else limit + 1
    with memory.session() as session:
        records = list(filter(filters.accepts, read_activity(session, needed)))
    return {"activity": records[:limit], "has_more": len(records) > limit, **session.outcome()}


def read_activity(session: Session, limit: int = ACTIVITY_SHOWN) -> list[ActivityRecord]:
    store = session.shared_store()
    return latest_activity(store, limit) if store else []
