"""A real browser, and a small project for it to show."""

import os
import shutil
import sys
from contextlib import ExitStack
from urllib.parse import urljoin

import pytest
from firefox_support import FIREFOXES, running_firefox
from page_support import BODY, MARKUP, report_of
from playwright.sync_api import expect, sync_playwright
from support import doc, serving_pages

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
WAIT_MILLISECONDS = 60_000  # the default of five seconds is too short for a busy machine

expect.set_options(timeout=WAIT_MILLISECONDS)


@pytest.fixture
def project(make):
    odd_name = "a&amp;b" if sys.platform == "win32" else "<i>b"
    code = {"src/a.py": "def charge_card(): pass\n", f"{odd_name}/c.py": ""}
    project = make(doc("pay", ["src/**"], BODY, title=f"Pay {MARKUP}") | doc("other", []) | code)
    project.commit({"src/a.py": f"def charge_card(note='{MARKUP}'): pass\n"}, -5)
    return project


def find_browser(names=BROWSERS, title="Chromium or Chrome"):
    for name in names:
        program = shutil.which(name)
        if program:
            return program
    if os.environ.get("CI"):
        pytest.fail(f"no {title} was found")
    pytest.skip(f"no {title} was found")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """One for each file of tests. Playwright keeps an event loop running, which must not meet other tests."""
    program = find_browser()
    env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    env["HOME"] = str(tmp_path_factory.mktemp("browser"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=NO_BACKGROUND_TRAFFIC, env=env)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page that fails its test if it runs a user's script or fetches from elsewhere."""
    alarms = []

    def on_dialog(dialog):
        alarms.append(dialog.message)
        dialog.dismiss()

    def on_request(request):
        is_evidence = request.url.startswith(urljoin(page.url, "/finding?"))
        if request.url != page.url and not request.is_navigation_request() and not is_evidence:
            alarms.append(request.url)

    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(WAIT_MILLISECONDS)
        page.on("dialog", on_dialog)
        page.on("request", on_request)
        page.on("pageerror", alarms.append)
        yield page
    assert alarms == []


@pytest.fixture
def firefox(tmp_path):
    with running_firefox(find_browser(FIREFOXES, "Firefox"), tmp_path / "firefox") as firefox:
        yield firefox


@pytest.fixture(params=["site", "report"])
def visit(request, page):
    """A function that opens a project's Overview. The test runs once on the site, and once in the report."""
    with ExitStack() as servers:

        def visit(project):
            if request.param == "site":
                page.goto(servers.enter_context(serving_pages(project)))
            else:
                page.goto(report_of(project))

        yield visit
