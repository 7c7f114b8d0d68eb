"""`memobank term`: what a term means."""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.base.replies import TermReply
from memobank.base.text import one_line
from memobank.cli.options import Command, add_json, add_location, add_subproject
from memobank.cli.output import say, say_lines
from memobank.cli.replies import bank_of, print_reply


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("term", nargs="+", metavar="TERM", help="a term or one of its aliases")
    add_subproject(parser)
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    term = " ".join(args.term)
    with progress.shown():
        reply = bank_of(args).resolve_term(term, subproject=args.subproject)
    print_reply(reply, args, _print_text)


def _print_text(reply: TermReply) -> None:
    if reply["verdict"] == "absent":
        hint = reply.get("hint", "")
        say_lines(f"No term map defines it. {hint}".strip())
    elif reply["verdict"] == "ambiguous":
        say_lines("Ambiguous: it depends on the domain.")

    for meaning in reply["definitions"]:
        label = one_line(f"{meaning['term']} ({meaning['domain']})")
        say(f"{label}: {meaning['definition']}")  # a definition is a paragraph, and keeps its lines

    ids = [document["id"] for document in reply["referencing_docs"]]
    if ids:
        say_lines(f"Used in: {', '.join(ids)}")
