"""Matches over several lines, a file's length and place, and a command that an agent must run."""

import random

import pytest
from check_support import RULE, Agent, checked, found, staged

from memobank import Bank
from memobank.base import regex

SWALLOW = {
    "id": "swallow",
    "forbid_regex": r"^\s*except:\s+pass$",
    "multiline": True,
    "bad": "except:\n pass",
}
LONG = {"id": "long", "max_lines": 3}
PLACE = {"id": "place", "forbid_path": ["**/test_*", "**/*.bin", "!src/tests/**"]}
TESTS = {"id": "tests", "require_command": r"\bpytest\b"}


@pytest.mark.parametrize(
    ("check", "complaint"),
    [
        (LONG | {"level": "warn"}, "write `error` or `remind`"),
        (SWALLOW | {"multiline": "often"}, "write `false` or `true`"),
        (LONG | {"multiline": True}, "takes no `multiline`"),
        (SWALLOW | {"multiline": False}, "does not fire"),
        *((LONG | {"max_lines": value}, "a whole number") for value in (0, -1, 2.5, "many", [3], True)),
        (PLACE | {"forbid_path": "!a"}, "every glob excludes"),
        (PLACE | {"bad": "src/tests/test_a.py"}, "does not fire"),
        (TESTS | {"good": "echo pytest"}, "fires on the good example"),
        (TESTS | {"require_command": "ruff && pytest"}, "one command at a time"),
    ],
)
def test_a_wrong_value_is_refused(make, check, complaint):
    assert complaint in make({**checked(check), "src/a.py": ""}).run("validate", code=1).stdout


def test_checks_that_find_nothing_are_valid(make):
    project = make({**checked(SWALLOW, LONG, PLACE | {"bad": "test_a.py"}, TESTS), "src/a.py": ""})
    assert [row for row in project.json("validate")["problems"] if "check" in row["code"]] == []


def test_a_match_over_lines(make):
    old = "try: é()\n\nexcept:\n    pass\n"
    project = make({**checked(SWALLOW), "src/a.py": old})
    allowed = "# memobank: allow swallow: agreed\nexcept:\n pass\n"
    changes = {"src/a.py": f"a = 1\n{old}except:\n  passed\nexcept:\r\n\r\n  pass", "src/b.py": allowed}
    assert staged(project, changes) == ["swallow src/a.py:8"]
    assert found(project) == ["swallow src/a.py:4", "swallow src/a.py:8"]


@pytest.mark.parametrize("expression", ["a", "^a+$", "é.*a", "^$", "a*"])
def test_multiline_changes_nothing_for_a_match_within_a_line(expression):
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("aé \n", k=chance.randrange(12)))
        lines = regex.matching_lines(expression, text)
        assert regex.matching_spans(expression, text) == [(line, line) for line in lines], repr(text)


def test_a_file_that_passes_the_limit(make):
    project = make({**checked(LONG), "src/a.py": "a\n", "src/old.py": "o\n" * 9})
    changes = {"src/a.py": "a\na\na\na", "src/b.py": "b\n" * 3, "src/old.py": "o\n" * 10}
    assert staged(project, changes) == ["long src/a.py:1"]
    assert project.json("check", "--mode", "staged")["reminders"] == []
    assert [row["path"] for row in Bank(project.root).check_changes()["reminders"]] == ["src/old.py"]


def test_an_agent_that_makes_a_long_file_grow_is_reminded(make):
    agent = Agent(make({**checked(LONG), "src/old.py": "o\n" * 9}))
    assert agent.edit("src/old.py", "o\n" * 8) == ""
    assert agent.edit("src/old.py", "p\n" * 8) == ""
    assert "- src/old.py:1: it grew: it has 9 lines, and the limit is 3" in agent.edit(
        "src/old.py", "p\n" * 9
    )
    assert agent.stop() == ""
    assert "broke" in agent.edit("src/new.py", "n\n" * 4)


