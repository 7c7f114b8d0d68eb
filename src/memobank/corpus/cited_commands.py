"""The package scripts and make targets that a document tells its reader to run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memobank.corpus import markdown
from memobank.support import paths

PACKAGE_FILES = ("package.json",)
MAKE_FILES = ("GNUmakefile", "makefile", "Makefile")

RUNNER = r"(?:npm|pnpm|yarn|bun) run(?:-script)?|npm(?= test\b)|pnpm|yarn|make"
COMMAND = rf"(?:\$ )?(?:\w++=\S*+ )*+({RUNNER}) (\w[\w:./-]*+)(?!\S)"
BETWEEN_COMMANDS = r"&&|[|;]"

# These run without a script, even where one has the same name.
OWN_COMMANDS = (
    "add audit bin cache ci config create dedupe deploy dlx exec info init install link list outdated pack"
    " patch prune publish rebuild remove run setup store uninstall update upgrade version why workspace"
)


class Command(NamedTuple):
    runner: str  # such as `npm run`, `pnpm` or `make`
    name: str

    @property
    def text(self) -> str:
        return f"{self.runner} {self.name}"

    @property
    def may_be_a_program(self) -> bool:
        """`pnpm eslint` runs the installed program if there is no such script."""
        return self.runner in ("pnpm", "yarn")

    def can_be_defined_in(self, path: str) -> bool:
        if self.runner == "make":
            return paths.name(path) in MAKE_FILES or path.endswith(".mk")
        return paths.name(path) in PACKAGE_FILES


def is_manifest(path: str) -> bool:
    """Whether a file of this name defines scripts or targets."""
    return paths.name(path) in PACKAGE_FILES + MAKE_FILES


def possible_manifests(body: str, bases: Sequence[str], top: str) -> list[str]:
    """List the files that may define the commands in a body: in each of `bases`, and above it up to `top`."""
    names: list[str] = []
    if "npm " in body or "yarn " in body or "bun run" in body:
        names += PACKAGE_FILES
    if "make " in body and re.search(r"(?m)(?:^[ \t>]*+|`|[$&;|] |=\w*+ )make \w", body):
        names += MAKE_FILES

    manifests = []
    for base in reversed(bases):
        for folder in paths.lineage(base):
            if paths.is_within(folder, top):
                manifests += [f"{folder}/{name}" for name in names]
    return manifests


def cited_commands(body: str, first_line: int) -> list[tuple[int, Command]]:
    """Find the commands in code spans and shell blocks, each with its line."""
    lines = list(markdown.shell_lines(body, first_line))
    for span in markdown.spans(body, first_line):
        if not span.is_link and "//" not in span.inside_link:
            lines.append((span.line, span.text))

    found = []
    for number, line in lines:
        found += [(number, command) for command in commands_in(line)]
    return sorted(set(found))


def commands_in(line: str) -> Iterator[Command]:
    without_comment = line.partition("#")[0]
    for part in re.split(BETWEEN_COMMANDS, without_comment):
        found = re.match(COMMAND, " ".join(part.split()))
        if not found:
            continue
        command = Command(found[1], found[2])
        if not (command.may_be_a_program and command.name in OWN_COMMANDS.split()):
            yield command
