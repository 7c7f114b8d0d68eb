"""`memobank memory serve`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memobank.cli.memory._common import memory_of
from memobank.cli.options import Command, add_location
from memobank.cli.serve import add_log_level, project_folder
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.mcp import memory_server
else:
    memory_server = LazyModule("memobank.mcp.memory_server")  # `--help` need not load the MCP library


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("--name", default="", help="this window's name in the mailbox (default: your name)")
    add_log_level(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    args.root = project_folder(args)
    memory = memory_of(args, window=args.name)
    memory_server.build_server(memory, args.log_level).run()