def test_a_path_is_judged_whatever_the_file_holds(make):
    project = make({**checked(PLACE), "src/test_old.py": "a\n", "src/moved.py": "m = 1\n"})
    project.git("mv src/moved.py src/test_moved.py")
    changes = {"src/test_old.py": "b\n", "src/test_empty.py": "", "src/tests/test_a.py": "a = 2\n"}
    changes |= {"src/a.bin": "\0\1", "src/large.bin": "x" * 3_000_000}
    new = [f"place src/{name}:1" for name in ("a.bin", "large.bin", "test_empty.py", "test_moved.py")]
    assert staged(project, changes) == new
    assert found(project) == [*new, "place src/test_old.py:1"]
    assert project.json("check")["notes"] == []


def test_an_agent_is_sent_back_until_it_moves_the_file(make):
    project = make({**checked(PLACE), "src/a.py": ""})
    project.write({"src/test_mine.py": "m = 1\n"})
    agent = Agent(project)
    assert agent.edit("src/test_mine.py", "m = 2\n") == ""
    assert "its path matches **/test_*" in agent.edit("src/test_a.py", "a = 1\n")
    agent.edit("src/test_b.py", "b = 1\n")
    agent.shell({"src/test_a.py": None, "src/tests/test_a.py": "a = 1\n"})
    reason = agent.stop()
    assert "src/test_b.py" in reason
    assert "test_a.py" not in reason


@pytest.fixture
def agent(make):
    return Agent(make({**checked(TESTS), "src/a.py": "a = 1\n"}))


def run(agent, command, writes=None, after="PostToolUse", **more):
    agent.event("PreToolUse", "Bash", {"command": command})
    agent.project.write(writes or {})
    agent.event(after, "Bash", {"command": command}, **more)


def test_an_edit_after_the_command_sends_it_back_once(agent):
    run(agent, "pytest")
    assert agent.edit("src/a.py", "a = 2\n") == ""
    agent.shell("commit -qam two")
    assert f"{RULE}\n- src/a.py:1: changed, and no command that matches" in agent.stop()
    assert agent.stop() == ""


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("cd src && CI=1 uv run pytest -q 2>&1 | tee log", True),
        ("bash -lc '.venv/bin/pytest'", True),
        ("pip install pytest && pytest -k add", True),
        ("pytest && sed -i s/2/3/ src/a.py", False),
        ("echo run pytest", False),
        ("sh -c 'echo pytest'", False),
        ("ls # pytest", False),
        ("git commit -m 'pytest passes'", False),
        ("cat pytest.ini; which pytest; command -v pytest", False),
        ("python -m pip install pytest", False),
        ("pytest --version", False),
        ("cat > notes <<EOF\npytest\nEOF", False),
    ],
)
def test_a_command_counts_only_if_it_is_run(agent, command, counts):
    agent.edit("src/a.py", "a = 2\n")
    run(agent, command)
    assert (agent.stop() == "") == counts


def test_a_command_that_fails_has_run_and_one_that_is_stopped_has_not(agent):
    agent.edit("src/a.py", "a = 2\n")
    run(agent, "pytest", after="PostToolUseFailure")
    assert agent.stop() == ""

    agent.edit("src/a.py", "a = 3\n")
    agent.event("PreToolUse", "Bash", {"command": "pytest"})  # the user refuses it
    run(agent, "pytest -x", after="PostToolUseFailure", is_interrupt=True)
    assert RULE in agent.stop()


def test_what_the_command_itself_changes_needs_no_second_run(agent):
    run(agent, "pytest --update-snapshots", {"src/a.py": "a = 2\n"})
    assert agent.stop() == ""
    run(agent, "python generate.py", {"src/a.py": "a = 3\n"})
    assert RULE in agent.stop()


def test_only_its_own_lasting_changes_to_covered_files_need_the_command(agent):
    agent.edit("notes.txt", "a\n")
    agent.edit("src/a.py", "a = 2\n")
    agent.edit("src/a.py", "a = 1\n")
    agent.project.write({"src/by_a_person.py": "b = 1\n"})
    assert agent.stop() == ""
    assert staged(agent.project, {"src/a.py": "a = 4\n"}) == []
