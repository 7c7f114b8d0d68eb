"""The options that commands share."""

import argparse
import os
import re
from collections.abc import Callable
from typing import NoReturn

from memobank.bank import Bank
from memobank.project import Project
from memobank.support import paths
from memobank.support.errors import MemobankError, nearest

Command = Callable[[argparse.Namespace], int | None]


class Parser(argparse.ArgumentParser):
    def __init__(self, program: str, summary: str) -> None:
        super().__init__(
            program,
            description=f"{summary[0].upper()}{summary[1:]}.",
            allow_abbrev=False,  # a later option could make an abbreviation ambiguous
            # Asking the terminal for its width imports `shutil` on every run.
            formatter_class=lambda prog: argparse.HelpFormatter(prog, max_help_position=32, width=100),
        )

    def error(self, message: str) -> NoReturn:
        wrong = re.search(r"unrecognized arguments:.*?(--[\w-]+)", message)
        meant = wrong and nearest(wrong[1], self._option_string_actions)
        raise MemobankError(
            f"{message}; {f'did you mean {meant}?' if meant else f'see `{self.prog} --help`'}"
        )


def add_location(parser: argparse.ArgumentParser) -> None:
    place = parser.add_argument_group("where the project is (default: search upward from here)")
    place.add_argument("--root", metavar="DIR", help="start from this folder")
    place.add_argument("--registry", "--federation", metavar="FILE", help="use this .island-slices.json")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def bank_of(args: argparse.Namespace) -> Bank:
    return Bank(args.root, registry=args.registry)


def project_of(args: argparse.Namespace) -> Project:
    return Project.at(args.root, args.registry)


def from_here(path: str, args: argparse.Namespace) -> str:
    """A relative path starts at the working directory, when that is inside the island."""
    island, here = project_of(args).island(), paths.real(".")
    is_inside = here != island.root and (paths.is_within(here, island.root) or island.slice_of(here))
    return os.path.join(here, path.replace("\\", "/")) if is_inside and path.strip() else path


def document_name(name: str, args: argparse.Namespace) -> str:
    """An id as it is; a path from the working directory, unless it means a file from the island's root."""
    is_from_here = os.path.isfile(name) and not os.path.isfile(project_of(args).island().path(name))
    return paths.real(name) if is_from_here and paths.extension(name) in ("md", "mdc", "txt") else name


def name_and_path(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    if not name.strip() or not path.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=PATH, such as api=services/api")
    return name.strip(), path.strip()


def distinct_names(pairs: list[tuple[str, str]]) -> dict[str, str]:
    if len(found := dict(pairs)) < len(pairs):
        raise MemobankError("two slices have the same name; rename one")
    return found
