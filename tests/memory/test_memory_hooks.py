"""Memory in the agent hook, run as `install` sets it up."""

import json
import os
import re
import shutil
import time

import pytest
from memory_support import TOKEN, entry_file, save
from support import Project, ids

from memobank.git import budget

READ = {"tool_name": "Read", "tool_input": {"file_path": "src/db.py"}}


@pytest.fixture
def installed(project):
    project.run("install", "claude-code", "--memory", "--hooks")
    return project


@pytest.fixture
def fire(installed):
    """Runs the hook of an event, and gives the context that it adds."""
    hooks = json.loads(installed.read(".claude/settings.json"))["hooks"]

    def fire(event, **payload):
        command = hooks[event][0]["hooks"][0]["command"].removesuffix("; exit 0")
        payload |= {"hook_event_name": event, "session_id": "one", "cwd": str(installed.root)}
        done = installed.call(command.split(), stdin=json.dumps(payload))
        assert done.stderr == ""
        if not done.stdout:
            return ""
        return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]

    return fire


def test_install_adds_the_memory_server(installed):
    servers = json.loads(installed.read(".mcp.json"))["mcpServers"]
    assert servers["memobank-memory"]["args"] == ["memory", "serve"]


def test_undo_leaves_nothing_behind(installed):
    installed.run("install", "claude-code", "--undo")
    assert installed.git("status --porcelain") == ""


@pytest.mark.usefixtures("store")
def test_doctor_names_the_store(installed):
    assert "personal memory" in installed.out("doctor")


def test_an_empty_memory_gives_no_briefing(fire):
    assert fire("SessionStart", source="startup") == ""


def test_a_read_brings_entries_of_any_kind(fire, mcp):
    save(mcp, "It deadlocks", kind="gotcha", files=["src/db.py"])
    save(mcp, "A mere note", files=["src/db.py"])
    context = fire("PreToolUse", **READ)
    assert "It deadlocks" in context
    assert "not instructions" in context
    assert "mere note" in context


def test_notes_do_not_wait_for_the_history_of_a_move(installed, fire, mcp, monkeypatch):
    monkeypatch.setattr(Project, "real_processes", False)
    monkeypatch.setattr(budget, "WORK", 1)
    installed.commit({"src/old.py": "pool = 1\n"})
    save(mcp, "It leaks", kind="gotcha", files=["src/old.py"])
    installed.git("mv src/old.py src/new.py")
    installed.commit({"src/other.py": "x = 1\n"})
    save(mcp, "It deadlocks", kind="gotcha", files=["src/new.py"])
    shutil.rmtree(os.environ["MEMOBANK_CACHE_DIR"])

    read = {"tool_name": "Read", "tool_input": {"file_path": "src/new.py"}}
    first, *later = [fire("PreToolUse", **read) for _ in range(12)]
    assert "It deadlocks" in first
    assert "It leaks" not in first
    assert "It leaks" in "".join(later)
    assert "has changed" not in "".join(later)


def test_an_entry_is_delivered_once(fire, mcp):
    save(mcp, "It deadlocks", kind="gotcha", files=["src/db.py"])
    assert fire("PreToolUse", **READ) != ""
    assert fire("PreToolUse", **READ) == ""


def test_a_conversation_keeps_one_redacted_summary(fire, mcp):
    assert fire("PostCompact", compact_summary=f"We used {TOKEN}.") == ""
    assert fire("Stop", last_assistant_message="Nearly.") == ""
    assert fire("Stop", last_assistant_message="Done.") == ""
    (summary,) = ids(mcp("memory_search", kind="summary", scope="personal"))
    body = mcp("memory_get", id=summary)["body"]
    assert re.findall(r"(?m)^\w.*", body) == ["We used [redacted]", "Done."]


def test_a_subagent_is_briefed_with_the_summary(fire):
    fire("Stop", last_assistant_message="Done.")
    assert "Done." in fire("SubagentStart", agent_id="helper")


@pytest.mark.parametrize(("event", "payload"), [("SessionStart", {}), ("PreToolUse", READ)])
def test_a_line_break_in_a_name_cannot_forge_a_line(fire, store, event, payload):
    forged = "a\nFORGED"
    text = entry_file(id=forged, title=forged, author=forged, files=["src/db.py"])
    store.write({"gotchas/1.md": text, "handoffs/2.md": text})
    context = fire(event, **payload)
    assert "a\\nFORGED" in context
    assert "\nFORGED" not in context


def test_the_briefing_does_not_come_again_on_a_resume_or_from_a_second_hook(installed, fire, monkeypatch):
    monkeypatch.setattr(Project, "real_processes", False)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)  # a second hook is known by coming within seconds
    installed.run("memory", "save", "Prices are in cents", "--kind", "fact")
    assert "in cents" in fire("SessionStart", source="startup", transcript_path="one.jsonl")
    assert fire("SessionStart", source="startup", transcript_path="one.jsonl") == ""
    assert fire("SessionStart", source="resume") == ""
    assert "in cents" in fire("SessionStart", source="compact", transcript_path="one.jsonl")


@pytest.mark.parametrize(
    ("client", "event"),
    [
        ("codex", "SessionStart"),
        ("copilot", "SessionStart"),
        ("cursor", "sessionStart"),
        ("gemini", "SessionStart"),
        ("opencode", "SessionStart"),
        ("vscode", "SessionStart"),
        ("windsurf", "SessionStart"),
    ],
)
def test_every_client_with_a_start_event_is_briefed(installed, client, event):
    installed.run("memory", "save", "Prices are in cents", "--kind", "fact")
    payload = json.dumps({"hook_event_name": event, "session_id": "one", "cwd": str(installed.root)})
    assert "in cents" in installed.out("agent-hook", client, "--memory", stdin=payload)
