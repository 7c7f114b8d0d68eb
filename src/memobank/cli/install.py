"""`memobank install`"""

from argparse import ArgumentParser, Namespace

from memobank.authoring.clients import CLIENTS
from memobank.authoring.files import Writer
from memobank.authoring.install import Installer, Request
from memobank.cli.options import Command, add_location, project_of
from memobank.cli.output import complain, say
from memobank.support.errors import require_one_of


def define_install(parser: ArgumentParser) -> Command:
    parser.add_argument("client", metavar="CLIENT", help=", ".join(CLIENTS))
    parser.add_argument("--user", action="store_true", help="for all your projects, in your own settings")
    parser.add_argument(
        "--hooks", action="store_true", help="also give the agent a file's rules as it opens it"
    )
    parser.add_argument("--gate", action="store_true", help="--hooks, and hold an edit back once until then")
    parser.add_argument(
        "--memory", action="store_true", help="also the memory server, and its part in the hooks"
    )
    parser.add_argument(
        "--config", action="append", default=[], metavar="FILE", help="edit this file instead"
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and write nothing")
    parser.add_argument(
        "--undo", action="store_true", help="take out all that install put in for this client"
    )
    add_location(parser)
    return _install


def _install(args: Namespace) -> int:
    client = require_one_of("client", args.client, CLIENTS)
    writer = Writer(dry_run=args.dry_run)
    request = Request(client, args.user, args.hooks or args.gate, args.gate, args.memory, args.config)
    installer = Installer(writer, project_of(args).island(), request)
    try:
        installer.undo() if args.undo else installer.install()
    finally:
        say(*writer.log)
    if installer.left_alone:
        complain("error: a settings file was left alone, for the reason above")
        return 2
    if not writer.changed:
        say("Nothing to change.")
    return 0
