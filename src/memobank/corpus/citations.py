"""The paths and the names of code that a document cites."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from memobank.corpus.markdown import Span
from memobank.support import paths

MAX_PATH_LENGTH = 4096  # no system has a longer path

URL_START = re.compile(r"[a-zA-Z][\w+.-]*:|//")
NAME_OR_CALL = re.compile(r"(?P<name>(?!\d)[\w$]+)(?P<call>\(\))?")
NOT_A_PATH = re.compile(r"""[*?{}<>|"=;:]|\(\)|^[.,)] |^\W*$""")
LIKE_A_PATH = re.compile(r"[/.]|^[A-Z][a-z]+file$")  # the second is for `Makefile` and its like

IMPORTING_FILES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
IMPORT = re.compile(r"(?<!\S)@([\w.][\w./-]*+)")

# A place in a file: `#anchor`, `::test_name` or `:12:4-20`. The pattern is written backwards and matched
# on reversed text, because searching for a pattern that ends in `$` takes quadratic time.
PLACE_IN_FILE_REVERSED = re.compile(r"[\w.$-]*#|[\w:.]+::|(\d+-)?(\d+:)+")


class Citation(NamedTuple):
    line: int
    text: str
    targets: tuple[str, ...]  # where a cited path may lie, the likeliest first; empty for a name
    form: Literal["code", "link", "import"] = "code"
    is_of_another_site: bool = False  # it is the text of a link to one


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
        outside_code = "`".join(line.split("`")[::2])
        for written in IMPORT.findall(outside_code):
            path = written.rstrip(".")
            if LIKE_A_PATH.search(path) and len(path) <= MAX_PATH_LENGTH:
                targets = [paths.join(start, path) for start in starts]
                found.append(Citation(number, path, tuple(dict.fromkeys(targets)), "import"))
    return list(dict.fromkeys(found))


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
    text = span.text.strip()
    path = _without_place(text).replace("\\", "/").removesuffix("**")
    if LIKE_A_PATH.search(path) and not NOT_A_PATH.search(path):
        targets = [paths.join(base, path) for base in bases]
        return Citation(span.line, path, tuple(dict.fromkeys(targets)))

    name = _name_of_code(text)
    if name:
        return Citation(span.line, name, ())
    return None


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
