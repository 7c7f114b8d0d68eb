"""`memobank rules`: the rules that govern some files, one by one."""

from argparse import ArgumentParser, Namespace

from memobank.cli.options import Command, add_json, add_location, bank_of, from_here
from memobank.cli.output import say, say_json, say_lines, warn
from memobank.model.replies import RulesReply
from memobank.support import progress
from memobank.support.text import plural

INDENT = "    "


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file; with none, every rule is listed")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    with progress.shown():
        reply = bank_of(args).rules([from_here(path, args) for path in args.paths])
    warn(reply.get("warnings", ()))
    if args.json:
        say_json(reply)
    else:
        _print_rules(reply)


def _print_rules(reply: RulesReply) -> None:
    for rule in reply["rules"]:
        draft = " (draft)" if "status" in rule else ""
        say_lines(f"{rule['path']}:{rule['line']}{draft}")
        say(*(f"{INDENT}{line}".rstrip() for line in rule["text"].split("\n")))

    documents = {rule["path"] for rule in reply["rules"]}
    say_lines(f"{plural(len(reply['rules']), 'rule')} in {plural(len(documents), 'document')}")
    if "hint" in reply:
        say_lines(reply["hint"])
