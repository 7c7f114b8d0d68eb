"""`memobank serve`"""

import os
from argparse import ArgumentParser, Namespace

from memobank.bank import Bank
from memobank.cli.options import Command, add_location, distinct_names, name_and_path
from memobank.cli.output import say, table
from memobank.project import Project
from memobank.support import paths


def define_serve(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "--corpus", action="append", default=[], type=name_and_path, metavar="NAME=PATH",
        help="serve this slice, with no registry; repeatable",
    )  # fmt: skip
    parser.add_argument("--dotted-names", action="store_true", help="list the tools as docs.get and so on")
    parser.add_argument("--list-tools", action="store_true", help="print the tools and exit")
    add_log_level(parser)
    add_location(parser)
    return _serve


def add_log_level(parser: ArgumentParser) -> None:
    levels = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
    parser.add_argument(
        "--log-level", type=str.upper, choices=levels, default="WARNING", help="for the log on stderr"
    )


def project_folder(args: Namespace) -> str | None:
    """A client may start a server anywhere, and may leave `${workspaceFolder}` unexpanded."""
    if args.root and not args.root.startswith("${"):
        return str(args.root)
    return os.environ.get("CLAUDE_PROJECT_DIR") or None


def _serve(args: Namespace) -> None:
    root, registry = project_folder(args), args.registry
    if registry and root and not os.path.exists(registry):
        registry = os.path.join(root, registry)
    corpora = distinct_names(args.corpus)
    if registry and not args.list_tools:
        Project.at(root, registry).island()  # a wrong flag should fail at once, where the user looks
    from memobank.mcp.spec_server import build_server

    bank = Bank(root and paths.real(root), registry=registry, corpora=corpora)
    server = build_server(bank, dotted_names=args.dotted_names, log_level=args.log_level)
    if args.list_tools:
        import asyncio

        say(*table((tool.name, tool.description) for tool in asyncio.run(server.list_tools())))
    else:
        server.run()
