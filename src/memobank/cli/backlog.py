"""`memobank backlog`"""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.base.replies import BacklogFolder, BacklogReport
from memobank.base.text import one_line, plural
from memobank.cli.commands import Command
from memobank.cli.options import add_json, add_location
from memobank.cli.output import say_json, say_lines, table, warn
from memobank.cli.replies import bank_of

FOLDERS_SHOWN = 10


def define(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "--limit", type=int, default=FOLDERS_SHOWN, metavar="N", help="folders in the text (default 10)"
    )
    add_json(parser)
    add_location(parser)
    return _run


def print_backlog(report: BacklogReport, as_json: bool, limit: int) -> None:
    warn(report["notes"])
    if as_json:
        say_json(report)
    else:
        say_lines(*backlog_lines(report, limit))


def _run(args: Namespace) -> None:
    with progress.shown():
        report = bank_of(args).backlog()
    print_backlog(report, args.json, max(args.limit, 0))


def backlog_lines(report: BacklogReport, limit: int) -> list[str]:
    if not report["files"]:
        return ["✓ no source file is waiting for a spec"]

    folders = report["folders"][:limit]
    rows = [(each["glob"], plural(each["edits"], "edit"), plural(each["files"], "file")) for each in folders]
    lines = [f"No spec covers {plural(len(report['files']), 'source file')}. These folders most need one:"]
    for row, folder in zip(table(rows, indent="  "), folders, strict=True):
        lines += [row, f"      {_next_step(folder)}"]

    hidden = len(report["folders"]) - len(folders)
    if hidden:
        lines.append(f"  ... and {plural(hidden, 'more folder')}: memobank backlog --json")
    return lines


def _next_step(folder: BacklogFolder) -> str:
    if "draft" in folder:
        return f"a draft exists: finish {one_line(folder['draft'])}, and set `status: active`"
    return folder["command"]
