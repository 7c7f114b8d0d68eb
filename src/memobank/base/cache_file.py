"""The disposable SQLite file that holds the cache.

If the file is missing, damaged, locked or unwritable, the answer is the same and only slower.

SQLite keeps no checksums, and reading the whole file on each call would be too slow. So damage is found in
three ways: the seal shows that something else wrote to the file, each stored value has a checksum, and work
that fails on the file is tried on an empty cache.
"""

import os
import sys
import time
from _thread import allocate_lock  # `threading.Lock`, without the slow import
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from memobank.base import paths
from memobank.base.cache import CREATE_TABLE, Cache, CacheDamagedError
from memobank.base.errors import MemobankError
from memobank.base.stamps import CLOCK_TICK_NS
from memobank.base.text import digest, short_name

if TYPE_CHECKING:
    import sqlite3
else:
    import _sqlite3 as sqlite3  # `sqlite3` adds only support for dates, and is slow to import for it

T = TypeVar("T")

PAGES_KEPT_KIB = 32 * 1024  # with SQLite's default, a first call writes the same pages out many times
LARGEST_IMAGE_BYTES = 128 * 1024 * 1024  # making one takes twice its size in memory
LOCK_WAIT_SECONDS = 1.5
BUILDS_KEPT = 2  # a hook manager often runs a second installation beside the user's own

# The cache holds results of these libraries, so an upgrade of one starts a new file.
CACHED_LIBRARIES = (
    "ast_grep_py-",
    "detect_secrets-",
    "google_re2-",
    "markdown_it_py-",
    "pathspec-",
    "pyyaml-",
)

BUSY_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
# Any other code may also mean that our own SQL is wrong.
UNUSABLE_FILE_CODES = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOLFS,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
)
WAL_ENDING = "-wal"  # SQLite's log of new writes; it is there while anyone has the file open
SEAL_ENDING = "-seal"


