"""`memobank report`: coverage and drift as one HTML file."""

import os
from argparse import ArgumentParser, Namespace

from memobank.authoring.files import write_atomically
from memobank.cli.options import Command, add_location, project_of
from memobank.cli.output import say_lines
from memobank.support import cold_work, paths, progress
from memobank.support.errors import MemobankError
from memobank.support.report_mark import is_report
from memobank.web.pages import report_page

# The reports of release 0.1.0 have no mark at their start.
OLD_SIGNATURE = b'<p class="quiet">Written by memobank on '


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("--out", required=True, metavar="FILE", help="the HTML file to write")
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    if os.path.exists(args.out) and not _is_empty_or_a_report(args.out):
        raise MemobankError(
            f"{args.out} is not a memobank report, so it was left as it is;"
            " give --out another file, or move this one away"
        )
    with progress.shown(), cold_work.forking_allowed():
        html = project_of(args).read(report_page)
    write_atomically(args.out, html.encode())
    say_lines(f"Wrote {args.out}")


def _is_empty_or_a_report(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    data = paths.read_bytes(path).lstrip()
    if not data:
        return True  # as `mktemp` leaves it
    return is_report(data) or (data.startswith(b"<!doctype html>") and OLD_SIGNATURE in data)
