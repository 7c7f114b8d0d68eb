"""`@path` imports and `AGENTS.override.md`."""

import random

import pytest
from hook_support import context, send, tool_call
from support import doc, ids, posix_only

MONEY = "# Money\nNEVER use floats.\n"


def governing(project, path):
    return ids(project.json("resolve", path))


def test_an_imported_page_governs_what_its_importer_does(make):
    project = make(
        {
            "pay/a.py": "",
            "web/b.py": "",
            "pay/CLAUDE.md": "@../guides/money.md\n",
            "guides/money.md": MONEY + "\nSee @../docs/tax.md, and not `@code.md`.\n",
            "guides/code.md": "NEVER read this.\n",
            "docs/tax.md": "ALWAYS round up.\n",
        }
    )
    rules = [rule["text"] for rule in project.json("rules", "pay/a.py")["rules"]]
    assert {"NEVER use floats.", "ALWAYS round up."} <= set(rules)
    assert not any(text.startswith("@") or "read this" in text for text in rules)
    assert governing(project, "web/b.py") == []
    assert project.problems() == []

    project.write({"pay/CLAUDE.md": "Be kind.\n"})
    assert ids(project.json("list")) == ["pay/CLAUDE.md"]


def test_an_import_counts_as_soon_as_its_page_is_written(make):
    project = make({"src/a.py": "", "CLAUDE.md": "@guides/money.md\n"})
    assert governing(project, "src/a.py") == ["CLAUDE.md"]
    project.write({"guides/money.md": MONEY})
    found = project.json("resolve", "src/a.py")["results"]
    assert [(row["source"], row["always"]) for row in found] == [("agents-md", True), ("import", True)]


def test_a_check_in_an_imported_page_runs_in_the_git_hook(make):
    check = "- No prints.\n  ```yaml check\n  id: no-print\n  forbid_regex: print\n  bad: print(1)\n  ```\n"
    project = make({"pay/CLAUDE.md": "@../guides/a.md\n", "guides/a.md": check, "pay/a.py": ""})
    project.stage({"pay/a.py": "print(1)\n", "web/b.py": "print(1)\n"})
    violations = project.json("check", "--mode", "staged")["violations"]
    assert [violation["path"] for violation in violations] == ["pay/a.py"]


def test_a_spec_and_a_scoped_rule_keep_their_globs(make):
    rule = "---\nglobs: lib/**\n---\nUse tabs.\n"
    listing = "@docs/specs/sums.md\n@.cursor/rules/lib.mdc\n@docs/specs/plain.md\n"
    files = {"CLAUDE.md": listing, ".cursor/rules/lib.mdc": rule, "docs/specs/plain.md": MONEY}
    project = make({"src/a.py": "", "lib/b.py": "", "c.py": "", **files, **doc("sums", ["src/**"])})
    assert governing(project, "c.py") == ["CLAUDE.md", "plain"]
    assert project.json("coverage")["uncovered"] == ["c.py", "lib/b.py"]


def test_a_cycle_is_read_once_and_named(make):
    project = make(
        {"a.py": "", "CLAUDE.md": "@one.md\n", "one.md": "@two.md\n", "two.md": MONEY + "@one.md\n"}
    )
    assert governing(project, "a.py") == ["CLAUDE.md", "one.md", "two.md"]
    assert project.problems() == [("warning", "import-cycle")]
    assert "one.md -> two.md -> one.md" in project.out("validate")


def test_a_chain_ends_where_the_clients_end_it(make):
    pages = {f"p{number}.md": f"Rule {number}.\n\n@p{number + 1}.md\n" for number in range(1, 6)}
    project = make({"a.py": "", "CLAUDE.md": "@p1.md\n", **pages, "p6.md": MONEY})
    assert governing(project, "a.py") == ["CLAUDE.md", *pages]
    assert project.problems() == [("warning", "import-too-deep")]


