"""The paths and code-like names that a document cites."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memobank.corpus.markdown import Span
from memobank.support import paths

IDENTIFIER = re.compile(r"((?!\d)[\w$]+)(\(\))?")
LOCATION_SUFFIX = re.compile(r"(#[\w.$-]*|::[\w:.]+|(:\d+)+(-\d+)?)$")


class Citation(NamedTuple):
    line: int
    text: str
    targets: tuple[str, ...]  # where a cited path may lie, likeliest first; empty for a name


def citations(spans: Iterable[Span], document: str, bases: Sequence[str], top: str) -> list[Citation]:
    """Code spans start at each of `bases`; links at the document, or at `top` with a leading slash."""
    found = []
    for line, text, is_link in spans:
        if is_link:
            if path := _link_path(text):
                start = top if path.startswith("/") else paths.parent(document)
                found.append(Citation(line, path, (paths.join(start, path),)))
        elif path := _span_path(text):
            found.append(Citation(line, path, tuple(dict.fromkeys(paths.join(base, path) for base in bases))))
        elif name := _code_name(text):
            found.append(Citation(line, name, ()))
    return list(dict.fromkeys(found))


def _link_path(target: str) -> str:
    if re.match(r"[a-zA-Z][\w+.-]*:|//", target):
        return ""
    path = re.split(r"[#?]", target)[0]
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return "" if "\0" in path else path


def _span_path(text: str) -> str:
    path = LOCATION_SUFFIX.sub("", text.strip()).replace("\\", "/").removesuffix("**")
    if re.search(r"[*?{}<>|\"=;:]|\(\)|^[.,)] |^\W*$", path):
        return ""
    return path if re.search(r"[/.]|^[A-Z][a-z]+file$", path) else ""


def _code_name(text: str) -> str:
    found = IDENTIFIER.fullmatch(text.strip())
    if not found or not (name := found[1]).strip("_$"):
        return ""
    has_inner_capital = name != name.upper() and name[1:] != name[1:].lower()
    return name if found[2] or "_" in name or has_inner_capital else ""
