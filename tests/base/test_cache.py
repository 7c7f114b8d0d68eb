"""Whatever happens to the cache's file, the answers are the same."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from damage_support import keeping_times, with_flipped_bytes
from drift_support import empty_cache
from support import doc
from system_support import remove_tree

CACHED_LIBRARIES = ["ast_grep_py", "detect_secrets", "markdown_it_py", "pathspec", "PyYAML"]
PAGE_BYTES = 4096  # SQLite's first page holds the schema


@pytest.fixture
def project(make):
    project = make(doc("a", ["a/**"], "The alpha rule.") | {"a/0.py": "A = 1\n", "b/0.py": ""})
    project.commit({"a/0.py": "A = 2\n"}, on=-5)
    return project


def answers(bank):
    return [
        bank.list(),
        bank.search_live("rule alpha beta"),
        bank.compose_context(paths=["a/0.py", "b/1.py"]),
        bank.resolve_path("b/0.py"),
        bank.check(),
        bank.check(mode="staged"),
        bank.backlog(),
    ]


def cache_files(home):
    return sorted((home / "cache").rglob("*.sqlite"))


def garbage(data):
    return b"junk" * 999


def truncated(data):
    return data[:9000]


def with_other_paths(data):
    return data.replace(b"a/0", b"a/1")


def with_a_bad_schema(data):
    return data.replace(b"sqlite_autoindex_memo", b"sqlite\xfaautoindex_memo")


@pytest.mark.filterwarnings("ignore:memobank discarded its cache")
@pytest.mark.parametrize("damage", [garbage, truncated, with_other_paths, with_a_bad_schema])
def test_a_damaged_cache(project, home, damage):
    expected = answers(project.bank)
    (file,) = cache_files(home)
    with keeping_times(file):
        file.write_bytes(damage(file.read_bytes()))
    assert answers(project.bank) == expected


def test_bytes_flipped_anywhere(project, home):
    expected = answers(project.bank)
    (file,) = cache_files(home)
    for seed in range(6):
        file.write_bytes(with_flipped_bytes(file.read_bytes(), seed, count=3**seed))
        assert answers(project.bank) == expected, seed


def test_a_history_that_another_program_has_changed(project, home):
    """No checksum covers these rows, and nothing fails on them."""
    expected = answers(project.bank)
    (file,) = cache_files(home)
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        (table,) = db.execute("SELECT name FROM sqlite_master WHERE name LIKE 'commits%'").fetchone()
        db.execute(f"UPDATE {table} SET committed = '1999-01-01'")
        db.execute("DELETE FROM memo WHERE key LIKE '%drift%'")
    assert answers(project.bank) == expected


@pytest.mark.filterwarnings("ignore:memobank discarded its cache")
def test_bytes_that_the_disk_has_flipped_in_the_schema(project, home):
    expected = answers(project.bank)
    (file,) = cache_files(home)
    for seed in range(6):
        data = file.read_bytes()
        with keeping_times(file):
            file.write_bytes(with_flipped_bytes(data[:PAGE_BYTES], seed, count=1) + data[PAGE_BYTES:])
        assert answers(project.bank) == expected, seed


def test_damage_that_looks_like_a_mistake_of_ours_is_mended_and_reported(project, home):
    expected = answers(project.bank)
    (file,) = cache_files(home)
    with keeping_times(file):
        file.write_bytes(file.read_bytes().replace(b"version, checksum", b"version, checksun"))
    with pytest.warns(RuntimeWarning, match="discarded its cache after .*no such column"):
        assert answers(project.bank) == expected
    assert answers(project.bank) == expected


@pytest.mark.filterwarnings("ignore:memobank discarded its cache")
def test_a_cache_whose_text_is_no_longer_utf8(project, home):
    expected = project.bank.check()
    (file,) = cache_files(home)
    with keeping_times(file), closing(sqlite3.connect(file, isolation_level=None)) as db:
        (table,) = db.execute("SELECT name FROM sqlite_master WHERE name LIKE 'commits%'").fetchone()
        db.execute(f"UPDATE {table} SET committed = CAST(x'ff' AS TEXT)")

    project.write({"a/0.py": "A = 3\n"})
    assert project.bank.check() == expected


@pytest.mark.filterwarnings("ignore:memobank discarded its cache")
def test_a_cache_whose_text_index_has_lost_its_settings(project, home):
    expected = answers(project.bank)
    (file,) = cache_files(home)
    with keeping_times(file), closing(sqlite3.connect(file, isolation_level=None)) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE name LIKE '%config'").fetchall():
            db.execute(f"DELETE FROM {table}")
    assert answers(project.bank) == expected


def test_a_cache_that_cannot_be_written(project, home):
    expected = answers(project.bank)
    remove_tree(home / "cache")
    (home / "cache").write_text("a file, so that no folder can be made")
    assert answers(project.bank) == expected


def test_a_locked_cache(project, home):
    project.run("list")
    (file,) = cache_files(home)
    project.write(doc("b", ["b/**"]))
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert project.json("list")["total"] == 2


def test_the_cache_of_a_vanished_checkout_is_removed(make, home):
    gone = make(doc("a", []), git=False)
    gone.bank.list()
    remove_tree(gone.root)
    make(doc("a", []), name="next").bank.list()
    assert len(cache_files(home)) == 1


@pytest.mark.parametrize("library", CACHED_LIBRARIES)
def test_another_version_of_a_library_starts_a_new_cache(project, home, library):
    project.run("list")
    (home / "site" / f"{library}-99.0.dist-info").mkdir(parents=True)
    project.run("list", env={"PYTHONPATH": str(home / "site")})
    assert len(cache_files(home)) == 2


@pytest.mark.parametrize("is_warm", [False, True])
def test_several_processes_on_one_cache(project, is_warm):
    def ask(command):
        return project.json(*command.split())

    commands = ["check", "search alpha", "context --path a/0.py"]
    if is_warm:
        answers(project.bank)
    project.commit(doc("new", ["a/**"], "An alpha.") | {"a/0.py": "A = 3\n"})
    with empty_cache():
        expected = [ask(command) for command in commands]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, commands * 2)) == expected * 2
