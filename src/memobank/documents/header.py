"""Reading the YAML header of a Markdown file as its author meant it.

People type headers that YAML rejects or misreads, such as `globs: *.ts`. A header is parsed as YAML first.
If that fails, each key is parsed alone, and the keys that still fail are read as plain text.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from memobank.base.dates import parse_day
from memobank.base.errors import MemobankError, suggest
from memobank.base.findings import Finding, Level
from memobank.base.globs import Globs, compile_globs, split_commas
from memobank.base.text import decode
from memobank.base.tuples import NamedTuple
from memobank.base.yaml_text import Bare, Table, YamlSyntaxError, as_text, as_typed, parse_yaml
from memobank.documents.document import HANDLE_KEYS, QUOTES, Document, Handle, Header, unquote
from memobank.documents.formats.table import FORMATS

SHOWN_CHARACTERS = 40

# Two reviews on different days leave this merge conflict in a header.
DATE_LINE = r"""["']?last_reviewed["']?[ \t]*:.*\n"""
COMMON_ANCESTOR = rf"\|{{7}}.*\n(?:{DATE_LINE})?"  # git adds this part in its styles diff3 and zdiff3
CONFLICT = rf"(?m)^<{{7}}.*\n({DATE_LINE})(?:{COMMON_ANCESTOR})?={{7}}\r?\n({DATE_LINE})>{{7}}.*\n"
DATE = r"\d{4}-\d\d-\d\d"

MAX_HEADER_BYTES = 64 * 1024

TEXT_KEYS = frozenset("id kind title status last_reviewed valid_until subproject feature date".split())

OPENING_LINE = r"\s*-{3,}[ \t]*\n"
CLOSING_LINE = r"(?m)^(?:-{3,}|\.\.\.)[ \t]*(?:\n|\Z)"
# `*+` never gives back what it took, so a long run of spaces is read only once.
KEY_AND_COLON = r"""(?P<quote>["']?)(?P<key>[\w$][\w .$-]*+)(?P=quote)[ \t]*:"""
TITLE_WITH_HASH = r"(?m)^title:[ \t]([^\n#]*\s#\w.*)"
CONFLICT_MARKER = r"[<=>|]{7}"
COMMENT = r"^#(\s.*)?$|\s#.*"
STARTS_OF_CONTINUED_LINES = " \t\u00a0-]}#"

WHOLE_HEADER = ""  # in place of a key
NO_HEADER = Header({}, {})


class SplitText(NamedTuple):
    """A file, cut into its header and its body. Each has the number of its first line."""

    header: str | None
    header_line: int
    body: str
    body_line: int


class _KeyLines(NamedTuple):
    """One top-level key, with the lines that belong to it."""

    key: str
    first_line: int
    lines: list[str]


def split(text: str) -> SplitText:
    opening = re.match(OPENING_LINE, text)
    if not opening:
        return without_header(text)

    header_line = opening[0].count("\n") + 1
    rest = text[opening.end() :]
    closing = re.search(CLOSING_LINE, rest)
    if closing:
        header = rest[: closing.start()]
        body_line = header_line + header.count("\n") + 1
        return SplitText(header, header_line, rest[closing.end() :], body_line)

    if re.match(KEY_AND_COLON, rest.lstrip()):
        raise MemobankError("the header is never closed; end it with a line of `---`", line=header_line - 1)
    return without_header(text)


def starts_with_header(body: str) -> bool:
    """Whether a body opens with a second header, as when an editor has put an empty one above the first."""
    opening = re.match(OPENING_LINE, body)
    closing = re.search(CLOSING_LINE, body[opening.end() :]) if opening else None
    if not opening or not closing:
        return False
    lines = closing.string[: closing.start()].strip().split("\n")
    keys = [found["key"] for line in lines if (found := re.match(KEY_AND_COLON, line))]
    return bool(re.match(KEY_AND_COLON, lines[0])) and any(key[0].islower() for key in keys)


def without_header(text: str) -> SplitText:
    return SplitText(None, 1, text, 1)


def read_header(parts: SplitText) -> Header:
    text = without_date_conflict(parts.header or "", keep_line_numbers=True)
    if len(text.encode()) > MAX_HEADER_BYTES:
        raise MemobankError("the header is over 64 KiB; move its text into the body", line=parts.header_line)

    lenient: list[str] = []
    table = _parse_strictly(text, parts.header_line)
    if table is None:
        table, lenient = _parse_key_by_key(text, parts.header_line)

    # To YAML, `title: Fix #12` ends at the `#`.
    if "#" in text and isinstance(table.get("title"), Bare):
        whole_title = re.search(TITLE_WITH_HASH, text)
        if whole_title:
            table["title"] = whole_title[1].strip()
            lenient.append("title")

    values = {}
    for key, value in table.items():
        if key in TEXT_KEYS or key in list_keys():
            values[key] = as_text(value)
        else:
            values[key] = as_typed(value)
    return Header(values, table.lines, table.repeated, lenient, glob_keys())


def header_of(data: bytes) -> Header:
    """Read the header of an old version of a document. It is empty if it cannot be read."""
    try:
        return read_header(split(decode(data)))
    except MemobankError:
        return NO_HEADER


class HeaderDay(NamedTuple):
    day: str | None
    fault: str = ""  # why a date that is written there cannot be used


class HeaderReader:
    """Reads the values of a header with a fallback for each, and notes what is wrong for `validate`."""

    def __init__(self, path: str, header: Header) -> None:
        self.path = path
        self.header = header
        self.problems: list[Finding] = []

    def note(self, level: Level, code: str, key: str, message: str, missing: Sequence[str] = ()) -> None:
        """Note a problem at `key`. `missing` names the keys that should have been written."""
        line = self.header.lines.get(key, 1)
        keys = (*missing,) if key == WHOLE_HEADER else (key, *missing)
        self.problems.append(Finding(level, code, self.path, line, message, header_keys=keys))

    def choice(self, key: str, allowed: tuple[str, ...], fallback: str) -> str:
        value = self.header.text(key).lower()
        if value in allowed:
            return value
        if value:
            self.note("error", "invalid-key", key, f"`{key}` cannot be {value!r}; {suggest(value, allowed)}")
        return fallback

    def day(self, key: str) -> HeaderDay:
        written = self.header.text(key)
        if not written:
            return HeaderDay(None)
        try:
            return HeaderDay(parse_day(written))
        except MemobankError as error:
            fault = f"`{key}`: {error}"
            self.note("error", "invalid-date", key, fault)
            return HeaderDay(None, fault)

    def globs(self, base: str, key: str) -> Globs:
        """Compile the globs of a key. There is no fallback: past the limit, this raises."""
        try:
            return compile_globs(base, self.header.items(key))
        except MemobankError as error:
            raise MemobankError(str(error), line=self.header.lines.get(key)) from None

    def handles(self) -> tuple[Handle, ...]:
        handles = []
        for key in HANDLE_KEYS:
            for reference in self.header.items(key):
                handles.append(Handle(key, reference, self.header.lines.get(key)))
        return tuple(handles)

    def with_common_keys(self, document: Document) -> Document:
        """Add the keys that mean the same in every format."""
        reviewed = self.day("last_reviewed")
        expiry = self.day("valid_until")
        return document._replace(
            tags=tuple(self.header.items("tags")),
            last_reviewed=reviewed.day,
            valid_until=expiry.day,
            date_fault=reviewed.fault or expiry.fault,
        )


@cache
def glob_keys() -> frozenset[str]:
    """The keys that hold globs, in our own format or in any other."""
    keys = {"applies_to"}
    for rule_format in FORMATS:
        keys.update(rule_format.glob_keys)
    return frozenset(keys)


@cache
def list_keys() -> frozenset[str]:
    return glob_keys() | {"tags", "aliases", *HANDLE_KEYS}


def has_date_conflict(header: str) -> bool:
    return _date_conflict(header) is not None


def without_date_conflict(header: str, keep_line_numbers: bool = False) -> str:
    """Settle the conflict that two reviews leave: the later date stands, on the conflict's first line."""
    conflict = _date_conflict(header)
    if conflict is None:
        return header
    later = max(conflict.groups(), key=lambda line: re.findall(DATE, line)[:1])
    if keep_line_numbers:
        later += "\n" * (conflict[0].count("\n") - 1)
    return f"{header[: conflict.start()]}{later}{header[conflict.end() :]}"


def _date_conflict(header: str) -> re.Match[str] | None:
    return re.search(CONFLICT, header) if "<" in header else None


def _parse_strictly(text: str, first_line: int) -> Table | None:
    """Parse as YAML. Gives None if YAML rejects the text or misreads it."""
    if not text.strip():
        return Table()
    try:
        parsed = parse_yaml(text, first_line, MAX_HEADER_BYTES)
    except YamlSyntaxError:
        return None

    if parsed is None:
        return Table()
    if not isinstance(parsed, Table):
        return None
    for key, value in parsed.items():
        if _is_misread(key, value):
            return None
    return parsed


def _is_misread(key: str, value: Any) -> bool:
    """To YAML, the glob `{src,lib}` is a mapping, and the title `[WIP]` is a list."""
    if isinstance(value, str):
        return False
    if key == "tags" or key in glob_keys():
        return not isinstance(value, list) or not all(isinstance(item, str) for item in value)
    return key == "title"


def _parse_key_by_key(text: str, first_line: int) -> tuple[Table, list[str]]:
    """Give the header's table, and the keys that had to be read as plain text."""
    table = Table()
    lenient = []
    for key, line, lines in _group_by_key(text, first_line):
        parsed = _parse_strictly("\n".join(lines), line)
        if parsed is not None and list(parsed) == [key]:
            table.add(key, parsed[key], line)
            continue

        lenient.append(key)
        value_lines = _value_lines(lines)
        if key in list_keys():
            table.add(key, _lenient_list(key, value_lines, line), line)
        else:
            table.add(key, _lenient_text(value_lines), line)
    return table, lenient


def _group_by_key(text: str, first_line: int) -> list[_KeyLines]:
    from textwrap import dedent  # slow to import, and few headers get here

    groups: list[_KeyLines] = []
    lines = dedent(text).split("\n")
    for number, line in enumerate(lines, first_line):
        start = re.match(KEY_AND_COLON, line)
        if start:
            key = start["key"] if start["quote"] else start["key"].rstrip()
            groups.append(_KeyLines(key, number, [line]))
        elif groups and _continues(line, groups[-1].key):
            groups[-1].lines.append(line)
        elif line.strip() and not line.lstrip().startswith("#"):
            shown = line[:SHOWN_CHARACTERS]
            message = f"the header line {shown!r} is not `key: value`; fix it, or end the header before it"
            raise MemobankError(message, line=number)
    return groups


def _continues(line: str, key: str) -> bool:
    """Whether a line belongs to the key above it."""
    if re.match(CONFLICT_MARKER, line):
        return False
    if key == "description":
        return True  # people wrap it without indenting
    return not line or line[0] in STARTS_OF_CONTINUED_LINES


def _value_lines(lines: list[str]) -> list[str]:
    """Take the key, the indentation, the blank lines and the comment lines away."""
    value_lines = [lines[0].partition(":")[2].strip()]
    for line in lines[1:]:
        stripped = line.strip()
        if stripped and not stripped.startswith("#"):
            value_lines.append(stripped)
    return value_lines


def _lenient_text(lines: list[str]) -> str:
    text = " ".join(lines).strip()
    if not text or text[0] in QUOTES:
        return unquote(text)
    return Bare(text)


def _lenient_list(key: str, lines: list[str], first_line: int) -> str | list[str]:
    """Read a list that YAML rejects. One that was not written as a list stays text, with commas."""
    uncommented = [re.sub(COMMENT, "", line).strip() for line in lines]
    lines = [line for line in uncommented if line]
    if lines and lines[0].startswith("-"):
        return [line.removeprefix("-").strip() for line in lines]

    text = ",".join(lines)
    if text.count("[") != text.count("]"):
        raise MemobankError(f"`{key}` has an unmatched bracket; close the list with `]`", line=first_line)
    if not _is_in_brackets(text):
        return text

    items = [item.strip() for item in split_commas(text[1:-1])]
    return [item for item in items if item]


def _is_in_brackets(text: str) -> bool:
    """`[src/*.{ts,tsx}]` is a list in brackets, while `[id]/[slug]` is one glob."""
    if not text.startswith("[") or not text.endswith("]"):
        return False
    inner = text[1:-1]
    return inner.find("]") >= inner.find("[")
