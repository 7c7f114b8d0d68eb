"""`memobank check`"""

from argparse import ArgumentParser, Namespace

from memobank.audit.report import ALL_PARTS
from memobank.base.findings import Report
from memobank.cli.commands import Command
from memobank.cli.findings.command import add_check_options, run_checks


def define(parser: ArgumentParser) -> Command:
    add_check_options(parser)
    return _run


def _run(args: Namespace) -> int:
    return run_checks(ALL_PARTS, _as_json, args, is_commit_gate=True)


def _as_json(report: Report) -> object:
    from memobank.audit.replies import check_report

    return check_report(report)
