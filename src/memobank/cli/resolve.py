"""`memobank resolve`: the documents that govern a path."""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.base.replies import ResolveReply
from memobank.cli.options import Command, add_json, add_location, from_here
from memobank.cli.output import say_lines, table
from memobank.cli.replies import bank_of, print_reply


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("path", metavar="PATH", help="a file, which need not exist yet")
    parser.add_argument("--subproject", metavar="NAME", help="the path starts at this slice")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    path = args.path
    if not args.subproject:
        path = from_here(path, args)
    with progress.shown():
        reply = bank_of(args).resolve_path(path, subproject=args.subproject)
    print_reply(reply, args, _print_text)


def _print_text(reply: ResolveReply) -> None:
    rows = []
    for document in reply["results"]:
        reason = document["matched_glob"]
        if document.get("always"):
            reason = "always on"
        rows.append((document["id"], document["status"], document["freshness"], reason, document["title"]))
    say_lines(*table(rows))

    if "hint" in reply:
        say_lines(reply["hint"])
