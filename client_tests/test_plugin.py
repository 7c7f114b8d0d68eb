"""This repository, installed in Claude Code as a plugin from a local folder."""

import shutil
from pathlib import Path

import pytest

from client_tests.project import VIOLATION_BY_EDIT, ScratchProject
from client_tests.recipes.claude_code import ClaudeCode
from client_tests.scenario import Scenario

CHECKOUT = Path(__file__).parent.parent
NOT_IN_A_CLONE = shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis", "__pycache__")
SERVER_INSTRUCTIONS = "the rules that its team has written down"
TOOL = "docs_compose_context"


@pytest.fixture
def client(request, sandbox):
    name = request.node.name.removeprefix("test_").replace("[", "-").removesuffix("]")
    client = ClaudeCode(ScratchProject(sandbox, f"claude-code-plugin-{name}"))
    marketplace = client.project.folder / "memobank"
    shutil.copytree(CHECKOUT, marketplace, ignore=NOT_IN_A_CLONE)
    client.manage_plugins("marketplace", "add", str(marketplace))
    assert "Successfully installed" in client.manage_plugins("install", "memobank@memobank")
    return client


def offered_tools(transcript):
    return [tool["name"] for tool in transcript.requests[-1]["tools"] if "memobank" in tool["name"]]


@pytest.mark.parametrize("own_hooks", ["", "--hooks", "--hooks --user"], ids=["alone", "project", "user"])
def test_all_is_said_once(client, own_hooks):
    scenario = Scenario(client, recording=None)
    client.project.add_checks()
    if own_hooks:
        scenario.install(*own_hooks.split())
    steps = {
        "read": client.read("src/read/a.py"),
        "edit": client.edit("src/edit/a.py"),
        "touch": client.shell("touch forbidden"),
    }
    transcript = scenario.play(steps)

    assert transcript.copies_added("read", "RULE-read") == 1
    assert transcript.copies_added("edit", VIOLATION_BY_EDIT) == 1
    assert transcript.copies_added("touch", "This command was not run") == 1
    (sent_back,) = transcript.contexts_after_finishing()
    assert sent_back.count("Before you finish") == 1
    assert sent_back.count(SERVER_INSTRUCTIONS) == 1
    assert sum(name.endswith(TOOL) for name in offered_tools(transcript)) == 1
    assert transcript.shows_the_skill()


def test_a_project_with_no_rules_hears_nothing(client):
    client.project.call("git rm -qr docs .island-slices.json")
    client.project.commit()
    steps = {"read": client.read("src/read/a.py"), "edit": client.edit("src/edit/a.py")}
    transcript = Scenario(client, recording=None).play(steps)

    assert {call.reply for call in client.project.spy.hook_calls()} == {None}
    assert client.shown_of_hooks() == []
    assert offered_tools(transcript) == []
    assert SERVER_INSTRUCTIONS not in transcript.last_context


def test_a_user_who_lacks_the_program_is_told_once(client):
    client.project.spy.remove_wrapper()
    Scenario(client, recording=None).play({"edit": client.edit("src/edit/a.py")})

    assert client.project.has_new_text("src/edit/a.py")
    (shown,) = [each for each in client.shown_of_hooks() if each["type"] != "hook_success"]
    assert shown["type"] == "hook_system_message"
    assert "not on PATH" in shown["content"]
