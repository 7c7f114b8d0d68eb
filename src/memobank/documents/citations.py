"""What a document cites: paths, names of code, and the scripts and make targets that it says to run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.documents import markdown
from memobank.documents.markdown import Span

MAX_PATH_LENGTH = 4096  # no system has a longer path

URL_START = re.compile(r"[a-zA-Z][\w+.-]*:|//")
NAME_OR_CALL = re.compile(r"(?P<name>(?!\d)[\w$]+)(?P<call>\(\))?")
NOT_A_PATH = re.compile(r"""[*?{}<>|"=;:]|\(\)|^[.,)] |^\W*$""")
SLASH_COMMAND = re.compile(r"/[\w-]+")  # or a route
LIKE_A_PATH = re.compile(r"[/.]|^[A-Z][a-z]+file$")  # the second is for `Makefile` and its like

IMPORTING_FILES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
IMPORT = re.compile(r"(?<!\S)@([\w.][\w./-]*+)")

# A place in a file: `#anchor`, `::test_name` or `:12:4-20`. The pattern is written backwards and matched
# on reversed text, because searching for a pattern that ends in `$` takes quadratic time.
PLACE_IN_FILE_REVERSED = re.compile(r"[\w.$-]*#|[\w:.]+::|(\d+-)?(\d+:)+")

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


class Citation(NamedTuple):
    line: int
    text: str
    targets: tuple[str, ...]  # where a cited path may lie, the likeliest first; empty for a name
    form: Literal["code", "link", "import"] = "code"
    is_of_another_site: bool = False  # as in [`a.py`](https://example.com/a.py)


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


def citations(spans: Iterable[Span], document: str, bases: Sequence[str], top: str) -> list[Citation]:
    """Find the citations among a document's code spans and links.

    A path in a code span may start at any of `bases`. A link starts at the document's folder, or at `top`
    if it has a leading slash.
    """
    found = []
    for span in spans:
        if len(span.text) > MAX_PATH_LENGTH:
            continue
        if span.is_link:
            citation = _cited_by_link(span, document, top)
        else:
            citation = _cited_by_code(span, bases)
        if citation and URL_START.match(span.inside_link):
            citation = citation._replace(is_of_another_site=True)
        if citation:
            found.append(citation)
    return list(dict.fromkeys(found))


def may_import(document: str) -> bool:
    """Whether an agent loads this file by its name, and reads `@path` in it as an order to load that path."""
    if paths.name(document) in IMPORTING_FILES:
        return True
    return paths.extension(document) == "mdc" or "/.claude/rules/" in document


def imports(lines: Iterable[tuple[int, str]], document: str, bases: Sequence[str]) -> list[Citation]:
    """Find the `@path` imports in numbered lines. They start at the document's folder."""
    starts = [paths.parent(document)]
    if paths.extension(document) == "mdc":
        starts = [*bases, *starts]  # Cursor starts at the project

    found = []
    for number, line in lines:
        if "@" not in line:
            continue
        for written in IMPORT.findall(outside_code(line)):
            path = written.rstrip(".")
            if LIKE_A_PATH.search(path) and len(path) <= MAX_PATH_LENGTH:
                targets = [paths.join(start, path) for start in starts]
                found.append(Citation(number, path, tuple(dict.fromkeys(targets)), "import"))
    return list(dict.fromkeys(found))


def outside_code(line: str) -> str:
    """Shrink each code span of a line to one backtick."""
    return "`".join(line.split("`")[::2])


def _cited_by_link(span: Span, document: str, top: str) -> Citation | None:
    if URL_START.match(span.text):
        return None

    path = span.text.partition("#")[0].partition("?")[0]
    if "%" in path:
        from urllib.parse import unquote  # slow to import

        path = unquote(path)
    if not path or "\0" in path:
        return None

    start = top if path.startswith("/") else paths.parent(document)
    return Citation(span.line, path, (paths.join(start, path),), "link")


def _cited_by_code(span: Span, bases: Sequence[str]) -> Citation | None:
    cited, targets = _path_or_name(span.text.strip(), tuple(bases))
    return Citation(span.line, cited, targets) if cited else None


@lru_cache(maxsize=4096)  # documents cite the same few things again and again
def _path_or_name(text: str, bases: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    path = _without_place(text).replace("\\", "/").removesuffix("**")
    if LIKE_A_PATH.search(path) and not NOT_A_PATH.search(path) and not SLASH_COMMAND.fullmatch(path):
        return path, tuple(dict.fromkeys(paths.join(base, path) for base in bases))
    return _name_of_code(text), ()


def _without_place(text: str) -> str:
    if ":" not in text and "#" not in text:
        return text
    place = PLACE_IN_FILE_REVERSED.match(text[::-1])
    if not place:
        return text
    return text[: -place.end()]


def _name_of_code(text: str) -> str:
    """Give the name in `check()`, `check_token` or `checkToken`. A plain word gives nothing."""
    found = NAME_OR_CALL.fullmatch(text)
    if not found:
        return ""

    name = found["name"]
    if not name.strip("_$"):
        return ""
    has_inner_capital = name != name.upper() and name[1:] != name[1:].lower()
    if found["call"] or "_" in name or has_inner_capital:
        return name
    return ""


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
