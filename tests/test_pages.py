"""`ui` and `report`, in a real browser."""

import http.client
import os
import shutil
import socket
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright
from support import doc, serving_pages

from memobank.web.treemap import treemap

MARKUP = "<img src=x onerror=alert(1)>"
BODY = f"""Call `charge_card`. {MARKUP} <script>alert(2)</script>

[bad](javascript:alert(3)) [sneaky](//127.0.0.1:1/x) [![good](a.png)](https://127.0.0.1:1/) [other](other.md)
![picture](http://127.0.0.1:1/a.png)

## Restrictions
- NEVER guess.
"""
BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)


@pytest.fixture
def project(make):
    odd_name = "a&amp;b" if sys.platform == "win32" else "<i>b"
    code = {"src/a.py": "def charge_card(): pass\n", f"{odd_name}/c.py": ""}
    project = make(doc("pay", ["src/**"], BODY, title=f"Pay {MARKUP}") | doc("other", []) | code)
    project.commit({"src/a.py": f"def charge_card(note='{MARKUP}'): pass\n"}, -5)
    return project


@pytest.fixture
def page():
    """A page that fails its test if it runs a user's script or fetches from elsewhere."""
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium or Chrome was found")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=quiet)
        page, alarms = browser.new_page(), []
        page.on("dialog", lambda dialog: alarms.append(dialog.message) or dialog.dismiss())
        page.on(
            "request",
            lambda request: (
                request.url == page.url or request.is_navigation_request() or alarms.append(request.url)
            ),
        )
        page.on("pageerror", alarms.append)
        yield page
        browser.close()
    assert alarms == []


def walk_through(page):
    expect(page.get_by_text("1 of 2 source files")).to_be_visible()
    assert any("src/: 1 stale" in text for text in page.locator("svg.wide title").all_text_contents())
    page.get_by_role("link", name="Findings").click()
    expect(page.locator(".beside figure").first).to_contain_text("11Call `charge_card`")
    expect(page.locator(".added")).to_contain_text(MARKUP)
    page.get_by_role("link", name="Documents").click()
    page.get_by_label("Filter").fill("stale")
    expect(page.locator("#filtered tbody tr:visible")).to_have_count(1)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=f"Pay {MARKUP}", level=1)).to_be_visible()
    assert page.locator(".prose a:visible").all_inner_texts() == [
        "[image: good]",
        "other",
        "[image: picture]",
    ]
    assert page.locator("main img, main script, main td i").count() == 0
    page.locator(".prose").get_by_role("link", name="other").click()
    expect(page.get_by_role("heading", name="other", level=1)).to_be_visible()


def test_the_site(project, page):
    with serving_pages(project) as address:
        page.goto(address)
        walk_through(page)
        page.get_by_role("link", name="Look up").click()
        page.get_by_label("for a path").fill("src/new.py")
        page.keyboard.press("Enter")
        expect(page.locator("article")).to_contain_text("NEVER guess")
        page.get_by_label("Search the documents").fill(f"charge {MARKUP}")
        page.keyboard.press("Enter")
        expect(page.locator(".hits a")).to_have_text([f"Pay {MARKUP}"])


def test_the_report_is_one_file_that_fits_a_phone_in_the_dark(project, page):
    project.run("report", "--out", "out/report.html")
    page.goto((project.root / "out/report.html").as_uri())
    page.set_viewport_size({"width": 360, "height": 700})
    light = page.evaluate("getComputedStyle(document.body).color")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).color") != light
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    walk_through(page)


def test_the_memory_page_refreshes_itself(project, page):
    project.run("memory", "save", MARKUP)
    with serving_pages(project) as address:
        page.goto(address)
        page.get_by_role("link", name="Memory").click()
        expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
        project.run("memory", "status", "--task", "Pooling", "--progress", "40", "--blocker", "No database")
        expect(page.locator("article")).to_contain_text("No database", timeout=30_000)


def test_it_answers_only_reads_for_its_own_host(make):
    with serving_pages(make(git=False)) as address:

        def status(method, path, **headers):
            with closing(http.client.HTTPConnection(address.split("/")[2])) as connection:
                connection.request(method, path, headers=headers)
                return connection.getresponse().status

        assert {
            status("GET", path) for path in ("/", "/findings?page=x", "/documents", "/lookup?path=..")
        } == {200}
        assert {status("GET", path) for path in ("/nothing", "/document?id=../x")} == {404}
        assert (status("GET", "/", Host="elsewhere.example"), status("POST", "/")) == (400, 405)


def test_a_taken_port(make):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in make().error("ui", "--no-browser", "--port", taken.getsockname()[1])


@given(st.dictionaries(st.text("ab/", max_size=12).map("d{}x".format), st.sampled_from(["fresh", "stale"])))
def test_every_tile_lies_inside_the_treemap(files):
    tiles = treemap(files, 400, 300)
    assert {state for tile in tiles for state, _ in tile.bands} == set(files.values())
    for x, y, width, height in (tile.box for tile in tiles):
        assert (0 <= x < x + width <= 400, 0 <= y < y + height <= 300) == (True, True)
