"""What two branches have reviewed, read from a lock that holds their merge conflict."""

from memobank.checks.drift.differences import Blobs
from memobank.checks.drift.locks import parse_lock
from memobank.support.errors import MemobankError
from memobank.support.text import decode

OURS, ANCESTOR, THEIRS, END = "<" * 7, "|" * 7, "=" * 7, ">" * 7


def reviewed_by_either_side(data: bytes, root: str, current: Blobs) -> Blobs | None:
    """A file is reviewed if one side saw it as it is now. The result is None if a side is unreadable."""
    try:
        ours, theirs = [parse_lock(side.encode(), root).files for side in _sides(decode(data))]
    except MemobankError:
        return None

    reviewed = {}
    for path in ours.keys() | theirs.keys():
        seen = (ours.get(path), theirs.get(path))
        blob = current.get(path) if current.get(path) in seen else seen[0] or seen[1]
        if blob:
            reviewed[path] = blob
    return reviewed


def _sides(text: str) -> tuple[str, str]:
    ours = []
    theirs = []
    part = END
    for line in text.split("\n"):
        if line.startswith((OURS, ANCESTOR, THEIRS, END)):
            part = line[: len(END)]
            continue
        if part in (OURS, END):
            ours.append(line)
        if part in (THEIRS, END):
            theirs.append(line)
    return "\n".join(ours), "\n".join(theirs)
