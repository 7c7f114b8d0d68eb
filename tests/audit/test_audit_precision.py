"""What `memobank audit` says is true, and worth the reader's time."""

import pytest
from support import doc, posix_only

RULE = "- Never let a source file grow past 300 lines.\n"
CODE = {"src/a.py": "a = 1\n"}


def dead(project):
    return [each["text"] for row in project.json("audit")["broken"] for each in row["references"]]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/b.ts": "import {\n  exitEarly,\n} from 'lib'\nexitEarly()\n"}, []),
        ({"src/b.ts": "// exitEarly is needed\nprogram.exitEarly()\n"}, []),
        ({"src/b.ts": "export function exitEarly() {}\n"}, ["exitEarly"]),
        ({"src/b.ts": "program.exitEarly = 1\n"}, ["exitEarly"]),
        ({"src/b.ts": "x.exitEarly()\n", "lib/c.ts": "class X { exitEarly() {} }\n"}, ["exitEarly"]),
    ],
)
def test_a_name_is_dead_only_if_the_project_declared_it(make, files, expected):
    project = make(CODE | files | {"src/AGENTS.md": "- Always call `exitEarly` last.\n"})
    project.commit(dict.fromkeys(files))
    assert dead(project) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Measured in `out/b.py`: it failed.", []),
        ("It was pinned by `out/b.py`, which ADR-7 deleted.", []),
        ("Generated client files under `out/` are local.", []),
        ("It reads `~/out/b.py`, then `out/b.py`.", []),
        ("Method names are questions: `hasKids`, `isReady`.", []),
        ("Always ask first: `isReady`.", ["isReady"]),
        ("Before you start, read `out/b.py`.", ["out/b.py"]),
        ("Types are generated from `out/b.py`.", ["out/b.py"]),
    ],
)
def test_stories_outputs_and_samples_need_not_exist(make, sentence, expected):
    project = make(CODE | {"out/b.py": "def isReady(): ...\n", "AGENTS.md": f"- {sentence}\n"})
    project.commit({"out/b.py": None})
    assert dead(project) == expected


def test_a_dead_path_is_dated_and_templates_are_counted_apart(make):
    cites = f"- Always start at `src/b.py`.\n{RULE}"
    project = make(CODE | {"src/b.py": "b = 2\n", "AGENTS.md": cites, "assets/AGENTS.md": cites})
    project.commit({"src/b.py": None})
    day, commit = project.git("log -1 --format=%cs,%H").strip().split(",")
    text = project.out("audit")
    assert f"which is gone (since {day}, commit {commit[:8]})" in text
    assert "Dead references: 1\n" in text
    assert "records and templates: 1" in text
    assert "assets/AGENTS.md" not in text
    assert "assets/AGENTS.md:1" in project.out("audit", "--verbose")


@posix_only
def test_a_cost_has_the_name_that_the_client_loads(make):
    project = make(CODE | {"CLAUDE.md": RULE})
    (project.root / "AGENTS.md").symlink_to("CLAUDE.md")
    project.commit()
    costs = {row["client"]: row["paths"] for row in project.json("audit")["always_loaded"]}
    assert costs == {"claude-code": ["CLAUDE.md"], "codex": ["AGENTS.md"]}


def test_the_rules_to_do_are_those_that_are_listed(make):
    idle = {"docs/specs/idle.md": doc("idle", [])["docs/specs/idle.md"] + "\n- Never guess a price.\n"}
    project = make(CODE | {"AGENTS.md": RULE} | idle)
    assert project.json("audit")["rules"]["todo"] == project.json("rules", "--todo")["remaining"] == 1


@pytest.mark.parametrize(
    ("path", "header"),
    [
        (".cursor/rules/a.mdc", "globs: src/*.py,src/**/*.py"),
        (".claude/rules/a.md", "paths:\n  - 'src/**'"),
        (".github/instructions/a.instructions.md", 'applyTo: "src/**"'),
    ],
)
def test_fix_follows_the_globs_of_a_rule_file(make, path, header):
    text = f"---\n{header}\n---\n{RULE}"
    project = make(CODE | {path: text})
    project.commit({"src/a.py": None, "lib/a.py": "a = 1\n"})
    assert "memobank fix" in project.out("audit")
    project.run("fix")
    assert (project.root / path).read_text("utf-8") == text.replace("src/", "lib/")
    assert dead(project) == []


def test_a_lone_folder_name_is_not_inherited_from_an_older_page(make):
    project = make({"lib/a.py": "a = 1\n", "CLAUDE.md": RULE})
    project.commit({"lib/a.py": None, "app/lib/a.py": "a = 1\n"})
    project.commit({"CLAUDE.md": f"{RULE}- Never import from `app/lib/a.py`.\n"})
    project.commit({"CLAUDE.md": RULE, "AGENTS.md": "- Always look in `lib/` first.\n"})
    assert dead(project) == []


def test_a_summary_in_other_words_has_not_drifted(make):
    shared = "- Never commit a secret.\n- Always write a test first.\n- Never push to the main branch.\n"
    more = "".join(f"- Never {verb}.\n" for verb in "guess hurry sleep shout copy wait lie panic".split())
    more = more.replace(".\n", " alone.\n")
    rule = "- Always use the migration skill {} creating a protected endpoint.\n"
    files = {
        "AGENTS.md": shared + more + rule.format("before"),
        "src/AGENTS.md": shared + rule.format("when"),
    }
    assert all(row["same"] for row in make(CODE | files).json("audit")["duplicates"])
