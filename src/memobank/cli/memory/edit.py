"""`memobank memory edit`"""

import sys
from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import reply_command, typed_path
from memobank.cli.memory._text import updated_lines
from memobank.cli.options import Command
from memobank.memory.session import Memory
from memobank.memory.update import UpdateReply, update
from memobank.support.text import decode


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--title", default="")
    parser.add_argument("--body", default="", help="- reads it from stdin")
    parser.add_argument("--tag", action="append", help="replaces the tags; repeatable, and '' leaves none")
    parser.add_argument("--file", action="append", help="replaces the files; repeatable, and '' leaves none")
    parser.add_argument("--status", default="", help="unverified, verified, stale or superseded")
    parser.add_argument("--scope", default="", help="move it to the personal or the team's store")
    return reply_command(parser, _ask, updated_lines)


def _ask(memory: Memory, args: Namespace) -> UpdateReply:
    body = decode(sys.stdin.buffer.read()) if args.body == "-" else args.body
    files = None if args.file is None else [typed_path(path, args) for path in args.file if path]
    return update(
        memory,
        args.id,
        status=args.status,
        title=args.title,
        body=body,
        tags=args.tag,
        files=files,
        scope=args.scope,
    )
