"""Review locks: the blob id of each governed file as it was reviewed. docs/formats.md has the format."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from memobank.corpus.catalog import Catalog
from memobank.model.document import Document
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import decode, short_name

LOCK_VERSION = 1
LOCK_FOLDER = ".memobank/reviews"
LOCK_ENDING = ".lock"
NO_DATE = "none"
PREAMBLE = "# The files as they were reviewed. `memobank review` writes this; commit it."

LONGEST_FILE_NAME = 255  # bytes, on every common file system
KEPT_OF_LONG_NAME = 100

UNSAFE_IN_NAME = re.compile(r"[^\w.-]")
CONFLICT_MARKERS = ("<" * 7, "=" * 7, ">" * 7)
VERSION_LINE = r"version (\d{1,9})\b"
HEADER = r"version 1\nlast_reviewed (none|\d{4}-\d\d-\d\d)\s*"
PINNED_FILE = r"(?m)^file (.+)\nblob ([0-9a-f]{40}|[0-9a-f]{64})$"


class Lock(NamedTuple):
    last_reviewed: str | None
    files: dict[str, str]  # the blob id of each file


def lock_path(document: Document) -> str:
    return f"{document.bases[0]}/{LOCK_FOLDER}/{lock_name(document.id)}"


def lock_name(document_id: str) -> str:
    """Name a document's lock. A rule file's id is a path, so its slashes are encoded.

    In a folder of the same name, the lock would be caught by a line such as `.claude/` in `.gitignore`.
    """
    name = UNSAFE_IN_NAME.sub(_percent_encoded, document_id)
    encoded = name.encode()
    if len(encoded) + len(LOCK_ENDING) > LONGEST_FILE_NAME:
        start = encoded[:KEPT_OF_LONG_NAME].decode(errors="ignore")
        name = f"{start}-{short_name(document_id)}"
    return name + LOCK_ENDING


def documents_named_by_locks(files: Iterable[str], catalog: Catalog) -> list[Document]:
    """List the documents whose lock has the name of one of these files, in any slice."""
    names = {paths.name(path) for path in files if f"/{LOCK_FOLDER}/" in path}
    if not names:
        return []  # the usual commit need not load the table of ids

    documents = []
    for document_id in catalog.ids:
        if lock_name(document_id) in names:
            documents += catalog.with_id(document_id)
    return documents


def render_lock(lock: Lock, root: str) -> str:
    """Write a lock. A file takes three lines, so that git merges changes to neighbours without a conflict."""
    blobs_by_name = {paths.relative(path, root): blob for path, blob in lock.files.items()}
    lines = [PREAMBLE, f"version {LOCK_VERSION}", f"last_reviewed {lock.last_reviewed or NO_DATE}"]
    for name in sorted(blobs_by_name):
        lines += ["", f"file {_quoted_if_needed(name)}", f"blob {blobs_by_name[name]}"]
    return "\n".join(lines) + "\n"


def parse_lock(data: bytes, root: str) -> Lock:
    text = _meaningful_lines(decode(data))
    version = re.match(VERSION_LINE, text)
    if version and int(version[1]) > LOCK_VERSION:
        raise MemobankError(f"it has format version {version[1]}, which needs a newer memobank")

    header = re.fullmatch(HEADER, re.sub(PINNED_FILE, "", text))
    if not header:
        raise MemobankError("it is not in the lock format")

    files = {}
    for written, blob in re.findall(PINNED_FILE, text):
        name = _unquoted(written)
        # Normalising is slow, and only a path that leaves the slice needs it.
        path = paths.join(root, name) if name.startswith("..") else f"{root}/{name}"
        files[path] = blob
    return Lock(None if header[1] == NO_DATE else header[1], files)


def _percent_encoded(character: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in character[0].encode(errors="replace"))


def _meaningful_lines(text: str) -> str:
    lines = []
    for line in text.split("\n"):
        if line.startswith(CONFLICT_MARKERS):
            raise MemobankError("it holds merge conflict markers")
        stripped = line.strip()
        if stripped and not stripped.startswith("#"):
            lines.append(stripped)
    return "\n".join(lines)


def _quoted_if_needed(name: str) -> str:
    is_plain = name.isprintable() and name == name.strip() and not name.startswith('"')
    return name if is_plain else json.dumps(name)


def _unquoted(written: str) -> str:
    if not written.startswith('"'):
        return written
    try:
        return str(json.loads(written))
    except ValueError:
        raise MemobankError(f"the quoting of {written} is broken") from None
