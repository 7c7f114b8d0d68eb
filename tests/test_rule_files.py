"""Other tools' rule files, read in place."""

import pytest
from support import doc, ids, posix_only, registry

CODE = {"src/a.ts": "", "lib/b.py": ""}
SCOPED, ALWAYS, IDLE = ["src/a.ts"], ["always", "always"], []


def rule(header):
    return f"---\n{header}\n---\nNEVER guess." if header else "NEVER guess."


@pytest.mark.parametrize(
    ("source", "path", "header", "reach"),
    [
        ("cursor", ".cursor/rules/x/a.mdc", "globs: *.{ts,tsx}, *.js", SCOPED),
        ("cursor", ".cursor/rules/a.mdc", "globs: src/**\nalwaysApply: true", ALWAYS),
        ("cursor", ".cursor/rules/a.mdc", "description: On request: yes\nglobs:", IDLE),
        ("cursor", ".cursorrules", "", ALWAYS),
        ("cursor", "src/.cursor/rules/a.mdc", "globs: ./a.ts", SCOPED),
        ("copilot", ".github/instructions/a.instructions.md", "applyTo: 'src/**,web/**'", SCOPED),
        ("copilot", ".github/copilot-instructions.md", "", ALWAYS),
        ("claude", ".claude/rules/a.md", "paths:\n  - src/**", SCOPED),
        ("claude", ".claude/rules/a.md", "", ALWAYS),
        ("kiro", ".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: '*.ts'", SCOPED),
        ("kiro", ".kiro/steering/a.md", "inclusion: manual", IDLE),
        ("windsurf", ".devin/rules/a.md", "trigger: glob\nglobs: src/*", SCOPED),
        ("windsurf", ".windsurf/rules/a.md", "trigger: always_on", ALWAYS),
        ("cline", ".clinerules", "", ALWAYS),
        ("cline", ".clinerules/a.txt", "paths: [src/**]", SCOPED),
        ("cline", ".cline/rules/a.md", "paths: []", IDLE),
        ("continue", ".continue/rules/a.md", "globs: src/**", SCOPED),
        ("continue", ".continue/rules/a.md", "name: a", ALWAYS),
        ("agents", ".agents/rules/a.md", "globs: web/**\npaths: src/**", SCOPED),
        ("agents-md", "src/GEMINI.md", "", SCOPED),
        ("agents-md", "src/.claude/CLAUDE.md", "", SCOPED),
        ("agents-md", "AGENTS.md", "", ALWAYS),
        ("adr", "docs/x/decisions/1.md", "applies_to: [src]", SCOPED),
        ("openspec", "openspec/specs/a/spec.md", "", IDLE),
        ("spec-kit", ".specify/memory/constitution.md", "", ALWAYS),
    ],
)
def test_each_format(make, source, path, header, reach):
    bank = make(CODE | {path: rule(header)}).bank
    hits = [(file, hit) for file in CODE for hit in bank.resolve_path(file)["results"]]
    assert ["always" if hit.get("always") else file for file, hit in hits] == reach
    (found,) = bank.search_live("guess")["results"]
    assert (found["id"], found["kind"], found["source"]) == (path, "spec", source)
    assert (bank.compose_context(path="src/a.ts")["mode"] == "assembled") == (reach == SCOPED)
    assert bank.coverage()["covered_files"] == 0


def test_a_record_governs_the_files_that_it_cites_unless_it_was_rejected(make):
    records = {
        "docs/adr/1.md": "# One\n\n## Status\n\nAccepted\n\nUse `src/a.ts`, not `src/none.ts`.",
        "docs/adr/2.md": "# Two\n\nStatus: rejected\n\nUse `src/a.ts`.",
    }
    project = make(CODE | records)
    assert ids(project.json("resolve", "src/a.ts")) == ["docs/adr/1.md"]
    assert ids(project.json("resolve", "src/none.ts")) == []
    assert ids(project.json("search", "use", "--archive")) == ["docs/adr/2.md"]


@posix_only
def test_links_ignored_folders_and_nested_worktrees(make):
    skipped = ["build/AGENTS.md", ".claude/worktrees/x/AGENTS.md", ".clinerules/workflows/a.md"]
    project = make(
        CODE | {"src/AGENTS.md": "Rule.", ".gitignore": "build/"} | dict.fromkeys(skipped, "Rule.")
    )
    (project.root / "src/CLAUDE.md").symlink_to("AGENTS.md")
    (project.root / "lib/CLAUDE.md").symlink_to("nowhere")
    listed = project.json("list")
    assert (ids(listed), listed["partial"]) == (["src/AGENTS.md"], False)


def test_the_registry_narrows_formats_and_adopts_pages(make):
    pages = [{"files": "guides/db.md", "applies_to": ["lib/**"]}, {"files": "guides/*.md"}]
    files = {
        "guides/db.md": "# Database",
        "guides/faq.md": "See `src/a.ts`.",
        ".cursorrules": "",
        "AGENTS.md": "",
    }
    project = make(CODE | files | registry(documents=pages, sources=["cursor"]))
    assert ids(project.json("list")) == ["guides/db.md", "guides/faq.md", ".cursorrules"]
    assert project.json("coverage")["uncovered"] == ["src/a.ts"]
    project.commit({"lib/b.py": "B = 1\n", "src/a.ts": None}, -5)
    assert project.states() == {"guides/faq.md": "broken", "guides/db.md": "stale"}
    project.run("review", "guides/db.md")
    assert (project.states(), project.read("guides/db.md")) == ({"guides/faq.md": "broken"}, "# Database")


def test_a_rule_file_goes_stale_only_once_someone_has_reviewed_it(make):
    project = make(CODE | {"lib/AGENTS.md": "Rule."})
    project.commit({"lib/b.py": "B = 1\n"}, -5)
    assert project.states() == {}
    project.run("review", "lib/AGENTS.md")
    project.commit({"lib/b.py": "B = 2\n"})
    assert (project.states(), project.read("lib/AGENTS.md")) == ({"lib/AGENTS.md": "stale"}, "Rule.")


def test_validate_only_warns_and_never_advises_quoting_a_cursor_glob(make):
    rules = {
        ".cursor/rules/fine.mdc": rule("globs: *.ts"),
        ".cursor/rules/dead.mdc": rule("globs: *.rs"),
        ".cursor/rules/plain.md": rule(""),
        ".continue/rules/commas.md": rule("globs: 'src/**,lib/**'"),
        ".clinerules/single.md": rule("paths: src/**"),
    }
    problems = make(CODE | rules | doc("ours", [], status="deprecated")).json("validate")["problems"]
    assert {problem["path"] for problem in problems} == rules.keys() - {".cursor/rules/fine.mdc"}
    assert not any("quot" in problem["message"] for problem in problems)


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
