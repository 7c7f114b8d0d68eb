import json
import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import REGISTRY, doc, posix_only, registry

from memobank.authoring import jsonc

PLAIN = {"command": "memobank", "args": ["serve"]}
ROOTED = {"command": "memobank", "args": ["serve", "--root", "${workspaceFolder}"]}
ENTRIES = {
    "claude-code": (".mcp.json", "mcpServers", PLAIN),
    "cursor": (".cursor/mcp.json", "mcpServers", ROOTED),
    "gemini": (".gemini/settings.json", "mcpServers", PLAIN),
    "codex": (".codex/config.toml", "mcp_servers", PLAIN),
    "vscode": (".vscode/mcp.json", "servers", {"type": "stdio", **ROOTED}),
    "opencode": ("opencode.json", "mcp", {"type": "local", "command": ["memobank", "serve"]}),
    "windsurf": (".devin/mcp_config.json", "mcpServers", PLAIN),
}
HOOK_FILES = {
    "claude-code": ".claude/settings.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
    "codex": ".codex/hooks.json",
    "vscode": ".github/hooks/memobank.json",
}


@pytest.mark.parametrize("client", ENTRIES)
def test_install_once_and_undo(make, client):
    project, (path, key, entry) = make(), ENTRIES[client]
    flags = ["--hooks"] * (client in HOOK_FILES)
    assert f"would create {path}" in project.out("install", client, *flags, "--dry-run")
    assert project.files() == {}
    project.run("install", client, *flags)
    files = project.files()
    assert (tomllib if client == "codex" else json).loads(project.read(path))[key] == {"memobank": entry}
    assert f".{'claude' if client == 'claude-code' else 'agents'}/skills/memobank/SKILL.md" in files
    if flags:
        assert f'"memobank agent-hook {client} || exit 0"' in project.read(HOOK_FILES[client])
    assert "Nothing to change" in project.out("install", client, *flags)
    assert project.files() == files
    project.run("install", client, "--undo")
    assert os.listdir(project.root) == [".git"]


OTHER_HOOK = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}'
SETTINGS = [
    ("gemini", '\ufeff{\r\n\t// mine\r\n\t"mcpServers": {"x": {"url": "http://x"}, /* y */},\r\n}'),
    ("gemini", f'{{"hooks": {{"AfterTool": [{OTHER_HOOK}]}} // last\n}}\n'),
    ("gemini", '{"mcpServers": {}, "hooks": {"AfterTool": [ ]}, "n": 1.50}'),
    ("gemini", "// nothing yet\n"),
    ("gemini", ""),
    ("codex", '# top\nmodel = "x"\n\n[mcp_servers.x] # mine\ncommand = "x"\n\n# about b\n[b]\nc = 1'),
    ("codex", 'mcp_servers = { x = { command = "x" } }\r\n'),
]


@pytest.mark.parametrize(("client", "before"), SETTINGS)
def test_no_byte_is_lost(make, client, before):
    path = ENTRIES[client][0]
    project = make({path: before})
    said = project.out("install", client, "--gate")
    remaining = iter(project.read(path))
    assert all(char in remaining for char in before)
    assert Path(said.partition("its backup is ")[2].splitlines()[0]).read_bytes() == before.encode()
    project.run("install", client, "--undo")
    assert project.read(path) == before


@pytest.mark.parametrize(
    ("client", "old", "new"),
    [
        ("codex", '["serve"]\n', '["serve"]\n\n# later\n[later]\na = 1\n'),
        ("codex", '["serve"]\n', '["serve"]\n[later]\nlater = 1\n[mcp_servers.memobank.env]\nA = "b"\n'),
        ("gemini", '"memobank": {', '"later": {}, // later\n    "memobank": {'),
        ("gemini", '"hooks": [', '"hooks": [{"command": "later"}, // later\n'),
    ],
)
def test_undo_keeps_what_was_added_since(make, client, old, new):
    project, path = make(), ENTRIES[client][0]
    project.run("install", client, "--hooks")
    project.write({path: project.read(path).replace(old, new, 1)})
    project.run("install", client, "--undo")
    text = project.read(path)
    assert (text.count("later"), text.count("memobank")) == (2, 0)
    assert (tomllib.loads if client == "codex" else jsonc.load)(text)


@pytest.mark.parametrize(
    "text", ["{oops", "[]", '{"mcpServers": []}', '{"mcpServers": {"memobank": {"url": "x"}}}']
)
def test_a_file_that_is_not_understood_is_left_alone(make, text):
    project = make({".mcp.json": text})
    assert '"command": "memobank"' in project.out("install", "claude-code", code=2)
    assert project.read(".mcp.json") == text


def test_the_gate_is_added_to_a_hook_that_is_there(make):
    project = make()
    project.run("install", "gemini", "--hooks")
    project.run("install", "gemini", "--gate")
    hooks = json.loads(project.read(".gemini/settings.json"))["hooks"]
    commands = [
        [group["hooks"][0]["command"] for group in hooks[event]] for event in ("AfterTool", "BeforeTool")
    ]
    assert commands == [["memobank agent-hook gemini --gate || exit 0"]] * 2
    assert "no gate" in project.error("install", "cursor", "--gate")


