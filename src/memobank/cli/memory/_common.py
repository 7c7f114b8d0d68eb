"""What the memory commands share: options, finding the project, and printing a reply."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from typing import TypeVar

from memobank.cli.options import Command, add_json, add_location, project_of
from memobank.cli.output import say, say_json, warn
from memobank.memory.session import Memory, MemoryReply
from memobank.support import progress

R = TypeVar("R", bound=MemoryReply)


def reply_command(
    parser: ArgumentParser,
    ask: Callable[[Memory, Namespace], R],
    as_lines: Callable[[R], Iterable[str]],
    exit_code: Callable[[R], int] | None = None,
) -> Command:
    """Make a command that asks memory for one reply, and prints it as text or as JSON."""
    add_json(parser)
    add_location(parser)

    def run(args: Namespace) -> int:
        with progress.shown():
            reply = ask(memory_of(args), args)
        print_warnings(reply)
        if args.json:
            say_json(reply)
        else:
            say(*as_lines(reply))
        return exit_code(reply) if exit_code else 0

    return run


def add_scope(parser: ArgumentParser, default: str = "team, where there is one") -> None:
    parser.add_argument("--scope", default="", help=f"personal or team (default: {default})")


def memory_of(args: Namespace, window: str = "", *, everywhere: bool = False) -> Memory:
    if args.registry:
        folder = project_of(args).island().root
    else:
        folder = args.root or "."
    return Memory(folder, window, everywhere=everywhere)


def typed_path(path: str, args: Namespace) -> str:
    """A relative path starts at the working directory, unless an option says where the project is."""
    if not path or args.root or args.registry:
        return path
    return os.path.abspath(path)


def print_warnings(reply: MemoryReply) -> None:
    warn(reply.get("warnings", []))
