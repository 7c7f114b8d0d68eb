"""The index of entries gives the same answer whether the cache is warm, cold or damaged."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from damage_support import keeping_times, with_flipped_bytes
from memory_support import entry_file, save, titles
from support import posix_only, remembering

SAME_TIME = "2026-01-02T03:04:05Z"
PATHS = ["notes/a.md", "notes/b.md", "gotchas/c.md", "MEMORY.md", "db.md", "people/d.md"]
CHANGE_TITLE = "UPDATE memories SET entry = CAST(replace(entry, 'Whole', 'Wrong') AS BLOB)"

# Runs git, and edits a file just after git has reported that the file is unchanged.
EDIT_AFTER_STATUS = """#!/bin/sh
{git} "$@"
code=$?
case "$*" in *"status --porcelain"*) echo '- Half typed' > db.md;; esac
exit $code
"""


def answers(mcp):
    return [
        mcp("memory_search", limit=99, budget_tokens=99_999),
        mcp("memory_search", query="pool"),
        mcp("memory_search", file="src/db.py"),
        mcp("memory_search", at="HEAD"),
        mcp("memory_context"),
    ]


def cold_answers(project, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("MEMOBANK_CACHE_DIR", str(folder))
        with remembering(project) as mcp:
            return answers(mcp)


def random_content(rng, path):
    title = f"Pool {rng.randrange(100)}"
    if path.startswith(("notes/", "gotchas/")):
        return entry_file(title=title, created=SAME_TIME, files=["src/db.py"])
    return f"- {title}\n- Pool in {path}\n"


def do_something(rng, store):
    path = rng.choice(PATHS)
    action = rng.choice(["commit", "commit", "edit", "edit", "break", "ignore", "discard", "undo"])
    if action == "commit":
        store.commit({path: random_content(rng, path)})
    elif action == "edit":
        store.write({path: random_content(rng, path)})
    elif action == "break":
        store.write({path: b"\xff"})
    elif action == "ignore":
        store.write({".git/info/exclude": path.partition("/")[0]})
    elif action == "discard":
        store.git("stash -q --include-untracked")
    else:
        store.git("reset -q HEAD~1", code=None)


@pytest.mark.parametrize("seed", range(3))
def test_a_warm_cache_equals_a_cold_one(project, mcp, store, home, monkeypatch, seed):
    rng = random.Random(seed)
    for step in range(12):
        do_something(rng, store)
        assert answers(mcp) == cold_answers(project, home / f"cold{step}", monkeypatch)


def test_an_edit_does_not_reorder_entries_of_the_same_time(mcp, store):
    store.commit({f"notes/{name}.md": entry_file(title=name, created=SAME_TIME) for name in "ab"})
    before = titles(mcp("memory_search"))
    store.commit({"notes/a.md": entry_file("More.", title="a", created=SAME_TIME)})
    assert titles(mcp("memory_search")) == before


def test_a_file_that_becomes_ignored_is_forgotten(mcp, store):
    store.write({"local.md": "- Private\n"})
    assert titles(mcp("memory_search")) == ["Private"]
    store.write({".git/info/exclude": "local.md"})
    assert titles(mcp("memory_search")) == []


def test_a_committed_file_in_an_ignored_folder_still_counts(mcp, store):
    store.commit({"people/ann.md": "- Shared\n"})
    store.write({".git/info/exclude": "people/", "people/bob.md": "- Private\n"})
    assert titles(mcp("memory_search")) == ["Shared"]


@posix_only
def test_an_edit_during_a_call_is_not_remembered(mcp, store, home, monkeypatch):
    store.commit({"db.md": "- Committed\n"})
    wrapper = home / "bin/git"
    wrapper.parent.mkdir()
    wrapper.write_text(EDIT_AFTER_STATUS.format(git=shutil.which("git")))
    wrapper.chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)
        assert titles(mcp("memory_search")) == ["Half typed"]

    store.git("checkout db.md")
    assert titles(mcp("memory_search")) == ["Committed"]


def test_bytes_flipped_anywhere_in_the_index(mcp, store, home):
    store.commit({path: random_content(random.Random(path), path) for path in PATHS})
    expected = answers(mcp)
    for seed in range(6):
        for file in (home / "cache").rglob("*.sqlite"):
            file.write_bytes(with_flipped_bytes(file.read_bytes(), seed, count=3**seed))
        assert answers(mcp) == expected, seed


def test_a_damaged_row_is_read_again(mcp, home):
    save(mcp, "Whole")
    mcp("memory_search")
    damaged = 0
    for file in (home / "cache").rglob("*.sqlite"):
        with keeping_times(file), closing(sqlite3.connect(file)) as db, db:
            if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'memories'").fetchone():
                damaged += db.execute(CHANGE_TITLE).rowcount
    assert damaged == 1
    assert titles(mcp("memory_search")) == ["Whole"]
