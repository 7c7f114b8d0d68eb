"""`memobank doctor`: is everything in place, and what would mend it?"""

import os
import re
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from memobank import paths
from memobank.agent_hook.dialects import DIALECTS
from memobank.authoring.clients import CLIENTS, Client, in_home
from memobank.authoring.config_file import Config
from memobank.authoring.files import read_if_present
from memobank.authoring.git_hook import COMMAND, hook_path, manager_of
from memobank.authoring.hook_entry import our_handlers
from memobank.authoring.server_entry import NAME, is_memory, our_entries
from memobank.cache import cache_folder
from memobank.checks.reports import validation
from memobank.checks.scope import Scope
from memobank.corpus.island import Island
from memobank.corpus.text import located
from memobank.errors import MemobankError
from memobank.git.repo import Repo
from memobank.project import Project
from memobank.stdio_client import handshake

OLDEST_GIT = (2, 31)
NOT_ON_PATH = "install memobank with `uv tool install` or `pipx install`, so that it is on PATH"


class Check(NamedTuple):
    status: Literal["ok", "note", "fault"]
    name: str
    message: str
    fix: str = ""


def examine(project: Project) -> Iterator[Check]:
    git = _git()
    yield git
    yield _cache()
    try:
        island = project.island()
    except MemobankError as error:
        yield Check("fault", "registry", str(error))
        return
    yield from _registry(island)
    if git.status == "ok":
        yield _documents(project)
        yield from (_git_hook(top) for top in sorted({home.top for home in island.slices if home.top}))
    yield from _Clients(island).checks()
    if os.path.isdir(paths.memory_folder()):
        yield from _memory(island.root)


def _git() -> Check:
    try:
        version = Repo(paths.real(".")).text("--version")
    except MemobankError as error:
        return Check("fault", "git", str(error))
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        return Check("fault", "git", f"{version} is too old", "install git 2.31 or later")
    return Check("ok", "git", version)


def _cache() -> Check:
    folder = cache_folder()
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except sqlite3.Error:
        return Check(
            "fault", "cache", "this Python's SQLite lacks FTS5", "use a Python from python.org or uv"
        )
    except OSError as error:
        message = f"{folder} cannot be written ({error.strerror}), so every call is slow"
        return Check("fault", "cache", message, "set MEMOBANK_CACHE_DIR to a folder of your own")
    return Check("ok", "cache", folder)


def _registry(island: Island) -> Iterator[Check]:
    if island.registry:
        yield Check("ok", "registry", island.registry)
    else:
        yield Check("note", "registry", f"there is none, so {island.root} is one slice", "memobank init")
    for home in island.slices:
        if not home.reachable:
            yield Check(
                "fault", f"slice {home.name}", f"{home.root} is missing", "check it out, or mend `root`"
            )
        elif not home.top:
            yield Check("note", f"slice {home.name}", "it is not in git, so drift is unknown", "git init")


def _documents(project: Project) -> Check:
    try:
        report = project.ask(lambda workspace: validation(Scope(workspace)))
    except MemobankError as error:
        return Check("fault", "documents", str(error))
    if errors := [problem for problem in report["problems"] if problem["level"] == "error"]:
        return Check(
            "fault", "documents", f"{errors[0]['path']}: {errors[0]['message']}", "memobank validate"
        )
    return Check("ok", "documents", f"{report['documents']:,} found, with no error")


def _git_hook(top: str) -> Check:
    try:
        path = hook_path(top)
    except MemobankError as error:
        return Check("fault", "git hook", str(error))
    manager = manager_of(path, top)
    if manager and NAME.encode() in (read_if_present(f"{top}/{manager.config}") or b""):
        return Check("ok", "git hook", f"{manager.name} runs it")
    if COMMAND.encode() not in (read_if_present(path) or b""):
        return Check("note", "git hook", f"commits in {top} are not checked", "memobank init")
    if not os.access(path, os.X_OK):
        return Check("fault", "git hook", f"git skips {path}, since it is not executable", f"chmod +x {path}")
    if not shutil.which(NAME):
        return Check("fault", "git hook", f"{path} cannot find memobank", NOT_ON_PATH)
    return Check("ok", "git hook", path)