def test_personal_files_get_absolute_paths(make, home):
    first, second = make(registry(), name="first"), make(registry(), name="second")
    for project in (first, second, second):
        project.run("install", "claude-desktop")
    (file,) = home.rglob("claude_desktop_config.json")
    servers = json.loads(file.read_text())["mcpServers"]
    assert list(servers) == ["memobank", "memobank-second"]
    assert os.path.isabs(servers["memobank"]["command"])
    assert servers["memobank"]["args"][-1] == (first.root / REGISTRY).as_posix()
    first.run("install", "claude-desktop", "--undo")
    assert list(json.loads(file.read_text())["mcpServers"]) == ["memobank-second"]
    first.run("install", "cursor", "--user", "--config", home / "a.json", "--config", home / "b.json")
    assert (home / "a.json").read_text() == (home / "b.json").read_text()
    assert first.files().keys() == {REGISTRY}


def test_a_shared_skill_stays_while_a_client_uses_it(make):
    project = make()
    for args in (["cursor"], ["codex"], ["cursor", "--undo"]):
        project.run("install", *args)
    assert project.files().keys() == {".codex/config.toml", ".agents/skills/memobank/SKILL.md"}


values = st.recursive(
    st.none() | st.integers() | st.text('a/*"\\,}'),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/", max_size=2), inner, max_size=3)
    ),
)


@given(st.dictionaries(st.text("ab", max_size=2), values), st.sampled_from(["", " ", "/* ,} */", " // }\n"]))
def test_json_edits_keep_the_rest(settings, gap):
    text = json.dumps(settings, separators=(f"{gap},{gap}", ":"))[:-1] + gap + "}"
    assert jsonc.load(text) == settings
    added = jsonc.with_value(text, ["new", 0], 1)
    assert jsonc.load(added) == settings | {"new": [1]}
    for key in [*settings, "new"]:
        removed = jsonc.without(added, [key])
        assert jsonc.load(removed) == {k: v for k, v in jsonc.load(added).items() if k != key}
        assert "}" not in gap or removed.count(gap.strip()) >= text.count(gap.strip())


def faults(project):
    done = project.run("doctor", "--json", code=None)
    found = [check for check in json.loads(done.stdout)["checks"] if check["status"] == "fault"]
    assert done.returncode == bool(found)
    return found


def test_doctor_shakes_hands_with_each_entry(make):
    project = make()
    project.run("init")
    assert "claude-code (.mcp.json): the server starts and offers 8 tools" in project.out("doctor")
    project.write(
        {".mcp.json": project.read(".mcp.json").replace('"serve"', '"serve", "--registry", "gone.json"')}
    )
    (fault,) = faults(project)
    assert "gone.json" in fault["message"]


@posix_only
def test_doctor_gives_the_fix_for_each_fault(make):
    project = make()
    project.run("init")
    (project.root / ".git/hooks/pre-commit").chmod(0o644)
    gone = json.dumps({"mcpServers": {"memobank": {"command": "/gone/memobank", "args": ["serve"]}}})
    project.write({".cursor/mcp.json": gone, ".vscode/mcp.json": "{"} | doc("a", ["none/**"]))
    found = faults(project)
    assert [fault["name"].split()[0] for fault in found] == ["documents", "git", "cursor", "vscode"]
    assert all(fault["fix"] for fault in found)
    project.write({REGISTRY: "{"})
    assert [fault["name"] for fault in faults(project)] == ["registry"]


def test_undo_leaves_what_the_user_wrote_around_memobank(make):
    server = {
        "mcpServers": {"memobank-platform": {"command": "memobank", "args": ["serve", "--root", "../p"]}}
    }
    hooks = {"hooks": {"Stop": [{"hooks": [{"command": "./guard && memobank agent-hook claude-code"}]}]}}
    project = make({".mcp.json": json.dumps(server), ".claude/settings.json": json.dumps(hooks)})
    before = project.files()
    assert "'memobank-platform' already runs" in project.out("install", "claude-code", "--hooks")
    project.run("install", "claude-code", "--undo")
    assert project.files()[".mcp.json"] == before[".mcp.json"]
    assert json.loads(project.read(".claude/settings.json")) == hooks
    assert ".toml" in project.error("install", "codex", "--config", "codex.cfg")
    project.write({".claude/settings.json": '{"hooks": {"PreToolUse": 5}}'})
    assert "is not a list" in project.out("install", "claude-code", "--hooks", code=2)


def test_doctor_sees_through_a_hook_that_always_exits_0(make):
    project = make()
    for command in ("/gone/memobank agent-hook cursor || exit 0", "memobank agent-hook curser || exit 0"):
        project.write({".cursor/hooks.json": json.dumps({"hooks": {"postToolUse": [{"command": command}]}})})
        assert ["agent hook" in fault["message"] for fault in faults(project)] == [True]
