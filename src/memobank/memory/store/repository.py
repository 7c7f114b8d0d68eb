"""One store: a git repository that many processes share, any of which may be killed.

A path here starts at the top of the store.
"""

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import IO, Any

from filelock import FileLock, Timeout

from memobank.base import paths, stamps
from memobank.base.errors import MemobankError
from memobank.base.text import one_line, shell_command
from memobank.base.tuples import NamedTuple
from memobank.git import listing
from memobank.git.blobs import blob_id
from memobank.git.listing import FileChange
from memobank.git.repo import Repo
from memobank.git.settings import read_settings
from memobank.memory.store import writing
from memobank.memory.store.spellings import Spellings

if sys.platform != "win32":
    import fcntl

LOCK_WAIT_SECONDS = 60
LOCK_POLL_SECONDS = 0.004
DEFAULT_EMAIL = "memobank@localhost"
PACKING_ID_ENDING = "00"  # so that about one commit in 256 asks git to pack
# Lower than git's default of 6,700, since each unpacked save costs a whole listing of its folder.
MOST_LOOSE_OBJECTS = "500"

ORPHAN_WAIT_SECONDS = 50
ORPHAN_POLL_SECONDS = 0.01


class UncommittedWork(NamedTuple):
    """A store's `git status` at one moment."""

    top: str
    changed: set[str]  # new, edited and deleted files
    ignored: set[str]  # files, and whole folders
    hidden: set[str]  # such as `DB.md`, if the store also has `db.md` and the disk can hold only one
    read_at: float

    def is_ignored(self, path: str) -> bool:
        return not self.ignored.isdisjoint(paths.lineage(path))

    def holds_work_at(self, path: str) -> bool:
        """Whether writing this file would destroy or commit someone's work that git does not have."""
        if not self.changed.isdisjoint(paths.lineage(path)):
            return True
        return self.is_ignored(path) and os.path.lexists(f"{self.top}/{path}")

    def may_have_missed(self, path: str) -> bool:
        """Whether this file may have changed after the status was read."""
        return stamps.may_have_changed_since(f"{self.top}/{path}", self.read_at)


def _read_uncommitted_work(repo: Repo) -> UncommittedWork:
    read_at = time.time()
    status = listing.status(repo)
    hidden = _hidden_by_namesakes(repo, status.dirty)
    return UncommittedWork(
        top=repo.top,
        changed={paths.relative(path, repo.top) for path in {*status.dirty, *status.removed} - hidden},
        hidden={paths.relative(path, repo.top) for path in hidden},
        ignored={paths.relative(path, repo.top) for path in status.ignored},
        read_at=read_at,
    )


def _hidden_by_namesakes(repo: Repo, dirty: Collection[str]) -> set[str]:
    """Find the files that only look edited, because the disk shows `db.md` when git asks for `DB.md`."""
    if not dirty:
        return set()
    by_lower_case = defaultdict(set)
    for path in listing.index_files(repo):
        by_lower_case[path.lower()].add(path)

    hidden = set()
    for path in filter(os.path.isfile, dirty):
        for namesake in by_lower_case[path.lower()].difference(dirty):
            if os.path.isfile(namesake) and os.path.samefile(path, namesake):
                hidden.add(path)
    return hidden


class Upstream(NamedTuple):
    """The remote branch that a store syncs with."""

    remote: str
    branch: str

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.remote}/{self.branch}"


