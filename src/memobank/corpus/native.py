"""Our own documents: the header's keys, their fallbacks, and what is wrong with them."""

import re

from memobank.corpus.dates import parse_day
from memobank.corpus.formats import Role
from memobank.corpus.header import HANDLE_KEYS, LIST_KEYS, TEXT_KEYS, Header
from memobank.model.document import ARCHIVE_STATUSES, KINDS, STATUSES, Document, Handle
from memobank.model.finding import Finding, Level
from memobank.support import paths
from memobank.support.errors import MemobankError, nearest, suggest
from memobank.support.globs import Globs, compile_globs

ID_PATTERN = re.compile(r"[\w.-]+")
KNOWN_KEYS = (*sorted(TEXT_KEYS), "applies_to", "owner", "tags", "indexed", "sources", *HANDLE_KEYS)
TERM_KEYS = ("term", "domain", "definition", "aliases")


class HeaderReader:
    """Reads a header leniently, and notes each fault for `validate`."""

    def __init__(self, path: str, header: Header) -> None:
        self.path, self.header = path, header
        self.problems: list[Finding] = []

    def note(self, level: Level, code: str, key: str, message: str) -> None:
        self.problems.append(Finding(level, code, self.path, self.header.lines.get(key, 1), message))

    def choice(self, key: str, allowed: tuple[str, ...], fallback: str) -> str:
        value = self.header.text(key).lower()
        if value and value not in allowed:
            self.note("error", "invalid-key", key, f"`{key}` cannot be {value!r}; {suggest(value, allowed)}")
        return value if value in allowed else fallback

    def day(self, key: str) -> tuple[str | None, str]:
        """The day, or why there is none."""
        if not (written := self.header.text(key)):
            return None, ""
        try:
            return parse_day(written), ""
        except MemobankError as error:
            self.note("error", "invalid-date", key, f"`{key}`: {error}")
            return None, f"`{key}`: {error}"

    def globs(self, base: str, key: str) -> Globs:
        try:
            return compile_globs(base, self.header.items(key))
        except MemobankError as error:
            raise MemobankError(str(error), line=self.header.lines.get(key)) from None

    def with_common_keys(self, document: Document) -> Document:
        """Adds the keys that mean the same in any format."""
        last_reviewed, review_fault = self.day("last_reviewed")
        valid_until, expiry_fault = self.day("valid_until")
        lines = self.header.lines
        return document._replace(
            tags=tuple(self.header.items("tags")),
            last_reviewed=last_reviewed,
            valid_until=valid_until,
            date_fault=review_fault or expiry_fault,
            handles=tuple(
                Handle(key, ref, lines.get(key)) for key in HANDLE_KEYS for ref in self.header.items(key)
            ),
        )


def joins_corpus(header: Header) -> bool:
    return "applies_to" in header.values or has_identity(header)


def has_identity(header: Header) -> bool:
    return bool(header.text("id") and header.text("kind"))


def read_native(reader: HeaderReader, role: Role, title: str, blob: str) -> Document:
    header = reader.header
    kind = reader.choice("kind", KINDS, role.format.kind)
    is_archive = kind == "archive"
    status = reader.choice("status", *((ARCHIVE_STATUSES, "landed") if is_archive else (STATUSES, "active")))
    indexed = header.flag("indexed")
    document = Document(
        id=header.text("id") or paths.printable(paths.name(reader.path).rpartition(".")[0]),
        kind=kind,
        title=title,
        status=status,
        path=reader.path,
        corpus=role.slice.name,
        subproject=header.text("subproject") or role.slice.name,
        blob=blob,
        globs=reader.globs(role.slice.root, "applies_to"),
        indexed=not is_archive if indexed is None else indexed,
        feature=header.text("feature"),
    )
    reader.day("date")
    _check_presence(reader, kind)
    _check_values(reader, document)
    _check_spelling(reader, kind)
    return reader.with_common_keys(document)


def _check_presence(reader: HeaderReader, kind: str) -> None:
    required = ["id", "kind", "title", "status"]
    if kind in ("spec", "state"):
        required += ["last_reviewed", "applies_to"]
    values = reader.header.values
    if missing := [f"`{key}`" for key in required if values.get(key) is None or values[key] == ""]:
        message = f"the header lacks {', '.join(missing)}; add {'them' if missing[1:] else 'it'}"
        reader.note("error", "missing-key", "", message)


def _check_values(reader: HeaderReader, document: Document) -> None:
    header = reader.header
    for key, value in header.values.items():
        items = value if isinstance(value, list) else [value]
        if key in TEXT_KEYS and isinstance(value, list | dict):
            reader.note("error", "invalid-key", key, f"`{key}` takes one value; remove the list or mapping")
        elif key in LIST_KEYS and key in KNOWN_KEYS and any(isinstance(item, list | dict) for item in items):
            reader.note("error", "invalid-key", key, f"`{key}` takes a list of text; quote each item")
    if header.text("id") and not ID_PATTERN.fullmatch(document.id):
        message = f"the id {document.id!r} is invalid; use only letters, digits, `-`, `.` and `_`"
        reader.note("error", "invalid-key", "id", message)
    expected = document.kind != "archive"
    if header.values.get("indexed") is not None and header.flag("indexed") != expected:
        message = f"`indexed` must be {str(expected).lower()} for kind {document.kind}; change or remove it"
        reader.note("error", "indexed-mismatch", "indexed", message)


def _check_spelling(reader: HeaderReader, kind: str) -> None:
    header = reader.header
    for key in header.lenient:
        message = (
            f"other YAML readers would reject or misread `{key}`; put its value, or each item, in quotes"
        )
        reader.note("warning", "lenient-header", key, message)
    for key in header.values:
        if key not in KNOWN_KEYS and not (kind == "term" and key in TERM_KEYS):
            meant = nearest(key.replace("-", "_"), KNOWN_KEYS, cutoff=0.85)
            if meant and meant not in header.values:
                reader.note("warning", "near-miss-key", key, f"`{key}` is ignored; did you mean `{meant}`?")
