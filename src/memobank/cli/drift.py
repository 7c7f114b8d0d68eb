"""`memobank drift`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.commands import Command
from memobank.cli.findings.command import add_check_options, run_checks
from memobank.queries.reports import drift_report


def define(parser: ArgumentParser) -> Command:
    add_check_options(parser)
    return _run


def _run(args: Namespace) -> int:
    return run_checks(["drift"], drift_report, args, is_commit_gate=False)
