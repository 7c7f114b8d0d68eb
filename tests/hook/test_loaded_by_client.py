"""The agent hook sends the rule files that a client does not load by itself, and only those.

`client_tests/test_native.py` tries such layouts in the real clients.
"""

import json
from itertools import pairwise

import pytest
from hook_support import context, send, tool_call
from support import doc

FILE = "src/deep/a.py"
READS = {
    "claude-code": lambda path: tool_call("Read", {"file_path": path}),
    "codex": lambda path: tool_call("Bash", {"command": f"cat {path}"}),
    "copilot": lambda path: tool_call("Read", {"path": path}, timestamp="1"),
    "cursor": lambda path: tool_call("Read", {"file_path": path}, "postToolUse"),
    "gemini": lambda path: tool_call("read_file", {"file_path": path}, "AfterTool"),
    "opencode": lambda path: tool_call("read", {"filePath": path}, "PostToolUse"),
    "vscode": lambda path: tool_call("read_file", {"filePath": path}),
    "windsurf": lambda path: tool_call("read", {"file_path": path}, "PostToolUse"),
}
HEADERS = {
    ".claude/rules/src.md": '---\npaths: ["src/**"]\n---\n',
    ".agents/rules/src.md": '---\npaths: ["src/**"]\n---\n',
    ".cursor/rules/src.mdc": "---\nglobs: src/**\n---\n",
    ".github/instructions/all.instructions.md": '---\napplyTo: "**"\n---\n',
    ".github/instructions/src.instructions.md": '---\napplyTo: "src/**"\n---\n',
}


def rule_of(name):
    return f"- Never forget what {name.replace('/', ' in ').replace('.', ' ')} says, from start to end."


def rule_files(*names):
    return {name: HEADERS.get(name, "") + rule_of(name) + "\n" for name in names} | {FILE: ""}


def importing(name, page):
    return {name: f"{rule_of(name)}\n\n@{page}\n"}


def sent(project, client, names, start=".", file=FILE, **options):
    """Those of the rule files that the hook sends when the agent reads a file."""
    payload = READS[client](str(project.root / file)) | {"cwd": str(project.root / start)}
    reply = json.dumps(send(project, client, payload, **options))
    return [name for name in names if rule_of(name) in reply]


@pytest.mark.parametrize(
    ("client", "loaded", "not_loaded"),
    [
        ("claude-code", ["AGENTS.md", "src/AGENTS.md"], ["GEMINI.md"]),
        ("claude-code", ["CLAUDE.md", ".claude/rules/src.md"], ["AGENTS.md", "src/AGENTS.md"]),
        ("claude-code", [".claude/CLAUDE.md"], ["AGENTS.md"]),
        ("claude-code", ["AGENTS.md", "src/CLAUDE.md", "src/deep/AGENTS.md"], ["src/AGENTS.md"]),
        ("codex", ["AGENTS.md"], ["src/AGENTS.md", "CLAUDE.md"]),
        ("copilot", ["GEMINI.md", "src/.claude/CLAUDE.md", ".claude/rules/src.md"], [".claude/CLAUDE.md"]),
        ("copilot", [".github/instructions/src.instructions.md"], [".cursor/rules/src.mdc"]),
        ("cursor", ["AGENTS.md", "src/AGENTS.md", ".cursor/rules/src.mdc"], ["src/CLAUDE.md"]),
        ("gemini", ["GEMINI.md", "src/GEMINI.md"], ["AGENTS.md"]),
        ("opencode", ["CLAUDE.md", "src/AGENTS.md", "src/deep/CLAUDE.md"], ["src/CLAUDE.md"]),
        ("opencode", ["AGENTS.md"], ["CLAUDE.md"]),
        (
            "vscode",
            ["AGENTS.md", ".github/copilot-instructions.md", ".github/instructions/all.instructions.md"],
            ["src/AGENTS.md", ".github/instructions/src.instructions.md"],
        ),
        ("windsurf", ["AGENTS.md"], ["CLAUDE.md"]),
    ],
)
def test_a_read_brings_only_what_the_client_does_not_load(make, client, loaded, not_loaded):
    names = [*loaded, *not_loaded]
    assert sent(make(rule_files(*names)), client, names) == not_loaded


