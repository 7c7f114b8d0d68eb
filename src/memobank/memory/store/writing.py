"""The git commands that change a store. No other part of memobank changes a repository."""

import glob
import os
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from memobank.base.errors import MemobankError
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.git.log import MICROSECONDS_TRAILER
from memobank.git.process import quoted
from memobank.git.repo import Repo

NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
WAIT_FOR_REF_LOCK = ("-c", "core.filesRefLockTimeout=2000", "-c", "reftable.lockTimeout=2000")
NO_DAEMON = ("-c", "core.fsmonitor=")  # it would inherit our locks, and outlive the command
WRITE_OPTIONS = (*NO_HOOKS, *WAIT_FOR_REF_LOCK, *NO_DAEMON)
DEFAULT_REMOTE = "origin"
DRAFT_REFERENCE = "refs/memobank/draft"
REFTABLE_LOCK = "reftable/tables.list.lock"
ANY_EXIT_CODE = range(256)

LIVE_LOCK_SECONDS = 2  # a younger lock file may belong to a process that is still finishing
ABANDONED_LOCK_SECONDS = 600
LOCK_POLL_SECONDS = 0.02


class ExistingBlob(NamedTuple):
    """Content that git already has."""

    mode: str
    id: str


class Committer(NamedTuple):
    name: str
    email: str


# The new content of each file, by its name in the repository. None deletes the file.
FileEdits = Mapping[str, bytes | ExistingBlob | None]


def create_repository(folder: str) -> None:
    Repo(folder).run("init", "--quiet", "--template=", "--initial-branch=main")


def keep_line_ends(repo: Repo) -> None:
    repo.run("config", "core.autocrlf", "false")


def add_remote(repo: Repo, url: str) -> None:
    repo.run("remote", "add", "--", DEFAULT_REMOTE, url)


def set_remote_url(repo: Repo, url: str) -> None:
    repo.run("remote", "set-url", "--", DEFAULT_REMOTE, url)


def check_out_remote_branch(repo: Repo, branch: str) -> None:
    repo.run("checkout", "--quiet", "--track", f"{DEFAULT_REMOTE}/{branch}")


def add_commit(repo: Repo, edits: FileEdits, message: str, committer: Committer, merged: str | None) -> None:
    """Add a commit to the current branch. The index and the files are left as they are.

    `git fast-import` uses no identity, signing key or hook of the user's, so none of them can stop it.
    """
    parents = [commit for commit in (repo.head, merged) if commit]
    _import(repo, _commit_command(f"refs/heads/{repo.branch}", edits, message, committer, parents))


def draft_commit(
    repo: Repo, edits: FileEdits, message: str, committer: Committer, parents: Sequence[str]
) -> str:
    """Make a commit that is on no branch, and give its id. The edits apply to the first parent."""
    commit = _commit_command(DRAFT_REFERENCE, edits, message, committer, parents)
    # `get-mark` prints the commit's id, and `reset` keeps git from creating the reference.
    return _import(repo, commit + f"\nget-mark :1\nreset {DRAFT_REFERENCE}\n\n".encode())


def set_reference(repo: Repo, reference: str, commit: str) -> None:
    clear_lock_files(_reference_lock_files(repo, glob.escape(reference)), are_ours=not repo.has_reftable)
    repo.run(*WRITE_OPTIONS, "update-ref", reference, commit)


def set_upstream(repo: Repo, remote: str, branch: str) -> None:
    repo.run("config", f"branch.{repo.branch}.remote", remote)
    repo.run("config", f"branch.{repo.branch}.merge", f"refs/heads/{branch}")


def move_branch(repo: Repo, commit: str) -> None:
    """Point the current branch at a commit. It fails if someone else has moved the branch meanwhile."""
    repo.run(*WRITE_OPTIONS, "update-ref", f"refs/heads/{repo.branch}", commit, repo.head or "")


def update_files(repo: Repo, old: str | None, new: str) -> None:
    """Bring the index and the files from one commit to another. Files that both share are not touched."""
    repo.run(*WRITE_OPTIONS, "read-tree", "--reset", "-u", old or repo.empty_tree(), new)


