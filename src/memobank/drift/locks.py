"""Review locks: the blob id of each governed file as it was reviewed. docs/stored-files.md has the format.

A lock is read from the disk, from the index or a commit, or as it was before a change.
"""

import json
import os
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Protocol

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import decode, digest, short_name
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.roles import LOCK_FOLDER
from memobank.git.checkouts import Checkouts
from memobank.git.snapshot import Snapshot

if TYPE_CHECKING:
    from memobank.git.change import Change

LOCK_VERSION = 1
LOCK_ENDING = ".lock"
NO_DATE = "none"
PREAMBLE = "# The files as they were reviewed. `memobank review` writes this; commit it."

LONGEST_FILE_NAME = 255  # bytes, on every common file system
KEPT_OF_LONG_NAME = 100

UNSAFE_IN_NAME = re.compile(r"[^\w.-]")
OUR_SIDE, ANCESTOR, THEIR_SIDE, END = "<" * 7, "|" * 7, "=" * 7, ">" * 7  # git's conflict markers
VERSION_LINE = r"version (\d{1,9})\b"
HEADER = r"version 1\nlast_reviewed (none|\d{4}-\d\d-\d\d)\s*"
PINNED_FILE = r"(?m)\nfile (.+)\nblob ([0-9a-f]{40}|[0-9a-f]{64})$"


class Lock(NamedTuple):
    last_reviewed: str | None
    files: dict[str, str]  # the blob id of each file


def lock_path(document: Document) -> str:
    return f"{document.bases[0]}/{LOCK_FOLDER}/{lock_name(document.id)}"


def lock_name(document_id: str) -> str:
    """Name a document's lock. A rule file's id is a path, so its slashes are encoded.

    With real folders, a line such as `.claude/` in `.gitignore` would hide the lock of `.claude/rules/a.md`.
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


@lru_cache(maxsize=16)  # the git hook compares a lock with the files after a commit, and before it
def parse_lock(data: bytes, root: str) -> Lock:
    text = _meaningful_lines(decode(data))
    version = re.match(VERSION_LINE, text)
    if version and int(version[1]) > LOCK_VERSION:
        raise MemobankError(f"it has format version {version[1]}, which needs a newer memobank")

    pieces = re.split(PINNED_FILE, text)  # in threes: other text, a name, its blob
    header = re.fullmatch(HEADER, "".join(pieces[::3]))
    if not header:
        raise MemobankError("it is not in the lock format")

    names = [_unquoted(name) if name[0] == '"' else name for name in pieces[1::3]]
    # Normalising is slow, and only a path that leaves the slice needs it.
    files = [paths.join(root, name) if name[:2] == ".." else f"{root}/{name}" for name in names]
    return Lock(None if header[1] == NO_DATE else header[1], dict(zip(files, pieces[2::3], strict=True)))


def sides_of_conflict(text: str) -> tuple[str, str]:
    """Split a lock with conflict markers into our version and theirs."""
    ours = []
    theirs = []
    part = END
    for line in text.split("\n"):
        if line.startswith((OUR_SIDE, ANCESTOR, THEIR_SIDE, END)):
            part = line[: len(END)]
            continue
        if part in (OUR_SIDE, END):
            ours.append(line)
        if part in (THEIR_SIDE, END):
            theirs.append(line)
    return "\n".join(ours), "\n".join(theirs)


def _percent_encoded(character: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in character[0].encode(errors="replace"))


def _meaningful_lines(text: str) -> str:
    if any(marker[0] in text and f"\n{marker}" in f"\n{text}" for marker in (OUR_SIDE, THEIR_SIDE, END)):
        raise MemobankError("it holds merge conflict markers")
    return "\n".join([line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"])


def _quoted_if_needed(name: str) -> str:
    is_plain = name.isprintable() and name == name.strip() and not name.startswith('"')
    return name if is_plain else json.dumps(name)


def _unquoted(written: str) -> str:
    try:
        return str(json.loads(written))
    except ValueError:
        raise MemobankError(f"the quoting of {written} is broken") from None


class LockFile(NamedTuple):
    """The bytes of a lock. Its `repr` is a digest of them, which keeps a cache key short."""

    data: bytes

    def __repr__(self) -> str:
        return f"LockFile({digest(self.data)})"


# A lock that is there but cannot be read must not pass for no lock. This one fails to parse.
UNREADABLE = LockFile(b"")


class LockFiles(Protocol):
    """A place to read locks from."""

    def of(self, document: Document) -> LockFile | None: ...


class LocksInGit:
    """The locks of the index or of a commit."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._known: dict[str, LockFile | None] = {}

    def of(self, document: Document) -> LockFile | None:
        path = lock_path(document)
        if path not in self._known:
            self._known[path] = self._read(path)
        return self._known[path]

    def _read(self, path: str) -> LockFile | None:
        blob = self._snapshot.blob(path)
        if blob is None:
            return None
        return _lock_file(self._snapshot.read(path, blob))


class LocksBeforeChange:
    """The locks as they were before a commit or a branch changed them."""

    def __init__(self, change: "Change", after: LockFiles) -> None:
        self._change = change
        self._after = after

    def of(self, document: Document) -> LockFile | None:
        file = self._change.files.get(lock_path(document))
        if file is None:
            return self._after.of(document)
        if file.old is None:
            return None
        return _lock_file(self._change.old_content(file))


class LocksOnDisk:
    """The locks of the working tree. Those that a sparse checkout leaves out are read from git."""

    def __init__(self, checkouts: Checkouts) -> None:
        self._checkouts = checkouts
        self._has_sparse_checkout = any(checkout.repo.is_sparse for checkout in checkouts)
        self._known: dict[str, LockFile | None] = {}

    def of(self, document: Document) -> LockFile | None:
        """A lock is read only once, so that a cache key and its result rest on the same bytes."""
        if document.path not in self._known:
            self._known[document.path] = self._read(document)
        return self._known[document.path]

    def _read(self, document: Document) -> LockFile | None:
        path = lock_path(document)
        if os.access(path, os.F_OK):  # much quicker than a failed `open`, for thousands of documents
            try:
                return LockFile(paths.read_bytes(path))
            except OSError:
                return UNREADABLE
        if self._has_sparse_checkout and self._is_left_out(path):
            return self._left_out.of(document)
        return None

    @cached_property
    def _left_out(self) -> LocksInGit:
        return LocksInGit(Snapshot.of_disk(self._checkouts))

    def _is_left_out(self, path: str) -> bool:
        checkout = self._checkouts.holding(path)
        if checkout is None or not checkout.repo.is_sparse:
            return False
        return path not in checkout.status.removed


def _lock_file(data: bytes | None) -> LockFile:
    return UNREADABLE if data is None else LockFile(data)
