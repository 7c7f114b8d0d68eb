"""`memobank report`: coverage and drift as one HTML file."""

from argparse import ArgumentParser, Namespace

from memobank.base import cold_work, progress
from memobank.cli.options import Command, add_location, project_of
from memobank.cli.output import say_lines
from memobank.cli.output_files import REPORT
from memobank.documents.writing import writer_for
from memobank.web.pages import report_page


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("--out", required=True, metavar="FILE", help="the HTML file to write")
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    project = project_of(args)
    writer = writer_for(project.registry())
    writer.check_output(args.out, REPORT)  # before the long work
    with progress.shown(), cold_work.forking_allowed():
        html = project.read(report_page)
    writer.write_output(args.out, html.encode(), REPORT)
    say_lines(f"Wrote {args.out}")
