"""`memobank get`: one document, or one section of it."""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.base.errors import MemobankError
from memobank.base.replies import DocumentReply, SectionReply
from memobank.cli.options import Command, add_json, add_location, document_name
from memobank.cli.output import say, say_json, say_lines
from memobank.cli.replies import bank_of, freshness_note, print_reply


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID", help="an id, kind:id or the document's path")
    parser.add_argument("--section", help="only this section")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    name = document_name(args.id, args)
    if args.section is None:
        with progress.shown():
            document = bank_of(args).get(name)
        print_reply(document, args, _print_document)
        return

    with progress.shown():
        section = bank_of(args).get_section(name, args.section)
    if args.json:
        say_json(section)
    elif section["found"]:
        _print_section(section)
    else:
        available = ", ".join(section["available_sections"])
        message = f"{section['id']} has no section {args.section!r}; it has: {available}"
        raise MemobankError(message, exit_code=1)


def _print_document(reply: DocumentReply) -> None:
    handle = f"{reply['kind']}:{reply['id']}"
    facts = [handle, reply["status"], reply["freshness"], reply["path"]]
    say_lines(" · ".join(facts), "")
    say(reply["body"].strip("\n"))


def _print_section(reply: SectionReply) -> None:
    say_lines(f"## {reply['section']}{freshness_note(reply['freshness'])}", "")
    say(reply["body"])
