"""The agent's loop: deny before a call, tell after it, and send back at the end."""

import json

import pytest
from check_support import CHANGELOG, CLOCK, FROZEN, NEW, NPM, OLD, RULE, SPEC, Agent, checked, rule
from hook_support import send, tool_call

MADE = "- src/a.py:6: datetime.now(UTC)"
BAD = "t = datetime.now(A)\n"


@pytest.fixture
def project(make):
    return make({**checked(CLOCK, FROZEN, CHANGELOG, NPM), "src/a.py": OLD, "src/migrations/1.sql": "a\n"})


@pytest.fixture
def agent(project):
    return Agent(project)


def test_it_is_told_after_an_edit_and_sent_back_once(agent):
    said = agent.edit("src/a.py", NEW)
    assert f"{RULE}\n{MADE}" in said
    assert "src/a.py:2" not in said
    assert agent.edit("src/a.py", "import os\n" + NEW) == ""
    assert agent.stop(session_id="another") == ""
    assert "- src/a.py:7: " in agent.stop()
    assert agent.stop() == ""


@pytest.mark.parametrize(
    "fixed", [OLD, None, NEW.replace("UTC)", "UTC)  # memobank: allow no-clock: agreed")]
)
def test_a_violation_that_is_fixed_does_not_send_it_back(agent, fixed):
    agent.edit("src/a.py", NEW)
    agent.project.write({"src/a.py": fixed})
    assert agent.stop() == ""


def test_what_a_person_writes_between_calls_is_not_its_own(agent, project):
    project.write({"src/a.py": NEW, "src/mine.py": OLD})
    assert agent.shell({"src/a.py": NEW + "x = 1\n"}) == ""
    project.write({"src/a.py": BAD + NEW})
    assert agent.edit("src/a.py", BAD + NEW + "y = 1\n") == ""
    assert agent.shell("add -A", "commit -qm all") == ""
    assert agent.stop() == ""


def test_what_a_widened_check_finds_in_its_last_edit_is_old(agent, project):
    agent.edit("src/a.py", NEW + "today = date.today()\n")
    project.write(checked(CLOCK | {"forbid": [CLOCK["forbid"], "date.today()"]}))
    assert agent.edit("src/a.py", NEW + "today = date.today()\nx = 1\n") == ""


def test_a_person_may_write_again_what_it_has_fixed(agent, project):
    agent.edit("src/a.py", NEW)
    agent.edit("src/a.py", OLD)
    project.write({"src/a.py": NEW})
    assert agent.stop() == ""


@pytest.mark.parametrize("after", ["PostToolUse", "PostToolUseFailure"])
def test_a_command_that_also_commits(agent, after):
    assert MADE in agent.shell({"src/a.py": NEW}, "commit -qam new", after=after)
    assert MADE in agent.stop()


@pytest.fixture
def upstream(project):
    """A branch of someone else, which breaks every kind of check."""
    project.git("switch -qc other")
    project.commit(
        {"src/a.py": BAD + OLD, "src/b.py": BAD, "src/api/a.py": "", "src/migrations/1.sql": "b\n"}
    )
    project.git("switch -q main")
    project.commit({"notes.txt": "a"})


@pytest.mark.parametrize(
    "command",
    [
        "switch -q other",
        "pull -q --no-rebase . other",
        "pull -q --rebase . other",
        "merge --no-commit other",
        "merge --squash other",
        "pull -q --no-rebase --squash . other",
        "cherry-pick -n other",
        "cherry-pick other",
        "checkout other -- src",
    ],
)
def test_what_git_brings_from_other_commits_is_not_its_own(agent, upstream, command):
    assert agent.shell(command) == ""
    assert BAD in agent.project.read("src/a.py")
    assert agent.stop() == ""


def test_its_own_commit_stays_its_own_through_a_rebase(agent, upstream):
    said = agent.shell({"src/c.py": OLD}, "add -A", "commit -qm c", "pull -q --rebase . other")
    assert [line for line in said.split("\n") if line.startswith("- ")] == ["- src/c.py:2: datetime.now()"]


