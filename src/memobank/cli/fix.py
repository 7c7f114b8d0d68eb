"""`memobank fix`"""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.cli.commands import Command
from memobank.cli.options import add_location, project_of
from memobank.cli.output import say, say_lines, warn
from memobank.documents.writing import writer_for
from memobank.drift.fix import find_fixes, fixed_document


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("--dry-run", action="store_true", help="say what would change; write nothing")
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    project = project_of(args)
    registry = project.registry()
    with progress.shown():
        fixes = project.read(find_fixes)

    writer = writer_for(registry, dry_run=args.dry_run)
    verb = "would change" if args.dry_run else "changed"
    unfixed = []
    for document in fixes.documents:
        name = registry.shown(document.path)
        fixed = fixed_document(document)
        if fixed.done:
            writer.write(document.path, fixed.data, replacing=document.data)
        for rewrite in fixed.done:
            say_lines(f"{name}:{rewrite.line}: {verb} `{rewrite.old}` to `{rewrite.new}`")
        for rewrite in fixed.failed:
            unfixed.append(f"  {name}:{rewrite.line}: change `{rewrite.old}` to `{rewrite.new}` by hand")
        unfixed += [f"  {name}: {detail.message}" for detail in document.unfixed]

    if unfixed:
        say_lines("Could not fix:", *unfixed)
    if not fixes.documents:
        say("Found nothing to fix.")
    warn(fixes.notes)
