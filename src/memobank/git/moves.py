"""Where a file or a folder that is gone has moved to, as far as history shows."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.git.snapshot import Snapshot, latest_addition

LONGEST_CHAIN = 10
FILES_FOLLOWED = 20


class Move(NamedTuple):
    """Where some files went together."""

    place: str
    number: int  # of the commit in which they left


def moved_to(path: str, snapshot: Snapshot) -> str | None:
    """Give the path that a file or a folder has now."""
    timelines = snapshot.committed(path)
    if not timelines or path in timelines:
        return _follow_file(path, snapshot)

    # Follow the last file to leave the folder. If HEAD still has a file there, that one is the last.
    def when_it_left(file: str) -> tuple[bool, int]:
        newest = timelines[file][-1]
        return newest.blob is not None, newest.commit.number

    last_file = max(timelines, key=when_it_left)
    place_in_folder = last_file.removeprefix(path)
    target = _follow_file(last_file, snapshot)
    if target and target.endswith(place_in_folder):
        return target.removesuffix(place_in_folder)
    return None


def common_move(place: str, files: Sequence[str], snapshot: Snapshot) -> Move | None:
    """Find where a place went, judging by the last of `files` to leave it. All of them must be gone.

    This is stricter than `moved_to`: there is no result if they were scattered, or mostly deleted.
    """
    timelines = {file: snapshot.timeline(file) for file in files}
    left_in = {file: versions[-1].commit.number for file, versions in timelines.items() if len(versions) > 1}
    if not left_in:
        return None
    number = max(left_in.values())
    last_files = sorted(file for file in left_in if left_in[file] == number)
    spread = last_files[:: len(last_files) // FILES_FOLLOWED + 1]
    # All empty files are alike, so they do not show where a folder went.
    sample = [file for file in spread if not _is_empty(file, timelines[file][-2].blob, snapshot)]

    targets = []
    votes: Counter[str] = Counter()
    for file in sample:
        target = _follow_file(file, snapshot)
        if target is None:
            continue
        targets.append(target)
        if target.endswith(file.removeprefix(place)):
            votes[target.removesuffix(file.removeprefix(place))] += 1
    if not votes or 2 * len(targets) < len(sample):
        return None
    new_place = votes.most_common(1)[0][0]
    if all(paths.is_within(target, new_place) for target in targets):
        return Move(new_place, number)
    return None


def former_paths(path: str, snapshot: Snapshot) -> Iterator[str]:
    """Yield the paths that a file had before, the latest first."""
    versions = snapshot.timeline(path)
    for _ in range(LONGEST_CHAIN):
        checkout = snapshot.checkouts.holding(path)
        if checkout is None or not any(version.blob for version in versions):
            return
        added = latest_addition(versions).commit
        old_path = snapshot.renames_in(checkout, added).old_path(path)
        if old_path is None:
            return
        yield old_path

        path = old_path
        # Another file may have taken the old path since. A pending commit has no id, and is the latest.
        versions = snapshot.committed_timeline(path)
        if added.id:
            versions = [version for version in versions if version.commit.number < added.number]


def _is_empty(path: str, blob: str | None, snapshot: Snapshot) -> bool:
    return blob is None or snapshot.read(path, blob, limit=1) == b""


def _follow_file(path: str, snapshot: Snapshot) -> str | None:
    for _ in range(LONGEST_CHAIN):
        checkout = snapshot.checkouts.holding(path)
        versions = snapshot.timeline(path)
        if checkout is None or not versions:
            return None
        new_path = snapshot.renames_in(checkout, versions[-1].commit).new_path(path)
        if new_path is None or snapshot.blob(new_path):
            return new_path
        path = new_path
    return None
