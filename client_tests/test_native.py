"""Each client loads some rule files by itself. The hook gives the others, and repeats none."""

import pytest

from client_tests.json_values import text_of
from client_tests.project import OLD_LINE

ALWAYS_ON_FOR_CURSOR = ".cursor/rules/always.mdc"

# The header of each rule file, by its name.
RULE_FILES = {
    "AGENTS.md": "",
    "CLAUDE.md": "",
    "GEMINI.md": "",
    "src/native/AGENTS.md": "",
    "src/native/CLAUDE.md": "",
    "src/native/GEMINI.md": "",
    "src/alone/AGENTS.md": "",
    ".claude/rules/r.md": '---\npaths: ["src/native/**"]\n---\n',
    ".cursor/rules/r.mdc": "---\nglobs: src/native/**\n---\n",
    ".github/instructions/r.instructions.md": '---\napplyTo: "src/native/**"\n---\n',
    ALWAYS_ON_FOR_CURSOR: "---\nalwaysApply: true\n---\n",
    ".github/copilot-instructions.md": "",
}


def mark_of(name):
    """A word that is in this rule file and in no other."""
    position = list(RULE_FILES).index(name)
    return f"NATIVE-{position:02}"


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client, project):
    for name, header in RULE_FILES.items():
        project.write(name, f"{header}# Rules\n\n- {mark_of(name)} MUST hold.\n")
    project.write("src/native/a.py", OLD_LINE)
    project.write("src/alone/a.py", OLD_LINE)
    scenario.install("--hooks")
    steps = {
        "read": client.read("src/native/a.py"),
        "read where AGENTS.md is alone": client.read("src/alone/a.py"),
        "edit": client.edit("src/native/a.py"),
    }
    return scenario.play(steps)


def test_no_rule_file_arrives_twice(transcript, project):
    hook_replies = text_of([call.reply for call in project.spy.hook_calls()])
    from_both = []
    for name in RULE_FILES:
        copies_from_hook = hook_replies.count(mark_of(name))
        copies_from_client = transcript.last_context.count(mark_of(name)) - copies_from_hook
        if copies_from_hook > 0 and copies_from_client > 0:
            from_both.append(name)
    assert from_both == []


def test_an_always_on_rule_of_another_client_arrives(transcript):
    assert mark_of(ALWAYS_ON_FOR_CURSOR) in transcript.last_context