def pack_if_needed(repo: Repo, most_loose_objects: str) -> None:
    """Let git pack its objects. A failure is ignored, since nothing depends on it."""
    options = ("-c", "gc.autoDetach=false", "-c", f"gc.auto={most_loose_objects}")
    repo.run(*WRITE_OPTIONS, *options, "gc", "--auto", "--quiet", ok=ANY_EXIT_CODE)


def commit_lock_files(repo: Repo) -> list[str]:
    """The lock files that git leaves behind if it is killed while it commits."""
    branch_locks = _reference_lock_files(repo, glob.escape(f"refs/heads/{repo.branch}"))
    head_lock = REFTABLE_LOCK if repo.has_reftable else "HEAD.lock"
    return [f"{repo.git_dir}/index.lock", f"{repo.git_dir}/{head_lock}", *branch_locks]


def clear_fetch_locks(repo: Repo, *, is_adopted: bool) -> None:
    """Remove the lock files that git has left behind because it was killed while it fetched."""
    may_be_the_users = is_adopted and repo.has_reftable
    clear_lock_files(_reference_lock_files(repo, "refs/remotes/**/*"), are_ours=not may_be_the_users)


def _reference_lock_files(repo: Repo, pattern: str) -> list[str]:
    """The locks that are held on the references of this glob. A reftable has one lock for all."""
    name = REFTABLE_LOCK if repo.has_reftable else f"{pattern}.lock"
    return glob.glob(f"{glob.escape(repo.common_dir)}/{name}", recursive=True)


def clear_lock_files(files: Iterable[str], *, are_ours: bool) -> None:
    """Wait briefly for git's lock files to go, and remove those that stay.

    A lock that may be someone else's is removed only when it is very old.
    """
    deadline = time.monotonic() + LIVE_LOCK_SECONDS
    for path in files:
        with suppress(FileNotFoundError):
            while _age(path) < LIVE_LOCK_SECONDS and time.monotonic() < deadline:
                time.sleep(LOCK_POLL_SECONDS)
            if not are_ours and _age(path) < ABANDONED_LOCK_SECONDS:
                raise MemobankError(
                    f"git is working in the store; wait for it, or delete {one_line(path)} if it is not"
                )
            os.remove(path)


def _age(path: str) -> float:
    return time.time() - os.path.getmtime(path)


def _import(repo: Repo, script: bytes) -> str:
    # Where the disk ignores case, git would write `a.md` over `A.md` in the commit too.
    command = ("-c", "core.ignorecase=false", "fast-import", "--quiet", "--done")
    return repo.run(*WRITE_OPTIONS, *command, stdin=script + b"done\n").decode().strip()


def _commit_command(
    reference: str, edits: FileEdits, message: str, committer: Committer, parents: Sequence[str]
) -> bytes:
    name = _identity_part(committer.name)
    email = _identity_part(committer.email)
    seconds, microseconds = divmod(time.time_ns() // 1000, 1_000_000)
    message += f"\n\n{MICROSECONDS_TRAILER}: {microseconds}\n"
    script = [
        f"commit {reference}\nmark :1\n".encode(),
        f"committer {name} <{email}> {seconds} {time.strftime('%z')}\n".encode(),
        _data_command(message.encode(errors="replace")),
    ]
    for word, parent in zip(("from", "merge"), parents, strict=False):
        script.append(f"{word} {parent}\n".encode())
    for file, content in edits.items():
        script.append(_file_command(file, content))
    return b"".join(script)


def _identity_part(text: str) -> str:
    """Remove the characters that would end a name or an address early."""
    return re.sub(r"[<>\n]", "", text)


def _data_command(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)


def _file_command(name: str, content: bytes | ExistingBlob | None) -> bytes:
    if content is None:
        return b"D %b\n" % quoted(name)
    if isinstance(content, ExistingBlob):
        return b"M %b %b %b\n" % (content.mode.encode(), content.id.encode(), quoted(name))
    return b"M 100644 inline %b\n%b" % (quoted(name), _data_command(content))
