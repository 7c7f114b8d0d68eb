"""Questions about one repository's first-parent history."""

import os
import sys
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, TypeVar

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.tuples import NamedTuple
from memobank.git.history_tables import FEW_COMMITS, HistoryTables

# A path itself and everything below it, up to a commit. See `_range_of` for the parameters.
# The plus keeps SQLite from the index of commits, by which it would read the whole table.
AT_OR_BELOW = "path >= ?1 AND path < ?3 AND (path = ?1 OR path >= ?2) AND +number <= ?4"

T = TypeVar("T")
ByPath = dict[str, T]

ENCODING, ERRORS = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
# To find the newest commit of a folder with more than a few versions, we try the latest commits first.
FEW_VERSIONS = 250
LATEST_COMMITS = 10
MANY_VERSIONS = 4000  # with more, we go back through all commits
ROWS_FOR_A_QUERY = 8  # a query takes as long as reading this many more rows
FILES_WORTH_KEEPING = 200
MOST_FILES_KEPT = 150_000


class Commit(NamedTuple):
    number: int  # its place in first-parent history, from 1
    id: str
    time: int
    committed: str  # the day, in the commit's own time zone
    authored: str
    merged: str = ""  # of a merge: its second parent


class Version(NamedTuple):
    """A file as one commit left it."""

    commit: Commit
    blob: str | None  # None if the commit deleted it


class ReplacedVersion(NamedTuple):
    start: int  # the number of the commit that made it
    end: int  # the number of the commit that changed or deleted it
    path: str
    blob: str


class Tip(NamedTuple):
    """A commit, standing for all history up to it. Number 0 stands for no history."""

    number: int
    id: str


Timelines = dict[str, list[Version]]  # each file's versions, oldest first


