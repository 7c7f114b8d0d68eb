"""What the cache stores, what it refuses, and when it gives up a file."""

import functools
import importlib.metadata
import os
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import memobank
from memobank import MemobankError
from memobank.base import cache_file
from memobank.base.cache import CREATE_TABLE, VERSIONS_KEPT, Cache, CacheDamagedError, deserialize
from memobank.base.cache_file import CACHED_LIBRARIES, CacheFile, build_stamp
from memobank.base.findings import Detail

calls = []


def double(number):
    calls.append(number)
    return 2 * number


def triple(number):
    return 3 * number


@pytest.fixture
def cache():
    calls.clear()
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(CREATE_TABLE)
        yield Cache(db, {})


def test_a_function_is_called_once_for_the_same_arguments(cache):
    assert [cache.call(double, number) for number in (1, 2, 1)] == [2, 4, 2]
    assert calls == [1, 2]


def test_two_functions_do_not_share_results(cache):
    assert cache.call(double, 1) == 2
    assert cache.call(triple, 1) == 3


class Reader:
    def __init__(self, cache, fails):
        self.cache = cache
        self.fails = fails

    def __repr__(self):
        return "Reader()"


def read(reader):
    if reader.fails:
        reader.cache.note_failed_read()
    return "nothing" if reader.fails else "content"


def read_between_other_calls(reader):
    return reader.cache.call(double, 1), reader.cache.call(read, reader), reader.cache.call(double, 2)


def test_a_failed_read_keeps_its_call_and_those_around_it_out_of_the_cache(cache):
    assert cache.call(read_between_other_calls, Reader(cache, fails=True)) == (2, "nothing", 4)
    assert cache.call(read_between_other_calls, Reader(cache, fails=False)) == (2, "content", 4)
    assert cache.call(read_between_other_calls, Reader(cache, fails=True)) == (2, "content", 4)
    assert calls == [1, 2]


def test_a_failed_read_outside_any_call_harms_no_later_one(cache):
    cache.note_failed_read()
    assert [cache.call(double, 1), cache.call(double, 1)] == [2, 2]
    assert calls == [1]


def test_only_the_last_few_results_about_a_subject_are_kept(cache):
    for number in range(VERSIONS_KEPT + 1):
        cache.call(double, number, about="one file")
    cache.call(double, 99, about="another file")

    calls.clear()
    cache.call(double, 1, about="one file")
    cache.call(double, 0, about="one file")
    assert calls == [0]


def closure_over(hidden):
    def function():
        return hidden

    return function


def default_of(hidden):
    def function(value=hidden):
        return value

    return function


WITH_HIDDEN_INPUTS = {
    "a closure": closure_over(1),
    "a closure under a plain function's name": functools.wraps(triple)(closure_over(1)),
    "a default that was bound in a function": default_of(1),
    "a lambda, whose name every other lambda has": lambda: 1,
    "a bound method": Detail(1, "text")._asdict,
    "a partial": functools.partial(triple, 1),
}


@pytest.mark.parametrize("case", WITH_HIDDEN_INPUTS)
def test_a_function_that_the_key_cannot_name_is_refused(cache, case):
    with pytest.raises(TypeError, match="cannot be cached"):
        cache.call(WITH_HIDDEN_INPUTS[case])


def test_plain_data_and_our_records_come_back(cache):
    value = {"details": [Detail(1, "text")], "other": (None, b"bytes", {1.5})}
    cache.put("key", value)
    assert cache.get("key") == value


def test_a_value_with_the_wrong_checksum_is_damage(cache):
    cache.put("key", "right")
    cache.db.execute("UPDATE memo SET value = ?", (pickle.dumps("wrong"),))
    with pytest.raises(CacheDamagedError):
        cache.get("key")


def test_the_value_of_another_key_is_damage(cache):
    cache.put("other", "wrong")
    cache.db.execute("UPDATE memo SET key = replace(key, 'other', 'key')")
    with pytest.raises(CacheDamagedError):
        cache.get("key")


