"""Documents in our own format: the keys of the header, their fallbacks, and what is wrong with them."""

import re

from memobank.corpus.header import TEXT_KEYS
from memobank.corpus.header_reader import WHOLE_HEADER, HeaderReader
from memobank.corpus.roles import Role
from memobank.model.document import ARCHIVE_STATUSES, KINDS, LIVE_KINDS, STATUSES, Document
from memobank.model.header import HANDLE_KEYS, Header
from memobank.support import paths
from memobank.support.errors import nearest
from memobank.support.text import one_line

VALID_ID = r"[\w.-]+"
NEAR_MISS_SIMILARITY = 0.85

KEYS_THAT_MARK_OURS = ("id", "kind", "applies_to", "last_reviewed")
REQUIRED_KEYS = ("id", "kind", "title", "status")
REQUIRED_KEYS_OF_LIVE_KINDS = ("last_reviewed", "applies_to")
LIST_KEYS = ("applies_to", "tags", *HANDLE_KEYS)
KNOWN_KEYS = (*sorted(TEXT_KEYS), *LIST_KEYS, "owner", "indexed", "sources")
TERM_KEYS = ("term", "domain", "definition", "aliases")


def has_identity(header: Header) -> bool:
    return bool(header.text("id") and header.text("kind"))


def joins_corpus(header: Header) -> bool:
    """Whether a page outside the folders of our kinds asks to be a document."""
    return "applies_to" in header.values or has_identity(header)


def read_native(reader: HeaderReader, role: Role, title: str, blob: str) -> Document:
    header = reader.header
    kind = reader.choice("kind", KINDS, role.default_kind)
    if kind == "archive":
        status = reader.choice("status", ARCHIVE_STATUSES, "landed")
    else:
        status = reader.choice("status", STATUSES, "active")

    indexed = header.flag("indexed")
    if indexed is None:
        indexed = kind != "archive"

    file_stem = paths.name(reader.path).rpartition(".")[0]
    document = Document(
        id=header.text("id") or paths.printable(file_stem),
        kind=kind,
        title=title,
        status=status,
        path=reader.path,
        corpus=role.owner.name,
        subproject=header.text("subproject") or role.owner.name,
        blob=blob,
        globs=reader.globs(role.owner.root, "applies_to"),
        indexed=indexed,
        feature=header.text("feature"),
        handles=reader.handles(),
        is_plain=header.values.keys().isdisjoint(KEYS_THAT_MARK_OURS),
    )

    reader.day("date")  # only to note a bad one
    if document.is_plain:
        _note_plain_page(reader, kind)
        _check_spelling(reader, kind)
        return reader.with_common_keys(document)

    _check_required_keys(reader, kind)
    _check_shapes(reader)
    _check_id(reader)
    _check_indexed(reader, kind)
    _check_quotes(reader)
    _check_spelling(reader, kind)
    return reader.with_common_keys(document)


def _note_plain_page(reader: HeaderReader, kind: str) -> None:
    """Many projects had a `docs/specs/` before they had us. Only a page that could govern gets a word."""
    reader.problems.clear()
    if kind in LIVE_KINDS and paths.name(reader.path).lower() not in ("readme.md", "index.md"):
        message = "with no header of ours, it is searched and governs nothing; add one to make it a spec"
        reader.note("warning", "no-header", WHOLE_HEADER, message, missing=KEYS_THAT_MARK_OURS)


def _check_required_keys(reader: HeaderReader, kind: str) -> None:
    required = list(REQUIRED_KEYS)
    if kind in LIVE_KINDS:
        required += REQUIRED_KEYS_OF_LIVE_KINDS

    missing = [key for key in required if reader.header.values.get(key) in (None, "")]
    if missing:
        pronoun = "it" if len(missing) == 1 else "them"
        names = ", ".join(f"`{key}`" for key in missing)
        message = f"the header lacks {names}; add {pronoun}"
        reader.note("error", "missing-key", WHOLE_HEADER, message, missing)


def _check_shapes(reader: HeaderReader) -> None:
    for key, value in reader.header.values.items():
        if key in TEXT_KEYS and _is_collection(value):
            reader.note("error", "invalid-key", key, f"`{key}` takes one value; remove the list or mapping")
        elif key in LIST_KEYS:
            items = value if isinstance(value, list) else [value]
            if any(_is_collection(item) for item in items):
                reader.note("error", "invalid-key", key, f"`{key}` takes a list of text; quote each item")


def _is_collection(value: object) -> bool:
    return isinstance(value, list | dict)


def _check_id(reader: HeaderReader) -> None:
    written = reader.header.text("id")
    if written and not re.fullmatch(VALID_ID, written):
        message = f"the id {written!r} is invalid; use only letters, digits, `-`, `.` and `_`"
        reader.note("error", "invalid-key", "id", message)


def _check_indexed(reader: HeaderReader, kind: str) -> None:
    if reader.header.values.get("indexed") is None:
        return
    expected = kind != "archive"
    if reader.header.flag("indexed") != expected:
        message = f"`indexed` must be {str(expected).lower()} for kind {kind}; change or remove it"
        reader.note("error", "indexed-mismatch", "indexed", message)


def _check_quotes(reader: HeaderReader) -> None:
    for key in reader.header.lenient:
        cause = f"other YAML readers would reject or misread `{key}`"
        reader.note("warning", "lenient-header", key, f"{cause}; put its value, or each item, in quotes")


def _check_spelling(reader: HeaderReader, kind: str) -> None:
    """Warn of a key that looks like one of ours. Any other unknown key passes through."""
    values = reader.header.values
    for key in values:
        if key in KNOWN_KEYS or (kind == "term" and key in TERM_KEYS):
            continue
        meant = nearest(key.replace("-", "_"), KNOWN_KEYS, NEAR_MISS_SIMILARITY)
        if meant and meant not in values:
            message = f"`{one_line(key)}` is ignored; did you mean `{meant}`?"
            reader.note("warning", "near-miss-key", key, message, missing=[meant])
