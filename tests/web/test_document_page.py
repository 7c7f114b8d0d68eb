"""Reading one document: its links, its places and its panel."""

import re
from pathlib import Path

import pytest
from page_support import MARKUP, go_to, request
from playwright.sync_api import expect
from support import doc, serving_pages

from memobank import web
from memobank.web import prose
from memobank.web.file_prose import line_names
from memobank.web.links import Links
from memobank.web.prose import PAGE_IDS, heading_names

FILLER = "Some words.\n\n" * 60
PAY = f"""[to code](../../src/a.py#L70) [to folder](../../src/) [to guide](/GUIDE.md#set-up)
[to other](other.md#main) [to rules](#Restrictions) `src/a.py:3` `src/none.py`

[gone](gone.md) [no section](other.md#nothing) [private](../../.env) [far](../../../x.md)

{FILLER}
## Restrictions
- NEVER guess,
  not even once.
- NEVER print.
  ```yaml check
  id: no-print
  forbid_regex: 'print\\('
  bad: print("{MARKUP}")
  ```

| Key | Meaning |
|---|---|
| one | first row |
| two | second row |

{FILLER}"""


@pytest.fixture
def linked(make):
    files = {
        "src/a.py": "".join(f"value_{number} = 1\n" for number in range(1, 200)),
        "GUIDE.md": f"# Guide\n\n{FILLER}## Set up\n\n{FILLER}",
        ".gitignore": ".env\n",
        ".env": "SECRET=1\n",
    }
    files |= doc("pay", ["src/**"], PAY, owner="team-pay", description="How we charge")
    return make(files | doc("other", [], f"{FILLER}## Main\n\n{FILLER}"))


def line_of(project, words):
    lines = project.read("docs/specs/pay.md").split("\n")
    return next(number for number, line in enumerate(lines, 1) if words in line)


def check_target(page, words):
    expect(page.locator(":target")).to_contain_text(words)
    expect(page.locator(":target")).to_be_in_viewport()


def check_marked_block(page, words):
    expect(page.locator(":target")).to_be_in_viewport()
    expect(page.locator(":target")).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert page.evaluate("document.querySelector(':target').offsetParent.innerText").split() == words.split()


def test_each_link_leads_to_its_very_place(linked, page):
    places = {
        "to code": "value_70 ",
        "src/a.py:3": "value_3 ",
        "to guide": "Set up",
        "to other": "Main",
        "to rules": "Restrictions",
    }
    with serving_pages(linked) as address:
        for label, words in places.items():
            page.goto(f"{address}document?id=pay")
            page.get_by_role("link", name=label).click()
            check_target(page, words)
            expect(page.locator("#main")).to_have_count(1)

        expect(page.get_by_role("link", name="src/none.py")).to_have_count(0)
        page.get_by_role("link", name="to folder").click()
        expect(page.locator(".folder-entries a")).to_have_text(["a.py"])


def test_a_line_lands_on_the_block_that_holds_it(linked, page):
    blocks = {"not even once": "NEVER guess, not even once.", "second row": "two second row"}
    with serving_pages(linked) as address:
        for words, block in blocks.items():
            page.goto(address.rstrip("/") + Links().document("docs/specs/pay.md", line_of(linked, words)))
            check_marked_block(page, block)

        ids = page.locator("[id^=L]").evaluate_all("marks => marks.map(mark => mark.id)")
    assert ids == line_names(1, linked.read("docs/specs/pay.md").count("\n") + 2)


def test_a_link_that_leads_nowhere_says_why(linked, page):
    with serving_pages(linked) as address:
        page.goto(f"{address}document?id=pay")
        notes = ["missing", "no such section", "not in git", "outside the project"]
        expect(page.locator(".link-note")).to_have_text(notes)
        page.get_by_role("link", name="gone").click()
        expect(page.locator("main")).to_contain_text("There is no file or folder at docs/specs/gone.md")


def test_the_panel_and_a_check(linked, page):
    with serving_pages(linked) as address:
        page.goto(f"{address}document?id=pay")
        expect(page.locator(".check-block figcaption")).to_have_text("Check no-print")
        expect(page.locator(".check-block dd")).to_have_text(["print\\(", f'print("{MARKUP}")'])
        expect(page.locator("aside")).to_contain_text("team-pay")
        expect(page.locator("aside")).to_contain_text("How we charge")
        page.locator("aside").get_by_role("link", name="src/a.py").click()
        expect(page.locator("#L1")).to_contain_text("value_1 ")