def test_an_import_never_leaves_the_island(make, tmp_path):
    project = make(
        {"a.py": "", "CLAUDE.md": f"Be kind.\n\n@../secret.md\n@~/secret.md\n@{tmp_path}/secret.md\n"}
    )
    (project.root.parent / "secret.md").write_text(MONEY)
    assert governing(project, "a.py") == ["CLAUDE.md"]
    assert set(project.problems()) == {("warning", "import-outside")}
    assert "@../secret.md is outside the project" in project.out("validate")
    assert "@~/secret.md is outside the project" in project.out("validate")


@posix_only
def test_a_symlink_is_followed_only_inside_the_island(make):
    project = make({"a.py": "", "CLAUDE.md": "@out.md\n@in.md\n", "guides/money.md": MONEY})
    (project.root.parent / "secret.md").write_text("A secret.\n")
    (project.root / "out.md").symlink_to("../secret.md")
    (project.root / "in.md").symlink_to("guides/money.md")
    project.commit()
    assert governing(project, "a.py") == ["CLAUDE.md", "guides/money.md"]
    assert "out.md: the symlink leads outside" in project.run("list").stderr


def test_an_ignored_import_is_passed_over_aloud(make):
    project = make({"a.py": "", "CLAUDE.md": "@mine.md\n", "mine.md": MONEY, ".gitignore": "mine.md\n"})
    assert governing(project, "a.py") == ["CLAUDE.md"]
    assert "(mine.md): ignored by git" in project.run("list").stderr


def test_the_hook_leaves_out_what_the_client_imports_itself(make):
    files = {"CLAUDE.md": "@one.md\n", "one.md": "@money.md\n", "money.md": MONEY}
    project = make({"src/a.py": "", **files})
    assert context(project) == ""
    project.write({"CLAUDE.md": None, "GEMINI.md": "@one.md\n"})
    assert "NEVER use floats" in context(project, session_id="two")


def test_an_override_replaces_only_the_file_beside_it(make):
    files = {"AGENTS.md": "Be kind.\n", "pay/AGENTS.md": "Run all.\n", "pay/AGENTS.override.md": "Run few.\n"}
    project = make({"pay/a.py": "", **files})
    assert governing(project, "pay/a.py") == ["pay/AGENTS.override.md", "AGENTS.md"]
    assert project.problems() == []

    project.write({"pay/AGENTS.override.md": "\n"})
    assert "pay/AGENTS.md" in governing(project, "pay/a.py")
    project.write({"pay/AGENTS.override.md": "Run few.\n", "pay/CLAUDE.md": "@AGENTS.md\n"})
    assert "pay/AGENTS.md" in governing(project, "pay/a.py")


def test_a_warm_cache_links_as_a_cold_one_does(make, tmp_path, monkeypatch):
    names = ["CLAUDE.md", "src/AGENTS.md", "src/AGENTS.override.md", "one.md", "docs/two.md", "src/three.md"]
    project = make({"src/a.py": "", "b.py": ""})
    chance = random.Random(1)

    def answers():
        bank = project.bank
        return bank.list(), bank.resolve_path("src/a.py"), bank.resolve_path("b.py"), bank.validate()

    for step in range(30):
        name = chance.choice(names)
        way_up = "../" * name.count("/")
        text = "A rule.\n\n" + "".join(
            f"@{way_up}{other}\n" for other in chance.sample(names, chance.randrange(3))
        )
        is_deleted = (project.root / name).exists() and chance.random() < 0.3
        project.stage({name: None if is_deleted else text})
        warm = answers()
        with monkeypatch.context() as patch:
            patch.setenv("MEMOBANK_CACHE_DIR", str(tmp_path / f"cold{step}"))
            assert warm == answers()


@pytest.mark.parametrize("name", [".ruler/AGENTS.md", ".junie/AGENTS.md", ".roo/rules/CLAUDE.md"])
def test_the_hook_sends_a_file_that_only_has_the_name_of_one_that_the_client_loads(make, name):
    project = make({"src/a.py": "", name: MONEY})
    read = tool_call("Read", {"file_path": str(project.root / "src/a.py")}, "postToolUse")
    assert "NEVER use floats" in context(project)
    assert "NEVER use floats" in str(send(project, "cursor", {**read, "session_id": "two"}))
