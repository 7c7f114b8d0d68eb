"""`memobank drift`"""

from argparse import ArgumentParser, Namespace

from memobank.audit.replies import drift_report
from memobank.cli.commands import Command
from memobank.cli.findings.command import add_check_options, run_checks


def define(parser: ArgumentParser) -> Command:
    add_check_options(parser)
    return _run


def _run(args: Namespace) -> int:
    return run_checks(["drift"], drift_report, args, is_commit_gate=False)
