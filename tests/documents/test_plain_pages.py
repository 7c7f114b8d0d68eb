"""CodeRabbit's instructions, glossaries, plain pages, and what `list` passes over."""

import pytest
from hook_support import context
from support import doc, ids, registry

CODERABBIT = """\
language: en-US
reviews:
  path_instructions:
    - path: "src/**/*.py"
      instructions: |
        NEVER use floats.

        ## Tests
        ```
        an open block
    - path: web/**
      instructions: Escape all text.
    - path: "!web/**"
      instructions: >-
        Keep it
        short.
"""
GLOSSARY = """\
# Shop

## Language

**Order**:
A request for goods,
made by a customer.
_Avoid_: Purchase, transaction (too vague)

- **Voucher:** a prepaid credit.
- An **Order** has one **Voucher** at most.

| Term | Definition | Aliases to avoid |
|---|---|---|
| **Hold** | One copy set aside. | reservation |
"""


def rules(project, path):
    return [(rule["line"], rule["text"].split("\n")[-1]) for rule in project.json("rules", path)["rules"]]


@pytest.fixture
def reviewed_by_bot(make):
    return make({"src/a.py": "", "web/b.ts": "", ".coderabbit.yaml": CODERABBIT})


def test_each_path_instruction_is_only_for_its_own_files(reviewed_by_bot):
    project = reviewed_by_bot
    assert rules(project, "web/b.ts") == [(13, "Escape all text.")]
    assert (6, "NEVER use floats.") in rules(project, "src/a.py")
    for_python = project.out("context", "--path", "src/a.py", "floats")
    assert "Keep it short." in for_python
    assert "Escape" not in for_python
    assert project.problems() == []


def test_the_hook_brings_another_paths_instruction_later(reviewed_by_bot):
    first = context(reviewed_by_bot)
    assert ("NEVER use floats" in first, "Escape" in first) == (True, False)
    second = context(reviewed_by_bot, path="web/b.ts")
    assert ("NEVER use floats" in second, "Escape" in second) == (False, True)


@pytest.mark.parametrize("text", ["", "reviews:\n  profile: chill\n", "reviews:\n  path_instructions: []\n"])
def test_settings_with_no_instructions_add_nothing(make, text):
    project = make({".coderabbit.yaml": text})
    assert (project.json("list")["total"], project.problems()) == (0, [])


@pytest.mark.parametrize(
    "entries", [" [a", " text", "\n    - instructions: Be kind.", "\n    - path: [a, b]"]
)
def test_bad_instructions_are_a_warning_at_their_line(make, entries):
    project = make({".coderabbit.yaml": f"reviews:\n  path_instructions:{entries}\n"})
    assert project.problems() == [("warning", "unreadable")]
    assert project.json("validate")["problems"][0]["line"] >= 2


def test_the_settings_file_still_makes_its_own_spec_stale(make):
    project = make({".coderabbit.yaml": CODERABBIT, **doc("bots", [".coderabbit.yaml"])})
    project.commit({".coderabbit.yaml": CODERABBIT.replace("en-US", "de-DE")})
    assert project.states() == {"bots": "stale"}


@pytest.mark.parametrize(
    ("word", "definition"),
    [
        ("order", "A request for goods, made by a customer."),
        ("transaction", "A request for goods, made by a customer."),
        ("Voucher", "a prepaid credit."),
        ("reservation", "One copy set aside."),
    ],
)
def test_a_glossary_defines_terms(make, word, definition):
    found = make({"CONTEXT.md": GLOSSARY}).json("term", word)["definitions"]
    assert [each["definition"] for each in found] == [definition]


def test_two_glossaries_are_two_domains_and_our_own_term_wins(make):
    project = make(
        {"CONTEXT.md": GLOSSARY, "src/stock/CONTEXT.md": "**Order**: a sequence.\n", "src/a.py": ""}
    )
    assert project.json("term", "Order")["verdict"] == "ambiguous"
    assert ids(project.json("resolve", "src/a.py")) == []

    project.write({"docs/order.md": "---\nid: order\nkind: term\ntitle: Order\nstatus: active\n---\nOurs.\n"})
    assert [each["definition"] for each in project.json("term", "Order")["definitions"]] == ["Ours."]


def test_plain_pages_in_our_folders_are_searched_and_are_no_errors(make):
    pages = {
        "docs/specs/README.md": "# Specs\n",
        "docs/specs/old/sums.md": "# Rounding\n",
        "docs/specs/site.md": "---\ntitle: Site\nstatus: in progress\n---\nText.\n",
        "docs/archive/README.md": "# Old\n",
        "docs/archive/sums.md": "# Older\n",
    }
    project = make({"src/a.py": "", **pages, **doc("sums", ["src/**"], "")})
    assert [problem for problem in project.problems() if problem[1] != "missing-section"] == [
        ("warning", "no-header"),
        ("warning", "no-header"),
    ]
    assert project.json("search", "rounding")["results"][0]["path"] == "docs/specs/old/sums.md"
    assert project.json("get", "sums")["path"] == "docs/specs/sums.md"
    project.run("review", "--all")
    assert project.states() == {}


def test_an_entry_of_documents_that_matches_nothing_is_a_warning(make):
    entries = [{"files": "guides/*.md"}, {"files": "guide/auth.md", "applies_to": ["src/**"]}]
    project = make({"guides/auth.md": "# Auth\n", **registry(documents=entries)})
    assert project.problems() == [("warning", "no-matching-page")]
    assert "guide/auth.md" in project.out("validate")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (".newtool/rules/style.md", "in no place that we read"),
        ("rules/style.mdc", "in no place that we read"),
        (".goosehints", "in no place that we read"),
        ("docs/adr/0001-sums.adoc", "in no place that we read"),
        (".cursor/rules/style.md", "Cursor ignores .md rules"),
        (".claude/rules/style.md", "left out by `sources`"),
        ("web/AGENTS.md", "ignored by git"),
    ],
)
def test_list_says_what_it_has_passed_over(make, name, reason):
    settings = registry(sources=["cursor", "agents-md", "adr"])
    project = make({name: "Be kind.\n", "web/CLAUDE.md": "Hi.\n", ".gitignore": "AGENTS.md\n", **settings})
    assert f"({name}): {reason}" in project.run("list").stderr


def test_list_is_silent_about_ordinary_files(make):
    names = [
        "README.md",
        "docs/guide.md",
        "docs/adr/README.md",
        "docs/adr/0000-template.md",
        "src/rules/a.md",
    ]
    project = make({**dict.fromkeys(names, "Text.\n"), "AGENTS.md": "Be kind.\n"})
    assert project.run("list").stderr == ""
