"""`memobank memory digest`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import add_scope, reply_command
from memobank.cli.memory._text import saved_lines
from memobank.cli.options import Command
from memobank.memory.save import SaveReply, save_digest
from memobank.memory.session import Memory


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("commit_range", metavar="BASE..HEAD")
    add_scope(parser)
    return reply_command(parser, _ask, saved_lines)


def _ask(memory: Memory, args: Namespace) -> SaveReply:
    return save_digest(memory, args.commit_range, args.scope)
