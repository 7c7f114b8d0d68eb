"""A prompt and a failed command bring the entries that fit them."""

import pytest

from client_tests.standin.script import MAIN_TASK

ERROR = "OperationalError: remaining connection slots are reserved"


@pytest.fixture(scope="module")
def transcript(scenario, client, project):
    scenario.install("--memory", "--hooks")
    # The briefing gives only the titles of these.
    project.call("memobank memory save --kind gotcha", f"About the {MAIN_TASK}", "PROMPT-body")
    project.call("memobank memory save --kind solution", "Postgres is full", f"{ERROR}. ERROR-body")
    project.call("memobank memory save --kind note", "Release steps", "UNRELATED-body")
    (project.root / "fail.sh").write_text(f"echo '{ERROR}' >&2\nexit 1\n")
    return scenario.play({"fail": client.shell("sh fail.sh"), "fail again": client.shell("sh fail.sh")})


def test_a_prompt_brings_its_entry(transcript):
    assert transcript.first_context.count("PROMPT-body") == 1


def test_a_failed_command_brings_its_solution_once(transcript):
    assert transcript.copies_added("fail", "ERROR-body") > 0
    assert transcript.copies_added("fail again", "ERROR-body") == 0


def test_nothing_else_comes(transcript):
    assert "UNRELATED-body" not in transcript.last_context