@pytest.mark.parametrize("command", ["stash pop", "stash apply"])
def test_a_stash_brings_nothing_of_its_own(agent, project, command):
    project.write({"src/a.py": NEW, "src/b.py": BAD, "src/migrations/1.sql": "b"})
    project.git("stash -u")
    said = agent.shell(command, {"src/c.py": BAD})
    assert [line for line in said.split("\n") if line.startswith("- ")] == ["- src/c.py:1: datetime.now(A)"]


def test_its_violation_is_followed_through_a_stash_and_a_move(agent):
    agent.edit("src/a.py", NEW)
    agent.shell("stash")
    agent.shell("stash pop")
    assert agent.shell("mv src/a.py src/b.py") == ""
    assert "- src/b.py:6: " in agent.stop()


def test_a_subagents_violation_outlasts_a_compaction(agent, project):
    agent.edit("src/a.py", NEW, agent_id="helper")
    send(project, "claude-code", {"hook_event_name": "SessionStart", "source": "compact"})
    assert MADE in agent.stop()


def test_a_subagent_is_sent_back_once_and_only_for_its_own_violation(agent):
    agent.edit("src/a.py", NEW, agent_id="helper")
    agent.edit("src/c.py", "datetime.now(A)\n")
    assert agent.stop(agent_id="other") == ""
    said = agent.stop(agent_id="helper")
    assert MADE in said
    assert "src/c.py" not in said
    assert agent.stop(agent_id="helper") == ""
    assert MADE in agent.stop()


def test_a_parent_leaves_a_violation_to_a_subagent_that_still_works(agent):
    agent.edit("src/a.py", NEW, agent_id="helper")
    agent.edit("src/c.py", "datetime.now(A)\n")
    said = agent.stop(background_tasks=[{"id": "helper", "type": "subagent", "status": "running"}])
    assert "src/c.py" in said
    assert MADE not in said
    assert MADE in agent.stop(agent_id="helper")


def test_a_parent_does_not_hear_of_what_its_subagent_has_fixed(agent):
    agent.edit("src/a.py", NEW, agent_id="helper")
    assert MADE in agent.stop(agent_id="helper")
    agent.edit("src/a.py", OLD, agent_id="helper")
    assert agent.stop(agent_id="helper") == agent.stop() == ""


def test_copilot_sends_a_subagent_back_at_the_second_of_its_two_stops(project):
    helper = {"session_id": "helper", "agent_id": "helper", "parent_agent_id": "one", "timestamp": "now"}
    send(project, "copilot", tool_call("Bash", {"command": "make"}, **helper))
    project.write({"src/a.py": NEW})
    send(project, "copilot", tool_call("Bash", {"command": "make"}, "PostToolUse", **helper))
    stop = {"hook_event_name": "Stop", "timestamp": "now", "stop_reason": "end_turn"}
    assert send(project, "copilot", stop | helper) == {}
    own_stop = stop | helper | {"hook_event_name": "SubagentStop", "session_id": "one"}
    assert MADE in send(project, "copilot", own_stop)["reason"]
    assert MADE in send(project, "copilot", stop)["reason"]


def test_vscode_names_a_subagent_only_at_its_stop(project):
    send(project, "vscode", tool_call("runSubagent", {"prompt": "work"}))
    send(project, "vscode", tool_call("run_in_terminal", {"command": "make"}))
    project.write({"src/a.py": NEW})
    send(project, "vscode", tool_call("run_in_terminal", {"command": "make"}, "PostToolUse"))
    reply = send(project, "vscode", {"hook_event_name": "SubagentStop", "agent_id": "helper"})
    assert MADE in reply["hookSpecificOutput"]["reason"]


@pytest.mark.parametrize("registered", ["claude-code", "copilot", "vscode"])
@pytest.mark.parametrize("transcript", [{}, {"transcript_path": "t.jsonl"}])
def test_vscode_is_sent_back_by_any_hook_that_it_runs(agent, project, registered, transcript):
    agent.edit("src/a.py", NEW)
    stop = {"hook_event_name": "Stop", "timestamp": "now", "stop_hook_active": False, **transcript}
    assert send(project, registered, stop)["hookSpecificOutput"]["decision"] == "block"


