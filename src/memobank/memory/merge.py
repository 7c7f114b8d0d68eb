"""Joining a teammate's commits with ours. It always succeeds, and leaves no conflict marker.

Where both changed the same thing, the later edit wins, and the other stays reachable in the merge's parent.
"""

import json
from contextlib import closing, suppress

from memobank import paths
from memobank.errors import MemobankError
from memobank.git import listing
from memobank.memory.entries import is_entry_file, read_fields, render_fields
from memobank.memory.repository import Repository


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
                edits[name] = merge_file(name, old or b"", mine or b"", other or b"")
    store.commit(edits, "Merge the remote's memory", merging=theirs)


def merge_file(name: str, old: bytes, ours: bytes, theirs: bytes) -> bytes:
    if is_entry_file(name):
        with suppress(MemobankError):
            return _merge_entry(old, ours, theirs)
    elif paths.extension(name) == "json":
        return max(ours, theirs, key=_updated)
    elif b"\0" not in ours + theirs:
        return _merge_lines(*(data.splitlines() for data in (old, ours, theirs)))
    return ours


def _merge_entry(old: bytes, *versions: bytes) -> bytes:
    """Key by key, so that one person's new status and another's new text both survive."""
    base = read_fields(old) if old else {}
    earlier, later = sorted(map(read_fields, versions), key=lambda fields: str(fields.get("updated")))
    merged = {
        key: (earlier if later.get(key) == base.get(key) else later).get(key) for key in later | earlier
    }
    return render_fields({key: value for key, value in merged.items() if value is not None})


def _updated(data: bytes) -> str:
    try:
        return str(json.loads(data)["updated"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _merge_lines(old: list[bytes], ours: list[bytes], theirs: list[bytes]) -> bytes:
    """Their removals and additions, applied to our lines. An addition follows the line that it followed."""
    removed, present = {*old} - {*theirs}, {*ours}
    seen = present | {*old}
    added_after: dict[bytes | None, list[bytes]] = {}
    anchor = None
    for line in theirs:
        if line not in seen:
            added_after.setdefault(anchor, []).append(line)
        elif line in present and line.strip():
            anchor = line
    merged = added_after.pop(None, [])
    for line in ours:
        merged += [*[line] * (line not in removed), *added_after.pop(line, ())]
    return b"".join(line + b"\n" for line in merged)
