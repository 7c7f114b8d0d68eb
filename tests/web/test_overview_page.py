"""The Overview, in a real browser."""

from page_support import MARKUP
from playwright.sync_api import expect
from support import doc

CODE = {"src/a.py": "print(1)\nprint(2)\n", "lib/b.py": "b = 1\n", "web/c.py": "c = 1\n"}
LIMIT = "- Never let a source file grow past {} lines.\n"
CHECKED = """## Restrictions
- NEVER print.
  ```yaml check
  id: no-print
  language: python
  forbid: print($$$)
  bad: print(1)
  ```
"""


def card(page, title):
    return page.locator(".card:visible", has=page.get_by_role("heading", name=title, exact=True))


def test_a_project_with_only_rule_files_sees_its_audit(make, page, visit):
    rules = {
        "AGENTS.md": LIMIT.format(300) + f"- Always start at `old/a.py`.\n- Never write {MARKUP} here.\n",
        "src/AGENTS.md": LIMIT.format(500) + f"- Never write {MARKUP} here.\n",
        ".cursor/rules/lost.md": "- Never guess.\n",
    }
    project = make(CODE | rules | {"old/a.py": "old = 1\n"})
    project.commit({"old/a.py": None})
    visit(project)

    expect(card(page, "Governed")).to_contain_text("3 of 3 source files have a rule file")
    assert "0%" not in page.locator(".figure").all_inner_texts()
    expect(card(page, "Rule files that do not work")).to_contain_text("rename it to .mdc")
    expect(card(page, "Dead references")).to_contain_text("old/a.py")
    expect(card(page, "What every conversation starts with")).to_contain_text("codex")
    expect(card(page, "Next").locator("li")).to_have_count(len(project.json("audit")["next"]))

    twice = card(page, "Rules written twice")
    expect(twice).to_contain_text(MARKUP)
    twice.get_by_role("link", name="src/AGENTS.md:1").click()
    expect(page.locator(".prose:visible")).to_contain_text("500 lines")


def test_the_map_tells_rule_files_from_nothing_and_marks_violations(make, page, visit):
    visit(make(CODE | doc("pay", ["src/**"], CHECKED) | {"lib/AGENTS.md": LIMIT.format(300)}))
    assert page.locator("svg.wide title").all_text_contents() == [
        "lib/: 1 with only rule files",
        "src/: 1 fresh; violations: 2",
        "web/: 1 ungoverned",
    ]
    expect(page.locator("svg.wide a:has(.mark) text")).to_have_text(["src"])
    colours = page.locator("svg.wide .ruled, svg.wide .uncovered").evaluate_all(
        "tiles => tiles.map(tile => getComputedStyle(tile).fill)"
    )
    assert len(set(colours)) == 2

    page.get_by_role("link", name="2 violations").click()
    expect(page.get_by_text("2 of 2 findings")).to_be_visible()


def test_pages_that_govern_nothing_do_not_count(make, page, visit):
    idle = {"docs/specs/README.md": "- Never count this.\n", "docs/adr/1-queues.md": "- Never count that.\n"}
    visit(make(CODE | idle | {"AGENTS.md": LIMIT.format(300)}))
    expect(card(page, "Rules").locator(".figure")).to_have_text("1")
    expect(card(page, "Freshness")).to_contain_text("1 of 1 governing")
