"""The client is started in a folder below the project's root."""

import pytest


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client):
    scenario.install("--hooks")
    if client.needs_user_settings_in_subfolder:
        scenario.install("--hooks", "--user")
    steps = {
        "wait": client.wait_for_servers(),
        "edit": client.edit("src/edit/a.py"),
        "call": client.compose_context("src/mcp/a.py"),
    }
    return scenario.play(steps, start_in="src")


def test_a_tool_call_works(transcript):
    assert transcript.copies_added("call", "RULE-mcp") > 0


def test_the_skill_is_discovered(transcript):
    assert transcript.shows_the_skill()


def test_the_hook_gives_rules(transcript):
    assert transcript.copies_added("edit", "RULE-edit") == 1
