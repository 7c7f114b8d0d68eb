"""`memobank check`, and the commands that run one part of it. The judging is in audit/report.py."""

import json
import os
from argparse import ArgumentTypeError, Namespace
from collections.abc import Sequence

from memobank.audit.coverage import without_files_that_never_had_a_spec
from memobank.audit.report import (
    ALL_PARTS,
    FAILURE_KINDS,
    failing_kinds,
    make_report,
    validate_with_ids_by_slice,
)
from memobank.base import cold_work, paths, progress
from memobank.base.errors import suggest
from memobank.base.findings import MODES, Report
from memobank.base.text import plural
from memobank.cli.commands import Option, command
from memobank.cli.findings_text import finding_line, report_lines
from memobank.cli.options import JSON, add_location, project_of, registry_of
from memobank.cli.output import EXIT_FINDINGS, say, say_json, say_lines
from memobank.documents.registry import Registry
from memobank.project import Project
from memobank.scope import StagedIn

FORMATS = ("text", "json", "github", "gitlab", "sarif", "markdown")


def _failure_kinds(written: str) -> list[str]:
    """Read the value of `--fail-on`."""
    kinds = [kind.strip() for kind in written.split(",")]
    for kind in kinds:
        if kind not in FAILURE_KINDS:
            raise ArgumentTypeError(f"unknown kind {kind!r}; {suggest(kind, FAILURE_KINDS)}")
    return kinds


CHECK_OPTIONS = (
    Option(
        "--mode",
        choices=MODES,
        default="all",
        help="the whole working tree (default), this commit, or this branch",
    ),
    Option("--base", metavar="REF", help="with --mode ci: what the branch started from"),
    Option("--strict", action="store_true", help="exit 1 on any finding or validation error"),
    Option(
        "--fail-on",
        action="extend",
        default=[],
        type=_failure_kinds,
        metavar="KIND[,KIND]",
        help=f"exit 1 on these: {', '.join(FAILURE_KINDS)}",
    ),
    Option("--format", choices=FORMATS, default="text"),
    Option("--json", action="store_const", dest="format", const="json", help="short for --format json"),
    Option("--verbose", "-v", action="store_true", help="list every finding in the text"),
    add_location,
)


@command("check", *CHECK_OPTIONS)
def _check(args: Namespace) -> int:
    """The git hook runs this with `--mode staged`. Then it judges one repository, and says little."""
    is_git_hook = _mode(args) == "staged" and args.format == "text" and not _is_verbose(args)
    parts = list(ALL_PARTS)
    if is_git_hook and "rule-change" not in args.fail_on:
        parts.remove("rule_changes")  # they are for reviewers; the author already knows them

    report = _make_report(parts, args, staged_in="this repository", in_brief=is_git_hook and not args.fail_on)
    remark = ""
    if args.format != "json" and not _is_verbose(args) and "uncovered" not in args.fail_on:
        report, remark = without_files_that_never_had_a_spec(report)
    return _print_report(report, args, is_git_hook, remark)


@command(
    "validate",
    Option("folder", nargs="?", metavar="ROOT", help="as --root; for a slice, another may have the same ids"),
    Option("--index", metavar="FILE", help="on a pass, write the list of documents here, from ROOT"),
    Option("--quiet", "-q", action="store_true", help="print only errors"),
    JSON,
    add_location,
)
def _validate(args: Namespace) -> int:
    args.root = args.folder or args.root
    project = project_of(args)
    with progress.shown():
        if args.folder and _is_one_of_several_slices(args.folder, project.registry()):
            report = project.read(validate_with_ids_by_slice)
        else:
            report = project.read(make_report, ["validation"])
    findings = report.findings()
    errors = [finding for finding in findings if finding.level == "error"]

    if args.index and not errors:
        _write_index(project, paths.ours(args.index, paths.our_folder(args.root or report.root)))

    if args.json:
        from memobank.audit.replies import validation_report

        say_json(validation_report(report))
    elif args.quiet:
        say_lines(*(finding_line(finding, report) for finding in errors))
    else:
        say_lines(*(finding_line(finding, report) for finding in findings))
        say_lines(_totals(report.results["validation"].examined, len(errors), len(findings) - len(errors)))
    return EXIT_FINDINGS if errors else 0