def test_in_the_report_ids_name_their_article_and_no_link_is_dead(linked, page):
    linked.run("report", "--out", "out/report.html")
    page.goto((linked.root / "out/report.html").as_uri())
    for article in page.locator("article.document").all():
        ids = article.locator("[id]").evaluate_all("all => all.map(each => each.id)")
        assert all(id.startswith(article.get_attribute("id") + "-") for id in ids)

    hrefs = page.locator("article.document a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    links = Links(is_one_file=True)
    assert links.place("docs/specs/other.md", "Main") in hrefs
    for href in [*hrefs, links.document("docs/specs/pay.md", line_of(linked, "not even once"))]:
        assert href.startswith("#doc-")
        expect(page.locator(href)).to_have_count(1)


@pytest.fixture
def renamed(make):
    project = make(doc("pay", [], "See [the rules](old.md#restrictions).") | doc("old", []))
    project.git("mv docs/specs/old.md docs/specs/new.md")
    project.commit()
    return project


def test_a_link_to_a_renamed_document_offers_the_new_one(renamed, page):
    with serving_pages(renamed) as address:
        page.goto(f"{address}document?id=pay")
        page.locator(".link-note").get_by_role("link", name="docs/specs/new.md").click()
        check_target(page, "Restrictions")


def test_the_old_address_of_a_renamed_document_offers_the_new_one(renamed, page):
    with serving_pages(renamed) as address:
        assert page.goto(f"{address}document?id=docs/specs/old.md").status == 404
        page.get_by_role("link", name="docs/specs/new.md").click()
        expect(page.locator(".prose")).to_contain_text("NEVER guess")


def test_a_record_lists_only_the_files_that_exist(make):
    record = "# 1. Use cents\n\n## Status\n\nAccepted\n\n## Decision\n\n`src/a.py`, `a.total` and `src/`.\n"
    project = make({"docs/adr/0001-cents.md": record, "src/a.py": "", "src/b.py": ""})
    with serving_pages(project) as address:
        _, html = request(address, "/document?id=docs/adr/0001-cents.md")
    panel = html.partition("<aside")[2]
    assert ">src/a.py</a>" in panel
    assert "a.total" not in panel
    assert "src/b.py" not in panel


def test_cursor_links_task_lists_and_bare_urls(make, page):
    rule = (
        "---\nalwaysApply: true\n---\n- [x] Read [the code](mdc:src/a.py)\n- [ ] See https://example.com/a.\n"
    )
    rule += "\n[bad](mdc:javascript:alert(1))\n"
    project = make({"app/.cursor/rules/a.mdc": rule, "app/src/a.py": "inner = 1\n", "src/a.py": ""})
    with serving_pages(project) as address:
        page.goto(f"{address}document?id=app/.cursor/rules/a.mdc")
        assert [box.is_checked() for box in page.get_by_role("checkbox").all()] == [True, False]
        expect(page.locator(".prose a")).to_have_text(["the code", "https://example.com/a"])
        page.get_by_role("link", name="the code").click()
        expect(page.locator("#L1")).to_contain_text("inner")


def test_headings_are_named_as_on_github():
    text = "# The `a_b` *rule*, v2!\n# Same\n# Same\n# Same-1\n# Größe & हिन्दी\n# L12"
    names = heading_names(prose.parse(text))
    assert list(names.values()) == ["the-a_b-rule-v2", "same", "same-1", "same-1-1", "größe--हिन्दी", "l12"]


def test_no_heading_can_take_an_id_that_every_page_or_a_script_uses():
    templates = Path(web.__file__).parent / "templates"
    used = re.findall(r' id="([\w-]+)"', (templates / "base.html").read_text(encoding="utf-8"))
    for script in templates.glob("*.js"):
        used += re.findall(r'(?:ById\("|Selector(?:All)?\("#)([\w-]+)', script.read_text(encoding="utf-8"))
    assert set(used) <= PAGE_IDS


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("(see http://a.org/b_(c)).", ["http://a.org/b_(c)"]),
        ("https://a.org/?b=1&c=2, https://d.org!", ["https://a.org/?b=1&c=2", "https://d.org"]),
        ("`https://a.org` [https://b.org](c.md) https://", ["c.md"]),
        ("setup.py README.md a@b.org //c.org ftp://d.org", []),
        ("http://localhost:8000/a_b_c and http://wiki/x", ["http://localhost:8000/a_b_c", "http://wiki/x"]),
    ],
)
def test_where_a_bare_url_ends(text, urls):
    tokens = prose.parse(text)[1].children
    assert [token.attrs["href"] for token in tokens if token.type == "link_open"] == urls


def test_a_rule_file_links_from_the_root_and_through_its_imports(make, page, visit):
    text = "See [the guide](docs/guide.md) and @../../docs/style.md. Not @types/node, nor @gone.md\n"
    files = {"docs/guide.md": "# Guide\n", "docs/style.md": "# Style\n"}
    visit(make(files | {".claude/rules/main.md": f"# Main\n\n{text}"}))
    go_to(page, "Documents")
    page.locator("#filtered").get_by_role("link", name="Main").click()
    expect(page.locator(".prose:visible")).to_have_text(
        "See the guide and @../../docs/style.md. Not @types/node, nor @gone.md missing"
    )
    for link, title in [("the guide", "Guide"), ("@../../docs/style.md", "Style")]:
        page.get_by_role("link", name=link).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        page.go_back()
