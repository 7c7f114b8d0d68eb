"""A team that has rule files and no spec is not scolded for that."""

import pytest
from support import doc

NO_SPEC = "no active spec"


@pytest.fixture
def project(make):
    project = make({"AGENTS.md": "- Never guess.\n", "src/a.py": ""})
    project.run("init", "--no-hook")
    project.commit()
    return project


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_check_says_so_in_one_line(project, format):
    said = project.out("check", "--format", format)
    assert said.count(NO_SPEC) == 1
    assert "src/a.py" not in said
    assert "covered by a spec" not in said


@pytest.mark.parametrize(
    ("command", "code"),
    [("coverage", 0), ("check --json", 0), ("check --strict", 1), ("check --fail-on uncovered", 1)],
)
def test_whoever_asks_for_the_files_gets_them(project, command, code):
    assert "src/a.py" in project.out(*command.split(), code=code)


def test_the_git_hook_is_silent(project):
    project.stage({"src/a.py": "A = 1\n"})
    assert project.out("check", "--mode", "staged") == ""


def test_a_draft_is_named_and_an_active_spec_brings_the_list_back(project):
    project.write(doc("pay", ["src/**"], status="draft"))
    assert "Finish the draft pay" in project.out("check")
    project.write(doc("pay", ["lib/**"]))
    assert "src/a.py" in project.out("check")


def test_the_loss_of_the_last_spec_is_still_told(project):
    project.commit(doc("pay", ["src/**"]))
    project.stage({"docs/specs/pay.md": None})
    assert "src/a.py (was under pay)" in project.out("check", "--mode", "staged", "--fail-on", "lost", code=1)


@pytest.mark.parametrize("command", ["resolve", "context --path"])
def test_a_file_under_always_on_rules_is_not_called_undocumented(project, command):
    assert "Only always-on rules govern" in project.out(*command.split(), "src/a.py")


@pytest.mark.parametrize("format", ["github", "gitlab", "sarif"])
def test_ci_annotates_uncovered_files_only_on_request(project, format):
    assert "src/a.py" not in project.out("check", "--format", format)
    assert "src/a.py" in project.out("check", "--format", format, "--fail-on", "uncovered", code=1)
