"""First-parent history: read in one pass, kept in the cache, and extended when HEAD moves."""

import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from memobank import paths, progress
from memobank.cache import Store
from memobank.git.listing import PLAIN_DIFF, PLAIN_LOG, SUBMODULE
from memobank.git.repo import Repo

BATCH_ROWS = 20_000
# A path itself and all below it; "0" is the character after "/".
AT_OR_BELOW = "path >= ?1 AND path < ?3 AND (path = ?1 OR path >= ?2)"


class Commit(NamedTuple):
    number: int  # its place in first-parent history, from 1
    id: str
    time: int
    committed: str  # the day, in the commit's own time zone
    authored: str


class Change(NamedTuple):
    commit: Commit
    blob: str | None  # None: deleted


class History:
    def __init__(self, repo: Repo, store: Store) -> None:
        self._repo, self._store, self._db = repo, store, store.db
        suffix = f"{zlib.crc32(os.fsencode(repo.top)):08x}"
        self._commits, self._changes = f"commits_{suffix}", f"changes_{suffix}"
        self._by_number: dict[int, Commit] = {}
        self._deleted: dict[int, list[tuple[str, str]]] = {}
        key = f"history {repo.top}"
        self.length: int
        head, shallow, self.length, self._is_cut_off = store.get(key, default=("", None, 0, False))
        if (head, shallow) != (repo.head, repo.shallow_commits):
            with store.atomic():
                self._catch_up(from_scratch=shallow != repo.shallow_commits)
                store.put(key, (repo.head, repo.shallow_commits, self.length, self._is_cut_off))

    @property
    def cut_off(self) -> Commit | None:
        """In a shallow clone, the oldest commit, which seems to add every file."""
        return self.commit(1) if self._is_cut_off else None

    def commit(self, number: int) -> Commit:
        if number not in self._by_number:
            row = self._db.execute(f"SELECT * FROM {self._commits} WHERE number = ?", (number,)).fetchone()
            self._by_number[number] = Commit(*row)
        return self._by_number[number]

    def number_of(self, commit: str) -> int | None:
        row = self._db.execute(f"SELECT number FROM {self._commits} WHERE id = ?", (commit,)).fetchone()
        return row[0] if row else None

    def timelines(self, prefix: str) -> dict[str, list[Change]]:
        """Every file that was ever at or below `prefix`, with its changes, oldest first."""
        query = f"SELECT path, number, blob FROM {self._changes} WHERE {AT_OR_BELOW} ORDER BY path, number"
        found: dict[str, list[Change]] = {}
        previous, changes = None, []
        for name, number, blob in self._db.execute(query, self._bounds(prefix)):
            if name != previous:
                previous, changes = name, found.setdefault(self._path(name), [])
            changes.append(Change(self.commit(number), blob))
        return found

    def files(self, prefix: str) -> Iterator[tuple[str, bool]]:
        """Every file that was ever at or below `prefix`, and whether HEAD has it. Cheap to stop early."""
        query = f"SELECT path, blob, max(number) FROM {self._changes} WHERE {AT_OR_BELOW} GROUP BY path"
        with closing(self._db.execute(query, self._bounds(prefix))) as rows:
            for name, blob, _ in rows:
                yield self._path(name), blob is not None

    def state_of(self, places: Sequence[str]) -> object:
        """Names all history at or below these paths, by the newest commit that touched any of them."""
        top, newest = self._repo.top, 0
        for place in places:
            if paths.is_within(top, place):
                newest = self.length
            elif paths.is_within(place, top) and newest < self.length:
                query = f"SELECT max(number) FROM {self._changes} WHERE {AT_OR_BELOW}"
                newest = max(newest, self._db.execute(query, self._bounds(place)).fetchone()[0] or 0)
        return newest, newest and self.commit(newest).id, self._is_cut_off

    def deleted_in(self, number: int) -> list[tuple[str, str]]:
        """Each file that a commit deleted, with the blob that it had."""
        query = (
            f"SELECT path, (SELECT blob FROM {self._changes} WHERE path = gone.path AND number < ?1"
            f" ORDER BY number DESC) FROM {self._changes} AS gone WHERE number = ?1 AND blob IS NULL"
        )
        if number not in self._deleted:
            self._deleted[number] = [
                (self._path(name), blob) for name, blob in self._db.execute(query, (number,))
            ]
        return self._deleted[number]

    def changes_of(self, first: int, last: int) -> Iterator[tuple[str, Change]]:
        query = f"SELECT path, number, blob FROM {self._changes} WHERE number BETWEEN ? AND ? ORDER BY number"
        for name, number, blob in self._db.execute(query, (first, last)).fetchall():
            yield self._path(name), Change(self.commit(number), blob)

    def _path(self, name: bytes) -> str:
        return f"{self._repo.top}/{os.fsdecode(name)}"

    def _bounds(self, prefix: str) -> tuple[bytes, bytes, bytes]:
        name = os.fsencode(prefix[len(self._repo.top) + 1 :])
        return (name, name + b"/", name + b"0") if name else (b"", b"", b"\xff\xff")

    def _catch_up(self, from_scratch: bool) -> None:
        run = self._db.execute
        run(
            f"CREATE TABLE IF NOT EXISTS {self._commits}"
            "(number INTEGER PRIMARY KEY, id UNIQUE, time, committed, authored)"
        )
        run(
            f"CREATE TABLE IF NOT EXISTS {self._changes}"
            "(path, number, blob, PRIMARY KEY(path, number)) WITHOUT ROWID"
        )
        shared, missing = self._count_missing(from_scratch)
        for table in (self._commits, self._changes):
            run(f"DELETE FROM {table} WHERE number > ?", (shared,))
        if missing and self._repo.head:
            self._append(self._log(self._repo.head, missing), shared, missing)
        run(f"CREATE INDEX IF NOT EXISTS {self._changes}_by_commit ON {self._changes}(number)")
        self.length = shared + missing
        self._is_cut_off = False
        if self.length and (oldest := self.commit(1).id) in self._repo.shallow_commits:
            self._is_cut_off = (
                b"\nparent " in self._repo.run("cat-file", "commit", oldest).partition(b"\n\n")[0]
            )

    def _count_missing(self, from_scratch: bool) -> tuple[int, int]:
        """How many stored commits still lead to HEAD, and how many follow them."""
        missing = 0
        if self._repo.head:
            commits = self._repo.stream("rev-list", "--first-parent", self._repo.head, "--", separator="\n")
            with closing(commits):
                for commit in commits:
                    if not from_scratch and (number := self.number_of(commit)):
                        return number, missing
                    missing += 1
        return 0, missing

    def _log(self, head: str, count: int) -> Iterator[tuple[list[str], list[tuple[bytes, str | None]]]]:
        fields = self._repo.stream(
            *("log", "--first-parent", "--diff-merges=first-parent", "--root", "--reverse", *PLAIN_DIFF),
            *PLAIN_LOG,
            *("--format=%H %ct %cs %as", f"--max-count={count}", head, "--"),
        )
        header: list[str] = []
        files: list[tuple[bytes, str | None]] = []
        for field in fields:
            if ":" in field[:2]:
                old_mode, mode, old_blob, blob, state = field.split()
                name = os.fsencode(next(fields))
                gone = state == "D" or mode == SUBMODULE
                if old_blob != blob and not (gone and old_mode[1:] in (SUBMODULE, "000000")):
                    files.append((name, None if gone else blob))
            else:
                if header:
                    yield header, files
                header, files = field.split(), []
        yield header, files

    def _append(
        self, log: Iterable[tuple[list[str], list[tuple[bytes, str | None]]]], shared: int, count: int
    ) -> None:
        commits: list[tuple[Any, ...]] = []
        changes: list[tuple[Any, ...]] = []
        insert = f"INSERT OR REPLACE INTO {self._changes} VALUES (?, ?, ?)"
        for number, (header, files) in enumerate(progress.track(log, "reading history", count), shared + 1):
            commit, time, committed, authored = [*header, "0", "", ""][:4]
            commits.append((number, commit, int(time), committed, authored))
            changes += [(name, number, blob) for name, blob in files]
            if len(changes) > BATCH_ROWS:
                self._db.executemany(insert, changes)
                changes.clear()
        self._db.executemany(insert, changes)
        self._db.executemany(f"INSERT INTO {self._commits} VALUES (?, ?, ?, ?, ?)", commits)
