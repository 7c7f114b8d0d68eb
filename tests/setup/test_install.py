"""`memobank install`, and its `--undo`."""

import json
import os
import tomllib
from pathlib import Path

import pytest
from support import REGISTRY, ROOT, posix_only, registry

from memobank.base import jsonc
from memobank.setup.backups import backup_checksum

PLAIN = {"command": "memobank", "args": ["serve"]}
ROOTED = {"command": "memobank", "args": ["serve", "--root", "${workspaceFolder}"]}
SERVER_FILES = {
    "claude-code": ".mcp.json",
    "codex": ".codex/config.toml",
    "copilot": ".github/mcp.json",
    "cursor": ".cursor/mcp.json",
    "gemini": ".gemini/settings.json",
    "opencode": "opencode.json",
    "vscode": ".vscode/mcp.json",
    "windsurf": ".devin/mcp_config.json",
}
HOOK_FILES = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "copilot": ".github/hooks/memobank-copilot.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
    "vscode": ".github/hooks/memobank.json",
    "opencode": ".opencode/plugins/memobank.js",
    "windsurf": ".devin/hooks.v1.json",
}
SHARED_SKILL = ".agents/skills/memobank/SKILL.md"


def install(project, client, *flags):
    """Install the server, and the hooks if the client has them."""
    if client in HOOK_FILES:
        flags = ("--hooks", *flags)
    return project.out("install", client, *flags)


def server_settings(project, client):
    text = project.read(SERVER_FILES[client])
    if client == "codex":
        return tomllib.loads(text)
    return json.loads(text)


def hook_settings(project, client):
    return json.loads(project.read(HOOK_FILES[client]))


@pytest.mark.parametrize(
    ("client", "key", "entry"),
    [
        ("claude-code", "mcpServers", PLAIN),
        ("codex", "mcp_servers", PLAIN),
        ("cursor", "mcpServers", ROOTED),
        ("gemini", "mcpServers", PLAIN),
        ("opencode", "mcp", {"type": "local", "command": ["memobank", "serve"]}),
        ("vscode", "servers", {"type": "stdio", **ROOTED}),
        ("windsurf", "mcpServers", PLAIN),
    ],
)
def test_the_server_entry_and_the_skill(make, client, key, entry):
    project = make()
    install(project, client)
    assert server_settings(project, client)[key] == {"memobank": entry}
    skill = ".claude/skills/memobank/SKILL.md" if client == "claude-code" else SHARED_SKILL
    assert skill in project.files()


def grouped(matcher, timeout):
    return {"matcher": matcher, "hooks": [{"type": "command", "timeout": timeout, "command": "OURS"}]}


@pytest.mark.parametrize(
    ("client", "event", "item"),
    [
        ("claude-code", "PreToolUse", grouped("Read|Edit|Write|NotebookEdit|Bash|PowerShell", 60)),
        ("codex", "PreToolUse", grouped("apply_patch|Bash", 60)),
        ("cursor", "postToolUse", {"command": "OURS", "timeout": 60, "matcher": "Read|Write|Delete|Shell"}),
        (
            "gemini",
            "AfterTool",
            grouped("read_file|write_file|replace|run_shell_command|invoke_agent", 60_000),
        ),
        ("vscode", "PreToolUse", {"type": "command", "timeout": 60, "command": "OURS"}),
    ],
)
def test_the_hook_entry(make, client, event, item):
    project = make()
    install(project, client)
    ending = "; exit 0 #& exit 0" if client == "codex" else "; exit 0"
    text = project.read(HOOK_FILES[client]).replace(f"memobank agent-hook {client} {ending}", "OURS")
    assert json.loads(text)["hooks"][event] == [item]


def test_cursors_hook_file_has_a_version(make):
    project = make()
    install(project, "cursor")
    assert hook_settings(project, "cursor")["version"] == 1


def test_only_memory_brings_its_events(make):
    usual = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop"]
    usual += ["SessionStart", "UserPromptSubmit"]
    project = make()
    install(project, "claude-code")
    assert list(hook_settings(project, "claude-code")["hooks"]) == usual
    install(project, "claude-code", "--memory")
    assert list(hook_settings(project, "claude-code")["hooks"]) == [*usual, "SubagentStart", "PostCompact"]


