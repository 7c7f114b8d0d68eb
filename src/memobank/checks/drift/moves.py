"""Where a file or a folder that is gone has moved to, as far as history shows."""

from memobank.checks.drift.contents import Contents
from memobank.checks.drift.lines import are_alike
from memobank.git.checkouts import Checkout
from memobank.git.snapshot import Snapshot
from memobank.support import paths

CANDIDATES_READ = 30
LONGEST_CHAIN = 10


def moved_to(path: str, snapshot: Snapshot, contents: Contents) -> str | None:
    timelines = snapshot.committed(path)
    if not timelines or path in timelines:
        return _follow_file(path, snapshot, contents)

    # A folder went where the last file to leave it went. One that is still committed is leaving right now.
    def when_it_left(file: str) -> tuple[bool, int]:
        newest = timelines[file][-1]
        return newest.blob is not None, newest.commit.number

    last_file = max(timelines, key=when_it_left)
    place_in_folder = last_file.removeprefix(path)
    target = _follow_file(last_file, snapshot, contents)
    if target and target.endswith(place_in_folder):
        return target.removesuffix(place_in_folder)
    return None


def _follow_file(path: str, snapshot: Snapshot, contents: Contents) -> str | None:
    for _ in range(LONGEST_CHAIN):
        successor = _successor(path, snapshot, contents)
        if successor is None or snapshot.blob(successor):
            return successor
        path = successor
    return None


def _successor(path: str, snapshot: Snapshot, contents: Contents) -> str | None:
    """Find a file that is like this one, and that was added in the commit that deleted this one."""
    versions = snapshot.timeline(path)
    checkout = snapshot.checkouts.holding(path)
    if checkout is None or len(versions) < 2 or versions[-2].blob is None:
        return None
    last_blob = versions[-2].blob
    added = _added_files_like(path, versions[-1].commit.number, checkout, snapshot)

    def likeliest_first(other: str) -> tuple[bool, bool, str]:
        return added[other] != last_blob, paths.name(other) != paths.name(path), other

    data = contents.read(path, last_blob) or b""
    for other in sorted(added, key=likeliest_first)[:CANDIDATES_READ]:
        if are_alike(data, contents.read(other, added[other]) or b""):
            return other
    return None


def _added_files_like(path: str, number: int, checkout: Checkout, snapshot: Snapshot) -> dict[str, str]:
    """The files with the same ending that one commit added, each with its blob."""
    if number == snapshot.pending_commit(checkout).number:
        touched = snapshot.pending_below(checkout.top)
    else:
        touched = [other for other, _ in checkout.history.changes_of(number, number)]

    added = {}
    for other in touched:
        if paths.extension(other) != paths.extension(path):
            continue
        blobs = [version.blob for version in snapshot.timeline(other) if version.commit.number <= number]
        existed_before = len(blobs) > 1 and blobs[-2] is not None
        if blobs and blobs[-1] and not existed_before:
            added[other] = blobs[-1]
    return added
