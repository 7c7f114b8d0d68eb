"""One store's git repository: locked, committed to without a rebase, and whole again after a kill.

A commit is built beside the working tree, the branch moves in one step, and then the files follow.
A journal names the commit that the files were last in step with.
"""

import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from filelock import FileLock, Timeout

from memobank.git import listing
from memobank.git.repo import Repo
from memobank.git.blobs import blob_id
from memobank.git.process import quoted
from memobank.git.process import split_names
from memobank.support import paths
from memobank.support.errors import MemobankError

LOCK_SECONDS = 60
GIT_LOCK_SECONDS = 2  # how long git's own lock may belong to a process that is still finishing
ABANDONED_SECONDS = 600
PACK_ONE_IN = 256
NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.filesRefLockTimeout=2000")

# New content, a version that git already has, or None to delete.
Edits = Mapping[str, bytes | listing.Entry | None]


class Upstream(NamedTuple):
    remote: str
    branch: str

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.remote}/{self.branch}"


class Repository:
    def __init__(self, scope: str, top: str, user: str, *, is_adopted: bool = False) -> None:
        self.scope, self.top, self.user, self._is_adopted = scope, top, user, is_adopted
        self.git_dir = self.git().git_dir
        self._journal = f"{self.git_dir}/memobank-journal"
        self._known_status: listing.Status | None = None
        self._config: dict[str, str] | None = None

    def copy(self) -> "Repository":
        """For another thread."""
        return Repository(self.scope, self.top, self.user, is_adopted=self._is_adopted)

    def git(self) -> Repo:
        """A fresh view, since a `Repo` remembers HEAD."""
        return Repo(self.top)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held by readers too, so that none sees a commit before its files. Never held over the network."""
        try:
            with FileLock(f"{self.git_dir}/memobank-store").acquire(LOCK_SECONDS, poll_interval=0.004):
                self._known_status = None
                self._recover()
                yield
        except Timeout:
            raise MemobankError(
                f"another process has held {self.top} for a minute; stop it, and try again"
            ) from None

    @property
    def dirty(self) -> set[str]:
        """The names of the files that someone has changed and not committed."""
        return {paths.relative(path, self.top) for path in (*self._status().dirty, *self._status().removed)}

    def is_touched(self, name: str) -> bool:
        """Whether the file holds someone's work that git does not have."""
        status, path = self._status(), f"{self.top}/{name}"
        in_the_way = {*status.dirty, *status.removed, *(status.ignored if os.path.lexists(path) else ())}
        return not in_the_way.isdisjoint(paths.lineage(path))

    def _status(self) -> listing.Status:
        self._known_status = self._known_status or listing.status(self.git())
        return self._known_status

    def setting(self, key: str) -> str:
        if self._config is None:
            pairs = (row.partition("\n") for row in split_names(self.git().run("config", "--list", "-z")))
            self._config = {name: value for name, _, value in pairs}
        return self._config.get(key, "")

    def upstream(self) -> Upstream | None:
        branch = self._branch()
        remote = self.setting(f"branch.{branch}.remote") or "origin"
        theirs = self.setting(f"branch.{branch}.merge").removeprefix("refs/heads/") or branch
        return Upstream(remote, theirs) if self.setting(f"remote.{remote}.url") else None

    @property
    def remote_url(self) -> str:
        return self.setting(f"remote.{upstream.remote}.url") if (upstream := self.upstream()) else ""

    def read(self, name: str) -> bytes | None:
        """None also for what lies behind a symlink, which a teammate could point anywhere."""
        path = f"{self.top}/{name}"
        return paths.read_bytes(path) if os.path.isfile(path) and paths.real(path) == path else None

    def names_in(self, folder: str, ending: str) -> list[str]:
        names = os.listdir(f"{self.top}/{folder}") if os.path.isdir(f"{self.top}/{folder}") else []
        return sorted(f"{folder}/{name}" for name in names if name.endswith(ending))

    def commit(self, edits: Edits, message: str, *, merging: str = "") -> None:
        self._require_untouched(edits)
        git, ref = self.git(), f"refs/heads/{self._branch()}"
        name, email = (re.sub(r"[<>\n]", "", text) for text in (self.user, self.setting("user.email")))
        lines = [
            f"commit {ref}\ncommitter {name} <{email or 'memobank@localhost'}> now\n".encode(),
            _data(message.encode(errors="replace")),
            *[f"from {git.head}\n".encode()] * bool(git.head),
            *[f"merge {merging}\n".encode()] * bool(merging),
            *(_file_command(name, content) for name, content in edits.items()),
        ]
        # No identity, signing key or hook of the user's takes part in this, so none can stop it.
        command = ("fast-import", "--quiet", "--done", "--date-format=now")
        with self._moving(git):
            git.run(*NO_HOOKS, *command, stdin=b"".join([*lines, b"done\n"]))
        if int((self.git().head or "1")[-4:], 16) % PACK_ONE_IN == 0:
            git.run(*NO_HOOKS, "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet", ok=range(256))

    def fast_forward(self, commit: str) -> None:
        git = self.git()
        self._require_untouched(self.changes(git.head, commit))
        with self._moving(git):
            git.run(*NO_HOOKS, "update-ref", f"refs/heads/{self._branch()}", commit, git.head or "")

    def changes(self, old: str | None, new: str) -> dict[str, listing.Entry]:
        git = self.git()
        changes = listing.between(git, old or git.empty_tree(), new)
        return {paths.relative(path, self.top): entry for path, entry in changes.items()}

    def _branch(self) -> str:
        git = self.git()
        if not git.branch or git.merge_heads:
            raise MemobankError(
                f"{self.top} is in the middle of a rebase or a merge; finish or abort it there"
            )
        return git.branch

    def _require_untouched(self, edits: Edits) -> None:
        for name in edits:
            if self.is_touched(name):
                raise MemobankError(
                    f"{self.top}/{name} has uncommitted changes, or git ignores it; commit or move it first"
                )

    @contextmanager
    def _moving(self, git: Repo) -> Iterator[None]:
        self._await_git_locks(are_ours=not self._is_adopted)
        with open(self._journal, "w", encoding="ascii") as journal:
            journal.write(git.head or "")
        yield
        self._follow(git.head)

    def _follow(self, old: str | None) -> None:
        """Brings the index and the files from `old` to HEAD. Other files are left as they are."""
        git = self.git()
        if git.head and git.head != old:
            git.run(*NO_HOOKS, "read-tree", "--reset", "-u", old or git.empty_tree(), git.head)
        os.remove(self._journal)

    def _recover(self) -> None:
        if not os.path.exists(self._journal):
            return
        self._await_git_locks(are_ours=True)
        old, git = paths.read_bytes(self._journal).decode() or None, self.git()
        # An empty journal beside an index was cut short as it was written, before anything moved.
        is_torn = not old and os.path.exists(f"{self.git_dir}/index")
        if not git.head or git.head == old or is_torn:
            os.remove(self._journal)
            return
        # Someone may have edited one of these files since the kill.
        kept = {
            name: data
            for name, entry in self.changes(old, git.head).items()
            if (data := self.read(name)) and not _is_version_of(data, entry, git)
        }
        git.close()
        self._follow(old)
        for name, data in kept.items():
            with open(f"{self.top}/{name}", "wb") as file:
                file.write(data)

    def _await_git_locks(self, *, are_ours: bool) -> None:
        """Git leaves its lock files behind when it is killed."""
        names = ("index.lock", "HEAD.lock", f"refs/heads/{self.git().branch}.lock")
        clear_locks([f"{self.git_dir}/{name}" for name in names], are_ours=are_ours)


def clear_locks(files: list[str], *, are_ours: bool) -> None:
    deadline = time.monotonic() + GIT_LOCK_SECONDS
    for path in files:
        with suppress(FileNotFoundError):
            while (
                age := time.time() - os.path.getmtime(path)
            ) < GIT_LOCK_SECONDS and time.monotonic() < deadline:
                time.sleep(0.02)
            if not are_ours and age < ABANDONED_SECONDS:
                raise MemobankError(
                    f"git is at work in the store; wait for it, or delete {path} if it is not"
                )
            os.remove(path)


def _is_version_of(data: bytes, entry: listing.Entry, git: Repo) -> bool:
    """The old content, or the new, even if only half written."""
    data = data.replace(b"\r\n", b"\n")
    new = (entry.blob and git.read_blob(entry.blob)) or b""
    return new.startswith(data) or blob_id(data, like=entry.before or "") == entry.before


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)


def _file_command(name: str, content: bytes | listing.Entry | None) -> bytes:
    if isinstance(content, bytes):
        return b"M 100644 inline %b\n%b" % (quoted(name), _data(content))
    if content and content.blob:
        return b"M %b %b %b\n" % (content.mode.encode(), content.blob.encode(), quoted(name))
    return b"D %b\n" % quoted(name)
