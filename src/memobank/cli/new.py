"""`memobank new`"""

from argparse import ArgumentParser, Namespace

from memobank.authoring.files import writer_for
from memobank.authoring.new import TEMPLATE_KINDS, default_owner, draft
from memobank.cli.options import Command, add_location, project_of
from memobank.cli.output import say
from memobank.support import paths
from memobank.support.text import one_line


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
    island = project.island()
    if args.slice:
        owner = island.slice_named(args.slice)
    else:
        owner = default_owner(island, working_folder)

    document = draft(project, owner, args.id, args.kind, args.applies_to)
    writer_for(island).write(document.path, document.text.encode(), replacing=None)

    shown = one_line(paths.relative(document.path, working_folder))
    if args.kind == "archive":  # an archive has no draft status
        say(f"Created {shown}. Fill it in.")
    else:
        say(f"Created {shown}. Fill it in, then set `status: active`.")
