"""`memobank doctor`: checking the machine, the project, the git hook, the clients and memory.

Servers are checked with a real handshake. An agent hook hides every failure from its client,
so this is the only place where the user learns of one.
"""

import os
import re
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Literal

import mcp

from memobank.audit.replies import validation_report
from memobank.audit.report import make_report
from memobank.base import paths
from memobank.base.errors import MemobankError, located
from memobank.base.programs import find_program
from memobank.base.text import plural, shell_command, unix_line_ends
from memobank.base.tuples import NamedTuple
from memobank.base.writing import read_if_present
from memobank.clients import all_clients, hooks_by_client
from memobank.clients.base import WORKSPACE_FOLDER, Client, Hooks
from memobank.documents.registry import Registry
from memobank.git.settings import git_version
from memobank.memory.admin import OverviewReply, overview
from memobank.memory.entry import TEAM
from memobank.memory.session import Memory, joining_notice
from memobank.memory.store.repository import Store
from memobank.project import Project
from memobank.setup.agent_hook import HookEntries, HookHandler, may_run_our_hook, plugin_command, plugin_text
from memobank.setup.git_hook import hook_path, obstacles, repositories_to_hook
from memobank.setup.hook_managers import manager_of
from memobank.setup.launcher import PROGRAM, PUT_ON_PATH
from memobank.setup.mcp_client import call, with_server
from memobank.setup.server_entry import SPEC_SERVER, is_memory_server, our_servers, pass_on_variables
from memobank.setup.settings import SettingsText, parse_settings
from memobank.setup.shared_files import ignored_files, project_files

OLDEST_GIT = [2, 31]

SYNC_COMMAND = "memobank memory sync"

GIT_HOOK = "git hook"

HANDSHAKE_SECONDS = 60
SPEC_SERVER_PROBE = "docs_list"  # a tool that answers only if the server has found its project


class Diagnosis(NamedTuple):
    """One line of the doctor's report. The field names are the keys of `doctor --json`."""

    status: Literal["ok", "note", "fault"]
    name: str
    message: str
    fix: str = ""


def diagnose(project: Project, working_folder: str) -> Iterator[Diagnosis]:
    """Check everything. What depends on a part that has a fault is skipped."""
    git = _diagnose_git(working_folder)
    yield git
    yield _diagnose_cache(paths.cache_folder())

    try:
        registry = project.registry()
    except MemobankError as error:
        yield Diagnosis("fault", "registry", str(error))
        return
    yield from _diagnose_registry(registry)

    if git.status == "ok":
        yield _diagnose_documents(project)
        for top in repositories_to_hook(registry):
            yield from _diagnose_git_hook(top)
        yield from _diagnose_shared_files(registry, working_folder)

    clients = _ClientDoctor(registry)
    yield from clients.diagnose()
    if clients.has_memory_server or "memory" in registry.settings or os.path.isdir(paths.memory_folder()):
        yield from _diagnose_memory(registry.root)


def _diagnose_git(working_folder: str) -> Diagnosis:
    try:
        version = git_version(working_folder)
    except MemobankError as error:
        return Diagnosis("fault", "git", str(error))

    numbers = [int(number) for number in re.findall(r"\d+", version)]
    if numbers < OLDEST_GIT:
        return Diagnosis("fault", "git", f"{version} is too old", "install git 2.31 or later")
    return Diagnosis("ok", "git", version)


def _diagnose_cache(folder: str) -> Diagnosis:
    if not _has_full_text_search():
        fix = "use a Python from python.org or uv"
        return Diagnosis("fault", "cache", "this Python's SQLite lacks FTS5", fix)

    try:
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        message = f"{folder} cannot be written ({error.strerror}), so every call is slow"
        return Diagnosis("fault", "cache", message, "set MEMOBANK_CACHE_DIR to a folder of your own")
    return Diagnosis("ok", "cache", folder)


def _has_full_text_search() -> bool:
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    except sqlite3.Error:
        return False
    return True