class CacheFile:
    """The cache of one folder. Threads may share it."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._folder = f"{paths.cache_folder()}/islands/{short_name(root)}"
        self._file = f"{self._folder}/{build_stamp()}.sqlite"
        self._lock = allocate_lock()
        self._in_memory: dict[str, Any] = {}
        self._fallback: sqlite3.Connection | None = None

    def run(self, work: Callable[[Cache], T]) -> T:
        """Run `work` on one consistent view of the cache.

        `work` is started again if the file turns out to be busy or damaged, so it must write nowhere else.
        """
        with self._lock:
            if self._fallback is None:
                for _ in ("the file that is there", "a new file"):
                    try:
                        return self._run_on_disk(work)
                    except CacheDamagedError:
                        _remove_database(self._file)
                import weakref

                self._fallback = _connect(":memory:")
                weakref.finalize(self, self._fallback.close)
            return self._transact(self._fallback, "BEGIN", work)

    def _run_on_disk(self, work: Callable[[Cache], T]) -> T:
        """Raises CacheDamagedError if the file is of no use."""
        is_new = not os.path.exists(self._file)
        if is_new:
            with suppress(OSError):
                self._prepare_folder()

        try:
            return self._run_in_file(work)
        except (MemobankError, CacheDamagedError):
            raise
        except Exception as error:
            if _primary_code(error) in UNUSABLE_FILE_CODES:
                raise CacheDamagedError(str(error)) from error
            if is_new:
                raise
            return self._run_after_failure(work, error)

    def _run_after_failure(self, work: Callable[[Cache], T], error: Exception) -> T:
        """Damage can cause any error. The file is to blame if the same work succeeds on an empty cache."""
        import warnings

        with closing(_connect(":memory:")) as empty:
            result = self._transact(empty, "BEGIN", work)
        _remove_database(self._file)
        # A mistake in how we update the cache would look the same, and must not go unnoticed.
        warnings.warn(f"memobank discarded its cache after {error!r:.200}", RuntimeWarning, stacklevel=1)
        return result

    def _run_in_file(self, work: Callable[[Cache], T]) -> T:
        with _open_sealed(self._file) as db:
            # A reader never waits. One that turns out to have something to store queues as a writer.
            for begin in ("BEGIN", "BEGIN IMMEDIATE"):
                with _unless_busy():
                    db.execute("PRAGMA journal_mode = WAL")
                    db.execute("PRAGMA synchronous = OFF")
                    db.execute(f"PRAGMA cache_size = -{PAGES_KEPT_KIB}")
                    return self._transact(db, begin, work)
            return self._run_on_copy(db, work)

    def _run_on_copy(self, db: sqlite3.Connection, work: Callable[[Cache], T]) -> T:
        with closing(_connect(":memory:")) as copy:
            with _unless_busy():
                db.execute("BEGIN")
                if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                    db.backup(copy)
            return self._transact(copy, "BEGIN", work)

    def _transact(self, db: sqlite3.Connection, begin: str, work: Callable[[Cache], T]) -> T:
        db.execute(begin)
        try:
            db.execute(CREATE_TABLE)
            result = work(Cache(db, self._in_memory))
        except MemobankError:
            db.commit()  # a bad argument should not throw away an index that was just built
            raise
        except BaseException:
            db.rollback()
            raise
        db.commit()
        return result

    def _prepare_folder(self) -> None:
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        with open(f"{self._folder}/root", "wb") as marker:
            marker.write(os.fsencode(self._root))
        _remove_old_builds(self._folder)
        _remove_caches_of_vanished_roots(paths.parent(self._folder))


def save_image(db: sqlite3.Connection, files: list[str]) -> list[str]:
    """Write the cache as an open transaction sees it into each file. Give the files that were written."""
    (size,) = db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    if size > LARGEST_IMAGE_BYTES or not hasattr(db, "serialize"):  # SQLite before 3.36 may lack it
        return []
    image = db.serialize()
    for file in files:
        with open(file, "wb") as output:
            output.write(image)
    return files


def open_image(file: str) -> sqlite3.Connection:
    db = _connect(file)
    db.execute(f"PRAGMA cache_size = -{PAGES_KEPT_KIB}")
    db.execute("BEGIN")  # never committed, since nobody reads the file again
    return db


@cache
def build_stamp() -> str:
    """Name this installation, so that an upgrade never reads what other code computed."""
    package = os.path.dirname(os.path.dirname(__file__))
    modules = _wheel_digest(package) or hash(frozenset(_module_stamps(package)))
    return short_name(repr((sys.version, sqlite3.sqlite_version, package, modules, _library_versions())))


def _wheel_digest(package: str) -> str:
    """Digest the installer's list of file hashes, which is quicker than a `stat` of each module.

    The result is empty in a clone, which has no such list.
    """
    folder = os.path.dirname(package)
    with suppress(OSError):
        names = [name for name in sorted(os.listdir(folder)) if name.startswith("memobank-")]
        return "".join(digest(paths.read_bytes(f"{folder}/{name}/RECORD")) for name in names)
    return ""


def _module_stamps(folder: str) -> Iterator[tuple[int, int, int]]:
    """Yield only numbers, which unlike strings have the same `hash` in every process."""
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            status = entry.stat()
            yield status.st_ino, status.st_mtime_ns, status.st_size
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _module_stamps(entry.path)


def _library_versions() -> list[str]:
    """Read versions from the names of the `.dist-info` folders. `importlib.metadata` is slow to import."""
    versions = []
    for folder in sys.path:
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith(".dist-info") and name.lower().startswith(CACHED_LIBRARIES):
                    versions.append(name)
    return sorted(versions)


def _connect(file: str) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)


def _primary_code(error: Exception) -> int:
    """SQLite's result code, without its detail. It is 0 for any other error."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def _open_sealed(file: str) -> Iterator[sqlite3.Connection]:
    """Open the file, unless something else has written to it since we last closed it.

    The seal holds the file's time of change. There is none while writes of ours wait in SQLite's log.
    """
    if _is_seal_broken(file):
        raise CacheDamagedError("something else has written to the file")

    db = _connect(file)
    try:
        yield db
    finally:
        with suppress(OSError):
            if os.path.getsize(file + WAL_ENDING):
                os.remove(file + SEAL_ENDING)
        db.close()  # the last one to close copies the log into the file
        with suppress(OSError):
            if not os.path.exists(file + SEAL_ENDING) and not os.path.exists(file + WAL_ENDING):
                _seal(file)


def _seal(file: str) -> None:
    # Backdate the file, so that even a write within this clock tick changes its time. We cannot use `stamp`:
    # it opens the file, and closing that again would drop the locks that SQLite holds for other threads.
    earlier = time.time_ns() - CLOCK_TICK_NS
    os.utime(file, ns=(earlier, earlier))
    with open(file + SEAL_ENDING, "wb") as seal:
        seal.write(_time_of_change(file))


def _is_seal_broken(file: str) -> bool:
    try:
        changed = _time_of_change(file)
        if os.path.exists(file + WAL_ENDING):
            return False  # another call may be writing to it
        return paths.read_bytes(file + SEAL_ENDING) not in (changed, b"")  # empty while it is being written
    except OSError:
        return False


def _time_of_change(file: str) -> bytes:
    return b"%d" % os.stat(file).st_mtime_ns


@contextmanager
def _unless_busy() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if _primary_code(error) not in BUSY_CODES:
            raise


def _remove_database(file: str) -> None:
    for suffix in ("", WAL_ENDING, "-shm", SEAL_ENDING):
        with suppress(OSError):
            os.remove(file + suffix)


def _remove_old_builds(folder: str) -> None:
    """Make room for one more build."""
    builds = [entry for entry in os.scandir(folder) if entry.name.endswith(".sqlite")]
    builds.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
    for entry in builds[BUILDS_KEPT - 1 :]:
        _remove_database(entry.path)


def _remove_caches_of_vanished_roots(projects_folder: str) -> None:
    for entry in os.scandir(projects_folder):
        with suppress(OSError):
            root = paths.read_bytes(f"{entry.path}/root")
            if root and not os.path.exists(root):
                import shutil

                shutil.rmtree(entry.path)
