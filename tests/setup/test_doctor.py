"""`memobank doctor`"""

import json
import sys

import pytest
from support import REGISTRY, doc, posix_only, registry


@pytest.fixture
def project(make):
    project = make()
    project.run("init")
    return project


def faults(project):
    done = project.run("doctor", "--json", code=None)
    checks = json.loads(done.stdout)["checks"]
    found = [check for check in checks if check["status"] == "fault"]
    assert done.returncode == (1 if found else 0)
    return found


def server_settings(command, *args):
    return json.dumps({"mcpServers": {"memobank": {"command": command, "args": args}}})


def test_it_shakes_hands_with_an_entry(project):
    project.run("install", "claude-code", "--memory")
    output = project.out("doctor")
    assert "claude-code (.mcp.json): the server starts and offers 9 tools for rules and specs" in output
    assert "claude-code (.mcp.json): the server starts and offers 11 tools for memory" in output


def test_a_server_that_fails_is_a_fault(project):
    project.write({".mcp.json": server_settings("memobank", "serve", "--registry", "is gone.json")})
    (fault,) = faults(project)
    assert "is gone.json" in fault["message"]
    assert fault["fix"].endswith(" serve --registry 'is gone.json'")


def test_it_starts_no_other_command_of_ours_that_a_projects_file_names(make):
    project = make({".mcp.json": server_settings("memobank", "report", "--out", "serve")})
    assert "it was not started" in project.out("doctor")
    assert "serve" not in project.files()


def test_it_starts_no_other_program_that_a_projects_file_names(make):
    script = "open('started', 'w')"
    project = make({".mcp.json": server_settings(sys.executable, "-c", script, "memobank", "serve")})
    assert "it was not started" in project.out("doctor")
    assert "started" not in project.files()


@posix_only
def test_it_gives_the_fix_for_each_fault(project):
    (project.root / ".git/hooks/pre-commit").chmod(0o644)
    project.write(doc("a", ["none/**"]))
    project.write({".cursor/mcp.json": server_settings("/gone/memobank", "serve"), ".vscode/mcp.json": "{"})
    found = faults(project)
    assert [fault["name"].split()[0] for fault in found] == ["documents", "git", "cursor", "vscode"]
    assert all(fault["fix"] for fault in found)


def test_a_broken_registry_is_the_only_fault_reported(project):
    project.write({REGISTRY: "{", ".vscode/mcp.json": "{"})
    assert [fault["name"] for fault in faults(project)] == ["registry"]


@pytest.mark.parametrize("call", ["/gone/memobank agent-hook cursor", "memobank agent-hook curser"])
def test_it_sees_through_a_hook_that_always_exits_0(make, call):
    settings = {"hooks": {"postToolUse": [{"command": f"{call} || exit 0"}]}}
    (fault,) = faults(make({".cursor/hooks.json": json.dumps(settings)}))
    assert "agent hook" in fault["message"]


@posix_only
def test_a_line_break_in_a_path_starts_no_line_and_the_fix_can_be_pasted(make):
    project = make(registry(), name="it's\nFORGED")
    project.run("init")
    hook = project.root / ".git/hooks/pre-commit"
    hook.chmod(0o644)
    output = project.out("doctor", code=1)
    assert "\nFORGED" not in output

    (fix,) = [line for line in output.splitlines() if "fix: chmod" in line]
    project.call(["bash", "-c", fix.removeprefix("    fix: ")])
    assert hook.stat().st_mode & 0o100
