"""Other tools' rule files and adopted pages, read in place."""

import json
import sys
from typing import NamedTuple

import pytest
from support import doc, ids, posix_only, registry

CODE = {"src/a.ts": "", "lib/b.py": ""}

# What `resolve` says of the two files of CODE.
SCOPED = ["src/a.ts"]
ALWAYS = ["always", "always"]
IDLE = []


def rule(header=""):
    if not header:
        return "NEVER guess."
    return f"---\n{header}\n---\nNEVER guess."


class RuleFile(NamedTuple):
    source: str
    path: str
    header: str
    governs: list[str]


RULE_FILES = [
    RuleFile("cursor", ".cursor/rules/x/a.mdc", "globs: *.{ts,tsx}, *.js", SCOPED),
    RuleFile("cursor", ".cursor/rules/a.mdc", "globs: src/**\nalwaysApply: true", ALWAYS),
    RuleFile("cursor", ".cursor/rules/a.mdc", "description: On request: yes\nglobs:", IDLE),
    RuleFile("cursor", ".cursorrules", "", ALWAYS),
    RuleFile("cursor", "src/.cursor/rules/a.mdc", "globs: ./a.ts", SCOPED),
    RuleFile("copilot", ".github/instructions/a.instructions.md", "applyTo: 'src/**,web/**'", SCOPED),
    RuleFile("copilot", ".github/copilot-instructions.md", "", ALWAYS),
    RuleFile("claude", ".claude/rules/a.md", "paths:\n  - src/**", SCOPED),
    RuleFile("claude", ".claude/rules/a.md", "", ALWAYS),
    RuleFile("kiro", ".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: '*.ts'", SCOPED),
    RuleFile("kiro", ".kiro/steering/a.md", "inclusion: manual", IDLE),
    RuleFile("windsurf", ".devin/rules/a.md", "trigger: glob\nglobs: src/*", SCOPED),
    RuleFile("windsurf", ".windsurf/rules/a.md", "trigger: always_on", ALWAYS),
    RuleFile("cline", ".clinerules", "", ALWAYS),
    RuleFile("cline", ".clinerules/a.txt", "paths: [src/**]", SCOPED),
    RuleFile("cline", ".cline/rules/a.md", "paths: []", IDLE),
    RuleFile("continue", ".continue/rules/a.md", "globs: src/**", SCOPED),
    RuleFile("continue", ".continue/rules/a.md", "name: a", ALWAYS),
    RuleFile("agents", ".agents/rules/a.md", "globs: web/**\npaths: src/**", SCOPED),
    RuleFile("agents-md", "src/GEMINI.md", "", SCOPED),
    RuleFile("agents-md", "src/.claude/CLAUDE.md", "", SCOPED),
    RuleFile("agents-md", "AGENTS.md", "", ALWAYS),
    RuleFile("adr", "docs/x/decisions/1.md", "applies_to: [src]", SCOPED),
    RuleFile("openspec", "openspec/specs/a/spec.md", "", IDLE),
    RuleFile("spec-kit", ".specify/memory/constitution.md", "", ALWAYS),
    RuleFile("spec-kit", "specs/001/spec.md", "applies_to: [src]", SCOPED),
]
each_rule_file = pytest.mark.parametrize("file", RULE_FILES, ids=lambda file: file.path)


@pytest.fixture
def bank(make, file):
    return make(CODE | {file.path: rule(file.header)}).bank


@each_rule_file
def test_what_a_rule_file_governs(bank, file):
    governed = []
    for path in CODE:
        for result in bank.resolve_path(path)["results"]:
            governed.append("always" if result.get("always") else path)
    assert governed == file.governs


@each_rule_file
def test_a_rule_file_is_found_as_a_spec_of_its_format(bank, file):
    (found,) = bank.search_live("guess")["results"]
    assert found["id"] == file.path
    assert found["kind"] == "spec"
    assert found["source"] == file.source


@each_rule_file
def test_only_a_scoped_rule_file_is_put_into_the_context(bank, file):
    is_in_context = bank.compose_context(path="src/a.ts")["mode"] == "assembled"
    assert is_in_context == (file.governs == SCOPED)


@each_rule_file
def test_a_rule_file_does_not_count_as_coverage(bank):
    assert bank.coverage()["covered_files"] == 0


def test_a_rule_file_goes_stale_only_once_someone_has_reviewed_it(make):
    project = make(CODE | {"lib/AGENTS.md": "Rule."})
    project.commit({"lib/b.py": "B = 1\n"}, -5)
    assert project.states() == {}

    project.run("review", "lib/AGENTS.md")
    project.commit({"lib/b.py": "B = 2\n"})
    assert project.states() == {"lib/AGENTS.md": "stale"}


