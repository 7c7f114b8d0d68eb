"""A subagent is sent back for its own violation at its own stop."""

import pytest

from client_tests.json_values import text_of
from client_tests.project import VIOLATION_BY_EDIT

SENT_BACK = "Before you finish"


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client, project):
    if client.program in ("gemini", "opencode"):
        pytest.skip("this client cannot keep a subagent from stopping")
    delegation = client.delegation()
    project.add_checks()
    scenario.install("--hooks")

    steps = {"edit": client.edit("src/edit/b.py")}
    steps |= {step.name: step for step in delegation.parent_steps}
    return scenario.play(steps, [client.edit("src/edit/a.py"), delegation.last_step])


def test_the_subagent_is_sent_back_once(transcript):
    _, at_its_stop, sent_back = map(text_of, transcript.subagent_requests)
    assert SENT_BACK not in at_its_stop
    assert SENT_BACK in sent_back
    assert sent_back.count(VIOLATION_BY_EDIT) > at_its_stop.count(VIOLATION_BY_EDIT)


def test_it_does_not_hear_of_its_parents_violation(transcript):
    assert "src/edit/b.py:1" not in text_of(transcript.subagent_requests[-1])


def test_its_parent_hears_of_what_it_has_left(transcript):
    (sent_back,) = transcript.contexts_after_finishing()
    assert VIOLATION_BY_EDIT in sent_back
