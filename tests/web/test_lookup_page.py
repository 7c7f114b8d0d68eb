"""Look up."""

from page_support import MARKUP
from playwright.sync_api import expect
from support import Project, doc, serving_pages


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


def test_a_hit_has_a_plain_snippet_and_leads_to_its_section(make, page):
    filler = "Some words.\n\n" * 60
    body = f"## Notes\n{filler}## Notes\n- [ ] **Never** [refund](a.md) `twice`\n\n## End\n{filler}"
    with serving_pages(make(doc("pay", [], body))) as address:
        page.goto(f"{address}lookup?q=refund")
        expect(page.locator(".hits p")).to_have_text("Never refund twice")
        page.locator(".hits a").click()
        expect(page.get_by_role("heading", name="Notes").last).to_be_in_viewport()


def test_what_is_said_of_a_path_with_no_spec_is_true(make, page):
    always = {"a/.cursor/rules/all.mdc": "---\nalwaysApply: true\n---\nNEVER guess.\n"}
    scoped = {"a/.cursor/rules/py.mdc": "---\nglobs: '*.py'\n---\nNEVER print.\n"}
    with serving_pages(make(always | scoped)) as address:
        for path, words in {"a/x.txt": "Only always-on documents", "a/x.py": "Only rule files"}.items():
            page.goto(f"{address}lookup?path={path}")
            expect(page.locator("main")).to_contain_text(words)
            expect(page.locator("main")).not_to_contain_text("No spec governs")

        page.goto(f"{address}lookup?path=x.txt")
        expect(page.locator("main")).to_contain_text("No spec governs")
        expect(page.locator(".note")).to_have_text("x.txt does not exist yet.")


def test_given_and_left_out_sections_lead_to_their_places(make, page):
    files = {}
    for number in range(3):
        contract = " ".join(f"word{number}x{each}" for each in range(2000))
        rules = f"## Contract\n{contract}\n\n## Restrictions\n- NEVER guess {number}.\n"
        files |= doc(f"spec{number}", ["src/**"], rules)
    with serving_pages(make(files)) as address:
        page.goto(f"{address}lookup?path=src/a.py")
        page.get_by_role("link", name="spec1: Restrictions").click()
        expect(page.locator("h2:has(:target)")).to_have_text("Restrictions")

        page.go_back()
        expect(page.locator(".left-out a:visible")).to_have_count(0)
        page.get_by_text("did not fit the budget").click()
        page.locator(".left-out a").first.click()
        expect(page.locator("h2:has(:target)")).to_have_text("Contract")


def test_in_a_subfolder_a_path_is_read_as_context_reads_it(make, page):
    project = make(doc("pay", ["src/**"]) | {"src/a.py": "", "a.py": ""})
    heading = page.get_by_role("heading", name="Documents that govern")
    with serving_pages(Project(project.root / "src")) as address:
        for typed in ("a.py", "../a.py", "src/a.py"):
            (expected,) = project.json("context", "--path", typed, cwd="src")["query"]["paths"]
            page.goto(f"{address}lookup?path={typed}")
            expect(heading).to_have_text(f"Documents that govern {expected}")

        page.goto(f"{address}file?path=src/a.py")
        page.get_by_role("link", name="Look up its rules").click()
        expect(heading).to_have_text("Documents that govern src/a.py")


def test_look_up_leads_to_the_entries_that_link_the_path(project, page):
    project.run("memory", "save", "The pool deadlocks", "Keep it above one.", "--file", "src/a.py")
    with serving_pages(project) as address:
        page.goto(f"{address}lookup?path=src/a.py")
        page.get_by_role("link", name="The pool deadlocks").click()
        expect(page.get_by_text("Keep it above one.").first).to_be_visible()
        page.get_by_role("link", name="src/a.py").click()
        expect(page.locator("main")).to_contain_text("def charge_card")


def test_a_folder_shows_the_documents_that_govern_its_files(make, page):
    files = doc("pay", ["src/pay/**"]) | doc("py", ["**/*.py"]) | doc("lib", ["lib/**"])
    with serving_pages(make(files | dict.fromkeys(["src/pay/a.py", "src/b.py", "lib/c.py"], ""))) as address:
        page.goto(f"{address}lookup?path=src")
    expect(page.locator(".governing li")).to_have_text(
        ["py docs/specs/py.md · 2 files", "pay docs/specs/pay.md · 1 file"]
    )
    expect(page.locator("main")).not_to_contain_text("No spec governs")


def test_in_a_subfolder_the_offered_path_can_be_typed(make, page):
    project = make(doc("pay", ["src/**"]) | {"src/pay/refunds.py": ""})
    with serving_pages(Project(project.root / "src")) as address:
        page.goto(f"{address}lookup?path=pay/refund.py")
        offered = page.locator(".note").inner_text().split()[-1].removesuffix("?")
        page.get_by_label("for a path").fill(offered)
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="src/pay/refunds.py")).to_be_visible()
