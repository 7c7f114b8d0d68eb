"""Setting an MCP client up to use memobank, and taking that back."""

import os
import re
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from memobank.authoring.clients import CLIENTS, in_home
from memobank.authoring.config_file import Config, edit, revert
from memobank.authoring.files import Writer, shipped
from memobank.authoring.hook_entry import add_hooks, remove_hooks
from memobank.authoring.server_entry import (
    NAME,
    add_entry,
    is_memory,
    odd_registry,
    our_entries,
    serve_arguments,
)
from memobank.corpus.island import Island
from memobank.support import paths
from memobank.support.errors import MemobankError, located


class Request(NamedTuple):
    client: str
    user: bool
    hooks: bool
    gate: bool
    memory: bool
    configs: list[str]


class Installer:
    def __init__(self, writer: Writer, island: Island, request: Request) -> None:
        self._writer, self._island, self._request = writer, island, request
        self._client = CLIENTS[request.client]
        self._is_personal = request.user or not self._client.project_files
        self._root = None if self._is_personal else island.root
        self._registry = "" if self._is_personal else odd_registry(island)
        self.left_alone = False

    def install(self) -> None:
        request, client = self._request, self._client
        if request.hooks and not client.hooks:
            able = ", ".join(name for name, each in CLIENTS.items() if each.hooks)
            raise MemobankError(f"{request.client} has no hook that we can use; --hooks works for {able}")
        if request.gate and client.hooks and not client.hooks.can_gate:
            raise MemobankError(f"{request.client} has no gate; use --hooks alone")
        is_toml = paths.extension(client.user_files[0]) == "toml"
        if misfits := [path for path in request.configs if (paths.extension(path) == "toml") != is_toml]:
            ending = "toml" if is_toml else "json"
            raise MemobankError(f"{misfits[0]}: {request.client} keeps its settings in a .{ending} file")
        for path in self._server_files():
            self._add_servers(path)
        if request.hooks:
            self._edit(self._hook_file(), self._add_hooks)
        if client.skills:
            self._writer.create(self._skill_file(), shipped("templates/SKILL.md"))
        if client.advice:
            self._writer.note(client.advice)

    def undo(self) -> None:
        reaches_hooks = self._client.hooks and (self._request.hooks or not self._request.configs)
        hook_files = [self._hook_file()] if reaches_hooks else []
        for path in dict.fromkeys([*self._server_files(), *hook_files]):
            try:
                revert(self._writer, path, self._strip)
            except MemobankError as error:
                self._leave_alone(path, error, "remove memobank's entries by hand")
        if (
            self._client.skills
            and not self._is_skill_in_use()
            and (text := self._writer.read(self._skill_file()))
        ):
            if text.replace(b"\r\n", b"\n") == shipped("templates/SKILL.md").encode():
                self._writer.remove(self._skill_file())
            else:
                self._writer.note(
                    f"kept {self._writer.shown(self._skill_file())}, since it differs from ours"
                )

    def _server_files(self) -> list[str]:
        usual = self._client.config_files(self._root)
        return [os.path.abspath(path).replace(os.sep, "/") for path in self._request.configs] or usual

    def _hook_file(self) -> str:
        hooks = self._client.hooks
        assert hooks
        return hooks.file(self._root)

    def _skill_file(self) -> str:
        return f"{self._root or in_home('~')}/{self._client.skills}/{NAME}/SKILL.md"

    def _is_skill_in_use(self) -> bool:
        """Several clients share one folder of skills."""
        for client in CLIENTS.values():
            if client.skills == self._client.skills:
                for path in client.config_files(self._root):
                    with suppress(MemobankError):
                        if our_entries(Config(path, self._writer.read(path) or b""), client):
                            return True
        return False

    def _add_servers(self, path: str) -> None:
        # A project's file is committed, so it holds no absolute path. A desktop program may lack PATH.
        is_shared = not self._is_personal and paths.is_within(paths.real(path), self._island.root)
        program = [NAME] if is_shared else own_program()
        client = self._client
        if client.project_files:
            serve, place = serve_arguments(client, self._registry), client.root_options
        else:
            serve, place = ["serve", *self._island.as_options()], ["--root", self._island.root]
        commands = {NAME: serve}
        if self._request.memory:
            commands[f"{NAME}-memory"] = ["memory", "serve", *place]

        def add(config: Config) -> None:
            for name, arguments in commands.items():
                if client.project_files or is_memory(arguments):
                    if (used := add_entry(config, client, name, [*program, *arguments])) != name:
                        self._writer.note(f"added no {name!r}: the entry {used!r} already runs that server")
                else:
                    self._add_for_this_project(config, [*program, *arguments])

        self._edit(path, add)

    def _add_for_this_project(self, config: Config, command: list[str]) -> None:
        """A client that knows no projects gets an entry for each."""
        if not any(not is_memory(known) for known in self._entries_of_this_project(config).values()):
            label = re.sub(r"[^a-z0-9]+", "-", self._island.name.lower())
            names = (NAME, f"{NAME}-{label}", *(f"{NAME}-{label}-{n}" for n in range(2, 100)))
            free = next(name for name in names if config.get([self._client.key, name]) is None)
            config.set([self._client.key, free], self._client.entry(command))

    def _entries_of_this_project(self, config: Config) -> dict[str, list[str]]:
        places = {self._island.root, self._island.registry}
        entries = our_entries(config, self._client).items()
        return {name: words for name, words in entries if self._client.project_files or places & {*words}}

    def _strip(self, config: Config) -> bool:
        """Servers and hooks in one go, since they may share a file."""
        own = rf"{NAME}(-memory)?" if self._client.project_files else rf"{NAME}.*"
        names = [name for name in self._entries_of_this_project(config) if re.fullmatch(own, name)]
        for name in names:
            config.remove([self._client.key, name])
        config.remove([self._client.key], only_if_empty=True)
        hooks = self._client.hooks
        return bool(
            hooks and remove_hooks(config, [event.name for event in hooks.events + hooks.memory_events])
        ) or bool(names)

    def _add_hooks(self, config: Config) -> None:
        request, hooks = self._request, self._client.hooks
        assert hooks
        program = shlex.join(own_program()) if self._is_personal else NAME
        events = [event for event in hooks.events if request.gate or not event.only_with_gate]
        events += hooks.memory_events * request.memory
        flags = ["--gate"] * request.gate + ["--memory"] * request.memory
        if self._registry:
            flags.append(shlex.quote(f"--registry={self._registry}"))
        add_hooks(config, hooks, events, f"{program} agent-hook {request.client}", flags)

    def _edit(self, path: str, change: Callable[[Config], None]) -> None:
        try:
            edit(self._writer, path, change)
        except MemobankError as error:
            change(snippet := Config(path, b""))
            self._leave_alone(path, error, f"mend it and run this again, or add by hand:\n{snippet.text}")

    def _leave_alone(self, path: str, error: MemobankError, fix: str) -> None:
        self.left_alone = True
        self._writer.note(f"left alone: {located(self._writer.shown(path), error)}; {fix}")


def own_program() -> list[str]:
    script = os.path.abspath(sys.argv[0]).replace(os.sep, "/")
    is_script = paths.name(script).partition(".")[0] == NAME and os.path.isfile(script)
    return [script] if is_script else [sys.executable.replace(os.sep, "/"), "-m", NAME]
