"""A change since a review, as a diff that a person can read."""

import difflib

from memobank.checks.changes import Comparer
from memobank.checks.verdict import FileChange
from memobank.corpus.island import Island

MAX_DIFF_LINES = 300
MAX_COMPARED_LINES = 20_000


def unified_diff(change: FileChange, comparer: Comparer, island: Island) -> str:
    name = island.shown(change.path)
    old, new = comparer.read(change.path, change.old), comparer.read(change.path, change.new)
    if old is None or new is None:
        return f"{name} changed, but this clone lacks the reviewed version; read the whole file"
    before, after = (data.decode(errors="replace").splitlines() for data in (old, new))
    if b"\0" in old or b"\0" in new or len(before) + len(after) > MAX_COMPARED_LINES:
        return f"{name} changed, and is binary or too large to show"
    labels = (f"reviewed/{name}" if change.old else "/dev/null", f"now/{name}" if change.new else "/dev/null")
    lines = list(difflib.unified_diff(before, after, *labels, lineterm="")) or [
        f"--- {labels[0]}",
        f"+++ {labels[1]}",
    ]
    if len(lines) > MAX_DIFF_LINES:
        lines[MAX_DIFF_LINES:] = [f"... and {len(lines) - MAX_DIFF_LINES:,} more lines"]
    return "\n".join(lines)
