"""Where this user's stores are, and setting them up."""

import getpass
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from filelock import FileLock

from memobank.authoring.files import write_atomically
from memobank.git.repo import Repo
from memobank.memory.facts import CORE, NEW_CORE
from memobank.memory.network import run_remote
from memobank.memory.places import checked_url, is_same_remote, require_no_code, require_store
from memobank.memory.repository import Repository
from memobank.memory.secrets import redact
from memobank.support import paths
from memobank.support.errors import MemobankError, require_one_of
from memobank.support.text import read_text

SCOPES = ("personal", "team")
CONFIG_VERSION = 1
CLONE_SECONDS = 300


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
        if scope:
            return require_one_of("scope", scope, SCOPES)
        return "team" if "team" in self.scopes else "personal"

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
        require_store(top)
        return Repository(scope, top, self.user, is_adopted=bool(self._config.get(f"{scope}_path")))

    def set_user(self, name: str) -> None:
        self.user = name
        self._save_config(user=name)

    def clone_team(self, url: str) -> None:
        url, top = checked_url(url), f"{self.folder}/team"
        self._require_outside_project(top)
        self._require_apart(url, "personal")
        with self._building(top) as new:
            if not _holds_something(top):
                _clone_store(url, new)
                self._start(new)
        require_store(top)
        if not is_same_remote(known := Repository("team", top, self.user).remote_url, url):
            raise MemobankError(f"{top} is a clone of {redact(known)}; move it away to join another team")
        self._save_config(team_path="")

    def adopt_team(self, folder: str) -> None:
        self._require_outside_project(top := paths.real(folder))
        require_store(top)
        require_no_code(top, top)
        if top == self._top("personal"):
            raise MemobankError(f"{top} is your personal store; give the team's")
        self._require_apart(Repository("team", top, self.user).remote_url, "personal")
        self._save_config(team_path=top)

    def set_personal_remote(self, url: str) -> None:
        url, store = checked_url(url), self.open("personal")
        self._require_apart(url, "team")
        with tempfile.TemporaryDirectory() as scratch:
            _clone_store(url, paths.real(scratch))  # to see what it holds
        store.git().run("remote", "set-url" if store.upstream() else "add", "--", "origin", url)

    def _require_apart(self, url: str, scope: str) -> None:
        if (
            url
            and scope in self.scopes
            and any(is_same_remote(url, own) for own in (self.open(scope).remote_url, self._top(scope)))
        ):
            raise MemobankError(
                f"{url} is the {scope} store's, and the team would get your personal entries; use another"
            )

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


def _clone_store(url: str, folder: str) -> None:
    options = ("--quiet", "--template=", "--origin=origin", "--config=core.autocrlf=false")
    run_remote(folder, "clone", *options, "--", url, ".", timeout=CLONE_SECONDS)
    git = Repo(folder)
    # A new remote's HEAD may name another branch than the one that the first member pushed.
    branches = git.text("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/origin").split()
    if branches and not git.head:
        git.run("checkout", "--quiet", "--track", f"origin/{'main' if 'main' in branches else branches[0]}")
    require_store(folder, url)
    require_no_code(folder, url)


@cache
def _default_user() -> str:
    with suppress(MemobankError, OSError, KeyError):
        return Repo(os.path.expanduser("~")).text("config", "user.name", ok=(0, 1)) or getpass.getuser()
    return "me"
