"""Review locks: the blob id of each governed file as it was reviewed. docs/formats.md has the format."""

import json
import re
from typing import NamedTuple

from memobank.model.document import Document
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import decode

LOCK_VERSION = 1
LOCK_FOLDER = ".memobank/reviews"
NO_DATE = "none"
PREAMBLE = "# The files as they were reviewed. `memobank review` writes this; commit it.\n"
ENTRY = re.compile(r"^file (.+)\nblob ([0-9a-f]{40}|[0-9a-f]{64})$", re.MULTILINE)


class Lock(NamedTuple):
    last_reviewed: str | None
    files: dict[str, str]


def lock_path(document: Document) -> str:
    """A rule file's id is a path, and `.claude/` in .gitignore must not catch its lock."""
    name = re.sub(
        r"[^\w.-]", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), document.id
    )
    return f"{document.bases[0]}/{LOCK_FOLDER}/{name}.lock"


def render_lock(lock: Lock, root: str) -> str:
    """Three lines an entry: git then merges changes to neighbouring entries without a conflict."""
    text = f"{PREAMBLE}version {LOCK_VERSION}\nlast_reviewed {lock.last_reviewed or NO_DATE}\n"
    for name, blob in sorted((paths.relative(path, root), blob) for path, blob in lock.files.items()):
        plain = name.isprintable() and name == name.strip() and not name.startswith('"')
        text += f"\nfile {name if plain else json.dumps(name)}\nblob {blob}\n"
    return text


def parse_lock(data: bytes, root: str) -> Lock:
    text = decode(data)
    if re.search(r"^(<{7}|={7}|>{7})", text, re.MULTILINE):
        raise MemobankError("it holds merge conflict markers")
    text = "\n".join(kept for line in text.split("\n") if (kept := line.strip()) and kept[0] != "#")
    version = re.match(r"version (\d+)\b", text)
    if version and int(version[1]) > LOCK_VERSION:
        raise MemobankError(f"it has format version {version[1]}, which needs a newer memobank")
    header = re.fullmatch(r"version 1\nlast_reviewed (none|\d{4}-\d\d-\d\d)\s*", ENTRY.sub("", text))
    if not header:
        raise MemobankError("it is not in the lock format")
    files = {}
    for name, blob in ENTRY.findall(text):
        try:
            path = json.loads(name) if name.startswith('"') else name
        except ValueError:
            raise MemobankError(f"the quoting of {name} is broken") from None
        files[paths.join(root, path) if path.startswith("..") else f"{root}/{path}"] = blob
    return Lock(None if header[1] == NO_DATE else header[1], files)
