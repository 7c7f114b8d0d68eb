"""The part of `memobank install` that joins a team's memory."""

from argparse import Namespace

from memobank.cli.memory._text import store_lines
from memobank.cli.output import warn
from memobank.corpus.island import Island
from memobank.memory.admin import set_up
from memobank.memory.session import Memory
from memobank.memory.team import update_profile
from memobank.support.writing import Writer


def join(writer: Writer, island: Island, args: Namespace) -> None:
    if args.dry_run:
        writer.note("would set up your memory stores, and make your profile")
        return

    memory = Memory(island.root)
    reply = set_up(memory, user=args.user_name, team_url=args.repo, team_folder=args.dir)
    profile = update_profile(memory, {})
    warn(list(dict.fromkeys([*reply.get("warnings", []), *profile.get("warnings", [])])))
    for line in store_lines(reply["stores"]):
        writer.note(line)
    if args.repo:
        writer.note("Whoever can read a store's remote can read every entry in it.")
    if args.repo and "memory" not in island.settings:
        writer.note('To tell newcomers where it is, add "memory": {"remote": URL} to the registry.')
