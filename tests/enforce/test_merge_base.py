"""The agent's hook, the git hook and CI judge `frozen` and `changes_with` against one merge base."""

import pytest
from check_support import CHANGELOG, FROZEN, Agent, checked, found, places

from memobank import Bank

MERGED = "src/migrations/1.sql"
UNMERGED = "src/migrations/2.sql"
API = "src/api/a.py"


@pytest.fixture
def project(make):
    project = make({**checked(FROZEN, CHANGELOG), MERGED: "a\n", API: "", "CHANGELOG.md": ""})
    project.git("switch -qc work")
    return project


def denial(project, path, text="c\n"):
    return Agent(project).denial("Write", file_path=str(project.root / path), content=text)


@pytest.mark.parametrize(
    ("earlier", "now", "expected"),
    [
        ({UNMERGED: "b"}, {UNMERGED: "c"}, []),
        ({UNMERGED: "b"}, {UNMERGED: None}, []),
        ({UNMERGED: "b"}, {MERGED: "c"}, [f"applied {MERGED}:1"]),
        ({MERGED: "b"}, {MERGED: "a\n"}, []),
        ({MERGED: "b"}, {MERGED: "c"}, [f"applied {MERGED}:1"]),
        ({MERGED: "-- memobank: allow applied: never ran\n"}, {UNMERGED: "c"}, []),
        ({"a.py": "# memobank: allow log: internal\n"}, {API: "c"}, []),
        ({API: "b", "CHANGELOG.md": "b"}, {API: "c"}, []),
        ({API: "b", "CHANGELOG.md": "b"}, {API: "c", "CHANGELOG.md": ""}, [f"log {API}:1"]),
        ({API: "b"}, {API: ""}, []),
        ({UNMERGED: "b"}, {API: "c"}, [f"log {API}:1"]),
    ],
)
def test_all_give_one_answer(project, earlier, now, expected):
    project.commit(earlier)
    agent = Agent(project)
    agent.shell(now)
    sent_back = [line.split(": ")[0] for line in agent.stop().split("\n") if line.startswith("- ")]
    assert sent_back == [f"- {place.split()[1]}" for place in expected]
    assert places(Bank(project.root).check_changes()) == expected
    project.stage({})
    assert found(project, "--mode", "staged") == expected
    project.commit({})
    assert found(project, "--mode", "ci") == expected


def test_an_agent_may_fix_its_migration_until_it_is_merged(project):
    project.commit({UNMERGED: "b\n"})
    assert denial(project, UNMERGED) == ""
    assert "frozen" in denial(project, MERGED)
    project.git("branch -f main")
    assert "frozen" in denial(project, UNMERGED)


def test_a_local_main_that_is_behind_thaws_nothing(project):
    project.commit({UNMERGED: "b\n"})
    project.git("update-ref refs/remotes/origin/main HEAD")
    project.commit({"a.txt": ""})
    assert "frozen" in denial(project, UNMERGED)


def test_with_no_default_branch_what_is_committed_is_frozen(project):
    project.commit({UNMERGED: "b\n"})
    project.git("branch -qD main")
    assert "frozen" in denial(project, UNMERGED)


def test_what_a_merge_brings_from_main_is_not_the_branchs(project):
    project.commit({"a.txt": ""})
    project.git("switch -q main")
    project.commit({UNMERGED: "b", "CHANGELOG.md": "theirs"})
    project.git("switch -q work")
    project.git("merge -q --no-commit main")
    project.stage({UNMERGED: "c", API: "c"})
    assert found(project, "--mode", "staged") == [f"applied {UNMERGED}:1", f"log {API}:1"]
