"""Joining a teammate's commits with ours. It always succeeds, and leaves no conflict marker.

Where both changed the same thing, the later edit wins, and the other stays reachable in the merge's parent.
"""

import json
import re
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from memobank.git import listing
from memobank.git.repo import Repo
from memobank.memory.entries import is_entry_file, merge_keys, read_fields, render_fields
from memobank.memory.facts import merge_twins
from memobank.memory.repository import Repository
from memobank.support import paths
from memobank.support.errors import MemobankError

MARKER_SIZE = 57  # unlike the markers that other tools leave in their logs
CLASH = re.compile("(?ms)" + "(.*?)".join(rf"^[{sign}]{{{MARKER_SIZE}}}[^\n]*\n" for sign in "<|=>"))


def integrate(store: Repository, theirs: str) -> None:
    """The store must be locked."""
    with closing(store.git()) as git:
        base = git.head and (git.text("merge-base", git.head, theirs, ok=(0, 1)) or None)
        if base == theirs:
            return
        if base == git.head or not git.head:
            store.fast_forward(theirs)
            return
        ours = store.changes(base, git.head)
        edits: dict[str, bytes | listing.Entry] = {}
        for name, entry in store.changes(base, theirs).items():
            own = ours.get(name)
            if own is None or (entry.blob and not own.blob):  # an edit outlives a deletion
                edits[name] = entry
            elif entry.blob and own.blob != entry.blob:
                old, mine, other = (
                    git.read_blob(blob) if blob else b"" for blob in (entry.before, own.blob, entry.blob)
                )
                edits[name] = merge_file(git, name, old or b"", mine or b"", other or b"")
    store.commit(edits, "Merge the remote's memory", merging=theirs)


def merge_file(git: Repo, name: str, old: bytes, ours: bytes, theirs: bytes) -> bytes:
    if is_entry_file(name):
        with suppress(MemobankError):
            return _merge_entry(old, ours, theirs)
    elif paths.extension(name) == "json":
        return max(ours, theirs, key=_updated)
    elif b"\0" not in old + ours + theirs:
        return _merge_text(git, old, ours, theirs)
    return ours


def _merge_entry(old: bytes, *versions: bytes) -> bytes:
    in_order = sorted(map(read_fields, versions), key=lambda fields: str(fields.get("updated")))
    return render_fields(merge_keys(read_fields(old) if old else {}, *in_order))


def _updated(data: bytes) -> str:
    try:
        return str(json.loads(data)["updated"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _merge_text(git: Repo, old: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Git merges what it can. We settle the places where both wrote."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ours", "old", "theirs")]
        for file, data in zip(files, (ours, old, theirs), strict=True):
            file.write_bytes(data if data.endswith(b"\n") or not data else data + b"\n")
        options = ("--stdout", "--diff3", f"--marker-size={MARKER_SIZE}")
        merged = git.run("merge-file", *options, *map(str, files), ok=range(128))
    return CLASH.sub(_settle, merged.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _settle(clash: re.Match[str]) -> str:
    """Our lines less those that they removed, then the lines that they added."""
    ours, old, theirs = (part.split("\n")[:-1] for part in clash.groups())
    removed, known = {*old} - {*theirs}, {*old, *ours}
    added = [line for line in theirs if line not in known or (not old and line.startswith(("```", "~~~")))]
    lines = [*(line for line in ours if line not in removed), *added]
    return "".join(f"{line}\n" for line in merge_twins(lines, old))