@pytest.mark.parametrize("own_file", ["CLAUDE.local.md", "../CLAUDE.md"])
def test_any_file_of_its_own_keeps_claude_code_from_agents_md(make, own_file):
    project = make(rule_files("AGENTS.md") | {".gitignore": "CLAUDE.local.md\n"})
    project.write({own_file: "Be brief."})
    assert sent(project, "claude-code", ["AGENTS.md"]) == ["AGENTS.md"]


def test_the_users_claude_md_does_not(make):
    project = make(rule_files("AGENTS.md"))
    project.write({"../.claude/CLAUDE.md": "Be brief."})
    env = {"CLAUDE_CONFIG_DIR": str(project.root.parent / ".claude")}
    assert sent(project, "claude-code", ["AGENTS.md"], env=env) == []


def test_a_file_in_a_prompt_does_not_make_claude_code_load_a_nested_agents_md(make):
    project = make(rule_files("src/AGENTS.md", "src/deep/CLAUDE.md"))
    reply = str(send(project, "claude-code", {"hook_event_name": "UserPromptSubmit", "prompt": f"@{FILE}"}))
    assert rule_of("src/AGENTS.md") in reply
    assert rule_of("src/deep/CLAUDE.md") not in reply


def test_a_read_that_fails_loads_nothing(make):
    names = ["src/CLAUDE.md"]
    assert sent(make(rule_files(*names)), "claude-code", names, file="src/new.py") == names


@pytest.mark.parametrize(
    ("client", "link", "target", "name"),
    [
        ("claude-code", "CLAUDE.md", "GEMINI.md", "GEMINI.md"),
        ("claude-code", "src/CLAUDE.md", "GEMINI.md", "src/GEMINI.md"),
        ("claude-code", ".claude/rules", "../.agents/rules", ".agents/rules/src.md"),
        ("claude-code", ".claude/rules/a.md", "../../.agents/rules/src.md", ".agents/rules/src.md"),
        ("codex", "AGENTS.md", "CLAUDE.md", "CLAUDE.md"),
        ("gemini", "GEMINI.md", "AGENTS.md", "AGENTS.md"),
    ],
)
def test_a_link_counts_though_git_ignores_it(make, client, link, target, name):
    project = make(rule_files(name) | {".gitignore": f"/{link}\n"})
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    (project.root / link).symlink_to(target)
    assert sent(project, client, [name]) == []


@pytest.mark.parametrize("importer", ["CLAUDE.md", "CLAUDE.local.md"])
def test_an_import_counts_though_git_ignores_the_importer(make, importer):
    project = make(rule_files("AGENTS.md") | {".gitignore": f"{importer}\n"})
    project.write({importer: "@AGENTS.md\n"})
    assert sent(project, "claude-code", ["AGENTS.md"]) == []

    project.write({importer: "```\n@AGENTS.md\n```\n"})
    assert sent(project, "claude-code", ["AGENTS.md"]) == []  # this conversation has had it
    assert rule_of("AGENTS.md") in context(project, path=FILE, session_id="two")


def test_a_page_that_is_five_imports_away_is_sent(make):
    names = ["CLAUDE.md", *(f"page{number}.md" for number in range(1, 6))]
    files = rule_files(*names)
    for name, page in pairwise(names):
        files |= importing(name, page)
    assert sent(make(files), "claude-code", names) == ["page5.md"]


@pytest.mark.parametrize(
    ("client", "importer", "start", "expected"),
    [
        ("claude-code", "CLAUDE.md", ".", []),
        ("claude-code", "CLAUDE.md", "src", ["page.md"]),
        ("codex", "AGENTS.md", ".", ["page.md"]),
        ("copilot", "AGENTS.md", "src", []),
        ("copilot", "GEMINI.md", ".", ["page.md"]),
        ("gemini", "GEMINI.md", "src", []),
    ],
)
def test_an_import_is_sent_where_the_client_does_not_follow_it(make, client, importer, start, expected):
    project = make(rule_files("page.md") | importing(importer, "page.md"))
    assert sent(project, client, ["page.md"], start) == expected


