"""What the modes of `check` judge, and what the git hook says."""

import pytest
from drift_support import EDIT, FRESH, NEW_SIGNATURE, SOURCES, SPEC, STALE, auth, changed, review, states
from support import doc


@pytest.fixture
def project(make):
    return make(auth(body="Call `check_token`.") | SOURCES)


def hook_text(project):
    return project.out("check", "--mode", "staged")


def uncovered(project, mode):
    return project.bank.coverage(mode=mode)["uncovered"]


def test_staged_mode_ignores_an_edit_that_is_not_staged(project):
    project.write(EDIT)
    assert states(project, "staged") == FRESH


def test_staged_mode_reads_the_code_and_the_specs_from_the_index(project):
    project.stage(EDIT | {"new.py": ""})
    project.write(SOURCES | {SPEC: None})
    assert changed(project, "staged") == ["src/auth/a.py"]
    assert uncovered(project, "staged") == ["new.py"]


def test_staged_mode_ignores_a_file_that_is_only_meant_to_be_added(project):
    project.write({"src/auth/new.py": "N = 1\n"})
    project.git("add --intent-to-add src/auth/new.py")
    assert states(project, "staged") == FRESH


def test_a_merge_is_not_blamed_for_what_it_takes_from_a_parent(project):
    project.git("checkout -qb side")
    project.commit(EDIT)
    project.git("checkout -q main")
    project.git("merge -q --no-ff --no-commit side")
    project.stage({"src/auth/b.py": "B = 2\n"})
    assert changed(project, "staged") == ["src/auth/b.py"]


def test_a_change_answers_for_the_handles_that_it_leaves_dangling(project):
    project.commit(doc("other", [], related="spec:auth") | doc("faulty", [], title=None))
    project.stage({SPEC: None})
    (problem,) = project.bank.check(mode="staged")["problems"]
    assert problem["code"] == "dangling-handle"


def test_the_hook_is_silent_about_a_harmless_commit(project):
    project.stage({"README.md": ""})
    assert hook_text(project) == ""


def test_the_hook_names_a_spec_that_turns_stale(project):
    project.stage(EDIT)
    assert "memobank review auth" in hook_text(project)


@pytest.fixture
def already_stale(project):
    project.commit({"src/auth/b.py": "B = 2\n"})
    project.stage({"src/auth/b.py": "B = 3\n"})
    return project


def test_the_hook_does_not_repeat_that_a_spec_is_stale(already_stale):
    assert hook_text(already_stale) == ""


def test_a_strict_hook_does_repeat_it(already_stale):
    assert "auth" in already_stale.out("check", "--mode", "staged", "--strict", code=1)


def test_the_hook_names_a_stale_spec_when_a_cited_signature_changes(already_stale):
    already_stale.stage(NEW_SIGNATURE)
    assert "signature changed" in hook_text(already_stale)


def test_the_hook_is_silent_about_a_spec_that_the_commit_reviews(already_stale):
    already_stale.write(NEW_SIGNATURE)
    review(already_stale, "auth")
    already_stale.stage({})
    assert hook_text(already_stale) == ""


def test_the_hook_names_a_spec_whose_code_changes_again_after_the_review_in_this_commit(already_stale):
    review(already_stale, "auth")
    already_stale.stage({"src/auth/b.py": "B = 4\n"})
    assert "memobank review auth" in hook_text(already_stale)


def test_the_hook_lists_three_uncovered_files_at_most(project):
    project.stage({f"lib/{number}.py": "" for number in range(5)})
    assert hook_text(project).count("  - ") == 3


@pytest.fixture
def on_branch(project):
    """The branch `topic` adds a file, and `main` has since made the spec stale."""
    project.git("checkout -qb topic")
    project.commit({"new.py": ""})
    project.git("checkout -q main")
    project.commit(EDIT)
    project.git("checkout -q topic")
    return project


def test_ci_mode_judges_only_the_commits_of_the_branch(on_branch):
    on_branch.write({"uncommitted.py": ""})
    assert uncovered(on_branch, "ci") == ["new.py"]


def test_ci_mode_does_not_blame_the_branch_for_later_commits_of_the_base(on_branch):
    assert states(on_branch, "ci") == FRESH


def test_a_base_is_never_an_option_of_git(project):
    assert "'--output=x'" in project.error("drift", "--mode", "ci", "--base=--output=x")


def test_the_range_of_the_pre_commit_framework_replaces_the_default_base(on_branch, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD")
    assert uncovered(on_branch, "ci") == []


def set_range(monkeypatch, start, end):
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", start)
    monkeypatch.setenv("PRE_COMMIT_TO_REF", end)


def test_under_the_pre_commit_framework_the_hook_judges_its_range(project, monkeypatch):
    project.commit({"new.py": ""})
    set_range(monkeypatch, "HEAD~1", "HEAD")
    assert "new.py" in hook_text(project)


def test_the_range_may_end_on_another_branch(on_branch, monkeypatch):
    set_range(monkeypatch, "topic", "main")
    assert on_branch.states("--mode", "staged") == STALE
    assert uncovered(on_branch, "ci") == []


def test_the_range_may_end_before_head(project, monkeypatch):
    project.commit(EDIT)
    review(project, "auth")
    project.commit()
    set_range(monkeypatch, "HEAD~2", "HEAD~1")
    assert states(project, "ci") == STALE


def test_the_specs_are_those_at_the_end_of_the_range(project, monkeypatch):
    project.git("checkout -qb topic")
    project.commit(doc("lib", ["lib/**"]) | {"lib/x.py": "", "new.py": ""})
    project.git("checkout -q main")
    set_range(monkeypatch, "main", "topic")
    assert uncovered(project, "ci") == ["new.py"]


def test_a_range_that_ends_elsewhere_leaves_no_trace_in_the_cache(on_branch, monkeypatch):
    set_range(monkeypatch, "topic", "main")
    assert states(on_branch, "ci") == STALE
    assert states(on_branch, "all") == FRESH


def test_a_base_that_is_named_sets_the_range_aside(on_branch, monkeypatch):
    set_range(monkeypatch, "topic", "main")
    assert on_branch.bank.coverage(mode="ci", base="main")["uncovered"] == ["new.py"]


def test_an_unknown_end_of_the_range_is_an_error(project, monkeypatch):
    set_range(monkeypatch, "main", "nowhere")
    assert "'nowhere', which PRE_COMMIT_TO_REF names" in project.error("check", "--mode", "staged")
