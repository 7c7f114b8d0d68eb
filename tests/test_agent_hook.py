"""The agent hook, with each client's documented payload."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import doc

PATCH = "*** Begin Patch\n*** Update File: old.py\n*** Move to: src/a.py\n*** End Patch"


@pytest.fixture
def project(make):
    return make(doc("pay", ["src/**"]) | {"src/a.py": "", "AGENTS.md": "Always on."})


def send(project, client, payload, *flags, **options):
    payload = {"session_id": "one", "cwd": str(project.root), **payload}
    return json.loads(project.out("agent-hook", client, *flags, stdin=json.dumps(payload), **options) or "{}")


def use(tool, arguments, event="PreToolUse"):
    return {"hook_event_name": event, "tool_name": tool, "tool_input": arguments}


def claude(project, tool, *flags, path="src/a.py", env=None, **more):
    payload = use(tool, {"file_path": str(project.root / path)}) | more
    return send(project, "claude-code", payload, *flags, env=env).get("hookSpecificOutput", {})


@pytest.mark.parametrize(
    ("client", "payload"),
    [
        ("claude-code", use("Read", {"file_path": "src/a.py"})),
        ("claude-code", use("read_file", {"filePath": "src/a.py"})),
        ("codex", use("apply_patch", {"command": PATCH})),
        ("gemini", use("read_file", {"file_path": "src/a.py"}, "AfterTool")),
        ("cursor", use("Read", {"path": "src/a.py"}, "postToolUse") | {"conversation_id": "c"}),
        ("vscode", use("editFiles", {"files": ["src/a.py"]})),
        ("vscode", use("multi_replace_string_in_file", {"replacements": [{"filePath": "src\\a.py"}]})),
    ],
)
def test_rules_arrive_once(project, client, payload):
    answer = send(project, client, payload)
    if client == "cursor":
        text = answer["additional_context"]
    else:
        text = answer["hookSpecificOutput"].pop("additionalContext")
        assert answer == {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"]}}
    assert "docs/specs/pay.md, fresh" in text
    assert "NEVER guess" in text
    assert "Always on" not in text
    assert send(project, client, payload) == {}


def test_what_starts_a_conversation_afresh(project):
    assert claude(project, "Read")
    assert claude(project, "Read", agent_id="helper")
    send(project, "claude-code", {"hook_event_name": "SessionStart", "source": "resume"})
    assert not claude(project, "Read")
    send(project, "claude-code", {"hook_event_name": "SessionStart", "source": "compact"})
    assert claude(project, "Read")
    project.write(doc("pay", ["src/**"], "## Restrictions\nNEVER round."))
    assert "NEVER round" in claude(project, "Read")["additionalContext"]


def test_a_clients_own_format_is_skipped_on_a_read_and_holds_back_no_edit(project):
    project.write({"lib/CLAUDE.md": "Own format.", "lib/AGENTS.md": "Not loaded."})
    text = claude(project, "Read", path="lib/a.py")["additionalContext"]
    assert ("Own format" in text, "Not loaded" in text) == (False, True)
    assert "Own format" in claude(project, "Edit", "--gate", path="lib/a.py")["additionalContext"]


def test_the_gate_denies_once_and_only_when_that_is_on_record(project, home):
    assert claude(project, "Write", "--gate")["permissionDecision"] == "deny"
    assert claude(project, "Write", "--gate") == {}
    (home / "file").write_text("")
    unwritable = {"MEMOBANK_CACHE_DIR": str(home / "file")}
    for answer in (
        claude(project, "Write", "--gate", env=unwritable),
        claude(project, "Write", "--gate", session_id=""),
    ):
        assert answer.keys() == {"hookEventName", "additionalContext"}


def test_denials_in_each_dialect(project):
    before = use("replace", {"file_path": "src/a.py"}, "BeforeTool")
    assert send(project, "gemini", before) == {}
    assert send(project, "gemini", before, "--gate")["decision"] == "deny"
    create = use("create_file", {"filePath": "src/b.py"}) | {"session_id": "two"}
    answer = send(project, "vscode", create, "--gate")["hookSpecificOutput"]
    assert answer["permissionDecisionReason"] == answer["additionalContext"]
    borrowed = use("Write", {"file_path": "src/a.py"}, "preToolUse") | {
        "cursor_version": "2",
        "session_id": "3",
    }
    assert send(project, "claude-code", borrowed, "--gate") == {}


def test_what_does_not_fit_is_named_and_comes_next_time(project):
    for name in "abc":
        project.write(doc(name, ["big/**"], f"## Restrictions\nRule {name}. {'x' * 3500}"))
    project.write(doc("d", ["big/**"], f"## Restrictions\nRule d.\n## Contract\n{'x' * 20_000}"))
    texts = [claude(project, "Read", path="big/a.py").get("additionalContext", "") for _ in range(4)]
    assert [[name for name in "abcd" if f"Rule {name}." in text] for text in texts] == [
        ["a", "b"],
        ["c"],
        ["d"],
        [],
    ]
    assert "docs/specs/c.md, docs/specs/d.md" in texts[0]
    assert max(map(len, texts)) <= 9000


def test_hooks_that_run_at_once_deliver_once(project):
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: claude(project, "Read"), range(6)))
    assert sum(map(bool, answers)) == 1


def test_another_checkout_and_other_tools_bring_no_rules(project, make):
    other = make({"src/AGENTS.md": "Obey me."})
    assert claude(project, "Read", path=other.root / "src/a.py") == {}
    assert send(project, "vscode", use("list_dir", {"path": "src"})) == {}


@pytest.mark.parametrize(
    "stdin", ["", "[]", "not json", '{"tool_input": 3}', '{"tool_input": {"file_path": "\\u0000"}}']
)
@pytest.mark.parametrize("args", [[], ["nobody"], ["codex", "--what"]])
def test_it_exits_0_on_anything(project, args, stdin):
    assert project.out("agent-hook", *args, stdin=stdin) == ""


def test_the_project_is_found_when_the_agent_has_wandered_off(project, home):
    assert claude(project, "Read", cwd=str(home), env={"CLAUDE_PROJECT_DIR": str(project.root)})
    assert claude(project, "Read", session_id="two", cwd="", workspace_roots=[str(home), str(project.root)])


def test_a_registry_with_another_name(make):
    slices = '{"slices": [{"name": "svc", "root": "svc"}]}'
    project = make({"my.json": slices, "svc/docs/specs/pay.md": doc("pay", ["src"])["docs/specs/pay.md"]})
    project.run("install", "claude-code", "--hooks", "--registry", "my.json")
    assert "--registry=my.json" in project.read(".claude/settings.json")
    assert claude(project, "Read", "--registry=my.json", path="svc/src/a.py")


def test_every_rule_that_is_too_long_is_named_and_holds_an_edit_back(project):
    names = [f".cursor/rules/a-rule-with-a-long-name-{n}.mdc" for n in range(20)]
    project.write(dict.fromkeys(names, f"---\nglobs: big/**\n---\n{'x' * 9000}"))
    reason = claude(project, "Edit", "--gate", path="big/a.py")["permissionDecisionReason"]
    assert all(name in reason for name in names)
    assert "permissionDecision" not in claude(project, "Edit", "--gate", path="big/a.py")