def test_a_review_does_not_edit_a_rule_file(make):
    project = make(CODE | {"lib/AGENTS.md": "Rule."})
    project.run("review", "lib/AGENTS.md")
    assert project.read("lib/AGENTS.md") == "Rule."


def test_agents_md_may_start_with_a_horizontal_rule(make):
    project = make({"AGENTS.md": "---\nNote: be brief."})
    assert ids(project.bank.list()) == ["AGENTS.md"]


def test_agents_md_among_our_specs_is_still_a_rule_file(make):
    project = make({"docs/specs/AGENTS.md": "Rule."})
    assert ids(project.bank.list()) == ["docs/specs/AGENTS.md"]


FAULTY_RULES = {
    ".cursor/rules/dead.mdc": rule("globs: *.rs"),
    ".cursor/rules/plain.md": rule(),
    ".continue/rules/commas.md": rule("globs: 'src/**,lib/**'"),
    ".clinerules/single.md": rule("paths: src/**"),
    ".claude/rules/open.md": "---\npaths: src/**\n",
}


@pytest.fixture
def problems(make):
    fine = {".cursor/rules/fine.mdc": rule("globs: *.ts")} | doc("ours", [], status="deprecated")
    return make(CODE | FAULTY_RULES | fine).json("validate", code=0)["problems"]


def test_validate_only_warns_of_faulty_rule_files(problems):
    assert {problem["path"] for problem in problems} == FAULTY_RULES.keys()


def test_validate_never_advises_quoting_a_cursor_glob(problems):
    assert not any("quot" in problem["message"] for problem in problems)


@pytest.mark.parametrize(
    "path", ["build/AGENTS.md", ".claude/worktrees/x/AGENTS.md", ".clinerules/workflows/a.md"]
)
def test_files_that_are_not_rules(make, path):
    project = make({".gitignore": "build/", path: "Rule."})
    listed = project.json("list")
    assert ids(listed) == []
    assert not listed["partial"]


@posix_only
@pytest.mark.parametrize("target", ["AGENTS.md", "nowhere"])
def test_a_symlink_adds_no_document_and_no_fault(make, target):
    project = make({"src/AGENTS.md": "Rule."})
    (project.root / "src/CLAUDE.md").symlink_to(target)
    listed = project.json("list")
    assert ids(listed) == ["src/AGENTS.md"]
    assert not listed["partial"]


@posix_only
def test_an_ignored_symlink_does_not_bring_back_an_ignored_file(make):
    project = make({".gitignore": "*.md", "AGENTS.md": "Rule."})
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert ids(project.bank.list()) == []


@posix_only
def test_an_exclusion_in_one_role_leaves_another_role_alone(make):
    project = make(CODE | {".cursor/rules/a.mdc": rule("globs: '**, !src/**'")})
    (project.root / "src/AGENTS.md").symlink_to("../.cursor/rules/a.mdc")
    assert ids(project.bank.resolve_path("src/a.ts")) == [".cursor/rules/a.mdc"]


@posix_only
def test_a_record_that_is_also_a_rule_file_governs_that_folder(make):
    project = make(CODE | {"docs/adr/1.md": "Use `lib/b.py`."})
    (project.root / "src/AGENTS.md").symlink_to("../docs/adr/1.md")
    assert ids(project.bank.resolve_path("src/a.ts")) == ["docs/adr/1.md"]


@posix_only
def test_a_page_can_be_adopted_through_a_symlink(make):
    pages = [{"files": "guide.md", "applies_to": ["src/**"]}]
    project = make(CODE | registry(documents=pages) | {"notes/real.md": "# Guide"})
    (project.root / "guide.md").symlink_to("notes/real.md")
    assert ids(project.bank.resolve_path("src/a.ts")) == ["notes/real.md"]


def test_the_registry_narrows_the_formats(make):
    project = make(registry(sources=["cursor"]) | {".cursorrules": "", "AGENTS.md": ""})
    assert ids(project.json("list")) == [".cursorrules"]


@pytest.fixture
def adopting(make):
    pages = [{"files": "guides/db.md", "applies_to": ["lib/**"]}, {"files": "guides/*.md"}]
    files = {"guides/db.md": "# Database", "guides/faq.md": "See `src/a.ts`.", ".cursorrules": ""}
    return make(CODE | files | registry(documents=pages))


def test_adopted_pages_are_listed_before_rule_files(adopting):
    assert ids(adopting.json("list")) == ["guides/db.md", "guides/faq.md", ".cursorrules"]


