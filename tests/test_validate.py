import json

import pytest
from support import day, doc, registry, spec

FULL = "".join(f"## {name}\nText.\n" for name in ("Problem", "Contract", "Restrictions", "Open threads"))
FULL += "## Code references\n`src/a.py`\n"


def one(globs=("src/**",), body=FULL, **header):
    return doc("pay", list(globs), body, **header)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (one(), []),
        (one(title=None), [("error", "missing-key")]),
        (one(status="actve"), [("error", "invalid-key")]),
        (one(related="spec:nothing"), [("error", "dangling-handle")]),
        (one(related="[pay]", supersedes="null"), []),
        (one(indexed="false"), [("error", "indexed-mismatch")]),
        (one(["gone/**"]), [("error", "no-matching-file")]),
        (one() | {"docs/specs/copy.md": spec("pay", ["src/**"], FULL)}, [("error", "duplicate-id")] * 2),
        (one(["gone/**"], status="draft"), [("warning", "no-matching-file")]),
        (one(["src/**", "gone/**"]), [("warning", "dead-glob")]),
        (one() | {".memobank/reviews/old.lock": ""}, [("warning", "orphaned-lock")]),
        (one(title="Fix #12"), [("warning", "lenient-header")]),
        (one(subproject="nowhere"), [("warning", "unknown-subproject")]),
        (one(related="dec:42"), [("warning", "dangling-handle")]),
        (one(related="spec:x") | {".haft/notes.md": ""}, [("warning", "dangling-handle")]),
        (one(title="Pay: the rules"), [("warning", "lenient-header")]),
        (one(last_reviewed=day(5)), [("warning", "future-date")]),
        (one(body="## Contract\nText."), [("warning", "missing-section")]),
        (one(body=f"See `src/a.py`.\n{FULL}"), [("warning", "path-outside-references")]),
        (one(**{"valid-until": day(5)}), [("warning", "near-miss-key")]),
        (
            one() | {"docs/_terms/term-map.md": "```yaml term-map\nentries:\n- term: a\n```"},
            [("error", "invalid-term")],
        ),
    ],
)
def test_problems_and_exit_code(make, files, expected):
    project = make(files | {"src/a.py": ""})
    report = project.json("validate", code=int(any(level == "error" for level, _ in expected)))
    assert [(problem["level"], problem["code"]) for problem in report["problems"]] == expected


def test_a_team_schema_adds_its_rules(make):
    schema = {"required": ["owner"]}
    project = make(one() | registry(schema="team.json") | {"team.json": json.dumps(schema), "src/a.py": ""})
    assert "'owner' is a required property" in project.out("validate", code=1)


def test_the_index_is_the_same_bytes_and_only_written_on_a_pass(make):
    project = make(one() | {"src/a.py": ""})
    copy = project.clone()
    for each in (project, copy):
        each.run("validate", each.root, "--index", "out/index.json", cwd="..")
    assert project.read("out/index.json") == copy.read("out/index.json")
    project.write(one(title=None))
    project.run("validate", "--index", "other.json", code=1)
    assert "other.json" not in project.files()
