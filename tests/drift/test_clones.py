"""Drift where git holds less than everything, or is set up in another way."""

import pytest
from drift_support import (
    EDIT,
    FRESH,
    LOCK,
    NEW_NAME,
    SOURCES,
    STALE,
    UNKNOWN,
    auth,
    changed,
    empty_cache,
    freshness,
    review,
    states,
    states_with_any_cache,
)
from support import doc

UNUSUAL_SETTINGS = {
    "core.quotepath": "true",
    "diff.renames": "copies",
    "diff.relative": "true",
    "diff.external": "false",
    "log.showSignature": "true",
    "color.ui": "always",
    "status.showUntrackedFiles": "no",
    "grep.lineNumber": "true",
}


@pytest.fixture
def project(make):
    return make(auth() | SOURCES)


def test_outside_git_the_check_says_what_to_do(make):
    assert "git init" in make(auth(), git=False).error("check")


def test_a_shallow_clone_that_hides_the_review_is_unknown(project):
    project.commit({"x.txt": ""}, on=-5)
    shallow = project.clone("--depth 1")
    assert states(shallow) == UNKNOWN
    assert "git fetch --unshallow" in shallow.out("drift")


def test_a_shallow_clone_that_starts_before_the_day_of_the_review_hides_nothing(project):
    project.commit(auth(reviewed=-5), on=-10)
    project.commit(EDIT, on=-2)
    assert states(project.clone("--depth 2")) == STALE


def test_a_shallow_clone_gets_its_verdict_once_the_history_is_fetched(project):
    project.commit(EDIT, on=-5)
    shallow = project.clone("--depth 1")
    states(shallow)
    shallow.git("fetch -q --unshallow")
    assert states(shallow) == STALE


def test_a_partial_clone_that_cannot_fetch_the_reviewed_version_is_stale(project):
    project.commit(EDIT, on=-5)
    project.git("config uploadpack.allowFilter true")
    partial = project.clone("--filter=blob:none")
    partial.git("remote set-url origin", partial.root / "gone")
    assert freshness(partial) == "stale"


def test_a_verdict_that_lacked_content_is_not_remembered(project):
    project.commit({"src/auth/b.py": "B = 1  # Why.\n"}, on=-5)
    project.git("config uploadpack.allowFilter true")
    partial = project.clone("--filter=blob:none")
    partial.git("remote set-url origin", partial.root / "gone")
    assert states(partial) == STALE

    partial.git("remote set-url origin", project.url)
    assert states(partial) == FRESH


def sparse_clone(project, *folders):
    clone = project.clone()
    clone.git("sparse-checkout set", *folders)
    return clone


def test_a_sparse_checkout_reads_the_specs_that_it_leaves_out(project):
    project.commit(EDIT, on=-5)
    assert freshness(sparse_clone(project, "src")) == "stale"


@pytest.fixture
def stale_by_lock(project):
    """The edit is committed together with the review, so only the lock shows that it came later."""
    review(project, "auth")
    project.commit(EDIT)
    return project


@pytest.fixture
def fresh_by_lock(project):
    """The date stays as it was, so only the lock shows that the edit was reviewed."""
    project.write(EDIT)
    review(project, "auth", "--keep-date")
    project.commit()
    return project


@pytest.mark.parametrize("folders", [["src", "docs"], ["src"], ["docs"]], ids="+".join)
class TestLocksOutsideASparseCheckout:
    def test_they_make_a_spec_stale(self, stale_by_lock, folders):
        assert states(sparse_clone(stale_by_lock, *folders)) == STALE

    def test_they_keep_a_spec_fresh(self, fresh_by_lock, folders):
        assert states(sparse_clone(fresh_by_lock, *folders)) == FRESH

    def test_they_decide_freshness(self, stale_by_lock, folders):
        assert freshness(sparse_clone(stale_by_lock, *folders)) == "stale"

    def test_a_review_shows_the_changes_since_them(self, stale_by_lock, folders):
        clone = sparse_clone(stale_by_lock, *folders)
        assert "+    return token != 'ok'" in clone.out("review", "auth", "--diff")

    def test_a_review_replaces_them_as_it_would_in_a_full_clone(self, stale_by_lock, folders):
        clone = sparse_clone(stale_by_lock, *folders)
        assert "2 files pinned, 1 changed" in clone.out("review", "auth")
        assert states(clone) == FRESH

        review(stale_by_lock, "auth")
        assert clone.read(LOCK) == stale_by_lock.read(LOCK)

    def test_they_count_while_they_are_only_staged(self, fresh_by_lock, folders):
        """A merge that is not committed yet also stages files that are not on disk."""
        clone = sparse_clone(fresh_by_lock, *folders)
        clone.git("reset -q --soft HEAD~1")
        assert states_with_any_cache(clone) == FRESH


