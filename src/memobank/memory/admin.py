"""Looking after the stores: their state, syncing on request, setting them up, and leaving a team."""

from collections import Counter
from typing import TypedDict

from memobank.base import paths
from memobank.base.credentials import redact
from memobank.base.errors import MemobankError
from memobank.base.text import one_line, plural, shell_command
from memobank.git.branches import count_unpushed
from memobank.memory.browse import counted, counted_in_any_case
from memobank.memory.entry import PERSONAL, TEAM
from memobank.memory.inputs import checked_line
from memobank.memory.session import Memory, MemoryReply
from memobank.memory.store import writing
from memobank.memory.store.activity import ActivityRecord
from memobank.memory.store.remote import checked_url, is_same_remote
from memobank.memory.store.repository import Store
from memobank.memory.store.sync import ONLY_WHEN_ASKED, SyncReport, read_record, sync_now
from memobank.memory.store.user_stores import (
    MANUAL_PUSH_KEY,
    UserStores,
    clone_store,
    create_store_in_place,
    is_occupied,
    is_single_user_repo,
    require_no_code,
    require_remote_store,
    require_store,
)
from memobank.memory.team import MemberProfile, MemberStatus, read_activity, read_profiles, read_statuses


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


def overview(memory: Memory, *, pull: bool = True) -> OverviewReply:
    with memory.session(pull=pull) as session:
        entries = session.newest_first()
        by_scope = Counter(entry.scope for entry in entries)
        stores = [_store_summary(store, by_scope[store.scope]) for store in session.stores.values()]
        members = read_statuses(session)
        profiles = read_profiles(session)
        activity = read_activity(session)
    return {
        "user": session.user,
        "project": memory.worktree.name,
        "stores": stores,
        "by_kind": counted(entry.kind for entry in entries),
        "by_author": counted_in_any_case([entry.author or "unknown" for entry in entries]),
        "activity": activity,
        "members": members,
        "profiles": profiles,
        **session.outcome(),
    }


def _store_summary(store: Store, entries: int) -> StoreSummary:
    return {
        "scope": store.scope,
        "path": store.top,
        "remote": redact(store.remote_url()) or None,
        "entries": entries,
        "unpushed": _unpushed_commits(store),
    }


class SyncReply(MemoryReply):
    """It always has `synced`, which is true if every store with a remote is in step with it."""

    stores: list[SyncReport]


def sync_stores(memory: Memory, *, is_explicit: bool = True) -> SyncReply:
    """`is_explicit` means that the user asked for it. Only then is a store without `auto_push` pushed."""
    with memory.session(pull=False) as session:
        stores = [store for store in session.stores.values() if store.upstream()]

    # After the session, since a store must not be locked while we wait for the network.
    reports = [sync_now(store, may_push=is_explicit or store.auto_push) for store in stores]
    if not reports:
        session.warn("no store has a remote, so nothing was pulled or pushed")

    outcome = session.outcome()
    if is_explicit:
        for store in session.stores.values():
            store.dismiss_notices()
    all_synced = bool(reports) and all(report["synced"] for report in reports)
    return {"synced": all_synced and not outcome["partial"], "stores": reports, **outcome}


# Setting up. Running it again changes only what is given.


def set_up(
    memory: Memory,
    *,
    user: str | None = None,
    team_url: str | None = None,
    team_folder: str | None = None,
    personal_url: str | None = None,
) -> OverviewReply:
    """Make the personal store, join the team's if one is given, and sync both."""
    stores = memory.user_stores()
    stores.user = checked_line(user or stores.user, "user name", required=True)
    former_team = _team_store_if_sound(stores)
    if team_url:
        _clone_team_store(stores, team_url, team_folder)
    elif team_folder:
        _adopt_team_store(stores, team_folder)
    stores.open(PERSONAL)
    stores.configure({"user": stores.user})  # only now, so that a refused store changes nothing
    if personal_url:
        _set_personal_remote(stores, personal_url)

    reports = sync_stores(memory, is_explicit=False)["stores"]
    warnings = [report["reason"] for report in reports if not report["synced"]]
    if former_team and former_team.top != stores.top_of(TEAM):
        warnings += _unsent_work(former_team)
    if team_folder:
        team = stores.open(TEAM)
        if team.upstream() and not team.auto_push:
            warnings.append(ONLY_WHEN_ASKED)
    reply = overview(memory, pull=False)
    reply["warnings"] = warnings + reply.get("warnings", [])
    return reply


def _clone_team_store(stores: UserStores, url: str, folder: str | None) -> None:
    """Clone the team's store into `folder`, or beside the personal one, unless it is there already."""
    url = checked_url(url)
    name = stores.clone_name_for(url)
    top = paths.real(folder or f"{stores.folder}/{name}")
    stores.require_outside_project(top)
    _require_unused_by(stores, PERSONAL, url)

    if folder:
        _require_apart_from_personal(stores, top)
    if not is_occupied(top):
        clone_store(stores.folder, top, stores.user, url)
    require_store(top)

    cloned_from = Store(TEAM, top, stores.user).remote_url()
    if not is_same_remote(cloned_from, url):
        fix = "choose another folder" if folder else "to change teams, first run `memobank memory leave`"
        raise MemobankError(f"{one_line(top)} is a clone of {one_line(redact(cloned_from))}; {fix}")
    if folder:
        stores.configure({"team_path": top})
    else:
        stores.use_clone(name)


