"""The entry in a client's settings that starts one of our servers."""

import re

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.clients.base import WORKSPACE_FOLDER, Client
from memobank.documents.registry import REGISTRY_NAME, Registry
from memobank.setup.settings import SettingsText, parse_settings

SPEC_SERVER = "memobank"
MEMORY_SERVER = "memobank-memory"
MEMORY_VARIABLES = ("MEMOBANK_MEMORY_DIR", "MEMOBANK_MEMORY_TOKEN", "SSH_AUTH_SOCK", "XDG_DATA_HOME")

COMMAND_KEYS = ("command", "args")
PROGRAM_WORD = re.compile(r"\bmemobank\b")
SERVE_WORD = re.compile(r"\bserve\b")
PATH_SEPARATOR = re.compile(r"[/\\]")


def our_servers(settings: SettingsText, client: Client) -> dict[str, list[str]]:
    """The command of each entry that starts a server of ours, whatever its name and its launcher."""
    entries = settings.get([client.servers_key])
    if not isinstance(entries, dict):
        return {}
    commands = {}
    for name, entry in entries.items():
        command = _command_of(entry)
        if _starts_our_server(command):
            commands[name] = command
    return commands


def our_servers_in(path: str, data: bytes | None, client: Client) -> dict[str, list[str]]:
    """The same for a file's content. A file that we cannot parse has none."""
    try:
        return our_servers(parse_settings(path, data), client)
    except MemobankError:
        return {}


def is_memory_server(command: list[str]) -> bool:
    return "memory serve" in " ".join(command)


def add_server(settings: SettingsText, client: Client, name: str, command: list[str]) -> str:
    """Add an entry, and give the name of the entry that now starts this server.

    An entry that already starts it stays as it is, since the user may have tuned it.
    """
    for other_name, other_command in our_servers(settings, client).items():
        if is_memory_server(other_command) == is_memory_server(command):
            return other_name
    if settings.get([client.servers_key, name]) is not None:
        raise MemobankError(f"its entry {name!r} runs something else")
    settings.set([client.servers_key, name], client.server_entry(command))
    return name


def set_launcher(settings: SettingsText, client: Client, launcher: list[str]) -> None:
    """Have our entries start through a launcher. Their options and other keys stay."""
    for name, command in our_servers(settings, client).items():
        if name in (SPEC_SERVER, MEMORY_SERVER) and "serve" in command:
            start = command.index("serve") - is_memory_server(command)
            _set_command(settings, client, name, [*launcher, *command[start:]])


def set_language(settings: SettingsText, client: Client, language: str) -> None:
    for name, command in our_servers(settings, client).items():
        if is_memory_server(command) and "serve" in command:
            if "--lang" in command:
                position = command.index("--lang")
                del command[position : position + 2]
            _set_command(settings, client, name, [*command, "--lang", language])


def pass_on_variables(settings: SettingsText, client: Client) -> None:
    """Have the client give the memory server its variables. Without them, a save goes to another store."""
    for name, command in our_servers(settings, client).items():
        if is_memory_server(command):
            entry = settings.get([client.servers_key, name])
            for key, value in client.passing_on(entry, MEMORY_VARIABLES).items():
                if entry.get(key) != value:
                    settings.set([client.servers_key, name, key], value)


def unusual_registry_name(registry: Registry) -> str:
    """The registry's file name, if a command cannot find it without `--registry`. Otherwise empty."""
    name = paths.name(registry.file)
    return "" if name == REGISTRY_NAME else name


def root_options(client: Client) -> list[str]:
    """The options that lead a server to the project that is open in the client."""
    if client.needs_workspace_folder:
        return ["--root", WORKSPACE_FOLDER]
    return []


def serve_arguments(client: Client, registry_name: str) -> list[str]:
    """The arguments that start the spec server for the project that is open in the client."""
    arguments = ["serve", *root_options(client)]
    if registry_name:
        arguments += ["--registry", registry_name]
    return arguments


def _set_command(settings: SettingsText, client: Client, name: str, command: list[str]) -> None:
    for key, value in client.server_entry(command).items():
        keys = [client.servers_key, name, key]
        if key in COMMAND_KEYS and settings.get(keys) != value:
            settings.set(keys, value)


def _command_of(entry: object) -> list[str]:
    if not isinstance(entry, dict):
        return []
    words: list[str] = []
    for key in COMMAND_KEYS:
        value = entry.get(key)
        if isinstance(value, list):
            words += map(str, value)
        elif value:
            words.append(str(value))
    return words


def _starts_our_server(command: list[str]) -> bool:
    """Look for "memobank" and then "serve". With a slash between them, "memobank" is only a folder."""
    for part in PATH_SEPARATOR.split(" ".join(command)):
        program = PROGRAM_WORD.search(part)
        if program and SERVE_WORD.search(part, program.end()):
            return True
    return False
