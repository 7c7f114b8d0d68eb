"""`memobank search`: search the documents, or the archive."""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.base.replies import SearchReply
from memobank.cli.options import Command, add_json, add_limit, add_location, add_subproject
from memobank.cli.output import say_lines
from memobank.cli.replies import bank_of, print_reply

USUAL_STATUSES = ("active", "landed")  # any other status is shown beside the id


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="words to look for")
    parser.add_argument("--archive", action="store_true", help="search the archive instead")
    add_subproject(parser)
    parser.add_argument("--kind", help="spec, state or term")
    parser.add_argument(
        "--feature", help="only archive entries of this feature, or with it in their id or title"
    )
    add_limit(parser, default=10)
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    with progress.shown():
        reply = _search(args)
    print_reply(reply, args, _print_text)


def _search(args: Namespace) -> SearchReply:
    bank = bank_of(args)
    query = " ".join(args.query)
    if args.archive or args.feature:
        return bank.search_archive(query, feature=args.feature, subproject=args.subproject, limit=args.limit)
    return bank.search_live(query, subproject=args.subproject, kind=args.kind, limit=args.limit)


def _print_text(reply: SearchReply) -> None:
    for hit in reply["results"]:
        name = hit["id"]
        if hit["status"] not in USUAL_STATUSES:
            name += f" ({hit['status']})"
        say_lines(f"{name}: {hit['title']} · {hit['section']}")
        say_lines(f"    {hit['snippet']}")

    if reply["unmatched_terms"]:
        words = ", ".join(reply["unmatched_terms"])
        say_lines(f"No document uses: {words}")
    elif not reply["results"]:
        say_lines("No document matches.")
