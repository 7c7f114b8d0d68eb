"""The list of commands, and how to declare and load one.

The summaries are here and not in the commands' modules, so that `--help` does not import them all.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib import import_module
from typing import Any

from memobank.base.tuples import NamedTuple

# Runs with the parsed options, and gives the exit code. None means 0.
Run = Callable[[Namespace], int | None]
# An `Option`, or a function that adds options, such as `add_location`.
AddOptions = Callable[[ArgumentParser], None]

# Each command's file in this package, and its summary. `main` starts the two that have no file.
COMMANDS = {
    "context": ("answers", "the rules for some paths, a diff or a question"),
    "rules": ("answers", "the rules that govern some files, one by one"),
    "resolve": ("answers", "the documents that govern a path"),
    "search": ("answers", "search the documents"),
    "get": ("answers", "one document, or one section of it"),
    "list": ("answers", "list the documents"),
    "term": ("answers", "what a term means"),
    "audit": ("auditing", "what is wrong with your rule files, and what they cost"),
    "check": ("checking", "run the rules' checks, and find stale or invalid documents"),
    "validate": ("checking", "every problem in the documents"),
    "coverage": ("checking", "source files that no spec covers"),
    "backlog": ("drafting", "the uncovered folders that most need a spec"),
    "drift": ("checking", "specs whose code has changed"),
    "review": ("reviewing", "record that a spec still matches its code"),
    "fix": ("reviewing", "point citations and globs at the files that moved"),
    "export": ("export", "write the specs' Restrictions as other tools' rule files"),
    "init": ("setting_up", "set a project up, with the git hook"),
    "new": ("drafting", "start a draft document"),
    "brief": ("drafting", "the evidence for a first spec of some code"),
    "ui": ("serving", "see the rules and the findings in a browser"),
    "report": ("serving", "the pages of `ui`, as one HTML file"),
    "benchmark": ("benchmark", "time to context on this project, and search quality"),
    "install": ("setting_up", "connect an agent's client, such as Claude Code or Cursor"),
    "doctor": ("setting_up", "check the set-up, and say how to fix it"),
    "agent-hook": ("", "what a client's hook runs; it reads an event on stdin"),
    "memory": ("", "what the team has learned and not yet agreed (opt-in)"),
    "serve": ("serving", "the MCP server, on stdio"),
}
MEMORY_COMMANDS = {
    "init": "join a team's store, or give your own a remote",
    "leave": "leave the team, and keep its store",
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
    "promote": "start a draft spec from an entry, or add it to a spec",
}

# The parts of `--help`, each with its commands in order.
SECTIONS = {
    "Start here": "audit init install check ui",
    "Look up rules": "context rules resolve search get list term",
    "Keep documents true": "validate drift review fix",
    "Write specs": "coverage backlog brief new export",
    "More": "doctor report benchmark memory",
    "Run by an agent's client": "serve agent-hook",
}
MEMORY_SECTIONS = {
    "Start here": "init save search show status",
    "Keep entries true": "edit verify retire delete duplicates prune promote",
    "Work as a team": "why activity digest profile sync leave",
    "More": "export import serve",
}


class CommandGroup(NamedTuple):
    """The commands that can follow `program`."""

    program: str
    description: str
    commands: dict[str, tuple[str, str]]
    sections: dict[str, str]


MAIN_GROUP = CommandGroup(
    "memobank", "Tells a coding agent which rules govern a file, and checks them.", COMMANDS, SECTIONS
)
MEMORY_GROUP = CommandGroup(
    "memobank memory",
    f"Memory: {COMMANDS['memory'][1]}.",
    {name: ("memory", summary) for name, summary in MEMORY_COMMANDS.items()},
    MEMORY_SECTIONS,
)


class Command(NamedTuple):
    options: tuple[AddOptions, ...]
    run: Run


_declared: dict[tuple[str, str], Command] = {}  # by module and name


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


def command(name: str, *options: AddOptions) -> Callable[[Run], Run]:
    """Declare a function as the command `name`. Its `--help` lists the options in this order."""

    def declare(run: Run) -> Run:
        _declared[run.__module__, name] = Command(options, run)
        return run

    return declare


def load_command(file: str, name: str) -> Command:
    """Import the file of one command, and no other."""
    module = import_module(f"memobank.cli.{file}")
    return _declared[module.__name__, name]
