"""`memobank rules --run --history`."""

import os
import random

import pytest
from check_support import CHANGELOG, CLOCK, FROZEN, NEW, NPM, OLD, checked, places
from support import posix_only, registry

CALL = "datetime.now()\n"


def history(project, count, *paths):
    return project.json("rules", "--run", "--history", count, *paths)["history"]


def counts(project, count, *paths):
    rows = history(project, count, *paths)["checks"]
    return [(row["id"], row["commits"], row["added"], row["removed"]) for row in rows]


@pytest.fixture
def project(make):
    return make(checked(CLOCK) | {"src/a.py": OLD})


def test_a_check_that_is_not_committed_judges_the_past_and_no_file_changes(make):
    project = make({"README": ""})
    for text in (OLD, OLD + "b = 1\n", NEW + CALL, CALL):
        project.commit({"src/a.py": text})
    project.write(checked(CLOCK, NPM))
    before = project.files()

    assert counts(project, 4) == [("no-clock", 2, 3, 2)]
    assert counts(project, 2) == [("no-clock", 1, 2, 2)]
    assert project.files() == before


def test_the_first_commit_adds_all_that_it_holds(project):
    example = {"commit": project.git("rev-parse HEAD").strip(), "path": "src/a.py", "line": 2}
    row = {"id": "no-clock", "commits": 1, "added": 1, "removed": 0}
    expected = {
        "commits": 1,
        "stopped": 1,
        "checks": [row | {"examples": [example | {"text": "datetime.now()"}]}],
    }
    assert history(project, 50) == expected
    assert project.bank.run_rules(history=50)["history"] == expected


def test_a_merge_is_one_commit_with_all_that_its_branch_brought(project):
    project.git("checkout -qb side")
    project.commit({"src/b.py": CALL, "src/gone.py": CALL * 2})
    project.commit({"src/c.py": CALL, "src/gone.py": None})
    project.git("checkout -q -")
    project.commit({"src/d.py": ""})
    project.git("merge -q --no-edit --no-verify side")
    assert history(project, 50)["commits"] == 3
    assert counts(project, 2) == [("no-clock", 1, 2, 0)]


def test_a_rename_adds_nothing_and_a_deletion_removes(project):
    project.commit({"src/a.py": None, "src/b.py": OLD + "c = 1\n"})
    assert counts(project, 1) == [("no-clock", 0, 0, 0)]
    project.commit({"src/b.py": None})
    assert counts(project, 1) == [("no-clock", 0, 0, 1)]


@posix_only
def test_a_symlink_is_not_read_when_it_comes_or_when_it_goes(project):
    os.symlink("datetime.now()", project.root / "src/link.py")
    project.commit()
    project.commit({"src/link.py": None})
    assert counts(project, 2) == [("no-clock", 0, 0, 0)]


def test_paths_narrow_it(project):
    project.commit({"src/api/b.py": CALL, "src/a.py": NEW})
    assert counts(project, 9, "src/api") == [("no-clock", 1, 1, 0)]


def test_a_shallow_clone_says_how_many_commits_it_could_read(project):
    project.commit({"src/b.py": CALL})
    project.commit({"src/c.py": CALL})
    clone = project.clone("--depth 2")
    reply = clone.json("rules", "--run", "--history", 10)
    assert (reply["history"]["commits"], reply["history"]["checks"][0]["added"]) == (1, 1)
    assert "only 1 commit could be read" in reply["notes"][0]
    assert clone.json("rules", "--run", "--history", 1)["notes"] == []


def test_each_repository_gives_its_own_commits(make):
    top = make(registry("top=.", "lib=lib") | {".gitignore": "lib/\n"}, name="top")
    lib = make(checked(CLOCK) | {"src/a.py": OLD}, name="top/lib")
    lib.commit({"src/a.py": NEW})
    assert history(top, 5)["commits"] == 3
    assert counts(top, 5) == [("no-clock", 2, 2, 0)]


def test_a_past_version_that_cannot_be_checked_is_in_the_notes(project):
    project.commit({"src/b.py": CALL.encode("utf-16")})
    project.commit({"src/b.py": None})
    (note,) = project.json("rules", "--run", "--history", 2)["notes"]
    assert note.startswith("src/b.py was not checked for no-clock: it is not UTF-8")


