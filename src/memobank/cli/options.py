"""The options that several commands share, and what their values mean."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.cli.commands import Option
from memobank.cli.output import warn
from memobank.documents.registry import Registry
from memobank.project import Project

DOCUMENT_EXTENSIONS = ("md", "mdc", "txt")
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")

JSON = Option("--json", action="store_true", help="print JSON")
SUBPROJECT = Option("--subproject", metavar="NAME", help="only this slice")
LOG_LEVEL = Option(
    "--log-level", type=str.upper, choices=LOG_LEVELS, default="WARNING", help="for the log on stderr"
)


def add_location(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("where the project is (default: search upward from here)")
    group.add_argument("--root", metavar="DIR", help="start from this folder")
    group.add_argument(
        "--registry", "--federation", metavar="FILE", help="use this registry (.island-slices.json)"
    )


def limit(default: int) -> Option:
    return Option(
        "--limit", type=int, default=default, metavar="N", help=f"at most this many (default {default})"
    )


def unused(name: str) -> Option:
    """An option of memo-bank that does nothing here. Its users' scripts and settings still pass it."""
    return Option(name, metavar="NAME", help="an option of memo-bank; it has no effect here")


def warn_if_given(option: str, value: str | None, reason: str) -> None:
    """Tell the user that an `unused` option can go."""
    if value is not None:
        warn([f"{option} has no effect here, since {reason}; you can remove it"])


def project_folder(args: Namespace) -> str | None:
    """The folder that a server should start from, or None for the working directory.

    A client may start a server anywhere, and may pass `${workspaceFolder}` without filling it in.
    """
    if args.root and not args.root.startswith("${"):
        return str(args.root)
    return os.environ.get("CLAUDE_PROJECT_DIR") or None


def project_of(args: Namespace) -> Project:
    """The project that the options of `add_location` point to."""
    return Project(args.root, args.registry)


def registry_of(args: Namespace) -> Registry:
    return project_of(args).registry()


def folder_in_project(registry: Registry) -> str | None:
    """The working directory, if it lies below the project's root or in one of its slices."""
    here = paths.real(".")
    if here == registry.root:
        return None
    if paths.is_within(here, registry.root) or registry.slice_of(here):
        return here
    return None


def document_name(name: str, args: Namespace) -> str:
    """Turn an argument that names a document into what `Bank.get` takes.

    An id stays as it is, and so does a path from the project's root.
    A path from the working directory becomes absolute.
    """
    if paths.extension(name) not in DOCUMENT_EXTENSIONS or not os.path.isfile(name):
        return name
    from_root = registry_of(args).path(name)
    if os.path.isfile(from_root):
        return name
    return paths.real(paths.ours(name))


def name_and_path(text: str) -> tuple[str, str]:
    """Parse a slice that is written as NAME=PATH. It is meant as the `type` of an option."""
    name, _, path = text.partition("=")
    name = name.strip()
    path = path.strip()
    if not name or not path:
        raise ArgumentTypeError(f"{text!r} is not NAME=PATH, such as api=services/api")
    return name, path


def distinct_names(slices: list[tuple[str, str]]) -> dict[str, str]:
    """Turn the results of `name_and_path` into a mapping, and refuse a repeated name."""
    paths_by_name = dict(slices)
    if len(paths_by_name) < len(slices):
        raise MemobankError("two slices have the same name; rename one")
    return paths_by_name
