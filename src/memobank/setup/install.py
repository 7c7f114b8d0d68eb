"""Setting a client up to use memobank, and taking that back."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.clients import hooks_by_client, load_client
from memobank.clients.base import Hooks
from memobank.documents.registry import Registry
from memobank.setup.agent_hook import (
    HookEntries,
    is_our_plugin,
    may_run_our_hook,
    new_command,
    plugin_command,
    plugin_text,
)
from memobank.setup.backups import SetupWriter
from memobank.setup.launcher import PROGRAM, launcher_in
from memobank.setup.server_entry import (
    MEMORY_SERVER,
    SPEC_SERVER,
    add_server,
    is_memory_server,
    our_servers,
    our_servers_in,
    pass_on_variables,
    root_options,
    serve_arguments,
    set_language,
    set_launcher,
    unusual_registry_name,
)
from memobank.setup.settings import SettingsText, edit_settings, is_toml, parse_settings, revert_settings
from memobank.setup.shared_files import client_files, note_ignored
from memobank.setup.skill import add_skill, remove_skill

NOT_LETTERS_OR_DIGITS = re.compile(r"[^a-z0-9]+")


class InstallRequest(NamedTuple):
    """What `memobank install` was asked to do."""

    client_name: str
    for_user: bool = False  # in the user's own settings, not the project's
    hooks: bool = False
    gate: bool = False
    reminders: bool | None = None  # None leaves them as they are
    memory: bool = False
    language: str | None = None  # of the memory server
    dry_run: bool = False
    server_files: Sequence[str] = ()  # absolute; empty for the client's usual files
    own_program: Sequence[str] = ()  # the command that runs this installation without PATH
    launcher: Sequence[str] = ()  # the command that runs memobank with no installation


class Installer:
    """Carries out one request. A file that it cannot understand is left alone, and the rest goes on."""

    def __init__(
        self, registry: Registry, request: InstallRequest, writer: SetupWriter | None = None
    ) -> None:
        self._registry = registry
        self._request = request
        self._client = load_client(request.client_name)

        # With no root, the settings are the user's own and serve every project.
        self._root: str | None = None
        self._registry_name = ""
        if self._client.knows_projects and not request.for_user:
            self._root = registry.root
            self._registry_name = unusual_registry_name(registry)
        # The user's own settings may be linked anywhere, even if the home folder is the project.
        projects = registry.repositories if self._root else []
        self._is_whole_command = writer is None  # `init` warns of ignored files itself
        self.writer = writer or SetupWriter(projects, dry_run=request.dry_run)

    def install(self) -> None:
        for path in self._server_files():
            self._install_servers(path)
        if self._client.hooks:
            with self.writer.noting_refusal():
                self._install_hooks(self._client.hooks)
        with self.writer.noting_refusal():
            add_skill(self.writer, self._client, self._root)
        if self._root and self._is_whole_command:
            note_ignored(self.writer, client_files(self._client, self._root, self.writer.read))
        self._note_limit_of_subfolders()
        if self._client.install_note:
            self.writer.note(self._client.install_note)

    def undo(self) -> None:
        for path in self._files_to_undo():
            try:
                self._undo_in(path)
            except MemobankError as error:
                self.writer.note_left_alone(path, error, "remove memobank's entries by hand")
        with self.writer.noting_refusal():
            remove_skill(self.writer, self._client, self._root)

    def refuse_what_the_client_lacks(self) -> None:
        name = self._request.client_name
        hooks = self._client.hooks
        if self._request.hooks and not hooks:
            others = ", ".join(hooks_by_client())
            raise MemobankError(f"{name} has no hook that we can use; --hooks works for {others}")
        if self._request.gate and hooks and not hooks.gate_event:
            raise MemobankError(f"{name} has no gate; use --hooks alone")

        uses_toml = is_toml(self._client.user_files[0])
        ending = ".toml" if uses_toml else ".json"
        for path in self._request.server_files:
            if is_toml(path) != uses_toml:
                shown = self.writer.shown(path)
                raise MemobankError(f"{shown}: {name} keeps its settings in a {ending} file")

    def _server_files(self) -> Sequence[str]:
        return self._request.server_files or self._client.server_files(self._root)

    def _program(self, is_committed: bool) -> list[str]:
        """How a new entry starts memobank. A launcher that the client has already goes on being used."""
        launcher = list(self._request.launcher)
        for path in self._server_files():
            servers = our_servers_in(path, self.writer.read(path), self._client)
            launcher = launcher or launcher_in(servers.get(SPEC_SERVER, []))
        # A file that is committed must hold no absolute path. A desktop program may lack PATH.
        return launcher or ([PROGRAM] if is_committed else list(self._request.own_program))

    def _install_servers(self, path: str) -> None:
        program = self._program(self._root is not None and paths.is_within(paths.real(path), self._root))

        def add_servers(settings: SettingsText) -> None:
            self._add_spec_server(settings, program)
            if self._request.memory:
                self._add_memory_server(settings, program)
            if self._request.launcher:
                set_launcher(settings, self._client, program)
            if self._request.language:
                set_language(settings, self._client, self._request.language)
            pass_on_variables(settings, self._client)

        self._edit(path, add_servers)

    def _add_spec_server(self, settings: SettingsText, program: list[str]) -> None:
        if self._client.knows_projects:
            command = program + serve_arguments(self._client, self._registry_name)
            self._add_server(settings, SPEC_SERVER, command)
            return

        for command in self._servers_of_this_project(settings).values():
            if not is_memory_server(command):
                return
        entry = self._client.server_entry([*program, "serve", *self._registry.as_options()])
        settings.set([self._client.servers_key, self._free_name(settings)], entry)

    def _add_memory_server(self, settings: SettingsText, program: list[str]) -> None:
        if self._client.knows_projects:
            options = root_options(self._client)
        else:
            # One server stands for all of this client's windows, so what it saves belongs to no project.
            options = ["--root", self._registry.root, "--everywhere"]
        self._add_server(settings, MEMORY_SERVER, [*program, "memory", "serve", *options])

    def _add_server(self, settings: SettingsText, name: str, command: list[str]) -> None:
        name_in_use = add_server(settings, self._client, name, command)
        if name_in_use != name:
            self.writer.note(f"did not add {name!r}: the entry {name_in_use!r} already runs that server")

    def _free_name(self, settings: SettingsText) -> str:
        """A name for this project's entry: "memobank", else "memobank-shop", else "memobank-shop-2"."""

        def is_taken(name: str) -> bool:
            return settings.get([self._client.servers_key, name]) is not None

        if not is_taken(SPEC_SERVER):
            return SPEC_SERVER
        label = NOT_LETTERS_OR_DIGITS.sub("-", self._registry.name.lower())
        name = f"{SPEC_SERVER}-{label}"
        number = 1
        while is_taken(name):
            number += 1
            name = f"{SPEC_SERVER}-{label}-{number}"
        return name

    def _servers_of_this_project(self, settings: SettingsText) -> dict[str, list[str]]:
        """Our entries that name this project, in a client that does not know projects."""
        found = {}
        for name, command in our_servers(settings, self._client).items():
            if self._registry.root in command or self._registry.file in command:
                found[name] = command
        return found

    def _install_hooks(self, hooks: Hooks) -> None:
        """Even without `--hooks`, hooks that are already installed are brought up to date."""
        flags = []
        if self._request.gate:
            flags.append("--gate")
        if self._request.reminders is False:
            flags.append("--no-reminders")
        if self._request.memory and self._request.hooks:
            flags.append("--memory")
        if self._registry_name:
            flags.append(f"--registry={self._registry_name}")

        dropped = ["--no-reminders"] if self._request.reminders else []
        program = self._program(is_committed=self._root is not None)
        path = hooks.settings_file(self._root)
        if hooks.plugin_template:
            self._install_plugin(hooks, path, program, flags, dropped)
            return

        def register(settings: SettingsText) -> None:
            entries = HookEntries(settings, hooks, path)
            command = new_command(program, self._request.client_name, hooks.command_ending)
            entries.revise(command.call if self._request.launcher else "", dropped)
            if self._request.hooks:
                entries.add(command, flags)
            else:
                entries.upgrade()

        has_hooks = may_run_our_hook(self.writer.read(path)) and not self._request.server_files
        if self._request.hooks or has_hooks:
            self._edit(path, register)

    def _install_plugin(
        self, hooks: Hooks, path: str, program: list[str], flags: list[str], dropped: list[str]
    ) -> None:
        old = self.writer.read(path)
        if not self._request.hooks and not is_our_plugin(old):
            return
        if old is not None and not is_our_plugin(old):
            self.writer.note_left_alone(
                path, MemobankError("it is not our plugin"), "rename it, and run this again"
            )
            return
        command = plugin_command(old) or [*program, "agent-hook", self._request.client_name]
        if self._request.launcher and "agent-hook" in command:
            command[: command.index("agent-hook")] = program
        command += [flag for flag in flags if flag not in command]
        kept = [word for word in command if word not in dropped]
        self.writer.write(path, plugin_text(hooks, kept), replacing=old)

    def _note_limit_of_subfolders(self) -> None:
        name = self._request.client_name
        missed = self._client.reads_only_at_root
        if self._root and (missed == "settings" or (missed and self._request.hooks)):
            flags = {
                "--hooks": self._request.hooks,
                "--gate": self._request.gate,
                "--no-reminders": self._request.reminders is False,
                "--memory": self._request.memory,
            }
            command = " ".join(["memobank install", name, "--user", *filter(flags.get, flags)])
            self.writer.note(
                f"{name} reads these {missed} only when it is started in the project's root folder."
                f" To have them in a subfolder too, also run: {command}"
            )

    def _files_to_undo(self) -> list[str]:
        files = list(self._server_files())
        only_named_files = bool(self._request.server_files) and not self._request.hooks
        if self._client.hooks and not only_named_files:
            files.append(self._client.hooks.settings_file(self._root))
        return list(dict.fromkeys(files))

    def _undo_in(self, path: str) -> None:
        if PROGRAM.encode() not in (self.writer.read(path) or b""):
            return  # nothing of ours is in it, so it need not even be valid
        if not path.endswith(".js"):
            revert_settings(self.writer, path, partial(self._remove_ours, path))
            return
        plugin = self.writer.read(path)
        if is_our_plugin(plugin):
            self.writer.remove(path, holding=plugin)

    def _remove_ours(self, path: str, settings: SettingsText) -> bool:
        """Remove servers and hooks together, since they may share a file. Says whether there were any."""
        names = self._installed_server_names(settings)
        for name in names:
            settings.remove([self._client.servers_key, name])
        settings.remove_if_empty([self._client.servers_key])

        had_hooks = False
        if self._client.hooks:
            had_hooks = HookEntries(settings, self._client.hooks, path).remove()
        return had_hooks or bool(names)

    def _installed_server_names(self, settings: SettingsText) -> list[str]:
        """The entries that `install` can have written. One with any other name is the user's."""
        if self._client.knows_projects:
            names = our_servers(settings, self._client)
            return [name for name in names if name in (SPEC_SERVER, MEMORY_SERVER)]
        names = self._servers_of_this_project(settings)
        return [name for name in names if name.startswith(SPEC_SERVER)]

    def _edit(self, path: str, change: Callable[[SettingsText], None]) -> None:
        try:
            edit_settings(self.writer, path, change)
        except MemobankError as error:
            snippet = parse_settings(path, None)
            change(snippet)
            self.writer.note_left_alone(
                path, error, f"fix it and run this again, or add by hand:\n{snippet.text}"
            )
