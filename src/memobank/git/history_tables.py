"""First-parent history in the cache: read from git in one pass, and extended when HEAD moves.

Under a budget the pass may stop early. The tables then hold the whole history of an older commit, and the
next call extends that.
"""

import os
from collections.abc import Generator, Iterable
from contextlib import closing

from memobank.base import progress
from memobank.base.cache import Cache
from memobank.base.text import short_name
from memobank.base.tuples import NamedTuple
from memobank.git import budget
from memobank.git.listing import PLAIN_DIFF, PLAIN_LOG, file_blob, is_raw_diff_line
from memobank.git.repo import Repo

ALL_COMMITS = -1
FEW_COMMITS = 50
BATCH_ROWS = 20_000
LOG_ORDER = ("--first-parent", "--diff-merges=first-parent", "--root", "--reverse")
LOG_FORMAT = "--format=%H %ct %cs %as %P"

LONGEST_WALK = 5000  # commits that one step goes back under a budget
WORK_TO_WALK = 12  # past one commit
WORK_TO_READ = 100  # one commit
WORK_TO_STORE = 10  # one version


class HistoryTables(NamedTuple):
    """The two tables that hold one repository's history, and what they were read from."""

    commits: str  # rows of (number, id, time, committed, authored, merged)
    versions: str  # rows of (path, commit number, blob); a deletion has no blob
    head: str | None = None
    shallow_commits: tuple[str, ...] = ()
    length: int = 0
    is_cut_off: bool = False  # this is a shallow clone, and the oldest commit has parents that it lacks
    waypoints: tuple[str, ...] = ()  # of an unfinished pass: the commits to read up to, the nearest last


class RawCommit(NamedTuple):
    id: str
    time: int
    committed: str
    authored: str
    first_parent: str | None
    merged: str
    blobs: list[tuple[bytes, str | None]]  # each file that it changes, with the new blob


def start_reading_history(repo: Repo, cache: Cache) -> None:
    """On a cold cache, let git read the history while we parse the documents."""
    if repo.head and not budget.is_limited() and cache.get(_key(repo)) is None:
        repo.start_early(*_log_command(ALL_COMMITS, repo.head))


def up_to_date_tables(repo: Repo, cache: Cache) -> HistoryTables:
    """Make the tables hold exactly the first-parent history of HEAD. Raises NotKnownYetError."""
    stored: HistoryTables | None = cache.get(_key(repo))
    shallow_commits = tuple(repo.shallow_commits)
    if stored and stored.head == repo.head and stored.shallow_commits == shallow_commits:
        return stored

    budget.checkpoint()
    if stored is None or stored.shallow_commits != shallow_commits:
        suffix = short_name(repo.top)
        stored = HistoryTables(f"commits_{suffix}", f"versions_{suffix}", shallow_commits=shallow_commits)
    with cache.atomic():
        tables = _Updater(repo, cache, stored).update()
        cache.put(_key(repo), tables)
    if tables.waypoints:
        raise budget.NotKnownYetError
    return tables


