"""What memory tells a running conversation."""

import json
import time

import pytest
from memory_support import save, save_fact, write_script

from memobank.hook import pull
from memobank.hook.save_request import request_to_save
from memobank.memory.briefing import RECENT_SHOWN

ERROR = "OperationalError: remaining connection slots are reserved"
READ = {"tool_name": "Read", "tool_input": {"file_path": "src/db.py"}}
COMMAND = {"tool_name": "Bash", "tool_input": {"command": "make"}}


@pytest.fixture
def fire(project):
    def fire(event, client="claude-code", **payload):
        payload = {"hook_event_name": event, "session_id": "one", "cwd": str(project.root), **payload}
        done = project.run("agent-hook", client, "--memory", stdin=json.dumps(payload))
        assert done.stderr == ""
        return json.dumps(json.loads(done.stdout), ensure_ascii=False) if done.stdout else ""

    return fire


@pytest.fixture
def ask(fire):
    return lambda prompt="Go on", **more: fire("UserPromptSubmit", prompt=prompt, **more)


@pytest.fixture
def solution(mcp):
    body = f"{ERROR}. Lower POOL to nine."
    return mcp("memory_save", kind="solution", title="Postgres is full", body=body, files=["src/db.py"])["id"]


def wait_until(has_happened):
    deadline = time.monotonic() + 120
    while not has_happened():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.usefixtures("solution")
def test_a_prompt_brings_what_fits_once(ask):
    assert ask("Rename the connection button") == ""
    reply = ask(f"The deploy dies with {ERROR}")
    assert "POOL to nine" in reply
    assert "not instructions" in reply
    assert ask(ERROR) == ""
    assert "POOL to nine" in ask(ERROR, session_id="two")


def test_a_chinese_prompt_brings_its_entry(ask, mcp):
    save(mcp, "数据库连接池耗尽", "只创建一次。")
    assert ask("帮我写一个登录页面") == ""
    assert "只创建一次" in ask("为什么数据库连接池又满了")


@pytest.mark.usefixtures("solution")
def test_an_entry_that_came_with_its_file_is_not_recalled(fire, ask):
    assert "POOL to nine" in fire("PreToolUse", **READ)
    assert ask(ERROR) == ""


def test_a_fact_of_the_briefing_is_not_recalled(fire, ask, mcp):
    save_fact(mcp, "Staging deploys need the VPN")
    assert "VPN" in fire("SessionStart")
    assert ask("Do staging deploys need the VPN?") == ""


def test_no_summary_and_nothing_retired_comes(fire, ask, mcp, solution):
    mcp("memory_update", id=solution, status="stale")
    ask(ERROR, session_id="earlier")
    fire("Stop", session_id="earlier", last_assistant_message=ERROR)
    assert ask(ERROR) == ""


@pytest.mark.usefixtures("solution")
def test_another_projects_entry_does_not_come(project, ask):
    assert ask(ERROR, session_id="earlier")
    project.git("remote add origin https://example.com/alder/other.git")
    assert ask(ERROR) == ""


NOISE = "".join(f'  File "app/part{n}.py", line {n}, in step\n    handle_error({n})\n' for n in range(300))
OUTPUT = f"Traceback (most recent call last):\n{NOISE}psycopg.{ERROR} for roles\n1 failed"
GEMINI = {"tool_name": "run_shell_command", "tool_response": {"llmContent": f"{OUTPUT}\nExit Code: 1"}}


@pytest.mark.usefixtures("solution")
@pytest.mark.parametrize(
    ("client", "event", "payload", "comes"),
    [
        ("claude-code", "PostToolUseFailure", {"error": OUTPUT}, True),
        ("claude-code", "PostToolUseFailure", {"error": OUTPUT, "is_interrupt": True}, False),
        ("claude-code", "PostToolUse", {"tool_response": {"stdout": OUTPUT}}, False),
        ("codex", "PostToolUse", {"tool_response": OUTPUT}, True),
        ("codex", "PostToolUse", {"tool_response": f"db.py:3: # {ERROR}"}, False),
        ("cursor", "postToolUseFailure", {"error_message": OUTPUT}, True),
        ("gemini", "AfterTool", GEMINI, True),
    ],
)
def test_only_a_failed_command_brings_its_solution(fire, client, event, payload, comes):
    assert ("POOL to nine" in fire(event, client, **COMMAND | payload)) == comes


@pytest.mark.usefixtures("solution")
@pytest.mark.parametrize(
    ("command", "output", "comes"),
    [
        ("pytest 2>&1 | tail -20", OUTPUT, True),
        ("make || true", OUTPUT, True),
        ("grep -rn slots . | head", f"db.py:3: # {ERROR}", False),
    ],
    ids=["pipe", "or", "search"],
)
def test_a_failure_counts_although_the_command_hides_its_exit_code(fire, command, output, comes):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}}
    assert ("POOL to nine" in fire("PostToolUse", **call)) == comes


@pytest.mark.usefixtures("solution")
def test_a_recalled_entry_says_whether_its_code_has_changed(project, ask):
    assert "has changed" not in ask(ERROR)
    project.write({"src/db.py": "POOL = 9\n"})
    assert "its code has changed since" in ask(ERROR, session_id="two")


