"""Skills, rules that are loaded by description, and the pages that rule files link to."""

import pytest
from hook_support import context
from support import doc, ids, posix_only

from memobank.project import Project

PAGE = "# Tests\n\n- NEVER mock the clock.\n"
NO_PRINT = "- No prints.\n  ```yaml check\n  id: no-print\n  forbid_regex: print\n  bad: print(1)\n  ```\n"


def skill(name, header="", body=PAGE):
    return f"---\nname: {name}\ndescription: Use it for {name}.\n{header}---\n{body}"


def sources(project):
    return {row["id"]: row.get("source") for row in project.json("list")["results"]}


def on_demand(project, path):
    """The ids of the documents whose rules can be reminders for a file."""
    found = Project(project.root).read(lambda each: each.catalog.on_demand(each.files[0]), files=[path])
    return [document.id for document in found]


def test_a_skill_is_listed_and_searched_and_governs_nothing(make):
    ours, theirs = ".claude/skills/memobank/SKILL.md", "web/.agents/skills/tests/SKILL.md"
    project = make({"web/a.py": "", "b.py": "", ours: skill("memobank"), theirs: skill("tests")})
    project.write({"web/.agents/skills/tests/notes.md": PAGE})
    assert sources(project) == {theirs: "skill"}
    assert ids(project.json("search", "mock the clock")) == [theirs]
    assert ids(project.json("resolve", "web/a.py")) == []
    assert on_demand(project, "web/a.py") == [theirs]
    assert on_demand(project, "b.py") == []


def test_a_skill_governs_its_paths_as_soon_as_it_has_them(make):
    path = ".claude/skills/tests/SKILL.md"
    project = make({"src/a.py": "", "b.py": "", path: skill("tests")})
    assert context(project) == ""
    project.write({path: skill("tests", "paths:\n  - src/**\n")})
    assert "NEVER mock the clock" in context(project)
    assert on_demand(project, "src/a.py") == on_demand(project, "b.py") == []


@posix_only
def test_the_copies_of_a_skill_come_once(make):
    real = ".agents/skills/tests/SKILL.md"
    project = make({"a.py": "", real: skill("tests"), ".claude/skills/copy/SKILL.md": skill("tests")})
    (project.root / ".claude/skills/tests").symlink_to("../../.agents/skills/tests")
    (project.root / ".claude/skills/mine").symlink_to(make({"SKILL.md": PAGE}, name="dotfiles").root)
    assert list(sources(project)) == [real, ".claude/skills/copy/SKILL.md"]
    assert on_demand(project, "a.py") == [real]
    assert not project.json("resolve", "a.py")["partial"]


@pytest.mark.parametrize(
    ("path", "header", "expected"),
    [
        (".cursor/rules/a.mdc", "description: Tests\nglobs:\nalwaysApply: false", True),
        (".cursor/rules/a.mdc", "description:\nalwaysApply: false", False),
        (".cursor/rules/a.mdc", "description: Tests\nglobs: lib/**", False),
        (".github/instructions/a.instructions.md", "description: Tests", True),
        (".continue/rules/a.md", "description: Tests\nalwaysApply: false", True),
        (".trae/rules/a.md", "description: Tests\nalwaysApply: false", True),
        (".trae/rules/a.md", "description: Tests\nscene: git_message", False),
        (".agents/rules/a.md", "description: Tests", True),
        (".agents/rules/a.md", "description: Tests\ntrigger: manual", False),
        (".agent/rules/a.md", "trigger: model_decision", True),
        (".windsurf/rules/a.md", "trigger: model_decision", True),
        (".windsurf/rules/a.md", "description: Tests\ntrigger: manual", False),
        (".kiro/steering/a.md", "inclusion: auto", True),
        (".kiro/steering/a.md", "inclusion: manual", False),
        (".augment/rules/a.md", "type: agent_requested", True),
        (".augment/rules/a.md", "type: manual", False),
        (".roo/rules-ask/a.md", "description: Tests", False),
        ("CONTEXT.md", "description: Tests", False),
        ("docs/superpowers/plans/a.md", "description: Tests", False),
    ],
)
def test_only_a_rule_that_is_loaded_by_description_is_on_demand(make, path, header, expected):
    project = make({"a.py": "", path: f"---\n{header}\n---\n{PAGE}"})
    assert on_demand(project, "a.py") == ([path] if expected else [])


