"""The state that an answer gives beside a document."""

import pytest
from drift_support import EDIT, SOURCES, auth, empty_cache, freshness, review
from support import ids


@pytest.fixture
def project(make):
    return make(auth() | SOURCES)


def test_an_uncommitted_edit_does_not_count(project):
    project.write(EDIT)
    assert freshness(project) == "fresh"


def test_a_committed_edit_counts(project):
    project.write(EDIT)
    freshness(project)
    project.commit(on=-5)
    assert freshness(project) == "stale"


@pytest.mark.parametrize(
    "uncommitted",
    [{}, {"src/auth/b.py": "B = 2\n"}, {"src/auth/b.py": None}, {"src/auth/new.py": "N = 1\n"}],
    ids=["nothing", "an edit", "a deletion", "a new file"],
)
def test_a_review_shows_at_once(project, uncommitted):
    project.commit(EDIT, on=-5)
    assert freshness(project) == "stale"
    project.write(uncommitted)
    review(project, "auth")
    assert freshness(project) == "fresh"


def test_an_uncommitted_edit_does_not_hide_a_commit_since_the_review(project):
    review(project, "auth")
    project.commit(EDIT)
    project.write({"src/auth/a.py": "A = 3\n"})
    assert freshness(project) == "stale"


def test_an_empty_diff_base_finds_a_new_rule_file_beside_a_changed_file(project):
    """An empty base means the default branch. It must look as far as any other base does."""
    project.bank.resolve_path("src/c.py")
    project.write({"lib/AGENTS.md": "NEVER shout.", "lib/x.py": ""})

    reply = project.json("context", "--diff", "")
    assert ids(reply, "sections") == ["lib/AGENTS.md"]
    with empty_cache():
        assert project.json("context", "--diff", "") == reply
