"""Rule files that are known by a name or a key, their titles, and those that are test data or too large."""

import pytest
from hook_support import context
from support import doc, ids, registry

RULE = "- NEVER swallow an error in `src/a.py`.\n"
RECORD = f"## Context\n\nErrors got lost.\n\n## Decision\n\n{RULE}"
SKILL = ".claude/skills/errors/SKILL.md"


def governing(project, path, **options):
    return ids(project.json("resolve", path, **options))


def test_geminis_style_guide_governs_the_folder_that_holds_it(make):
    project = make({"src/a.py": "", "b.py": "", "src/.gemini/styleguide.md": RULE})
    assert governing(project, "src/a.py") == ["src/.gemini/styleguide.md"]
    assert governing(project, "b.py") == []


@pytest.mark.parametrize(
    ("header", "governed"),
    [
        ('files: ["lib/**/*.py"]', ["lib/b.py"]),
        ("applies_to: [lib/**]", ["lib/b.py"]),
        ("rules: false", ["src/a.py", "lib/b.py"]),
        ("status: superseded", []),
    ],
)
def test_an_archgate_record_governs_its_files(make, header, governed):
    record = f"---\nid: ARCH-001\n{header}\n---\n{RECORD}"
    project = make({"src/a.py": "", "lib/b.py": "", ".archgate/adrs/ARCH-001-errors.md": record})
    assert [path for path in ("src/a.py", "lib/b.py") if governing(project, path)] == governed


@pytest.mark.parametrize(
    ("path", "text", "is_record"),
    [
        ("design/ADR-012-errors.md", RULE, True),
        ("adr-0003.md", RULE, True),
        ("docs/design/ADR 7 - Errors.md", RULE, True),
        (".notes/deep/adr_004.rst", "NEVER swallow an error in ``src/a.py``.\n", True),
        ("design/ADR-012-code-review.md", RECORD, True),
        ("design/ADR-012-review.md", RULE, False),
        ("critique/ADR-012-errors.md", RULE, False),
        ("design/ADR-000-template.md", RULE, False),
        ("design/adr-process.md", RULE, False),
        ("design/_drafts/ADR-012-errors.md", RULE, False),
    ],
)
def test_an_adr_is_known_by_its_name_in_any_folder(make, path, text, is_record):
    project = make({"src/a.py": "", path: text})
    assert governing(project, "src/a.py") == ([path] if is_record else [])


def test_the_globs_of_a_named_adr_start_at_the_slice_or_at_its_package(make):
    text = f"---\napplies_to: [src/**]\n---\n{RULE}"
    records = ["notes/design/ADR-1.md", "pay/docs/design/ADR-2.md"]
    project = make({"src/a.py": "", "pay/src/a.py": "", **dict.fromkeys(records, text)})
    assert governing(project, "src/a.py") + governing(project, "pay/src/a.py") == records


def test_a_rule_file_among_fixtures_is_test_data(make):
    data = ["tests/fixtures/app/AGENTS.md", "pkg/testdata/ADR-1.md", f"tests/fixtures/{SKILL}"]
    rules = [".cursor/rules/fixtures/a.mdc", "tests/AGENTS.md"]
    project = make(
        dict.fromkeys(data + rules, "See `tests/fixtures/a.md`.\n") | {"tests/fixtures/a.md": RULE}
    )
    assert ids(project.json("list")) == rules
    assert "passed over 3 files" in project.run("list").stderr


def test_fixtures_are_a_project_for_whoever_works_in_them(make):
    app = "tests/fixtures/app"
    project = make({f"{app}/AGENTS.md": RULE, f"{app}/a.py": "", "testdata/AGENTS.md": RULE})
    assert ids(project.json("list")) == []
    assert ids(project.json("list", cwd=app)) == [f"{app}/AGENTS.md"]
    assert ids(project.json("list", "--root", app)) == [f"{app}/AGENTS.md"]
    project.write(registry("top=.", f"app={app}"))
    assert ids(project.json("list")) == [f"{app}/AGENTS.md"]


@pytest.mark.parametrize(
    ("path", "text", "title"),
    [
        (".cursor/rules/a.mdc", "---\nname: Errors\n---\n# Overview\n", "Errors"),
        ("AGENTS.md", "\n# The `shop` guide\n", "The shop guide"),
        ("AGENTS.md", "## Note\n\nText.\n\nErrors\n======\n", "Errors"),
        ("AGENTS.md", "## Overview\n\n```sh\n# a comment\n```\n<!--\n# Old\n-->\n", "AGENTS.md"),
        (SKILL, "## Overview\n", "errors"),
        ("docs/specs/a.md", "## Overview\n", "Overview"),
    ],
)
def test_a_rule_files_title_is_never_its_first_subheading(make, path, text, title):
    assert [row["title"] for row in make({path: text}).json("list")["results"]] == [title]


@pytest.mark.parametrize("path", ["src/AGENTS.md", "imported.md", SKILL])
@pytest.mark.parametrize("body", ["- r\n" * 10_001, "word " * 53_000], ids=["lines", "bytes"])
def test_a_huge_rule_file_is_left_out_by_name(make, path, body):
    spec = doc("sums", ["src/**"], "## Restrictions\n- NEVER use a float.\n")
    huge = f"---\npaths: src/**\n---\n{body}"
    project = make({"src/a.py": "", "CLAUDE.md": "@imported.md\n", path: huge, **spec})
    told = context(project)
    assert "NEVER use a float" in told
    assert path in told
    assert ("warning", "unreadable") in project.problems()


def test_a_huge_linked_page_makes_no_answer_partial(make):
    project = make({"a.py": "", "AGENTS.md": "Read `docs/api.md`.\n", "docs/api.md": "- r\n" * 10_001})
    assert project.problems() == [("warning", "unreadable-on-demand")]
    assert not project.json("resolve", "a.py")["partial"]
