"""`memobank coverage`"""

import json
from argparse import ArgumentParser, Namespace

from memobank.audit.replies import coverage_report
from memobank.base import progress
from memobank.cli.backlog import FOLDERS_SHOWN, print_backlog
from memobank.cli.commands import Command
from memobank.cli.findings.command import EXIT_FINDINGS, add_check_options, run_checks
from memobank.cli.options import project_of
from memobank.cli.output_files import BACKLOG
from memobank.cli.replies import bank_of
from memobank.documents.writing import writer_for


def define(parser: ArgumentParser) -> Command:
    add_check_options(parser)
    parser.add_argument("--render", action="store_true", help="print the backlog instead")
    parser.add_argument("--store", metavar="FILE", help="also save the backlog here, as JSON")
    return _run


def _run(args: Namespace) -> int:
    if not args.render and not args.store:
        return run_checks(["coverage"], coverage_report, args, is_commit_gate=False)

    with progress.shown():
        backlog = bank_of(args).backlog()
    if args.render:
        print_backlog(backlog, args.format == "json", FOLDERS_SHOWN)
        exit_code = EXIT_FINDINGS if args.strict and backlog["files"] else 0
    else:
        exit_code = run_checks(["coverage"], coverage_report, args, is_commit_gate=False)

    # The file is written last, so that the check does not see it.
    if args.store:
        text = json.dumps(backlog, indent=2) + "\n"
        writer_for(project_of(args).registry()).write_output(args.store, text.encode(), BACKLOG)
    return exit_code
