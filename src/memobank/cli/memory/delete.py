"""`memobank memory delete`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import reply_command
from memobank.cli.options import Command
from memobank.memory.session import Memory
from memobank.memory.update import DeleteReply, delete
from memobank.support.text import one_line


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> DeleteReply:
    return delete(memory, args.id)


def _lines(reply: DeleteReply) -> list[str]:
    return [f"Deleted {one_line(reply['id'])}. The store's git history still holds it."]
