"""Filtering the lists, getting there from the Overview, and keeping one's place."""

import pytest
from page_support import MARKUP, field, go_to, report_of
from playwright.sync_api import expect
from support import doc, serving_pages

from memobank.web.treemap import tiles_of

ODD_FOLDER = "src/a&b #1"


@pytest.fixture
def shop(make):
    """Three stale specs, a broken one, a fresh one, and a folder with none."""
    files = doc("pay", ["src/pay/**"], owner=f"Ann {MARKUP}", description="Charging cards")
    files |= doc("payroll", ["src/payroll/**"]) | doc("odd", [f"{ODD_FOLDER}/**"])
    files |= doc("mail", ["src/mail/**"], "See `src/mail/gone.py`.") | doc("calm", ["src/calm/**"])
    files[".github/CODEOWNERS"] = "/docs/specs/pay*.md @bob @cy\n"
    changed = ["src/pay/a.py", "src/payroll/a.py", f"{ODD_FOLDER}/a.py"]
    others = ["src/pay/deep/b.py", "src/mail/a.py", "src/mail/gone.py", "src/calm/a.py", "lib/a.py"]
    project = make(files | dict.fromkeys(changed + others, "A = 1\n"))
    project.commit(dict.fromkeys(changed, "A = 2\n") | {"src/mail/gone.py": None}, -5)
    return project


@pytest.fixture
def many_stale(make):
    files = {"src/a.py": "A = 1\n"}
    for number in range(30):
        files |= doc(f"spec{number:02}", ["src/**"])
    project = make(files)
    project.commit({"src/a.py": "A = 2\n"}, -5)
    return project


def expect_findings(page, *titles):
    expect(page.locator(".finding:visible strong")).to_have_text(list(titles))


def expect_documents(page, *titles):
    expect(page.locator("#filtered tr:visible a")).to_have_text(list(titles))


def tile(page, folder):
    return page.get_by_role("link", name=f"{folder}: ")


def test_findings_are_filtered_by_folder_owner_state_and_text(shop, page, visit):
    visit(shop)
    go_to(page, "Findings")
    expect_findings(page, "mail", "odd", "pay", "payroll")
    expect(page.locator(".finding .owner")).to_have_text(["", "", f"Ann {MARKUP}", "@bob, @cy"])

    for name, value, titles in [
        ("folder", "./src/pay", ["pay"]),
        ("folder", "src/pay/deep/", ["pay"]),
        ("folder", "src/*", []),
        ("q", "PAYROLL a.py", ["payroll"]),
        ("owner", "@cy", ["payroll"]),
        ("owner", f"Ann {MARKUP}", ["pay"]),
        ("owner", "nobody", ["mail", "odd"]),
        ("state", "broken", ["mail"]),
    ]:
        if name in ("owner", "state"):
            field(page, name).select_option(value)
        else:
            field(page, name).fill(value)
        expect_findings(page, *titles)
        page.reload()
        expect_findings(page, *titles)
        page.get_by_role("button", name="Clear the filters").click()
    assert "?" not in page.url


def test_a_filter_that_no_row_has_any_more_is_still_shown(shop, page):
    with serving_pages(shop) as address:
        page.goto(f"{address}findings?owner={MARKUP}")
        expect(field(page, "owner")).to_have_value(MARKUP)
        expect(page.get_by_text("No findings match")).to_be_visible()


def test_the_overview_leads_to_the_filtered_lists(shop, page, visit):
    visit(shop)
    tile(page, f"{ODD_FOLDER}/").press("Enter")
    expect_findings(page, "odd")

    page.go_back()
    tile(page, "src/calm/").click()
    expect_documents(page, "calm")

    page.go_back()
    tile(page, "lib/").click()
    expect(page.get_by_text("No documents match")).to_contain_text("memobank new")

    page.go_back()
    page.get_by_role("link", name="3 stale").click()
    expect_findings(page, "odd", "pay", "payroll")


def test_a_tile_can_be_tapped(shop, page):
    phone = page.context.browser.new_page(has_touch=True, viewport={"width": 360, "height": 700})
    phone.goto(report_of(shop))
    tile(phone, "src/payroll/").tap()
    expect_findings(phone, "payroll")


def test_a_folder_is_in_the_tiles_above_it():
    assert tiles_of({"src/pay/", ""}) == {"src/", "src/pay/", "src/pay/*", "*"}


def test_the_filter_of_the_documents_survives_back(shop, page, visit):
    visit(shop)
    go_to(page, "Documents")
    for words, title in [("@bob", "payroll"), ("broken", "mail"), ("charging", "pay")]:
        field(page, "q").fill(words)
        expect_documents(page, title)

    page.locator("#filtered tr:visible a").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("pay")
    page.go_back()
    expect(field(page, "q")).to_have_value("charging")
    expect_documents(page, "pay")


