"""`memobank memory profile`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import reply_command
from memobank.cli.options import Command
from memobank.cli.output import table
from memobank.memory.session import Memory
from memobank.memory.team import ProfilesReply, update_profile

SETTABLE_KEYS = ("role", "timezone", "about")
SHOWN_KEYS = ("user", "email", *SETTABLE_KEYS)


def define(parser: ArgumentParser) -> Command:
    for key in SETTABLE_KEYS:
        parser.add_argument(f"--{key}", help=f"set your {key}")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> ProfilesReply:
    changes = {}
    for key in SETTABLE_KEYS:
        value = getattr(args, key)
        if value is not None:
            changes[key] = value
    return update_profile(memory, changes)


def _lines(reply: ProfilesReply) -> list[str]:
    rows = []
    for profile in reply["profiles"]:
        rows.append([profile.get(key, "") for key in SHOWN_KEYS])
    return table(rows)