@pytest.mark.parametrize("client", SERVER_FILES)
def test_a_dry_run_writes_nothing(make, client):
    project = make()
    assert f"would create {SERVER_FILES[client]}" in install(project, client, "--dry-run")
    assert project.files() == {}


@pytest.mark.parametrize("client", SERVER_FILES)
def test_a_second_run_changes_nothing(make, client):
    project = make()
    install(project, client)
    files = project.files()
    assert "Nothing to change" in install(project, client)
    assert project.files() == files


@pytest.mark.parametrize("client", SERVER_FILES)
def test_undo_leaves_nothing(make, client):
    project = make()
    install(project, client)
    project.run("install", client, "--undo")
    assert os.listdir(project.root) == [".git"]


OTHER_HOOK = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}'


@pytest.mark.parametrize(
    ("client", "before"),
    [
        ("gemini", '\ufeff{\r\n\t// mine\r\n\t"mcpServers": {"x": {"url": "http://x"}, /* y */},\r\n}'),
        ("gemini", f'{{"hooks": {{"AfterTool": [{OTHER_HOOK}]}} // last\n}}\n'),
        ("gemini", '{"mcpServers": {}, "hooks": {"AfterTool": [ ]}, "n": 1.50}'),
        ("gemini", "// nothing yet\n"),
        ("gemini", ""),
        ("codex", '# top\nmodel = "x"\n\n[mcp_servers.x] # mine\ncommand = "x"\n\n# about b\n[b]\nc = 1'),
        ("codex", 'mcp_servers = { x = { command = "x" } }\r\n'),
    ],
)
def test_no_byte_is_lost(make, client, before):
    path = SERVER_FILES[client]
    project = make({path: before})
    output = project.out("install", client, "--gate")

    remaining = iter(project.read(path))
    assert all(character in remaining for character in before)  # each is found after the one before it

    backup = output.partition("its backup is ")[2].splitlines()[0]
    assert Path(backup).read_bytes() == before.encode()

    project.run("install", client, "--undo")
    assert project.read(path) == before


@posix_only
def test_a_file_keeps_its_mode_and_its_backup_is_private(make, home):
    project = make({".mcp.json": "{}"})
    (project.root / ".mcp.json").chmod(0o640)
    project.run("install", "claude-code")
    (backup,) = home.rglob("memobank-backups/*/*")
    assert (project.root / ".mcp.json").stat().st_mode & 0o777 == 0o640
    assert backup.stat().st_mode & 0o777 == 0o600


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
    project = make()
    path = SERVER_FILES[client]
    install(project, client)
    project.write({path: project.read(path).replace(old, new, 1)})
    project.run("install", client, "--undo")

    text = project.read(path)
    assert text.count("later") == 2
    assert "memobank" not in text
    load = tomllib.loads if client == "codex" else jsonc.load
    assert load(text)


def test_undo_restores_no_backup_that_lacks_a_later_comment(make):
    project = make({".mcp.json": '{"a": 1}\n'})
    project.run("install", "claude-code")
    project.write({".mcp.json": project.read(".mcp.json") + "// later\n"})
    project.run("install", "claude-code", "--undo")
    assert "// later" in project.read(".mcp.json")


def test_a_server_entry_with_the_users_own_name_is_neither_doubled_nor_removed(make):
    entry = {"command": "memobank", "args": ["serve", "--root", "../p"]}
    text = json.dumps({"mcpServers": {"memobank-platform": entry}})
    project = make({".mcp.json": text})
    assert "'memobank-platform' already runs" in install(project, "claude-code")
    project.run("install", "claude-code", "--undo")
    assert project.read(".mcp.json") == text


def test_undo_leaves_a_hook_that_also_runs_something_else(make):
    settings = {"hooks": {"Stop": [{"hooks": [{"command": "./guard && memobank agent-hook claude-code"}]}]}}
    project = make({HOOK_FILES["claude-code"]: json.dumps(settings)})
    install(project, "claude-code")
    project.run("install", "claude-code", "--undo")
    assert hook_settings(project, "claude-code") == settings


