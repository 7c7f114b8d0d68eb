"""`--launcher uvx` writes entries that need no installation, and options can be changed later."""

import json
import os
import tomllib

import pytest
from support import posix_only

SOURCE = "git+https://example.com/a%20b/memobank.git@v1#subdirectory=x&y=(z); w"
LAUNCHER = ("--launcher", "uvx", "--from", SOURCE)
START = ["--from", SOURCE, "memobank"]
SETTINGS = ".claude/settings.json"


def servers(project):
    return json.loads(project.read(".mcp.json"))["mcpServers"]


@pytest.fixture
def with_uvx(home):
    """An environment whose `uvx` writes down its arguments."""
    folder = home / "uv"
    folder.mkdir()
    (folder / "uvx").write_text('#!/bin/sh\nprintf "%s\\n" "$@" > uvx-arguments\n')
    (folder / "uvx").chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.parametrize("client", ["claude-code", "codex", "cursor", "opencode"])
def test_a_launcher_replaces_the_program_of_entries_that_are_there(make, client):
    project = make()
    before = project.files()
    project.run("install", client, "--gate", "--memory", *LAUNCHER)
    direct = project.files()
    project.run("install", client, "--undo")
    assert project.files() == before

    project.run("install", client, "--gate", "--memory")
    project.run("install", client, *LAUNCHER)
    words = {name: b"".join(data.split()) for name, data in project.files().items()}
    assert words == {name: b"".join(data.split()) for name, data in direct.items()}


def test_later_entries_use_the_same_launcher(make):
    project = make()
    project.run("init", *LAUNCHER)
    project.run("install", "claude-code", "--memory", "--hooks")
    assert servers(project)["memobank-memory"]["args"] == [*START, "memory", "serve"]
    assert '"uvx --from' in project.read(SETTINGS)


@posix_only
def test_the_source_reaches_uvx_as_text(make, with_uvx):
    project = make({"CLAUDE.md": "- Be kind.\n"})
    project.run("init", "--hooks", *LAUNCHER)
    project.run("doctor", env=with_uvx)
    assert "uvx-arguments" not in project.files()  # a clone must not choose what doctor runs

    command = json.loads(project.read(SETTINGS))["hooks"]["Stop"][0]["hooks"][0]["command"]
    project.call(["sh", "-c", command], env=with_uvx)
    assert project.read("uvx-arguments").splitlines() == [*START, "agent-hook", "claude-code"]
    project.git("commit --allow-empty -m change", env=with_uvx)
    assert project.read("uvx-arguments").splitlines() == [*START, "check", "--mode", "staged"]


@pytest.mark.parametrize(
    "source", ["a$(b)", 'a"b', "a%PATH%", "-q", "a\nb", "git+https://me:pw@example.com/m"]
)
def test_a_source_that_is_unsafe_to_commit_is_refused(make, source):
    project = make()
    before = project.files()
    assert "--from has" in project.error("install", "cursor", "--launcher", "uvx", f"--from={source}")
    assert project.files() == before


def test_the_language_reaches_the_memory_server(make):
    project = make()
    for options, ending in [(["--lang", "zh"], "zh"), ([], "zh"), (["--lang", "en"], "en")]:
        project.run("install", "codex", "--memory", *options)
        entries = tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"]
        assert entries["memobank-memory"]["args"] == ["memory", "serve", "--lang", ending]
    assert "--memory" in project.error("install", "codex", "--lang", "zh")


@pytest.mark.parametrize(
    ("client", "file"), [("claude-code", SETTINGS), ("opencode", ".opencode/plugins/memobank.js")]
)
def test_reminders_stay_off_until_they_are_asked_for(make, client, file):
    project = make()
    project.run("install", client, "--gate")
    with_reminders = project.read(file)
    project.run("install", client, "--no-reminders")
    project.run("install", client, "--hooks")
    assert "--no-reminders" in project.read(file)
    project.run("install", client, "--reminders")
    assert project.read(file) == with_reminders


@pytest.mark.parametrize("file", ["lefthook.yml", ".husky/pre-commit"])
def test_a_new_source_reaches_a_hook_manager(make, file):
    project = make({file: "colors: false\n"})
    project.run("init", *LAUNCHER)
    project.run("init", "--launcher", "uvx", "--from", "git+https://example.com/m@v2")
    assert project.read(file).count("example.com") == project.read(file).count("m@v2") == 1
