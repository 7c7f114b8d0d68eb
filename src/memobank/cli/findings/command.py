"""What `check`, `coverage` and `drift` share: their options, and printing a report."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from memobank.audit.report import FAILURE_KINDS, fails, make_report
from memobank.base import cold_work, progress
from memobank.base.changes import MODES, StagedIn
from memobank.base.findings import Report
from memobank.cli.findings.topics import failure_kinds
from memobank.cli.options import add_location, project_of
from memobank.cli.output import say, say_json, say_lines

if TYPE_CHECKING:
    pass

FORMATS = ("text", "json", "github", "sarif", "markdown")
EXIT_FINDINGS = 1


def add_check_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--mode",
        choices=MODES,
        default="all",
        help="the whole working tree (default), this commit, or this branch",
    )
    parser.add_argument("--base", metavar="REF", help="with --mode ci: what the branch started from")
    parser.add_argument("--strict", action="store_true", help="exit 1 on any finding or validation error")
    parser.add_argument(
        "--fail-on",
        action="extend",
        default=[],
        type=failure_kinds,
        metavar="KIND[,KIND]",
        help=f"exit 1 on these: {', '.join(FAILURE_KINDS)}",
    )
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument(
        "--json", action="store_const", dest="format", const="json", help="short for --format json"
    )
    parser.add_argument("--verbose", "-v", action="store_true", help="list every finding in the text")
    add_location(parser)


def run_checks(
    names: Sequence[str], as_json: Callable[[Report], object], args: Namespace, *, is_commit_gate: bool
) -> int:
    """Run some checks, print their report in the format that was asked for, and give the exit code.

    The command that the git hook runs `is_commit_gate`: it judges one repository's commit, and is brief.
    """
    staged_in: StagedIn = "this repository" if is_commit_gate else "every repository"
    verbose = args.strict or args.verbose
    is_git_hook = is_commit_gate and _mode(args) == "staged" and args.format == "text" and not verbose
    if is_git_hook and "rule-change" not in args.fail_on:
        # Changes to rules are listed for reviewers. The author already knows them.
        names = [name for name in names if name != "rule_changes"]
    with progress.shown(), cold_work.forking_allowed():
        report = project_of(args).read(make_report, names, _mode(args), args.base, staged_in)

    if args.format == "text":
        from memobank.cli.findings import text

        say_lines(*text.report_lines(report, verbose, is_git_hook, args.fail_on))
    elif args.format == "json":
        say_json(as_json(report))
    elif args.format == "sarif":
        from memobank.cli.findings import sarif

        say_json(sarif.sarif_log(report))
    elif args.format == "github":
        from memobank.cli.findings import github

        say(*github.commands(report))
    else:
        from memobank.cli.findings import markdown

        say(markdown.render(report))
    return EXIT_FINDINGS if fails(report, args.strict, args.fail_on) else 0


def _mode(args: Namespace) -> str:
    """Nothing is staged when the pre-commit framework checks a range of commits, so judge that range."""
    if args.mode == "staged" and os.environ.get("PRE_COMMIT_FROM_REF"):
        return "ci"
    return str(args.mode)
