"""Reading a checks file into its entries. The `enforce` package reads what the check of each one says."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise

from memobank.base.errors import MemobankError, nearest
from memobank.base.findings import Finding
from memobank.base.text import MAX_DOCUMENT_BYTES, decode, one_line
from memobank.base.yaml_text import Items, Table, YamlSyntaxError, as_text, parse_yaml
from memobank.documents.check_blocks import id_in
from memobank.documents.document import FLAG_WORDS, Entry, Reading

TIE_KEYS = {
    "document": "the path or the id of the document that holds the rule",
    "rule": "some words that stand only in that rule",
}
START_OF_ENTRY = r"(?m)^( *+)-(?!\S)"
START_OF_YAML_DOCUMENT = r"(?m)^---[ \t]*+$"
ESCAPED_SURROGATES = r"(?i)(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}"
NO_LIST = "it is not a list of entries; start each with `- document:` at the left margin"


def read_checks_file(path: str, base: str, data: bytes) -> Reading:
    """`base` is the folder where the file's paths start. This never raises."""
    try:
        if len(data) > MAX_DOCUMENT_BYTES:
            raise MemobankError("the file is over 2 MiB; split it")
        entries = tuple(_entries(Entry(path, 1, base, {}, {}), decode(data)))
    except MemobankError as error:
        return unreadable_checks_file(path, str(error), error.line)
    return Reading(entries=entries, has_checks=bool(entries))


def unreadable_checks_file(path: str, message: str, line: int | None = None) -> Reading:
    return Reading(problems=(Finding("error", "unreadable", path, line, message),), has_checks=True)


def _entries(blank: Entry, text: str) -> Iterator[Entry]:
    if text.lstrip().startswith("["):  # JSON is YAML, except for the way in which it escapes an emoji
        text = re.sub(ESCAPED_SURROGATES, lambda pair: json.loads(f'"{pair[0]}"'), text)
    try:
        items = _list_in(text, first_line=1)
    except YamlSyntaxError:
        pieces = _pieces(text)
        if not pieces:
            raise
        for line, piece in pieces:  # a slip in one entry must not stop the others
            yield from _entries_of_piece(blank._replace(line=line), piece)
    else:
        yield from (_entry(blank._replace(line=line), item) for line, item in items)


def _list_in(text: str, first_line: int) -> list[tuple[int, object]]:
    """Give each item with its line."""
    items = parse_yaml(text, first_line, MAX_DOCUMENT_BYTES)
    if as_text(items) is None:
        return []
    if not isinstance(items, Items):
        raise MemobankError(NO_LIST, line=items.line if isinstance(items, Table) else first_line)
    return list(zip(items.lines, items, strict=True))


def _pieces(text: str) -> list[tuple[int, str]]:
    """Split a YAML list into its items, each with its first line. Any other text gives no pieces."""
    text = re.sub(START_OF_YAML_DOCUMENT, "", text)
    dashes = list(re.finditer(START_OF_ENTRY, text))
    starts = [dash.start() for dash in dashes if len(dash[1]) <= len(dashes[0][1])]
    pieces = []
    line = 1
    for start, end in pairwise([0, *starts, len(text)] if starts else []):
        pieces.append((line, text[start:end]))
        line += text.count("\n", start, end)
    return pieces


def _entries_of_piece(blank: Entry, piece: str) -> list[Entry]:
    try:
        return [_entry(blank._replace(line=line), item) for line, item in _list_in(piece, blank.line)]
    except MemobankError as error:
        return [
            blank._replace(id=id_in(piece.replace("- ", " ", 1)), fault=str(error), fault_line=error.line)
        ]


def _entry(blank: Entry, item: object) -> Entry:
    if not isinstance(item, Table):
        return blank._replace(fault="it has no `key: value` lines; start it with `- document:`")

    values = as_text(item)
    id = values.get("id")
    entry = blank._replace(
        id=one_line(id) if isinstance(id, str) else "",
        is_skip="skip" in values,
        values={key: value for key, value in values.items() if key not in TIE_KEYS},
        key_lines={key: item.lines.get(key, blank.line) for key in values},
    )
    try:
        item.refuse_repeats()
        entry = entry._replace(document=_text_of("document", values, entry))
        entry = entry._replace(words=_text_of("rule", values, entry))
        if entry.is_skip:
            _refuse_unclear_skip(entry)
    except MemobankError as error:
        return entry._replace(fault=str(error), fault_line=error.line)
    return entry


def _text_of(key: str, values: dict[str, object], entry: Entry) -> str:
    if key not in values:
        slip = nearest(key, values, cutoff=0.8)
        if slip:
            message = f"`{one_line(slip)}` is not a key of an entry; did you mean `{key}`?"
            raise MemobankError(message, line=entry.key_lines[slip])
        raise MemobankError(f"it has no `{key}`; add {TIE_KEYS[key]}")

    value = values[key]
    if not isinstance(value, str) or not value.strip():
        message = f"`{key}` takes one text, {TIE_KEYS[key]}; put that in single quotes"
        raise MemobankError(message, line=entry.key_lines[key])
    return value.strip()


def _refuse_unclear_skip(entry: Entry) -> None:
    """Refuse `skip: false`, and a `skip` beside a check's keys. Their author would expect a check to run."""
    reason = entry.values["skip"]
    if not isinstance(reason, str) or reason.strip().lower() in ("", *FLAG_WORDS):
        message = "`skip` takes the reason why the rule needs no check; write that, or remove the key"
        raise MemobankError(message, line=entry.key_lines["skip"])
    for key in entry.values:
        if key not in ("skip", "id"):
            message = f"`skip` takes no `{one_line(key)}`; remove one of them"
            raise MemobankError(message, line=entry.key_lines[key])
