"""Where this user's stores are, and setting them up."""

import getpass
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from filelock import FileLock

from memobank import paths
from memobank.authoring.files import write_atomically
from memobank.corpus.text import read_text
from memobank.errors import MemobankError, require_one_of
from memobank.git.repo import Repo, find_top
from memobank.memory.facts import CORE, NEW_CORE, RESERVED
from memobank.memory.network import run_remote
from memobank.memory.repository import Repository
from memobank.memory.secrets import TOKEN_VARIABLE, redact

SCOPES = ("personal", "team")
CONFIG_VERSION = 1
CLONE_SECONDS = 300
STARTER_FILES = re.compile(r"(?i)readme|licen[cs]e|\.")  # what a host puts into a new repository


class Home:
    """It is made anew for each call, so that a running server sees `memory init`."""

    def __init__(self, project: str | None = None) -> None:
        self.folder, self._project = paths.memory_folder(), project
        self._config_file = f"{self.folder}/config.json"
        self._config = self._read_config()
        self.user: str = self._config.get("user") or _default_user()

    @property
    def scopes(self) -> list[str]:
        """Of the stores that exist, or should."""
        return [s for s in SCOPES if self._config.get(f"{s}_path") or _holds_something(self._top(s))]

    def choose(self, scope: str | None) -> str:
        return (
            require_one_of("scope", scope, SCOPES)
            if scope
            else "team"
            if "team" in self.scopes
            else "personal"
        )

    def open(self, scope: str) -> Repository:
        """The personal store is made on first use."""
        top = self._top(scope)
        self._require_outside_project(top)
        if scope not in self.scopes:
            if scope == "team":
                raise MemobankError(
                    "there is no team store; run `memobank memory init --repo URL --user NAME`"
                )
            with self._building(top) as new:
                Repo(new).run("init", "--quiet", "--template=", "--initial-branch=main")
                self._start(new)
        _require_store(top)
        return Repository(scope, top, self.user, is_adopted=bool(self._config.get(f"{scope}_path")))

    def set_user(self, name: str) -> None:
        self.user = name
        self._save_config(user=name)

    def clone_team(self, url: str) -> None:
        url, top = _checked_url(url), f"{self.folder}/team"
        self._require_outside_project(top)
        with self._building(top) as new:
            if not _holds_something(top):
                options = ("--quiet", "--template=", "--origin=origin", "--config=core.autocrlf=false")
                run_remote(new, "clone", *options, "--", url, ".", timeout=CLONE_SECONDS)
                _check_out_some_branch(Repo(new))
                _require_store(new, shown=url)
                self._start(new)
        _require_store(top)
        if (known := Repository("team", top, self.user).setting("remote.origin.url")) != url:
            raise MemobankError(f"{top} is a clone of {redact(known)}; move it away to join another team")
        self._save_config(team_path="")

    def adopt_team(self, folder: str) -> None:
        self._require_outside_project(top := paths.real(folder))
        _require_store(top)
        self._save_config(team_path=top)

    def set_personal_remote(self, url: str) -> None:
        url, store = _checked_url(url), self.open("personal")
        if "team" in self.scopes and url == self.open("team").setting("remote.origin.url"):
            raise MemobankError("that is the team's remote, which everyone can read; use a private one")
        store.git().run("remote", "set-url" if store.upstream() else "add", "--", "origin", url)

    def _top(self, scope: str) -> str:
        return paths.real(self._config.get(f"{scope}_path") or f"{self.folder}/{scope}")

    def _start(self, top: str) -> None:
        Repo(top).run("config", "core.autocrlf", "false")
        if not Repo(top).head:
            Repository("", top, self.user).commit({CORE: NEW_CORE.encode()}, "Start the memory")

    @contextmanager
    def _building(self, top: str) -> Iterator[str]:
        """A store appears whole or not at all."""
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        new = paths.real(tempfile.mkdtemp(prefix=".new-", dir=self.folder))
        try:
            yield new
            with FileLock(f"{self.folder}/.lock"):
                if not _holds_something(top):
                    with suppress(FileNotFoundError):
                        os.rmdir(top)
                    os.rename(new, top)
        finally:
            shutil.rmtree(new, ignore_errors=True)

    def _require_outside_project(self, top: str) -> None:
        if self._project and paths.is_within(top, self._project):
            raise MemobankError(
                f"the store {top} would be inside the project {self._project};"
                " choose a folder outside it (MEMOBANK_MEMORY_DIR, or --path)"
            )

    def _read_config(self) -> dict[str, str]:
        if not os.path.exists(self._config_file):
            return {}
        with suppress(ValueError, AttributeError):
            config = json.loads(read_text(self._config_file))
            if config.get("version") == CONFIG_VERSION:
                return {key: value for key, value in config.items() if isinstance(value, str)}
        raise MemobankError(
            f"{self._config_file} is not a version 1 memory config; upgrade memobank, or move it away"
        )

    def _save_config(self, **changes: str) -> None:
        self._config = {key: value for key, value in (self._read_config() | changes).items() if value}
        text = json.dumps({"version": CONFIG_VERSION, **self._config}, indent=2) + "\n"
        write_atomically(self._config_file, text.encode(), private=True)


def _holds_something(folder: str) -> bool:
    return bool(os.listdir(folder)) if os.path.isdir(folder) else os.path.lexists(folder)


def _require_store(top: str, shown: str = "") -> None:
    if not os.path.isdir(top):
        raise MemobankError(f"there is no store at {top}; put it back, or run `memobank memory init` again")
    names = [name for name in os.listdir(top) if not STARTER_FILES.match(name)]
    if find_top(top) != top or (names and not {CORE, *RESERVED}.intersection(names)):
        raise MemobankError(
            f"{shown or top} is no memory store (a git repository with {CORE} or notes/),"
            " so it was not touched; use an empty one"
        )


def _check_out_some_branch(git: Repo) -> None:
    """A new remote's HEAD may name another branch than the one that the first member pushed."""
    branches = git.text("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/origin").split()
    if branches and not git.head:
        git.run("checkout", "--quiet", "--track", f"origin/{'main' if 'main' in branches else branches[0]}")


def _checked_url(url: str) -> str:
    if re.match(r"\w+://[^/@]*:[^/@]*@", url) or redact(url) != url:
        raise MemobankError(
            f"the URL holds a credential, which git would store; use a credential helper or {TOKEN_VARIABLE}"
        )
    return paths.real(url) if os.path.exists(url) else url


@cache
def _default_user() -> str:
    with suppress(MemobankError, OSError, KeyError):
        return Repo(os.path.expanduser("~")).text("config", "user.name", ok=(0, 1)) or getpass.getuser()
    return "me"
