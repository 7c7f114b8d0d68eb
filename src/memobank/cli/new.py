"""`memobank new`"""

from argparse import ArgumentParser, Namespace

from memobank.base import paths
from memobank.base.text import one_line
from memobank.cli.options import Command, add_location, project_of
from memobank.cli.output import say
from memobank.documents.writing import writer_for
from memobank.drafts import TEMPLATE_KINDS, default_owner, draft


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID", help="its name, which is made kebab-case")
    parser.add_argument("--kind", choices=TEMPLATE_KINDS, default="spec")
    parser.add_argument(
        "--applies-to",
        action="append",
        default=[],
        metavar="GLOB",
        help="from the slice's root; repeatable",
    )
    parser.add_argument(
        "--slice", metavar="NAME", help="the slice that owns it (default: the one you are in)"
    )
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    working_folder = paths.real(".")
    project = project_of(args)
    registry = project.registry()
    if args.slice:
        owner = registry.slice_named(args.slice)
    else:
        owner = default_owner(registry, working_folder)

    document = project.read(draft, owner, args.id, args.kind, args.applies_to, reach="near")
    writer_for(registry).write(document.path, document.text.encode(), replacing=None)

    shown = one_line(paths.relative(document.path, working_folder))
    if args.kind == "archive":  # an archive has no draft status
        say(f"Created {shown}. Fill it in.")
    else:
        say(f"Created {shown}. Fill it in, then set `status: active`.")
