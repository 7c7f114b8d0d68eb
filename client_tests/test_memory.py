"""What is in memory reaches the model, and what the model saves reaches memory."""

import pytest

from client_tests.standin.script import LAST_MESSAGE


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client, project):
    # The server finds this store only if the client passes the variable on.
    project.environment["MEMOBANK_MEMORY_DIR"] = str(project.home / "another store")
    scenario.install("--memory", "--hooks")
    project.call("memobank memory save --kind fact", "FACT-brief holds")
    project.call("memobank memory save --kind gotcha --file=src/edit/a.py", "Trap", "GOTCHA-body")
    note = {"kind": "note", "title": "SAVED-note", "body": "b"}
    steps = {
        "wait": client.wait_for_servers(2),
        "edit": client.edit("src/edit/a.py"),
        "save": client.mcp("memobank-memory", "memory_save", note),
    }
    return scenario.play(steps)


def test_saving_works(project):
    assert "SAVED-note" in project.call("memobank memory export")


def test_a_gotcha_comes_with_its_file(transcript):
    assert transcript.copies_added("edit", "GOTCHA-body") > 0


def test_a_conversation_starts_with_the_briefing(transcript):
    assert "FACT-brief" in transcript.first_context


def test_the_last_message_is_kept_as_a_summary(client, project):
    if client.program == "copilot":
        pytest.skip("its hook is not given the last message")
    if client.program == "opencode":
        pytest.skip("`opencode run` ends before a plugin has heard of the end")
    assert LAST_MESSAGE in project.call("memobank memory export")
