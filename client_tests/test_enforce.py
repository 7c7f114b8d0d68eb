"""The hook reports what breaks a rule's check, denies a forbidden command, and sends the agent back."""

import pytest

from client_tests.project import VIOLATION_BY_COMMAND, VIOLATION_BY_EDIT


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client, project):
    project.add_checks()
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


def test_claude_code_shows_that_as_feedback(client, project):
    if client.program != "claude":
        pytest.skip("only Claude Code tells feedback from an error")
    kinds = {each["type"] for each in client.shown_of_hooks() if each["hookEvent"] == "Stop"}
    assert "hook_additional_context" in kinds
    assert not any("error" in kind for kind in kinds)
