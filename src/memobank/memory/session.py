"""The way into memory. A session is one call's use of the stores: pull, lock, read, commit, then push."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import NotRequired, TypedDict, TypeVar

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.cache_file import CacheFile
from memobank.base.credentials import redact
from memobank.base.errors import MemobankError
from memobank.base.text import one_line, shell_command
from memobank.git.log import LoggedCommit
from memobank.memory.entry import SCOPES, TEAM, Entry
from memobank.memory.index import EntryIndex, open_index
from memobank.memory.store.activity import Activity, log_edit
from memobank.memory.store.remote import is_same_remote
from memobank.memory.store.repository import Store
from memobank.memory.store.sync import SyncReport, pull_patiently, sync_after_write, sync_before_read
from memobank.memory.store.user_stores import UserStores
from memobank.memory.worktree import Worktree

T = TypeVar("T")

MAX_WARNINGS = 10
MAX_SUBJECT_DETAIL = 72  # characters, in a commit message
MAY_BE_BEHIND = "the {scope} store may be behind its remote: {reason}"


# What all replies share.


class MemoryReply(TypedDict):
    """The keys that end every reply."""

    synced: NotRequired[bool]  # after a write: whether it has reached the remote
    partial: bool  # whether something could not be read
    warnings: NotRequired[list[str]]
    hint: NotRequired[str]  # why an answer may be emptier than expected


class EntryPointer(TypedDict):
    id: str
    title: str


class EntryRecord(TypedDict):
    """A whole entry, without its blobs."""

    id: str
    kind: str
    title: str
    body: str
    author: str
    created: str
    updated: str
    scope: str
    status: str
    tags: list[str]
    project: str
    project_owner: str
    branch: str
    files: list[str]
    commits: list[str]
    superseded_by: str
    verified: str
    anchors: list[str]
    edited_by: str
    promoted_to: str
    path: str


class CommitRecord(TypedDict):
    commit: str
    author: str
    date: str
    subject: str


def pointer_to(entry: Entry) -> EntryPointer:
    return {"id": entry.id, "title": entry.title}


def entry_record(entry: Entry) -> EntryRecord:
    return {
        "id": entry.id,
        "kind": entry.kind,
        "title": entry.title,
        "body": entry.body,
        "author": entry.author,
        "created": entry.created,
        "updated": entry.updated,
        "scope": entry.scope,
        "status": entry.status,
        "tags": list(entry.tags),
        "project": entry.project,
        "project_owner": entry.project_owner,
        "branch": entry.branch,
        "files": list(entry.files),
        "commits": list(entry.commits),
        "superseded_by": entry.superseded_by,
        "verified": entry.verified,
        "anchors": list(entry.anchors),
        "edited_by": entry.edited_by,
        "promoted_to": entry.promoted_to,
        "path": paths.printable(entry.path),
    }


def commit_record(commit: LoggedCommit) -> CommitRecord:
    return {"commit": commit.id, "author": commit.author, "date": commit.date, "subject": commit.subject}


def _capped_warnings(warnings: Iterable[str]) -> list[str]:
    """Drop repeats, keep the first few, and count the rest."""
    distinct = list(dict.fromkeys(warnings))
    shown = distinct[:MAX_WARNINGS]
    if len(distinct) > len(shown):
        shown.append(f"and {len(distinct) - len(shown)} more")
    return shown


# Sessions.


class Session:
    """The open stores of one call, and what went wrong in it. `Memory.session` makes one."""

    def __init__(self, user_stores: UserStores, cache_file: CacheFile) -> None:
        self.stores: dict[str, Store] = {}  # by scope
        self.joining_notice = ""
        self._user_stores = user_stores
        self._cache_file = cache_file
        self._unreadable: list[str] = []
        self._warnings: list[str] = []
        self._to_push: dict[str, Store] = {}
        self._push_reports: list[SyncReport] = []

    @property
    def user(self) -> str:
        return self._user_stores.user

    def shared_store(self) -> Store | None:
        """The store for statuses, profiles and activity: the team's, or else the user's own."""
        return self.stores.get(self._user_stores.default_scope())

    def query(self, work: Callable[[EntryIndex], T], at: Mapping[str, str | None] | None = None) -> T:
        """Run `work` on the index. `at` names an earlier commit for each scope.

        `work` is started again if the cache turns out to be busy or damaged, so it must only read.
        """

        def run(cache: Cache) -> tuple[T, list[str]]:
            index = open_index(cache, self.stores, at)
            return work(index), index.errors()

        result, errors = self._cache_file.run(run)
        self._unreadable += errors
        return result

    def find(self, id: str) -> Entry:
        return self.query(lambda index: index.find(id))

    def with_id(self, id: str) -> list[Entry]:
        """Usually one entry or none. A move to the other store that was killed leaves two."""
        return self.query(lambda index: index.entries.with_id(id))

    def newest_first(self) -> list[Entry]:
        return self.query(lambda index: list(index.entries.newest_first()))

    def commit(self, scope: str, edits: Mapping[str, bytes | None], activity: Activity | None = None) -> None:
        """Commit files to a store. An activity goes into the user's log, in the same commit."""
        store = self.stores[scope]
        if activity:
            edits = {**edits, **log_edit(store, self.user, activity)}
            message = f"{activity.action}: {activity.detail[:MAX_SUBJECT_DETAIL]}"
        else:
            message = "Record state"
        store.commit(edits, message)
        self.push_at_end(scope)

    def push_at_end(self, scope: str) -> None:
        self._to_push[scope] = self.stores[scope]

    def push(self) -> None:
        """Push the stores that were written. They must not be locked."""
        self._push_reports = [sync_after_write(store) for store in self._to_push.values()]

    def warn(self, warning: str) -> None:
        self._warnings.append(warning)

    def report_unreadable(self, warning: str) -> None:
        """Warn that something could not be read. The reply is then partial."""
        self._unreadable.append(warning)

    def outcome(self) -> MemoryReply:
        """The keys that end the reply. Ask after the session has ended, when the push is known."""
        outcome: MemoryReply = {"partial": bool(self._unreadable)}
        if self._push_reports:
            outcome = {"synced": all(report["synced"] for report in self._push_reports), **outcome}

        notices = [self.joining_notice] if self.joining_notice else []
        notices += [notice for store in self.stores.values() for notice in store.notices()]
        warnings = _capped_warnings([*notices, *self._push_warnings(), *self._warnings, *self._unreadable])
        if warnings:
            outcome["warnings"] = warnings
        return outcome

    def _push_warnings(self) -> Iterator[str]:
        for report in self._push_reports:
            if not report["synced"] and self.stores[report["scope"]].upstream():
                yield f"it is saved here, and goes out later: {report['reason']}"


