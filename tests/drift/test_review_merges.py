"""Two branches review one spec, and are then merged."""

import pytest
from drift_support import review, states
from support import day, doc

SPEC = "docs/specs/pay.md"
LOCK = ".memobank/reviews/pay.lock"
RULE = "NEVER use floats for money."
CODE = "a = 1\n\n\n\n\n\nb = 1\n"


def review_on_branch(project, branch, on, files):
    project.git(f"checkout -q -b {branch} main")
    project.write(files)
    review(project, "pay")
    project.commit({name: project.read(name).replace(day(0), day(on)) for name in (SPEC, LOCK)})


@pytest.fixture(params=[("merge", "\n"), ("diff3", "\n"), ("merge", "\r\n")], ids=["plain", "diff3", "CRLF"])
def merged(make, request):
    style, line_end = request.param
    text = doc("pay", ["src/**"], f"## Restrictions\n- {RULE}\n")[SPEC].replace("\n", line_end)
    project = make({SPEC: text, "src/both.py": CODE, "src/one.py": "c = 1\n", "src/two.py": "d = 1\n"})
    review(project, "pay", "--keep-date")
    project.commit()
    first = {"src/both.py": CODE.replace("a = 1", "a = 2"), "src/one.py": "c = 2\n", "src/new.py": "e = 1\n"}
    review_on_branch(project, "one", -1, first)
    review_on_branch(project, "two", -2, {"src/both.py": CODE.replace("b = 1", "b = 2"), "src/two.py": None})
    project.git(f"-c merge.conflictStyle={style} merge one", code=1)
    assert "<<<<<<<" in project.read(SPEC)
    assert "<<<<<<<" in project.read(LOCK)
    return project


def test_the_spec_still_serves_its_rules_and_the_conflict_is_reported(merged):
    assert RULE in merged.out("context", "--path", "src/one.py")
    assert "two reviews conflict" in merged.out("validate", code=1)


def test_the_diff_shows_only_what_neither_side_has_reviewed(merged):
    shown = merged.out("review", "pay", "--diff")

    assert "-a = 1\n+a = 2\n" in shown
    assert [name for name in ("one.py", "two.py", "new.py") if name in shown] == []


@pytest.mark.parametrize(("flags", "on"), [((), 0), (("--keep-date",), -1)])
def test_a_review_resolves_both_conflicts_and_changes_nothing_else(merged, flags, on):
    review(merged, "pay", *flags)
    resolved = merged.read(SPEC)
    merged.commit()

    assert states(merged) == {}
    merged.git("checkout -q one")
    assert resolved == merged.read(SPEC).replace(day(-1), day(on))
