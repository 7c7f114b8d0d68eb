"""`memobank ui`: see coverage and drift in a browser."""

import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from memobank.cli.options import Command, add_location, folder_in_project, project_of
from memobank.cli.output import say_lines
from memobank.web import site
from memobank.web.site import build_app


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("--port", type=int, default=8765, help="on 127.0.0.1 (default 8765; 0 for any)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    project = project_of(args)
    registry = project.registry()
    app = build_app(project, folder_in_project(registry))
    with site.listen(args.port) as listener, suppress(KeyboardInterrupt):
        address = site.address_of(listener)
        say_lines(f"Showing {registry.name} at {address} (Ctrl+C stops it)")
        sys.stdout.flush()
        if not args.no_browser:
            _open_browser(address)
        site.serve(app, listener)


def _open_browser(address: str) -> None:
    """A browser in the terminal blocks until it has the page, so it cannot run in the server's thread."""
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
