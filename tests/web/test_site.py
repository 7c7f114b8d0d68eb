"""`ui` and `report`, in a real browser."""

import socket

import pytest
from page_support import MARKUP, go_to, report_of, request, status_of
from playwright.sync_api import expect
from support import doc, posix_only, serving_pages


def check_overview(page):
    expect(page.get_by_text("1 of 2 source files")).to_be_visible()
    tile_summaries = page.locator("svg.wide title").all_text_contents()
    assert any("src/: 1 stale" in summary for summary in tile_summaries)


def check_findings(page):
    go_to(page, "Findings")
    page.locator(".finding summary").click()
    expect(page.locator(".beside figure").first).to_contain_text("11Call `charge_card`")
    expect(page.locator(".added")).to_contain_text(MARKUP)


def open_the_stale_document_by_keyboard(page):
    go_to(page, "Documents")
    page.get_by_label("Filter").fill("stale")
    expect(page.locator("#filtered tbody tr:visible")).to_have_count(1)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=f"Pay {MARKUP}", level=1)).to_be_visible()


def check_that_the_document_is_harmless(page):
    links = page.locator(".prose a:visible").all_inner_texts()
    assert links == ["[image: good]", "other", "[image: picture]"]
    assert page.locator("main img, main script, main td i").count() == 0


def follow_the_link_to_another_document(page):
    page.locator(".prose").get_by_role("link", name="other").click()
    expect(page.get_by_role("heading", name="other", level=1)).to_be_visible()


def walk_through(page):
    check_overview(page)
    check_findings(page)
    open_the_stale_document_by_keyboard(page)
    check_that_the_document_is_harmless(page)
    follow_the_link_to_another_document(page)


def test_the_site(project, page):
    with serving_pages(project) as address:
        page.goto(address)
        walk_through(page)


@pytest.fixture
def report_on_a_phone(project, page):
    project.run("report", "--out", "out/report.html")
    page.goto((project.root / "out/report.html").as_uri())
    page.set_viewport_size({"width": 360, "height": 700})
    return page


def test_the_report_is_one_file_that_fits_a_phone(report_on_a_phone):
    assert report_on_a_phone.evaluate("document.documentElement.scrollWidth") == 360
    walk_through(report_on_a_phone)


def test_the_report_has_dark_colours(report_on_a_phone):
    text_colour = "getComputedStyle(document.body).color"
    light = report_on_a_phone.evaluate(text_colour)
    report_on_a_phone.emulate_media(color_scheme="dark")
    assert report_on_a_phone.evaluate(text_colour) != light


def test_the_report_in_firefox(project, firefox):
    title = f"Pay {MARKUP}"
    firefox.send("WebDriver:Navigate", url=report_of(project))
    firefox.expect("h1", ["Overview"])
    firefox.click("svg.wide a[href*=src] .frame")
    firefox.expect(".finding strong", [title])
    firefox.click(".finding summary")
    firefox.click(".evidence a")
    firefox.expect("h1", [title])
    firefox.expect("main img, main script", [])

    firefox.send("WebDriver:Back")
    firefox.expect(".added", [f"+def charge_card(note='{MARKUP}'): pass"])
    assert firefox.evaluate("document.getElementById('findings-folder').value") == "src/"

    firefox.click("nav a[href='#documents']")
    firefox.type("#documents-words", "stale")
    firefox.expect("#filtered a", [title])
    firefox.send("WebDriver:Refresh")
    firefox.expect("#filtered a", [title])


def test_the_report_can_be_read_where_scripts_are_off(project, page):
    page = page.context.browser.new_page(java_script_enabled=False)
    page.goto(report_of(project))
    check_findings(page)
    page.locator("#filtered").get_by_role("link", name="other").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(["other"])


def test_only_the_report_says_that_it_is_one(project, page):
    mark = '<meta name="generator" content="memobank report">'
    project.run("report", "--out", "report.html")
    assert mark in project.read("report.html")[:300]
    with serving_pages(project) as address:
        page.goto(address)
        assert mark not in page.content()


