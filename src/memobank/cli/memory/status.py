"""`memobank memory status`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import print_warnings, reply_command
from memobank.cli.memory._text import store_lines
from memobank.cli.options import Command
from memobank.memory.admin import OverviewReply, overview
from memobank.memory.session import Memory
from memobank.memory.team import status_line, team_status


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("--task", help="set what you are doing")
    parser.add_argument("--progress", type=int, metavar="PERCENT", help="set how far you are")
    parser.add_argument("--blocker", action="append", help="set what is in your way; repeatable")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> OverviewReply:
    print_warnings(team_status(memory, args.task, args.progress, args.blocker))
    return overview(memory, pull=False)  # `team_status` has just pulled


def _lines(reply: OverviewReply) -> Iterator[str]:
    yield from store_lines(reply["stores"])
    for member in reply["members"]:
        yield status_line(member)
