"""The MCP server, and the pages for a browser."""

import os
import sys
import threading
from argparse import Namespace
from contextlib import suppress

from memobank.bank import Bank
from memobank.base import cold_work, paths, progress
from memobank.base.errors import MemobankError
from memobank.cli.commands import Option, command
from memobank.cli.options import (
    LOG_LEVEL,
    add_location,
    distinct_names,
    folder_in_project,
    name_and_path,
    project_folder,
    project_of,
    registry_of,
    unused,
    warn_if_given,
)
from memobank.cli.output import say_lines, table
from memobank.project import Project

PLUGIN_VARIABLE = "MEMOBANK_PLUGIN"  # not a flag, so that the plugin's command is the same as a project's


@command(
    "serve",
    Option(
        "--corpus",
        action="append",
        default=[],
        type=name_and_path,
        metavar="NAME=PATH",
        help="serve this slice, with no registry; repeatable",
    ),
    Option("--dotted-names", action="store_true", help="list the tools as docs.get and so on"),
    Option("--list-tools", action="store_true", help="print the tools and exit"),
    unused("--rerank"),
    LOG_LEVEL,
    add_location,
)
def _serve(args: Namespace) -> None:
    warn_if_given("--rerank", args.rerank, "all ranking is local")
    root = project_folder(args)
    registry = args.registry
    if registry and root and not os.path.exists(registry):
        registry = os.path.join(root, registry)
    corpora = distinct_names(args.corpus)
    if registry and not args.list_tools:
        Project(root, registry).registry()  # fail now if it is unreadable; later only the agent would see it

    if os.environ.get(PLUGIN_VARIABLE) and not _is_plugin_needed(paths.real(root or os.curdir)):
        from memobank.mcp.tool_server import ToolServer

        ToolServer("memobank", instructions="").run()  # no tools; the client would show an exit as a failure
        return

    bank = Bank(root, registry=registry, corpora=corpora)

    # The MCP library is slow to import. A wrong option should fail before that.
    from memobank.mcp import spec_server

    server = spec_server.build_server(bank, dotted_names=args.dotted_names, log_level=args.log_level)
    if args.list_tools:
        import asyncio

        tools = asyncio.run(server.list_tools())
        rows = [(tool.name, tool.description) for tool in tools]
        say_lines(*table(rows))
    else:
        server.run()


def _is_plugin_needed(folder: str) -> bool:
    from memobank.hook.locate import project_of_command
    from memobank.setup.plugin import needs_server

    try:
        project = project_of_command([folder], "")
        return project is not None and needs_server(project, folder)
    except MemobankError:  # the tools will say what is wrong
        return True


@command(
    "ui",
    Option("--port", type=int, default=8765, help="on 127.0.0.1 (default 8765; 0 for any)"),
    Option("--no-browser", action="store_true", help="only print the address"),
    add_location,
)
def _ui(args: Namespace) -> None:
    import webbrowser

    from memobank.web import site

    registry = registry_of(args)
    app = site.build_app(Project(args.root, args.registry, paths_from=folder_in_project(registry)))
    with site.listen(args.port) as listener, suppress(KeyboardInterrupt):
        address = site.address_of(listener)
        say_lines(f"Showing {registry.name} at {address} (Ctrl+C stops it)")
        sys.stdout.flush()
        if not args.no_browser:
            # A browser in the terminal blocks until it has the page, so it needs a thread of its own.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        site.serve(app, listener)


@command(
    "report", Option("--out", required=True, metavar="FILE", help="the HTML file to write"), add_location
)
def _report(args: Namespace) -> None:
    from memobank.base.writing import Writer
    from memobank.cli.output_files import REPORT
    from memobank.web.overview_page import report_page

    project = project_of(args)
    writer = Writer(project.registry().repositories)
    writer.check_output(args.out, REPORT)  # before the long work
    with progress.shown(), cold_work.forking_allowed():
        html = project.read(report_page)
    writer.write_output(args.out, html.encode(), REPORT)
    say_lines(f"Wrote {args.out}")
