"""The hook reports what breaks a rule's check, denies a forbidden command, and sends the agent back."""

import pytest

SPEC_FILE = "docs/specs/edit.md"
RULES_WITH_CHECKS = """
- NEVER say new.
  ```yaml check
  id: SAID-NEW
  forbid_regex: new
  bad: new
  ```
- NEVER touch that file.
  ```yaml check
  id: NO-TOUCH
  forbid_command: touch forbidden
  bad: touch forbidden
  ```
"""

# The file and the line tell the report of a violation from the mere delivery of the rule.
VIOLATION_BY_EDIT = "src/edit/a.py:1"
VIOLATION_BY_COMMAND = "src/edit/b.py:1"


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client, project):
    project.write(SPEC_FILE, project.read(SPEC_FILE) + RULES_WITH_CHECKS)
    project.commit()
    scenario.install("--hooks")
    steps = {
        "edit": client.edit("src/edit/a.py"),
        "sed": client.shell("sed -i s/old/new/ src/edit/b.py"),
        "touch": client.shell("touch forbidden"),
    }
    return scenario.play(steps)


def test_a_violating_edit_is_reported(transcript):
    assert transcript.copies_added("edit", VIOLATION_BY_EDIT) > 0


def test_a_violating_shell_command_is_reported(transcript):
    assert transcript.copies_added("sed", VIOLATION_BY_COMMAND) > 0


def test_a_forbidden_command_is_denied(project):
    assert not project.has("forbidden")


def test_the_agent_is_sent_back_once(transcript, client):
    if client.program == "opencode":
        pytest.skip("`opencode run` cannot be sent back")
    later_contexts = transcript.contexts_after_finishing()
    assert len(later_contexts) == 1
    reports_before = transcript.context_after("touch").count(VIOLATION_BY_EDIT)
    assert later_contexts[0].count(VIOLATION_BY_EDIT) > reports_before
