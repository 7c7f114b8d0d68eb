"""Joining a team's memory, and what someone who has not joined is told."""

import pytest
from memory_support import briefing, found, save
from support import registry, remembering


def test_a_newcomer_is_told_by_every_tool_and_nothing_is_cloned(project, remote, home):
    url = remote.root.as_posix()
    project.write(registry(memory={"remote": url}))
    with remembering(project) as mcp:
        id = save(mcp, "Pool size")
        calls = {
            "memory_context": {},
            "memory_save": {"kind": "note", "title": "Other"},
            "memory_search": {},
            "memory_get": {"id": id},
            "memory_update": {"id": id, "status": "stale"},
            "memory_delete": {"id": id},
            "memory_sync": {},
            "team_status": {},
            "msg_send": {"to": "all", "text": "Hi"},
            "msg_read": {},
            "msg_board": {},
        }
        for tool, arguments in calls.items():
            assert f"memobank memory init --repo={url}" in mcp(tool, **arguments)["warnings"][0], tool
    assert "you have not joined" in project.out("doctor")
    assert "you have not joined" in briefing(project)
    assert not (home / "memory/team").exists()

    project.run("memory", "init", f"--repo={remote.root}")
    assert "warnings" not in found(project)
    project.write(registry(memory={"remote": "https://git.example.test/other/memory"}))
    assert "team entries go there" in found(project)["warnings"][0]


def test_doctor_notices_a_memory_server_with_no_team(project):
    project.run("install", "claude-code", "--memory")
    assert "memobank memory init --repo URL" in project.out("doctor", code=None)


@pytest.mark.parametrize("has_dir", [False, True])
def test_install_joins_in_one_command(project, remote, tmp_path, has_dir):
    place = ["--dir", tmp_path / "elsewhere"] if has_dir else []
    command = ["install", "claude-code", "--memory", "--repo", remote.root, "--user-name", "Ann", *place]
    project.run(*command, "--dry-run")
    assert project.json("memory", "status")["stores"] == []

    project.run(*command)
    project.run(*command)
    assert "memobank-memory" in project.read(".mcp.json")
    assert "profiles/Ann.json" in remote.git("log --all --name-only")
    assert (tmp_path / "elsewhere/profiles").is_dir() == has_dir


def test_a_wrong_url_changes_no_settings(project, tmp_path):
    project.error("install", "claude-code", "--memory", "--repo", tmp_path / "nowhere")
    assert "go with --memory" in project.error("install", "claude-code", "--user-name", "Ann")
    assert not (project.root / ".mcp.json").exists()


@pytest.mark.parametrize("option", ["--user", "--user-name"])
def test_init_takes_the_name_as_install_does_too(project, remote, option):
    project.run("memory", "init", "--repo", remote.root, option, "Ann")
    assert project.json("memory", "status")["user"] == "Ann"
