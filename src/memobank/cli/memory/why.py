"""`memobank memory why`"""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import reply_command, typed_path
from memobank.cli.memory._text import commit_line, result_lines
from memobank.cli.options import Command
from memobank.memory.history import WhyReply, why
from memobank.memory.session import Memory

LINE_NUMBER = r"\d{1,18}"


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("location", metavar="FILE[:LINE]")
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, args: Namespace) -> WhyReply:
    file, _, line = args.location.rpartition(":")
    if file and re.fullmatch(LINE_NUMBER, line):
        return why(memory, typed_path(file, args), int(line))
    return why(memory, typed_path(args.location, args), None)


def _lines(reply: WhyReply) -> Iterator[str]:
    for commit in reply["commits"]:
        yield commit_line(commit)
    yield ""
    yield from result_lines(reply["results"])
