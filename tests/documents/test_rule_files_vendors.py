"""The rule files of Trae, Junie, Bugbot, Amazon Q, Roo, Augment, Antigravity, Ruler and rulesync."""

from typing import NamedTuple

import pytest
from support import ids, registry

CODE = {"src/a.ts": "", "lib/b.py": ""}

# What `resolve` says of the two files of CODE.
SCOPED = ["src/a.ts"]
ALWAYS = ["always", "always"]
IDLE = []


def rule(header=""):
    if not header:
        return "NEVER guess.\n"
    return f"---\n{header}\n---\nNEVER guess.\n"


def governed(bank):
    found = []
    for path in CODE:
        for result in bank.resolve_path(path)["results"]:
            found.append("always" if result.get("always") else path)
    return found


class RuleFile(NamedTuple):
    source: str
    path: str
    header: str
    governs: list[str]


RULE_FILES = [
    RuleFile("trae", ".trae/rules/project_rules.md", "", ALWAYS),
    RuleFile("trae", ".trae/rules/a.md", "alwaysApply: true\nglobs: src/**", ALWAYS),
    RuleFile("trae", ".trae/rules/x/a.md", "alwaysApply: false\nglobs: *.js,*.ts", SCOPED),
    RuleFile("trae", ".trae/rules/a.md", "globs: src/**", SCOPED),
    RuleFile("trae", ".trae/rules/a.md", "alwaysApply: false\ndescription: For releases", IDLE),
    RuleFile("trae", ".trae/rules/a.md", "scene: git_message", IDLE),
    RuleFile("junie", ".junie/AGENTS.md", "", ALWAYS),
    RuleFile("junie", ".junie/playbook.md", "", ALWAYS),
    RuleFile("junie", ".junie/rules/a.md", "", ALWAYS),
    RuleFile("junie", ".junie/guidelines.md", "", ALWAYS),
    RuleFile("junie", ".junie/guidelines/a.md", "", ALWAYS),
    RuleFile("bugbot", ".cursor/BUGBOT.md", "", ALWAYS),
    RuleFile("bugbot", "src/.cursor/BUGBOT.md", "", SCOPED),
    RuleFile("amazon-q", ".amazonq/rules/x/a.md", "", ALWAYS),
    RuleFile("amazon-q", "AmazonQ.md", "", ALWAYS),
    RuleFile("roo", ".roo/rules/x/a.txt", "", ALWAYS),
    RuleFile("roo", ".roo/rules/a.md", "globs: src/**", ALWAYS),
    RuleFile("roo", ".roo/rules-code/AGENTS.md", "", ALWAYS),
    RuleFile("roo", ".roo/rules-docs-writer/a.md", "", IDLE),
    RuleFile("roo", ".roorules", "", ALWAYS),
    RuleFile("roo", ".roorules-code", "", ALWAYS),
    RuleFile("roo", ".roorules-ask", "", IDLE),
    RuleFile("augment", ".augment/rules/x/a.md", "", ALWAYS),
    RuleFile("augment", ".augment/rules/a.md", 'type: "always_apply"', ALWAYS),
    RuleFile("augment", ".augment/rules/a.md", "type: agent_requested\ndescription: For releases", IDLE),
    RuleFile("augment", ".augment/rules/a.md", "type: manual", IDLE),
    RuleFile("augment", ".augment/guidelines.md", "", ALWAYS),
    RuleFile("augment", ".augment-guidelines", "", ALWAYS),
    RuleFile("antigravity", ".agent/rules/a.md", "trigger: always_on\nglob:\ndescription:", ALWAYS),
    RuleFile("antigravity", ".agent/rules/a.md", "trigger: glob\nglobs: *.js, *.ts", SCOPED),
    RuleFile("antigravity", ".agent/rules/a.md", "trigger: glob\nglob: *.ts", SCOPED),
    RuleFile("antigravity", ".agent/rules/a.md", "trigger: model_decision\nglobs: *.ts", IDLE),
    RuleFile("antigravity", ".agent/rules/a.md", "trigger: manual", IDLE),
    RuleFile("agents", ".agents/rules/a.md", "trigger: always_on", ALWAYS),
    RuleFile("agents", ".agents/rules/a.md", "trigger: glob\nglob: *.ts", SCOPED),
    RuleFile("agents", ".agents/rules/x/a.md", "globs: *.ts", SCOPED),
    RuleFile("agents", ".agents/rules/a.md", "", IDLE),
    RuleFile("ruler", ".ruler/AGENTS.md", "", ALWAYS),
    RuleFile("ruler", ".ruler/x/a.md", "", ALWAYS),
    RuleFile("ruler", "src/.ruler/AGENTS.md", "", SCOPED),
    RuleFile("rulesync", ".rulesync/rules/a.md", 'root: true\nglobs: ["src/**"]', ALWAYS),
    RuleFile("rulesync", ".rulesync/rules/a.md", 'localRoot: true\nglobs: ["src/**"]', ALWAYS),
    RuleFile("rulesync", ".rulesync/rules/x/a.md", 'root: false\nglobs: ["src/**"]', SCOPED),
    RuleFile("rulesync", ".rulesync/rules/a.md", 'globs: ["**/*"]', ALWAYS),
    RuleFile("rulesync", ".rulesync/rules/a.md", 'targets: ["*"]\ncursor: true', ALWAYS),
    RuleFile("rulesync", ".rulesync/rules/a.md", "agentsmd:\n  subprojectPath: src/", SCOPED),
    RuleFile("rulesync", ".rulesync/rules/a.md", 'cursor:\n  globs: ["*.ts"]', SCOPED),
    RuleFile("rulesync", ".rulesync/rules/a.md", 'claudecode:\n  paths: ["src/**"]', SCOPED),
    RuleFile("rulesync", ".rulesync/a.md", 'globs: ["src/**"]', SCOPED),
    RuleFile("rulesync", ".rulesync/README.md", "", IDLE),
]


