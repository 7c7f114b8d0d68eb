"""A store that has grown large."""

import json
import random
from itertools import combinations

from memory_support import entry_file, save
from support import Project

from memobank.memory.similarity import common_share, earlier_lookalikes
from memobank.memory.store.repository import Store


def log_of(actions):
    records = [{"ts": "2026-01-01T00:00:00Z", "user": "ann", "detail": f"Old {n}"} for n in range(actions)]
    return "".join(json.dumps(record) + "\n" for record in records)


def bytes_stored_by_last_commit(store):
    objects = store.git("rev-list --objects HEAD ^HEAD~1").splitlines()
    return sum(int(store.git("cat-file -s", line.split()[0])) for line in objects)


def test_a_save_stores_as_little_after_20_000_actions_as_after_20(project, mcp, store):
    project.run("memory", "init", "--user", "ann")
    costs = []
    for actions in (20, 20_000):
        store.commit({"activity/ann.jsonl": log_of(actions)})
        save(mcp, f"First after {actions}")
        save(mcp, f"Second after {actions}")
        costs.append(bytes_stored_by_last_commit(store))
    assert costs[1] < 2 * costs[0]


def test_the_latest_activity_needs_only_the_newest_files_of_the_archive(project, store, monkeypatch):
    lines = log_of(1200).splitlines(keepends=True)
    logs = ["".join(lines[start : start + 60]) for start in range(0, 1141, 30)]
    archive = {f"activity/earlier/ann/2026-01/{n:02}.jsonl": log for n, log in enumerate(logs[:-1])}
    store.commit({**archive, "activity/ann.jsonl": logs[-1]})

    read = []
    read_file = Store.read
    monkeypatch.setattr(Project, "real_processes", False)
    monkeypatch.setattr(Store, "read", lambda self, path: read.append(path) or read_file(self, path))
    reply = project.json("memory", "activity")
    assert [record["detail"] for record in reply["activity"]] == [f"Old {n}" for n in range(1199, 1169, -1)]
    assert 0 < len(read) < 5
    assert reply["has_more"]
    assert project.json("memory", "activity", "--limit", "1199")["has_more"]
    assert not project.json("memory", "activity", "--limit", "1200")["has_more"]
    assert project.json("memory", "activity", "Old 100")["activity"][-1]["detail"] == "Old 100"


def test_archived_actions_are_listed_once_and_in_order(project, mcp, store):
    project.run("memory", "init", "--user", "ann")
    store.commit({"activity/ann.jsonl": log_of(100)})
    for number in range(35):
        save(mcp, f"New {number}")

    listed = [row["detail"] for row in project.json("memory", "activity", "--limit", "999")["activity"]]
    assert listed[::-1] == [f"Old {n}" for n in range(100)] + [f"New {n}" for n in range(35)]


def test_duplicates_are_found_among_5000_entries(project, store):
    chance = random.Random(1)
    vocabulary = [f"w{number}" for number in range(3000)]
    texts = [" ".join(chance.sample(vocabulary, 8)) for _ in range(5000)]
    store.write({"many.md": "".join(f"- The cache {text}\n" for text in texts)})
    store.write({"notes/n.md": entry_file(title=f"{texts[7]} again")})

    (pair,) = project.json("memory", "duplicates")["pairs"]
    assert {entry["title"] for entry in pair} == {f"The cache {texts[7]}", f"{texts[7]} again"}


def test_lookalikes_are_those_that_comparing_all_pairs_finds():
    chance = random.Random(1)
    for _ in range(50):
        sets = [set(chance.sample("abcdefghijkl", chance.randint(0, 10))) for _ in range(40)]
        pairs = combinations(range(len(sets)), 2)
        expected = {
            (first, second) for first, second in pairs if common_share(sets[first], sets[second]) >= 0.6
        }
        rows = enumerate(earlier_lookalikes(sets, 0.6, lambda *_: True))
        assert {(other.position, position) for position, row in rows for other in row} == expected
