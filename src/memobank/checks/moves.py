"""Where a file or a folder that is gone went, as far as history shows."""

from memobank.git.snapshot import Snapshot
from memobank.support import paths

SIMILAR_SHARE = 0.5  # git's own threshold for a rename
CANDIDATES_READ = 30
LONGEST_CHAIN = 10


def moved_to(path: str, snapshot: Snapshot) -> str | None:
    ever = snapshot.committed(path)
    if not ever or path in ever:
        return _follow(path, snapshot)
    # A folder went where the file that left it last did.
    member = max(ever, key=lambda file: (ever[file][-1].blob is not None, ever[file][-1].commit.number))
    target = _follow(member, snapshot)
    return (
        target.removesuffix(member[len(path) :]) if target and target.endswith(member[len(path) :]) else None
    )


def _follow(path: str, snapshot: Snapshot) -> str | None:
    for _ in range(LONGEST_CHAIN):
        if not (successor := _successor(path, snapshot)) or snapshot.blob(successor):
            return successor
        path = successor
    return None


def _successor(path: str, snapshot: Snapshot) -> str | None:
    changes, checkout = snapshot.timeline(path), snapshot.checkouts.holding(path)
    if len(changes) < 2 or not checkout or not (blob := changes[-2].blob):
        return None
    number = changes[-1].commit.number
    if number == checkout.uncommitted.number:
        touched = snapshot.pending_below(checkout.top)
    else:
        touched = [other for other, change in checkout.history.changes_of(number, number) if change.blob]
    added = {}
    for other in touched:
        if paths.extension(other) == paths.extension(path) or paths.name(other) == paths.name(path):
            until_then = [change for change in snapshot.timeline(other) if change.commit.number <= number]
            if until_then and until_then[-1].blob and not (until_then[1:] and until_then[-2].blob):
                added[other] = until_then[-1].blob
    likeliest = sorted(added, key=lambda p: (added[p] != blob, paths.name(p) != paths.name(path), p))
    data = snapshot.read(path, blob) or b""
    alike = (
        other
        for other in likeliest[:CANDIDATES_READ]
        if are_alike(data, snapshot.read(other, added[other]) or b"")
    )
    return next(alike, None)


def are_alike(old: bytes, new: bytes) -> bool:
    before, after = set(old.splitlines()), set(new.splitlines())
    return len(before & after) >= SIMILAR_SHARE * max(len(before), len(after))
