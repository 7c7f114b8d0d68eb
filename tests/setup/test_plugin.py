"""This repository as a Claude Code plugin. `client_tests` installs it in the real client."""

import json

import pytest
from support import ROOT, doc, posix_only

from memobank import __version__

PLUGIN = json.loads((ROOT / ".claude-plugin/plugin.json").read_text("utf-8"))
SERVER = PLUGIN["mcpServers"]["memobank"]
OUR_HOOK, SEARCH_FOR_PROGRAM = PLUGIN["hooks"]["SessionStart"]


def tools_of_plugin(project):
    with project.serve(*SERVER["args"], env=SERVER["env"]) as session:
        return session.tools()


def test_it_holds_what_install_writes(make):
    project = make()
    project.run("install", "claude-code", "--hooks")
    hooks = json.loads(project.read(".claude/settings.json"))["hooks"]
    assert hooks == PLUGIN["hooks"] | {"SessionStart": [OUR_HOOK]}
    server = json.loads(project.read(".mcp.json"))["mcpServers"]["memobank"]
    assert server | {"env": SERVER["env"]} == SERVER
    skill = (ROOT / "skills/memobank/SKILL.md").read_text("utf-8")
    assert project.read(".claude/skills/memobank/SKILL.md") == skill


def test_it_has_the_version_of_the_package():
    assert PLUGIN["version"] == __version__


@pytest.mark.parametrize("rules", [doc("pay", ["src/**"]), {"AGENTS.md": "- Never guess.\n"}])
def test_its_server_offers_tools_only_where_there_are_rules(make, rules):
    project = make({"README.md": "# A project\n", "src/a.py": ""})
    assert not tools_of_plugin(project)
    project.commit(rules)
    assert tools_of_plugin(project)


def test_its_server_gives_way_to_one_that_the_client_takes_for_another(make):
    project = make(doc("pay", ["src/**"]))
    project.run("install", "claude-code")
    assert tools_of_plugin(project)
    project.run("install", "claude-code", "--user")
    assert not tools_of_plugin(project)


@posix_only
def test_it_tells_a_user_who_lacks_the_program(make):
    search = ["/bin/sh", "-c", SEARCH_FOR_PROGRAM["hooks"][0]["command"]]
    project = make()
    assert project.call(search).stdout == ""
    said = project.call(search, env={"PATH": str(project.root)}).stdout
    assert "not on PATH" in json.loads(said)["systemMessage"]
