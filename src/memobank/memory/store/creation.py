"""Making the folder of a new store, empty or as a clone."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock

from memobank.git import writing
from memobank.git.ancestry import remote_tips
from memobank.git.remote import GitNetwork
from memobank.git.repo import Repo
from memobank.memory.entries.facts import EMPTY_CORE
from memobank.memory.entries.layout import CORE_FILE
from memobank.memory.store.recognition import require_no_code, require_store
from memobank.memory.store.repository import DEFAULT_REMOTE, Store
from memobank.support import paths
from memobank.support.credentials import redact
from memobank.support.errors import MemobankError
from memobank.support.text import one_line

PRIVATE_FOLDER_MODE = 0o700


def is_occupied(folder: str) -> bool:
    """Whether anything but an empty folder is there."""
    if os.path.isdir(folder):
        return bool(os.listdir(folder))
    return os.path.lexists(folder)


def create_store(memory_folder: str, top: str, user: str) -> None:
    with _building(memory_folder, top) as scratch:
        writing.create_repository(scratch)
        _prepare(scratch, user)


def create_store_in_place(top: str, user: str) -> None:
    """Make a store in a folder that the user chose, which may be on another disk or in use by a shell."""
    try:
        os.makedirs(top, mode=PRIVATE_FOLDER_MODE, exist_ok=True)
    except OSError as error:
        raise MemobankError(f"cannot make {one_line(top)}: {error.strerror}; choose another folder") from None
    writing.create_repository(top)
    _prepare(top, user)


def clone_store(memory_folder: str, top: str, user: str, url: str) -> None:
    with _building(memory_folder, top) as scratch:
        _clone_and_check(url, scratch)
        _prepare(scratch, user)


def require_remote_store(url: str) -> None:
    """Require a remote that is empty or holds a store. It is cloned to find out."""
    with tempfile.TemporaryDirectory() as scratch:
        _clone_and_check(url, paths.real(scratch))


@contextmanager
def _building(memory_folder: str, top: str) -> Iterator[str]:
    """Give a folder to build in, and then move it to `top`, so that a store appears whole or not at all."""
    os.makedirs(memory_folder, mode=PRIVATE_FOLDER_MODE, exist_ok=True)
    os.makedirs(paths.parent(top), exist_ok=True)
    scratch = paths.real(tempfile.mkdtemp(prefix=".new-", dir=paths.parent(top)))  # on the same disk
    try:
        yield scratch
        with FileLock(f"{memory_folder}/.lock"):
            if not is_occupied(top):  # another process may have been faster
                with suppress(FileNotFoundError):
                    os.rmdir(top)
                os.rename(scratch, top)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _clone_and_check(url: str, folder: str) -> None:
    GitNetwork(folder, redact).clone(url)

    # A new remote's HEAD may name another branch than the one that the first member pushed.
    repo = Repo(folder)
    branches = list(remote_tips(repo, DEFAULT_REMOTE))
    if branches and not repo.head:
        branch = "main" if "main" in branches else branches[0]
        writing.check_out_remote_branch(repo, DEFAULT_REMOTE, branch)

    require_store(folder, shown_as=url)
    require_no_code(folder, shown_as=url)


def _prepare(top: str, user: str) -> None:
    store = Store("", top, user)
    writing.keep_line_ends(store.repo())
    if not store.repo().head:
        store.commit({CORE_FILE: EMPTY_CORE.encode()}, "Start the memory")
