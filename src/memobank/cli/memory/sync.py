"""`memobank memory sync`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import reply_command
from memobank.cli.options import Command
from memobank.memory.admin import SyncReply, set_automatic_pushes, sync_stores
from memobank.memory.session import Memory
from memobank.support.text import one_line, plural

FAILED = 2


def define(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "--auto", choices=("on", "off"), help="from now on, push the team's store after each write, or not"
    )
    return reply_command(parser, _ask, _lines, _exit_code)


def _ask(memory: Memory, args: Namespace) -> SyncReply:
    if args.auto:
        set_automatic_pushes(memory.user_stores(), is_on=args.auto == "on")
    return sync_stores(memory, is_explicit=args.auto != "off")


def _lines(reply: SyncReply) -> Iterator[str]:
    for store in reply["stores"]:
        if store["synced"]:
            yield f"✓ {store['scope']}: pulled {plural(store['pulled'], 'commit')}, pushed {store['pushed']}"
        else:
            yield f"✗ {store['scope']}: {one_line(store['reason'])}"


def _exit_code(reply: SyncReply) -> int:
    """Having no remote is not a failure."""
    if reply["partial"] or not all(store["synced"] for store in reply["stores"]):
        return FAILED
    return 0
