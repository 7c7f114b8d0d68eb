"""The entry that makes a client start one of our servers."""

import re
from typing import Any

from memobank.authoring.clients import CLIENTS, Client
from memobank.authoring.config_file import Config, edit
from memobank.authoring.files import Writer
from memobank.corpus.island import Island
from memobank.corpus.registry import REGISTRY_NAME
from memobank.support import paths
from memobank.support.errors import MemobankError, located

NAME = "memobank"


def command_of(entry: Any) -> list[str]:
    parts = [entry.get("command"), entry.get("args")] if isinstance(entry, dict) else []
    return [str(word) for part in parts if part for word in (part if isinstance(part, list) else [part])]


def our_entries(config: Config, client: Client) -> dict[str, list[str]]:
    """The command of each entry that runs us, whatever its name and launcher."""
    entries = config.get([client.key])
    commands = (
        {name: command_of(entry) for name, entry in entries.items()} if isinstance(entries, dict) else {}
    )
    ours = re.compile(r"\bmemobank(\.exe)?\b[^/\\]*\bserve\b")
    return {name: command for name, command in commands.items() if ours.search(" ".join(command))}


def is_memory(command: list[str]) -> bool:
    return "memory serve" in " ".join(command)


def odd_registry(island: Island) -> str:
    """The registry's name, where a search upward would not find it."""
    return "" if paths.name(island.registry) == REGISTRY_NAME else paths.name(island.registry)


def serve_arguments(client: Client, registry: str) -> list[str]:
    return ["serve", *client.root_options, *(["--registry", registry] if registry else [])]


def add_entry(config: Config, client: Client, name: str, command: list[str]) -> str:
    """An entry that already runs this server is the user's to tune, and stays. Gives the name in use."""
    for other, known in our_entries(config, client).items():
        if is_memory(known) == is_memory(command):
            return other
    if config.get([client.key, name]) is not None:
        raise MemobankError(f"its entry {name!r} runs something else")
    config.set([client.key, name], client.entry(command))
    return name


def add_project_server(writer: Writer, island: Island) -> None:
    client = CLIENTS["claude-code"]
    path, command = (
        client.config_files(island.root)[0],
        [NAME, *serve_arguments(client, odd_registry(island))],
    )
    try:
        edit(writer, path, lambda config: add_entry(config, client, NAME, command))
    except MemobankError as error:
        writer.note(f"left alone: {located(writer.shown(path), error)}; mend it, then run init again")
