"""What the findings say: what was not checked, and the rules beside the code."""

import html
import shlex

import pytest
from page_support import go_to, request
from playwright.sync_api import expect
from support import doc, serving_pages, spec

PAY = spec("pay", ["src/**"])
MISTAKES = {
    "is never closed": PAY.replace("---\n#", "#"),
    "did you mean applies_to?": PAY.replace("applies_to", "applies-to"),
    "the header lacks applies_to": spec("pay", [], applies_to=None),
    "no file matches scr/**": spec("pay", ["scr/**"]),
    "every glob excludes": spec("pay", ["!src/b.py"]),
    "applies_to is repeated": PAY.replace("---\n#", "applies_to: []\n---\n#"),
    "with no header of ours": PAY.removeprefix("---\n"),
}


def test_a_spec_with_a_mistake_was_not_checked(make, page, visit):
    files = {"src/a.py": "A = 1\n"}
    for number, text in enumerate(MISTAKES.values()):
        files[f"docs/specs/pay{number}.md"] = text.replace("id: pay", f"id: pay{number}")
    visit(make(files | doc("meant", ["src/**"])))

    expect(page.get_by_text(f"1 of {len(MISTAKES) + 1} governing documents are fresh")).to_be_visible()
    page.get_by_text("2 more notes").click()
    for cause in MISTAKES:
        expect(page.locator(".note:visible", has_text=cause)).to_contain_text("was not checked")

    page.get_by_role("link", name=f"{len(MISTAKES)} unknown").click()
    for cause in MISTAKES:
        expect(page.locator(".finding summary", has_text=cause)).to_contain_text("was not checked")
    assert "Every governing document is fresh" not in page.content()


@pytest.mark.parametrize("between", ["", "\n#\n#\n#\n#\n#\n#\n#\n"], ids=["one hunk", "many hunks"])
def test_the_eighth_rule_stands_beside_its_hunk_below_forty_other_edits(make, page, between):
    def code(value):
        constants = "".join(f"LIMIT_{number} = {value}\n{between}" for number in range(40))
        return {"src/a.py": f"{constants}def issue_refund(amount):\n    return amount * {value}\n"}

    rules = (
        "## Restrictions\n" + "- NEVER guess,\n  or else.\n" * 7 + "- `issue_refund` MUST\n  round down.\n"
    )
    project = make(doc("pay", ["src/**"], rules) | code(1))
    project.commit(code(2), -5)
    with serving_pages(project) as address:
        page.goto(f"{address}findings")
    page.locator(".finding summary").click()

    pair = page.locator(".beside").first
    expect(pair.locator("figure").first).to_contain_text("`issue_refund` MUST round down.")
    expect(pair).to_contain_text("+    return amount * 2")
    expect(page.locator(".cut").first).to_contain_text("lines cut")


def test_a_deleted_function_is_shown_as_removed_where_it_stood(make, page):
    kept = "LIMIT = 1\n\n\n"
    rules = "## Restrictions\n- `refund` MUST round down.\n"
    project = make(doc("pay", ["src/**"], rules) | {"src/a.py": f"{kept}def refund(amount):\n    return 1\n"})
    project.commit({"src/a.py": kept}, -5)
    with serving_pages(project) as address:
        page.goto(f"{address}findings")
    page.locator(".finding summary").click()

    expect(page.locator(".evidence li").first).to_contain_text("which was removed from src/a.py:4")
    expect(page.locator(".beside figcaption").nth(1)).to_have_text("src/a.py:4")
    expect(page.locator(".beside").first).to_contain_text("-def refund(amount):")


def test_every_cut_is_counted(make):
    names = [f"src/{letter}.py" for letter in "abcde"]
    rules = "## Restrictions\n" + "- NEVER guess.\n" * 20
    project = make(doc("pay", ["src/**"], rules) | dict.fromkeys(names, ""))
    project.commit(dict.fromkeys(names, f"A = '{'a' * 400}'\n" + "B = 1\n" * 50), -5)
    with serving_pages(project) as address:
        _, text = request(address, "/finding?id=pay")
    for cut in ("9 lines cut", "12 lines cut", "107 characters cut", "Not shown: 2 more changed files"):
        assert cut in text


def test_no_page_shows_the_content_of_an_untracked_file(make):
    rules = """## Restrictions
- `read_key` MUST NOT print.
  ```yaml check
  id: no-print
  language: python
  forbid: print($$$)
  bad: print(1)
  good: log(1)
  ```
"""
    project = make(doc("pay", ["src/**"], rules) | {"src/a.py": ""})
    secret = "print(read_key('SECRET'))\n\n\nprint(1)  # memobank: allow no-print: SECRET\n"
    project.write({"src/new.py": secret})
    with serving_pages(project) as address:
        for path in ("/findings", "/finding?id=pay", "/rules"):
            _, text = request(address, path)
            assert "not a tracked file" in text
            assert "SECRET" not in text

        project.git("add -A")
        _, text = request(address, "/findings")
    assert "print(read_key('SECRET'))" in html.unescape(text)


def test_a_fresh_project_says_so(make, page, visit):
    visit(make(doc("pay", ["src/**"]) | {"src/a.py": ""}))
    go_to(page, "Findings")
    expect(page.get_by_text("Every governing document is fresh.")).to_be_visible()


def test_a_rule_file_that_its_client_does_not_load_is_a_finding(make, page, visit):
    files = {".cursor/rules/bare.mdc": "NEVER guess.\n", ".cursor/rules/wrong.md": "NEVER print.\n"}
    visit(make(files | {"src/a.py": ""}))
    go_to(page, "Findings")
    expect(page.locator(".finding summary")).to_contain_text(["rename it to .mdc", "a rule with no header"])
    go_to(page, "Documents")
    expect(page.locator("#filtered .badge")).to_have_text(["unknown"])
    expect(page.locator(".note:visible")).to_contain_text("wrong.md")


def test_a_closed_row_names_its_document(make, page, visit):
    project = make(doc("pay", ["src/**"], title="Charging") | {"src/a.py": "A = 1\n"})
    project.commit({"src/a.py": "A = 2\n"}, -5)
    visit(project)
    go_to(page, "Findings")
    expect(page.locator(".finding summary")).to_contain_text("pay · docs/specs/pay.md")


def test_following_the_advice_clears_each_finding(make, page):
    check = "  ```yaml check\n  id: no-print\n  forbid_regex: print\n  bad: print(1)\n  good: log(1)\n  ```\n"
    files = doc("pay", ["src/**"], f"## Restrictions\n- NEVER print.\n{check}")
    files |= doc("mail", ["lib/**"], "See `lib/old.py`.") | {"src/a.py": "", "lib/old.py": "A = 1\n"}
    project = make(files)
    project.commit({"src/a.py": "print(1)\n", "lib/old.py": None, "lib/new.py": "A = 1\n"}, -5)

    def last_step(state):
        page.reload()
        return page.locator(f".finding[data-states={state}] .command").last.text_content()

    with serving_pages(project) as address:
        page.goto(f"{address}findings")
        project.commit({"src/a.py": f"print(1)  {last_step('violation')}\n"}, -4)
        for state in ("broken", "stale"):
            project.run(*shlex.split(last_step(state))[1:])
        page.reload()
        expect(page.get_by_text("Every governing document is fresh.")).to_be_visible()
