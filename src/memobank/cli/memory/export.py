"""`memobank memory export`"""

import json
from argparse import ArgumentParser, Namespace

from memobank.authoring.files import writer_for
from memobank.authoring.outputs import MEMORY_EXPORT
from memobank.cli.memory._common import add_scope, memory_of, print_warnings
from memobank.cli.options import Command, add_location, island_of
from memobank.memory.export import export_entries
from memobank.support import progress


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("file", nargs="?", metavar="FILE", help="default: stdout")
    add_scope(parser, default="both")
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    with progress.shown():
        reply = export_entries(memory_of(args), args.scope)
    print_warnings(reply)

    text = "".join(json.dumps(record) + "\n" for record in reply["records"])
    if args.file:
        writer_for(island_of(args)).write_output(args.file, text.encode(), MEMORY_EXPORT)
    else:
        print(text, end="")
