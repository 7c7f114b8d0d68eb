"""The files that an entry links: recording them, following their moves, and noticing when they change."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.globs import split_anchor
from memobank.base.text import one_line
from memobank.drift.contents import Contents
from memobank.drift.differences import size_of_change
from memobank.drift.verdict import RealChange
from memobank.git import budget, listing
from memobank.git.blobs import DiskFiles, blob_id
from memobank.git.branches import merge_base
from memobank.git.checkouts import Checkouts
from memobank.git.listing import FileChange
from memobank.git.repo import Repo, find_top
from memobank.git.snapshot import Snapshot
from memobank.memory.entry import Entry, Moves, glob_matches, glob_starts, is_glob, split_links
from memobank.memory.index import EntryIndex
from memobank.memory.inputs import checked_list, without_repeats
from memobank.memory.worktree import Worktree

if TYPE_CHECKING:
    from memobank.languages.base import Declaration

# `:12`, a range `:12-20`, or `:12:5` with a column, as compilers print it.
FILE_AND_LINE = r"(?P<file>.+?):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|:\d+)?"
MOST_MATCHES_RECORDED = 50  # each takes a line of the entry's header

FACT_HAS_NO_LINKS = "a fact is one line and links no files; save a note or a gotcha instead"


def with_links(entry: Entry, written: Sequence[str], worktree: Worktree, moves: Moves) -> Entry:
    """Link exactly these paths, each of which may be a glob, or end in `#name` or `:LINE`.

    A file that was linked before keeps its recorded version, so that relinking hides no change.
    """
    links = without_repeats(_link_for(path, worktree) for path in written)
    checked_list(links, "files")  # only to refuse bad input: cleaning a name would break the link
    files, anchors = split_links(links, whole_names=[link for link in links if _exists(worktree, link)])

    blobs = _blobs_now(files, worktree, moves)
    for name, blob in entry.blobs.items():
        for spelling in {name, moves.get(name, name)}.intersection([*files, *blobs]):
            blobs[spelling] = blob
    return entry._replace(files=files, anchors=anchors, blobs=blobs)


def with_links_of(successor: Entry, old: Entry, worktree: Worktree, moves: Moves) -> Entry:
    """Give a correction the links of what it supersedes, with the files as they are now."""
    blobs = _blobs_now(old.files, worktree, moves)
    return successor._replace(files=old.files, anchors=old.anchors, blobs=blobs)


def with_current_blobs(entry: Entry, worktree: Worktree, moves: Moves) -> Entry:
    blobs = _blobs_now(entry.files, worktree, moves)
    if not entry.project:  # a file that is not here may be in another project
        blobs = {**entry.blobs, **blobs}
    return entry._replace(blobs=blobs)


def link_warnings(entry: Entry, worktree: Worktree, moves: Moves) -> Iterator[str]:
    """Name the links that lead nowhere."""
    for name in entry.files:
        place = moves.get(name, name)
        if name in entry.globs:
            if not _matches_of(name, worktree):
                yield one_line(f"{name} matches no file in {worktree.root}; `**/` reaches into any folder")
            continue
        if not _exists(worktree, place):
            yield f"{one_line(name)} does not exist in {one_line(worktree.root)}; check the path"
            continue
        for anchor in _missing_anchors(entry.anchors_in(name), f"{worktree.root}/{place}"):
            yield one_line(f"found no declaration of {anchor} in {place}, so the whole file counts")


def _link_for(written: str, worktree: Worktree) -> str:
    """Turn what a user wrote into a link. A file's letter case is fixed once its `:12` or `#name` is off."""
    link = worktree.name_of(written)
    if _exists(worktree, link):
        return link
    if found := re.fullmatch(FILE_AND_LINE, link):
        first, last = int(found["first"]), int(found["last"] or found["first"])
        return _link_to_lines(worktree.name_of(found["file"]), first, last, worktree)
    file, anchor = split_anchor(link)
    return f"{worktree.name_of(file)}#{anchor}" if file and anchor else link


def _link_to_lines(file: str, first: int, last: int, worktree: Worktree) -> str:
    """A line moves with the next edit. So name the innermost declaration that holds it, or else its file."""
    declared = _declarations(f"{worktree.root}/{file}")
    holders = [each for each in declared if each.line <= first and last <= each.last_line]
    for holder in sorted(holders, key=lambda each: each.last_line - each.line):
        anchored = f"{file}#{holder.name}"
        if split_anchor(anchored) == (file, holder.name):  # `operator+` cannot be an anchor
            return anchored
    return file


def _blobs_now(names: Iterable[str], worktree: Worktree, moves: Moves) -> dict[str, str]:
    places = {}
    room = MOST_MATCHES_RECORDED
    for name in names:
        if not is_glob(name) or _exists(worktree, name):
            places[name] = moves.get(name, name)
        elif len(matches := _matches_of(name, worktree)) <= room:
            places |= {match: match for match in matches}
            room -= len(matches)
    blobs = _current_blobs(worktree, places.values())
    return {name: blobs[place] for name, place in places.items() if place in blobs}


