"""`memobank check`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memobank.cli.commands import Command
from memobank.cli.findings.command import add_check_options, run_checks
from memobank.queries.run import ALL_PARTS
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.queries import reports
else:
    reports = LazyModule("memobank.queries.reports")


def define(parser: ArgumentParser) -> Command:
    add_check_options(parser)
    return _run


def _run(args: Namespace) -> int:
    # The git hook prints text, and should not pay for importing the JSON shapes.
    return run_checks(ALL_PARTS, lambda report: reports.check_report(report), args, is_commit_gate=True)
