"""`memobank memory activity`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import reply_command
from memobank.cli.options import Command, add_limit
from memobank.cli.output import table
from memobank.memory.session import Memory
from memobank.memory.team import ACTIVITY_SHOWN, ActivityReply, team_activity


def define(parser: ArgumentParser) -> Command:
    add_limit(parser, default=ACTIVITY_SHOWN)
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> ActivityReply:
    return team_activity(memory, args.limit)


def _lines(reply: ActivityReply) -> list[str]:
    rows = []
    for record in reply["activity"]:
        rows.append([record["ts"], record["user"], record["action"], record["detail"]])
    return table(rows)
