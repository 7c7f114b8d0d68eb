"""Whatever happens to the cache, the answers are the same."""

import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support import day, doc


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


@pytest.fixture
def project(make):
    project = make(doc("a", ["a/**"], "The alpha rule.") | {"a/0.py": "A = 1\n", "b/0.py": ""})
    project.commit({"a/0.py": "A = 2\n"}, -5)
    return project


@pytest.mark.parametrize("damage", ["garbage", "truncated", "flipped", "unwritable"])
def test_a_damaged_cache(project, home, damage):
    expected = answers(project.bank)
    (file,) = (home / "cache").rglob("*.sqlite")
    data = file.read_bytes()
    if damage == "unwritable":
        shutil.rmtree(home / "cache")
        (home / "cache").write_text("a file, so that no folder can be made")
    else:
        damaged = {
            "garbage": b"junk" * 999,
            "truncated": data[:9000],
            "flipped": data.replace(b"a/0", b"a/1"),
        }
        file.write_bytes(damaged[damage])
    assert answers(project.bank) == expected


def test_a_locked_cache(project, home):
    project.run("list")
    (file,) = (home / "cache").rglob("*.sqlite")
    project.write(doc("b", ["b/**"]))
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert project.json("list")["total"] == 2


def test_the_cache_of_a_vanished_checkout_is_pruned(make, home):
    gone = make(doc("a", []), git=False)
    gone.run("list")
    shutil.rmtree(gone.root)
    make(doc("a", []), name="next").run("list")
    assert len(list((home / "cache").rglob("*.sqlite"))) == 1


def test_several_processes_on_one_cache(project, home):
    commands = [["check"], ["search", "alpha"], ["context", "--path", "a/0.py"]]
    for round in range(2):
        project.commit(doc(f"new{round}", ["a/**"], "An alpha.") | {"a/0.py": f"A = {round + 3}\n"})
        expected = [project.json(*c, env={"MEMOBANK_CACHE_DIR": str(home / f"own{round}")}) for c in commands]
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(lambda command: project.json(*command), commands * 2)) == expected * 2


def random_step(project, rng):
    folder, number = rng.choice("ab"), rng.randrange(3)
    path = f"{folder}/{number}.py"
    action = rng.choice(
        ["code", "code", "spec", "delete", "rule", "stage", "commit", "commit", "checkout", "review"]
    )
    if action == "code":
        project.write({path: f"def name_{rng.randrange(3)}(x={rng.randrange(3)}): pass\n"})
    elif action == "spec":
        body = f"The {rng.choice(['alpha', 'beta'])} rule: `name_{number}` in `{path}`."
        project.write(doc(rng.choice("abc"), [f"{folder}/**"], body, last_reviewed=day(-rng.randrange(9))))
    elif action == "delete":
        project.write({rng.choice(sorted(project.files())): None} if project.files() else {})
    elif action == "rule":
        project.write({f"{folder}/AGENTS.md": f"Rule {number}, see `{path}`."})
    elif action == "stage":
        project.stage({})
    elif action == "commit":
        project.commit(on=-rng.randrange(9))
    elif action == "checkout":
        project.git("checkout -qf", rng.choice(project.git("reflog --format=%H").split()))
    else:
        project.run("review", "--all", code=None)


@pytest.mark.parametrize("seed", range(6))
def test_cached_answers_equal_uncached_ones(project, home, monkeypatch, seed):
    rng = random.Random(seed)
    for step in range(25):
        random_step(project, rng)
        cached = answers(project.bank)
        with monkeypatch.context() as patch:
            patch.setenv("MEMOBANK_CACHE_DIR", str(home / f"empty{step}"))
            assert cached == answers(project.bank)