def _diagnose_registry(registry: Registry) -> Iterator[Diagnosis]:
    if registry.file:
        yield Diagnosis("ok", "registry", registry.file)
    else:
        yield Diagnosis(
            "note", "registry", f"there is none, so {registry.root} is one slice", "memobank init"
        )

    for slice_ in registry.slices:
        name = f"slice {slice_.name}"
        if not slice_.reachable:
            yield Diagnosis("fault", name, registry.why_missing(slice_))
        elif not slice_.top:
            yield Diagnosis("note", name, "it is not in git, so drift is unknown", "git init")


def _diagnose_documents(project: Project) -> Diagnosis:
    try:
        report = validation_report(project.read(make_report, ["validation"]))
    except MemobankError as error:
        return Diagnosis("fault", "documents", str(error))

    for problem in report["problems"]:
        if problem["level"] == "error":
            message = f"{problem['path']}: {problem['message']}"
            return Diagnosis("fault", "documents", message, "memobank validate")
    return Diagnosis("ok", "documents", f"{report['documents']:,} found, with no error")


def _diagnose_shared_files(registry: Registry, working_folder: str) -> Iterator[Diagnosis]:
    """An ignored file is only a note: everything works on this machine, and it may be on purpose."""
    name = "shared files"
    try:
        for ignored in ignored_files(project_files(registry, read_if_present), working_folder):
            yield Diagnosis("note", name, ignored.message, ignored.fix)
    except MemobankError as error:
        yield Diagnosis("fault", name, str(error))


def _diagnose_git_hook(top: str) -> Iterator[Diagnosis]:
    try:
        path = hook_path(top)
    except MemobankError as error:
        yield Diagnosis("fault", GIT_HOOK, str(error))
        return

    found = list(obstacles(top))
    for cause, fix, is_fault in found:
        message = f"commits in {top} are not checked: {cause}"
        yield Diagnosis("fault" if is_fault else "note", GIT_HOOK, message, fix or "memobank init")
    if not found:
        manager = manager_of(path, top)
        yield Diagnosis("ok", GIT_HOOK, f"{manager.name} runs it" if manager else path)


class _ClientFile(NamedTuple):
    """One settings file of one client."""

    client_name: str
    client: Client
    path: str
    label: str
    root: str  # of the project
    is_in_project: bool  # as opposed to the user's own

    @property
    def install_command(self) -> str:
        """The command that writes our entries into this file."""
        command = f"memobank install {self.client_name}"
        if self.client.knows_projects and not self.is_in_project:
            command += " --user"
        return command

    @property
    def reinstall_command(self) -> str:
        return f"{self.install_command} --undo, then {self.install_command}"


