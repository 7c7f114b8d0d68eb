"""The values in the cache, as one transaction sees them.

A result is stored under the arguments that it was computed from, so nothing is ever invalidated.
"""

import _pickle as pickle  # the same functions as `pickle`, which is slow to import
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from memobank.base.errors import MemobankError
from memobank.base.text import short_name

if TYPE_CHECKING:
    import sqlite3

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Row = tuple[str, str, bytes]  # a key, a version and a serialized value

VERSIONS_KEPT = 3  # enough for the working tree, the index and HEAD
NEWEST_PROTOCOL = -1
MISSING: Any = object()

CREATE_TABLE = "CREATE TABLE IF NOT EXISTS memo(key, version, checksum, value, UNIQUE(key, version))"
SELECT_VALUE = "SELECT checksum, value FROM memo WHERE key = ? AND version = ?"
INSERT_VALUE = "INSERT OR REPLACE INTO memo VALUES (?, ?, ?, ?)"
COUNT_VERSIONS = "SELECT count(*) FROM memo WHERE key = ?"
DELETE_OLD_VERSIONS = """
    DELETE FROM memo WHERE key = ?1 AND rowid <=
    (SELECT rowid FROM memo WHERE key = ?1 ORDER BY rowid DESC LIMIT 1 OFFSET ?2)
"""


class CacheDamagedError(Exception):
    """The cache file does not hold what we wrote into it."""


class Cache:
    """The cache, inside one transaction. `CacheFile.run` makes one."""

    def __init__(self, db: "sqlite3.Connection", in_memory: dict[str, Any]) -> None:
        self.db = db
        # What a server keeps between calls. Another process may have moved on, so check it before use.
        self.in_memory = in_memory
        self.misses = 0  # how often `call` had to compute
        self._computed: list[Row] | None = None
        # For each running `call`, outermost first: whether a read has failed in it.
        self._running: list[bool] = []

    def call(self, function: Callable[[*Arguments], T], *arguments: *Arguments, about: str = "") -> T:
        """Call a pure function, or give what it returned for these arguments before.

        The key is the `repr` of the arguments, so each `repr` must name all of its argument's content.
        `about` names the subject, such as a file: only the last few results about it are kept.
        """
        if not _is_named_by_key(function):
            raise TypeError(f"{function!r} cannot be cached; use a plain function at the top of a module")

        key = f"{function.__module__}.{function.__qualname__} {about}"
        version = _version_name(arguments)
        result: T = self._get(key, version, MISSING)
        if result is not MISSING:
            return result

        self.misses += 1
        self._running.append(False)
        try:
            result = function(*arguments)
        finally:
            has_failed_read = self._running.pop()
        if not has_failed_read:
            row = (key, version, serialize(result))
            self._store(*row)
            if self._computed is not None:
                self._computed.append(row)
        return result

    def note_failed_read(self) -> None:
        """Keep the result of every running `call` out of the cache, since the read may succeed next time."""
        self._running = [True] * len(self._running)

    @property
    def has_failed_read(self) -> bool:
        """Whether a read has failed in the innermost running `call`. Ask before you `put` what it found."""
        return bool(self._running) and self._running[-1]

    def get(self, key: str, version: object = None, default: Any = None) -> Any:
        """Read an index that its owner keeps up to date step by step. For anything else, use `call`."""
        return self._get(key, _version_name(version), default)

    def put(self, key: str, value: object, version: object = None) -> None:
        self._store(key, _version_name(version), serialize(value))

    def move_to(self, db: "sqlite3.Connection") -> list[Row]:
        """Switch a fork to its own copy of the cache. The list collects new rows for `adopt`."""
        self._original = self.db  # closing it would roll the original's transaction back
        self.db = db
        self._computed = []
        return self._computed

    def adopt(self, computed: list[Row]) -> None:
        for row in computed:
            self._store(*row)

    def _get(self, key: str, version: str, default: Any) -> Any:
        row = self.db.execute(SELECT_VALUE, (ascii(key), version)).fetchone()
        if row is None:
            return default
        checksum, data = row
        if not isinstance(data, bytes) or _checksum(key, version, data) != checksum:
            raise CacheDamagedError(f"the value of {key!r} has the wrong checksum")
        return deserialize(data)

    def _store(self, key: str, version: str, data: bytes) -> None:
        self.db.execute(INSERT_VALUE, (ascii(key), version, _checksum(key, version, data), data))
        (count,) = self.db.execute(COUNT_VERSIONS, (ascii(key),)).fetchone()
        if count > VERSIONS_KEPT:  # counting is much quicker than a deletion that finds nothing
            self.db.execute(DELETE_OLD_VERSIONS, (ascii(key), VERSIONS_KEPT))

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """Undo this block's writes on a `MemobankError`, after which the transaction still commits."""
        self.db.execute("SAVEPOINT step")
        try:
            yield
        except MemobankError:
            self.db.execute("ROLLBACK TO step")
            raise
        self.db.execute("RELEASE step")


def serialize(value: object) -> bytes:
    """Write plain data and our own named tuples."""
    output = io.BytesIO()
    _RecordPickler(output, NEWEST_PROTOCOL).dump(value)
    return output.getvalue()


def deserialize(data: bytes) -> Any:
    try:
        return _RecordUnpickler(io.BytesIO(data)).load()
    except pickle.UnpicklingError as error:
        raise CacheDamagedError(str(error)) from None


class _RecordPickler(pickle.Pickler):
    """Writes a named tuple as its class and one plain tuple, so that no Python code runs to load it."""

    def reducer_override(self, value: object) -> Any:
        return (type(value), (tuple(value),)) if isinstance(value, tuple) else NotImplemented


class _RecordUnpickler(pickle.Unpickler):
    """Builds our own named tuples and nothing else, so that a cache file cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        return _record_maker(module, name)


@cache
def _record_maker(module: str, name: str) -> Callable[[tuple[Any, ...]], object]:
    if module.startswith("memobank."):
        with suppress(ModuleNotFoundError):
            found = getattr(import_module(module), name, None)
            if isinstance(found, type) and issubclass(found, tuple):
                return partial(tuple.__new__, found)
    raise CacheDamagedError(f"{module}.{name} does not belong in the cache")


def _is_named_by_key(function: object) -> bool:
    """Whether its name is enough for a key. Closures and methods hide inputs, and lambdas share a name."""
    if not isinstance(function, FunctionType) or function.__closure__:
        return False
    return function.__qualname__.isidentifier()


def _checksum(key: str, version: str, data: bytes) -> int:
    """The checksum covers the key too, since a damaged index can lead to another key's row."""
    return zlib.crc32(data, zlib.crc32(f"{key!a} {version}".encode()))


def _version_name(version: object) -> str:
    return short_name(repr(version))
