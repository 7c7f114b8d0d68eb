"""The YAML header of a Markdown file, read as its author meant it."""

import re
from typing import Any, NamedTuple

from memobank.corpus.yaml_text import Bare, Table, YamlSyntaxError, as_text, as_typed, parse_yaml
from memobank.support.errors import MemobankError
from memobank.support.globs import split_commas

MAX_HEADER_BYTES = 64 * 1024

GLOB_KEYS = frozenset({"applies_to", "globs", "paths", "applyTo", "fileMatchPattern"})
HANDLE_KEYS = ("related", "supersedes", "superseded_by", "produced")
LIST_KEYS = GLOB_KEYS | {"tags", "aliases", *HANDLE_KEYS}
TEXT_KEYS = frozenset(
    {"id", "kind", "title", "status", "last_reviewed", "valid_until", "subproject", "feature", "date"}
)

OPENING = re.compile(r"\s*-{3,}[ \t]*\n")
CLOSING = re.compile(r"^(?:-{3,}|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
KEY_LINE = re.compile(r"""(["']?)([\w$][\w .$-]*?)\1[ \t]*:(.*)""")
QUOTES = "\"'\u201c\u201d\u2018\u2019"


class Header(NamedTuple):
    values: dict[str, Any]
    lines: dict[str, int]
    repeated: list[tuple[str, int]]
    lenient: list[str]  # keys that a YAML parser would reject or misread

    def text(self, key: str) -> str:
        value = self.values.get(key)
        return value.strip() if isinstance(value, str) else ""

    def items(self, key: str) -> list[str]:
        """A list, whether it was written as one, as a comma list or as a single value."""
        value = self.values.get(key)
        written = value if isinstance(value, list) else [value]
        splits = key in GLOB_KEYS or not isinstance(value, list)
        texts = [item for item in written if isinstance(item, str)]
        parts = [
            part for item in texts for part in (split_commas(item.replace("\n", ",")) if splits else [item])
        ]
        return [item for part in parts if (item := _unquote(part))]

    def flag(self, key: str) -> bool | None:
        words = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
        return words.get(str(self.values.get(key)).strip().lower())


class Split(NamedTuple):
    header: str | None
    header_line: int
    body: str
    body_line: int


def split(text: str) -> Split:
    opening = OPENING.match(text)
    if not opening:
        return Split(None, 1, text, 1)
    header_line = text.count("\n", 0, opening.end()) + 1
    if closing := CLOSING.search(text, opening.end()):
        header = text[opening.end() : closing.start()]
        return Split(header, header_line, text[closing.end() :], header_line + header.count("\n") + 1)
    if KEY_LINE.match(text[opening.end() :].lstrip()):
        raise MemobankError("the header is never closed; end it with a line of `---`", line=header_line - 1)
    return Split(None, 1, text, 1)


def read_header(parts: Split) -> Header:
    text = parts.header or ""
    if len(text.encode()) > MAX_HEADER_BYTES:
        raise MemobankError("the header is over 64 KiB; move its text into the body", line=parts.header_line)
    lenient: list[str] = []
    table = _strictly(text, parts.header_line) if text.strip() else Table()
    if table is None:
        table = _key_by_key(text, parts.header_line, lenient)
    # To YAML, `title: Fix #12` ends at the `#`.
    if isinstance(table.get("title"), Bare) and (
        typed := re.search(r"(?m)^title:[ \t]+([^\n#]*\s#\w.*)", text)
    ):
        table["title"] = typed[1].strip()
        lenient.append("title")
    values = {
        key: as_text(value) if key in LIST_KEYS or key in TEXT_KEYS else as_typed(value)
        for key, value in table.items()
    }
    return Header(values, table.lines, table.repeated, lenient)


def _strictly(text: str, first_line: int) -> Table | None:
    try:
        table = parse_yaml(text, first_line, MAX_HEADER_BYTES)
    except YamlSyntaxError:
        return None
    if table is None:
        return Table()
    return table if isinstance(table, Table) and not any(map(_is_misread, table.items())) else None


def _is_misread(item: tuple[str, Any]) -> bool:
    """`{src,lib}` is a mapping to YAML, and `title: [WIP]` a list."""
    key, value = item
    if key in GLOB_KEYS or key == "tags":
        return not all(isinstance(entry, str) for entry in (value if isinstance(value, list) else [value]))
    return key == "title" and not isinstance(value, str)


def _key_by_key(text: str, first_line: int, lenient: list[str]) -> Table:
    table = Table()
    for key, line, block in _blocks(text, first_line):
        strict = _strictly("\n".join(block), line)
        if strict is not None and list(strict) == [key]:
            table.add(key, strict[key], line)
            continue
        lenient.append(key)
        first = block[0].partition(":")[2].strip()
        more = [stripped for raw in block[1:] if (stripped := raw.strip()) and stripped[0] != "#"]
        if key in LIST_KEYS:
            table.add(key, _loose_list(key, first, more, line), line)
        else:
            joined = " ".join([first, *more]).strip()
            table.add(key, _unquote(joined) if joined[:1] in QUOTES else Bare(joined), line)
    return table


def _blocks(text: str, first_line: int) -> list[tuple[str, int, list[str]]]:
    """Each top-level key with its line number and its lines."""
    from textwrap import dedent

    blocks: list[tuple[str, int, list[str]]] = []
    for number, line in enumerate(dedent(text).split("\n"), first_line):
        if found := KEY_LINE.match(line):
            blocks.append((found[2], number, [line]))
        elif blocks and not re.match(r"[<=>|]{7}", line) and _continues(line, blocks[-1][0]):
            blocks[-1][2].append(line)
        elif line.strip() and not line.lstrip().startswith("#"):
            raise MemobankError(
                f"the header line {line[:40]!r} is not `key: value`; mend it, or end the header before it",
                line=number,
            )
    return blocks


def _continues(line: str, key: str) -> bool:
    return line[:1] in " \t\u00a0-]}#" or key == "description"


def _loose_list(key: str, first: str, more: list[str], line: int) -> str | list[str]:
    lines = [kept for raw in (first, *more) if (kept := re.sub(r"(^|\s)#(\s.*)?$|\s#.*", "", raw).strip())]
    if lines and lines[0].startswith("-"):
        return [entry.removeprefix("-").strip() for entry in lines]
    joined = ",".join(lines)
    if joined.count("[") != joined.count("]"):
        raise MemobankError(f"`{key}` has an unmatched bracket; close the list with `]`", line=line)
    # `[src/*.{ts,tsx}]` is a list, but `[id]/[slug]` is one glob.
    inner = joined[1:-1]
    if joined[:1] + joined[-1:] == "[]" and inner.find("]") >= inner.find("["):
        return [item.strip() for item in split_commas(inner) if item.strip()]
    return joined


def _unquote(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] in QUOTES and text[-1] in QUOTES and text[0] not in text[1:-1]:
        return text[1:-1].strip()
    return text