def _agent_hook(command: str, again: str) -> Check:
    """Its `|| exit 0` would hide these faults for ever."""
    program, fix = re.findall(r"'[^']*'|\S+", command)[0].strip("'"), f"{again} --undo, then {again} --hooks"
    if "$" not in program and not shutil.which(program):
        return Check(
            "fault", "", f"its agent hook cannot find {program}", NOT_ON_PATH if program == NAME else fix
        )
    if DIALECTS.keys().isdisjoint(command.split()):
        return Check("fault", "", "its agent hook names no client that we know", fix)
    return Check("ok", "", "it runs the agent hook")


def _memory(folder: str) -> Iterator[Check]:
    from memobank.memory.session import Memory
    from memobank.memory.upkeep import overview

    try:
        report = overview(Memory(folder, may_push=False))
    except MemobankError as error:
        yield Check("fault", "memory", str(error))
        return
    for store in report["stores"]:
        name = f"{store['scope']} memory"
        if store["unpushed"]:
            yield Check("note", name, f"{store['unpushed']} commits are not pushed", "memobank memory sync")
        else:
            yield Check("ok", name, f"{store['path']}, with {store['entries']:,} entries")
    for warning in report.get("warnings", ()):
        yield Check("fault", "memory", warning, "memobank memory sync" * ("remote" in warning))


class _Clients:
    def __init__(self, island: Island) -> None:
        self._island = island
        self._answers: dict[tuple[str, ...], Check] = {}

    def checks(self) -> Iterator[Check]:
        found = [check for name, client in CLIENTS.items() for check in self._of(name, client)]
        yield from found or [Check("note", "clients", "none is set up", "memobank install CLIENT")]
        if not self._answers:
            place = ["--registry", self._island.registry] if self._island.registry else []
            yield self._start([sys.executable, "-m", NAME, "serve", *place])._replace(name="server")

    def _of(self, name: str, client: Client) -> Iterator[Check]:
        root = self._island.root
        own = [*client.config_files(None), *([in_home(client.hooks.user_file)] if client.hooks else [])]
        shared = [
            *client.config_files(root),
            *([f"{root}/{client.hooks.project_file}"] if client.hooks else []),
        ]
        for path in filter(os.path.isfile, dict.fromkeys(shared + own)):
            label, data = (
                f"{name} ({self._island.shown(path) if path in shared else path})",
                paths.read_bytes(path),
            )
            try:
                config = Config(path, data)
            except MemobankError as error:
                if path in shared or NAME.encode() in data:
                    yield Check(
                        "fault", name, str(located(path, error)), f"mend it, then: memobank install {name}"
                    )
                continue
            again = (
                f"memobank install {name}{'' if path in shared or not client.project_files else ' --user'}"
            )
            entries = our_entries(config, client)
            if config.get([client.key, NAME]) and NAME not in entries:
                yield Check(
                    "fault",
                    label,
                    f"its entry {NAME!r} does not run `memobank serve`",
                    f"remove it, then: {again}",
                )
            for command in entries.values():
                yield self._server(command, again, is_shared=path in shared)._replace(name=label)
            if commands := [command for _, command in our_handlers(config)]:
                yield _agent_hook(commands[0], again)._replace(name=label)

    def _server(self, command: list[str], again: str, is_shared: bool) -> Check:
        words = [
            os.path.expandvars(word.replace("${workspaceFolder}", self._island.root)) for word in command
        ]
        if not (program := shutil.which(words[0]) or shutil.which(os.path.join(self._island.root, words[0]))):
            return Check(
                "fault",
                "",
                f"{words[0]} is not found",
                NOT_ON_PATH if words[0] == NAME else f"{again} --undo, then {again}",
            )
        if is_shared and words[0] != NAME:
            # A file that came with a clone does not get to choose what runs here.
            return Check("ok", "", f"{words[0]} exists; it was not started")
        return self._start([program, *words[1:]])

    def _start(self, command: list[str]) -> Check:
        if tuple(command) not in self._answers:
            try:
                tools = handshake(command, self._island.root, "" if is_memory(command) else "docs_list")
                answer = Check("ok", "", f"the server starts and offers {tools} tools")
            except MemobankError as error:
                answer = Check("fault", "", str(error), f"run it by hand: {' '.join(command)}")
            self._answers[tuple(command)] = answer
        return self._answers[tuple(command)]
