"""Which differences between two sets of files count as a change, and how large each is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from memobank.base.globs import Globs
from memobank.base.text import unix_line_ends
from memobank.drift.contents import A_REPORT, Contents
from memobank.drift.verdict import RealChange
from memobank.git import budget
from memobank.git.blobs import blob_id
from memobank.git.listing import FileChange
from memobank.git.renames import likely_pairs
from memobank.languages.compare import MAX_PARSED_BYTES, has_declarations, is_cosmetic
from memobank.languages.lines import changed_lines

FILES_READ_AHEAD = 16
WORK_TO_MEASURE = 500  # one change, and a unit more for each of its bytes

Blobs = Mapping[str, str]  # the blob id of each file


class _Upcoming:
    """The next changes, to read ahead. They affect no result, so the `repr` keeps them out of the key."""

    def __init__(self, changes: Sequence[FileChange] = ()) -> None:
        self.changes = changes

    def __repr__(self) -> str:
        return "Upcoming()"


def differing_files(old: Blobs, new: Blobs) -> list[FileChange]:
    """List the files whose blobs differ, sorted by path."""
    differing = {path for path, _blob in old.items() ^ new.items()}
    return [FileChange(path, old.get(path), new.get(path)) for path in sorted(differing)]


def real_changes(
    differing: Sequence[FileChange], globs: Globs, contents: Contents, only_files: Iterable[str] | None = None
) -> Iterator[RealChange]:
    """Leave out moves, cosmetic edits, and edits that miss the declarations that the globs anchor on.

    A file that the globs do not match, or that is not among `only_files`, counts only as one end of a move.
    """
    wanted = {change.path for change in differing} if only_files is None else set(only_files)
    moved = cache(lambda: _moved_files(differing, wanted, contents))  # most commits only edit files
    governed = [change for change in differing if change.path in wanted and globs.matches(change.path)]
    for position, change in enumerate(governed):
        if not (change.old and change.new) and change.path in moved():
            continue
        upcoming = _Upcoming(governed[position : position + FILES_READ_AHEAD])
        lines = size_of_change(change, contents, globs.anchors(change.path), upcoming)
        if lines:
            yield RealChange(change.path, change.old, change.new, lines)


def size_of_change(
    change: FileChange, contents: Contents, anchors: Sequence[str] = (), upcoming: _Upcoming | None = None
) -> int:
    """Count the lines that changed. The result is 0 if nothing that counts has changed."""
    upcoming = upcoming or _Upcoming()
    change = change._replace(mode="")  # only some callers know it, and all must share one cache key
    size = contents.cache.call(_measure, change, tuple(anchors), contents, upcoming, about=change.path)
    if size is not None:
        return size
    return 0 if _differs_only_in_line_ends(change, contents) else 1


def _measure(
    change: FileChange, anchors: tuple[str, ...], contents: Contents, upcoming: _Upcoming
) -> int | None:
    """The result is None if a version cannot be read."""
    budget.checkpoint()
    if not contents.is_in_memory(change.path, change.old or change.new):
        contents.prefetch((each.path, blob) for each in upcoming.changes for blob in (each.old, each.new))
    old = contents.read(change.path, change.old)
    new = contents.read(change.path, change.new)
    if old is None or new is None:
        return None
    budget.charge(WORK_TO_MEASURE + len(old) + len(new))

    if A_REPORT in (old, new) and {old, new} <= {A_REPORT, b""}:
        return 0
    if change.old and change.new and is_cosmetic(change.path, old, new):
        return 0
    is_anchored = bool(anchors) and has_declarations(change.path)
    if is_anchored and all(_keeps_declaration(change, name, contents) for name in anchors):
        return 0
    return max(count_changed_lines(old, new), 1)


def _keeps_declaration(change: FileChange, name: str, contents: Contents) -> bool:
    before = contents.declared_forms(change.path, change.old, name)
    after = contents.declared_forms(change.path, change.new, name)
    if before is None or before != after:
        return False
    if before:
        return True
    # If the name is there in a shape that we do not know, the whole file counts.
    return not contents.mentions(change.path, change.new, name)


def _differs_only_in_line_ends(change: FileChange, contents: Contents) -> bool:
    """Without the old content, its id still shows whether it was the new content with other line ends."""
    new = contents.read(change.path, change.new)
    if change.old is None or change.new is None or new is None:
        return False
    unix = unix_line_ends(new)
    windows = unix.replace(b"\n", b"\r\n")
    return change.old in (blob_id(unix, like=change.old), blob_id(windows, like=change.old))


def _moved_files(differing: Sequence[FileChange], wanted: set[str], contents: Contents) -> set[str]:
    """Find both ends of each move that leaves the content as it was, or changes only its layout."""
    removed = {change.path: change.old for change in differing if change.old and not change.new}
    added = {change.path: change.new for change in differing if change.new and not change.old}

    moved: set[str] = set()
    for old_path, new_path in likely_pairs(removed, added):
        if wanted.isdisjoint((old_path, new_path)):
            continue
        edit = FileChange(new_path, removed[old_path], added[new_path])
        if edit.old == edit.new or not size_of_change(edit, contents):
            moved.update((old_path, new_path))
    return moved


def count_changed_lines(old: bytes, new: bytes) -> int:
    if not fits_in_lines(old, new):
        return abs(old.count(b"\n") - new.count(b"\n"))
    removed, added = changed_lines(old, new)
    return len(removed) + len(added)


def fits_in_lines(*versions: bytes) -> bool:
    """Whether the versions are small enough to split. A list of lines takes many times the file's size."""
    return all(len(data) <= MAX_PARSED_BYTES for data in versions)
