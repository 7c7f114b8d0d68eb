"""The user's two stores: where they are, how they are made, and what counts as a store."""

import getpass
import glob
import itertools
import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, cached_property

from filelock import FileLock

from memobank.base import paths
from memobank.base.errors import MemobankError, require_one_of
from memobank.base.text import one_line, read_text
from memobank.base.writing import replace_atomically
from memobank.git.branches import remote_tips
from memobank.git.repo import Repo, find_top
from memobank.git.settings import read_setting
from memobank.memory.entry import (
    CORE_FILE,
    KIND_OF_FOLDER,
    PERSONAL,
    RESERVED_FOLDERS,
    SCOPES,
    TEAM,
    file_name_for,
)
from memobank.memory.facts import EMPTY_CORE
from memobank.memory.store import writing
from memobank.memory.store.remote import GitNetwork, is_same_remote
from memobank.memory.store.repository import Store
from memobank.memory.store.writing import DEFAULT_REMOTE

MANUAL_PUSH_KEY = "held_path"  # names the store that is pushed only when the user asks
CLONE_KEY = "team_clone"  # the name of the team clone's folder, such as `team-2`, unless it is `team`
URL_SETTING = f"remote.{DEFAULT_REMOTE}.url"
CONFIG_VERSION = 1
PRIVATE_FOLDER_MODE = 0o700

# Hidden files, and those that a host such as GitHub puts into a new repository.
STARTER_FILE = r"(?i)readme|licen[cs]e|\."
SIGN_OF_CODE = (
    r"src|(package|composer)\.json|(pyproject|Cargo)\.toml|setup\.py|go\.mod|pom\.xml"
    r"|build\.gradle.*|Gemfile|CMakeLists\.txt|.*\.sln"
)
FOLDERS_THAT_PROVE_A_STORE = 3
MEMBER_FILES = ("status/*.json", "profiles/*.json", "activity/*.jsonl")


class UserStores:
    """The user's personal store, and the team's.

    Make a new one for each call, so that a running server notices `memory init`.
    """

    def __init__(self, project_top: str | None) -> None:
        self.folder = paths.memory_folder()
        self._project_top = project_top
        self._config_file = f"{self.folder}/config.json"
        self._config = _read_config(self._config_file)

    @cached_property
    def user(self) -> str:
        return self._config.get("user") or _default_user()

    def has(self, scope: str) -> bool:
        """Whether this store exists. An adopted store counts even if it has gone missing."""
        return bool(self._adopted_path(scope)) or is_occupied(self.top_of(scope))

    def default_scope(self) -> str:
        return TEAM if self.has(TEAM) else PERSONAL

    def choose_scope(self, asked: str) -> str:
        """The scope that a user asked for, or else the default."""
        if asked:
            return require_one_of("scope", asked, SCOPES)
        return self.default_scope()

    def top_of(self, scope: str) -> str:
        name = self._config.get(CLONE_KEY, TEAM) if scope == TEAM else scope
        return paths.real(self._adopted_path(scope) or f"{self.folder}/{name}")

    def clone_name_for(self, url: str) -> str:
        """Choose the folder for the team's clone: the one in use, an earlier clone of `url`, or a new one."""
        if self.has(TEAM) and not self._adopted_path(TEAM):
            return self._config.get(CLONE_KEY, TEAM)
        for name in sorted(glob.glob(f"{TEAM}*", root_dir=self.folder)):
            top = paths.real(f"{self.folder}/{name}")
            if find_top(top) == top and is_same_remote(read_setting(Repo(top), URL_SETTING), url):
                return name
        return self._free_clone_name()

    def use_clone(self, name: str) -> None:
        self.configure({"team_path": "", CLONE_KEY: "" if name == TEAM else name})

    def forget_team(self) -> None:
        """Leave the team. Its folder is never reused, or a running process could write to the next team."""
        self.use_clone(self._free_clone_name())

    def _free_clone_name(self) -> str:
        names = itertools.chain([TEAM], (f"{TEAM}-{number}" for number in itertools.count(2)))
        return next(name for name in names if not is_occupied(f"{self.folder}/{name}"))

    def open(self, scope: str) -> Store:
        """Open a store. The personal one is made on first use."""
        top = self.top_of(scope)
        self.require_outside_project(top)
        if not self.has(scope):
            if scope == TEAM:
                raise MemobankError(
                    "there is no team store; run `memobank memory init --repo URL --user NAME`"
                )
            _create_store(self.folder, top, self.user)
        require_store(top)
        is_adopted = bool(self._adopted_path(scope))
        is_manual = self._config.get(MANUAL_PUSH_KEY) == top
        return Store(scope, top, self.user, is_adopted=is_adopted, auto_push=not is_manual)

    def configure(self, changes: Mapping[str, str]) -> None:
        """Set keys of `config.json`. An empty value removes its key."""
        changed = {**_read_config(self._config_file), **changes}
        self._config = {name: text for name, text in changed.items() if text}
        content = json.dumps({"version": CONFIG_VERSION, **self._config}, indent=2) + "\n"
        replace_atomically(self._config_file, content.encode(), private=True)

    def require_outside_project(self, top: str) -> None:
        if self._project_top and paths.is_within(top, self._project_top):
            raise MemobankError(
                f"the store {one_line(top)} would be inside the project {one_line(self._project_top)};"
                " choose a folder outside it (MEMOBANK_MEMORY_DIR, or --path)"
            )

    def _adopted_path(self, scope: str) -> str:
        return self._config.get(f"{scope}_path", "")