def _matches_of(glob: str, worktree: Worktree) -> list[str]:
    """The files that a glob matches now, except those that git ignores."""
    starts = {paths.join(worktree.root, start) for start in glob_starts(glob)}
    files = []
    if worktree.top:
        for top in {find_top(start) or worktree.top for start in starts}:  # it may start in a submodule
            with closing(Repo(top)) as repo:
                files += [*listing.index_files(repo), *listing.untracked_files(repo)]
    else:
        for start in starts:
            files += [start, *(f"{folder}/{name}" for folder, _, names in os.walk(start) for name in names)]
    names = {paths.relative(path, worktree.root) for path in files}
    return sorted(name for name in names if glob_matches(glob, name) and _exists(worktree, name))


def _missing_anchors(anchors: Sequence[str], path: str) -> list[str]:
    declared = _declarations(path) if anchors else []
    return [anchor for anchor in anchors if not any(each.is_called(anchor) for each in declared)]


def _declarations(path: str) -> list["Declaration"]:
    from memobank.languages import compare  # slow to import

    try:
        return compare.declarations(path, paths.read_bytes(path, compare.MAX_PARSED_BYTES + 1)) or []
    except OSError:  # such as a folder
        return []


# Moves. An entry keeps the names that it was given, since a teammate's branch may not have the move.


def all_moves(worktree: Worktree, index: EntryIndex) -> Moves:
    """Find which of the files that this project's entries link have moved, and where to."""
    # The hook asks at every read of a file, and must not load every entry each time.
    key = f"links of {index.entries.name} in {worktree.root}"
    version = (worktree.names, index.entries.checksum_of_links())
    names: set[str] | None = index.cache.get(key, version)
    if names is None:
        entries = filter(worktree.is_relevant, index.entries.with_links())
        names = {name for entry in entries for name in entry.files}
        index.cache.put(key, names, version)
    return moves_of(worktree, names, index.cache)


def moves_of(worktree: Worktree, names: Iterable[str], cache: Cache) -> Moves:
    """Give the new name of each of these files that has moved, whether or not the move is committed."""
    gone = {name for name in names if _is_gone(worktree, name)}
    if not gone or not worktree.top:
        return {}

    repo = worktree.repo()
    with closing(Checkouts([repo], cache)) as checkouts:
        key = f"places of links in {worktree.root}"
        places = cache.get(key, repo.head, default={})
        unknown = gone.difference(places)
        if unknown:
            places |= _places(worktree, unknown, Snapshot.of_head(checkouts))
            cache.put(key, places, repo.head)

        # Finding an uncommitted move costs a `git status`, so do it only if a file is not where HEAD has it.
        leaving = {name for name in gone if places[name] and _is_gone(worktree, places[name])}
        if leaving:
            places |= _places(worktree, leaving, Snapshot.of_disk(checkouts))

    return {name: places[name] for name in gone if places[name] not in ("", name)}


def _is_gone(worktree: Worktree, name: str) -> bool:
    """A glob is never gone, and so it never moves."""
    return not _exists(worktree, name) and not is_glob(name)


def _exists(worktree: Worktree, name: str) -> bool:
    return os.path.lexists(f"{worktree.root}/{name}")


def _places(worktree: Worktree, names: Collection[str], snapshot: Snapshot) -> dict[str, str]:
    """The name that each file or folder has in a snapshot. It is empty for one that is not there."""
    places = {}
    for name in names:
        path = worktree.path_of(name)
        place = _place_of(path, snapshot) if path else None
        places[name] = paths.relative(place, worktree.root) if place else ""
    return places


def _place_of(path: str, snapshot: Snapshot) -> str | None:
    from memobank.git import moves  # slow to import, and seldom needed

    if snapshot.exists(path):
        return path
    former_files = list(snapshot.files_ever_below(path))
    if not former_files:
        return None
    if path in former_files:
        return moves.moved_to(path, snapshot)
    move = moves.common_move(path, former_files, snapshot)
    return move.place if move else None


# Changes. A change counts if drift would say that it touches the entry.


def _current_blobs(worktree: Worktree, names: Iterable[str]) -> dict[str, str]:
    """Git's id for each of these files as it is on disk. Folders and missing files are left out."""
    files = {}
    for name in names:
        path = worktree.path_of(name)
        if path and os.path.isfile(path):
            files[name] = path

    if not worktree.top:
        return {name: blob_id(paths.read_bytes(path)) for name, path in files.items()}

    blobs = {}
    with closing(worktree.repo()) as repo:
        disk = DiskFiles(repo)
        for name, path in files.items():
            blob = disk.blob_id(path)
            if blob:
                blobs[name] = blob
    return blobs


