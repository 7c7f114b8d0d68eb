"""`memobank memory verify`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import reply_command
from memobank.cli.memory._text import updated_lines
from memobank.cli.options import Command
from memobank.memory.entry import VERIFIED
from memobank.memory.session import Memory
from memobank.memory.update import UpdateReply, update


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID")
    return reply_command(parser, _ask, updated_lines)


def _ask(memory: Memory, args: Namespace) -> UpdateReply:
    return update(memory, args.id, status=VERIFIED)