def test_back_and_reload_keep_the_open_rows_and_the_scroll_position(many_stale, page, visit):
    visit(many_stale)
    go_to(page, "Findings")
    field(page, "state").select_option("stale")
    for title in ("spec01", "spec28"):
        row = page.locator(".finding", has_text=title)
        row.locator("summary").click()
        expect(row.locator(".added")).to_have_text("+A = 2")
    link = row.get_by_role("link").first
    link.scroll_into_view_if_needed()
    position = page.evaluate("scrollY")
    assert position > 500

    link.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("spec28")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(field(page, "state")).to_have_value("stale")
        expect(page.locator(".added:visible")).to_have_count(2)
        expect(link).to_be_in_viewport()
        assert page.evaluate("scrollY") == position


def test_a_row_says_why_its_evidence_did_not_load(many_stale, page):
    rows = page.locator(".finding")
    with serving_pages(many_stale) as address:
        page.goto(f"{address}findings")
        many_stale.run("review", "spec00")
        rows.first.click()
        expect(rows.first).to_contain_text("spec00 has no finding now")
    rows.last.click()
    expect(rows.last).to_contain_text("could not be loaded")


def test_a_fragment_shows_a_place_inside_a_document_of_the_report(make, page):
    report = report_of(make(doc("long", [], "Words.\n\n" * 100 + "The end.")))
    page.goto(report)
    end = page.locator(".prose p", has_text="The end.")
    article = end.evaluate("element => element.closest('.document').id")
    end.evaluate("(element, id) => element.id = id", f"{article}-späť")

    page.goto(f"{report}#{article}-späť")
    expect(end).to_be_in_viewport()
    page.goto(f"{report}#{article}-no-such-part")
    expect(page.get_by_role("heading", name="long", level=1)).to_be_in_viewport()


def test_a_folder_has_the_rules_and_findings_of_the_documents_that_govern_its_files(make, page, visit):
    def rule_file(name, globs):
        return {f".cursor/rules/{name}.mdc": f"---\nglobs: {globs}\n---\nNEVER use `old/gone.py`.\n"}

    code = ["api/a.py", "api/gen/b.py", "web/a.ts"]
    files = rule_file("py", "**/*.py, !api/gen/**") | rule_file("ts", "*.ts") | rule_file("all", "**")
    project = make(files | dict.fromkeys([*code, "old/gone.py"], ""))
    project.commit({"old/gone.py": None}, -5)
    visit(project)
    for name, shown in [("Findings", ".finding:visible .source"), ("Rules", ".rule-group:visible h2 small")]:
        go_to(page, name)
        for file in code:
            field(page, "folder").fill(file.rpartition("/")[0] + "/*")
            governing = sorted(each["path"] for each in project.json("resolve", file)["results"])
            expect(page.locator(shown)).to_have_text(governing)


def test_a_folder_that_is_half_typed_or_wrong_is_not_all_clear(shop, page, visit):
    visit(shop)
    go_to(page, "Findings")
    for typed, titles, said in [
        ("src/pa", ["pay", "payroll"], "The list is for src/pay/, src/payroll/"),
        ("src/ca", [], "The list is for src/calm/"),
        ("scr", [], "There is no folder scr"),
    ]:
        field(page, "folder").fill(typed)
        expect_findings(page, *titles)
        expect(page.locator(".note:visible")).to_contain_text(said)
        expect(page.get_by_text("No findings match")).to_be_hidden()

    field(page, "folder").fill("src/calm")
    expect(page.get_by_text("No findings match")).to_be_visible()


def test_a_search_matches_the_starts_of_words_and_whole_numbers(make, page, visit):
    files = doc("one", [], owner="team-1", description="issueRefund (c++)")
    visit(make(files | doc("ten", [], owner="team-10", description="返金の規則")))
    go_to(page, "Documents")
    for words, titles in [
        ("team-1", ["one"]),
        ("tea", ["one", "ten"]),
        ("eam", []),
        ("refund (c++", ["one"]),
        ("規則", ["ten"]),
    ]:
        field(page, "q").fill(words)
        expect_documents(page, *titles)


def test_back_keeps_the_place_of_the_keyboard(many_stale, page, visit):
    visit(many_stale)
    go_to(page, "Documents")
    page.locator("#filtered").get_by_role("link", name="spec20").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("spec20")
    page.go_back()
    expect(page.locator("#filtered").get_by_role("link", name="spec20")).to_be_focused()

    go_to(page, "Findings")
    row = page.locator(".finding", has_text="spec28")
    row.locator("summary").press("Enter")
    link = row.get_by_role("link", name="docs/specs/spec28.md").first
    link.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("spec28")
    page.go_back()
    expect(link).to_be_focused()
