"""The page of a tracked file or folder, and what it must never show."""

import pytest
from page_support import MARKUP, request
from playwright.sync_api import expect
from support import doc, posix_only, registry, serving_pages

from memobank.web.links import Links

SECRET = "the-secret-word"
LINES = "".join(f"line_{number} = '{MARKUP}'\n" for number in range(1, 200))


def test_a_file_has_numbered_lines_and_a_range_lands(make, page):
    project = make(doc("pay", ["src/**"]) | {"src/a #1.py": LINES})
    with serving_pages(project) as address:
        page.goto(address.rstrip("/") + Links().file("src/a #1.py") + "#L103-L105")
        expect(page.locator(".in-range a")).to_have_text(["103", "104", "105"])
        expect(page.locator("#L103")).to_be_in_viewport()
        expect(page.locator("#L103")).to_contain_text(f"line_103 = '{MARKUP}'")

        page.get_by_role("link", name="Look up its rules").click()
        expect(page.locator("article").first).to_contain_text("NEVER guess")


def test_walking_through_folders_to_formatted_markdown(make, page):
    project = make({"notes/guide.md": f"# Guide\n{MARKUP}\n", "notes/z/a.py": ""})
    project.write({"notes/untracked.txt": ""})
    with serving_pages(project) as address:
        page.goto(f"{address}file")
        page.get_by_role("link", name="notes/").click()
        expect(page.locator(".folder-entries a")).to_have_text(["z/", "guide.md"])
        page.get_by_role("link", name="guide.md").click()
        expect(page.locator("#guide")).to_have_text("Guide")
        page.get_by_role("link", name="Show its lines").click()
        expect(page.locator("#L1")).to_contain_text("# Guide")


@posix_only
def test_only_tracked_files_of_the_slices_are_shown(make):
    make({"a.txt": SECRET}, name="neighbour")
    files = {"app/a.txt": "public", "app/swapped.txt": "", "app/lib/a.txt": "", "other/a.txt": SECRET}
    project = make(registry("app=app") | files | {".gitignore": "*.env\n", "app/a.env": SECRET})
    targets = ["a.env", "new.txt", "../other/a.txt", "../../neighbour/a.txt", "../.git/config", "../other"]
    for number, target in enumerate(targets):
        (project.root / f"app/link{number}").symlink_to(target)
    (project.root / "app/harmless").symlink_to("a.txt")
    project.commit()
    project.write({"app/new.txt": SECRET, "app/docs/specs/new.md": SECRET, "app/swapped.txt": None})
    (project.root / "app/swapped.txt").symlink_to("a.env")

    hidden = [f"app/{target}" for target in targets] + [f"app/link{number}" for number in range(len(targets))]
    hidden += ["app/link5/a.txt", "app/swapped.txt", "app/docs/specs/new.md", ".git", "..", "app/%00"]
    hidden.append(f"{project.root}/other/a.txt")
    with serving_pages(project) as address:
        for path in hidden:
            status, html = request(address, f"/file?path={path}")
            assert (status, SECRET in html) == (404, False), path
        assert "public" in request(address, "/file?path=app/harmless")[1]
        assert "other/" not in request(address, "/file?path=.")[1]
        assert "link0" not in request(address, "/file?path=app")[1]


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"\x89PNG\0", "binary file"), (b"x" * 2**21, "too large"), (b"\n" * 30_000, "too large")],
    ids=["binary", "bytes", "lines"],
)
def test_a_file_that_cannot_be_shown_says_why(make, content, words):
    with serving_pages(make({"data": content})) as address:
        status, html = request(address, "/file?path=data")
    assert status == 200
    assert words in html


def test_the_old_address_of_a_moved_file_offers_the_new_one(make, page):
    project = make({"src/old.py": LINES})
    project.git("mv src/old.py src/new.py")
    with serving_pages(project) as address:
        assert page.goto(f"{address}file?path=src/old.py").status == 404
        page.get_by_role("link", name="src/new.py").click()
        expect(page.locator("#L1")).to_contain_text("line_1 ")
