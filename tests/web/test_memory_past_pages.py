"""What two teammates did: the activity, an entry's history, and the entries that are gone."""

import json
import re
from urllib.parse import urljoin

import pytest
from page_support import MARKUP, status_of
from playwright.sync_api import expect
from support import Project, serving_pages


@pytest.fixture
def join(project, tmp_path):
    """Gives a function that runs `memobank memory ...` as a member. The pages are Bob's."""
    remote = Project(tmp_path / "remote.git")
    remote.git("init -q --bare")

    def join(user, machine=""):
        env = {"MEMOBANK_MEMORY_DIR": str(tmp_path / machine)} if machine else {}
        project.run("memory", "init", "--repo", remote.root, "--user", user, env=env)
        return lambda *args: project.json("memory", *args, env=env)

    return join


@pytest.fixture
def bob(join):
    return join("bob")


@pytest.fixture
def ann(join):
    return join("ann", "laptop")


@pytest.fixture
def show(project, page, bob):
    with serving_pages(project) as address:

        def show(path):
            bob("sync")
            page.goto(urljoin(address, path))
            return address

        yield show


def rows(page):
    return page.locator(".memory-activity tr:has(td)")


def test_activity_has_pages_and_filters(project, page, show, ann, bob, home):
    ann("delete", ann("save", f"Doomed {MARKUP}")["id"])
    bob("delete", bob("save", "Secret", "--scope", "personal")["id"])
    later = [{"ts": "2999-01-01T00:00:00Z", "user": "cy", "action": "note", "detail": n} for n in range(40)]
    Project(home / "memory/team").commit({"activity/cy.jsonl": "\n".join(map(json.dumps, later))})

    show("/memory")
    page.get_by_role("link", name="All activity").click()
    expect(page.get_by_role("status")).to_contain_text("42 actions")
    page.get_by_role("link", name="Next").click()
    expect(rows(page)).to_have_count(17)
    page.get_by_label("Action", exact=True).select_option("delete")
    page.get_by_role("button", name="Search").click()
    expect(rows(page)).to_contain_text([f"Doomed {MARKUP}"])
    page.get_by_label("Scope").select_option("personal")
    page.get_by_role("button", name="Search").click()
    expect(rows(page)).to_contain_text(["Secret"])

    assert "raise --limit" in project.run("memory", "activity").stdout
    assert len(bob("activity", "doomed", "--author", "ANN", "--action", "delete")["activity"]) == 1


def test_a_row_opens_its_own_entry_whatever_the_titles_are(page, show, ann, bob):
    bob("save", "Same title", "Of Bob.")
    of_ann = ann("save", "Same title", "Of Ann.")["id"]
    ann("edit", of_ann, "--title", "Renamed")
    show("/memory")
    rows(page).filter(has_text="ann").get_by_role("link", name="Same title").click()
    expect(page.locator("article")).to_have_text("Of Ann.")


def test_an_old_row_does_not_open_another_persons_entry(page, show, bob, home):
    bob("save", "Same title")
    row = {"ts": "2999-01-01T00:00:00Z", "user": "ann", "action": "note", "detail": "Same title"}
    Project(home / "memory/team").commit({"activity/ann.jsonl": json.dumps(row)})
    show("/memory")
    expect(rows(page).first).to_contain_text("Same title")
    expect(rows(page).first.get_by_role("link")).to_have_count(0)


def test_a_status_has_its_blocker_and_a_prune_names_only_the_teams_entries(page, show, bob, home):
    secret = bob("save", "Secret", "--scope", "personal")["id"]
    for id in (secret, bob("save", "Outdated")["id"]):
        bob("retire", id)
    bob("prune", "--days", "0")
    bob("status", "--task", "Long " * 30, "--progress", "40", "--blocker", "No keys")

    show("/memory")
    expect(rows(page).first).to_contain_text("(40%); blocked by: No keys")
    rows(page).filter(has_text="prune").get_by_role("link", name="Outdated").click()
    expect(page.locator(".note")).to_contain_text("bob deleted this note")
    everything = Project(home / "memory/team").git("log -p")
    assert "Secret" not in everything
    assert secret not in everything


