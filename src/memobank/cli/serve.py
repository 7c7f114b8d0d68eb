"""`memobank serve`: the MCP server, on stdio."""

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memobank.bank import Bank
from memobank.cli.options import (
    Command,
    add_location,
    add_log_level,
    distinct_names,
    name_and_path,
    project_folder,
)
from memobank.cli.output import say_lines, table
from memobank.cli.unused_options import add_unused_option, warn_if_given
from memobank.project import Project

# The MCP library is slow to import. A wrong option should fail before that.
if TYPE_CHECKING:
    pass


def define(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "--corpus",
        action="append",
        default=[],
        type=name_and_path,
        metavar="NAME=PATH",
        help="serve this slice, with no registry; repeatable",
    )
    parser.add_argument("--dotted-names", action="store_true", help="list the tools as docs.get and so on")
    parser.add_argument("--list-tools", action="store_true", help="print the tools and exit")
    add_unused_option(parser, "--rerank")
    add_log_level(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    warn_if_given("--rerank", args.rerank, "all ranking is local")
    root = project_folder(args)
    registry = args.registry
    if registry and root and not os.path.exists(registry):
        registry = os.path.join(root, registry)
    corpora = distinct_names(args.corpus)
    if registry and not args.list_tools:
        _require_registry(root, registry)

    bank = Bank(root, registry=registry, corpora=corpora)
    from memobank.mcp import spec_server

    server = spec_server.build_server(bank, dotted_names=args.dotted_names, log_level=args.log_level)
    if args.list_tools:
        import asyncio

        tools = asyncio.run(server.list_tools())
        rows = [(tool.name, tool.description) for tool in tools]
        say_lines(*table(rows))
    else:
        server.run()


def _require_registry(root: str | None, registry: str) -> None:
    """Fail at the start if the registry cannot be read. Later, only the model would see the error."""
    Project(root, registry).registry()
