"""`review --diff` puts the touched rules and their hunks first."""

import pytest
from drift_support import review
from support import doc

RULE = "`refund` MUST NOT pay more than was paid."
REFUND = "def refund(paid, amount):\n    assert amount <= paid\n    return amount\n"


def code(rate, refund):
    return "".join(f"RATE_{number} = {rate}\n" for number in range(400)) + refund


def first_part_of_diff(make, new_code):
    project = make({**doc("pay", ["src/**"], f"## Restrictions\n- {RULE}\n"), "src/a.py": code(1, REFUND)})
    review(project, "pay")
    project.commit()
    project.write({"src/a.py": new_code})
    return project.run("review", "pay", "--diff").stdout.partition("## Restrictions")[0]


@pytest.mark.parametrize(
    ("refund", "changed_line"),
    [
        (REFUND.replace("<=", ">="), "+    assert amount >= paid"),
        (REFUND.replace("    assert amount <= paid\n", ""), "-    assert amount <= paid"),
        ("", "-def refund(paid, amount):"),
    ],
)
def test_the_rule_stands_beside_its_hunk_below_many_other_edits(make, refund, changed_line):
    shown = first_part_of_diff(make, code(2, refund))

    assert shown.index(RULE) < shown.index(changed_line)
    assert "lines cut" in shown


def test_a_short_hunk_is_shown_whole(make):
    shown = first_part_of_diff(make, code(1, REFUND.replace("<=", "<")))

    assert "-    assert amount <= paid\n+    assert amount < paid\n" in shown
    assert "cut" not in shown


def test_a_change_that_touches_no_rule_has_no_such_section(make):
    assert "Touched" not in first_part_of_diff(make, code(2, REFUND))


def test_a_call_that_a_rule_cites_across_a_line_break_is_touched(make):
    rules = "## Restrictions\n- `refund(paid,\n  amount)` MUST NOT pay more than was paid.\n"
    project = make({**doc("pay", ["src/**"], rules), "src/a.py": REFUND})
    project.commit({"src/a.py": REFUND.replace("<=", ">=")}, on=-5)
    (finding,) = project.json("drift")["findings"]
    assert [touch["name"] for touch in finding["touched"]] == ["refund"]
