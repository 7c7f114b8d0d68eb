"""`memobank install`"""

import os
import sys
from argparse import ArgumentParser, Namespace

from memobank.base import paths
from memobank.base.errors import MemobankError, require_one_of
from memobank.base.writing import Writer
from memobank.cli.options import Command, add_location, project_of
from memobank.cli.output import complain, say, warn
from memobank.clients import client_names
from memobank.documents.registry import Registry
from memobank.setup.install import Installer, InstallRequest


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("client", metavar="CLIENT", help=", ".join(client_names()))
    parser.add_argument("--user", action="store_true", help="for all your projects, in your own settings")
    parser.add_argument(
        "--hooks", action="store_true", help="also give the agent a file's rules as it opens it"
    )
    parser.add_argument("--gate", action="store_true", help="--hooks, and hold an edit back once until then")
    parser.add_argument(
        "--memory", action="store_true", help="also the memory server, and its part in the hooks"
    )
    parser.add_argument("--repo", metavar="URL", help="with --memory: join the team whose store this is")
    parser.add_argument("--user-name", metavar="NAME", help="with --memory: your name in entries")
    parser.add_argument("--dir", metavar="DIR", help="with --memory: the folder of the team's store")
    parser.add_argument(
        "--config", action="append", default=[], metavar="FILE", help="edit this file instead"
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and write nothing")
    parser.add_argument(
        "--undo", action="store_true", help="take out all that install put in for this client"
    )
    add_location(parser)
    return _run


def _run(args: Namespace) -> int:
    request = InstallRequest(
        client_name=require_one_of("client", args.client, client_names()),
        for_user=args.user,
        hooks=args.hooks or args.gate,
        gate=args.gate,
        memory=args.memory,
        dry_run=args.dry_run,
        server_files=[_absolute(path) for path in args.config],
        own_program=_own_program(),
    )
    registry = project_of(args).registry()
    installer = Installer(registry, request)
    writer = installer.writer
    joins = _asks_to_join(args)
    try:
        if args.undo:
            installer.undo()
        else:
            installer.refuse_what_the_client_lacks()
            if joins:
                _join_team(writer, registry, args)  # first, so that a wrong URL changes no settings
            installer.install()
    finally:
        say(*writer.log)  # after an error too, so that the user knows what was written

    if writer.left_a_file_alone:
        complain("error: a settings file was left alone, for the reason above")
        return 2
    if not writer.changed and not joins:
        say("Nothing to change.")
    return 0


def _asks_to_join(args: Namespace) -> bool:
    if not (args.repo or args.user_name or args.dir):
        return False
    if not args.memory or args.undo:
        raise MemobankError("--repo, --user-name and --dir go with --memory, and not with --undo")
    return True


def _own_program() -> list[str]:
    """The command that runs this installation of memobank, without help from PATH."""
    script = _absolute(sys.argv[0])
    stem, _, _ = paths.name(script).partition(".")
    if stem == "memobank" and os.path.isfile(script):
        return [script]
    # Without -P, Python would look for modules in the project that the client has open.
    return [sys.executable.replace(os.sep, "/"), "-P", "-m", "memobank"]


def _absolute(path: str) -> str:
    """Make a path absolute, and keep its symlinks: their targets can move with an upgrade."""
    return os.path.abspath(path).replace(os.sep, "/")


def _join_team(writer: Writer, registry: Registry, args: Namespace) -> None:
    if args.dry_run:
        writer.note("would set up your memory stores, and make your profile")
        return

    # Memory is loaded only for those who ask for it.
    from memobank.cli.memory import store_lines
    from memobank.memory.admin import set_up
    from memobank.memory.session import Memory
    from memobank.memory.team import update_profile

    memory = Memory(registry.root)
    reply = set_up(memory, user=args.user_name, team_url=args.repo, team_folder=args.dir)
    profile = update_profile(memory, {})
    warn(list(dict.fromkeys([*reply.get("warnings", []), *profile.get("warnings", [])])))
    for line in store_lines(reply["stores"]):
        writer.note(line)
    if args.repo:
        writer.note("Whoever can read a store's remote can read every entry in it.")
    if args.repo and "memory" not in registry.settings:
        writer.note('To tell newcomers where it is, add "memory": {"remote": URL} to the registry.')