@pytest.mark.parametrize(
    "text", ["{oops", "[]", '{"mcpServers": []}', '{"mcpServers": {"memobank": {"url": "x"}}}']
)
def test_a_file_that_is_not_understood_is_left_alone(make, text):
    project = make({".mcp.json": text})
    assert '"command": "memobank"' in project.out("install", "claude-code", code=2)
    assert project.read(".mcp.json") == text


def test_hooks_of_the_wrong_shape_are_left_alone(make):
    project = make({HOOK_FILES["claude-code"]: '{"hooks": {"PreToolUse": 5}}'})
    assert "is not a list" in project.out("install", "claude-code", "--hooks", code=2)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["claude-desktop", "--hooks"], "no hook"),
        (["codex", "--config", "codex.cfg"], ".toml"),
        (["base"], "unknown client"),
    ],
)
def test_what_a_client_lacks_is_refused(make, args, cause):
    assert cause in make().error("install", *args)


def test_the_gate_is_added_to_a_hook_that_is_there(make):
    project = make()
    project.run("install", "gemini", "--hooks")
    project.run("install", "gemini", "--gate")
    for event in ("AfterTool", "BeforeTool"):
        (group,) = hook_settings(project, "gemini")["hooks"][event]
        assert group["hooks"][0]["command"] == "memobank agent-hook gemini --gate ; exit 0"


def desktop_servers(home):
    (file,) = home.rglob("claude_desktop_config.json")
    return json.loads(file.read_text())["mcpServers"]


def test_claude_desktop_gets_absolute_paths(make, home):
    project = make(registry())
    project.run("install", "claude-desktop")
    entry = desktop_servers(home)["memobank"]
    assert os.path.isabs(entry["command"])
    assert entry["args"][-1] == (project.root / REGISTRY).as_posix()
    assert project.files().keys() == {REGISTRY}


def test_claude_desktop_gets_one_entry_for_each_project(make, home):
    first = make(registry(), name="first")
    second = make(registry(), name="second")
    for project in (first, second, second):
        project.run("install", "claude-desktop")
    assert list(desktop_servers(home)) == ["memobank", "memobank-second"]
    first.run("install", "claude-desktop", "--undo")
    assert list(desktop_servers(home)) == ["memobank-second"]


def test_each_named_file_gets_the_entry_and_the_project_gets_nothing(make, home):
    project = make()
    project.run("install", "cursor", "--user", "--config", home / "a.json", "--config", home / "b.json")
    assert (home / "a.json").read_text() == (home / "b.json").read_text()
    assert project.files() == {}


def test_a_shared_skill_stays_while_a_client_uses_it(make):
    project = make()
    for args in (["cursor"], ["codex"], ["cursor", "--undo"]):
        project.run("install", *args)
    assert project.files().keys() == {".codex/config.toml", SHARED_SKILL}


def test_undo_keeps_an_edited_skill(make):
    project = make({SHARED_SKILL: "Mine."})
    assert f"kept {SHARED_SKILL}" in project.out("install", "cursor", "--undo")
    assert project.read(SHARED_SKILL) == "Mine."


def test_undo_removes_the_skill_of_an_earlier_release(make):
    released = Path(__file__).with_name("skill-0.1.0.txt").read_bytes()
    project = make({SHARED_SKILL: released})
    project.run("install", "cursor", "--undo")
    assert project.files() == {}


@posix_only
def test_a_line_break_in_a_path_starts_no_line(make):
    project = make({"a\nFORGED.json": "{}"})
    output = project.out("install", "cursor", "--config", "a\nFORGED.json")
    assert "updated a\\nFORGED.json" in output
    assert "\nFORGED" not in output


def test_backup_folders_keep_the_names_of_the_first_release():
    assert backup_checksum("/project/.mcp.json") == "80a22a97227f2388"


def test_an_unedited_skill_of_a_release_is_brought_up_to_date(make):
    project = make({SHARED_SKILL: (ROOT / "tests/setup/skill-0.1.0.txt").read_bytes()})
    install(project, "codex")
    assert "Turning rules into checks" in project.read(SHARED_SKILL)
