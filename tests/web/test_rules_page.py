"""The Rules page, and violations on the other pages."""

import pytest
from page_support import MARKUP, field, go_to
from playwright.sync_api import expect
from support import doc


def rule(words, id, pattern, bad):
    block = f"```yaml check\nid: {id}\nlanguage: python\nforbid: {pattern}\nbad: {bad}\ngood: log(1)\n```"
    return f"- {words}\n" + "".join(f"  {line}\n" for line in block.splitlines())


RULES = (
    f"## Restrictions\n- NEVER **guess** {MARKUP}.\n"
    + rule("NEVER eval.", "no-eval", "eval($$$)", "eval(1)")
    + rule("NEVER print.", "no-print", "print($$$)", "print(1)")
    + rule("NEVER exit.", "no-exit", "exit($$$)", "stop(1)")
)
CODE = f"print('{MARKUP}')\n\n\nprint(2)  # memobank: allow no-print: a banner {MARKUP}\n"


@pytest.fixture
def checked(make):
    files = doc("pay", ["src/**"], RULES, owner="ann") | {"src/a.py": ""}
    plan = "## Restrictions\n" + rule("NEVER sleep.", "no-sleep", "sleep($$$)", "sleep(1)")
    project = make(files | doc("plan", ["lib/**"], plan, status="draft") | {"lib/a.py": "sleep(1)\n"})
    project.commit({"src/a.py": CODE}, -5)
    return project


def rules(page):
    return page.locator(".rule-group > ol > li:visible")


def test_each_rule_shows_what_its_check_found(checked, page, visit):
    visit(checked)
    go_to(page, "Rules")
    expect(rules(page)).to_contain_text(["print", "exit", "eval", f"13 NEVER guess {MARKUP}.", "a draft"])
    expect(rules(page).first.locator(".places li")).to_have_text(
        [f"src/a.py:1 print('{MARKUP}')", f"src/a.py:4 a banner {MARKUP}"]
    )

    for state, texts in [
        ("checked", ["no-print", "no-eval"]),
        ("excepted", ["no-print"]),
        ("invalid", ["bad"]),
        ("unchecked", ["NEVER exit", "NEVER guess", "NEVER sleep"]),
    ]:
        field(page, "state").select_option(state)
        expect(rules(page)).to_have_count(len(texts))
        expect(rules(page)).to_contain_text(texts)

    field(page, "folder").fill("lib")
    page.reload()
    expect(rules(page)).to_have_count(1)
    rules(page).get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("plan")


def test_violations_are_counted_on_the_overview_and_come_first_in_the_findings(checked, page, visit):
    visit(checked)
    expect(page.locator(".card", has_text="2 of 4 rules are checked")).to_contain_text("50%")
    page.get_by_role("link", name="1 violation").click()
    expect(page.locator(".finding:visible summary")).to_have_text(
        ["violation NEVER print. 1 violation in src/a.py no-print · pay · docs/specs/pay.md ann"]
    )
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator(".finding summary .badge")).to_have_text(["violation", "stale"])


def test_a_long_list_is_shown_in_parts_and_searched_whole(make, page, visit):
    many = "## Restrictions\n" + "".join(f"- NEVER use port {number}.\n" for number in range(600))
    visit(make(doc("ports", ["src/**"], many) | doc("zoo", ["src/**"])))
    go_to(page, "Rules")
    expect(page.get_by_text("602 of 602 rules; the first 500 are shown")).to_be_visible()
    expect(rules(page)).to_have_count(500)

    page.get_by_role("button", name="Show more").click()
    page.reload()
    expect(rules(page)).to_have_count(602)
    field(page, "q").fill("zoo guess")
    expect(rules(page)).to_have_count(1)


def test_a_rule_leads_to_its_line_in_its_document(make, page, visit):
    filler = "".join(f"- Rule number {number} MUST hold.\n" for number in range(80))
    visit(
        make(doc("pay", ["src/**"], f"## Restrictions\n{filler}- NEVER lose a zebra.\n") | {"src/a.py": ""})
    )
    page.get_by_role("navigation").get_by_role("link", name="Rules").click()
    page.locator("input[type=search]:visible").fill("zebra")
    page.locator("a[href$=L92]:visible").click()
    expect(page.locator(".prose li", has_text="NEVER lose a zebra.")).to_be_in_viewport()


def test_the_list_counts_each_violation_that_the_overview_does(checked, page, visit):
    checked.commit({"src/a.py": "print(1)\nprint(2)\n", "src/b.py": "print(3)\n"}, -4)
    visit(checked)
    page.get_by_role("link", name="3 violations").first.click()
    expect(page.locator("output:visible")).to_have_text("3 of 4 findings, in 2 rows")


def test_a_search_for_checked_finds_no_unchecked_rule(checked, page, visit):
    visit(checked)
    go_to(page, "Rules")
    field(page, "q").fill("checked")
    expect(page.locator("output:visible")).to_have_text("2 of 5 rules")


def test_a_page_that_governs_nothing_has_no_rules_and_is_not_fresh(make, page, visit):
    files = {
        "docs/specs/README.md": "# About\n\nNEVER skim.\n",
        "docs/adr/0001-queues.md": "# Queues\n\nYou MUST NOT poll `no/such.py`.\n",
        ".cursor/rules/sql.mdc": "---\ndescription: For SQL\n---\nNEVER select all.\n",
    }
    visit(make(files | doc("idea", []) | doc("pay", ["src/**"]) | {"src/a.py": ""}))
    go_to(page, "Rules")
    expect(page.locator(".rule-group h2 a")).to_have_text(["pay", "sql.mdc"])
    expect(page.get_by_text("3 documents that govern no file")).to_be_visible()
    go_to(page, "Documents")
    field(page, "state").select_option("fresh")
    expect(page.locator("#filtered tr:visible a")).to_have_text(["pay"])


def test_lists_tables_and_code_keep_their_shape(make, page, visit):
    table = f"| Case | Rule |\n|---|---|\n| Money | NEVER round {MARKUP} |\n"
    code = "## Bad\n\n```python\n# Bad: never do this\nif a:\n    guess()\n```\n"
    lists = "Never use:\n- tabs\n- globals\n\n## Names\n\n- Always name:\n  - a unit\n"
    visit(make({"AGENTS.md": f"# Rules\n\n{table}\n{lists}\n{code}", "a.py": ""}))
    go_to(page, "Rules")
    expect(rules(page).get_by_role("cell")).to_have_text(["Money", f"NEVER round {MARKUP}"])
    expect(rules(page).locator("li")).to_have_text(["tabs", "globals", "a unit"])
    assert "if a:\n    guess()" in rules(page).locator("pre").inner_text()
