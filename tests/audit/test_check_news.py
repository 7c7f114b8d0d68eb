"""Touched documents, and the git hook's three levels of news."""

import pytest
from drift_support import review
from support import doc

CODE = """\
def refund(paid, amount):
    assert amount <= paid
    return amount


def round_down(cents):
    return cents


def fee():
    return 1


def total(lines):
    return sum(lines)
"""
BODY = """\
## Contract
`round_down` rounds. `total` adds. Nothing calls `legacy_rate`.

## Restrictions
- `refund` MUST NOT pay more than was paid.
- NEVER call `datetime.now()`.
"""
HOOK = ("check", "--mode", "staged")


@pytest.fixture
def project(make):
    project = make({**doc("pay", ["src/**"], BODY), "src/a.py": CODE, "lib/a.py": "", "lib/b.py": ""})
    review(project, "pay")
    project.commit()
    return project


def touched(project, *args):
    return [(row["name"], row["path"]) for row in project.findings(*args)["pay"]["touched"]]


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("return 1", "return 2", []),
        ("amount <= paid", "amount >= paid", ["refund"]),
        ("return cents", "return cents + 1", []),  # the text only describes it
        ("round_down(cents)", "round_down(cents, step)", ["round_down"]),
        ("sum(lines)", "max(lines)", []),  # outside the Restrictions, a plain word is not a name
        ("return 1", "return datetime.now()", ["datetime.now"]),
        ("return 1", "return round_down(legacy_rate)", []),  # a use counts only for a Restriction
        ("return 1", "return 2  # refund", []),
    ],
)
def test_what_touches_a_document(project, old, new, names):
    project.stage({"src/a.py": CODE.replace(old, new)})
    assert touched(project, "--mode", "staged") == touched(project) == [(name, "src/a.py") for name in names]


def test_a_declaration_that_only_moves_to_another_file_is_not_touched(project):
    first, _, rest = CODE.partition("\n\n\n")
    project.stage({"src/a.py": rest, "src/b.py": first + "\n"})
    assert touched(project) == []


def test_an_anchor_is_touched(make):
    project = make({**doc("pay", ["src/a.py#fee"]), "src/a.py": CODE})
    project.write({"src/a.py": CODE.replace("return 1", "return 2")})
    assert project.findings()["pay"]["touched"] == [{"line": 7, "name": "fee", "path": "src/a.py"}]


def test_a_harmless_change_gets_one_calm_line_and_a_later_one_the_rule_beside_the_code(project):
    harmless = CODE.replace("return 1", "return 2")
    project.stage({"src/a.py": harmless})
    (line,) = project.out(*HOOK, "--fail-on", "touched").splitlines()
    assert line.endswith("memobank review pay --diff")
    project.commit()

    project.stage({"src/a.py": harmless.replace("    assert amount <= paid\n", "")})
    said = project.out(*HOOK, "--fail-on", "broken,touched", code=1)
    assert "> `refund` MUST NOT pay more than was paid.\n      src/a.py:2: - assert amount <= paid\n" in said
    project.commit()

    project.stage({"src/b.py": "B = 1\n"})
    assert touched(project, "--mode", "staged") == []
    assert project.out(*HOOK) == ""
    assert "pay" in project.out(*HOOK, "--fail-on", "stale", code=1)


def test_coverage_speaks_for_one_commit_a_day(project, home):
    project.stage({"lib/a.py": "A = 1\n"})
    for _ in range(2):
        assert "one commit a day" in project.out(*HOOK)
    project.commit()

    project.stage({"lib/b.py": "B = 1\n"})
    assert project.out(*HOOK) == ""
    for command in (
        (*HOOK, "--verbose"),
        ("coverage", "--mode", "staged"),
        (*HOOK, "--fail-on", "uncovered"),
    ):
        assert "lib/b.py" in project.out(*command, code=None)

    (record,) = (home / "cache/reminders").iterdir()
    record.write_text("2000-01-01 abc")
    assert "lib/b.py" in project.out(*HOOK)


def test_a_file_that_loses_its_spec_is_always_news(project):
    project.stage({"lib/a.py": "A = 1\n"})
    project.out(*HOOK)
    project.commit()
    project.stage({"src/a.py": None, "lib/pay.py": CODE, "src/b.py": ""})
    assert "lib/pay.py (was under pay)" in project.out(*HOOK)


def test_a_misspelt_kind_is_an_error(project):
    assert "did you mean 'touched'?" in project.error("check", "--fail-on", "stale,tuoched")


def test_the_code_beside_a_rule_is_never_a_comment_or_a_blank_line(project):
    project.stage({"src/a.py": CODE.replace("    assert amount <= paid", "\n    # Why.\n    assert amount")})
    assert "src/a.py:4: - assert amount <= paid\n      src/a.py:4: + assert amount\n" in project.out(*HOOK)


def test_a_name_in_a_new_comment_touches_nothing(project):
    project.stage({"src/a.py": CODE.replace("    return 1", "    # Not datetime.now().\n    return 2")})
    assert touched(project) == []


def test_the_hook_leaves_out_names_that_are_only_used(project):
    project.stage({"src/a.py": CODE.replace("return amount", "return round_down(amount)")})
    assert "round_down`" not in project.out(*HOOK)
    assert "round_down`" in project.out(*HOOK, "--verbose")


def test_a_long_rule_is_cut_around_the_name(make):
    rule = "Refunds MUST be bounded. " + "There are reasons for that. " * 20 + "So `refund` has a guard."
    project = make({**doc("pay", ["src/**"], f"## Restrictions\n- {rule}\n"), "src/a.py": CODE})
    project.stage({"src/a.py": CODE.replace("<=", ">=")})
    (quoted,) = [line for line in project.out(*HOOK).splitlines() if line.startswith("    > ")]
    assert quoted.startswith("    > Refunds MUST be bounded.")
    assert quoted.endswith(" ... So `refund` has a guard.")
