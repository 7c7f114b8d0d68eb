"""The git commands that change a repository.

This module writes. The spec server must not import it.
"""

import glob
import os
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from memobank.git.process import quoted
from memobank.git.repo import Repo
from memobank.support.errors import MemobankError
from memobank.support.text import one_line

NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
WAIT_FOR_REF_LOCK = ("-c", "core.filesRefLockTimeout=2000")
WRITE_OPTIONS = (*NO_HOOKS, *WAIT_FOR_REF_LOCK)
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


def add_remote(repo: Repo, remote: str, url: str) -> None:
    repo.run("remote", "add", "--", remote, url)


def set_remote_url(repo: Repo, remote: str, url: str) -> None:
    repo.run("remote", "set-url", "--", remote, url)


def check_out_remote_branch(repo: Repo, remote: str, branch: str) -> None:
    repo.run("checkout", "--quiet", "--track", f"{remote}/{branch}")


def add_commit(
    repo: Repo,
    edits: FileEdits,
    message: str,
    committer: Committer,
    merged: str | None = None,
) -> None:
    """Add a commit to the current branch. The index and the files are left as they are.

    `git fast-import` uses no identity, signing key or hook of the user's, so none of them can stop it.
    """
    name = _identity_part(committer.name)
    email = _identity_part(committer.email)
    script = [
        f"commit refs/heads/{repo.branch}\n".encode(),
        f"committer {name} <{email}> now\n".encode(),
        _data_command(message.encode(errors="replace")),
    ]
    if repo.head:
        script.append(f"from {repo.head}\n".encode())
    if merged:
        script.append(f"merge {merged}\n".encode())
    for file, content in edits.items():
        script.append(_file_command(file, content))
    script.append(b"done\n")

    command = ("fast-import", "--quiet", "--done", "--date-format=now")
    repo.run(*WRITE_OPTIONS, *command, stdin=b"".join(script))


def move_branch(repo: Repo, commit: str) -> None:
    """Point the current branch at a commit. It fails if someone else has moved the branch meanwhile."""
    repo.run(*WRITE_OPTIONS, "update-ref", f"refs/heads/{repo.branch}", commit, repo.head or "")


def update_files(repo: Repo, old: str | None, new: str) -> None:
    """Bring the index and the files from one commit to another. Files that both share are not touched."""
    repo.run(*WRITE_OPTIONS, "read-tree", "--reset", "-u", old or repo.empty_tree(), new)


def pack_if_needed(repo: Repo) -> None:
    """Let git pack its objects. A failure is ignored, since nothing depends on it."""
    repo.run(*WRITE_OPTIONS, "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet", ok=ANY_EXIT_CODE)


def commit_lock_files(repo: Repo) -> list[str]:
    """The lock files that git leaves behind if it is killed while it commits."""
    return [
        f"{repo.git_dir}/index.lock",
        f"{repo.git_dir}/HEAD.lock",
        f"{repo.git_dir}/refs/heads/{repo.branch}.lock",
    ]


def fetch_lock_files(repo: Repo) -> Sequence[str]:
    """The lock files that git has left behind because it was killed while it fetched."""
    return glob.glob(f"{glob.escape(repo.common_dir)}/refs/remotes/**/*.lock", recursive=True)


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
