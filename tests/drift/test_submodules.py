"""Drift in and around submodules."""

import pytest
from drift_support import FRESH, SOURCES, STALE, UNKNOWN, auth, changed, findings, freshness, states
from support import Project, registry

LIBRARY = "src/auth/lib"
INNER_FILE = f"{LIBRARY}/x.py"


def add_library(project, make):
    library = make({"x.py": "X = 1\n"})
    project.git("submodule add -q", library.root, LIBRARY)


@pytest.fixture
def replaced_by_submodule(make):
    """The spec cites a file whose folder a staged change turns into a submodule."""
    project = make(auth(body=f"See `{INNER_FILE}`.") | SOURCES | {INNER_FILE: ""})
    project.git("rm -rq", LIBRARY)
    add_library(project, make)
    return project


@pytest.mark.parametrize("mode", ["all", "staged"])
def test_a_submodule_that_is_not_a_slice_gets_a_note(replaced_by_submodule, mode):
    (note,) = replaced_by_submodule.bank.drift(mode=mode)["notes"]
    assert f"submodule {LIBRARY}" in note


@pytest.mark.parametrize("mode", ["all", "staged"])
def test_a_cited_file_in_a_submodule_is_not_gone(replaced_by_submodule, mode):
    assert findings(replaced_by_submodule, mode)["auth"]["references"] == []


def test_a_commit_that_leaves_the_submodule_alone_gets_no_note(replaced_by_submodule):
    replaced_by_submodule.commit()
    assert replaced_by_submodule.bank.drift(mode="staged")["notes"] == []


@pytest.fixture
def with_submodule(make):
    project = make(auth(body="## Restrictions\n- NEVER guess.") | SOURCES)
    add_library(project, make)
    project.commit(on=-30)
    return project


@pytest.mark.parametrize("is_checked_out", [True, False])
def test_a_file_in_a_submodule_that_was_not_checked_is_not_fresh(with_submodule, is_checked_out):
    if not is_checked_out:
        with_submodule.git("submodule deinit -q --all")
    assert freshness(with_submodule, INNER_FILE) == "unknown"


def test_the_rules_for_a_file_in_a_submodule_are_not_fresh(with_submodule):
    (section,) = with_submodule.bank.compose_context(path=INNER_FILE)["sections"]
    assert section["freshness"] == "unknown"


def test_a_file_in_a_nested_repository_is_not_fresh(make):
    project = make(auth() | SOURCES)
    make({"x.py": ""}, name=f"{project.root.name}/{LIBRARY}")
    assert freshness(project, INNER_FILE) == "unknown"


def test_a_file_beside_the_submodule_is_fresh(with_submodule):
    assert freshness(with_submodule) == "fresh"


def test_a_spec_whose_glob_starts_in_the_submodule_is_unknown(with_submodule):
    with_submodule.write(auth(globs=[f"{LIBRARY}/**"]))
    assert states(with_submodule) == UNKNOWN


@pytest.fixture
def moved_pointer(with_submodule):
    """The submodule is a slice, and a branch moves it to a commit that edits a governed file."""
    with_submodule.commit(registry("top=.", f"lib={LIBRARY}"), on=-30)
    with_submodule.git("checkout -qb topic")
    Project(with_submodule.root / LIBRARY).commit({"x.py": "X = 2\n"}, on=-5)
    with_submodule.commit(on=-5)
    return with_submodule


def test_a_branch_answers_for_the_changes_in_a_slice_whose_pointer_it_moves(moved_pointer):
    assert changed(moved_pointer, "ci") == [INNER_FILE]


def test_a_branch_is_judged_by_its_pointer_when_the_submodule_lags_behind(moved_pointer):
    moved_pointer.git("checkout -q HEAD~1", cwd=LIBRARY)
    assert states(moved_pointer, "ci") == STALE
    assert states(moved_pointer, "all") == FRESH


def test_a_branch_is_judged_by_its_pointer_when_the_submodule_is_ahead(moved_pointer):
    Project(moved_pointer.root / LIBRARY).commit({"later.py": ""})
    assert changed(moved_pointer, "ci") == [INNER_FILE]


def test_a_pointer_to_a_commit_that_was_not_fetched_gets_a_note(moved_pointer):
    unknown_commit = "1" * 40
    moved_pointer.git("update-index --cacheinfo", f"160000,{unknown_commit},{LIBRARY}")
    moved_pointer.git("commit -qm move")
    (note,) = moved_pointer.bank.drift(mode="ci")["notes"]
    assert f"the changes inside the submodule {LIBRARY} were not checked" in note


def test_a_moved_pointer_of_a_submodule_that_is_not_a_slice_gets_a_note(moved_pointer):
    moved_pointer.commit(registry("top=."))
    (note,) = moved_pointer.bank.drift(mode="ci")["notes"]
    assert f"submodule {LIBRARY}" in note
