"""`memobank memory prune`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import reply_command
from memobank.cli.options import Command
from memobank.cli.output import table
from memobank.memory.session import Memory
from memobank.memory.update import PruneReply, prune
from memobank.support.text import plural

DEFAULT_DAYS = 90


def define(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "--days",
        type=int,
        default=DEFAULT_DAYS,
        metavar="N",
        help=f"untouched for this long (default {DEFAULT_DAYS})",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would go, and delete nothing")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> PruneReply:
    return prune(memory, args.days, dry_run=args.dry_run)


def _lines(reply: PruneReply) -> Iterator[str]:
    yield from table((entry["id"], entry["title"]) for entry in reply["entries"])

    entries = plural(len(reply["entries"]), "entry", "entries")
    messages = plural(reply["messages"], "message")
    if reply["dry_run"]:
        yield f"Would delete {entries} and {messages}."
    else:
        yield f"Deleted {entries} and {messages}; git's history keeps them."
