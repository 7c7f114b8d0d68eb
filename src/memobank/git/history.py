"""First-parent history: read in one pass, kept in the cache, and extended when HEAD moves."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from memobank.git.listing import PLAIN_DIFF, PLAIN_LOG, SUBMODULE
from memobank.git.repo import Repo
from memobank.support import paths, progress
from memobank.support.cache import Cache
from memobank.support.text import short_name

ALL = -1
BATCH_ROWS = 20_000
LARGEST_CATCH_UP = 50  # commits
# A path itself and all below it; "0" is the character after "/".
AT_OR_BELOW = "path >= ?1 AND path < ?3 AND (path = ?1 OR path >= ?2)"


Logged = tuple[list[str], list[tuple[bytes, str | None]]]  # a commit's fields, and its files' new blobs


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
    def __init__(self, repo: Repo, cache: Cache) -> None:
        self._repo, self._cache, self._db = repo, cache, cache.db
        suffix = short_name(repo.top)
        self._commits, self._changes = f"commits_{suffix}", f"changes_{suffix}"
        self._by_number: dict[int, Commit] = {}
        self._deleted: dict[int, list[tuple[str, str]]] = {}
        self._newest: dict[str, tuple[int, str]] = {}
        key = f"history {repo.top}"
        self.length: int
        head, shallow, self.length, self._is_cut_off = cache.get(key, default=("", None, 0, False))
        if (head, shallow) != (repo.head, repo.shallow_commits):
            with cache.atomic():
                self._catch_up(from_scratch=shallow != repo.shallow_commits)
                cache.put(key, (repo.head, repo.shallow_commits, self.length, self._is_cut_off))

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
        return max(map(self._newest_at, places)), self._is_cut_off

    def last_commit_at(self, place: str) -> Commit | None:
        return self.commit(number) if (number := self._newest_at(place)[0]) else None

    @contextmanager
    def asked_in_bulk(self) -> Iterator[None]:
        """Keeps what `state_of` finds for next time, which pays only when it is asked of every document."""
        key = f"newest {self._repo.top}"
        head, newest = self._cache.get(key, self._repo.shallow_commits, default=("", {}))
        if (number := self.length and self.number_of(head)) and self.length - number < LARGEST_CATCH_UP:
            for path, change in self.changes_of(number + 1, self.length):
                newest |= {step: change.commit[:2] for step in paths.lineage(path) if step in newest}
            self._newest = newest
        known = len(self._newest)
        yield
        if (head, known) != (self._repo.head, len(self._newest)):
            self._cache.put(key, (self._repo.head, self._newest), self._repo.shallow_commits)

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

    def _newest_at(self, place: str) -> tuple[int, str]:
        if place not in self._newest:
            number = self.length if paths.is_within(self._repo.top, place) else 0
            if not number and paths.is_within(place, self._repo.top):
                query = f"SELECT max(number) FROM {self._changes} WHERE {AT_OR_BELOW}"
                number = self._db.execute(query, self._bounds(place)).fetchone()[0] or 0
            self._newest[place] = number, self.commit(number).id if number else ""
        return self._newest[place]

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
        head = self._repo.head or ""
        following = [] if from_scratch else self._following(head)
        shared, missing = (self.length, len(following)) if following else self._count_missing(from_scratch)
        for table in (self._commits, self._changes):
            run(f"DELETE FROM {table} WHERE number > ?", (shared,))
        self._by_number.clear()  # after an amend or a switch, the same number names another commit
        if missing:
            self._append(following or self._log(missing if shared else ALL, head), shared, missing)
        run(f"CREATE INDEX IF NOT EXISTS {self._changes}_by_commit ON {self._changes}(number)")
        self.length = shared + missing
        self._is_cut_off = False
        if self.length and (oldest := self.commit(1).id) in self._repo.shallow_commits:
            self._is_cut_off = (
                b"\nparent " in self._repo.run("cat-file", "commit", oldest).partition(b"\n\n")[0]
            )

    def _following(self, head: str) -> list[Logged]:
        """The new commits, where HEAD has only moved on by a few: the usual case takes one process."""
        if not (head and self.length):
            return []
        known = self.commit(self.length).id
        commits = list(self._log(LARGEST_CATCH_UP, "--ignore-missing", head, f"^{known}"))
        return commits if commits[0][0][4:5] == [known] else []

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

    def _log(self, count: int, *revisions: str) -> Iterator[Logged]:
        fields = self._repo.stream(*_log_command(count, *revisions))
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

    def _append(self, log: Iterable[Logged], shared: int, count: int) -> None:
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


def start_reading(repo: Repo, cache: Cache) -> None:
    """On a cold cache, lets git work while we parse the documents."""
    if repo.head and not cache.get(f"history {repo.top}"):
        repo.start_early(*_log_command(ALL, repo.head))


def _log_command(count: int, *revisions: str) -> tuple[str, ...]:
    order = ("--first-parent", "--diff-merges=first-parent", "--root", "--reverse", f"--max-count={count}")
    return ("log", *order, *PLAIN_DIFF, *PLAIN_LOG, "--format=%H %ct %cs %as %P", *revisions, "--")