def files_changed_since(worktree: Worktree, base: str) -> list[str]:
    """The files that this branch has changed since it left `base`, committed or not."""
    repo = worktree.repo()
    committed = listing.between(repo, merge_base(repo, base), repo.head or "")
    status = listing.status(repo)
    changed = {*committed.files, *status.dirty, *status.removed}
    return [paths.relative(path, worktree.root) for path in changed]


def changed_files(worktree: Worktree, entries: Iterable[Entry], cache: Cache) -> dict[str, list[str]]:
    """The links that have changed since each entry was saved or verified, by the entry's id.

    An entry is left out if it belongs to another project, or if the hook's budget runs out first.
    """
    linking = [entry for entry in entries if entry.files and worktree.is_relevant(entry)]
    names = {name for entry in linking for name in entry.files}
    moves: Moves | None = None
    with budget.optional():
        moves = moves_of(worktree, names, cache)
    if moves is None:  # out of budget, so we cannot tell a moved file from a deleted one
        linking = [entry for entry in linking if not any(_is_gone(worktree, name) for name in entry.files)]
        moves = {}

    blobs = _current_blobs(worktree, {moves.get(name, name) for entry in linking for name in entry.blobs})

    changed = {}
    with closing(_FilesOnDisk(worktree, blobs, moves, cache)) as files:
        for entry in linking:
            with budget.optional():
                changed[entry.id] = [link for link in entry.files if files.has_changed(entry, link)]
    return changed


class _FilesOnDisk:
    """The linked files in the working tree, and what git knows of them."""

    def __init__(self, worktree: Worktree, blobs: Mapping[str, str], moves: Moves, cache: Cache) -> None:
        self._worktree = worktree
        self._blobs = blobs
        self._moves = moves
        repos = [worktree.repo()] if worktree.top else []
        pending = {f"{worktree.root}/{name}": blob for name, blob in blobs.items()}
        self._checkouts = Checkouts(repos, cache)
        self._contents = Contents(Snapshot(self._checkouts, "disk", pending).read, cache)

    def has_changed(self, entry: Entry, link: str) -> bool:
        """Compare blob ids where the entry has them. For a folder or any other file, go by commit times."""
        if link in entry.globs:
            recorded = [name for name in entry.blobs if glob_matches(link, name)]
            if any(self._differs(entry, link, name) for name in recorded):
                return True
            return _is_since_confirmed(self._last_commit_time_of_glob(link, left_out=recorded), entry)
        if link in entry.blobs:
            return self._differs(entry, link, link)
        path = self._worktree.path_of(self._moves.get(link, link))
        return path is not None and _is_since_confirmed(self._last_commit_time([path]), entry)

    def _differs(self, entry: Entry, link: str, name: str) -> bool:
        """Whether the file `name`, which `link` stands for, has changed in a way that touches the entry."""
        place = self._moves.get(name, name)
        path = self._worktree.path_of(place)
        if not path:
            return False
        if place not in self._blobs:
            # The file is gone. But an entry for all projects may mean a file of another project.
            return bool(entry.project)

        change = FileChange(path, entry.blobs[name], self._blobs[place])
        if change.old == change.new or not size_of_change(change, self._contents):
            return False
        return self._contents.cache.call(
            _touches,
            f"{entry.title}\n\n{entry.body}",
            entry.anchors_in(link),
            change,
            self._contents,
            about=f"{entry.id} {change.path}",
        )

    def _last_commit_time(self, places: Sequence[str]) -> int:
        """When one of these files or folders was last committed, in seconds since 1970. Never is 0."""
        checkout = self._checkouts.holding(places[0]) if places else None
        if not checkout:
            return 0
        newest = checkout.history.newest_touching(places)
        return checkout.history.commit(newest.number).time if newest.number else 0

    def _last_commit_time_of_glob(self, glob: str, left_out: Sequence[str]) -> int:
        """The same for all that a glob has ever matched. That may be thousands of files, so it is cached."""
        root = self._worktree.root
        key = f"last commit of {glob} in {root}"
        version = ([checkout.repo.head for checkout in self._checkouts], left_out)
        time: int | None = self._contents.cache.get(key, version)
        if time is None:
            snapshot = Snapshot.of_head(self._checkouts)
            places = []
            for start in glob_starts(glob):
                for path in snapshot.files_ever_below(paths.join(root, start)):
                    name = paths.relative(path, root)
                    if name not in left_out and glob_matches(glob, name):
                        places.append(path)
            time = self._last_commit_time(places)
            self._contents.cache.put(key, time, version)
        return time

    def close(self) -> None:
        self._checkouts.close()


def _touches(text: str, anchors: tuple[str, ...], change: FileChange, contents: Contents) -> bool:
    from memobank.drift.touched import touches_note  # slow to import, and seldom needed

    real_change = RealChange(change.path, change.old, change.new, size_of_change(change, contents))
    return touches_note(text, anchors, real_change, contents)


def _is_since_confirmed(time: int, entry: Entry) -> bool:
    return bool(entry.last_confirmed) and time > datetime.fromisoformat(entry.last_confirmed).timestamp()
