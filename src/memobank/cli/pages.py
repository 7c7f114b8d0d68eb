"""`ui` and `report`."""

import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from memobank.authoring.files import write_atomically
from memobank.cli.options import Command, add_location, bank_of, project_of
from memobank.cli.output import say
from memobank.support import progress


def define_ui(parser: ArgumentParser) -> Command:
    parser.add_argument("--port", type=int, default=8765, help="on 127.0.0.1 (default 8765; 0 for any)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_location(parser)
    return _ui


def define_report(parser: ArgumentParser) -> Command:
    parser.add_argument("--out", required=True, metavar="FILE", help="the HTML file to write")
    add_location(parser)
    return _report


def _ui(args: Namespace) -> None:
    from memobank.web.app import HOST, build_app, listen, serve

    project = project_of(args)
    name = project.island().name
    with listen(args.port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        say(f"Showing {name} at {address} (Ctrl+C stops it)")
        sys.stdout.flush()
        if not args.no_browser:  # a terminal browser would wait for a server that has not started
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(build_app(project, bank_of(args)), listener)


def _report(args: Namespace) -> None:
    from memobank.web.pages import report

    with progress.shown():
        html = project_of(args).ask(report)
    write_atomically(args.out, html.encode())
    say(f"Wrote {args.out}")