def _write_index(project: Project, path: str) -> None:
    from memobank.audit.replies import document_index
    from memobank.base.writing import Writer
    from memobank.cli.output_files import INDEX

    text = json.dumps(project.read(document_index), indent=2, ensure_ascii=False) + "\n"
    Writer(project.registry().repositories).write_output(path, text.encode(errors="replace"), INDEX)


def _is_one_of_several_slices(folder: str, registry: Registry) -> bool:
    roots = [slice_.root for slice_ in registry.slices]
    return len(roots) > 1 and paths.our_folder(folder) in roots


def _totals(documents: int, errors: int, warnings: int) -> str:
    sign = "✗" if errors else "✓"
    return f"{sign} {plural(documents, 'document')}, {plural(errors, 'error')}, {plural(warnings, 'warning')}"


@command(
    "coverage",
    *CHECK_OPTIONS,
    Option("--render", action="store_true", help="print the backlog instead"),
    Option("--store", metavar="FILE", help="also save the backlog here, as JSON"),
)
def _coverage(args: Namespace) -> int:
    if not args.render and not args.store:
        return _print_report(_make_report(["coverage"], args), args)

    from memobank.audit.backlog import backlog
    from memobank.base.writing import Writer
    from memobank.cli.drafting import FOLDERS_SHOWN, print_backlog
    from memobank.cli.output_files import BACKLOG

    with progress.shown():
        wanted = project_of(args).read(backlog)
    if args.render:
        print_backlog(wanted, args.format == "json", FOLDERS_SHOWN)
        exit_code = EXIT_FINDINGS if args.strict and wanted["files"] else 0
    else:
        exit_code = _print_report(_make_report(["coverage"], args), args)

    # The file is written last, so that it is not among the files that are judged.
    if args.store:
        text = json.dumps(wanted, indent=2) + "\n"
        Writer(registry_of(args).repositories).write_output(args.store, text.encode(), BACKLOG)
    return exit_code


@command("drift", *CHECK_OPTIONS)
def _drift(args: Namespace) -> int:
    return _print_report(_make_report(["drift"], args), args)


def _make_report(
    parts: Sequence[str], args: Namespace, staged_in: StagedIn = "every repository", in_brief: bool = False
) -> Report:
    with progress.shown(), cold_work.forking_allowed():
        return project_of(args).read(make_report, parts, _mode(args), args.base, staged_in, in_brief)


def _print_report(report: Report, args: Namespace, is_git_hook: bool = False, remark: str = "") -> int:
    """Print a report in the format that was asked for, and give the exit code."""
    failing = failing_kinds(report, args.strict, args.fail_on)
    if args.format == "text":
        say_lines(*report_lines(report, _is_verbose(args), is_git_hook, args.fail_on))
        if remark and not is_git_hook:
            say_lines(f"· {remark}")
        if failing:
            options = {"--strict": args.strict, "--fail-on": args.fail_on}
            say_lines(f"✗ This fails on: {', '.join(failing)} ({', '.join(filter(options.get, options))})")
    elif args.format == "json":
        say_json(_as_json(report))
    else:
        from memobank.cli import findings_ci

        if args.format == "sarif":
            say_json(findings_ci.sarif_log(report))
        elif args.format == "gitlab":
            say_json(findings_ci.code_quality_report(report))
        elif args.format == "github":
            say(*findings_ci.github_commands(report))
        else:
            say(findings_ci.markdown_summary(report, remark))
    return EXIT_FINDINGS if failing else 0


def _as_json(report: Report) -> object:
    from memobank.audit import replies

    if list(report.results) == ["coverage"]:
        return replies.coverage_report(report)
    if list(report.results) == ["drift"]:
        return replies.drift_report(report)
    return replies.check_report(report)


def _is_verbose(args: Namespace) -> bool:
    return bool(args.strict or args.verbose)


def _mode(args: Namespace) -> str:
    """Nothing is staged when the pre-commit framework checks a range of commits, so judge that range."""
    if args.mode == "staged" and os.environ.get("PRE_COMMIT_FROM_REF"):
        return "ci"
    return str(args.mode)
