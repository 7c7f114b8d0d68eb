"""`memobank memory init`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import reply_command
from memobank.cli.memory._text import store_lines
from memobank.cli.options import Command
from memobank.memory.admin import OverviewReply, set_up
from memobank.memory.entry import TEAM
from memobank.memory.session import Memory


def define(parser: ArgumentParser) -> Command:
    team_store = parser.add_mutually_exclusive_group()
    team_store.add_argument("--repo", metavar="URL", help="clone this as the team's store")
    team_store.add_argument(
        "--path", metavar="DIR", help="use this repository as the team's store, or make it"
    )
    parser.add_argument("--user", metavar="NAME", help="your name in entries (default: git's user.name)")
    parser.add_argument("--personal-remote", metavar="URL", help="keep the personal store in step with this")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> OverviewReply:
    return set_up(
        memory,
        user=args.user,
        team_url=args.repo,
        team_folder=args.path,
        personal_url=args.personal_remote,
    )


def _lines(reply: OverviewReply) -> Iterator[str]:
    yield from store_lines(reply["stores"])
    if any(store["remote"] or store["scope"] == TEAM for store in reply["stores"]):
        yield "Whoever can read a store's remote can read every entry in it."
    yield "Next: memobank install CLIENT --memory"
