"""`memobank rules`."""

import pytest
from check_support import Agent, checked
from support import doc, posix_only, registry

CODE = {"src/a.py": "", "web/b.ts": ""}
RULE_FILE = ".cursor/rules/style.mdc"
PLAIN = (
    "---\ndescription: House style\nglobs: src/**\n---\n# Style\n\nAsk.\n\n## Files\n- One\n  line\n- Two\n"
)


def rows(project, *paths):
    return [(rule["line"], rule["text"]) for rule in project.json("rules", *paths)["rules"]]


@pytest.fixture
def project(make):
    body = "## Background\nOnce.\n\n## Restrictions\n- NEVER guess.\n"
    return make(CODE | registry() | doc("core", ["src/**"], body) | {"web/AGENTS.md": "Ask.\n"})


def test_a_path_gives_the_rules_that_govern_it(project):
    place = {"document": "core", "path": "docs/specs/core.md", "line": 15}
    expected = place | {"text": "- NEVER guess.", "id": None, "checked": False, "directive": True}
    assert project.json("rules", "src/a.py")["rules"] == [expected]


@pytest.mark.parametrize("paths", [[], ["src/a.py", "web/b.ts"]])
def test_no_path_or_every_path_gives_all_rules(project, paths):
    assert sorted(rows(project, *paths)) == [(1, "Ask."), (15, "- NEVER guess.")]


def test_the_text_names_each_rules_place(project):
    assert project.out("rules", "b.ts", cwd="web") == "web/AGENTS.md:1\n    Ask.\n1 rule in 1 document\n"


def test_a_page_that_is_only_linked_adds_no_rules(make):
    project = make({"AGENTS.md": "Read `docs/api.md`.\n", "docs/api.md": "Never guess.\n"})
    assert rows(project) == [(1, "Read `docs/api.md`.")]


def test_a_draft_is_marked(project):
    project.write(doc("core", ["src/**"], "- Wait.", status="draft"))
    assert "docs/specs/core.md:11 (draft)\n" in project.out("rules", "src/a.py")


def test_always_on_rules_come_last(project):
    project.write({RULE_FILE: "---\nalwaysApply: true\n---\nBe brief.\n"})
    assert rows(project, "src/a.py") == [(15, "- NEVER guess."), (4, "Be brief.")]


def test_a_missing_path_names_a_near_one(project):
    assert "src/a.py" in project.out("rules", "src/aa.py")


@posix_only
def test_a_line_break_in_a_name_forges_no_line(make):
    project = make({"a\nforged/AGENTS.md": "Ask.\n", "a\nforged/b.py": ""})
    output = project.out("rules")
    assert "forged" in output
    assert "\nforged" not in output


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("# Style\n## Don't\n- Guess\n## Do\n- Ask", ["## Don't\n- Guess", "- Ask"]),
        ("# Style\n## Files\n### Avoid\n- Locks", ["### Avoid\n- Locks"]),
        ("Never do these:\n## Files\n- Locks", ["Never do these:", "Never do these:\n- Locks"]),
        ("# Style\n# Forbidden\n## Files\n- Locks", ["# Forbidden\n- Locks"]),
    ],
)
def test_a_rule_is_listed_with_the_heading_that_negates_it(make, body, expected):
    assert [text for _, text in rows(make({"AGENTS.md": body}))] == expected


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n"),
        "\ufeff" + PLAIN,
        PLAIN.replace("# Style\n\n", "Style\n=====\n"),
        PLAIN.rstrip(),
    ],
    ids=["plain", "CRLF", "BOM", "setext", "no last line break"],
)
def test_how_a_file_is_saved_changes_nothing(make, saved):
    project = make(CODE | {RULE_FILE: saved})
    assert rows(project, "src/a.py") == [(7, "Ask."), (10, "- One\n  line"), (12, "- Two")]


def test_a_description_over_several_lines_is_a_rule_even_with_no_body(make):
    project = make(CODE | {RULE_FILE: "---\nglobs: src/**\ndescription: >\n  Never\n  guess.\n---\n"})
    assert rows(project, "src/a.py") == [(3, "Never guess.")]


def test_a_long_match_shows_both_its_ends_and_a_lone_word_its_line(make):
    heading = {"id": "h2", "multiline": True, "forbid_regex": r"\A---\n(.*\n)*?# .*", "bad": "---\n# A"}
    word = {"id": "word", "language": "python", "forbid": "request", "bad": "request"}
    project = make(checked(heading, word))
    project.stage({"src/a.txt": "---\n" + "key: value\n" * 30 + "# Title\n", "src/a.py": "a = request.url\n"})
    texts = [project.out("check", "--mode", "staged"), project.out("rules", "--run")]
    project.commit()
    for text in (*texts, project.out("rules", "--run", "--history", 1)):
        assert "src/a.txt:1: --- ... # Title (32 lines)\n" in text
        assert "src/a.py:1: a = request.url\n" in text

    long, short = project.json("rules", "--run")["violations"]
    assert long["text"].startswith("--- key: value key:")
    assert (short["text"], short["excerpt"]) == ("request", "a = request.url")
    assert "src/b.py:1: b = request.url" in Agent(project).edit("src/b.py", "b = request.url\n")