def test_the_text_has_the_noisiest_first_and_warns_of_over_one_commit_in_ten(make):
    project = make(checked(CHANGELOG, CLOCK, FROZEN))
    project.commit({"src/api/a.py": CALL})
    project.commit({"src/b.py": CALL})
    for _ in range(8):
        project.commit()
    lines = project.out("rules", "--run", "--history", 10).splitlines()
    assert lines[0].endswith("): 2 of 10 commits, 2 matches added, 0 removed")
    assert lines[2].endswith(" src/b.py:1: datetime.now()")
    assert [number for number, line in enumerate(lines) if "over one commit in ten" in line] == [4]
    assert [line.split()[0] for line in lines if not line.startswith(" ")] == [
        "no-clock",
        "log",
        "2",
        "Errors",
    ]
    assert lines[-2] == "2 of 3 checks would have spoken in the last 10 commits"


def test_a_reminder_counts_too_and_stops_no_commit(make):
    project = make(checked(CLOCK | {"level": "remind"}) | {"src/a.py": OLD})
    text = project.out("rules", "--run", "--history", 5)
    assert ", a reminder): 1 of 1 commit, 1 match added" in text
    assert "as an error" not in text
    assert text.endswith("Errors would have stopped 0 of 1 commit\n")


def test_a_file_that_shrinks_or_moves_away_is_a_removal(make):
    checks = checked({"id": "long", "max_lines": 2}, {"id": "place", "forbid_path": ["src/test_*"]})
    project = make(checks | {"src/test_a.py": CALL * 3})
    project.commit({"src/test_a.py": CALL * 4})
    project.commit({"src/test_a.py": None, "src/a.py": CALL * 2})
    assert counts(project, 5) == [("long", 1, 1, 1), ("place", 1, 1, 1)]


def test_wrong_uses_are_refused(project, make):
    assert "only has a meaning with --run" in project.error("rules", "--history", 5)
    assert "use 1 or more" in project.error("rules", "--run", "--history", 0)
    assert "not in a git repository" in make(checked(CLOCK), git=False).error(
        "rules", "--run", "--history", 5
    )
    assert history(make(), 5) == {"commits": 0, "stopped": 0, "checks": []}


@pytest.mark.real_processes
def test_more_commits_start_no_more_git_processes(project, tmp_path):
    for number in range(8):
        project.commit({f"src/f{number}.py": CALL})
    project.run("rules", "--run")
    started = []
    for count in (2, 8):
        trace = tmp_path / f"trace{count}"
        project.run("rules", "--run", "--history", count, env={"GIT_TRACE": str(trace)})
        started.append(trace.read_text().count("built-in: git"))
    assert started[0] == started[1] > 0


@pytest.mark.parametrize("seed", range(3))
def test_it_reports_what_the_git_hook_reported(make, seed):
    chance = random.Random(seed)
    names = ["src/a.py", "src/api/b.py", "src/migrations/c.py", "lib/d.py", "CHANGELOG.md"]
    lines = [CALL, "x = 1\n", "datetime.now(UTC)\n", "datetime.now()  # memobank: allow no-clock: a log\n"]
    project = make(checked(CLOCK, FROZEN, CHANGELOG))
    told = []
    for _ in range(10):
        name, other = chance.sample(names, 2)
        if (project.root / name).exists() and chance.random() < 0.5:
            project.stage({other: project.read(name), name: None})
        else:
            project.stage({name: "".join(chance.choices(lines, k=4))})
        told.append([place.split()[0] for place in places(project.json("check", "--mode", "staged"))])
        project.commit()

    assert any(told)
    for id, commits, added, _ in counts(project, 10):
        assert (commits, added) == (sum(id in ids for ids in told), sum(ids.count(id) for ids in told))


def test_the_summary_counts_each_stopped_commit_once_and_names_what_has_no_past(make):
    soft = {"id": "soft", "level": "remind", "forbid_regex": "TODO", "bad": "TODO"}
    project = make(checked(CHANGELOG, CLOCK, soft, NPM))
    project.commit({"src/api/a.py": CALL})
    project.commit({"src/b.py": "# TODO\n"})
    assert project.json("rules", "--run", "--history", 2)["history"]["stopped"] == 1
    assert project.out("rules", "--run", "--history", 2).splitlines()[-3:] == [
        "1 check judges an agent's commands, which no commit shows",
        "3 of 3 checks would have spoken in the last 2 commits",
        "Errors would have stopped 1 of 2 commits",
    ]
