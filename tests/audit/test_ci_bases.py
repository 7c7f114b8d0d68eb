"""The base that a pull request, a merge queue and a merge request are compared with."""

import os
import re
import shutil
import sys

import pytest
import yaml
from support import ROOT, doc, posix_only

RULE = "- NEVER use a float.\n  ```yaml check\n  {id: no-float, forbid_regex: float, bad: float}\n  ```\n"


@pytest.fixture
def project(make):
    """HEAD merges `work` into a `main` that has moved on from `start`. Each of them adds a violation."""
    project = make(doc("pay", ["src/**"], f"## Restrictions\n{RULE}") | {"src/old.py": "float"})
    project.git("tag start")
    project.git("switch -qc work")
    project.commit({"src/mine.py": "float"})
    project.git("switch -q main")
    project.commit({"src/theirs.py": "float"})
    project.git("switch -q --detach")
    project.git("merge -q --no-ff work")
    return project


def commit(project, name):
    return project.git(f"rev-parse {name}").strip()


def blamed_by_action(project, home, context):
    """Run the action's script with this memobank in place of a new install."""
    programs = home / "memobank/bin"
    programs.mkdir(parents=True, exist_ok=True)
    for name, script in {"python": "", "memobank": f'exec "{sys.executable}" -P -m memobank "$@"'}.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)

    step = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))["runs"]["steps"][-1]
    env = {}
    for name, expression in step["env"].items():
        values = [context[key] for key in re.findall(r"[\w.-]+", expression) if key in context]
        env[name] = commit(project, values[0]) if values else ""
    env |= {"PYTHON": shutil.which("true"), "RUNNER_TEMP": str(home), "GITHUB_STEP_SUMMARY": os.devnull}
    done = project.call(["bash", "-eo", "pipefail", "-c", step["run"]], env=env)
    return sorted(re.findall(r"::error file=src/(\w+)", done.stdout))


@posix_only
def test_the_action_on_a_pull_request_whose_base_has_moved(project, home):
    event = {"github.event.pull_request.base.sha": "start", "github.event.pull_request.head.sha": "work"}
    assert blamed_by_action(project, home, event) == ["mine"]
    assert blamed_by_action(project, home, event | {"inputs.base": "start"}) == ["mine", "theirs"]
    project.git("switch -q work")
    assert blamed_by_action(project, home, event) == ["mine"]


@posix_only
def test_the_action_in_a_merge_queue_and_on_a_push(project, home):
    assert blamed_by_action(project, home, {"github.event.merge_group.base_sha": "main"}) == ["mine"]
    assert blamed_by_action(project, home, {}) == ["mine", "old", "theirs"]


def test_a_gitlab_merge_request(project, home, monkeypatch):
    def blamed(*more):
        return sorted(row["path"] for row in project.json("check", "--mode", "ci", *more)["violations"])

    monkeypatch.setenv("CI_PROJECT_DIR", str(project.root))
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", commit(project, "start"))
    monkeypatch.setenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", commit(project, "main"))
    project.git("branch -qD main")
    assert blamed() == ["src/mine.py"]
    assert blamed("--base", "start") == ["src/mine.py", "src/theirs.py"]

    project.git("switch -q work")
    monkeypatch.setenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "")
    assert blamed() == ["src/mine.py"]

    monkeypatch.setenv("CI_PROJECT_DIR", str(home))
    assert "pass --base" in project.run("check", "--mode", "ci", code=2).stderr