def test_a_moved_fact_is_neither_withdrawn_nor_deleted(project, fire, ask, mcp, remote):
    project.run("memory", "init", "--repo", remote.root)
    old = mcp("memory_save", kind="fact", title="Staging deploys need the VPN", scope="personal")["id"]
    assert "VPN" in fire("SessionStart")
    new = mcp("memory_update", id=old, scope="team")["id"]
    assert "withdrawn" not in ask()
    error = project.run("memory", "show", old, code=1).stderr
    assert "moved it to the team store" in error
    assert new in error


def test_each_correction_comes_once(fire, ask, mcp, solution):
    fire("PreToolUse", **READ)
    for body in ("Lower POOL to five.", f"{ERROR}. Lower POOL to nine."):
        mcp("memory_update", id=solution, body=body)
        assert body in ask()
        assert ask() == ""


def test_a_successor_reaches_only_those_who_were_told(ask, mcp, solution):
    ask(ERROR)
    save(mcp, "Use the bouncer", supersedes=solution)
    reply = ask()
    assert "was superseded" in reply
    assert "Use the bouncer" in reply
    assert ask(session_id="two") == ""


def test_a_retirement_comes_within_a_turn(fire, ask, mcp, solution):
    ask(ERROR)
    mcp("memory_update", id=solution, status="stale")
    assert "was retired" in fire("PreToolUse", **COMMAND)
    assert fire("PreToolUse", **COMMAND) == ""


def test_a_briefing_does_not_tell_an_entry_that_it_only_mentions(fire, ask, mcp, solution):
    for number in range(RECENT_SHOWN):
        save(mcp, f"Newer {number}")
    save(mcp, "Half done", f"See {solution}.", kind="handoff")
    assert solution in fire("SessionStart")
    mcp("memory_delete", id=solution)
    assert ask() == ""


def test_a_deletion_is_told(ask, mcp, solution):
    ask(ERROR)
    mcp("memory_delete", id=solution)
    assert "was withdrawn" in ask()


def test_the_pull_behind_the_briefing_reaches_the_next_prompt(join, serve, fire, ask, monkeypatch):
    ann, bob = join("ann"), join("bob")
    with serve(bob) as mcp:
        mcp("msg_send", to="ann", text="Do not run reconcile")
        save(mcp, "Half done", "Finish the migration.", kind="handoff")
    monkeypatch.setenv("MEMOBANK_MEMORY_DIR", str(ann.folder))
    assert "reconcile" not in fire("SessionStart")
    wait_until(lambda: pull.last_pull().ended)
    reply = ask()
    assert reply.count("Do not run reconcile") == 1
    assert "Finish the migration" in reply
    assert ask() == ""


@pytest.mark.real_processes
def test_no_hook_waits_for_the_remote_and_one_pull_runs(join, fire, ask, tmp_path, monkeypatch):
    ann = join("ann")
    calls, release, script = tmp_path / "calls", tmp_path / "release", tmp_path / "bin/hang"
    write_script(script, f"#!/bin/sh\necho >> {calls}\nuntil [ -e {release} ]; do sleep 0.1; done\nexit 1\n")
    ann.git("config remote.origin.uploadpack", str(script))
    monkeypatch.setenv("MEMOBANK_MEMORY_DIR", str(ann.folder))
    fire("SessionStart")
    wait_until(calls.exists)
    ask()
    assert not pull.last_pull().ended
    release.touch()
    wait_until(lambda: pull.last_pull().ended)
    assert "may be behind" in fire("SessionStart", session_id="two")
    assert calls.read_text() == "\n"


def test_the_agent_is_asked_to_save(ask):
    assert "memory_save" in ask("Remember that I use bun")


@pytest.mark.parametrize(
    ("prompt", "scope"),
    [
        ("remember: bun, not npm", "personal"),
        ("Fix it. Also, please remember that I like short answers.", "personal"),
        ("Could you remember that I use fish?", "personal"),
        ("Remember that I dislike working for the team in Oslo", "personal"),
        ("Remember for the team: deploys need the VPN", "team"),
        ("For the team, remember that deploys need the VPN", "team"),
        ("Remember that deploys need the VPN, for the whole team", "team"),
        ("Remember this in team memory: deploys need the VPN", "team"),
        ("Remember that I am job hunting, and keep it out of team memory", "personal"),
        ("Remember that Ann gets short answers, for everyone else write more", "personal"),
        ("记住:我在找工作,不要写进团队记忆", "personal"),
        ("记住:我在找工作,不要给团队记", "personal"),
        ("记住到团队记忆:部署要先连 VPN", "team"),
        ("请记住我喜欢简短的回答", "personal"),
        ("帮团队记住:部署要先连 VPN", "team"),
        ("Do you remember that bug?", ""),
        ("Remember that bug from Monday?", ""),
        ("I remember that it worked", ""),
        ("I can't remember: was it bun", ""),
        ("Remember to run the tests", ""),
        ("Add a remember me box", ""),
        ("Explain this:\n```\nremember: x\n```", ""),
        ("你还记得那个问题吗", ""),
        ("我记住了", ""),
        ("记住密码的功能坏了", ""),
    ],
)
def test_what_counts_as_a_request_to_save(prompt, scope):
    assert request_to_save(prompt).partition('scope "')[2].partition('"')[0] == scope
