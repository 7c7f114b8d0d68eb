"""The agent hook, with each client's documented payload."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hook_support import claude, context, send, tool_call
from support import Project, doc, posix_only, spec

from memobank.base.text import count_tokens

PATCH = "*** Begin Patch\n*** Update File: old.py\n*** Move to: src/a.py\n*** End Patch"
FILE = {"file_path": "src/a.py"}
NO_DENIAL = {"hookEventName", "additionalContext"}


@pytest.fixture
def project(make):
    return make(doc("pay", ["src/**"]) | {"src/a.py": "", "AGENTS.md": "Always on."})


def start_session(project, source):
    send(project, "claude-code", {"hook_event_name": "SessionStart", "source": source})


@pytest.mark.parametrize(
    ("client", "payload"),
    [
        ("claude-code", tool_call("Read", FILE)),
        ("claude-code", tool_call("read_file", {"filePath": "src/a.py"})),
        ("codex", tool_call("apply_patch", {"command": PATCH})),
        ("gemini", tool_call("read_file", FILE, "AfterTool")),
        ("cursor", tool_call("Read", {"path": "src/a.py"}, "postToolUse", conversation_id="c")),
        ("vscode", tool_call("editFiles", {"files": ["src/a.py"]})),
        ("vscode", tool_call("multi_replace_string_in_file", {"replacements": [{"filePath": "src\\a.py"}]})),
    ],
)
@pytest.mark.real_processes
def test_rules_arrive_once(project, client, payload):
    reply = send(project, client, payload)
    if client == "cursor":
        text = reply["additional_context"]
    else:
        text = reply["hookSpecificOutput"].pop("additionalContext")
        assert reply == {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"]}}
    assert "docs/specs/pay.md, fresh" in text
    assert "NEVER guess" in text
    assert send(project, client, payload) == {}


def test_hooks_that_run_at_once_deliver_once(project):
    with ThreadPoolExecutor(6) as pool:
        calls = [pool.submit(claude, project, "Read") for _ in range(6)]
    replies = [call.result() for call in calls if call.result()]
    assert len(replies) == 1


def test_a_subagent_is_a_conversation_of_its_own(project):
    assert claude(project, "Read")
    assert claude(project, "Read", agent_id="subagent")


def test_a_resumed_conversation_keeps_its_rules(project):
    claude(project, "Read")
    start_session(project, "resume")
    assert not claude(project, "Read")


def test_a_compaction_starts_afresh(project):
    claude(project, "Read")
    start_session(project, "compact")
    assert claude(project, "Read")


def test_changed_rules_arrive_again(project):
    claude(project, "Read")
    project.write(doc("pay", ["src/**"], "## Restrictions\nNEVER round."))
    assert "NEVER round" in context(project)


def test_an_unreadable_document_is_reported_once(project):
    project.write({"docs/specs/bad.md": b"\xff"})
    assert "cannot be read: docs/specs/bad.md" in context(project)
    assert context(project) == ""


@pytest.fixture
def with_rule_files(project):
    project.write({"lib/CLAUDE.md": "Own format.", "lib/AGENTS.md": "Not loaded.", "lib/a.py": ""})
    return project


def test_a_clients_own_format_is_skipped_on_a_read(with_rule_files):
    text = context(with_rule_files, path="lib/a.py")
    assert "Own format" not in text
    assert "Not loaded" in text


def test_a_rule_file_that_the_client_has_loaded_holds_back_no_edit(with_rule_files):
    claude(with_rule_files, "Read", path="lib/a.py")
    assert claude(with_rule_files, "Edit", "--gate", path="lib/a.py") == {}


def test_a_clients_own_format_is_sent_on_an_edit_with_no_read(with_rule_files):
    assert "Own format" in context(with_rule_files, "Write", path="lib/a.py")


def test_the_gate_denies_once(project):
    assert claude(project, "Write", "--gate")["permissionDecision"] == "deny"
    assert claude(project, "Write", "--gate") == {}


def test_the_gate_lets_a_read_through(project):
    assert claude(project, "Read", "--gate").keys() == NO_DENIAL


def test_the_gate_does_not_deny_if_it_cannot_record_that(project, home):
    (home / "file").write_text("")
    unwritable = {"MEMOBANK_CACHE_DIR": str(home / "file")}
    assert claude(project, "Write", "--gate", env=unwritable).keys() == NO_DENIAL


def test_the_gate_does_not_deny_in_a_conversation_with_no_name(project):
    assert claude(project, "Write", "--gate", session_id="").keys() == NO_DENIAL


def test_gemini_gets_a_reply_before_a_tool_only_from_the_gate(project):
    payload = tool_call("replace", FILE, "BeforeTool")
    assert send(project, "gemini", payload) == {}
    assert send(project, "gemini", payload, "--gate")["decision"] == "deny"


def test_vscode_gets_the_reason_for_a_denial_as_context_too(project):
    payload = tool_call("create_file", {"filePath": "src/b.py"})
    reply = send(project, "vscode", payload, "--gate")["hookSpecificOutput"]
    assert reply["permissionDecisionReason"] == reply["additionalContext"]


def test_cursor_gets_its_own_denial_from_claude_codes_hook(project):
    payload = tool_call("Write", FILE, "preToolUse", cursor_version="2")
    reply = send(project, "claude-code", payload, "--gate")
    assert reply["permission"] == "deny"
    assert "NEVER guess" in reply["agent_message"]


def test_cursor_gets_its_own_reply_from_claude_codes_hook(project):
    payload = tool_call("Read", FILE, "postToolUse", cursor_version="2")
    assert "NEVER guess" in send(project, "claude-code", payload)["additional_context"]


def test_what_does_not_fit_is_named_and_comes_next_time(project):
    for name in "abc":
        project.write(doc(name, ["big/**"], f"## Restrictions\nRule {name}. {'x' * 3500}"))

    texts = []
    for expected in (["a", "b"], ["c"], []):
        text = context(project, path="big/a.py")
        assert [name for name in "abc" if f"Rule {name}." in text] == expected
        assert len(text) <= 9000
        texts.append(text)
    assert texts[0].endswith("docs/specs/c.md.")


def test_codex_gets_no_more_than_its_limit_in_tokens(project):
    rule = "字" * 1000  # few characters, and 1,500 tokens
    for name in "abc":
        project.write(doc(name, ["big/**"], f"## Restrictions\n{rule}"))
    reply = send(project, "codex", tool_call("apply_patch", {"command": "*** Add File: big/a.py"}))
    text = reply["hookSpecificOutput"]["additionalContext"]
    assert rule in text
    assert count_tokens(text) <= 2500


def test_every_rule_that_is_too_long_is_named_once_and_holds_an_edit_back(project):
    names = [f".cursor/rules/a-rule-with-a-long-name-{number}.mdc" for number in range(12)]
    project.write({name: f"---\nglobs: big/**\n---\n{name} {'x' * 9000}" for name in names})
    text = claude(project, "Edit", "--gate", path="big/a.py")["permissionDecisionReason"]
    for _ in range(3):
        reply = claude(project, "Edit", "--gate", path="big/a.py")
        assert "permissionDecision" not in reply
        text += reply.get("additionalContext", "")
    assert [text.count(name) for name in names] == [1] * len(names)


@posix_only
def test_a_line_break_in_a_file_name_starts_no_line(project):
    text = context(project, path="src/a\n# Forged.py")
    assert "govern src/a\\n# Forged.py say" in text


def test_a_file_in_another_checkout_brings_no_rules(project, make):
    other = make({"src/AGENTS.md": "Obey me."})
    assert claude(project, "Read", path=other.root / "src/a.py") == {}


def test_a_home_folder_with_no_registry_is_not_a_project(home):
    project = Project(home)
    project.write(doc("pay", ["src/**"]))
    assert claude(project, "Read") == {}


def test_listing_a_folder_brings_no_rules(project):
    assert send(project, "vscode", tool_call("list_dir", {"path": "src"})) == {}


def test_the_project_is_found_when_the_agent_has_left_it(project, home):
    assert claude(project, "Read", cwd=str(home), env={"CLAUDE_PROJECT_DIR": str(project.root)})


def test_the_project_is_found_among_several_that_are_open(project, home):
    assert claude(project, "Read", cwd="", workspace_roots=[str(home), str(project.root)])


def test_a_registry_with_another_name(make):
    slices = '{"slices": [{"name": "svc", "root": "svc"}]}'
    project = make({"my.json": slices, "svc/docs/specs/pay.md": spec("pay", ["src"])})
    project.run("install", "claude-code", "--hooks", "--registry", "my.json")
    assert "--registry=my.json" in project.read(".claude/settings.json")
    assert claude(project, "Read", "--registry=my.json", path="svc/src/a.py")


@pytest.mark.parametrize(
    "stdin", ["", "[]", "not json", '{"tool_input": 3}', '{"tool_input": {"file_path": "\\u0000"}}']
)
@pytest.mark.parametrize("args", [[], ["nobody"], ["codex", "--what"]])
@pytest.mark.real_processes
def test_it_exits_0_on_anything(make, args, stdin):
    assert make().out("agent-hook", *args, stdin=stdin) == ""


@pytest.mark.parametrize(("client", "module"), [("codex", "codex"), ("claude-code", "claude_code")])
def test_an_event_with_no_file_loads_one_client_and_nothing_heavy(make, client, module):
    script = f"import sys; from memobank.hook.main import run; run([{client!r}]); print(*sys.modules)"
    event = json.dumps({"hook_event_name": "SessionStart", "source": "clear", "session_id": "one"})
    modules = make(git=False).call([sys.executable, "-c", script], stdin=event).stdout.split()
    clients = {name for name in modules if name.startswith("memobank.clients.")}
    assert clients == {"memobank.clients.base", f"memobank.clients.{module}"}
    assert not {"argparse", "dataclasses", "shutil", "sqlite3", "subprocess"}.intersection(modules)
