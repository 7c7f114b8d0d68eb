"""First-parent history in the cache: read from git in one pass, and extended when HEAD moves."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from memobank.base import progress
from memobank.base.cache import Cache
from memobank.base.text import short_name
from memobank.git.listing import PLAIN_DIFF, PLAIN_LOG, file_blob, is_raw_diff_line
from memobank.git.repo import Repo

ALL_COMMITS = -1
FEW_COMMITS = 50
BATCH_ROWS = 20_000
LOG_ORDER = ("--first-parent", "--diff-merges=first-parent", "--root", "--reverse")
LOG_FORMAT = "--format=%H %ct %cs %as %P"


class HistoryTables(NamedTuple):
    """The two tables that hold one repository's history, and what they were read from."""

    commits: str  # rows of (number, id, time, committed, authored)
    versions: str  # rows of (path, commit number, blob); a deletion has no blob
    head: str | None = None
    shallow_commits: tuple[str, ...] = ()
    length: int = 0
    is_cut_off: bool = False  # this is a shallow clone, and the oldest commit has parents that it lacks


class RawCommit(NamedTuple):
    id: str
    time: int
    committed: str
    authored: str
    first_parent: str | None
    blobs: list[tuple[bytes, str | None]]  # each file that it changes, with the new blob


def start_reading_history(repo: Repo, cache: Cache) -> None:
    """On a cold cache, let git read the history while we parse the documents."""
    if repo.head and cache.get(_key(repo)) is None:
        repo.start_early(*_log_command(ALL_COMMITS, repo.head))


def up_to_date_tables(repo: Repo, cache: Cache) -> HistoryTables:
    """Make the tables hold exactly the first-parent history of HEAD."""
    stored: HistoryTables | None = cache.get(_key(repo))
    shallow_commits = tuple(repo.shallow_commits)
    if stored and stored.head == repo.head and stored.shallow_commits == shallow_commits:
        return stored

    if stored is None or stored.shallow_commits != shallow_commits:
        suffix = short_name(repo.top)
        stored = HistoryTables(f"commits_{suffix}", f"versions_{suffix}", shallow_commits=shallow_commits)
    with cache.atomic():
        tables = _Updater(repo, cache, stored).update()
        cache.put(_key(repo), tables)
    return tables


class _Updater:
    def __init__(self, repo: Repo, cache: Cache, stored: HistoryTables) -> None:
        self._repo = repo
        self._db = cache.db
        self._stored = stored

    def update(self) -> HistoryTables:
        commits, versions = self._stored.commits, self._stored.versions
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS {commits}"
            "(number INTEGER PRIMARY KEY, id UNIQUE, time, committed, authored)"
        )
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS {versions}"
            "(path, number, blob, PRIMARY KEY(path, number)) WITHOUT ROWID"
        )

        length = self._replace_newest_commits()
        # On a first read, building the indexes afterwards is quicker than keeping them up to date.
        self._db.execute(f"CREATE INDEX IF NOT EXISTS {versions}_by_commit ON {versions}(number)")
        self._db.execute(
            f"CREATE INDEX IF NOT EXISTS {versions}_deletions ON {versions}(number) WHERE blob IS NULL"
        )
        return self._stored._replace(head=self._repo.head, length=length, is_cut_off=self._is_cut_off())

    def _replace_newest_commits(self) -> int:
        """Drop the commits that no longer lead to HEAD, add those that do, and give the new length."""
        head = self._repo.head
        if head is None:
            self._keep_only(0)
            return 0

        following = self._commits_after_stored_head(head)
        if following:
            self._append(following, after=self._stored.length, count=len(following))
            return self._stored.length + len(following)

        shared, missing = self._count_shared_and_missing(head)
        self._keep_only(shared)
        if missing:
            commits = self._log(missing if shared else ALL_COMMITS, head)
            self._append(commits, after=shared, count=missing)
        return shared + missing

    def _commits_after_stored_head(self, head: str) -> list[RawCommit]:
        """The usual case, which takes one process: HEAD has only moved forward by a few commits."""
        stored_head = self._stored.head
        if stored_head is None:
            return []
        commits = list(self._log(FEW_COMMITS, "--ignore-missing", head, f"^{stored_head}"))
        if commits and commits[0].first_parent == stored_head:
            return commits
        return []

    def _count_shared_and_missing(self, head: str) -> tuple[int, int]:
        """Count the stored commits that still lead to HEAD, and the commits that follow them."""
        query = f"SELECT number FROM {self._stored.commits} WHERE id = ?"
        missing = 0
        with closing(self._repo.stream("rev-list", "--first-parent", head, "--", separator="\n")) as ids:
            for commit_id in ids:
                if self._stored.length:
                    row = self._db.execute(query, (commit_id,)).fetchone()
                    if row:
                        return row[0], missing
                missing += 1
        return 0, missing

    def _keep_only(self, length: int) -> None:
        for table in (self._stored.commits, self._stored.versions):
            self._db.execute(f"DELETE FROM {table} WHERE number > ?", (length,))

    def _log(self, count: int, *revisions: str) -> Iterator[RawCommit]:
        commit = None
        fields = self._repo.stream(*_log_command(count, *revisions))
        for field in fields:
            if commit and is_raw_diff_line(field):
                old_mode, new_mode, old_id, new_id, _ = field.lstrip("\n:").split()
                name = os.fsencode(next(fields))
                blob = file_blob(new_mode, new_id)
                if blob != file_blob(old_mode, old_id):
                    commit.blobs.append((name, blob))
                continue
            if commit:
                yield commit
            commit = _parse_header(field)
        if commit:
            yield commit

    def _append(self, commits: Iterable[RawCommit], after: int, count: int) -> None:
        insert_commits = f"INSERT INTO {self._stored.commits} VALUES (?, ?, ?, ?, ?)"
        insert_versions = f"INSERT OR REPLACE INTO {self._stored.versions} VALUES (?, ?, ?)"
        commit_rows = []
        version_rows = []
        for number, commit in enumerate(progress.track(commits, "reading history", count), after + 1):
            commit_rows.append((number, commit.id, commit.time, commit.committed, commit.authored))
            for name, blob in commit.blobs:
                version_rows.append((name, number, blob))
            if len(version_rows) > BATCH_ROWS:
                self._db.executemany(insert_versions, version_rows)
                version_rows.clear()
        self._db.executemany(insert_versions, version_rows)
        self._db.executemany(insert_commits, commit_rows)

    def _is_cut_off(self) -> bool:
        row = self._db.execute(f"SELECT id FROM {self._stored.commits} WHERE number = 1").fetchone()
        if row is None or row[0] not in self._repo.shallow_commits:
            return False
        # A shallow clone lists its oldest commit even when that is the true first one.
        header, _, _message = self._repo.run("cat-file", "commit", row[0]).partition(b"\n\n")
        return b"\nparent " in header


def _key(repo: Repo) -> str:
    return f"history {repo.top}"


def _log_command(count: int, *revisions: str) -> tuple[str, ...]:
    return ("log", *LOG_ORDER, f"--max-count={count}", *PLAIN_DIFF, *PLAIN_LOG, LOG_FORMAT, *revisions, "--")


def _parse_header(field: str) -> RawCommit:
    # Split at single spaces, since git prints nothing for a date that it cannot read.
    commit_id, time, committed, authored, first_parent, *_ = field.lstrip("\n").split(" ")
    return RawCommit(commit_id, int(time or 0), committed, authored, first_parent or None, blobs=[])