def test_windsurf_is_sent_back_by_the_hook_of_claude_code(agent, project):
    agent.edit("src/a.py", NEW)
    environment = {"DEVIN_PROJECT_DIR": str(project.root)}
    assert send(project, "claude-code", {"hook_event_name": "Stop"}, env=environment)["decision"] == "block"


def test_with_no_record_from_before_the_call_nothing_is_its_own(agent, project):
    project.write({"src/a.py": NEW})
    assert agent.event("PostToolUse", "Bash", {"command": "make"}) == {}


def test_an_ignored_file_is_not_judged(agent, project):
    project.commit({".gitignore": "src/built\n"})
    assert agent.edit("src/built/a.py", OLD) == ""


def test_a_missing_changelog_is_said_once_and_can_be_made_good(agent):
    said = agent.edit("src/api/a.py", "")
    assert "but CHANGELOG.md did not" in said
    assert "broke this project's rules" not in said
    assert agent.edit("src/api/b.py", "") == ""
    agent.edit("CHANGELOG.md", "a")
    assert agent.stop() == ""


def test_a_frozen_file_is_denied_every_time_unless_the_edit_is_excused(agent, project):
    path = str(project.root / "src/migrations/1.sql")
    for _ in range(2):
        assert f"({SPEC}:" in agent.denial("Edit", file_path=path, old_string="a", new_string="b")
    assert agent.denial("Edit", file_path=path, new_string="-- memobank: allow applied: a typo") == ""
    assert agent.edit("src/migrations/2.sql", "b") == ""


def test_a_frozen_file_that_a_command_changes(agent):
    assert "a frozen file was edited" in agent.shell({"src/migrations/1.sql": "b"}, "commit -qam b")
    assert "src/migrations/1.sql" in agent.stop()


def test_a_forbidden_command_is_denied_every_time(agent):
    for command in ("cd web && npm install", "npm install  # memobank: allow npm: please"):
        assert RULE in agent.denial("Bash", command=command)
    assert agent.denial("Bash", command="pnpm install") == ""


def test_a_new_or_removed_command_check_counts_at_once(make):
    project = make({"src/a.py": ""})
    agent = Agent(project)
    assert agent.denial("Bash", command="npm install") == ""
    project.write({"AGENTS.md": rule(NPM)})
    assert RULE in agent.denial("Bash", command="npm install")
    project.write({"AGENTS.md": rule(NPM | {"bad": "yarn"})})
    assert agent.denial("Bash", command="npm install") == ""


def test_a_check_that_cannot_run_is_said_once(make):
    agent = Agent(make({**checked(CLOCK | {"language": "klingon"}), "src/a.py": ""}))
    assert "no-clock" in agent.shell({"src/a.py": OLD})
    assert agent.shell({"src/a.py": NEW}) == ""


def test_a_cache_that_cannot_be_written_blocks_nothing(agent, home):
    (home / "cache").write_text("a file where the folder should be")
    assert "could not check that call" in agent.edit("src/a.py", NEW)
    assert "could not check that call" in agent.shell({"src/a.py": OLD})
    assert agent.event("PostToolUse", "Bash", {"command": "ls"}) == {}
    assert agent.stop() == ""
    assert RULE in agent.denial("Bash", command="npm install")


@pytest.mark.parametrize(
    ("client", "tool", "events", "reason_key"),
    [
        ("codex", "Bash", "PreToolUse PostToolUse Stop", "reason"),
        ("cursor", "Shell", "preToolUse postToolUse stop", "followup_message"),
        ("gemini", "run_shell_command", "BeforeTool AfterTool AfterAgent", "reason"),
        ("vscode", "run_in_terminal", "PreToolUse PostToolUse Stop", "reason"),
    ],
)
def test_the_loop_in_another_client(project, client, tool, events, reason_key):
    before, after, stop = events.split()
    assert '"deny"' in json.dumps(send(project, client, tool_call(tool, {"command": "npm i"}, before)))
    assert send(project, client, tool_call(tool, {"command": "make"}, before)) == {}
    project.write({"src/a.py": NEW})
    assert MADE in json.dumps(send(project, client, tool_call(tool, {"command": "make"}, after)))
    assert MADE in send(project, client, {"hook_event_name": stop})[reason_key]