def test_a_step_that_fails_leaves_nothing_behind(cache):
    def fail_halfway():
        with cache.atomic():
            cache.put("half", 1)
            raise MemobankError("git failed")

    cache.put("whole", 1)
    with pytest.raises(MemobankError):
        fail_halfway()
    assert cache.get("half") is None
    assert cache.get("whole") == 1


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("os", "mkdir"),
        ("os", "stat_result"),  # a tuple, but not ours
        ("memobank.base.paths", "read_bytes"),  # ours, but a function
        ("memobank.base.cache_file", "CacheFile"),  # a class of ours, but not a tuple
        ("memobank.base.paths", "os.mkdir"),
        ("memobank.no_such_module", "Detail"),
    ],
)
def test_a_value_can_name_nothing_but_our_records(module, name):
    pickled_name = f"c{module}\n{name}\n.".encode()
    with pytest.raises(CacheDamagedError):
        deserialize(pickled_name)


class MakesFolder:
    """Plain `pickle.loads` would make the folder."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.fixture
def file(tmp_path):
    """A cache file that holds one value."""
    file = CacheFile(str(tmp_path))
    file.run(lambda cache: cache.put("key", "value"))
    return file


def stored_value(file):
    return file.run(lambda cache: cache.get("key"))


def test_our_own_writes_never_break_the_seal(file, tmp_path):
    def write_during_a_read(cache):
        CacheFile(str(tmp_path)).run(lambda other: other.put("large", bytes(5_000_000)))

    file.run(lambda cache: cache.db.execute("CREATE TABLE empty(column)"))
    file.run(write_during_a_read)
    assert stored_value(file) == "value"


def test_a_cache_file_cannot_run_code(file, tmp_path):
    file.run(lambda cache: cache.put("key", MakesFolder(tmp_path / "made")))
    assert stored_value(file) is None
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "mistake",
    [
        "SELEC 1",
        "SELECT * FROM no_such_table",
        "SELECT no_such_column FROM memo",
        "SELECT ?",
        "INSERT INTO memo(rowid) VALUES (9), (9)",
    ],
)
def test_our_own_sql_mistake_is_an_error_and_leaves_the_file_alone(file, mistake):
    with pytest.raises(sqlite3.Error):
        file.run(lambda cache: cache.db.execute(mistake))
    assert stored_value(file) == "value"


def test_a_mistake_that_needs_stored_rows_is_reported_although_the_call_succeeds(file):
    with pytest.warns(RuntimeWarning, match="UNIQUE constraint failed"):
        file.run(lambda cache: cache.db.execute("INSERT INTO memo SELECT * FROM memo").rowcount)


@pytest.mark.parametrize(("error", "expected"), [(MemobankError, "new"), (KeyError, "value")])
def test_only_a_users_error_keeps_what_was_stored_before_it(file, error, expected):
    def work(cache):
        cache.put("key", "new")
        raise error("it went wrong")

    with pytest.raises(error):
        file.run(work)
    assert stored_value(file) == expected


def test_the_stamp_changes_with_every_module(tmp_path, monkeypatch):
    package = tmp_path / "memobank"
    shutil.copytree(Path(memobank.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(cache_file, "__file__", str(package / "support" / "cache_file.py"))
    current_stamp = build_stamp.__wrapped__

    for module in package.rglob("*.py"):
        before = current_stamp()
        os.utime(module, (0, 0))
        assert current_stamp() != before, module


def test_the_stamp_of_an_installed_wheel_changes_with_its_record(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_file, "__file__", str(tmp_path / "memobank" / "base" / "cache_file.py"))
    record = tmp_path / f"memobank-{memobank.__version__}.dist-info" / "RECORD"
    record.parent.mkdir()
    stamps = set()
    for checksum in (b"a", b"b"):
        record.write_bytes(b"memobank/bank.py,sha256=%s,10" % checksum)
        stamps.add(build_stamp.__wrapped__())
    assert len(stamps) == 2


@pytest.mark.parametrize("prefix", CACHED_LIBRARIES)
def test_the_stamp_sees_the_installed_version_of_each_library(prefix):
    version = importlib.metadata.version(prefix.rstrip("-"))
    seen = [name.lower() for name in cache_file._library_versions()]
    assert f"{prefix}{version}.dist-info" in seen
