"""`memobank memory retire`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import reply_command
from memobank.cli.memory._text import updated_lines
from memobank.cli.options import Command
from memobank.memory.entry import STALE, SUPERSEDED
from memobank.memory.session import Memory
from memobank.memory.update import UpdateReply, update


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--superseded-by", default="", metavar="ID", help="the entry that replaces it")
    return reply_command(parser, _ask, updated_lines)


def _ask(memory: Memory, args: Namespace) -> UpdateReply:
    status = SUPERSEDED if args.superseded_by else STALE
    return update(memory, args.id, status=status, superseded_by=args.superseded_by)
