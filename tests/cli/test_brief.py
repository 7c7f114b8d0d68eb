"""`memobank brief`"""

import pytest
from support import ROOT, doc, ids

from memobank.audit.brief import brief_lines
from memobank.base.text import count_tokens

CODE = "def refund(): pass\n\n\ndef _hidden(): pass\n"
SUBJECTS = ["Fix: date formatting in UTC", "Add a bug prefix", "Fix a typo", 'Revert "Add a prefix"']


@pytest.fixture
def project(make):
    code = {"pay/a.py": CODE, "pay/b.ts": "export class Card {}\n", "x.py": ""}
    project = make(doc("old", ["pay/b.ts"]) | code)
    for number, subject in enumerate(SUBJECTS):
        files = {"pay/a.py": f"{CODE}_n = {number}\n", "tests/test_pay.py": str(number)}
        project.commit(files, on=number - 9, message=subject)
    project.commit({"x.py": "X = 1\n"}, message="Fix something else")
    return project


@pytest.fixture
def brief(project):
    return project.json("brief", "pay/**")


def test_files_come_most_edited_first(brief):
    assert brief["files"] == [{"path": "pay/a.py", "edits": 5}, {"path": "pay/b.ts", "edits": 1}]


def test_only_public_declarations_are_listed(brief):
    declarations = [(declared["name"], declared["line"]) for declared in brief["declarations"]]
    assert declarations == [("refund", 1), ("Card", 1)]


def test_only_real_fixes_and_reverts_are_listed(brief):
    subjects = [fix["subject"] for fix in brief["fixes"]]
    assert subjects == ['Revert "Add a prefix"', "Fix: date formatting in UTC"]


def test_files_that_change_with_the_code_are_listed(brief):
    assert brief["changed_with"] == [{"path": "tests/test_pay.py", "commits": 4}]


def test_documents_that_already_govern_the_code_are_listed(brief):
    assert ids(brief, "documents") == ["old"]


def test_recent_commits_are_counted(brief):
    assert brief["recent_commits"] == 6
    assert brief["touching"] == 5


def test_a_glob_starts_at_the_working_directory(project, brief):
    assert project.json("brief", "*", cwd="pay") == brief


def test_a_glob_may_be_absolute(project, brief):
    assert project.json("brief", f"{project.root.as_posix()}/pay/**") == brief


def test_the_text_keeps_to_its_budget_and_shows_every_list(project):
    project.commit({f"pay/module_{number}.py": f"def name_{number}(): pass\n" for number in range(200)})
    text = project.out("brief", "pay", "--budget", "300")
    assert len(text) <= 1200
    assert text.count("\n## ") == 5


def test_a_glob_that_matches_nothing(project):
    assert "no file matches nope/**" in project.error("brief", "nope/**")


def test_the_skill_is_short():
    lines = (ROOT / "skills/memobank/SKILL.md").read_text("utf-8").splitlines()
    assert len(lines) < 100


def made_up_brief(**values):
    return {
        "files": [{"path": f"file{number}.py", "edits": 1} for number in range(100)],
        "declarations": [],
        "fixes": [{"commit": "abc", "subject": "Fix it"}],
        "changed_with": [],
        "documents": [],
        "recent_commits": 100,
        "touching": 1,
        "notes": [],
        **values,
    }


def test_a_long_list_leaves_room_for_a_later_one():
    lines = brief_lines(made_up_brief(), ["src"], budget=100)
    assert "- abc Fix it" in lines
    assert count_tokens("\n".join(lines)) <= 100


def test_a_cut_list_counts_what_it_leaves_out():
    lines = brief_lines(made_up_brief(), ["src"], budget=100)
    shown = [line for line in lines if line.startswith("- file")]
    assert f"- ... and {100 - len(shown)} more" in lines


def test_a_budget_that_is_too_small_for_the_headings():
    assert brief_lines(made_up_brief(), ["src"], budget=20)[-1] == "The rest does not fit; raise --budget."


def test_members_come_after_all_top_level_names():
    declarations = [
        {"name": "Card", "path": "a.py", "line": 1},
        {"name": "Card.charge", "path": "a.py", "line": 2},
        {"name": "refund", "path": "b.py", "line": 1},
    ]
    lines = brief_lines(made_up_brief(declarations=declarations, fixes=[]), ["src"], budget=4000)
    assert lines[-3:] == ["- a.py: `Card`:1", "- b.py: `refund`:1", "- a.py: `Card.charge`:2"]


@pytest.mark.parametrize(
    ("touching", "commits", "warns"), [(31, 100, True), (30, 100, False), (5, 5, False), (7, 7, True)]
)
def test_code_that_many_commits_touch_gets_a_warning(touching, commits, warns):
    lines = brief_lines(made_up_brief(touching=touching, recent_commits=commits), ["src"], budget=4000)
    assert ("will often be stale" in "\n".join(lines)) == warns