class History:
    """The history of one HEAD, read from tables that are already up to date.

    A method with an `until` argument sees only the commits up to that number.
    """

    def __init__(self, top: str, tables: HistoryTables, cache: Cache) -> None:
        self.length = tables.length
        self._top = top
        self._tables = tables
        self._cache = cache
        self._commits: dict[int, Commit] = {}
        self._deletions: dict[int, list[tuple[str, str]]] = {}
        # The newest commit of each file or folder. A server keeps them between calls, until HEAD moves.
        # They are plain tuples, which load from the cache much faster than named ones.
        self._newest: dict[str, tuple[int, str]] = {}
        self._newest_key = f"newest commits {top}"
        last_tables, last_newest = cache.in_memory.get(self._newest_key, (None, {}))
        if last_tables == tables:
            self._newest = last_newest
        cache.in_memory[self._newest_key] = (tables, self._newest)
        self._listings: dict[Hashable, dict[str, Any]] = {}

    @property
    def cut_off(self) -> Commit | None:
        """The oldest commit of a shallow clone, which seems to add every file."""
        return self.commit(1) if self._tables.is_cut_off else None

    @property
    def tip(self) -> Tip:
        return Tip(self.length, self._tables.head or "")

    def commit(self, number: int) -> Commit:
        if number not in self._commits:
            needs_many = len(self._commits) * ROWS_FOR_A_QUERY > self.length
            query = f"SELECT * FROM {self._tables.commits} WHERE number BETWEEN ? AND ?"
            rows = self._cache.db.execute(query, (1, self.length) if needs_many else (number, number))
            self._commits.update({row[0]: Commit(*row) for row in rows})
        return self._commits[number]

    def number_of(self, commit_id: str) -> int | None:
        query = f"SELECT number FROM {self._tables.commits} WHERE id = ?"
        row = self._cache.db.execute(query, (commit_id,)).fetchone()
        return row[0] if row else None

    def newest_touching(self, places: Sequence[str]) -> Tip:
        """Find the newest commit that touched one of these files or folders."""
        folders = tuple(f"{place}/" for place in places)
        if f"{self._top}/".startswith(folders):
            return self.tip
        outermost = [place for place in places if not place.startswith(folders)]
        return Tip(*max(map(self._newest_at, outermost)))

    def timeline(self, path: str, until: int) -> list[Version]:
        """List one file's versions, oldest first."""
        query = f"SELECT number, blob FROM {self._tables.versions} WHERE path = ? AND number <= ? ORDER BY 1"
        rows = self._cache.db.execute(query, (self._name_of(path), until))
        return [Version(self.commit(number), blob) for number, blob in rows]

    def timelines(self, prefix: str, until: int) -> Timelines:
        """List the versions of every file that was ever at or below `prefix`. Do not change the result."""
        return self._listing(self._read_timelines, prefix, until)

    def blobs(self, prefix: str, until: int, containing: str = "") -> dict[str, str]:
        """Give the blob of each file at or below `prefix`. Do not change the result."""
        return self._listing(self._read_blobs, prefix, until, containing)

    def files(self, prefix: str, until: int, containing: str = "") -> Iterator[tuple[str, str]]:
        """Yield the files at or below `prefix` whose paths hold `containing`, each with its blob."""
        condition = AT_OR_BELOW
        values: tuple[object, ...] = self._range_of(prefix, until)
        if containing and containing not in self._top:  # the table's paths start below the top
            condition += " AND instr(path, ?5)"
            values += (os.fsencode(containing),)
        with closing(self._cache.db.execute(self._newest_versions(condition), values)) as rows:
            for name, blob, _ in rows:
                yield self._path_of(name), blob

    def files_ever(self, prefix: str, until: int) -> Iterator[str]:
        """Yield every file that was ever at or below `prefix`."""
        query = f"SELECT DISTINCT path FROM {self._tables.versions} WHERE {AT_OR_BELOW} ORDER BY 1"
        with closing(self._cache.db.execute(query, self._range_of(prefix, until))) as rows:
            for (name,) in rows:
                yield self._path_of(name)

    def last_changes(self, prefix: str, endings: Collection[str]) -> dict[str, int]:
        """Give the number of the last commit to each file below `prefix` with one of these endings."""
        rows = self._cache.db.execute(self._newest_versions(AT_OR_BELOW), self._range_of(prefix, self.length))
        wanted = tuple(f".{ending}".encode() for ending in endings)
        return {self._path_of(name): number for name, _, number in rows if name.lower().endswith(wanted)}

    def replaced_versions(self, prefix: str) -> dict[str, list[ReplacedVersion]]:
        """List, by file, the versions at or below `prefix` that a later commit changed or deleted."""
        replaced = {}
        for name, rows in groupby(self._rows_below(prefix, self.length), itemgetter(0)):
            path = self._path_of(name)
            pairs = pairwise(rows)
            versions = [
                ReplacedVersion(start, end, path, blob) for (_, start, blob), (_, end, _) in pairs if blob
            ]
            if versions:
                replaced[path] = versions
        return replaced

    def forget(self) -> None:
        """Free the listings now. A server's garbage collector may not come by for many calls."""
        self._listings.clear()
        self._commits.clear()

    def deleted_in(self, number: int) -> list[tuple[str, str]]:
        """List the files that a commit deleted, each with the blob that it had."""
        if number not in self._deletions:
            query = f"""
                SELECT path, (
                    SELECT blob FROM {self._tables.versions}
                    WHERE path = deleted.path AND number < ?1 ORDER BY number DESC
                )
                FROM {self._tables.versions} AS deleted INDEXED BY {self._tables.versions}_deletions
                WHERE number = ?1 AND blob IS NULL
            """
            rows = self._cache.db.execute(query, (number,))
            self._deletions[number] = [(self._path_of(name), blob) for name, blob in rows]
        return self._deletions[number]

    def added_in(self, number: int) -> list[tuple[str, str]]:
        """List the files that a commit added, each with its blob."""
        query = f"""
            SELECT path, blob FROM {self._tables.versions} AS added
            INDEXED BY {self._tables.versions}_by_commit
            WHERE number = ?1 AND blob IS NOT NULL AND (
                SELECT blob FROM {self._tables.versions}
                WHERE path = added.path AND number < ?1 ORDER BY number DESC
            ) IS NULL
        """
        return [(self._path_of(name), blob) for name, blob in self._cache.db.execute(query, (number,))]

    def changes_of(self, first: int, last: int) -> Iterator[tuple[str, Version]]:
        """Yield what the commits from `first` to `last` did to each file, in their order."""
        query = f"SELECT * FROM {self._tables.versions} WHERE number BETWEEN ? AND ? ORDER BY number"
        for name, number, blob in self._cache.db.execute(query, (first, last)).fetchall():
            yield self._path_of(name), Version(self.commit(number), blob)

    @contextmanager
    def remembering_newest(self) -> Iterator[None]:
        """Keep the answers of `newest_touching` in the cache. That pays only when every document asks."""
        key, shallow_commits = self._newest_key, self._tables.shallow_commits
        stored_head, stored = self._cache.get(key, shallow_commits, default=("", {}))
        stored_number = self.number_of(stored_head)
        if stored_number and self.length - stored_number < FEW_COMMITS:
            for path, version in self.changes_of(stored_number + 1, self.length):
                for place in paths.lineage(path):
                    if place in stored:
                        stored[place] = (version.commit.number, version.commit.id)
            self._newest.update(stored)

        yield
        if stored_head != self._tables.head or len(self._newest) != len(stored):
            self._cache.put(key, (self._tables.head, self._newest), shallow_commits)

    def _newest_at(self, place: str) -> tuple[int, str]:
        if place not in self._newest:
            number = self._newest_number_at(place)
            self._newest[place] = (number, self.commit(number).id) if number else (0, "")
        return self._newest[place]

    def _newest_number_at(self, place: str) -> int:
        if paths.is_within(self._top, place):
            return self.length
        if not paths.is_within(place, self._top):
            return 0

        table = self._tables.versions
        bounds = self._range_of(place, self.length)
        first_rows = f"SELECT number FROM {table} WHERE {AT_OR_BELOW} LIMIT ?5"
        by_path = f"SELECT count(*), max(number) FROM ({first_rows})"
        by_commit = f"""
            SELECT number FROM {table} INDEXED BY {table}_by_commit
            WHERE {AT_OR_BELOW} AND number > ?5 ORDER BY 1 DESC LIMIT 1
        """
        # The more versions a folder has, the sooner going back from HEAD finds one.
        for most_versions, oldest in ((FEW_VERSIONS, self.length - LATEST_COMMITS), (MANY_VERSIONS, 0)):
            count, number = self._cache.db.execute(by_path, (*bounds, most_versions)).fetchone()
            if count < most_versions:
                break
            if found := self._cache.db.execute(by_commit, (*bounds, oldest)).fetchone():
                return int(found[0])
        return number or 0

    def _listing(self, read: Callable[..., ByPath[T]], prefix: str, until: int, *more: str) -> ByPath[T]:
        """Keep large listings, since many documents start at the same few folders."""
        until = min(until, self._newest_at(prefix)[0])
        question = (read.__name__, prefix, until, more)
        if question in self._listings:
            return self._listings[question]

        listing = read(prefix, until, *more)
        if len(listing) >= FILES_WORTH_KEEPING:
            if sum(map(len, self._listings.values())) + len(listing) > MOST_FILES_KEPT:
                self._listings.clear()
            self._listings[question] = listing
        return listing

    def _read_blobs(self, prefix: str, until: int, containing: str) -> dict[str, str]:
        """Listing a folder reads every version that it ever held, so a large one is kept and extended."""
        key = f"blobs {(self._top, prefix, containing)}"
        stored: tuple[str, dict[str, str]] = self._cache.get(key, default=("", {}))
        stored_at, blobs = stored
        since = self.number_of(stored_at) if stored_at else None
        if since is None or since > until:
            blobs = dict(self.files(prefix, until, containing))
        else:
            for path, blob in self._changes_below(prefix, since, until):
                if blob and containing in path:
                    blobs[path] = blob
                else:
                    blobs.pop(path, None)

        if len(blobs) >= FILES_WORTH_KEEPING and (since is None or until - since >= FEW_COMMITS):
            self._cache.put(key, (self.commit(until).id, blobs))
        return blobs

    def _changes_below(self, prefix: str, since: int, until: int) -> list[tuple[str, str | None]]:
        table = self._tables.versions
        query = f"""
            SELECT path, blob FROM {table} INDEXED BY {table}_by_commit
            WHERE number > ?5 AND {AT_OR_BELOW} ORDER BY number
        """
        rows = self._cache.db.execute(query, (*self._range_of(prefix, until), since))
        return [(self._path_of(name), blob) for name, blob in rows]

    def _read_timelines(self, prefix: str, until: int) -> Timelines:
        return {
            self._path_of(name): [Version(self.commit(number), blob) for _, number, blob in of_file]
            for name, of_file in groupby(self._rows_below(prefix, until), itemgetter(0))
        }

    def _rows_below(self, prefix: str, until: int) -> list[tuple[bytes, int, str | None]]:
        query = f"SELECT * FROM {self._tables.versions} WHERE {AT_OR_BELOW} ORDER BY path, number"
        return self._cache.db.execute(query, self._range_of(prefix, until)).fetchall()

    def _newest_versions(self, condition: str) -> str:
        """Write the query for the path, the blob and the last commit of each file that is still there."""
        newest = f"SELECT path, blob, max(number) FROM {self._tables.versions} WHERE {condition} GROUP BY 1"
        return f"{newest} HAVING blob IS NOT NULL"

    def _path_of(self, name: bytes) -> str:
        return f"{self._top}/{name.decode(ENCODING, ERRORS)}"

    def _name_of(self, path: str) -> bytes:
        """The path from the top. It is empty for the top itself and for a folder above it."""
        return os.fsencode(path[len(self._top) + 1 :])

    def _range_of(self, prefix: str, until: int) -> tuple[bytes, bytes, bytes, int]:
        name = self._name_of(prefix)
        if not name:
            return b"", b"", b"\xff\xff", until
        return name, name + b"/", name + b"0", until  # "0" is the character after "/"
