"""A commit or a branch that touches nothing but a lock."""

import pytest
from drift_support import BROKEN, EDIT, FRESH, LOCK, NEW_NAME, SOURCES, UNKNOWN, auth, changed, review, states

CONFLICT = "<<<<<<< ours\n=======\n>>>>>>> theirs\n"


@pytest.fixture
def project(make):
    """The last commit holds an edit and its review. Only the lock says so, since the date was kept."""
    project = make(auth(body="Call `check_token`.") | SOURCES)
    review(project, "auth", "--keep-date")
    project.commit(on=-20)
    project.write(EDIT)
    review(project, "auth", "--keep-date")
    project.commit(on=-10)
    return project


@pytest.fixture(params=["staged", "ci"])
def mode(request):
    return request.param


def propose(project, mode, files):
    """Make the files the change that this mode judges."""
    project.git("checkout -qb topic")
    project.stage(files)
    if mode == "ci":
        project.commit()


def earlier_lock(project):
    return project.git("show", f"HEAD~1:{LOCK}")


def test_going_back_to_an_earlier_lock_makes_the_spec_stale(project, mode):
    propose(project, mode, {LOCK: earlier_lock(project)})
    assert changed(project, mode) == ["src/auth/a.py"]


def test_deleting_the_lock_makes_the_spec_stale(project, mode):
    propose(project, mode, {LOCK: None})
    assert changed(project, mode) == ["src/auth/a.py"]


def test_a_lock_with_another_date_counts_as_deleted(project, mode):
    lock = project.read(LOCK).replace("last_reviewed 2", "last_reviewed 1")
    propose(project, mode, {LOCK: lock})
    assert changed(project, mode) == ["src/auth/a.py"]


@pytest.mark.parametrize("lock", [CONFLICT, "", "version 2\n", b"\xff"])
def test_corrupting_the_lock_makes_the_spec_unknown(project, mode, lock):
    propose(project, mode, {LOCK: lock})
    assert states(project, mode) == UNKNOWN


def test_deleting_the_lock_can_bring_back_a_lost_name(project, mode):
    project.write(auth(body="Call `verify`.") | NEW_NAME)
    review(project, "auth", "--keep-date")
    project.commit(auth(body="Call `check_token`."), on=-5)
    assert states(project) == FRESH

    propose(project, mode, {LOCK: None})
    assert states(project, mode) == BROKEN


def test_a_new_review_alone_is_fine(project, mode):
    project.commit({"src/auth/b.py": "B = 2\n"}, on=-5)
    review(project, "auth", "--keep-date")
    propose(project, mode, {})
    assert states(project, mode) == FRESH


def test_a_lock_is_not_blamed_for_what_was_stale_before(project, mode):
    lock = earlier_lock(project)
    project.commit({"src/auth/b.py": "B = 2\n"}, on=-5)
    propose(project, mode, {LOCK: lock})
    assert changed(project, mode) == ["src/auth/a.py"]


def test_the_lock_of_a_rule_file_is_judged_too(make, mode):
    project = make(SOURCES | {"src/AGENTS.md": "Be brief."})
    review(project, "src/AGENTS.md")
    project.commit()
    propose(project, mode, {".memobank/reviews/src%2FAGENTS.md.lock": CONFLICT})
    assert states(project, mode) == {"src/AGENTS.md": "unknown"}


@pytest.mark.parametrize(
    ("lock", "words"), [(None, "memobank review auth"), (CONFLICT, "merge conflict markers")]
)
def test_the_hook_speaks_of_it(project, lock, words):
    project.stage({LOCK: lock})
    assert words in project.out("check", "--mode", "staged")
    project.run("check", "--mode", "staged", "--strict", code=1)