class Memory:
    """The user's stores, as seen from one project by one window of a client.

    `window` is that window's name in the mailbox. Hooks turn `may_push` off, and some `may_pull` too.
    """

    def __init__(
        self,
        folder: str,
        window: str = "",
        *,
        may_push: bool = True,
        may_pull: bool = True,
        everywhere: bool = False,
    ) -> None:
        self.worktree = Worktree(folder, everywhere=everywhere)
        self.window = window
        self._may_push = may_push
        self._may_pull = may_pull
        self._cache_file = CacheFile(paths.memory_folder())

    def user_stores(self) -> UserStores:
        return UserStores(self.worktree.top)

    @contextmanager
    def session(self, *, pull: bool = True, writes_to: str | None = None) -> Iterator[Session]:
        """Open and lock the stores. The store `writes_to` must open; any other may fail with a warning."""
        user_stores = self.user_stores()
        session = Session(user_stores, self._cache_file)
        for scope in SCOPES:
            if scope != writes_to and not user_stores.has(scope):
                continue
            try:
                session.stores[scope] = user_stores.open(scope)
                if pull and self._may_pull:
                    reason = sync_before_read(session.stores[scope], may_push=self._may_push)
                    if reason:
                        session.warn(MAY_BE_BEHIND.format(scope=scope, reason=reason))
            except MemobankError as error:
                if scope == writes_to:
                    raise
                session.report_unreadable(str(error))

        if TEAM in session.stores or not user_stores.has(TEAM):
            session.joining_notice = joining_notice(self.worktree, session.stores.get(TEAM))

        with ExitStack() as locks:
            for store in session.stores.values():
                locks.enter_context(store.locked())
            yield session

        if self._may_push:
            session.push()

    def pull(self) -> tuple[bool, str]:
        """Pull every store. Say whether any has changed, and why one may still be behind."""
        user_stores = self.user_stores()
        has_changed = False
        failure = ""
        for scope in filter(user_stores.has, SCOPES):
            try:
                store = user_stores.open(scope)
                before = store.repo().head
                reason = pull_patiently(store)
                has_changed = has_changed or store.repo().head != before
            except MemobankError as error:
                reason = str(error)
            if reason:
                failure = MAY_BE_BEHIND.format(scope=scope, reason=reason)
        return has_changed, failure


def joining_notice(worktree: Worktree, team_store: Store | None) -> str:
    """A warning if the registry names a team memory that the user has not joined. Otherwise empty."""
    settings = worktree.settings
    if settings.error:
        return f"the registry's `memory` was not read: {settings.error}"
    if not settings.remote:
        return ""

    remote = redact(settings.remote)
    if team_store is None:
        command = shell_command(["memobank", "memory", "init", f"--repo={remote}"])
        return one_line(
            "you have not joined this project's team memory, so you see none of it, and what you save or send"
            f" stays on this machine; a person can join with: {command}"
        )
    if is_same_remote(team_store.remote_url(), settings.remote):
        return ""
    return one_line(
        f"this project's team memory is {remote}, but your team store is"
        f" {redact(team_store.remote_url()) or team_store.top}, and team entries go there;"
        " to join both, set MEMOBANK_MEMORY_DIR to another folder for this project"
    )
