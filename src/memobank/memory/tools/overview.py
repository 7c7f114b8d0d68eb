"""The state of the stores, and of the team that shares them."""

from collections import Counter
from typing import NamedTuple, TypedDict

from memobank.git.ancestry import count_unpushed
from memobank.memory.index.entry_index import EntryIndex
from memobank.memory.replies import MemoryReply
from memobank.memory.session import Memory
from memobank.memory.store.activity_log import ActivityRecord
from memobank.memory.store.repository import Store
from memobank.memory.team.activity import read_activity
from memobank.memory.team.profiles import MemberProfile, read_profiles
from memobank.memory.team.status import MemberStatus, read_statuses
from memobank.support.credentials import redact


class StoreSummary(TypedDict):
    scope: str
    path: str
    remote: str | None
    entries: int
    unpushed: int  # commits


class OverviewReply(MemoryReply):
    user: str
    project: str
    stores: list[StoreSummary]
    by_kind: dict[str, int]  # the largest count first
    by_author: dict[str, int]
    activity: list[ActivityRecord]
    members: list[MemberStatus]
    profiles: list[MemberProfile]


class _EntryCounts(NamedTuple):
    by_scope: Counter[str]
    by_kind: Counter[str]
    by_author: Counter[str]


def overview(memory: Memory, *, pull: bool = True) -> OverviewReply:
    with memory.session(pull=pull) as session:
        counts = session.query(_count_entries)
        stores = [_summary(store, counts.by_scope[store.scope]) for store in session.stores.values()]
        members = read_statuses(session)
        profiles = read_profiles(session)
        activity = read_activity(session)
    return {
        "user": session.user,
        "project": memory.codebase.name,
        "stores": stores,
        "by_kind": dict(counts.by_kind.most_common()),
        "by_author": dict(counts.by_author.most_common()),
        "activity": activity,
        "members": members,
        "profiles": profiles,
        **session.outcome(),
    }


def _count_entries(index: EntryIndex) -> _EntryCounts:
    counts = _EntryCounts(Counter(), Counter(), Counter())
    for entry in index.entries.newest_first():
        counts.by_scope[entry.scope] += 1
        counts.by_kind[entry.kind] += 1
        counts.by_author[entry.author or "unknown"] += 1
    return counts


def _summary(store: Store, entries: int) -> StoreSummary:
    upstream = store.upstream()
    return {
        "scope": store.scope,
        "path": store.top,
        "remote": redact(store.remote_url()) or None,
        "entries": entries,
        "unpushed": count_unpushed(store.repo(), upstream.remote) if upstream else 0,
    }
