"""The commands on the way to a first spec: where one is needed, what it could say, and its draft."""

from argparse import Namespace

from memobank.base import paths, progress
from memobank.base.replies import BacklogFolder, BacklogReport
from memobank.base.text import one_line, plural
from memobank.cli.commands import Option, command
from memobank.cli.options import JSON, add_location, folder_in_project, project_of, registry_of
from memobank.cli.output import say, say_json, say_lines, table, warn
from memobank.drafts import TEMPLATE_KINDS, default_owner, draft

FOLDERS_SHOWN = 10


@command(
    "backlog",
    Option("--limit", type=int, default=FOLDERS_SHOWN, metavar="N", help="folders in the text (default 10)"),
    JSON,
    add_location,
)
def _backlog(args: Namespace) -> None:
    from memobank.audit.backlog import backlog

    with progress.shown():
        report = project_of(args).read(backlog)
    print_backlog(report, args.json, max(args.limit, 0))


def print_backlog(report: BacklogReport, as_json: bool, limit: int) -> None:
    warn(report["notes"])
    if as_json:
        say_json(report)
    else:
        say_lines(*backlog_lines(report, limit))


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


@command(
    "brief",
    Option("globs", nargs="+", metavar="GLOB", help="the code to describe"),
    Option("--budget", type=int, default=4000, metavar="N", help="tokens of text (default 4000)"),
    JSON,
    add_location,
)
def _brief(args: Namespace) -> None:
    from memobank.audit.brief import brief, brief_lines

    registry = registry_of(args)
    base = folder_in_project(registry) or registry.root
    globs = []
    for glob in args.globs:
        if paths.is_absolute(glob) and paths.is_within(paths.ours(glob), registry.root):
            glob = paths.relative(paths.ours(glob), base)
        globs.append(glob)

    with progress.shown():
        evidence = project_of(args).read(brief, base, globs)
    if args.json:
        say_json(evidence)
    else:
        say_lines(*brief_lines(evidence, args.globs, args.budget))


@command(
    "new",
    Option("id", metavar="ID", help="its name, which is made kebab-case"),
    Option("--kind", choices=TEMPLATE_KINDS, default="spec"),
    Option(
        "--applies-to",
        action="append",
        default=[],
        metavar="GLOB",
        help="from the slice's root; repeatable",
    ),
    Option("--slice", metavar="NAME", help="the slice that owns it (default: the one you are in)"),
    add_location,
)
def _new(args: Namespace) -> None:
    from memobank.base.writing import Writer

    working_folder = paths.real(".")
    project = project_of(args)
    registry = project.registry()
    if args.slice:
        owner = registry.slice_named(args.slice)
    else:
        owner = default_owner(registry, working_folder)

    document = project.read(draft, owner, args.id, args.kind, args.applies_to, reach="near")
    Writer(registry.repositories).write(document.path, document.text.encode(), replacing=None)

    shown = one_line(paths.relative(document.path, working_folder))
    if args.kind == "archive":  # an archive has no draft status
        say(f"Created {shown}. Fill it in.")
    else:
        say(f"Created {shown}. Fill it in, then set `status: active`.")