@pytest.mark.parametrize("file", RULE_FILES, ids=lambda file: file.path)
def test_a_rule_file_is_read_as_its_tool_reads_it(make, file):
    bank = make(CODE | {file.path: rule(file.header)}).bank
    (found,) = bank.search_live("guess")["results"]
    assert (found["id"], found["source"]) == (file.path, file.source)
    assert governed(bank) == file.governs


def test_validate_has_nothing_to_say_of_sound_rule_files(make):
    files = {}
    for number, file in enumerate(RULE_FILES):
        files[f"p{number}/src/a.ts"] = ""
        files[f"p{number}/{file.path}"] = rule(file.header)
    project = make(files)
    assert len(project.bank.list(limit=100)["results"]) == len(RULE_FILES)
    assert project.json("validate", code=0)["problems"] == []


NOT_RULES = [
    ".trae/documents/plan.md",
    ".trae/skills/a/SKILL.md",
    ".junie/plans/a.md",
    ".junie/memory/tasks.md",
    "BUGBOT.md",
    ".amazonq/prompts/a.md",
    ".roo/README.md",
    ".roo/commands/a.md",
    ".roo/rules/a.md.bak",
    ".augment/commands/a.md",
    ".agent/workflows/a.md",
    ".ruler/ruler.toml",
    ".ruler/skills/a/SKILL.md",
    ".ruler/agents/reviewer.md",
    ".rulesync/commands/a.md",
    ".rulesync/subagents/a.md",
    ".rulesync/skills/a/SKILL.md",
]


def test_the_other_files_of_these_tools_are_not_rules(make):
    project = make(dict.fromkeys(NOT_RULES, rule()) | {".roorules": rule()})
    assert ids(project.json("list")) == [".roorules"]


def test_a_ruler_source_stands_in_for_the_outputs_that_git_ignores(make):
    outputs = {".gitignore": "/AGENTS.md\n/CLAUDE.md", "AGENTS.md": rule(), "CLAUDE.md": rule()}
    project = make(CODE | outputs | {".ruler/AGENTS.md": rule()})
    assert ids(project.json("resolve", "src/a.ts")) == [".ruler/AGENTS.md"]


def test_a_ruler_source_is_no_agents_md_when_ruler_is_left_out(make):
    project = make(registry(sources=["agents-md"]) | {".ruler/AGENTS.md": rule(), "AGENTS.md": rule()})
    assert ids(project.json("list")) == ["AGENTS.md"]


@pytest.mark.parametrize(
    "path", [".junie/guidelines.md", ".cursor/BUGBOT.md", "AmazonQ.md", ".roorules", ".ruler/a.md"]
)
def test_a_file_that_has_no_header_keys_may_start_with_a_horizontal_rule(make, path):
    project = make(CODE | {path: "---\nNote: be brief."})
    assert governed(project.bank) == ALWAYS


@pytest.mark.parametrize(
    ("path", "header", "advice", "governs"),
    [
        (".claude/rules/a.md", "globs: *.ts", "ignores `globs`", ALWAYS),
        (".claude/rules/a.md", 'applyTo: "src/**"', "ignores `applyTo`", ALWAYS),
        (".cursor/rules/a.mdc", "", "no header", IDLE),
        (".agent/rules/a.md", "", "`trigger`", IDLE),
        (".agent/rules/a.md", "trigger: alwaysOn", "`trigger`", IDLE),
        (".agent/rules/a.md", "globs: *.ts", "`trigger`", SCOPED),
        (".agent/rules/x/a.md", "trigger: always_on", "subfolders", ALWAYS),
    ],
)
def test_validate_warns_of_a_rule_that_its_tool_does_not_load_as_meant(make, path, header, advice, governs):
    project = make(CODE | {path: rule(header)})
    (problem,) = project.json("validate", code=0)["problems"]
    assert (problem["path"], problem["level"], problem["code"]) == (path, "warning", "vendor-mismatch")
    assert advice in problem["message"]
    assert governed(project.bank) == governs


def test_validate_does_not_warn_where_the_tool_does_as_meant(make):
    rules = {
        ".claude/rules/both.md": rule("globs: *.ts\npaths: src/**"),
        ".claude/rules/empty.md": rule("globs:"),
        ".claude/rules/everywhere.md": rule('applyTo: "**"'),
        ".claude/rules/always.md": rule("globs: *.ts\nalwaysApply: true"),
        ".cursor/rules/manual.mdc": rule("description:\nglobs:\nalwaysApply: false"),
        ".cursorrules": rule(),
    }
    assert make(CODE | rules).json("validate", code=0)["problems"] == []


def test_a_second_header_is_warned_of(make):
    empty = "---\ndescription:\nglobs:\nalwaysApply: false\n---\n"
    project = make(
        {
            ".cursor/rules/twice.mdc": f"{empty}---\nglobs: src/**\n---\n# Flags\n",
            ".cursor/rules/ruler.mdc": f"{empty}---\nNote: this is text.\n\n---\n",
        }
    )
    output = project.out("validate")
    assert "twice.mdc:6: warning: a second header" in output
    assert "ruler.mdc" not in output
