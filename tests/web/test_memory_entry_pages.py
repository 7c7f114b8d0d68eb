"""Finding and reading entries."""

import re
import shutil
from urllib.parse import urlencode, urljoin

import pytest
from page_support import BODY, MARKUP, request, status_of
from playwright.sync_api import expect
from support import Project, registry, serving_pages

from memobank.documents.registry import find_registry
from memobank.web.lookup_page import linked_entries
from memobank.web.rendering import render


def save(project, *args, **options):
    return project.json("memory", "save", *args, **options)["id"]


def open_entry(page, address, id):
    page.goto(urljoin(address, "/memory/entry?" + urlencode({"id": id})))


def linked_html(project, name):
    island = find_registry(str(project.root))
    page = render("_linked_entries", "", island, {"linked": linked_entries(island, island.path(name))})
    return page.partition('<main id="main">')[2].partition("</main>")[0].strip()


def test_a_teammates_gotcha_can_be_found_and_read(project, page, tmp_path):
    remote = Project(tmp_path / "remote.git")
    remote.git("init -q --bare")
    as_ann = {"MEMOBANK_MEMORY_DIR": str(tmp_path / "ann")}
    project.run("memory", "init", "--repo", remote.root, "--user", "ann", env=as_ann)
    save(
        project, f"Deadlock {MARKUP}", f"**Careful.** {BODY}", "--kind", "gotcha", "--tag", MARKUP, env=as_ann
    )
    project.run("memory", "init", "--repo", remote.root, "--user", "bob")
    save(project, "Something else")

    with serving_pages(project) as address:
        page.goto(urljoin(address, "/memory"))
        page.get_by_role("searchbox").fill("deadlocks")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("1 entry")
        expect(page.get_by_role("listitem")).to_contain_text("Careful. Call charge_card.")
        page.get_by_role("link", name="Deadlock").click()
        expect(page.locator("article strong")).to_have_text("Careful.")
        expect(page.locator("article")).to_contain_text(MARKUP)
        page.get_by_role("link", name=MARKUP).click()
        expect(page.get_by_role("status")).to_have_text("1 entry")


def test_filters_and_pages_survive_back_and_reload(project, page, home):
    save(project, "A trap", "--kind", "gotcha")
    notes = {f"notes/{n}.md": f"---\ntitle: Note {n}\nauthor: A&B\n---\n" for n in range(27)}
    Project(home / "memory/personal").commit(notes)

    with serving_pages(project) as address:
        page.goto(urljoin(address, "/memory/entries"))
        page.get_by_label("Author").select_option("A&B")
        page.get_by_role("button", name="Search").click()
        expect(page).to_have_url(re.compile(r"\?author=A%26B$"))
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("listitem")).to_have_count(2)

        page.get_by_label("Kind").select_option("gotcha")
        page.get_by_role("button", name="Search").click()
        expect(page.get_by_text("No entry matches")).to_be_visible()
        for go in (page.go_back, page.reload):
            go()
            expect(page.get_by_role("listitem")).to_have_count(2)
            expect(page.get_by_label("Author")).to_have_value("A&B")
            expect(page.get_by_label("Kind")).to_have_value("")


def test_an_entry_shows_its_files_its_history_and_what_became_of_it(project, page):
    project.commit({"src/b.py": "B = 1\n", "src/c.py": "C = 1\n"})
    old = save(
        project, "Old", "First words.", "--file", "src/a.py", "--file", "src/b.py", "--file", "src/c.py"
    )
    project.run("memory", "edit", old, "--body", "Second words.")
    project.run("memory", "promote", old, "--as", "cards")
    save(project, "New", "--supersedes", old)
    project.commit({"src/a.py": "A = 2\n", "src/b.py": None, "lib/b.py": "B = 1\n", "src/c.py": None})

    with serving_pages(project) as address:
        open_entry(page, address, old)
        files = page.locator("#memory-files li")
        expect(files).to_have_text(["src/a.py changed", "lib/b.py moved from src/b.py", "src/c.py missing"])
        expect(files.get_by_role("link").last).to_have_attribute("href", "/file?path=lib%2Fb.py")
        expect(page.get_by_role("link", name="cards")).to_have_attribute("href", re.compile("^/document"))
        page.locator("summary").last.click()
        expect(page.get_by_text("First words.", exact=True).last).to_be_visible()
        page.get_by_role("link", name="New", exact=True).click()
        expect(page.get_by_role("heading", level=1)).to_have_text("New")


def test_a_fact_has_a_page_and_a_day_with_no_hour(project, page):
    id = save(project, "Deploys are on Tuesdays", "--kind", "fact", "--topic", "releases")
    with serving_pages(project) as address:
        open_entry(page, address, id)
        expect(page.locator("aside")).to_contain_text(re.compile(r"Topic\s*releases"))
        expect(page.locator("aside time")).to_have_text(re.compile(r"^[\d-]+ UTC$"))
        expect(page.locator("#memory-history li")).to_have_count(1)


def test_only_the_files_of_this_islands_repositories_are_links(make):
    project = make(registry("top=.", "api=api") | {"a.py": "", ".gitignore": "api\n"})
    inner = Project(project.root / "api")
    inner.git("init -q")
    inner.commit({"a.py": ""})
    of_inner = save(inner, "Inner", "--file", "a.py")
    of_other = save(make({"a.py": ""}, name="other"), "Other", "--file", "a.py")

    with serving_pages(project) as address:
        assert 'href="/file?path=api%2Fa.py"' in request(address, f"/memory/entry?id={of_inner}")[1]
        assert "/file?" not in request(address, f"/memory/entry?id={of_other}")[1].split("<main")[1]
    assert "Inner" in linked_html(project, "api/a.py")
    assert linked_html(project, "a.py") == ""


def test_odd_addresses_are_answered_and_write_nothing(project, home):
    id = save(project, "Note")
    store = Project(home / "memory/personal")
    before = store.files(), store.git("rev-parse HEAD")
    with serving_pages(project) as address:
        for query in ("page=x", "page=-3", "q=%22*(%00", "path=../..", "path=%00", "project=*", "tag=%ff"):
            assert status_of(address, f"/memory/entries?{query}") == 200
        assert "gotcha" in request(address, "/memory/entries?kind=gotcah")[1]
        assert status_of(address, f"/memory/entry?id={id}") == 200
        assert status_of(address, "/memory/entry?id=../x") == 404
    assert (store.files(), store.git("rev-parse HEAD")) == before


def test_the_entries_that_link_a_path(project):
    for number in range(6):
        save(project, f"{MARKUP} {number}", "--file", "src")
    html = linked_html(project, "src/a.py")
    assert html.count('href="/memory/entry?id=') == 5
    assert '<a href="/memory/entries?path=src%2Fa.py">All 6 entries' in html
    assert MARKUP not in html
    assert linked_html(project, "docs/specs/pay.md") == ""


def test_without_memory_no_entry_is_linked_and_nothing_is_made(project, home):
    assert linked_html(project, "src/a.py") == ""
    assert not (home / "memory").exists()


@pytest.mark.parametrize("damage", ["repository", "settings"])
def test_a_broken_store_gives_a_warning_in_place_of_linked_entries(project, home, damage):
    save(project, "Note", "--file", "src/a.py")
    if damage == "repository":
        shutil.move(home / "memory/personal/.git", home / "moved")
    else:
        (home / "memory/config.json").write_text("{")
    assert 'class="note"' in linked_html(project, "src/a.py")
