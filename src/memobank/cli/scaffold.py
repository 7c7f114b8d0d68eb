"""`init` and `new`."""

from argparse import ArgumentParser, Namespace

from memobank.authoring.files import Writer
from memobank.authoring.init import init_project
from memobank.authoring.new import TEMPLATE_KINDS, new_document
from memobank.bank import Bank
from memobank.cli.findings_text import backlog_text
from memobank.cli.options import Command, add_location, distinct_names, name_and_path, project_of
from memobank.cli.output import say
from memobank.support import paths, progress


def define_init(parser: ArgumentParser) -> Command:
    parser.add_argument("--target", "--root", metavar="DIR", help="the project's folder; created if missing")
    parser.add_argument("--registry", "--federation", metavar="FILE", help="the registry to use or to create")
    parser.add_argument("--island", metavar="NAME", help="the project's name (default: the folder's)")
    parser.add_argument(
        "--slice", action="append", default=[], type=name_and_path, metavar="NAME=ROOT",
        help="a folder with docs of its own; repeatable (default: umbrella=.)",
    )  # fmt: skip
    parser.add_argument(
        "--source-glob", action="append", default=[], metavar="GLOB", help="what wants a spec; repeatable"
    )
    parser.add_argument("--no-hook", action="store_true", help="do not install the git hook")
    parser.add_argument("--force", action="store_true", help="renew memobank's own templates")
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and write nothing")
    return _init


def define_new(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID", help="its name, which is made kebab-case")
    parser.add_argument("--kind", choices=TEMPLATE_KINDS, default="spec")
    parser.add_argument(
        "--applies-to", action="append", default=[], metavar="GLOB", help="from the slice's root; repeatable"
    )
    parser.add_argument(
        "--slice", metavar="NAME", help="the slice that owns it (default: the one you are in)"
    )
    add_location(parser)
    return _new


def _init(args: Namespace) -> None:
    writer = Writer(dry_run=args.dry_run)
    wanted = {
        "island": args.island,
        "slices": [{"name": name, "root": root} for name, root in distinct_names(args.slice).items()],
        "source_globs": args.source_glob,
    }
    settings = {key: value for key, value in wanted.items() if value}
    try:
        island = init_project(
            writer, args.target, args.registry, settings, hook=not args.no_hook, force=args.force
        )
    finally:
        say(*writer.log)
    if not writer.changed:
        say("Nothing to change: this project is set up.")
    if not args.dry_run:
        with progress.shown():
            report = Bank(registry=island.registry).backlog()
        say("", *backlog_text(report, 5))


def _new(args: Namespace) -> None:
    path = new_document(project_of(args), args.id, args.kind, args.applies_to, args.slice)
    then = "Fill it in." if args.kind == "archive" else "Fill it in, then set `status: active`."
    say(f"Created {paths.relative(path, paths.real('.'))}. {then}")