def test_a_staged_edit_outside_a_sparse_checkout_is_not_a_deletion(project):
    project.commit({"src/auth/b.py": "B = 1  # Why.\n", "src/auth/new.py": ""}, on=-5)
    clone = sparse_clone(project, "docs")
    clone.git("reset -q --soft HEAD~1")
    assert changed(clone) == ["src/auth/new.py"]
    assert clone.bank.coverage()["source_files"] == 4


def test_a_lock_that_is_deleted_inside_a_sparse_checkout_is_gone(fresh_by_lock):
    clone = sparse_clone(fresh_by_lock, "src", "docs", ".memobank")
    clone.write({LOCK: None})
    assert states(clone) == STALE


def test_a_file_outside_a_sparse_checkout_does_not_pass_for_a_reviewed_deletion(project):
    review(project, "auth")
    project.commit({"src/auth/new.py": ""})
    assert freshness(sparse_clone(project, "docs", ".memobank")) == "stale"


def test_a_repository_with_sha256_ids(make):
    project = make(auth() | SOURCES, git=False)
    project.git("init -q --object-format=sha256")
    project.commit(on=-30)
    project.write({"src/auth/b.py": "B = 1  # Why.\n"})
    assert states(project) == FRESH
    project.write(EDIT)
    assert states(project) == STALE


def test_the_users_git_config_changes_no_answer(make):
    project = make(auth(body="See `src/c.py` and `check_token`.") | SOURCES)
    project.commit({"src/auth/ü.py": "", "src/c.py": None, "src/d.py": "C = 1\n"} | NEW_NAME, on=-5)
    expected = project.json("check")

    for key, value in UNUSUAL_SETTINGS.items():
        project.git("config", key, value)
    with empty_cache():
        assert project.json("check", cwd="src") == expected


def test_the_repository_of_a_hook_does_not_take_the_place_of_the_projects(project, make, monkeypatch):
    project.commit(EDIT, on=-5)
    other = make({"x.txt": ""})
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(other.root))
    assert changed(project) == ["src/auth/a.py"]


def count_git_processes(make, trace_file, specs):
    """Check a project in which every spec has a lost name, a lost path and an uncommitted edit."""
    first, second, uncommitted = {}, {}, {}
    for number in range(specs):
        folder = f"m{number}"
        first |= doc(f"s{number}", [f"{folder}/**"], f"`name_{number}` in `{folder}/gone.py`")
        first[f"{folder}/a.py"] = f"name_{number} = 1\n"
        first[f"{folder}/gone.py"] = f"name_{number} = 1\n"
        second[f"{folder}/a.py"] = "X = 1\n"
        second[f"{folder}/gone.py"] = None
        uncommitted[f"{folder}/a.py"] = "Y = 1\n"

    project = make(first)
    project.commit(second, on=-5)
    project.write(uncommitted)
    report = project.json("check", env={"GIT_TRACE": str(trace_file)})
    assert len(report["drift"]["findings"]) == specs
    return trace_file.read_text().count("built-in: git")


def test_git_processes_do_not_grow_with_the_work(make, tmp_path):
    few = count_git_processes(make, tmp_path / "few", specs=2)
    many = count_git_processes(make, tmp_path / "many", specs=12)
    assert many == few


def test_the_commit_of_the_last_check_may_be_pruned(project):
    project.commit(doc("gone", ["src/**"]))
    project.run("check", "--mode", "staged")
    project.git("reset -q --hard HEAD~1")
    project.git("reflog expire --expire=now --all")
    project.git("gc -q --prune=now")
    project.stage(EDIT)
    assert project.states("--mode", "staged") == STALE