@pytest.mark.parametrize(
    "link",
    [
        "See [the guide](../ai/tests.md#clock).",
        "See [the guide](/ai/tests.md).",
        "See [the guide](mdc:ai/tests.md).",
        "See [the guide].\n\n[the guide]: ../ai/tests.md",
        "Refer to `ai/tests.md`.",
    ],
)
def test_a_linked_page_is_on_demand_for_the_files_of_its_rule_file(make, link):
    pages = {"ai/tests.md": PAGE + "\nSee [more](more.md) and @more.md.\n", "ai/more.md": PAGE}
    project = make({"pay/a.py": "", "b.py": "", "pay/AGENTS.md": link, **pages})
    assert sources(project) == {"ai/tests.md": "linked", "pay/AGENTS.md": "agents-md"}
    assert ids(project.json("resolve", "pay/a.py")) == ["pay/AGENTS.md"]
    assert on_demand(project, "pay/a.py") == ["ai/tests.md"]
    assert on_demand(project, "b.py") == []

    project.write({"pay/AGENTS.md": f"<!--\n{link}\n-->\n\n```\n{link}\n```\n"})
    assert list(sources(project)) == ["pay/AGENTS.md"]


def test_an_imported_page_links_and_a_spec_keeps_to_its_globs(make):
    links = "See `docs/tests.md` and `docs/specs/sums.md`.\n"
    files = {"CLAUDE.md": "@ai/all.md\n", "ai/all.md": links, "docs/tests.md": PAGE}
    project = make({"src/a.py": "", "b.py": "", **files, **doc("sums", ["src/**"])})
    assert on_demand(project, "b.py") == ["docs/tests.md"]


@posix_only
def test_a_link_never_leads_to_an_ignored_page_or_out_of_the_project(make):
    outside = make({"a.md": PAGE}, name="outside").root
    links = "`private.md`, `to-private.md`, `to-outside.md`, `to-code.md` and `../outside/a.md`\n"
    project = make({"AGENTS.md": links, ".gitignore": "private.md\n", "private.md": PAGE, "a.py": ""})
    for name, target in {"private": "private.md", "outside": outside / "a.md", "code": "a.py"}.items():
        (project.root / f"to-{name}.md").symlink_to(target)
    project.commit()
    assert list(sources(project)) == ["AGENTS.md"]
    assert project.problems() == []


def test_skills_and_linked_pages_fail_no_ci(make):
    body = f"See [it](gone.txt) and `src/gone.py`.\n\n{NO_PRINT}\n```yaml check\nnonsense: 1\n```\n"
    header = "valid_until: 2001-01-01\nlast_reviewed: soon\npaths: src/**\n"
    files = {
        "AGENTS.md": "Read `manual.md`.\n",
        "manual.md": f"---\n{header}---\n{body}",
        ".claude/skills/a/SKILL.md": skill("a", header, body),
        ".claude/skills/b/SKILL.md": "---\nname: never closed\n",
    }
    project = make({"src/a.py": "", "src/gone.py": "", **files})
    project.stage({"src/a.py": "print(1)\n", "src/gone.py": None})
    assert project.problems() == [("warning", "unreadable-on-demand")]
    assert project.states() == {}
    for mode in ("all", "staged"):
        report = project.json("check", "--mode", mode, "--fail-on", "invalid,broken,violation")
        assert report["violations"] == []
    assert "never goes stale" in project.error("review", "manual.md")


def test_checks_and_drift_still_see_skills_and_linked_pages(make):
    pages = ["README.md", ".claude/skills/a/SKILL.md"]
    files = {"AGENTS.md": "Read `README.md`.\n\n" + NO_PRINT, **dict.fromkeys(pages, PAGE)}
    project = make({**files, **doc("skills", [".claude/skills/**"])})
    project.run("review", "skills")
    project.commit()
    project.stage(dict.fromkeys(pages, "print(1)\n"))
    violations = project.json("check", "--mode", "staged", code=None)["violations"]
    assert sorted(violation["path"] for violation in violations) == sorted(pages)
    assert project.states() == {"skills": "stale"}
