"""The disposable SQLite cache. Whatever goes wrong with it, the answer is the same and only slower.

A value is stored under everything that it was computed from, so nothing is ever invalidated.
"""

import io
import os
import pickle
import sqlite3
import sys
import zlib
from _thread import allocate_lock
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from memobank import paths
from memobank.errors import MemobankError

T = TypeVar("T")

LOCK_WAIT_SECONDS = 1.5
VERSIONS_KEPT = 3  # enough for the working tree, the index and HEAD
BUILDS_KEPT = 2  # a hook manager often runs a second installation beside the user's own
MISSING: Any = object()


class _RecordUnpickler(pickle.Unpickler):
    """Builds our own named tuples and nothing else, so a cache file cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        return _record_type(module, name)


@cache
def _record_type(module: str, name: str) -> type:
    found = getattr(import_module(module), name) if module.startswith("memobank.") else None
    if not (isinstance(found, type) and issubclass(found, tuple)):
        raise pickle.UnpicklingError(f"{module}.{name} does not belong in the cache")
    return found


def freeze(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def thaw(data: bytes) -> Any:
    return _RecordUnpickler(io.BytesIO(data)).load()


class Store:
    """The cache, inside one transaction."""

    def __init__(self, db: sqlite3.Connection, at_hand: dict[str, Any]) -> None:
        self.db = db
        self.at_hand = at_hand  # thawed values that a server keeps between calls; their users check them
        db.execute("CREATE TABLE IF NOT EXISTS memo(key, version, checksum, value, UNIQUE(key, version))")

    def get(self, key: str, version: object = None, default: Any = None) -> Any:
        query = "SELECT checksum, value FROM memo WHERE key = ? AND version = ?"
        row = self.db.execute(query, (ascii(key), repr(version))).fetchone()
        if row is None:
            return default
        if not isinstance(row[1], bytes) or zlib.crc32(row[1]) != row[0]:
            raise sqlite3.DatabaseError("a cached value is damaged")
        return thaw(row[1])

    def put(self, key: str, value: object, version: object = None) -> None:
        data, stored_key = freeze(value), ascii(key)
        row = (stored_key, repr(version), zlib.crc32(data), data)
        self.db.execute("INSERT OR REPLACE INTO memo VALUES (?, ?, ?, ?)", row)
        self.db.execute(
            "DELETE FROM memo WHERE key = ?1 AND rowid <="
            " (SELECT rowid FROM memo WHERE key = ?1 ORDER BY rowid DESC LIMIT 1 OFFSET ?2)",
            (stored_key, VERSIONS_KEPT),
        )

    def remember(self, key: str, version: object, compute: Callable[[], T]) -> T:
        """`version` must hold every input of `compute`, and have a stable `repr`."""
        value: T = self.get(key, version, MISSING)
        if value is MISSING:
            value = compute()
            self.put(key, value, version)
        return value

    @contextmanager
    def atomic(self) -> Iterator[None]:
        self.db.execute("SAVEPOINT step")
        try:
            yield
        except MemobankError:
            self.db.execute("ROLLBACK TO step")
            raise
        self.db.execute("RELEASE step")


class Cache:
    """The cache of one folder."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.folder = f"{cache_folder()}/islands/{short_name(root)}"
        self.file = f"{self.folder}/{_build()}.sqlite"
        self._lock = allocate_lock()
        self._at_hand: dict[str, Any] = {}
        self._in_memory: sqlite3.Connection | None = None

    def run(self, work: Callable[[Store], T]) -> T:
        """Run `work` on one consistent view of the cache. It may be started over, so it only reads."""
        with self._lock:
            if self._in_memory is None:
                for _ in range(2):
                    try:
                        return self._run_on_disk(work)
                    except (sqlite3.DatabaseError, pickle.UnpicklingError):
                        self._discard()
                import weakref

                self._in_memory = _connect(":memory:")
                weakref.finalize(self, self._in_memory.close)
            return self._transact(self._in_memory, "BEGIN", work)

    def _run_on_disk(self, work: Callable[[Store], T]) -> T:
        if not os.path.exists(self.file):
            with suppress(OSError):
                self._prepare_folder()
        with closing(_connect(self.file)) as db:
            # Readers never wait. One that turns out to have something to store queues as a writer.
            for begin in ("BEGIN", "BEGIN IMMEDIATE"):
                with _unless_busy():
                    db.execute("PRAGMA journal_mode = WAL")
                    db.execute("PRAGMA synchronous = OFF")
                    return self._transact(db, begin, work)
            with closing(_connect(":memory:")) as copy:
                with _unless_busy():
                    db.execute("BEGIN")
                    if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                        db.backup(copy)
                return self._transact(copy, "BEGIN", work)

    def _transact(self, db: sqlite3.Connection, begin: str, work: Callable[[Store], T]) -> T:
        db.execute(begin)
        try:
            result = work(Store(db, self._at_hand))
        except MemobankError:
            db.commit()  # a bad argument should not throw away a freshly built index
            raise
        except BaseException:
            db.rollback()
            raise
        db.commit()
        return result

    def _discard(self) -> None:
        _remove_database(self.file)

    def _prepare_folder(self) -> None:
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        with open(f"{self.folder}/root", "wb") as marker:
            marker.write(os.fsencode(self.root))
        builds = [entry for entry in os.scandir(self.folder) if entry.name.endswith(".sqlite")]
        for entry in sorted(builds, key=lambda entry: -entry.stat().st_mtime)[BUILDS_KEPT - 1 :]:
            _remove_database(entry.path)
        _prune_vanished(paths.parent(self.folder))


def cache_folder() -> str:
    chosen = os.environ.get("MEMOBANK_CACHE_DIR")
    return paths.real(chosen) if chosen else f"{paths.user_folder('cache')}/memobank"


def short_name(text: str) -> str:
    """A file name that stands for any text. `hashlib` would cost the hooks more to import."""
    data = text.encode(errors="surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


@cache
def _build() -> str:
    """Names this installation's code, so that an upgrade never reads what older code worked out."""
    package = os.path.dirname(__file__)
    stamps = [
        (entry.name, entry.stat().st_mtime_ns)
        for layer in ("", "git", "syntax", "corpus", "index", "checks", "memory")
        for entry in os.scandir(os.path.join(package, layer))
        if entry.name.endswith(".py")
    ]
    return f"{zlib.crc32(repr((sys.version, package, sorted(stamps))).encode()):08x}"


def _connect(file: str) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)


@contextmanager
def _unless_busy() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise


def _remove_database(file: str) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            os.remove(file + suffix)


def _prune_vanished(islands: str) -> None:
    for entry in os.scandir(islands):
        with suppress(OSError):
            root = paths.read_bytes(f"{entry.path}/root")
            if root and not os.path.exists(root):
                import shutil

                shutil.rmtree(entry.path)