class Store:
    """One store, for the length of one call. Lock it before you read or commit.

    An adopted store is someone's own repository, so they may be running git in it too.
    """

    def __init__(
        self, scope: str, top: str, user: str, *, is_adopted: bool = False, auto_push: bool = True
    ) -> None:
        self.scope = scope
        self.top = top
        self.is_adopted = is_adopted
        self.auto_push = auto_push
        self._user = user
        self._uncommitted_work: UncommittedWork | None = None

    def for_another_thread(self) -> "Store":
        return Store(self.scope, self.top, self._user, is_adopted=self.is_adopted, auto_push=self.auto_push)

    def repo(self) -> Repo:
        """A new view of the repository. A `Repo` remembers HEAD, which commits move."""
        return Repo(self.top)

    @cached_property
    def git_dir(self) -> str:
        return self.repo().git_dir

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock the store, and repair it if a process was killed in it.

        Readers lock too, so that none sees a commit before its files. Never use the network in this block.
        """
        lock = FileLock(f"{self.git_dir}/memobank-store")
        try:
            with lock.acquire(LOCK_WAIT_SECONDS, poll_interval=LOCK_POLL_SECONDS):
                self._uncommitted_work = None
                _recover(self.repo())
                yield
        except Timeout:
            raise MemobankError(
                f"another process has held {one_line(self.top)} for a minute; stop it, and try again"
            ) from None

    def uncommitted_work(self) -> UncommittedWork:
        """The uncommitted work in the store. Git is asked once for each lock."""
        if self._uncommitted_work is None:
            self._uncommitted_work = _read_uncommitted_work(self.repo())
        return self._uncommitted_work

    def setting(self, key: str) -> str:
        """A value from git's configuration. It is empty if the key is not set."""
        return self._settings.get(key, "")

    def upstream(self) -> Upstream | None:
        """None if the store has no remote."""
        branch = self._repo_on_branch().branch
        remote = self.setting(f"branch.{branch}.remote") or writing.DEFAULT_REMOTE
        if not self.setting(f"remote.{remote}.url"):
            return None
        remote_branch = self.setting(f"branch.{branch}.merge").removeprefix("refs/heads/")
        return Upstream(remote, remote_branch or branch)

    def remote_url(self) -> str:
        """It is empty if the store has no remote."""
        upstream = self.upstream()
        return self.setting(f"remote.{upstream.remote}.url") if upstream else ""

    def read(self, path: str) -> bytes | None:
        return _read_file(self.top, path)

    def read_unhidden(self, path: str) -> bytes | None:
        """Read a file from the disk, or from git if it is one of `UncommittedWork.hidden`."""
        if path not in self.uncommitted_work().hidden:
            return self.read(path)
        with closing(self.repo()) as repo:
            blob = repo.blob_at(repo.head, f"{self.top}/{path}")
            return repo.read_blob(blob) if blob else None

    def spellings(self) -> Spellings:
        """How its paths are spelt in git. A disk that ignores case may spell a folder differently."""
        return Spellings(paths.relative(path, self.top) for path in listing.index_files(self.repo()))

    def file_in(self, folder: str, name: str) -> str:
        """The path for a file. If the folder has that name in another letter case, use that spelling."""
        return Spellings(self.files_in(folder, "")).of(f"{folder}/{name}")

    def files_in(self, folder: str, ending: str) -> list[str]:
        """The sorted paths of the files in one folder that have this ending."""
        absolute = f"{self.top}/{folder}"
        if not os.path.isdir(absolute):
            return []
        return sorted(f"{folder}/{name}" for name in os.listdir(absolute) if name.endswith(ending))

    def commit(self, edits: writing.FileEdits, message: str, *, merged: str | None = None) -> None:
        """Commit these edits and nothing else. `merged` becomes the second parent."""
        self.require_no_work_at(edits)
        repo = self._repo_on_branch()
        with _moving_branch(repo, is_adopted=self.is_adopted):
            writing.add_commit(repo, edits, message, self._committer(), merged)

        new_head = self.repo().head or ""
        if new_head.endswith(PACKING_ID_ENDING):
            writing.pack_if_needed(repo, self.setting("gc.auto") or MOST_LOOSE_OBJECTS)

    def draft(self, edits: writing.FileEdits, message: str, parents: Sequence[str]) -> str:
        """Make a commit for `move_to`, with these edits to its first parent."""
        return writing.draft_commit(self.repo(), edits, message, self._committer(), parents)

    def move_to(self, commit: str) -> None:
        repo = self._repo_on_branch()
        self.require_no_work_at(changes_between(repo, repo.head, commit))
        with _moving_branch(repo, is_adopted=self.is_adopted):
            writing.move_branch(repo, commit)

    def require_no_work_at(self, edited_paths: Iterable[str]) -> None:
        for path in edited_paths:
            if self.uncommitted_work().holds_work_at(path):
                file = one_line(f"{self.top}/{path}")
                raise MemobankError(
                    f"{file} has uncommitted changes, or git ignores it; commit or move it first"
                )

    def add_notice(self, notice: str) -> None:
        """Put a warning into every reply until the next `sync`. A hook's warning would go unseen."""
        with open(self._notices_file, "a", encoding="utf-8", errors="replace") as file:
            file.write(one_line(notice) + "\n")

    def notices(self) -> list[str]:
        try:
            lines = paths.read_bytes(self._notices_file).decode(errors="replace").splitlines()
        except FileNotFoundError:
            return []
        return [f"{line} (`memobank memory sync` dismisses this)" for line in dict.fromkeys(lines)]

    def dismiss_notices(self) -> None:
        with suppress(FileNotFoundError):
            os.remove(self._notices_file)

    def shown(self) -> set[str]:
        """The hand-offs that briefings have shown on this machine. They are not committed or shared."""
        try:
            return set(paths.read_bytes(self._shown_file).decode(errors="replace").split())
        except FileNotFoundError:
            return set()

    def add_shown(self, mark: str) -> None:
        """If this fails, the hand-off is only shown again."""
        with suppress(OSError), open(self._shown_file, "a", encoding="utf-8") as file:
            file.write(mark + "\n")

    def git_command(self, *arguments: str) -> str:
        """A command for the user to run in the store."""
        return f"`{shell_command(['git', '-C', self.top, *arguments])}`"

    @property
    def _shown_file(self) -> str:
        return f"{self.git_dir}/memobank-shown"

    @property
    def _notices_file(self) -> str:
        return f"{self.git_dir}/memobank-notices"

    @cached_property
    def _settings(self) -> dict[str, str]:
        return read_settings(self.repo())

    def _repo_on_branch(self) -> Repo:
        repo = self.repo()
        if not repo.branch or repo.merge_heads:
            raise MemobankError(
                f"{one_line(self.top)} is in the middle of a rebase or a merge; finish or abort it there"
            )
        return repo

    def _committer(self) -> writing.Committer:
        return writing.Committer(self._user, self.setting("user.email") or DEFAULT_EMAIL)