class _Updater:
    def __init__(self, repo: Repo, cache: Cache, stored: HistoryTables) -> None:
        self._repo = repo
        self._db = cache.db
        self._stored = stored
        self._waypoints = list(stored.waypoints)

    def update(self) -> HistoryTables:
        commits, versions = self._stored.commits, self._stored.versions
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS {commits}"
            "(number INTEGER PRIMARY KEY, id UNIQUE, time, committed, authored, merged)"
        )
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS {versions}"
            "(path, number, blob, PRIMARY KEY(path, number)) WITHOUT ROWID"
        )

        head = self._repo.head
        try:
            self._read_up_to(head)
        except budget.NotKnownYetError:
            if not budget.is_spent():  # so git hung or failed, perhaps on a waypoint that was pruned
                self._waypoints.clear()
                budget.give_up()
            if head and self._stored.head != head:
                self._waypoints = self._waypoints or [head]
            else:
                self._waypoints.clear()

        # On a first read, building the indexes afterwards is quicker than keeping them up to date.
        self._db.execute(f"CREATE INDEX IF NOT EXISTS {versions}_by_commit ON {versions}(number)")
        self._db.execute(
            f"CREATE INDEX IF NOT EXISTS {versions}_deletions ON {versions}(number) WHERE blob IS NULL"
        )
        return self._stored._replace(waypoints=tuple(self._waypoints))

    def _read_up_to(self, head: str | None) -> None:
        """Drop the commits that no longer lead to HEAD, and add those that do."""
        following = self._commits_after_stored_head(head) if head and not self._waypoints else []
        if not budget.may_stop() or head is None:
            self._waypoints.clear()

        if head is None:
            self._keep_only(0)
        elif following:
            self._append(following)
        else:
            while self._stored.head != head:
                budget.checkpoint()
                self._waypoints = self._waypoints or [head]
                self._step_towards(self._waypoints[-1])
            self._waypoints.clear()

    def _step_towards(self, target: str) -> None:
        """Read up to a commit. If that is too far for one step, only find a waypoint before it."""
        shared = missing = 0
        is_first_call = not self._stored.length and not self._stored.waypoints
        if self._stored.length or budget.may_stop():  # otherwise we simply read it all
            query = f"SELECT number FROM {self._stored.commits} WHERE id = ?"
            walk = self._repo.stream("rev-list", "--first-parent", target, "--", separator="\n")
            with closing(walk) as ids:
                for commit_id in ids:
                    if self._stored.length and (row := self._db.execute(query, (commit_id,)).fetchone()):
                        (shared,) = row
                        break
                    if missing == LONGEST_WALK and budget.may_stop():
                        self._waypoints.append(commit_id)
                        budget.charge(missing * WORK_TO_WALK)
                        return
                    missing += 1
                    # The first call also parses the documents, so it reads all history or none.
                    if is_first_call:
                        budget.put_off_if_over(missing * WORK_TO_READ)

        self._keep_only(shared)
        if missing or not shared:
            with closing(self._log(missing if shared else ALL_COMMITS, target)) as commits:
                self._append(commits)
        self._waypoints.pop()

    def _commits_after_stored_head(self, head: str) -> list[RawCommit]:
        """The usual case, which takes one process: HEAD has only moved forward by a few commits."""
        stored_head = self._stored.head
        if stored_head is None:
            return []
        commits = list(self._log(FEW_COMMITS, "--ignore-missing", head, f"^{stored_head}"))
        if commits and commits[0].first_parent == stored_head:
            return commits
        return []

    def _keep_only(self, length: int) -> None:
        for table in (self._stored.commits, self._stored.versions):
            self._db.execute(f"DELETE FROM {table} WHERE number > ?", (length,))
        self._set_length(length)

    def _log(self, count: int, *revisions: str) -> Generator[RawCommit, None, None]:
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

    def _append(self, commits: Iterable[RawCommit]) -> None:
        """Add commits that follow the stored ones. If the budget ends, those read so far are kept."""
        number = self._stored.length
        commit_rows: list[tuple[object, ...]] = []
        version_rows: list[tuple[object, ...]] = []

        def store() -> None:
            self._db.executemany(f"INSERT INTO {self._stored.commits} VALUES (?, ?, ?, ?, ?, ?)", commit_rows)
            self._db.executemany(
                f"INSERT OR REPLACE INTO {self._stored.versions} VALUES (?, ?, ?)", version_rows
            )
            commit_rows.clear()
            version_rows.clear()
            self._set_length(number)

        with budget.finishing_with(store):
            for commit in progress.track(commits, "reading history"):
                budget.checkpoint()
                if number == 0:
                    self._stored = self._stored._replace(is_cut_off=self._is_cut_off(commit.id))
                number += 1
                commit_rows.append(
                    (number, commit.id, commit.time, commit.committed, commit.authored, commit.merged)
                )
                # Storing `bytes` takes nearly twice as long, since `sqlite3` looks for an adapter.
                version_rows.extend([(bytearray(name), number, blob) for name, blob in commit.blobs])
                budget.charge(WORK_TO_READ + WORK_TO_STORE * len(commit.blobs))
                if len(version_rows) > BATCH_ROWS:
                    store()

    def _set_length(self, length: int) -> None:
        query = f"SELECT id FROM {self._stored.commits} WHERE number = ?"
        (head,) = self._db.execute(query, (length,)).fetchone() or (None,)
        is_cut_off = self._stored.is_cut_off and length > 0
        self._stored = self._stored._replace(head=head, length=length, is_cut_off=is_cut_off)

    def _is_cut_off(self, oldest: str) -> bool:
        if oldest not in self._repo.shallow_commits:
            return False
        # A shallow clone lists its oldest commit even when that is the true first one.
        header, _, _message = self._repo.run("cat-file", "commit", oldest).partition(b"\n\n")
        return b"\nparent " in header


def _key(repo: Repo) -> str:
    return f"history {repo.top}"


def _log_command(count: int, *revisions: str) -> tuple[str, ...]:
    return ("log", *LOG_ORDER, f"--max-count={count}", *PLAIN_DIFF, *PLAIN_LOG, LOG_FORMAT, *revisions, "--")


def _parse_header(field: str) -> RawCommit:
    # Split at single spaces, since git prints nothing for a date that it cannot read.
    commit_id, time, committed, authored, first_parent, *others = field.lstrip("\n").split(" ")
    merged = others[0] if others else ""
    return RawCommit(commit_id, int(time or 0), committed, authored, first_parent or None, merged, blobs=[])
