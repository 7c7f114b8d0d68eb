"""Checking each client's entries, with a real handshake."""

import os
import re
import shutil
import sys
from collections.abc import Iterator

from memobank.authoring.clients import CLIENTS, Client
from memobank.authoring.config_file import Config
from memobank.authoring.hook_entry import our_handlers
from memobank.authoring.server_entry import NAME, is_memory, our_entries
from memobank.clients.dialects import DIALECTS
from memobank.corpus.island import Island
from memobank.doctor.check import NOT_ON_PATH, Check
from memobank.mcp.client import handshake
from memobank.support import paths
from memobank.support.errors import MemobankError, located


class Clients:
    def __init__(self, island: Island) -> None:
        self._island = island
        self._answers: dict[tuple[str, ...], Check] = {}

    def checks(self) -> Iterator[Check]:
        found = [check for name, client in CLIENTS.items() for check in self._of(name, client)]
        yield from found or [Check("note", "clients", "none is set up", "memobank install CLIENT")]
        if not self._answers:
            yield self._start([sys.executable, "-m", NAME, "serve", *self._island.as_options()])._replace(
                name="server"
            )

    def _of(self, name: str, client: Client) -> Iterator[Check]:
        own, shared = (
            [*client.config_files(root), *([client.hooks.file(root)] if client.hooks else [])]
            for root in (None, self._island.root)
        )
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