def _read_file(top: str, path: str) -> bytes | None:
    """Read a file, if it is there. A symlink is never followed, since a teammate could point it anywhere."""
    absolute = f"{top}/{path}"
    if os.path.isfile(absolute) and paths.real(absolute).lower() == absolute.lower():
        return paths.read_bytes(absolute)
    return None


def changes_between(repo: Repo, old: str | None, new: str) -> dict[str, FileChange]:
    """The files that differ between two commits. With no old commit, every file of the new one."""
    changes = listing.between(repo, old or repo.empty_tree(), new).files
    return {paths.relative(path, repo.top): change for path, change in changes.items()}


def json_object(data: bytes) -> dict[str, Any] | None:
    """Read a store's JSON file, or a line of a log. None if it is malformed or not an object."""
    try:
        values = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return values if isinstance(values, dict) else None


def render_json(values: Mapping[str, object]) -> bytes:
    text = json.dumps(values, indent=2, ensure_ascii=False) + "\n"
    return text.encode(errors="replace")


# The journal. The branch moves in one step, and then the files follow. In between, the journal names the
# commit that the files still match, so that the next call can finish the move after a kill.
#
# If only memobank is killed, its git process lives on and may move the branch later. So git inherits a lock
# on the journal, and the repair waits for that lock.


@contextmanager
def _moving_branch(repo: Repo, *, is_adopted: bool) -> Iterator[None]:
    """Let the block move the branch, and then update the files. After an error, `_recover` does that."""
    writing.clear_lock_files(writing.commit_lock_files(repo), are_ours=not is_adopted)
    old_head = repo.head
    with open(_journal_file(repo), "wb", buffering=0) as journal, _shared_with_git(repo, journal):
        journal.write((old_head or "").encode())

        yield

        new_head = Repo(repo.top).head  # `repo` remembers the old one
        if new_head and new_head != old_head:
            writing.update_files(repo, old_head, new_head)
    os.remove(_journal_file(repo))


def _recover(repo: Repo) -> None:
    """Finish the move of a process that was killed, if there was one."""
    if not os.path.exists(_journal_file(repo)):
        return
    with open(_journal_file(repo), "r+b") as journal, _shared_with_git(repo, journal):
        hand_edits = _finish_move(repo, old_head=journal.read().decode() or None)

    os.remove(_journal_file(repo))
    for path, data in hand_edits.items():
        with open(f"{repo.top}/{path}", "wb") as file:
            file.write(data)


def _finish_move(repo: Repo, old_head: str | None) -> dict[str, bytes]:
    """Update the files to match the branch. Returns the manual edits that this overwrote."""
    writing.clear_lock_files(writing.commit_lock_files(repo), are_ours=True)

    # An empty journal means the store's first commit. If there is an index, it is not the first: the process
    # was killed before it wrote the journal, and so nothing has moved.
    is_half_written = not old_head and os.path.exists(f"{repo.git_dir}/index")
    if not repo.head or repo.head == old_head or is_half_written:
        return {}

    hand_edits = _edits_since_kill(repo, old_head, repo.head)
    writing.update_files(repo, old_head, repo.head)
    return hand_edits


@contextmanager
def _shared_with_git(repo: Repo, journal: IO[bytes]) -> Iterator[None]:
    """Lock the journal for as long as we live, or any git process that the block starts."""
    if sys.platform != "win32":  # there, a child cannot inherit a lock
        deadline = time.monotonic() + ORPHAN_WAIT_SECONDS
        while not _try_to_lock(journal):
            if time.monotonic() > deadline:
                raise MemobankError(
                    f"a killed memobank's git still works in {one_line(repo.top)}; stop it, and try again"
                )
            time.sleep(ORPHAN_POLL_SECONDS)
        repo.inherited_files = (journal.fileno(),)
    try:
        yield
    finally:
        repo.inherited_files = ()


def _try_to_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        pass  # this file system has no such locks
    return True


def _journal_file(repo: Repo) -> str:
    return f"{repo.git_dir}/memobank-journal"


def _edits_since_kill(repo: Repo, old_head: str | None, new_head: str) -> dict[str, bytes]:
    """The files of the unfinished move that someone has edited since, with their content."""
    edits = {}
    with closing(repo):
        for path, change in changes_between(repo, old_head, new_head).items():
            data = _read_file(repo.top, path)
            if data and not _was_written_by_git(repo, data, change.old, change.new):
                edits[path] = data
    return edits


def _was_written_by_git(repo: Repo, data: bytes, old_blob: str | None, new_blob: str | None) -> bool:
    """Whether this is the old content, or the new content, which may be only half written."""
    data = data.replace(b"\r\n", b"\n")
    if old_blob and blob_id(data, like=old_blob) == old_blob:
        return True
    if not new_blob:
        return False
    new_content = repo.read_blob(new_blob) or b""
    return new_content.startswith(data)
