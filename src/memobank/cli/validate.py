"""`memobank validate`"""

import os
from argparse import ArgumentParser, Namespace

from memobank.authoring.doc_index import write_index
from memobank.cli.findings_text import problem_line
from memobank.cli.options import Command, add_json, add_location, bank_of, project_of
from memobank.cli.output import count, say, say_json
from memobank.support import progress


def define_validate(parser: ArgumentParser) -> Command:
    parser.add_argument("folder", nargs="?", metavar="ROOT", help="the same as --root")
    parser.add_argument(
        "--index", metavar="FILE", help="on a pass, write the list of documents here, from ROOT"
    )
    parser.add_argument("--quiet", "-q", action="store_true", help="print only errors")
    add_json(parser)
    add_location(parser)
    return _validate


def _validate(args: Namespace) -> int:
    args.root = args.folder or args.root
    with progress.shown():
        report = bank_of(args).validate()
    errors = [problem for problem in report["problems"] if problem["level"] == "error"]
    if args.index and not errors:
        project = project_of(args)
        write_index(project, os.path.join(args.root or project.island().root, args.index))
    if args.json:
        say_json(report)
    elif args.quiet:
        say(*map(problem_line, errors))
    else:
        warnings = len(report["problems"]) - len(errors)
        totals = ", ".join(
            map(count, (report["documents"], len(errors), warnings), ("document", "error", "warning"))
        )
        say(*map(problem_line, report["problems"]), f"{'✗' if errors else '✓'} {totals}")
    return 1 if errors else 0