def _adopt_team_store(stores: UserStores, folder: str) -> None:
    """Use a repository, where it is, as the team's store. A missing or empty folder becomes one."""
    top = paths.real(folder)
    stores.require_outside_project(top)
    _require_apart_from_personal(stores, top)
    if not is_occupied(top):
        create_store_in_place(top, stores.user)
    require_store(top)
    require_no_code(top, shown_as=top)

    url = Store(TEAM, top, stores.user).remote_url()
    if url:
        _require_unused_by(stores, PERSONAL, url)
    is_new = top != stores.top_of(TEAM)
    if is_new and is_single_user_repo(top, stores.user):
        stores.configure({MANUAL_PUSH_KEY: top})  # first, so that no other process pushes meanwhile
    stores.configure({"team_path": top})


def set_automatic_pushes(stores: UserStores, *, is_on: bool) -> None:
    """Choose whether the team's store is pushed after each write, or only by `sync`."""
    top = stores.open(TEAM).top
    stores.configure({MANUAL_PUSH_KEY: "" if is_on else top})


def _set_personal_remote(stores: UserStores, url: str) -> None:
    url = checked_url(url)
    store = stores.open(PERSONAL)
    _require_unused_by(stores, TEAM, url)
    require_remote_store(url)

    upstream = store.upstream()
    if upstream:
        read_record(store, upstream)  # this notes the old URL, so that the new one is not taken for a purge
        writing.set_remote_url(store.repo(), url)
    else:
        writing.add_remote(store.repo(), url)


def _require_apart_from_personal(stores: UserStores, top: str) -> None:
    if top == stores.top_of(PERSONAL):
        raise MemobankError(f"{one_line(top)} is your personal store; give the team's")
    if paths.is_within(stores.folder, top) and not is_occupied(top):
        raise MemobankError(f"{one_line(top)} would hold your personal store too; choose another folder")


def _require_unused_by(stores: UserStores, scope: str, url: str) -> None:
    """Refuse a remote through which the two stores would sync with each other."""
    if not stores.has(scope):
        return
    store = stores.open(scope)
    if is_same_remote(url, store.remote_url()) or is_same_remote(url, store.top):
        raise MemobankError(
            f"{one_line(url)} belongs to the {scope} store, so the team would get your personal entries;"
            " use another remote"
        )


# Leaving a team. Nothing is moved or deleted: one write of the configuration stops the use of its store.


class LeaveReply(MemoryReply):
    """`synced` is false if the store holds work that its remote lacks, or if that is not known."""

    left: str | None  # the folder of the store; None if there was no team


def leave_team(memory: Memory) -> LeaveReply:
    """Send what is unsent if that can be done, and stop using the team's store."""
    stores = memory.user_stores()
    if not stores.has(TEAM):
        return {"left": None, "synced": True, "partial": False}

    top = stores.top_of(TEAM)
    team = _team_store_if_sound(stores)
    if team and team.auto_push and _unpushed_commits(team):
        sync_now(team)
    stores.forget_team()
    if team:
        warnings = _unsent_work(team)
    else:
        warnings = [f"{one_line(top)} could not be read, so it may hold unsent work"]

    reply: LeaveReply = {"left": top, "synced": not warnings, "partial": not team}
    if warnings:
        reply["warnings"] = warnings
    return reply


def _team_store_if_sound(stores: UserStores) -> Store | None:
    """None if there is no team, or if its store is missing or mid-merge. The user can still leave then."""
    try:
        team = stores.open(TEAM)
        team.upstream()
    except MemobankError:
        return None
    return team


def _unpushed_commits(store: Store) -> int:
    upstream = store.upstream()
    return count_unpushed(store.repo(), upstream.remote) if upstream else 0


def _unsent_work(store: Store) -> list[str]:
    """Say what only this former team store holds, and how to send it."""
    if not store.upstream():
        return [f"{one_line(store.top)} has no remote, so its entries are only there"]

    with store.locked():
        files = len(store.uncommitted_work().changed)
        commits = _unpushed_commits(store)
    place = f"--path={store.top}" if store.is_adopted else f"--repo={redact(store.remote_url())}"
    join = shell_command(["memobank", "memory", "init", place])

    warnings = []
    if commits:
        warnings.append(
            f"{one_line(store.top)} keeps {plural(commits, 'unsent commit')};"
            f" to send that work, join again with `{join}`, and run `memobank memory sync`"
        )
    if files:
        warnings.append(f"{one_line(store.top)} keeps {plural(files, 'uncommitted file')}")
    return warnings
