"""Nothing that we install or start runs a file of the project."""

import json
import os
import shutil
import sys

import pytest
import yaml
from support import ROOT, doc, posix_only

PYTHON = [sys.executable, "-m", "memobank"]
LEAVES_A_TRACE = "open(__file__ + '.ran', 'w').close()\n"


@pytest.fixture
def project(make):
    """Its files have the names of modules that memobank, `venv` and `pip` import."""
    modules = {f"{name}.py": LEAVES_A_TRACE for name in ("json", "logging", "argparse", "venv", "pip")}
    return make(doc("pay", ["*.py"]) | modules)


def what_ran(project):
    return [name for name in project.files() if name.endswith(".ran")]


@posix_only
def test_the_action(project, home):
    """The install fails, since there is nothing to install. By then both `venv` and `pip` have run."""
    action = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
    env = {
        "PYTHON": sys.executable,
        "PYTHONPATH": ".",
        "PIP_NO_INDEX": "1",
        "RUNNER_TEMP": str(home),
        "GITHUB_ACTION_PATH": str(home / "nothing"),
    }
    done = project.call(["bash", "-ec", action["runs"]["steps"][-1]["run"]], env=env, code=1)
    assert what_ran(project) == []
    assert str(home / "nothing") in done.stderr


def test_python_dash_m(project):
    assert "pay" in project.call([*PYTHON, "list"]).stdout
    assert what_ran(project) == []


def test_the_command_that_install_writes(project, home):
    project.call([*PYTHON, "install", "claude-code", "--user"])
    project.write({"memobank.py": LEAVES_A_TRACE})
    entry = json.loads((home / ".claude.json").read_text())["mcpServers"]["memobank"]
    assert "docs_list" in project.call([entry["command"], *entry["args"], "--list-tools"]).stdout
    assert what_ran(project) == []


def test_the_server_that_doctor_starts(project):
    project.write({"memobank.py": LEAVES_A_TRACE})
    assert "the server starts" in project.out("doctor")
    assert what_ran(project) == []


@posix_only
def test_doctor_does_not_take_a_program_of_the_project_for_memobank(project, home):
    project.run("init", "--no-hook")
    project.write({"memobank": "#!/bin/sh\n: > memobank.ran\n"})
    (project.root / "memobank").chmod(0o755)
    (home / "bin").mkdir()
    os.symlink(shutil.which("git"), home / "bin/git")
    done = project.call(
        [sys.executable, "-P", "-m", "memobank", "doctor"], env={"PATH": str(home / "bin")}, code=1
    )
    assert what_ran(project) == []
    assert "memobank is not found" in done.stdout


@pytest.mark.parametrize("command", [["check"], ["doctor"], ["memory", "init", "--repo", "../team.git"]])
def test_no_program_is_taken_from_the_working_folder(project, command):
    """Windows looks there first, and so does any system for these entries of PATH."""
    project.run("install", "claude-code", "--hooks")
    project.git("init -q --bare ../team.git")
    for name in ("git", "memobank"):
        project.write({name: f"#!/bin/sh\n: > {name}.ran\n", f"{name}.bat": f"@echo > {name}.ran\n"})
        (project.root / name).chmod(0o755)
    shutil.copy(shutil.which("memobank"), project.root / "git.exe")  # any program that is not git

    path = os.pathsep.join([".", "", os.environ["PATH"]])
    project.call([sys.executable, "-P", "-m", "memobank", *command], env={"PATH": path})
    assert what_ran(project) == []
