"""`memobank brief`: the evidence for a first spec of some code."""

from argparse import ArgumentParser, Namespace

from memobank.audit.brief import brief, brief_lines
from memobank.base import paths, progress
from memobank.cli.options import Command, add_json, add_location, folder_in_project, project_of, registry_of
from memobank.cli.output import say_json, say_lines


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("globs", nargs="+", metavar="GLOB", help="the code to describe")
    parser.add_argument("--budget", type=int, default=4000, metavar="N", help="tokens of text (default 4000)")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    registry = registry_of(args)
    base = folder_in_project(registry) or registry.root
    globs = []
    for glob in args.globs:
        if paths.is_within(glob, registry.root):  # it was given as an absolute path
            glob = paths.relative(glob, base)
        globs.append(glob)

    with progress.shown():
        evidence = project_of(args).read(brief, base, globs)
    if args.json:
        say_json(evidence)
    else:
        say_lines(*brief_lines(evidence, args.globs, args.budget))
