"""The first page about memory, which refreshes itself."""

import json
import re

import pytest
from page_support import MARKUP, request
from playwright.sync_api import expect
from support import Project, serving_pages

REFRESH_MILLISECONDS = 5000


@pytest.fixture
def store(project, home):
    project.run("memory", "save", MARKUP)
    return Project(home / "memory/personal")


def open_memory_page(page, address):
    page.clock.install()
    page.goto(address)
    page.get_by_role("link", name="Memory").click()
    page.wait_for_load_state()


def refresh(page):
    page.clock.fast_forward(REFRESH_MILLISECONDS)


def test_a_refresh_shows_news_and_leaves_the_viewer_undisturbed(project, store, page):
    store.commit({f"notes/{n}.md": f"---\ntitle: Note {n}\nauthor: dev{n}\n---\n" for n in range(10)})
    with serving_pages(project) as address:
        open_memory_page(page, address)
        page.get_by_role("searchbox").fill("half a wo")
        page.get_by_text("3 more").click()
        page.get_by_role("link", name="unverified").focus()

        project.run("memory", "save", "News")
        refresh(page)
        expect(page.get_by_role("link", name="unverified 12")).to_be_focused()
        expect(page.locator("details")).to_have_attribute("open", "")
        expect(page.get_by_role("searchbox")).to_have_value("half a wo")


def test_a_status_with_no_task_is_shown_and_an_old_one_is_marked(project, store, page):
    old = {"user": "ann", "progress": 0, "updated": "2020-01-02T03:04:05Z"}
    store.commit({"status/ann.json": json.dumps(old), "status/idle.json": '{"user": "idle"}'})
    project.run("memory", "status", "--blocker", MARKUP)
    with serving_pages(project) as address:
        open_memory_page(page, address)
        expect(page.locator("article")).to_contain_text([f"blocked {MARKUP}", "0%"])
        expect(page.locator("article")).to_have_count(2)
        expect(page.locator("article", has=page.get_by_text("old", exact=True))).to_contain_text("ann")


def test_a_time_is_in_the_viewers_zone_or_else_in_utc(project, store, page):
    store.commit({"status/ann.json": '{"user": "ann", "task": "x", "updated": "2026-01-02T05:04:05+02:00"}'})
    in_tokyo = page.context.browser.new_page(timezone_id="Asia/Tokyo", locale="en-GB")
    with serving_pages(project) as address:
        assert ">2026-01-02 03:04 UTC</time>" in request(address, "/memory")[1]
        open_memory_page(in_tokyo, address)
        expect(in_tokyo.locator("article time")).to_have_text("2 Jan 2026, 12:04 GMT+9")


@pytest.mark.usefixtures("store")
def test_a_warning_shows_while_the_server_fails(project, page):
    warning = page.get_by_text("This page is out of date")
    with serving_pages(project) as address:
        open_memory_page(page, address)
        expect(warning).to_be_hidden()

        project.write({".island-slices.json": "{"})
        refresh(page)
        expect(page.get_by_role("alert")).to_contain_text("answers with an error")
        expect(warning).to_be_visible()

        project.write({".island-slices.json": None})
        refresh(page)
        expect(warning).to_be_hidden()

    refresh(page)
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"Last update: .*\d:\d\d.*\s+.*not answer"))
    expect(warning).to_be_visible()


def test_counts_and_titles_are_links(project, store, page):
    project.run("memory", "save", "For all", "--everywhere")
    with serving_pages(project) as address:
        open_memory_page(page, address)
        page.get_by_role("link", name="(everywhere) 1").click()
        expect(page.get_by_role("listitem")).to_have_text([re.compile("For all")])
        page.go_back()
        page.get_by_role("link", name=MARKUP).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
