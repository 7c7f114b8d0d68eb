"""Joining a team's store, and giving the personal store a remote."""

from memobank.git import writing
from memobank.memory.entries.entry import PERSONAL, TEAM
from memobank.memory.store.creation import (
    clone_store,
    create_store_in_place,
    is_occupied,
    require_remote_store,
)
from memobank.memory.store.recognition import is_one_persons_own, require_no_code, require_store
from memobank.memory.store.remote_record import read_record
from memobank.memory.store.repository import DEFAULT_REMOTE, Store
from memobank.memory.store.urls import checked_url, is_same_remote
from memobank.memory.store.user_stores import HELD_PATH_KEY, UserStores
from memobank.support import paths
from memobank.support.credentials import redact
from memobank.support.errors import MemobankError
from memobank.support.text import one_line


def clone_team_store(stores: UserStores, url: str, folder: str | None = None) -> None:
    """Clone the team's store into `folder`, or beside the personal one, unless it is there already."""
    url = checked_url(url)
    top = paths.real(folder) if folder else f"{stores.folder}/{TEAM}"
    stores.require_outside_project(top)
    _require_unused_by(stores, PERSONAL, url)

    if folder:
        _require_apart_from_personal(stores, top)
    if not is_occupied(top):
        clone_store(stores.folder, top, stores.user, url)
    require_store(top)

    cloned_from = Store(TEAM, top, stores.user).remote_url()
    if not is_same_remote(cloned_from, url):
        raise MemobankError(
            f"{one_line(top)} is a clone of {one_line(redact(cloned_from))};"
            " move it away to join another team"
        )
    stores.configure("team_path", top if folder else "")


def adopt_team_store(stores: UserStores, folder: str) -> None:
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
    if is_new and is_one_persons_own(top, stores.user):
        stores.configure(HELD_PATH_KEY, top)  # first, so that no other process pushes meanwhile
    stores.configure("team_path", top)


def set_automatic_pushes(stores: UserStores, *, is_on: bool) -> None:
    """Choose whether the team's store is pushed after each write, or only by `sync`."""
    top = stores.open(TEAM).top
    stores.configure(HELD_PATH_KEY, "" if is_on else top)


def set_personal_remote(stores: UserStores, url: str) -> None:
    url = checked_url(url)
    store = stores.open(PERSONAL)
    _require_unused_by(stores, TEAM, url)
    require_remote_store(url)

    upstream = store.upstream()
    if upstream:
        read_record(store, upstream)  # this notes the old URL, so that the new one is not taken for a purge
        writing.set_remote_url(store.repo(), DEFAULT_REMOTE, url)
    else:
        writing.add_remote(store.repo(), DEFAULT_REMOTE, url)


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
