"""An entry, and its file: crewmemory's layout, with the blob ids of its linked files added."""

import os
import re
import unicodedata
import zlib
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from memobank.corpus.header import read_header, split
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import MAX_DOCUMENT_BYTES, decode

FOLDERS = {
    **{kind: f"{kind}s" for kind in ("note", "decision", "solution", "gotcha", "pattern", "handoff")},
    "summary": "summaries",
}
KIND_IN = {folder: kind for kind, folder in FOLDERS.items()}
FACT = "fact"
KINDS = (*FOLDERS, FACT)
STATUSES = ("unverified", "verified", "stale", "superseded")
BODY = ""  # the key that holds the body, among an entry's fields
MAX_NAME_CHARS = 40

Fields = dict[str, Any]


class Entry(NamedTuple):
    id: str
    kind: str
    title: str
    body: str
    author: str
    created: str
    updated: str
    scope: str
    name: str  # of its file, in the store
    status: str = "unverified"
    tags: tuple[str, ...] = ()
    project: str = ""  # empty: global
    branch: str = ""
    files: tuple[str, ...] = ()
    blobs: Mapping[str, str] = {}
    commits: tuple[str, ...] = ()
    superseded_by: str = ""
    verified: str = ""

    @property
    def checked(self) -> str:
        """When someone last vouched for it."""
        return self.verified or (self.updated if self.status == "verified" else self.created)

    def links(self, name: str) -> bool:
        """Whether it is about this file or folder, a folder above it or a file below."""
        own = (file.rstrip("/") for file in self.files)
        return any(name == "." or paths.is_within(name, file) or paths.is_within(file, name) for file in own)


def is_entry_file(name: str) -> bool:
    is_readme = paths.name(name).lower() == "readme.md"
    return name.partition("/")[0] in KIND_IN and paths.extension(name) == "md" and not is_readme


def read_fields(data: bytes) -> Fields:
    if len(data) > MAX_DOCUMENT_BYTES:
        raise MemobankError("the file is over 2 MiB; shorten it")
    text = decode(data)
    parts = split(text)
    if parts.header is None:
        raise MemobankError("it has no header; start it with `id` and `title` between lines of `---`")
    header = read_header(parts)
    return header.values | {"tags": header.items("tags"), BODY: parts.body.strip("\n").rstrip()}


def render_fields(fields: Fields) -> bytes:
    import yaml

    keys = {key: value for key, value in fields.items() if key != BODY}
    header = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, width=1 << 20)
    return f"---\n{header}---\n\n{fields.get(BODY, '')}\n".encode(errors="replace")


def read_entry(data: bytes, scope: str, name: str) -> Entry:
    fields = read_fields(data)

    def text(key: str) -> str:
        if isinstance(value := fields.get(key), list | dict):
            raise MemobankError(f"`{key}` takes one value; remove the list or mapping")
        return "" if value is None else str(value).strip()

    def texts(key: str) -> tuple[str, ...]:
        value = fields.get(key)
        return tuple(
            str(item) for item in (value if isinstance(value, list) else [value]) if item is not None
        )

    if not text("title"):
        raise MemobankError("the header has no `title`; add one")
    if (status := text("status").lower() or STATUSES[0]) not in STATUSES:
        status = STATUSES[0]
    blobs = fields["blobs"] if isinstance(fields.get("blobs"), dict) else {}
    created, updated, verified = (timestamp_in(text(key)) for key in ("created", "updated", "verified"))
    return Entry(
        id=text("id") or paths.printable(paths.name(name)[:-3]),
        kind=KIND_IN[name.partition("/")[0]],
        title=text("title"),
        body=fields[BODY],
        author=text("author"),
        created=created or updated,
        updated=updated or created,
        scope=scope,
        name=name,
        status=status,
        tags=texts("tags"),
        project=text("project"),
        branch=text("branch"),
        files=tuple(file.replace("\\", "/").removeprefix("./") for file in texts("files")),
        blobs={file: str(blob) for file, blob in blobs.items() if re.fullmatch("[0-9a-f]{40,64}", str(blob))},
        commits=texts("commits"),
        superseded_by=text("superseded_by"),
        verified=verified,
    )


def render_entry(entry: Entry, old: bytes | None = None) -> bytes:
    """Keys of `old` that we do not know are kept."""
    fields: Fields = {"id": entry.id, "type": entry.kind}
    for key in ("title", "author", "created", "updated", "tags", "status"):
        fields[key] = _plain(getattr(entry, key))
    optional = ("project", "branch", "files", "commits", "superseded_by", "verified", "blobs")
    fields |= {key: _plain(value) for key in optional if (value := getattr(entry, key))}
    others = {
        key: value
        for key, value in (read_fields(old) if old else {}).items()
        if key not in (*fields, *optional)
    }
    return render_fields(fields | others | {BODY: entry.body})


def merge_keys(base: Fields, earlier: Fields, later: Fields) -> Fields:
    """Key by key, so that one person's new status and another's new text both survive."""
    merged = {
        key: (earlier if later.get(key) == base.get(key) else later).get(key) for key in later | earlier
    }
    return {key: value for key, value in merged.items() if value is not None}


def new_id(author: str) -> str:
    """Nothing of the title is in it, so titles in any script cannot collide."""
    label = re.sub(r"[^a-z0-9]+", "-", author.lower())[:20].strip("-") or "member"
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{label}-{os.urandom(4).hex()}"


def file_name_for(name: str) -> str:
    """One safe path segment, as crewmemory spells it. A name that loses more than spaces gets a checksum."""
    name = unicodedata.normalize("NFC", name)
    slug = re.sub(r"[^\w-]+", "-", name).strip("-")[:MAX_NAME_CHARS]
    is_exact = slug == name.replace(" ", "-") and not re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d|", slug)
    return slug if is_exact else f"{slug}-{zlib.crc32(name.encode(errors='replace')):08x}".lstrip("-")


def now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def timestamp_in(text: str) -> str:
    """In UTC and in one form, so that they sort as text; empty where it is none."""
    try:
        moment = datetime.fromisoformat(text)
        if moment.year < 1000:
            return ""
        return f"{moment.astimezone(UTC) if moment.tzinfo else moment:%Y-%m-%dT%H:%M:%SZ}"
    except (ValueError, OverflowError):
        return ""


def days_since(timestamp: str) -> float:
    """Zero where it is not known."""
    try:
        return max((datetime.now(UTC) - datetime.fromisoformat(timestamp)).total_seconds() / 86_400, 0)
    except (ValueError, TypeError):
        return 0


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else dict(value) if isinstance(value, Mapping) else value
