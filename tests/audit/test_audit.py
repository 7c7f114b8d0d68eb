"""`memobank audit`, on projects with rule files and no set-up."""

import pytest
from support import doc, posix_only

CODE = {"src/a.py": "a = 1\n", "web/b.ts": "let b = 1\n"}
LIMIT = "- Never let a source file grow past 300 lines.\n"
SHARED = "- Never commit a secret.\n- Always write a test first.\n- Never push to the main branch.\n"


def cursor_rule(name, body, header="alwaysApply: true"):
    return {f".cursor/rules/{name}.mdc": f"---\n{header}\n---\n{body}"}


def duplicates(project):
    rows = project.json("audit")["duplicates"]
    return [(row["same"], sorted(place["path"] for place in row["places"])) for row in rows]


def test_it_names_what_is_wrong_and_writes_nothing(make):
    files = {"AGENTS.md": f"{LIMIT}- Always start at `src/old.py`.\n", ".cursor/rules/lost.md": LIMIT}
    project = make(CODE | files | {"src/old.py": "old = 1\n"} | cursor_rule("a", LIMIT.replace("3", "5")))
    project.commit({"src/old.py": None, "src/new.py": "old = 1\n"})

    found = project.json("audit")
    assert list(found) == "unloaded broken duplicates always_loaded rules violations specs next".split()
    assert found["broken"] == project.json("drift")["findings"]
    assert found["specs"] == {"count": 0, "covered_files": 0, "source_files": 3, "stale": 0}
    mend, fix, write_checks = found["next"]
    assert "lost.md" in mend
    assert "memobank fix" in fix
    assert "rules --todo" in write_checks

    text = project.out("audit")
    assert "AGENTS.md:2 cites `src/old.py`, which moved to src/new.py" in text
    assert "300 lines" in text
    assert "500 lines" in text
    assert project.git("status --porcelain --ignored") == ""


def test_it_fits_one_screen_and_verbose_shows_all(make):
    lost = {f".cursor/rules/lost{number}.md": LIMIT for number in range(50)}
    project = make(CODE | lost)
    assert "47 more files" in project.out("audit")
    assert "Dead references" not in project.out("audit")
    assert all(path in project.out("audit", "--verbose") for path in [*lost][::10])


def test_outside_git_it_says_what_it_did_not_check(make):
    project = make(CODE | {"AGENTS.md": LIMIT})
    (project.root / ".git").rename(project.root.parent / "moved.git")
    result = project.run("audit")
    assert "not checked" in result.stderr
    assert "no reference is dead" not in result.stdout


@pytest.mark.parametrize(
    ("files", "path", "words"),
    [
        (cursor_rule("a", LIMIT, "globs: *.go"), ".cursor/rules/a.mdc", "no file matches"),
        ({".cursor/rules/a.mdc": LIMIT}, ".cursor/rules/a.mdc", "no header"),
        ({"AGENTS.md": "x" * 32_778, "src/AGENTS.md": LIMIT}, "AGENTS.md", "last 10 bytes"),
        ({"AGENTS.md": "x" * 20_000, "src/AGENTS.md": "y" * 20_000}, "src/AGENTS.md", "those above it"),
    ],
)
def test_a_rule_file_that_does_not_work(make, files, path, words):
    (row,) = make(CODE | files).json("audit")["unloaded"]
    assert row["path"] == path
    assert words in row["reason"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (LIMIT, "1. **Never** let a source file grow past 300 lines\n", True),
        (LIMIT, LIMIT.replace("300", "500"), False),
        ("- Always install packages with `npm`.\n", "- Always install packages with `pnpm`.\n", False),
        ("- Always use default exports in modules.\n", "- Never use default exports in modules.\n", False),
        (LIMIT, "- Never let any source file get past 300 lines.\n", None),
        (
            "- Use factory functions for nodes in tests.\n",
            "- Use factory functions for plans in tests.\n",
            None,
        ),
        (LIMIT + LIMIT.replace("300", "400"), LIMIT.replace("300", "500"), None),
    ],
)
def test_what_counts_as_a_copy(make, one, other, same):
    project = make(CODE | {"AGENTS.md": one} | cursor_rule("a", other))
    assert duplicates(project) == ([] if same is None else [(same, [".cursor/rules/a.mdc", "AGENTS.md"])])


