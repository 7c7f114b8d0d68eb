"""The report is not part of the project, and replaces nothing but a report."""

import pytest
from support import doc

RULES = """## Restrictions
- `charge_card` MUST NOT leave a FIXME.
  ```yaml check
  id: no-fixme
  forbid_regex: FIXME
  bad: FIXME
  ```
"""


@pytest.fixture
def project(make):
    return make(doc("all", ["**"], RULES) | {"pay.py": "def charge_card(): pass\n"})


@pytest.mark.parametrize("name", ["report.html", "out/specs.xhtml"])
def test_a_report_changes_no_finding_even_once_it_is_committed(project, name):
    before = project.json("check")
    project.run("report", "--out", name)
    assert project.json("check") == before
    project.git("add -A")
    project.run("check", "--mode", "staged", "--strict")
    project.commit()
    assert project.json("check") == before


def test_a_review_does_not_pin_an_untracked_report(project):
    project.run("report", "--out", "report.html")
    project.run("review", "all")
    (project.root / "report.html").unlink()
    assert project.states() == {}


def test_a_name_that_only_a_report_still_holds_is_broken(project):
    project.run("report", "--out", "report.html")
    project.commit({"pay.py": "def pay(): pass\n"})
    assert project.states() == {"all": "broken"}


@pytest.mark.parametrize("name", ["docs/specs/all.md", "pay.py", "index.html", "docs"])
def test_another_file_is_never_overwritten(project, name):
    project.write({"index.html": "<!doctype html><title>Shop</title>"})
    before = project.files()
    assert f"{name} is not a memobank report" in project.error("report", "--out", name)
    assert project.files() == before


@pytest.mark.parametrize(
    "earlier", ["", '<!doctype html>\n<p class="quiet">Written by memobank on 2026-06-27.</p>']
)
def test_an_empty_file_or_an_earlier_report_is_replaced(project, earlier):
    project.write({"report.html": earlier})
    for _ in range(2):
        project.run("report", "--out", "report.html")
    assert "charge_card" in project.read("report.html")