def test_codex_has_the_files_down_to_the_folder_where_it_started(make):
    names = ["AGENTS.md", "src/AGENTS.md", "src/deep/AGENTS.md"]
    assert sent(make(rule_files(*names)), "codex", names, "src") == ["src/deep/AGENTS.md"]


def test_claude_code_loads_nothing_for_a_file_outside_the_folder_where_it_started(make):
    names = ["CLAUDE.md", "src/CLAUDE.md", ".claude/rules/src.md"]
    project = make(rule_files(*names) | {"lib/a.py": ""})
    assert sent(project, "claude-code", names, "lib") == names[1:]


def test_a_change_of_folder_does_not_move_the_start(make):
    project = make(rule_files("src/CLAUDE.md"))
    env = {"CLAUDE_PROJECT_DIR": str(project.root)}
    assert rule_of("src/CLAUDE.md") in context(project, "Edit", path=FILE, cwd=f"{project.root}/src", env=env)


def padded(name, size):
    return {name: f"{rule_of(name)}\n\n<!-- {'x' * size} -->\n"}


@pytest.mark.parametrize(("settings", "expected"), [("", ["src/AGENTS.md"]), ("65_536", [])])
def test_a_file_that_codex_cuts_short_is_sent(make, settings, expected):
    project = make({FILE: ""} | padded("AGENTS.md", 20_000) | padded("src/AGENTS.md", 20_000))
    if settings:
        project.write({".codex/config.toml": f"project_doc_max_bytes = {settings}\n"})
    assert sent(project, "codex", ["AGENTS.md", "src/AGENTS.md"], "src") == expected


def test_a_file_that_gemini_cuts_short_is_sent(make):
    project = make({FILE: ""} | padded("src/GEMINI.md", 70_000))
    assert sent(project, "gemini", ["src/GEMINI.md"]) == ["src/GEMINI.md"]


@pytest.mark.parametrize(
    ("client", "settings_file", "settings", "expected"),
    [
        ("gemini", ".gemini/settings.json", {"context": {"fileName": "AGENTS.md"}}, ["GEMINI.md"]),
        ("gemini", ".gemini/settings.json", {"context": {"fileName": ["AGENTS.md", "GEMINI.md"]}}, []),
        (
            "claude-code",
            ".claude/settings.local.json",
            {"claudeMdExcludes": ["**"]},
            ["AGENTS.md", "GEMINI.md"],
        ),
    ],
)
def test_the_clients_settings_count(make, client, settings_file, settings, expected):
    names = ["AGENTS.md", "GEMINI.md"]
    project = make(rule_files(*names) | {settings_file: json.dumps(settings, indent=2)})
    assert sent(project, client, names) == expected


def test_vs_code_gets_restrictions_that_were_exported_for_copilot(make):
    project = make(doc("pay", ["src/**"]) | {FILE: ""})
    project.run("export", "copilot")
    path = str(project.root / FILE)
    assert "NEVER guess" not in str(send(project, "copilot", READS["copilot"](path) | {"session_id": "two"}))
    assert "NEVER guess" in str(send(project, "vscode", READS["vscode"](path)))


@pytest.mark.parametrize(
    ("client", "tool", "before", "after"),
    [
        ("gemini", "invoke_agent", "BeforeTool", "AfterTool"),
        ("vscode", "runSubagent", "PreToolUse", "PostToolUse"),
        ("vscode", "search_subagent", "PreToolUse", "PostToolUse"),
    ],
)
def test_a_subagent_with_no_id_does_not_take_its_parents_rules(make, client, tool, before, after):
    """Gemini loads a nested file for only one agent, and the hook cannot tell for which."""
    names = ["src/GEMINI.md"]
    project = make(rule_files(*names))
    send(project, client, tool_call(tool, {"prompt": "Look."}, before))
    assert sent(project, client, names) == names
    send(project, client, tool_call(tool, {"prompt": "Look."}, after))
    assert sent(project, client, names) == names
    assert sent(project, client, names) == []


@pytest.mark.parametrize("client", READS)
def test_no_client_has_loaded_a_skill(make, client):
    name = ".claude/skills/pay/SKILL.md"
    header = '---\nname: pay\ndescription: Take a payment.\npaths: ["src/**"]\n---\n'
    assert sent(make({name: header + rule_of(name), FILE: ""}), client, [name]) == [name]