def test_an_adopted_page_with_globs_counts_as_coverage(adopting):
    assert adopting.json("coverage")["uncovered"] == ["src/a.ts"]


def test_adopted_pages_drift(adopting):
    adopting.commit({"lib/b.py": "B = 1\n", "src/a.ts": None}, -5)
    assert adopting.states() == {"guides/faq.md": "broken", "guides/db.md": "stale"}


def test_a_review_clears_an_adopted_page_without_editing_it(adopting):
    adopting.commit({"lib/b.py": "B = 1\n", "src/a.ts": None}, -5)
    adopting.run("review", "guides/db.md")
    assert adopting.states() == {"guides/faq.md": "broken"}
    assert adopting.read("guides/db.md") == "# Database"


def test_an_exclusion_in_one_adoption_leaves_another_alone(make):
    pages = [
        {"files": "guide.md", "applies_to": ["src/**", "!src/gen/**"]},
        {"files": "guide.md", "applies_to": ["src/gen/api.py"]},
    ]
    bank = make(registry(documents=pages) | {"guide.md": "# Guide"}).bank
    assert ids(bank.resolve_path("src/gen/api.py")) == ["guide.md"]
    assert ids(bank.resolve_path("src/gen/other.py")) == []


@pytest.fixture
def records(make):
    files = {
        "docs/adr/1.md": "# One\n\n## Status\n\nAccepted\n\nUse `src/a.ts`, not `src/none.ts` or `lib/`.",
        "docs/adr/2.md": "# Two\n\nStatus: rejected\n\nUse `src/a.ts`.",
    }
    return make(CODE | files)


def test_an_accepted_record_governs_a_file_that_it_cites(records):
    assert ids(records.json("resolve", "src/a.ts")) == ["docs/adr/1.md"]


@pytest.mark.parametrize("path", ["src/none.ts", "lib/b.py"])
def test_a_record_governs_no_missing_file_and_no_folder(records, path):
    assert ids(records.json("resolve", path)) == []


def test_a_rejected_record_is_archived(records):
    assert ids(records.json("search", "use", "--archive")) == ["docs/adr/2.md"]


def test_a_finished_openspec_change_is_archived(make):
    path = "openspec/changes/archive/one/proposal.md"
    assert ids(make({path: rule()}).bank.search_archive("guess")) == [path]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("## Status\n\nAccepted\n\nSuperseded by [2](2.md)", "superseded"),
        ("## Status\n\nAccepted\n\nSupersedes [1](1.md)\n\n## Options\nRejected: XML", "active"),
        ("> Status: Superseded", "superseded"),
        ("* **Status:** ~~accepted~~ rejected", "abandoned"),
        ("## Status\n2024-01-02 Deprecated", "deprecated"),
        ("| Date | Status |\n|---|---|\n| today | Rejected |", "abandoned"),
        ("| | |\n|---|---|\n| Status | Proposed |\n| Why | XML was rejected |", "draft"),
    ],
)
def test_a_records_status_as_people_write_it(make, text, status):
    project = make({"docs/adr/1.md": f"# Status codes\n\n{text}\n"}, git=False)
    assert project.bank.get("docs/adr/1.md")["status"] == status


RUN_WITH_NEW_FORMAT = """
import sys
from memobank.documents.formats import table
from memobank.documents.formats.base import Activation, FileSet, RuleFormat

def activation(header):
    return Activation(header.items("scope"))

acme = RuleFormat("acme", [FileSet(".acme/policies/**/*.policy", activation)], glob_keys=["scope"])
table.FORMATS += (acme,)

from memobank.__main__ import main
sys.exit(main())
"""
POLICY = "src/.acme/policies/one.policy"


@pytest.fixture
def with_new_format(make):
    return make(CODE | registry(sources=["acme"]) | {POLICY: rule("scope: {*.ts,*.tsx}")})


def run_with_new_format(project, *words):
    return project.call([sys.executable, "-c", RUN_WITH_NEW_FORMAT, *words]).stdout


def test_a_new_format_is_one_row(with_new_format):
    reply = run_with_new_format(with_new_format, "resolve", "src/a.ts", "--json")
    (result,) = json.loads(reply)["results"]
    assert result["id"] == POLICY
    assert result["source"] == "acme"


def test_a_new_format_is_read_from_the_index_too(with_new_format):
    run_with_new_format(with_new_format, "review", POLICY)
    with_new_format.commit()
    with_new_format.stage({"src/a.ts": "export const a = 1\n"})
    with_new_format.write({POLICY: None})

    report = run_with_new_format(with_new_format, "drift", "--mode", "staged", "--json")
    assert ids(json.loads(report), "findings") == [POLICY]
