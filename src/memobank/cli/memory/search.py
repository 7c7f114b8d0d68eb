"""`memobank memory search`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import add_scope, reply_command, typed_path
from memobank.cli.memory._text import result_lines
from memobank.cli.options import Command, add_limit
from memobank.memory.search import DEFAULT_LIMIT, EntrySearchReply, SearchFilters, search
from memobank.memory.session import Memory


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="with none, the newest come first")
    parser.add_argument("--match", default="any", help="any or all of the words")
    parser.add_argument("--kind", default="", help="only this kind")
    parser.add_argument("--tag", action="append", default=[], help="only entries with this tag; repeatable")
    parser.add_argument("--status", default="", help="unverified, verified, stale or superseded")
    parser.add_argument("--since", default="", metavar="DATE", help="only those created on or after it")
    parser.add_argument("--until", default="", metavar="DATE", help="only those created on or before it")
    parser.add_argument("--author", default="", help="only this author's")
    parser.add_argument("--file", default="", help="only entries about this file or folder")
    parser.add_argument("--project", default="", help="another project, or * for all")
    parser.add_argument("--changed-since", default="", metavar="REF", help="only those that a branch touches")
    parser.add_argument(
        "--at", default="", metavar="REF", help="the store as of one of its commits, or a date"
    )
    add_limit(parser, default=DEFAULT_LIMIT)
    add_scope(parser, default="both")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> EntrySearchReply:
    filters = SearchFilters(
        kind=args.kind,
        tags=args.tag,
        author=args.author,
        file=typed_path(args.file, args),
        project=args.project,
        scope=args.scope,
        changed_since=args.changed_since,
        status=args.status,
        since=args.since,
        until=args.until,
    )
    return search(memory, " ".join(args.query), filters, match=args.match, at=args.at, limit=args.limit)


def _lines(reply: EntrySearchReply) -> Iterator[str]:
    yield from result_lines(reply["results"])
    if "hint" in reply:
        yield reply["hint"]