@pytest.fixture
def empty_site(make):
    with serving_pages(make(git=False)) as address:
        yield address


def test_the_pages_of_an_empty_folder_can_be_shown(empty_site):
    for path in ("/", "/findings?page=x", "/rules", "/documents", "/lookup?path=.."):
        assert status_of(empty_site, path) == 200


def test_what_does_not_exist_is_not_found(empty_site):
    for path in ("/nothing", "/document?id=../x", "/finding?id=../x", "/memory"):
        assert status_of(empty_site, path) == 404


def test_another_host_name_is_refused(empty_site):
    assert status_of(empty_site, "/", Host="elsewhere.example") == 400


def test_a_write_is_refused(empty_site):
    assert status_of(empty_site, "/", method="POST") == 405


def test_a_port_that_is_taken(make):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        _, port = taken.getsockname()
        said = make().error("ui", "--no-browser", "--port", port)
    assert f"port {port} (it is already in use); choose another with --port" in said


def test_the_backlog_links_to_a_draft_that_exists(make, page, visit):
    project = make({"src/pay.py": ""})
    project.run("new", "pay", "--applies-to", "src/**")
    visit(project)
    expect(page.get_by_text("memobank new src")).to_have_count(0)
    page.get_by_role("row", name="A draft exists").get_by_role("link").last.click()
    expect(page.get_by_role("heading", name="pay", level=1)).to_be_visible()


@posix_only
def test_no_page_shows_a_private_file_that_became_a_document(make):
    rules = "# SECRET title\n\n- NEVER tell the SECRET word.\n"
    project = make({".gitignore": ".env\nprivate.md\n", "AGENTS.md": "@keys.txt\n", "src/a.py": ""})
    project.write(doc("new", ["src/**"], "## Restrictions\n- NEVER lose a word.\n"))
    project.write({".env": rules, "keys.txt": rules} | doc("private", ["src/**"], rules))
    (project.root / "docs/specs/env.md").symlink_to("../../.env")

    project.run("report", "--out", "report.html")
    pages = [project.read("report.html")]
    with serving_pages(project) as address:
        for path in ("/", "/findings", "/rules", "/documents", "/lookup?path=src/a.py", "/lookup?q=word"):
            status, html = request(address, path)
            assert status == 200
            pages.append(html)
        for name in ("private", "docs/specs/private.md", "docs/specs/env.md", ".env", "keys.txt"):
            pages += [request(address, f"{page}={name}")[1] for page in ("/document?id", "/file?path")]
    assert not [html for html in pages if "SECRET" in html]
    assert "keys.txt is left out of these pages" in pages[0]
    assert "NEVER lose a word." in pages[0]


@pytest.mark.parametrize("checks_first", [False, True])
def test_pages_and_checks_share_no_cached_result_about_a_private_file(make, monkeypatch, checks_first):
    entry = "- {document: notes.md, rule: NEVER print, id: no-print, forbid_regex: print, bad: print}\n"
    project = make({"AGENTS.md": "@notes.md\n", ".memobank/checks/rules.yaml": entry, "a.py": "print()\n"})
    project.write({"notes.md": "- NEVER print the SECRET word.\n"})
    monkeypatch.setattr("memobank.base.stamps.CLOCK_TICK_NS", 0)  # so that no stamp changes meanwhile

    if checks_first:
        project.bank.check()
    project.run("report", "--out", "report.html")
    assert "SECRET" not in project.read("report.html")
    assert [violation["id"] for violation in project.bank.check()["violations"]] == ["no-print"]


def test_a_readme_among_the_specs_is_not_a_governing_document(make):
    project = make(doc("pay", ["src/**"]) | {"docs/specs/README.md": "Our specs.\n", "src/a.py": ""})
    with serving_pages(project) as address:
        assert "1 of 1 governing" in request(address, "/")[1]
