"""The agent's loop holds wherever the agent works, and whoever else works there."""

import time

import pytest
from check_support import CLOCK, FROZEN, NEW, NPM, OLD, RULE, Agent, checked, rule

from memobank import Bank

FROZEN_FILE = "src/migrations/1.sql"


@pytest.fixture
def project(make):
    files = {"src/a.py": OLD, FROZEN_FILE: "a\n", "lib/deep/b.py": "", ".gitignore": "trees\n"}
    return make({**checked(CLOCK, FROZEN, NPM), **files})


@pytest.fixture
def agent(project):
    return Agent(project)


def run(agent, command, write, **more):
    assert "permissionDecision" not in agent.event("PreToolUse", "Bash", {"command": command}, **more)
    write()
    return agent.event("PostToolUse", "Bash", {"command": command}, **more).get("additionalContext", "")


@pytest.mark.parametrize(
    "command",
    [
        f"sed -i s/a/b/ {FROZEN_FILE}",
        "cd src/migrations && echo b >> 1.sql",
        f"git rm {FROZEN_FILE}",
        f"mv {FROZEN_FILE} old.sql",
    ],
)
def test_a_shell_edit_of_a_frozen_file_is_denied(agent, command):
    assert "This edit was not made" in agent.denial("Bash", command=command)


def test_a_command_may_copy_excuse_or_restore_a_frozen_file(agent, project):
    def is_denied(command):
        return "permissionDecision" in agent.event("PreToolUse", "Bash", {"command": command})

    assert not is_denied(f"cp {FROZEN_FILE} src/migrations/2.sql")
    assert not is_denied(f"echo '-- memobank: allow applied: a typo' >> {FROZEN_FILE}")
    project.write({FROZEN_FILE: "b\n"})
    assert not is_denied(f"git show HEAD:{FROZEN_FILE} > {FROZEN_FILE}")


def test_from_within_a_submodule(agent, project):
    project.git("-c protocol.file.allow=always submodule add -q ./ vendor/lib")
    project.git("-C vendor/lib rm -qr docs")
    inside = {"cwd": str(project.root / "vendor/lib")}
    reply = agent.event("PreToolUse", "Bash", {"command": "npm install"}, **inside)
    assert RULE in reply["permissionDecisionReason"]
    assert "src/a.py:6" in run(agent, "make -C ../..", lambda: project.write({"src/a.py": NEW}), **inside)
    assert "src/b.py:2" in agent.edit("src/b.py", OLD, **inside)


def test_after_a_cd_to_another_worktree(agent, project):
    assert agent.denial("Bash", command="make") == ""
    project.git("worktree add -q trees/w -b w")
    files = {"trees/w/src/a.py": NEW, "src/b.py": OLD}
    said = run(agent, "make && cd trees/w && make", lambda: project.write(files))
    sent_back = agent.stop()
    for place in ("- src/a.py:6", "- src/b.py:2"):
        assert place in said
        assert place in sent_back


def test_a_new_rule_file_in_a_far_folder(agent, project):
    time.sleep(0.05)  # nothing is kept about files that have only just changed
    for _ in range(2):
        assert agent.denial("Bash", command="yarn") == ""
    project.write({"lib/deep/AGENTS.md": rule({"id": "yarn", "forbid_command": "^yarn", "bad": "yarn"})})
    assert RULE in agent.denial("Bash", command="yarn")


def test_another_conversations_edit_is_not_its_own(agent, project):
    def both_write():
        assert "src/a.py:6" in agent.edit("src/a.py", NEW, session_id="other")
        project.write({"src/b.py": OLD})

    said = run(agent, "make", both_write) + agent.stop()
    assert "src/b.py:2" in said
    assert "src/a.py" not in said
    assert "src/a.py:6" in agent.stop(session_id="other")


def test_what_it_writes_after_another_conversation_is_its_own(agent, project):
    def both_write():
        agent.edit("src/a.py", OLD + "x = 1\n", session_id="other")
        project.write({"src/a.py": NEW})

    assert "src/a.py:6" in run(agent, "make", both_write)


def test_a_copy_that_could_not_be_kept_is_no_pass(agent, project, home):
    def lose_copies():
        for copy in home.rglob("copy-*"):
            copy.unlink()
        project.write({"src/a.py": NEW})

    project.write({"src/a.py": OLD + "x = 1\n"})
    assert "src/a.py" in run(agent, "make", lose_copies)


def test_check_changes_says_which_worktree_it_checked(project):
    bank = Bank(project.root)
    assert bank.check_changes()["notes"] == []
    project.git("worktree add -q trees/w -b w")
    project.write({"trees/w/src/a.py": NEW})
    (note,) = bank.check_changes()["notes"]
    assert f"only the worktree {project.root.as_posix()} was checked" in note
    reply = bank.check_changes([project.root / "trees/w"])
    assert ([row["path"] for row in reply["violations"]], reply["notes"]) == (["src/a.py"], [])
