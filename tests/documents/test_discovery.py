"""A warm cache finds the same rule files as an empty one."""

import pytest
from support import doc, ids, posix_only, registry

from memobank.base import stamps

RULE = "src/deep/AGENTS.md"
CODE = "src/deep/a.py"


@pytest.fixture(autouse=True)
def no_file_is_recent(monkeypatch):
    """A recent file gets another stamp when it grows old, which could renew the survey by chance."""
    monkeypatch.setattr(stamps, "CLOCK_TICK_NS", 0)


def governing(project, path=CODE):
    return ids(project.bank.resolve_path(path))


@pytest.fixture
def untracked(make):
    """A project whose cache has seen one untracked rule file."""
    project = make({CODE: ""})
    project.write({RULE: "Rule."})
    assert governing(project) == [RULE]
    return project


@pytest.fixture
def ignored(make):
    """A project whose cache has seen one ignored rule file."""
    project = make({CODE: "", ".gitignore": "AGENTS.md", RULE: "Rule."})
    assert governing(project) == []
    return project


def test_an_ignored_file_that_is_added_by_force(ignored):
    ignored.git("add -f", RULE)
    assert governing(ignored) == [RULE]


def test_an_ignored_file_that_is_marked_to_be_added(ignored):
    ignored.git("add -f --intent-to-add", RULE)
    assert governing(ignored) == [RULE]


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_ignored_file_that_is_no_longer_tracked(ignored, is_committed):
    ignored.git("add -f", RULE)
    if is_committed:
        ignored.commit()
    assert governing(ignored) == [RULE]

    ignored.git("rm --cached", RULE)
    assert governing(ignored) == []


def test_a_file_that_is_no_longer_ignored(ignored):
    ignored.write({".gitignore": ""})
    assert governing(ignored) == [RULE]


@pytest.mark.parametrize("ignore_file", [".gitignore", "src/.gitignore", ".git/info/exclude"])
def test_a_file_that_becomes_ignored(untracked, ignore_file):
    untracked.write({ignore_file: "AGENTS.md"})
    assert governing(untracked) == []


def test_a_file_that_left_the_index_and_then_becomes_ignored(make):
    project = make({CODE: "", RULE: "Rule."})
    project.git("rm --cached", RULE)
    assert governing(project) == [RULE]

    project.write({"src/.gitignore": "AGENTS.md"})
    assert governing(project) == []


def test_the_users_own_ignore_file(untracked, home):
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("AGENTS.md")
    assert governing(untracked) == []


def test_an_ignore_file_that_the_configuration_names(untracked, home):
    untracked.git("config --global core.excludesFile ~/ignored")
    assert governing(untracked) == [RULE]

    (home / "ignored").write_text("AGENTS.md")
    assert governing(untracked) == []


def test_a_folder_that_becomes_a_repository(untracked):
    untracked.write({"tool/AGENTS.md": "Rule."})
    assert governing(untracked, "tool/a.py") == ["tool/AGENTS.md"]

    untracked.git("init -q tool")
    assert governing(untracked, "tool/a.py") == []


def test_a_folder_in_docs_that_is_no_longer_ignored(make):
    page = "---\napplies_to: src\n---\n"
    project = make({"docs/.gitignore": "built", "docs/built/page.md": page})
    assert governing(project) == []

    project.write({"docs/.gitignore": ""})
    assert governing(project) == ["page"]


def test_a_branch_switch_that_brings_a_rule_file_far_from_the_path(make):
    distant = "tools/.cursor/rules/a.mdc"
    project = make({CODE: ""})
    project.git("switch -q -c other")
    project.commit({distant: "---\nglobs: ../src/**\n---\n"})
    project.git("switch -q main")
    assert governing(project) == []

    project.git("switch -q other")
    assert governing(project) == [distant]


def test_a_new_adopted_page_far_from_the_path(make):
    project = make(registry(documents=[{"files": "**/RULES.md", "applies_to": ["src/**"]}]))
    assert governing(project) == []

    project.write({"team/RULES.md": "Rule."})
    assert governing(project) == ["team/RULES.md"]


@posix_only
def test_a_new_symlink_to_a_file_that_has_not_changed(untracked):
    (untracked.root / "AGENTS.md").symlink_to(RULE)
    assert governing(untracked, "lib/b.py") == [RULE]


def test_a_changed_registry(make):
    project = make(registry("before=.") | doc("pay", []))
    project.bank.get("pay")

    project.write(registry("after=."))
    assert project.bank.get("pay")["corpus"] == "after"


def test_a_staged_document_is_read_from_the_index(make):
    project = make({CODE: ""})
    project.stage({"docs/specs/pay.md": "---\nid: pay\n"})
    project.write({"docs/specs/pay.md": None})
    report = project.run("check", "--mode", "staged", code=None)
    assert "never closed" in report.stdout + report.stderr


def git_commands_of_one_call(project, monkeypatch):
    trace = project.root.parent / "trace"
    monkeypatch.setenv("GIT_TRACE", str(trace))
    # Unlike `resolve`, this asks for no verdicts, so only discovery can run git.
    project.bank.search_archive("anything")
    return trace.read_text() if trace.exists() else ""


def test_a_warm_call_runs_no_git(untracked, monkeypatch):
    untracked.write({CODE: "A = 1\n"})
    assert git_commands_of_one_call(untracked, monkeypatch) == ""


def test_staging_code_does_not_cost_a_git_status(make, monkeypatch):
    project = make({CODE: "", RULE: "Rule."})
    governing(project)
    project.stage({CODE: "A = 1\n"})
    assert " status " not in git_commands_of_one_call(project, monkeypatch)
