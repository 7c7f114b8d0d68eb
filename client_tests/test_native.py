"""Each client loads some rule files by itself. The hook gives the others, and repeats none."""

from typing import NamedTuple

import pytest

from client_tests.json_values import text_of
from client_tests.project import OLD_LINE


class Layout(NamedTuple):
    """Rule files that all govern one of the files that the agent reads."""

    files: dict[str, str]  # what stands before the rule, by the file's name
    start_in: str = "."
    ignored_links: tuple[tuple[str, str], ...] = ()  # each with its target


FOR_CLAUDE = '---\npaths: ["src/native/**"]\n---\n'
LAYOUTS = {
    "all": Layout(
        {
            "AGENTS.md": "",
            "CLAUDE.md": "",
            "GEMINI.md": "",
            ".claude/CLAUDE.md": "",
            "src/native/AGENTS.md": "",
            "src/native/CLAUDE.md": "",
            "src/native/GEMINI.md": "",
            "src/alone/AGENTS.md": "",
            ".claude/rules/r.md": FOR_CLAUDE,
            ".cursor/rules/r.mdc": "---\nglobs: src/native/**\n---\n",
            ".github/instructions/r.instructions.md": '---\napplyTo: "src/native/**"\n---\n',
            ".cursor/rules/always.mdc": "---\nalwaysApply: true\n---\n",
            ".github/copilot-instructions.md": "",
        }
    ),
    "fallbacks": Layout(
        {
            "AGENTS.md": "@docs/of-agents.md\n\n",
            "docs/of-agents.md": "",
            "src/AGENTS.md": "",
            "src/native/CLAUDE.md": "",
            "src/alone/AGENTS.md": "",
            "src/alone/CLAUDE.md": "",
        }
    ),
    "subfolder": Layout(
        {
            "CLAUDE.md": "@docs/of-claude.md\n\n",
            "GEMINI.md": "@docs/of-gemini.md\n\n",
            "docs/of-claude.md": "",
            "docs/of-gemini.md": "",
            "src/AGENTS.md": "",
            "src/native/AGENTS.md": "",
            ".claude/rules/r.md": FOR_CLAUDE,
        },
        start_in="src",
    ),
    "links": Layout(
        {"AGENTS.md": "", "src/native/AGENTS.md": "", ".agents/rules/r.md": FOR_CLAUDE},
        ignored_links=(
            ("CLAUDE.md", "AGENTS.md"),
            ("GEMINI.md", "AGENTS.md"),
            ("src/native/CLAUDE.md", "AGENTS.md"),
            (".claude/rules", "../.agents/rules"),
        ),
    ),
}


@pytest.fixture(scope="module", params=LAYOUTS)
def layout_name(request):
    return request.param


@pytest.fixture(scope="module")
def scenario_name(layout_name):
    return f"native-{layout_name}"


@pytest.fixture(scope="module")
def marks(layout_name):
    """For each rule file, a word that is in no other."""
    return {name: f"NATIVE-{number:02}" for number, name in enumerate(LAYOUTS[layout_name].files)}


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client, project, layout_name, marks):
    layout = LAYOUTS[layout_name]
    for name, start in layout.files.items():
        project.write(name, f"{start}# Rules\n\n- {marks[name]} MUST hold.\n")
    project.write("src/native/a.py", OLD_LINE)
    project.write("src/alone/a.py", OLD_LINE)
    project.write(".gitignore", "".join(f"/{link}\n" for link, _ in layout.ignored_links))
    for link, target in layout.ignored_links:
        (project.root / link).parent.mkdir(exist_ok=True)
        (project.root / link).symlink_to(target)

    scenario.install("--hooks")
    if layout.start_in != "." and client.needs_user_settings_in_subfolder:
        scenario.install("--hooks", "--user")
    steps = {
        "read": client.read("src/native/a.py"),
        "read elsewhere": client.read("src/alone/a.py"),
        "edit": client.edit("src/native/a.py"),
    }
    return scenario.play(steps, start_in=layout.start_in)


def test_no_rule_file_arrives_twice(transcript, project, marks):
    hook_replies = text_of([call.reply for call in project.spy.hook_calls()])
    from_both = []
    for name, mark in marks.items():
        copies_from_hook = hook_replies.count(mark)
        copies_from_client = transcript.last_context.count(mark) - copies_from_hook
        if copies_from_hook > 0 and copies_from_client > 0:
            from_both.append(name)
    assert from_both == []


def test_every_rule_file_arrives_before_the_edit(transcript, marks):
    assert [name for name, mark in marks.items() if mark not in transcript.context_before("edit")] == []
