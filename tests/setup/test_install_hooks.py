"""The installed hook commands: in each shell, after an upgrade, and in the folder that a client reads."""

import json
import os
import shlex
import shutil
import tomllib

import pytest
from hook_support import tool_call
from hypothesis import given
from hypothesis import strategies as st
from support import doc, posix_only

from memobank.clients import hooks_by_client
from memobank.setup.agent_hook import portable_word

SETTINGS = ".claude/settings.json"
WITH_COMMANDS = [name for name, hooks in hooks_by_client().items() if not hooks.plugin_template]
SHELLS = [
    pytest.param(["sh", "-c"], id="sh", marks=posix_only),
    pytest.param(
        ["pwsh", "-NoProfile", "-NonInteractive", "-Command"],
        id="pwsh",
        marks=pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell"),
    ),
]


@pytest.fixture
def project(make):
    return make({**doc("pay", ["src/**"]), "src/a.py": ""})


def commands_in(value):
    if isinstance(value, dict) and "command" in value:
        return {value["command"]} if "agent-hook" in value["command"] else set()
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return set().union(*map(commands_in, inner))


def a_read(project, client):
    call = tool_call("read", {"file_path": "src/a.py"}, hooks_by_client()[client].context_event)
    return json.dumps(call | {"tool_name": "read_file", "cwd": str(project.root)})


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("client", WITH_COMMANDS)
def test_a_command_gives_rules_and_exits_0_even_without_memobank(project, client, shell):
    project.run("install", client, "--gate")
    (command,) = commands_in(json.loads(project.read(hooks_by_client()[client].project_file)))
    assert "NEVER guess" in project.call([*shell, command], stdin=a_read(project, client)).stdout
    assert (
        project.call([*shell, command], stdin=a_read(project, client), env={"PATH": os.defpath}).stdout == ""
    )


@pytest.mark.skipif(not shutil.which("cmd.exe"), reason="needs cmd")
@pytest.mark.parametrize("client", ["codex", "windsurf"])
def test_a_command_gives_rules_under_cmd(project, client):
    project.run("install", client, "--gate")
    (command,) = commands_in(json.loads(project.read(hooks_by_client()[client].project_file)))
    assert "NEVER guess" in project.call(["cmd", "/c", command], stdin=a_read(project, client)).stdout


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_the_words_that_cmd_would_pass_on_do_no_harm(project, client):
    project.run("install", client, "--hooks")
    (command,) = commands_in(json.loads(project.read(hooks_by_client()[client].project_file)))
    assert (
        "NEVER guess" in project.call(command.partition("&")[0].split(), stdin=a_read(project, client)).stdout
    )


@pytest.mark.parametrize("shell", SHELLS)
def test_a_program_in_an_odd_folder(project, home, shell):
    program = home / "my (o'd) $NOT_SET & co/memobank"
    program.parent.mkdir()
    program.symlink_to(shutil.which("memobank"))
    project.call([program, "install", "claude-code", "--user", "--hooks"])
    (command,) = commands_in(json.loads((home / SETTINGS).read_text()))
    assert "NOT_SET" in command
    assert "NEVER guess" in project.call([*shell, command], stdin=a_read(project, "claude-code")).stdout
    assert "due for an upgrade" not in project.out("doctor")
    project.call([program, "install", "claude-code", "--user", "--undo"])
    assert not (home / SETTINGS).exists()


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1))
def test_a_quoted_word_stays_one_word(word):
    assert shlex.split(portable_word(word)) == [word]


def released(command, *others):
    handlers = [{"type": "command", "command": each} for each in (f"{command} || exit 0", *others)]
    hooks = {
        "PreToolUse": [{"matcher": "Read|Edit|Write", "hooks": handlers}],
        "SessionStart": [{"hooks": handlers[:1]}],
    }
    return {SETTINGS: json.dumps({"hooks": hooks})}


def test_install_upgrades_a_hook_of_the_first_release_as_doctor_says(project):
    project.write(released("memobank agent-hook claude-code --gate --memory"))
    assert "due for an upgrade" in project.out("doctor")
    project.run("install", "claude-code")
    upgraded = json.loads(project.read(SETTINGS))
    assert "due for an upgrade" not in project.out("doctor")

    project.write({SETTINGS: None})
    project.run("install", "claude-code", "--gate", "--memory")
    fresh = json.loads(project.read(SETTINGS))
    assert commands_in(upgraded) == commands_in(fresh)
    assert {event: items[0].get("matcher") for event, items in upgraded["hooks"].items()} == {
        event: items[0].get("matcher") for event, items in fresh["hooks"].items()
    }


def test_each_of_cursors_hooks_gets_a_timeout_and_keeps_the_users(project):
    command = "memobank agent-hook cursor ; exit 0"
    hooks = {"stop": [{"command": command}], "preCompact": [{"command": command, "timeout": 5}]}
    project.write({".cursor/hooks.json": json.dumps({"version": 1, "hooks": hooks})})
    project.run("install", "cursor", "--hooks")
    hooks = json.loads(project.read(".cursor/hooks.json"))["hooks"]
    assert hooks.pop("preCompact")[0]["timeout"] == 5
    assert {handler["timeout"] for (handler,) in hooks.values()} == {60}


@pytest.mark.parametrize("marks", [1, 2])
def test_a_payload_may_start_with_byte_order_marks(project, marks):
    payload = "\ufeff" * marks + a_read(project, "cursor")
    assert "NEVER guess" in project.out("agent-hook", "cursor", stdin=payload)


