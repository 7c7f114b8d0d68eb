"""`memobank memory duplicates`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.cli.memory._common import reply_command
from memobank.cli.memory._text import pointer_line
from memobank.cli.options import Command
from memobank.memory.session import Memory
from memobank.memory.similarity import DuplicatesReply, find_duplicates
from memobank.support.text import plural


def define(parser: ArgumentParser) -> Command:
    return reply_command(parser, _ask, _lines)


def _ask(memory: Memory, _: Namespace) -> DuplicatesReply:
    return find_duplicates(memory)


def _lines(reply: DuplicatesReply) -> Iterator[str]:
    for first, second in reply["pairs"]:
        yield pointer_line(first)
        yield pointer_line(second)
        yield ""
    yield f"{plural(len(reply['pairs']), 'pair')} of entries say much the same."
