"""`memobank memory save`"""

import sys
from argparse import ArgumentParser, Namespace

from memobank.cli.memory._common import add_scope, reply_command, typed_path
from memobank.cli.memory._text import saved_lines
from memobank.cli.options import Command
from memobank.memory.save import EntryDraft, SaveReply, save
from memobank.memory.session import Memory
from memobank.support.errors import MemobankError
from memobank.support.text import decode


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("words", nargs="*", metavar="TITLE [BODY]", help="a body of - is read from stdin")
    parser.add_argument(
        "--kind", default="note", help="note, decision, solution, gotcha, pattern, handoff or fact"
    )
    parser.add_argument("--title", default="", help="instead of TITLE")
    parser.add_argument("--body", default="", help="instead of BODY")
    parser.add_argument("--tag", action="append", default=[], help="repeatable")
    parser.add_argument(
        "--file", action="append", default=[], help="a FILE or FILE#name that it is about; repeatable"
    )
    parser.add_argument("--topic", default="", help="the file for a fact; for other kinds, a tag")
    parser.add_argument("--everywhere", action="store_true", help="for all projects")
    parser.add_argument("--supersedes", default="", metavar="ID", help="the entry that it replaces")
    add_scope(parser)
    return reply_command(parser, _ask, saved_lines)


def _ask(memory: Memory, args: Namespace) -> SaveReply:
    title, body = _title_and_body(args)
    if body == "-":
        body = decode(sys.stdin.buffer.read())
    draft = EntryDraft(
        kind=args.kind,
        title=title,
        body=body,
        tags=args.tag,
        files=[typed_path(path, args) for path in args.file],
        scope=args.scope,
        topic=args.topic,
        everywhere=args.everywhere,
        supersedes=args.supersedes,
    )
    return save(memory, draft)


def _title_and_body(args: Namespace) -> tuple[str, str]:
    """Each may be an option or a word. The first of all that are given is the title."""
    texts = list(args.words)
    if args.title:
        texts.insert(0, args.title)
    if args.body:
        texts.append(args.body)
    if len(texts) > 2:
        raise MemobankError("give a title and a body, each in quotes; the kind goes in --kind")

    title = texts[0] if texts else ""
    body = texts[1] if len(texts) == 2 else ""
    return title, body