def test_an_upgrade_adds_the_shell_to_a_matcher_that_the_user_has_widened(project):
    project.write(
        {SETTINGS: released("memobank agent-hook claude-code")[SETTINGS].replace("Write", "Write|Mine")}
    )
    project.run("install", "claude-code")
    matcher = json.loads(project.read(SETTINGS))["hooks"]["PreToolUse"][0]["matcher"]
    assert {"Bash", "Mine"} <= set(matcher.split("|"))


def test_an_upgrade_keeps_the_users_launcher_and_other_hooks(project):
    project.write(released("'/my tools/memobank' agent-hook claude-code", "./lint"))
    project.run("install", "claude-code", "--hooks")
    settings = json.loads(project.read(SETTINGS))
    assert commands_in(settings) == {'/my" "tools/memobank agent-hook claude-code ; exit 0'}
    theirs, ours = settings["hooks"]["PreToolUse"]
    assert theirs == {"matcher": "Read|Edit|Write", "hooks": [{"type": "command", "command": "./lint"}]}
    assert "Bash" in ours["matcher"]


@pytest.mark.parametrize(
    ("client", "variable", "files"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json settings.json skills/memobank/SKILL.md"),
        ("codex", "CODEX_HOME", "config.toml hooks.json"),
        ("copilot", "COPILOT_HOME", "hooks/memobank-copilot.json mcp-config.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/opencode.json opencode/plugins/memobank.js"),
    ],
)
def test_the_users_settings_go_where_the_client_is_told_to_look(project, make, client, variable, files):
    folder = make(git=False)
    project.run("install", client, "--user", "--hooks", env={variable: str(folder.root)})
    assert sorted(folder.files()) == files.split()


def test_claude_desktops_packaged_build_gets_the_entry(project, home):
    package = home / "Packages/Claude_abc"
    package.mkdir(parents=True)
    project.run("install", "claude-desktop")
    assert "memobank" in (package / "LocalCache/Roaming/Claude/claude_desktop_config.json").read_text()


def test_codex_and_gemini_pass_our_variables_to_the_memory_server(project):
    old = '[mcp_servers.memobank-memory]\ncommand = "memobank"\nargs = ["memory", "serve"]\n'
    old += 'env_vars = [\n  "MINE",  # why\n  { name = "B" },\n]\n'
    project.write({".codex/config.toml": old})
    assert "does not get your variables" in project.out("doctor")
    project.run("install", "codex")
    entry = tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"]["memobank-memory"]
    assert entry["env_vars"][:4] == ["MINE", {"name": "B"}, "MEMOBANK_MEMORY_DIR", "MEMOBANK_MEMORY_TOKEN"]
    assert "# why" in project.read(".codex/config.toml")

    project.run("install", "gemini", "--memory")
    entry = json.loads(project.read(".gemini/settings.json"))["mcpServers"]["memobank-memory"]
    assert entry["env"]["SSH_AUTH_SOCK"] == "${SSH_AUTH_SOCK:-}"


def test_doctor_knows_whether_codex_has_reviewed_the_hook(project, home):
    project.run("install", "codex", "--hooks")
    assert "skips the agent hook" in project.out("doctor")
    file = f"{project.root.as_posix()}/.codex/hooks.json"
    events = ["pre_tool_use", "post_tool_use", "stop", "subagent_stop", "session_start"]
    states = [f'[hooks.state."{file}:{event}:0:0"]\ntrusted_hash = "sha256:0"\n' for event in events]
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text("".join(states))
    assert "skips the agent hook" not in project.out("doctor")


def test_install_and_doctor_say_that_a_subfolder_needs_the_users_hooks(project):
    assert "claude-code --user --hooks" in project.out("install", "claude-code", "--hooks")
    assert "root folder" in project.out("doctor")
    project.run("install", "claude-code", "--user", "--hooks")
    assert "root folder" not in project.out("doctor")


def test_windsurfs_own_file_has_the_events_at_its_top(project):
    project.run("install", "windsurf", "--hooks")
    assert "PreToolUse" in json.loads(project.read(".devin/hooks.v1.json"))


PLUGIN = ".opencode/plugins/memobank.js"
DRIVE_PLUGIN = """
const { Memobank } = await import(process.argv[1])
const hooks = await Memobank({ directory: process.cwd() })
const call = { tool: "edit", sessionID: "one", callID: "1" }
const before = hooks["tool.execute.before"](call, { args: { filePath: "src/a.py" } })
await before.catch(({ message }) => console.log(message))
if (process.getActiveResourcesInfo().includes("Timeout")) console.log("A timer keeps Node alive.")
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_plugin_denies_and_does_nothing_without_memobank(project):
    project.run("install", "opencode", "--gate")
    project.write({"plugin.mjs": project.read(PLUGIN)})
    drive = ["node", "--input-type=module", "-e", DRIVE_PLUGIN, (project.root / "plugin.mjs").as_uri()]
    assert project.call(drive, env={"PATH": os.defpath}).stdout == ""
    assert "NEVER guess" in project.call(drive).stdout


def test_a_plugin_keeps_its_flags_and_a_strangers_is_left_alone(project):
    project.run("install", "opencode", "--gate")
    project.run("install", "opencode", "--hooks", "--memory")
    assert '"opencode", "--gate", "--memory"]' in project.read(PLUGIN)
    project.write({PLUGIN: "// mine\n"})
    project.run("install", "opencode", "--hooks", code=2)
    project.run("install", "opencode", "--undo")
    assert project.read(PLUGIN) == "// mine\n"