def test_rules_for_other_files_may_differ(make):
    assert not duplicates(make(CODE | {"src/AGENTS.md": LIMIT, "web/AGENTS.md": LIMIT.replace("3", "5")}))


def test_a_few_words_in_folders_of_their_own_are_boilerplate(make):
    assert not duplicates(
        make(CODE | dict.fromkeys(["src/AGENTS.md", "web/AGENTS.md"], "- Never edit this.\n"))
    )


def test_in_copied_files_any_edit_is_drift_but_the_name_of_the_client_is_not(make):
    rules = SHARED + "- Always run the linter before you open a pull request{}.\n- Always read `{}` first.\n"
    files = {"AGENTS.md": rules.format("", "a.mdc"), "CLAUDE.md": rules.format(" or merge", "a.md")}
    assert [same for same, _ in duplicates(make(CODE | files))] == [False, True, True, True, True]


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": LIMIT, "CLAUDE.md": f"<!-- Generated from AGENTS.md. Do not edit. -->\n{LIMIT}"},
        dict.fromkeys(("AGENTS.md", "CLAUDE.md"), f"# Notes\n\n## Managed by sync: do not edit\n\n{LIMIT}"),
        {".ruler/rules.md": LIMIT, "AGENTS.md": LIMIT, "CLAUDE.md": LIMIT},
        {
            f"{folder}/{name}.md": f"- Never import {name} here.\n"
            for folder in (".claude/rules", ".kiro/steering")
            for name in ("one", "two", "three")
        },
    ],
)
def test_generated_copies_do_not_count(make, files):
    assert duplicates(make(CODE | files)) == []


@posix_only
def test_a_symlink_is_no_copy_and_costs_once(make):
    project = make(CODE | {"AGENTS.md": LIMIT} | cursor_rule("a", "- Never guess.\n", "globs: *.py"))
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    found = project.json("audit")
    assert found["duplicates"] == []
    assert [row["paths"] for row in found["always_loaded"]] == [["CLAUDE.md"], ["AGENTS.md"], ["AGENTS.md"]]


def test_each_client_with_files_has_its_cost(make):
    files = {"CLAUDE.md": "@notes.md\n", "notes.md": "x" * 400, "src/CLAUDE.md": LIMIT}
    files |= {".claude/rules/py.md": f"---\npaths: ['*.py']\n---\n{LIMIT}", ".kiro/steering/a.md": "y" * 40}
    assert make(CODE | files).json("audit")["always_loaded"] == [
        {"client": "claude-code", "tokens": 103, "paths": ["notes.md", "CLAUDE.md"]},
        {"client": "kiro", "tokens": 10, "paths": [".kiro/steering/a.md"]},
    ]


def test_rules_are_counted_once_by_what_enforces_them(make):
    check = "language: python, forbid_regex: 'a =', bad: a = 1"
    entries = f"""
- {{document: AGENTS.md, rule: commit a secret, id: secret, {check}}}
- {{document: AGENTS.md, rule: write a test, skip: no program can judge it}}
- {{document: AGENTS.md, rule: push to, id: push, level: remind, {check}}}
"""
    files = {"AGENTS.md": SHARED + LIMIT, "CLAUDE.md": LIMIT, ".memobank/checks/rules.yaml": entries}
    found = make(CODE | files | {"docs/specs/README.md": "- Never count this page.\n"}).json("audit")
    assert found["rules"] == {"total": 4, "checked": 1, "reminded": 1, "skipped": 1, "todo": 1}
    assert found["violations"] == 1


def test_specs_are_counted_without_the_page_of_init(make):
    project = make(CODE | doc("pay", ["src/**"]))
    project.run("init", "--no-hook")
    project.commit({"src/a.py": "a = 2\n"})
    assert project.json("audit")["specs"] == {"count": 1, "covered_files": 1, "source_files": 2, "stale": 1}
