"""`memobank memory import`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import add_scope, reply_command
from memobank.cli.options import Command
from memobank.memory.export import ImportReply, import_entries
from memobank.memory.session import Memory


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("file", metavar="FILE", help="JSON Lines, as `export` writes")
    add_scope(parser, default="personal entries stay personal")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> ImportReply:
    return import_entries(memory, args.file, args.scope)


def _lines(reply: ImportReply) -> Iterator[str]:
    yield f"Imported {reply['imported']:,}; {reply['skipped']:,} were there already."
