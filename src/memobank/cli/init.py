"""`memobank init`"""

import os
from argparse import ArgumentParser, Namespace
from typing import Any

from memobank.bank import Bank
from memobank.base import paths, progress
from memobank.base.errors import MemobankError
from memobank.base.text import one_line
from memobank.cli.backlog import backlog_lines
from memobank.cli.options import Command, distinct_names, name_and_path
from memobank.cli.output import say, say_lines
from memobank.cli.unused_options import add_unused_option, warn_if_given
from memobank.documents.registry import REGISTRY_NAME, find_registry, registry_file
from memobank.documents.writing import writer_for
from memobank.setup.init import init_project, registry_to_set_up

BACKLOG_FOLDERS_SHOWN = 5


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("--target", "--root", metavar="DIR", help="the project's folder; created if missing")
    parser.add_argument("--registry", "--federation", metavar="FILE", help="the registry to use or to create")
    parser.add_argument("--island", metavar="NAME", help="the project's name (default: the folder's)")
    parser.add_argument(
        "--slice",
        action="append",
        default=[],
        type=name_and_path,
        metavar="NAME=ROOT",
        help="a folder with docs of its own; repeatable (default: umbrella=.)",
    )
    parser.add_argument(
        "--source-glob",
        action="append",
        default=[],
        metavar="GLOB",
        help="the files that need a spec; repeatable",
    )
    parser.add_argument("--no-hook", action="store_true", help="do not install the git hook")
    parser.add_argument("--force", action="store_true", help="renew memobank's own templates")
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and write nothing")
    add_unused_option(parser, "--engine")
    return _run


def _run(args: Namespace) -> None:
    warn_if_given("--engine", args.engine, "the project runs the memobank on your PATH")
    settings = _registry_settings(args)
    registry = registry_to_set_up(_registry_path(args.target, args.registry), settings)
    writer = writer_for(registry, dry_run=args.dry_run)
    try:
        init_project(writer, registry, settings, git_hook=not args.no_hook, renew=args.force)
    finally:
        say(*writer.log)  # after an error too, so that the user knows what was written

    if not writer.changed and not writer.left_a_file_alone:
        say("Nothing to change: this project is set up.")
    if not args.dry_run:
        with progress.shown():
            backlog = Bank(registry=registry.file).backlog()
        say_lines("", *backlog_lines(backlog, BACKLOG_FOLDERS_SHOWN))


def _registry_settings(args: Namespace) -> dict[str, Any]:
    """The keys of the registry that the options ask for."""
    settings: dict[str, Any] = {}
    if args.island:
        settings["island"] = args.island
    if args.slice:
        roots = distinct_names(args.slice)
        settings["slices"] = [{"name": name, "root": root} for name, root in roots.items()]
    if args.source_glob:
        settings["source_globs"] = args.source_glob
    return settings


def _registry_path(target: str | None, registry: str | None) -> str:
    """Where the registry is or will be: as named, in the target, or in the project that we are in."""
    if target and os.path.exists(target) and not os.path.isdir(target):
        raise MemobankError(f"{one_line(target)} is a file; give a folder as --target")

    if registry:
        return registry_file(registry)
    root = paths.real(target) if target else find_registry(paths.real(".")).root
    return f"{root}/{REGISTRY_NAME}"