@cache
def _default_user() -> str:
    home = os.path.expanduser("~")
    try:
        return read_setting(Repo(home), "user.name") or getpass.getuser()
    except (MemobankError, OSError, KeyError):
        return "me"


def _read_config(file: str) -> dict[str, str]:
    if not os.path.exists(file):
        return {}

    try:
        config = json.loads(read_text(file))
    except ValueError:
        config = None
    if not isinstance(config, dict) or config.get("version") != CONFIG_VERSION:
        raise MemobankError(
            f"{one_line(file)} is not a version {CONFIG_VERSION} memory config;"
            " upgrade memobank, or move it away"
        )
    return {key: value for key, value in config.items() if isinstance(value, str)}


# Making a store, empty or as a clone.


def is_occupied(folder: str) -> bool:
    """Whether anything but an empty folder is there."""
    if os.path.isdir(folder):
        return bool(os.listdir(folder))
    return os.path.lexists(folder)


def _create_store(memory_folder: str, top: str, user: str) -> None:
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
    # It is on the same disk. Unlike `rmtree`, this also removes git's read-only files on Windows.
    with tempfile.TemporaryDirectory(
        prefix=".new-", dir=paths.parent(top), ignore_cleanup_errors=True
    ) as new:
        scratch = paths.real(new)
        yield scratch
        with FileLock(f"{memory_folder}/.lock"):
            if not is_occupied(top):  # another process may have been faster
                with suppress(FileNotFoundError):
                    os.rmdir(top)
                os.rename(scratch, top)


def _clone_and_check(url: str, folder: str) -> None:
    GitNetwork(folder).clone(url)

    # A new remote's HEAD may name another branch than the one that the first member pushed.
    repo = Repo(folder)
    branches = list(remote_tips(repo, DEFAULT_REMOTE))
    if branches and not repo.head:
        branch = "main" if "main" in branches else branches[0]
        writing.check_out_remote_branch(repo, branch)

    require_store(folder, shown_as=url)
    require_no_code(folder, shown_as=url)


def _prepare(top: str, user: str) -> None:
    store = Store("", top, user)
    writing.keep_line_ends(store.repo())
    if not store.repo().head:
        store.commit({CORE_FILE: EMPTY_CORE.encode()}, "Start the memory")


# Telling a store from a repository that we must not write to.


def require_store(top: str, shown_as: str = "") -> None:
    """Require a git repository that is empty, or has some file or folder of a store."""
    if not os.path.isdir(top):
        raise MemobankError(
            f"there is no store at {one_line(top)}; put it back, or run `memobank memory init` again"
        )

    if find_top(top) == top:
        names = _content_names(top)
        if not names or CORE_FILE in names or names & RESERVED_FOLDERS:
            return
    raise _not_a_store(shown_as or top, f"a store is a git repository with {CORE_FILE} or notes/")


def require_no_code(top: str, shown_as: str) -> None:
    """Be stricter when joining, since a repository of code may have its own `messages/` or MEMORY.md."""
    names = _content_names(top)
    store_folders = names & RESERVED_FOLDERS
    looks_like_store = CORE_FILE in names or len(store_folders) >= FOLDERS_THAT_PROVE_A_STORE

    for name in sorted(names - store_folders):
        if paths.extension(name) == "md":
            continue
        if not looks_like_store or re.fullmatch(SIGN_OF_CODE, name):
            raise _not_a_store(shown_as, f"it holds {one_line(name)}")

    if names and not looks_like_store and names.isdisjoint(KIND_OF_FOLDER):
        raise _not_a_store(shown_as, f"it has no {CORE_FILE} and no entries")


def is_single_user_repo(top: str, user: str) -> bool:
    """Whether this is an Agent Memory Repo in which no teammate has left a status, a profile or a log."""
    if not os.path.exists(f"{top}/{CORE_FILE}"):
        return False
    own_name = file_name_for(user).casefold()
    for pattern in MEMBER_FILES:
        for path in glob.glob(pattern, root_dir=top):
            name, _ = os.path.splitext(os.path.basename(path))
            if name.casefold() != own_name:
                return False
    return True


def _content_names(top: str) -> set[str]:
    return {name for name in os.listdir(top) if not re.match(STARTER_FILE, name)}


def _not_a_store(shown_as: str, reason: str) -> MemobankError:
    return MemobankError(
        f"{one_line(shown_as)} is not a memory store ({reason}), so it was not touched;"
        " use an empty repository"
    )
