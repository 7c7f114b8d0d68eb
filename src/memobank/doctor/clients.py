"""Checking each client's entries. A server is checked with a real handshake."""

import os
import shutil
import sys
from collections.abc import Iterator

from memobank.authoring.server_entry import (
    PROGRAM,
    SPEC_SERVER,
    is_memory_server,
    our_servers,
    pass_on_variables,
)
from memobank.authoring.settings_text import parse_settings
from memobank.clients import all_clients
from memobank.clients.base import WORKSPACE_FOLDER, Client
from memobank.corpus.island import Island
from memobank.doctor.agent_hooks import diagnose_hooks, diagnose_plugin
from memobank.doctor.client_file import ClientFile
from memobank.doctor.diagnosis import PUT_ON_PATH, Diagnosis
from memobank.mcp.client import handshake
from memobank.support import paths
from memobank.support.errors import MemobankError, located
from memobank.support.text import shell_command

SPEC_SERVER_PROBE = "docs_list"  # a tool that answers only if the server has found its project


class ClientDoctor:
    """Checks the clients' settings for one island. It starts each different server command once."""

    def __init__(self, island: Island) -> None:
        self.has_memory_server = False  # known once `diagnose` has run
        self._island = island
        self._started: dict[tuple[str, ...], Diagnosis] = {}

    def diagnose(self) -> list[Diagnosis]:
        diagnoses: list[Diagnosis] = []
        for name, client in all_clients().items():
            for file in self._existing_files(name, client):
                diagnoses += self._diagnose_file(file)
        if not diagnoses:
            diagnoses.append(Diagnosis("note", "clients", "none is set up", "memobank install CLIENT"))

        if not self._started:
            own_server = [sys.executable, "-m", "memobank", "serve", *self._island.as_options()]
            diagnoses.append(self._start("server", own_server))
        return diagnoses

    def _existing_files(self, name: str, client: Client) -> Iterator[ClientFile]:
        project_files = _settings_files(client, self._island.root)
        user_files = _settings_files(client, None)
        for path in dict.fromkeys(project_files + user_files):
            if os.path.isfile(path):
                is_in_project = path in project_files
                shown = self._island.shown(path) if is_in_project else path
                yield ClientFile(name, client, path, f"{name} ({shown})", is_in_project)

    def _diagnose_file(self, file: ClientFile) -> Iterator[Diagnosis]:
        data = paths.read_bytes(file.path)
        hooks = file.client.hooks
        if hooks and file.path.endswith(".js"):
            yield from diagnose_plugin(file, hooks, data)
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
            yield from diagnose_hooks(file, hooks, settings)

    def _diagnose_server(self, file: ClientFile, command: list[str]) -> Diagnosis:
        program, *arguments = [self._expand(word) for word in command]
        # A client looks for a bare name on PATH, and starts a relative path at the project's root.
        is_relative_path = bool(os.path.dirname(program)) and not os.path.isabs(program)
        found = shutil.which(os.path.join(self._island.root, program) if is_relative_path else program)
        if not found:
            fix = PUT_ON_PATH if program == PROGRAM else file.reinstall_command
            return Diagnosis("fault", file.label, f"{program} is not found", fix)
        only_serves = program == PROGRAM and (
            arguments[:1] == ["serve"] or arguments[:2] == ["memory", "serve"]
        )
        is_projects_program = is_relative_path or not os.path.isabs(found)  # PATH may hold `.`
        if is_projects_program or (file.is_in_project and not only_serves):
            # A file that came with a clone must not run on this machine, or choose what does.
            return Diagnosis("ok", file.label, f"{program} exists; it was not started")
        return self._start(file.label, [found, *arguments])

    def _expand(self, word: str) -> str:
        """Fill in variables, as a client would."""
        return os.path.expandvars(word.replace(WORKSPACE_FOLDER, self._island.root))

    def _start(self, label: str, command: list[str]) -> Diagnosis:
        key = tuple(command)
        if key not in self._started:
            self._started[key] = _shake_hands(label, command, self._island.root)
        return self._started[key]._replace(name=label)


def _settings_files(client: Client, root: str | None) -> list[str]:
    files = client.server_files(root)
    if client.hooks:
        files.append(client.hooks.settings_file(root))
    return files


def _shake_hands(label: str, command: list[str], root: str) -> Diagnosis:
    probe = "" if is_memory_server(command) else SPEC_SERVER_PROBE
    try:
        tool_count = handshake(command, root, probe)
    except MemobankError as error:
        return Diagnosis("fault", label, str(error), f"run it by hand: {shell_command(command)}")
    return Diagnosis("ok", label, f"the server starts and offers {tool_count} tools")
