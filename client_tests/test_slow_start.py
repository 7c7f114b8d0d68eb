"""The server starts late, as on a busy machine."""

import pytest

# A client waits up to 10 seconds for its first answer, and then tries an older protocol.
DELAY_SECONDS = 11


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client, project):
    project.spy.write_wrapper(server_delay_seconds=DELAY_SECONDS)
    scenario.install()
    steps = {
        "wait": client.wait_for_servers(),
        "wait longer": client.wait_for_servers(),
        "call": client.compose_context("src/mcp/a.py"),
    }
    return scenario.play(steps)


def test_the_client_still_connects(transcript):
    assert transcript.copies_added("call", "RULE-mcp") > 0
