"""`memobank brief`: the evidence for a first spec of some code."""

from argparse import ArgumentParser, Namespace

from memobank.cli.brief_text import brief_lines
from memobank.cli.options import Command, add_json, add_location, folder_in_island, island_of, project_of
from memobank.cli.output import say_json, say_lines
from memobank.queries.brief import brief
from memobank.support import paths, progress


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("globs", nargs="+", metavar="GLOB", help="the code to describe")
    parser.add_argument("--budget", type=int, default=4000, metavar="N", help="tokens of text (default 4000)")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    island = island_of(args)
    base = folder_in_island(island) or island.root
    globs = []
    for glob in args.globs:
        if paths.is_within(glob, island.root):  # it was given as an absolute path
            glob = paths.relative(glob, base)
        globs.append(glob)

    with progress.shown():
        evidence = project_of(args).read(brief, base, globs)
    if args.json:
        say_json(evidence)
    else:
        say_lines(*brief_lines(evidence, args.globs, args.budget))
