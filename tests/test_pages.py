"""`ui` and `report`, in a real browser."""

import http.client
import os
import shutil
import socket
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from support import doc, serving_pages

MARKUP = "<img src=x onerror=alert(1)>"
BODY = f"""Call `charge_card`. {MARKUP} <script>alert(2)</script>

[bad](javascript:alert(3)) [sneaky](//127.0.0.1:1/x) [![good](a.png)](https://127.0.0.1:1/) [other](other.md)
![picture](http://127.0.0.1:1/a.png)

## Restrictions
- NEVER guess.
"""
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
NO_BACKGROUND_TRAFFIC = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture
def project(make):
    odd_name = "a&amp;b" if sys.platform == "win32" else "<i>b"
    code = {"src/a.py": "def charge_card(): pass\n", f"{odd_name}/c.py": ""}
    project = make(doc("pay", ["src/**"], BODY, title=f"Pay {MARKUP}") | doc("other", []) | code)
    project.commit({"src/a.py": f"def charge_card(note='{MARKUP}'): pass\n"}, -5)
    return project


def find_browser():
    for name in BROWSERS:
        program = shutil.which(name)
        if program:
            return program
    if os.environ.get("CI"):
        pytest.fail("no Chromium or Chrome was found")
    pytest.skip("no Chromium or Chrome was found")


@pytest.fixture
def page():
    """A page that fails its test if it runs a user's script or fetches from elsewhere."""
    program = find_browser()
    alarms = []

    def on_dialog(dialog):
        alarms.append(dialog.message)
        dialog.dismiss()

    def on_request(request):
        if request.url != page.url and not request.is_navigation_request():
            alarms.append(request.url)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=NO_BACKGROUND_TRAFFIC)
        page = browser.new_page()
        page.on("dialog", on_dialog)
        page.on("request", on_request)
        page.on("pageerror", alarms.append)
        yield page
        browser.close()
    assert alarms == []


def check_overview(page):
    expect(page.get_by_text("1 of 2 source files")).to_be_visible()
    tile_summaries = page.locator("svg.wide title").all_text_contents()
    assert any("src/: 1 stale" in summary for summary in tile_summaries)


def check_findings(page):
    page.get_by_role("link", name="Findings").click()
    expect(page.locator(".beside figure").first).to_contain_text("11Call `charge_card`")
    expect(page.locator(".added")).to_contain_text(MARKUP)


def open_the_stale_document_by_keyboard(page):
    page.get_by_role("link", name="Documents").click()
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


def test_looking_up_a_path_and_some_words(project, page):
    with serving_pages(project) as address:
        page.goto(address)
        page.get_by_role("link", name="Look up").click()
        expect(page.locator("nav [aria-current]")).to_have_text("Look up")

        page.get_by_label("for a path").fill("src/new.py")
        page.keyboard.press("Enter")
        expect(page.locator("article")).to_contain_text("NEVER guess")

        page.get_by_label("Search the documents").fill(f"charge {MARKUP}")
        page.keyboard.press("Enter")
        expect(page.locator(".hits a")).to_have_text([f"Pay {MARKUP}"])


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


def test_the_memory_page_refreshes_itself(project, page):
    project.run("memory", "save", MARKUP)
    with serving_pages(project) as address:
        page.goto(address)
        page.get_by_role("link", name="Memory").click()
        expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
        project.run("memory", "status", "--task", "Pooling", "--progress", "40", "--blocker", "No database")
        expect(page.locator("article")).to_contain_text("No database", timeout=30_000)


def request(address, path, method="GET", **headers):
    """Give the status and the text of the site's response."""
    with closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def status_of(address, path, method="GET", **headers):
    status, _ = request(address, path, method, **headers)
    return status


@pytest.fixture
def empty_site(make):
    with serving_pages(make(git=False)) as address:
        yield address


def test_the_pages_of_an_empty_folder_can_be_shown(empty_site):
    for path in ("/", "/findings?page=x", "/documents", "/lookup?path=.."):
        assert status_of(empty_site, path) == 200


def test_what_does_not_exist_is_not_found(empty_site):
    for path in ("/nothing", "/document?id=../x", "/memory"):
        assert status_of(empty_site, path) == 404


def test_another_host_name_is_refused(empty_site):
    assert status_of(empty_site, "/", Host="elsewhere.example") == 400


def test_a_write_is_refused(empty_site):
    assert status_of(empty_site, "/", method="POST") == 405


def test_a_page_number_past_the_end_shows_the_last_findings(make):
    files = {}
    for number in range(27):
        files |= doc(f"spec{number}", ["src/**"])
    project = make(files | {"src/a.py": ""})
    project.commit({"src/a.py": "A = 1\n"})
    with serving_pages(project) as address:
        _, html = request(address, "/findings?page=9")
    assert "Page 2 of 2" in html
    assert html.count("<article") == 2


def test_a_port_that_is_taken(make):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        _, port = taken.getsockname()
        assert "--port" in make().error("ui", "--no-browser", "--port", port)