class _ClientDoctor:
    """Checks the clients' settings for one project. It starts each different server command once."""

    def __init__(self, registry: Registry) -> None:
        self.has_memory_server = False  # known once `diagnose` has run
        self._registry = registry
        self._started: dict[tuple[str, ...], Diagnosis] = {}

    def diagnose(self) -> list[Diagnosis]:
        diagnoses: list[Diagnosis] = []
        for name, client in all_clients().items():
            for file in self._existing_files(name, client):
                diagnoses += self._diagnose_file(file)
        if not diagnoses:
            diagnoses.append(Diagnosis("note", "clients", "none is set up", "memobank install CLIENT"))

        if not self._started:
            own_server = [sys.executable, "-m", "memobank", "serve", *self._registry.as_options()]
            diagnoses.append(self._start("server", own_server))
        return diagnoses

    def _existing_files(self, name: str, client: Client) -> Iterator[_ClientFile]:
        project_files = _settings_files(client, self._registry.root)
        user_files = _settings_files(client, None)
        for path in dict.fromkeys(project_files + user_files):
            if os.path.isfile(path):
                is_in_project = path in project_files
                shown = self._registry.shown(path) if is_in_project else path
                yield _ClientFile(name, client, path, f"{name} ({shown})", self._registry.root, is_in_project)

    def _diagnose_file(self, file: _ClientFile) -> Iterator[Diagnosis]:
        data = paths.read_bytes(file.path)
        hooks = file.client.hooks
        if hooks and file.path.endswith(".js"):
            yield from _diagnose_plugin(file, hooks, data)
            return
        try:
            settings = parse_settings(file.path, data)
        except MemobankError as error:
            # The user's own file is our concern only if we are in it.
            if file.is_in_project or PROGRAM.encode() in data:
                fix = f"fix it, then: memobank install {file.client_name}"
                yield Diagnosis("fault", file.client_name, str(located(file.path, error)), fix)
            return

        servers = our_servers(settings, file.client)
        if any(map(is_memory_server, servers.values())):
            self.has_memory_server = True
        if settings.get([file.client.servers_key, SPEC_SERVER]) and SPEC_SERVER not in servers:
            message = f"its entry {SPEC_SERVER!r} does not run `memobank serve`"
            yield Diagnosis("fault", file.label, message, f"remove it, then: {file.install_command}")
        for command in servers.values():
            yield self._diagnose_server(file, command)

        before = settings.text
        pass_on_variables(settings, file.client)
        if settings.text != before:
            message = "the memory server does not get your variables, such as MEMOBANK_MEMORY_DIR"
            yield Diagnosis("note", file.label, message, file.install_command)
        if hooks:
            yield from _diagnose_hooks(file, hooks, settings)

    def _diagnose_server(self, file: _ClientFile, command: list[str]) -> Diagnosis:
        program, *arguments = [self._expand(word) for word in command]
        found = _find_as_client(program, self._registry.root)
        if not found:
            fix = PUT_ON_PATH.get(program, file.reinstall_command)
            return Diagnosis("fault", file.label, f"{program} is not found", fix)
        only_serves = program == PROGRAM and (
            arguments[:1] == ["serve"] or arguments[:2] == ["memory", "serve"]
        )
        if _is_relative_path(program) or (file.is_in_project and not only_serves):
            # This command may have come with a clone, and we never run a repository's code.
            return Diagnosis("ok", file.label, f"{program} exists; it was not started")
        return self._start(file.label, [found, *arguments])

    def _expand(self, word: str) -> str:
        """Fill in variables, as a client would."""
        return os.path.expandvars(word.replace(WORKSPACE_FOLDER, self._registry.root))

    def _start(self, label: str, command: list[str]) -> Diagnosis:
        key = tuple(command)
        if key not in self._started:
            self._started[key] = _shake_hands(label, command, self._registry.root)
        return self._started[key]._replace(name=label)


def _find_as_client(program: str, root: str) -> str | None:
    """A client looks for a bare name on PATH, and starts a relative path at the project's root."""
    return find_program(os.path.join(root, program) if _is_relative_path(program) else program)


def _is_relative_path(program: str) -> bool:
    return bool(os.path.dirname(program)) and not os.path.isabs(program)


def _settings_files(client: Client, root: str | None) -> list[str]:
    files = client.server_files(root)
    if client.hooks:
        files.append(client.hooks.settings_file(root))
    return files


def _shake_hands(label: str, command: list[str], root: str) -> Diagnosis:
    async def count_tools(client: mcp.Client) -> int:
        if not is_memory_server(command):
            await call(client, SPEC_SERVER_PROBE)
        listing = await client.list_tools()
        return len(listing.tools)

    try:
        tool_count = with_server(command, root, count_tools, HANDSHAKE_SECONDS)
    except MemobankError as error:
        return Diagnosis("fault", label, str(error), f"run it by hand: {shell_command(command)}")
    subject = "memory" if is_memory_server(command) else "rules and specs"
    return Diagnosis("ok", label, f"the server starts and offers {tool_count} tools for {subject}")


