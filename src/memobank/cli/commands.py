"""The list of commands, and how to declare and load one.

The summaries are here and not in the commands' modules, so that `--help` does not import them all.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

# Runs with the parsed options, and gives the exit code. None means 0.
Command = Callable[[Namespace], int | None]
# Adds a command's options to a parser, and gives the command.
Define = Callable[[ArgumentParser], Command]
# An `Option`, or a function that adds options, such as `add_json`.
AddOptions = Callable[[ArgumentParser], None]

COMMANDS = {
    "context": "the rules for some paths, a diff or a question",
    "rules": "the rules that govern some files, one by one",
    "resolve": "the documents that govern a path",
    "search": "search the documents",
    "get": "one document, or one section of it",
    "list": "list the documents",
    "term": "what a term means",
    "check": "validate, coverage and drift at once",
    "validate": "every problem in the documents",
    "coverage": "source files that no spec covers",
    "backlog": "the uncovered folders that most need a spec",
    "drift": "specs whose code has changed",
    "review": "record that a spec still matches its code",
    "fix": "point citations and globs at the files that moved",
    "export": "write the specs' Restrictions as other tools' rule files",
    "init": "set a project up",
    "new": "start a draft document",
    "brief": "the evidence for a first spec of some code",
    "ui": "see coverage and drift in a browser",
    "report": "the same as one HTML file",
    "benchmark": "time to context on this project, and search quality",
    "install": "set an MCP client up",
    "doctor": "check the set-up, and say how to fix it",
    "agent-hook": "what a client's hook runs; it reads an event on stdin",
    "memory": "what the team has learned and not yet agreed (opt-in)",
    "serve": "the MCP server, on stdio",
}
MEMORY_COMMANDS = {
    "init": "join a team's store, or give your own a remote",
    "serve": "the memory's MCP server, on stdio",
    "save": "save something learned",
    "search": "search the entries",
    "show": "one entry",
    "edit": "change an entry's text, tags, files or scope",
    "verify": "say that you have checked an entry against the code",
    "retire": "mark an entry stale, or superseded by another",
    "delete": "delete an entry",
    "why": "the commits and entries behind a file or a line",
    "sync": "pull and push now",
    "status": "the stores, and who is doing what",
    "activity": "what the team did last",
    "profile": "the team's profiles; it makes or changes yours",
    "digest": "save a summary of some commits",
    "duplicates": "entries that say much the same",
    "prune": "delete old retired entries, summaries and messages",
    "export": "write the entries as JSON Lines",
    "import": "read such a file",
    "promote": "start a draft spec from an entry",
}


class CommandGroup(NamedTuple):
    """The commands that can follow `program`. `module` names the module of each, and may hold `{name}`."""

    program: str
    description: str
    module: str
    summaries: dict[str, str]


MAIN_GROUP = CommandGroup(
    program="memobank",
    description="Tells a coding agent which specs govern a file.",
    module="memobank.cli.{name}",
    summaries=COMMANDS,
)
MEMORY_GROUP = CommandGroup(
    program="memobank memory",
    description=f"Memory: {COMMANDS['memory']}.",
    module="memobank.cli.memory",
    summaries=MEMORY_COMMANDS,
)


_declared: dict[tuple[str, str], Define] = {}  # by module and name


class Option:
    """An argument of a command, with the settings that `add_argument` takes."""

    def __init__(self, *names: str, **settings: Any) -> None:
        self.names = names
        self.settings = settings

    def __call__(self, parser: ArgumentParser) -> None:
        parser.add_argument(*self.names, **self.settings)


def one_of(*options: Option) -> AddOptions:
    """Options that cannot be given together."""

    def add(parser: ArgumentParser) -> None:
        group = parser.add_mutually_exclusive_group()
        for option in options:
            group.add_argument(*option.names, **option.settings)

    return add


def command(name: str, *options: AddOptions) -> Callable[[Command], Command]:
    """Declare a function as the command `name`. Its `--help` lists the options in this order."""

    def declare(run: Command) -> Command:
        def define(parser: ArgumentParser) -> Command:
            for add in options:
                add(parser)
            return run

        _declared[run.__module__, name] = define
        return run

    return declare


def load_command(group: CommandGroup, name: str) -> Define:
    """Import the module of one command, and no other. It uses `@command`, or has a function `define`."""
    module = import_module(group.module.format(name=name))
    define: Define = _declared.get((module.__name__, name)) or module.define
    return define
