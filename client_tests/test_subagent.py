"""A subagent has a context of its own, so it and its parent each need the rules."""

import pytest

from client_tests.json_values import text_of


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client):
    delegation = client.delegation()
    scenario.install("--hooks")

    steps = {"edit before": client.edit("src/edit/a.py")}
    for step in delegation.parent_steps:
        steps[step.name] = step
    steps["edit after"] = client.edit("src/pair/b.py")
    subagent_steps = [client.edit("src/edit/b.py"), client.edit("src/pair/a.py"), delegation.last_step]
    return scenario.play(steps, subagent_steps)


def test_a_subagent_runs(project):
    assert project.has_new_text("src/edit/b.py")


def test_a_subagent_gets_rules_that_its_parent_had(transcript):
    assert transcript.subagent_requests
    assert "RULE-edit" in text_of(transcript.subagent_requests[-1])


def test_a_parent_gets_rules_that_its_subagent_had(transcript):
    assert "RULE-pair" in transcript.last_context
