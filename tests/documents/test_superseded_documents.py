"""A document that an active one supersedes stops governing."""

import pytest
from hook_support import context
from support import doc, ids

OLD = doc("old", ["src/**", "lib/**"], "## Restrictions\n- NEVER round.")


def successor(id="new", supersedes="spec:old", **header):
    return doc(id, ["src/**"], f"## Restrictions\n- NEVER {id}.", supersedes=f"[{supersedes}]", **header)


def governing(project):
    return sorted(ids(project.bank.resolve_path("src/a.py")))


@pytest.fixture
def project(make):
    return make(OLD | successor() | {"src/a.py": "", "lib/b.py": ""})


def test_it_does_not_govern(project):
    assert governing(project) == ["new"]
    assert ids(project.json("context", "--path", "src/a.py"), "sections") == ["new"]


def test_it_is_still_listed(project):
    assert "old" in ids(project.json("list"))


def test_a_question_or_a_tag_does_not_bring_it(make):
    project = make(doc("old", [], "## Restrictions\n- NEVER round.", tags="[money]") | successor())
    assert "NEVER round" not in project.out("context", "round", "--tag", "money")


def test_the_hook_sees_at_once_that_it_is_superseded_and_that_it_is_back(make):
    project = make(OLD)
    assert context(project, path="lib/b.py", session_id="1")
    project.write(successor())
    assert not context(project, path="lib/b.py", session_id="2")
    project.write({"docs/specs/new.md": None})
    assert context(project, path="lib/b.py", session_id="3")


def test_it_covers_nothing(make):
    project = make(OLD | {"src/a.py": "", "lib/b.py": ""})
    assert "lib" not in project.out("coverage")
    project.write(successor())
    assert "lib" in project.out("coverage")


def test_it_does_not_drift(make):
    project = make(OLD | {"src/a.py": "", "lib/b.py": ""})
    project.commit({"lib/b.py": "B = 1\n"})
    assert project.states() == {"old": "stale"}
    project.commit(successor())
    assert "old" not in project.states()


def test_validate_warns_once_until_its_status_says_so(project):
    assert project.problems().count(("warning", "superseded")) == 1
    project.write(doc("old", ["src/**"], status="superseded"))
    assert ("warning", "superseded") not in project.problems()


def test_a_draft_supersedes_nothing(make):
    assert governing(make(OLD | successor(status="draft"))) == ["new", "old"]


def test_only_the_last_of_a_chain_governs(make):
    assert governing(make(OLD | successor() | successor("newest", "new"))) == ["newest"]


def test_documents_in_a_circle_all_govern(make):
    circles = successor("a", "b") | successor("b", "c") | successor("c", "a") | successor("self", "self")
    assert governing(make(circles)) == ["a", "b", "c", "self"]
