"""The hook gives the model a file's rules, however the agent comes to the file."""

import pytest

from client_tests.project import RULE_TEXT


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client):
    scenario.install("--hooks")
    steps = {
        "read": client.read("src/read/a.py"),
        "edit": client.edit("src/edit/a.py"),
        "new": client.create("src/new/n.py"),
        "cat": client.shell("cat src/cat/a.py"),
        "sed": client.shell("sed -i s/old/new/ src/sed/a.py"),
        "second edit": client.edit("src/edit/b.py"),
    }
    return scenario.play(steps)


@pytest.mark.parametrize("step", ["read", "edit", "new", "cat", "sed"])
def test_rules_reach_the_model(transcript, step):
    assert transcript.copies_added(step, f"RULE-{step}") == 1


def test_rules_go_once(transcript):
    assert transcript.copies_added("second edit", "RULE-edit") == 0


def test_the_text_of_a_rule_is_unaltered(transcript, client):
    if client.program == "gemini":
        pytest.skip("Gemini escapes what a hook says")
    assert RULE_TEXT in transcript.last_context


def test_edits_go_through(project):
    assert project.has_new_text("src/edit/a.py")
    assert project.has_new_text("src/new/n.py")
    assert project.has_new_text("src/sed/a.py")
