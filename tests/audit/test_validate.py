"""`memobank validate`"""

import json

import pytest
from support import day, doc, registry, spec

FIVE_SECTIONS = """\
## Problem
Text.
## Contract
Text.
## Restrictions
Text.
## Open threads
Text.
## Code references
`src/a.py`
"""
SOURCE = {"src/a.py": ""}
TERM_WITHOUT_DEFINITION = "```yaml term-map\nentries:\n- term: a\n```"


def pay(globs=("src/**",), body=FIVE_SECTIONS, **header):
    """A spec that has no problem, unless the arguments give it one."""
    return doc("pay", list(globs), body, **header)


def problems(project):
    return [(problem["level"], problem["code"]) for problem in project.bank.validate()["problems"]]


@pytest.mark.parametrize("files", [pay(), pay(related="[pay]", supersedes="null")])
def test_a_good_spec_has_no_problem(make, files):
    assert problems(make(files | SOURCE)) == []


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("missing-key", pay(title=None)),
        ("invalid-key", pay(status="actve")),
        ("dangling-handle", pay(related="spec:nothing")),
        ("indexed-mismatch", pay(indexed="false")),
        ("no-matching-file", pay(["gone/**"])),
        ("invalid-term", pay() | {"docs/_terms/term-map.md": TERM_WITHOUT_DEFINITION}),
    ],
)
def test_an_error(make, code, files):
    assert problems(make(files | SOURCE)) == [("error", code)]


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("no-matching-file", pay(["gone/**"], status="draft")),
        ("dead-glob", pay(["src/**", "gone/**"])),
        ("orphaned-lock", pay() | {".memobank/reviews/old.lock": ""}),
        ("lenient-header", pay(title="Fix #12")),
        ("lenient-header", pay(title="Pay: the rules")),
        ("unknown-subproject", pay(subproject="nowhere")),
        ("dangling-handle", pay(related="dec:42")),
        ("dangling-handle", pay(related="spec:x") | {".haft/notes.md": ""}),
        ("future-date", pay(last_reviewed=day(5))),
        ("missing-section", pay(body="## Contract\nText.")),
        ("path-outside-references", pay(body=f"See `src/a.py`.\n{FIVE_SECTIONS}")),
        ("near-miss-key", pay(**{"valid-until": day(5)})),
    ],
)
def test_a_warning(make, code, files):
    assert problems(make(files | SOURCE)) == [("warning", code)]


def test_both_documents_with_one_id_get_an_error(make):
    copy = {"docs/specs/copy.md": spec("pay", ["src/**"], FIVE_SECTIONS)}
    project = make(pay() | copy | SOURCE)
    assert problems(project) == [("error", "duplicate-id"), ("error", "duplicate-id")]


@pytest.mark.parametrize(
    ("files", "exit_code"),
    [(pay(), 0), (pay(subproject="nowhere"), 0), (pay(title=None), 1)],
    ids=["no problem", "a warning", "an error"],
)
def test_only_an_error_fails_the_command(make, files, exit_code):
    project = make(files | SOURCE)
    assert project.json("validate", code=exit_code) == project.bank.validate()


def test_a_team_schema_adds_its_rules(make):
    schema = {"team.json": json.dumps({"required": ["owner"]})}
    project = make(pay() | registry(schema="team.json") | schema | SOURCE)
    assert "'owner' is a required property" in project.out("validate", code=1)


def test_the_index_has_the_same_bytes_in_every_clone(make):
    project = make(pay() | SOURCE)
    copy = project.clone()
    for each in (project, copy):
        each.run("validate", each.root, "--index", "out/index.json", cwd="..")
    assert project.read("out/index.json") == copy.read("out/index.json")


def test_the_index_is_not_written_after_an_error(make):
    project = make(pay(title=None) | SOURCE)
    project.run("validate", "--index", "index.json", code=1)
    assert "index.json" not in project.files()
