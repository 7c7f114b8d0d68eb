"""`memobank memory show`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import reply_command
from memobank.cli.memory._text import commit_line, labels_line
from memobank.cli.options import Command
from memobank.memory.entry import date_of
from memobank.memory.history import EntryReply, get
from memobank.memory.session import Memory
from memobank.support.text import one_line


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--history", action="store_true", help="also its earlier versions")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> EntryReply:
    return get(memory, args.id, history=args.history)


def _lines(reply: EntryReply) -> Iterator[str]:
    yield f"# {one_line(reply['title'])}"
    yield f"{labels_line(reply)} · {date_of(reply['created'])}"
    yield ""
    yield reply["body"]

    for name in reply["files"]:
        line = f"file: {name}"
        if name in reply["moved_files"]:
            line += f", now {reply['moved_files'][name]}"
        if name in reply["changed_files"]:
            line += " (changed)"
        yield one_line(line)
    for anchor in reply["anchors"]:
        yield f"anchor: {one_line(anchor)}"
    if reply["promoted_to"]:
        yield f"spec: {one_line(reply['promoted_to'])}"

    for version in reply.get("history", []):
        yield ""
        yield commit_line(version)
        if version.get("body"):
            yield version["body"]
