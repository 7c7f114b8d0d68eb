"""The gate, when several calls come in one turn of the model."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hook_support import send, tool_call
from support import doc


@pytest.fixture
def project(make):
    return make({**doc("pay", ["src/**"]), "src/a.py": "", "src/b.py": "", "notes.txt": ""})


def denial(project, tool="Edit", path="src/a.py", client="claude-code", text="x", **more):
    arguments = {"command": path} if tool == "Bash" else {"file_path": path, "new_string": text}
    reply = send(project, client, tool_call(tool, arguments, **more), "--gate")
    return reply.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


def next_turn(project):
    send(project, "claude-code", {"hook_event_name": "PostToolBatch"}, "--gate")


def test_every_edit_of_the_turn_is_held_and_the_rules_go_once(project):
    next_turn(project)
    assert "NEVER guess" in denial(project)
    for held in (denial(project, text="y"), denial(project, path="src/b.py")):
        assert "same turn" in held
        assert "NEVER guess" not in held
    assert denial(project, path="notes.txt") == ""
    next_turn(project)
    assert denial(project, text="corrected") == denial(project, path="src/b.py") == ""


def test_an_edit_that_comes_with_the_read_is_held(project):
    next_turn(project)
    assert denial(project, "Read") == ""
    assert "same turn" in denial(project)


def test_a_retry_goes_through_even_if_the_client_never_ends_the_turn(project):
    next_turn(project)
    denial(project, "Read")
    assert denial(project, tool_use_id="1")
    assert denial(project, tool_use_id="2") == denial(project, path="src/b.py") == ""


def test_the_same_call_at_a_second_hook_is_not_a_retry(project):
    next_turn(project)
    assert denial(project, tool_use_id="1")
    denial(project, tool_use_id="1")
    assert denial(project, path="src/b.py", tool_use_id="2")


def test_without_turns_a_read_is_trusted(project):
    assert denial(project, "Read") == denial(project) == ""


def test_a_write_through_the_shell_is_held_and_a_read_is_not(project):
    assert denial(project, "Bash", "cat src/a.py > notes.txt", session_id="two") == ""
    assert "NEVER guess" in denial(project, "Bash", "sed -i s/a/b/ src/a.py")
    assert denial(project, "Bash", "sed -i s/a/b/ src/a.py") == ""


def test_a_turn_of_codex_ends_in_its_transcript(project, home):
    transcript = home / "rollout.jsonl"
    transcript.write_text("")
    codex = {"client": "codex", "transcript_path": str(transcript)}
    assert denial(project, "Bash", "cat src/a.py", **codex) == ""
    assert denial(project, "Bash", "echo a > src/a.py", **codex)
    transcript.write_text(json.dumps({"payload": {"type": "token_count"}}, separators=(",", ":")))
    assert denial(project, "Bash", "echo b > src/b.py", **codex) == ""


@pytest.mark.parametrize("registered_for", ["windsurf", "claude-code"])
def test_windsurf_gets_its_own_denial(project, registered_for):
    reply = send(project, registered_for, tool_call("edit", {"file_path": "src/a.py"}), "--gate")
    assert reply["decision"] == "block"
    assert "NEVER guess" in reply["reason"]


def test_copilot_gets_a_denial_once_under_the_files_of_vs_code(project):
    call = tool_call("Edit", {"path": "src/a.py"}, timestamp="2026-01-01T00:00:00.000Z")
    assert json.dumps(send(project, "vscode", call, "--gate")).count("NEVER guess") == 1


def test_edits_of_one_file_at_the_same_moment_are_all_held(project):
    next_turn(project)
    with ThreadPoolExecutor() as pool:
        reasons = list(pool.map(lambda text: denial(project, text=text, tool_use_id=text), "abcd"))
    assert all(reasons)
    assert sum("NEVER guess" in reason for reason in reasons) == 1


def test_a_subagents_first_turn_is_a_turn(project):
    next_turn(project)
    denial(project, "Read", agent_id="helper")
    assert denial(project, agent_id="helper")


def test_rules_from_a_hook_with_no_gate_are_unseen_too(project):
    next_turn(project)
    send(project, "claude-code", tool_call("Read", {"file_path": "src/a.py"}))
    assert denial(project)


def test_rules_that_come_with_the_prompt_have_been_seen(project):
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "Fix @src/a.py", "prompt_id": "1"}
    assert send(project, "claude-code", prompt, "--gate")
    assert denial(project) == ""