def _diagnose_hooks(file: _ClientFile, hooks: Hooks, settings: SettingsText) -> Iterator[Diagnosis]:
    entries = HookEntries(settings, hooks, file.path)
    handlers = entries.handlers()
    if not handlers:
        return

    command = handlers[0].command
    fault = _fault_of_program(file, command.program)
    if fault is None and command.call.split()[-1] not in hooks_by_client():
        message = "its agent hook names no client that we know"
        fault = Diagnosis("fault", file.label, message, f"{file.reinstall_command} --hooks")
    yield fault or _state_of_review(file, hooks, handlers)

    before = settings.text
    entries.upgrade()
    if settings.text != before:
        yield _upgrade_is_due(file)
    is_only_at_root = file.is_in_project and file.client.reads_only_at_root
    if is_only_at_root and not may_run_our_hook(read_if_present(hooks.settings_file(None))):
        flags = " ".join(["--hooks", *(flag for flag in command.flags() if "=" not in flag)])
        message = (
            f"it reads these {file.client.reads_only_at_root} only when it is started in the root folder"
        )
        yield Diagnosis("note", file.label, message, f"for any folder: {file.install_command} --user {flags}")


def _diagnose_plugin(file: _ClientFile, hooks: Hooks, data: bytes) -> Iterator[Diagnosis]:
    command = plugin_command(data)
    if command:
        yield _fault_of_program(file, command[0]) or Diagnosis("ok", file.label, "it runs the agent hook")
        if unix_line_ends(data) != plugin_text(hooks, command):
            yield _upgrade_is_due(file)


def _fault_of_program(file: _ClientFile, program: str) -> Diagnosis | None:
    has_variable = "$" in program  # only the client knows its value
    if has_variable or _find_as_client(program, file.root):
        return None
    fix = PUT_ON_PATH.get(program, f"{file.reinstall_command} --hooks")
    return Diagnosis("fault", file.label, f"its agent hook cannot find {program}", fix)


def _state_of_review(file: _ClientFile, hooks: Hooks, handlers: list[HookHandler]) -> Diagnosis:
    if not hooks.needs_review:
        return Diagnosis("ok", file.label, "it runs the agent hook")

    unreviewed = [handler.event for handler in handlers]
    user_file = file.client.server_files(None)[0]
    with suppress(OSError, MemobankError):
        settings = parse_settings(user_file, paths.read_bytes(user_file)).load()
        unreviewed = [
            each.event
            for each in handlers
            if not hooks.is_reviewed(settings, file.path, each.event, each.place)
        ]

    if unreviewed:
        message = f"it skips the agent hook until you have reviewed it ({', '.join(unreviewed)})"
        return Diagnosis("note", file.label, message, f"start {file.client_name}, and review it with /hooks")
    return Diagnosis(
        "ok", file.label, "its agent hook has been reviewed; any change to it needs a new review"
    )


def _upgrade_is_due(file: _ClientFile) -> Diagnosis:
    return Diagnosis(
        "note", file.label, "its agent hook is due for an upgrade", f"{file.install_command} --hooks"
    )


def _diagnose_memory(root: str) -> Iterator[Diagnosis]:
    try:
        memory = Memory(root, may_push=False)
        report = overview(memory)
        notice = joining_notice(memory.worktree, _team_store(memory, report))
    except MemobankError as error:
        yield Diagnosis("fault", "memory", str(error))
        return

    for store in report["stores"]:
        name = f"{store['scope']} memory"
        if store["unpushed"]:
            unpushed = plural(store["unpushed"], "commit is", "commits are")
            yield Diagnosis("note", name, f"{unpushed} not pushed", SYNC_COMMAND)
        else:
            entries = plural(store["entries"], "entry", "entries")
            yield Diagnosis("ok", name, f"{store['path']}, with {entries}")

    if notice:
        yield Diagnosis("note", "team memory", notice)
    elif not memory.user_stores().has(TEAM):
        message = "you have joined none, so what you save or send stays on this machine"
        yield Diagnosis("note", "team memory", message, "memobank memory init --repo URL")

    for warning in report.get("warnings", ()):
        if warning == notice:
            continue
        fix = SYNC_COMMAND if "remote" in warning else ""
        yield Diagnosis("fault", "memory", warning, fix)


def _team_store(memory: Memory, report: OverviewReply) -> Store | None:
    is_open = any(store["scope"] == TEAM for store in report["stores"])
    return memory.user_stores().open(TEAM) if is_open else None
