"""`memobank validate`"""

import json
import os
from argparse import ArgumentParser, Namespace

from memobank.audit.replies import document_index, validation_report
from memobank.audit.report import make_report, validate_with_ids_by_slice
from memobank.base import paths, progress
from memobank.base.text import plural
from memobank.cli.commands import Command
from memobank.cli.findings.command import EXIT_FINDINGS
from memobank.cli.findings.text import finding_line
from memobank.cli.options import add_json, add_location, project_of
from memobank.cli.output import say_json, say_lines
from memobank.cli.output_files import INDEX
from memobank.documents.registry import Registry
from memobank.documents.writing import writer_for


def define(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "folder", nargs="?", metavar="ROOT", help="as --root; for a slice, another may have the same ids"
    )
    parser.add_argument(
        "--index", metavar="FILE", help="on a pass, write the list of documents here, from ROOT"
    )
    parser.add_argument("--quiet", "-q", action="store_true", help="print only errors")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> int:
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
        text = json.dumps(project.read(document_index), indent=2, ensure_ascii=False) + "\n"
        path = os.path.join(paths.real(args.root or report.root), args.index)
        writer_for(project.registry()).write_output(path, text.encode(errors="replace"), INDEX)

    if args.json:
        say_json(validation_report(report))
    elif args.quiet:
        say_lines(*(finding_line(finding, report) for finding in errors))
    else:
        say_lines(*(finding_line(finding, report) for finding in findings))
        say_lines(_totals(report.results["validation"].examined, len(errors), len(findings) - len(errors)))
    return EXIT_FINDINGS if errors else 0


def _is_one_of_several_slices(folder: str, registry: Registry) -> bool:
    roots = [slice_.root for slice_ in registry.slices]
    return len(roots) > 1 and paths.real(folder) in roots


def _totals(documents: int, errors: int, warnings: int) -> str:
    sign = "✗" if errors else "✓"
    return f"{sign} {plural(documents, 'document')}, {plural(errors, 'error')}, {plural(warnings, 'warning')}"
