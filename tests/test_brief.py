import pytest
from support import ROOT, doc, ids


@pytest.fixture
def project(make):
    code = "def refund(): pass\n\n\ndef _hidden(): pass\n"
    project = make(
        doc("old", ["pay/b.ts"]) | {"pay/a.py": code, "pay/b.ts": "export class Card {}\n", "x.py": ""}
    )
    for n, subject in enumerate(
        ["Fix: date formatting in UTC", "Add a bug prefix", "Fix a typo", 'Revert "Add a prefix"']
    ):
        project.commit({"pay/a.py": f"{code}_n = {n}\n", "tests/test_pay.py": str(n)}, n - 9, message=subject)
    project.commit({"x.py": "X = 1\n"}, message="Fix something else")
    return project


def test_the_evidence(project):
    brief = project.json("brief", "pay/**")
    assert brief["files"] == [{"path": "pay/a.py", "edits": 5}, {"path": "pay/b.ts", "edits": 1}]
    assert [(found["name"], found["line"]) for found in brief["declarations"]] == [("refund", 1), ("Card", 1)]
    assert [fix["subject"] for fix in brief["fixes"]] == [
        'Revert "Add a prefix"',
        "Fix: date formatting in UTC",
    ]
    assert brief["changed_with"] == [{"path": "tests/test_pay.py", "commits": 4}]
    assert (ids(brief, "documents"), brief["recent_commits"], brief["touching"]) == (["old"], 6, 5)
    assert project.json("brief", "*", cwd="pay") == brief


def test_the_text_keeps_to_its_budget_and_shows_every_list(project):
    project.commit({f"pay/module_{n}.py": f"def name_{n}(): pass\n" for n in range(200)})
    text = project.out("brief", "pay", "--budget", "300")
    assert len(text) <= 1200
    assert text.count("\n## ") == 5


def test_a_glob_that_matches_nothing(project):
    assert "no file matches nope/**" in project.error("brief", "nope/**")


def test_the_skill_is_short():
    assert len((ROOT / "templates/SKILL.md").read_text().splitlines()) < 100
