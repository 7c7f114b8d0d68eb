"""`memobank check`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memobank.audit.report import ALL_PARTS
from memobank.cli.commands import Command
from memobank.cli.findings.command import add_check_options, run_checks

if TYPE_CHECKING:
    pass


def define(parser: ArgumentParser) -> Command:
    add_check_options(parser)
    return _run


def _run(args: Namespace) -> int:
    from memobank.audit import replies

    # The git hook prints text, and should not pay for importing the JSON shapes.
    return run_checks(ALL_PARTS, lambda report: replies.check_report(report), args, is_commit_gate=True)
