"""`memobank memory promote`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import memory_of, print_warnings
from memobank.cli.options import Command, add_json, add_location, project_of
from memobank.cli.output import say, say_json
from memobank.memory.promote import promote
from memobank.support import paths, progress
from memobank.support.text import one_line


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--as", dest="spec_id", default="", metavar="SPEC_ID", help="default: from its title")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    with progress.shown():
        reply = promote(memory_of(args), project_of(args), args.id, args.spec_id, paths.real("."))

    print_warnings(reply)
    path = paths.relative(reply["path"], paths.real("."))
    if args.json:
        say_json({**reply, "path": path})
    elif reply["created"]:
        say(f"Created {one_line(path)}. Write its rules, then set `status: active`.")
    else:
        say(f"That entry already has a spec: {one_line(path)}")
