"""Who is on the team."""

import time
from collections.abc import Mapping

from memobank.memory.entries.timestamps import now
from memobank.memory.inputs import checked_line
from memobank.memory.replies import MemoryReply
from memobank.memory.session import Memory, Session
from memobank.memory.store.activity_log import Activity
from memobank.memory.store.repository import Store
from memobank.memory.team.records import read_member_files, read_own_file, render_json

FOLDER = "profiles"

MemberProfile = dict[str, str]  # `user`, `updated`, and any keys that its member chose


class ProfilesReply(MemoryReply):
    profiles: list[MemberProfile]


def update_profile(memory: Memory, changes: Mapping[str, str]) -> ProfilesReply:
    """Change the user's profile, and list all profiles. A user who has none gets one."""
    changes = {key: checked_line(value, key) for key, value in changes.items()}
    scope = memory.user_stores().default_scope()
    with memory.session(writes_to=scope) as session:
        store = session.stores[scope]
        old = read_own_file(session, store, FOLDER)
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
    for file in read_member_files(session, FOLDER):
        profiles.append({key: str(value) for key, value in file.values.items() if value})
    return profiles


def _first_profile(store: Store) -> MemberProfile:
    return {
        "name": store.setting("user.name"),
        "email": store.setting("user.email"),
        "timezone": time.strftime("UTC%z"),
    }