def test_history_shows_what_differs(project, page, show, bob):
    id = bob("save", "Pool", "One.\nTwo.", "--tag", "db")["id"]
    bob("edit", id, "--tag", MARKUP, "--file", "src/a.py")
    bob("edit", id, "--body", "One.\nThree.")
    show(f"/memory/entry?id={id}")
    expect(page.locator("#memory-history .removed")).to_have_text(["- Two.", "- db"])
    expect(page.locator("#memory-history .added")).to_have_text(["+ Three.", f"+ {MARKUP}", "+ src/a.py"])
    assert "files:\n  +src/a.py" in project.run("memory", "show", id, "--history").stdout


def test_a_fact_keeps_its_earlier_wordings_and_its_old_address(page, show, ann):
    first = ann("save", "Deploys are on Tuesdays", "--kind", "fact")["id"]
    ann("save", "Deploys are on Tuesdays in Oslo too", "--kind", "fact")
    second = ann("edit", first, "--title", "We ship on Fridays")["id"]
    show(f"/memory/entry?id={first}")
    expect(page.locator(".note")).to_contain_text("ann reworded this fact")
    page.get_by_role("link", name="We ship on Fridays").click()
    expect(page.locator("#memory-history .removed")).to_have_text(["- Deploys are on Tuesdays"])
    titles = [version["title"] for version in ann("show", second, "--history")["history"]]
    assert titles == ["We ship on Fridays", "Deploys are on Tuesdays"]


@pytest.mark.parametrize("kind", ["gotcha", "fact"])
def test_a_deleted_entrys_address_says_who_and_when(project, page, show, ann, kind):
    id = ann("save", MARKUP, "--kind", kind)["id"]
    ann("delete", id)
    address = show(f"/memory/entry?id={id}")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator(".note")).to_contain_text(re.compile(rf"ann deleted this {kind} .* on .*\d:\d\d"))
    assert status_of(address, f"/memory/entry?id={id}") == 404
    assert "ann deleted it on" in project.run("memory", "show", id[-8:], code=1).stderr


def test_links_in_an_entry_work_as_in_a_document(page, show, bob):
    body = (
        "[rule](docs/specs/pay.md#restrictions) `src/a.py:1` [lost](no.py) [down](#the-fix)"
        " https://127.0.0.1:1/x\n\n## The fix\n"
    )
    show(f"/memory/entry?id={bob('save', 'Links', body)['id']}")
    addresses = page.locator("article a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert addresses == [
        "/document?id=docs%2Fspecs%2Fpay.md#restrictions",
        "/file?path=src%2Fa.py#L1",
        "/file?path=no.py",
        "#the-fix",
        "https://127.0.0.1:1/x",
    ]
    expect(page.locator("article .link-note")).to_have_text("missing")
    expect(page.locator("#the-fix")).to_have_text("The fix")


def test_a_search_for_an_id_finds_its_entry(page, show, bob):
    id = bob("save", "Wanted")["id"]
    bob("save", "Another note by bob")
    for words in (id, id[-8:]):
        show(f"/memory/entries?q={words}")
        expect(page.get_by_role("listitem")).to_have_text([re.compile("Wanted")])
        assert [row["id"] for row in bob("search", words)["results"]] == [id]


def test_letter_case_makes_no_second_author(page, show, join, ann, bob):
    for number, member in enumerate([ann, join("Ann", "desktop")]):
        member("save", f"Note {number}")
        member("status", "--task", "Cards")
    show("/memory")
    ((name, count),) = bob("status")["by_author"].items()
    assert count == 2
    expect(page.get_by_role("link", name=f"{name} 2", exact=True)).to_be_visible()
    expect(page.locator("#memory-statuses article")).to_have_count(1)


def test_a_profile_has_the_name_and_the_email(project, page, show, home):
    profile = {"user": "ann", "name": "Ann Example", "email": "ann@example.com"}
    Project(home / "memory/team").commit({"profiles/ann.json": json.dumps(profile)})
    show("/memory")
    expect(page.locator("#memory-profiles")).to_contain_text(re.compile(r"Ann Example\s*ann@example.com"))
    assert "Ann Example" in project.run("memory", "profile").stdout
