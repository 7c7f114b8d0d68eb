"""`memobank list`: list the documents."""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.base.replies import ListReply
from memobank.cli.options import Command, add_json, add_limit, add_location, add_subproject, project_of
from memobank.cli.output import say_lines, table
from memobank.cli.replies import print_reply
from memobank.context.documents import ListRequest, list_documents, passed_over
from memobank.project import Workspace


def define(parser: ArgumentParser) -> Command:
    add_subproject(parser)
    parser.add_argument("--kind", help="spec, state, archive or term")
    parser.add_argument("--tag", help="only documents with this tag")
    parser.add_argument("--include-archive", action="store_true", help="list the archive too")
    add_limit(parser, default=100)
    parser.add_argument("--offset", type=int, default=0, metavar="N", help="skip this many")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    request = ListRequest(args.subproject, args.kind, args.include_archive, args.tag, args.limit, args.offset)
    with progress.shown():
        reply = project_of(args).read(_list_with_unread_files, request)
    print_reply(reply, args, _print_text)


def _list_with_unread_files(workspace: Workspace, request: ListRequest) -> ListReply:
    reply = list_documents(workspace, request)
    unread = passed_over(workspace)
    if unread:
        reply["warnings"] = [*reply.get("warnings", []), *unread]
    return reply


def _print_text(reply: ListReply) -> None:
    rows = []
    for document in reply["results"]:
        format_or_kind = document.get("source", document["kind"])
        rows.append((document["id"], format_or_kind, document["status"], document["title"]))
    say_lines(*table(rows))

    total = reply["total"]
    if total == 0:
        say_lines("No documents. `memobank new ID --applies-to GLOB` starts one.")
    elif len(rows) < total:
        say_lines(f"{len(rows)} of {total:,}; --limit and --offset show the others")