def test_rules_and_violations_share_one_message(project):
    arguments = {"file_path": "src/a.py"}
    send(project, "gemini", tool_call("replace", arguments, "BeforeTool"))
    project.write({"src/a.py": NEW})
    said = send(project, "gemini", tool_call("replace", arguments, "AfterTool"))["hookSpecificOutput"]
    assert MADE in said["additionalContext"]
    assert "[checked: no-clock]" in said["additionalContext"]


def test_cursor_is_not_sent_back_after_the_user_has_stopped_it(agent, project):
    agent.edit("src/a.py", NEW)
    assert send(project, "cursor", {"hook_event_name": "stop", "status": "aborted"}) == {}


def test_it_may_put_a_frozen_file_back(agent, project):
    agent.shell({"src/migrations/1.sql": "b\n"})
    path = str(project.root / "src/migrations/1.sql")
    assert agent.denial("Write", file_path=path, content="c\n")
    assert agent.denial("Write", file_path=path, content="a\n") == ""


def test_to_undo_its_committed_edit_of_a_frozen_file_is_no_violation(agent):
    agent.shell({"src/migrations/1.sql": "b\n"}, "commit -qam b")
    assert agent.shell({"src/migrations/1.sql": "a\n"}) == agent.stop() == ""


def test_its_commit_stays_its_own_when_it_switches_back_and_merges(agent):
    assert MADE in agent.shell(
        "switch -qc work", {"src/a.py": NEW}, "commit -qam a", "switch -q main", "merge work"
    )


def test_the_name_of_a_branch_in_a_command_excuses_nothing(agent, upstream):
    assert "src/b.py:1" in agent.shell({"src/b.py": BAD}, "commit -qa --allow-empty -m reset -m other")


def test_its_edit_after_a_merge_is_its_own(agent, upstream):
    said = agent.shell("merge -q other", {"src/migrations/1.sql": "mine"})
    assert [line for line in said.split("\n") if line.startswith("- ")] == [
        "- src/migrations/1.sql:1: a frozen file was edited"
    ]


def test_it_is_not_sent_back_for_what_a_branch_has_after_its_own_fix(agent, upstream):
    agent.shell({"src/migrations/1.sql": "mine", "src/api/a.py": "mine"}, "add -A")
    agent.shell("reset -q --hard", "switch -q other")
    assert agent.stop() == ""


def test_a_move_in_two_calls_does_not_send_it_back(agent):
    agent.edit("src/b.py", OLD)
    agent.shell({"src/a.py": None})
    assert agent.stop() == ""


def test_a_changelog_that_it_takes_back_is_missed_at_the_end(agent):
    assert agent.shell({"src/api/a.py": "", "src/api/b.py": "", "CHANGELOG.md": "a"}) == ""
    agent.shell({"src/api/a.py": None, "CHANGELOG.md": None})
    assert "src/api/b.py" in agent.stop()


def test_a_rule_file_that_it_writes_counts_for_its_next_command(make):
    agent = Agent(make({"web/a.py": ""}))
    assert agent.denial("Bash", command="npm install") == ""
    agent.edit("web/AGENTS.md", rule(NPM))
    assert "the check matches: npm install" in agent.denial("Bash", command="npm install")


def test_a_git_command_that_is_only_mentioned_excuses_nothing(agent, upstream):
    command = {"command": "python a.py; echo 'next: git checkout other'"}
    agent.event("PreToolUse", "Bash", command)
    agent.project.write({"src/b.py": BAD})
    assert "src/b.py:1" in agent.event("PostToolUse", "Bash", command)["additionalContext"]
