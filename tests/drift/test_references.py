"""When a document is broken: it points at something that is gone."""

import pytest
from drift_support import BROKEN, CODE, EDIT, FRESH, NEW_NAME, SOURCES, STALE, auth, findings, states
from support import doc

DELETION = {"src/c.py": None}

# For each case: the spec's body, the change, and the reference that it breaks.
BREAKING = {
    "a path": ("See `src/c.py`.", DELETION, {"line": 11, "text": "src/c.py"}),
    "a link": ("[c](../../src/c.py#L1)", DELETION, {"line": 11, "text": "../../src/c.py"}),
    "a moved file": (
        "[c](/src/c.py)",
        DELETION | {"lib/c.py": "C = 1\n"},
        {"line": 11, "text": "/src/c.py", "moved_to": "lib/c.py"},
    ),
    "a name": ("Call `check_token()`.", NEW_NAME, {"line": 11, "text": "check_token"}),
    "a name that only prose still holds": (
        "Call `check_token()`.",
        NEW_NAME | {"CHANGELOG.md": "Removed check_token."},
        {"line": 11, "text": "check_token"},
    ),
    "every glob": ("", {"src/auth/a.py": None, "src/auth/b.py": None}, {"line": 7, "text": "src/auth/**"}),
}

# For each case: the spec's body, the change, and the states after it.
HARMLESS = {
    "a name that moved": ("Call `check_token`.", NEW_NAME | {"src/d.py": CODE}, STALE),
    "a marked line": ("See `src/c.py`. <!-- memobank: ignore -->", DELETION, FRESH),
    "a code block": ("```\n`src/c.py`\n```", DELETION, FRESH),
    "a file that is now ignored": ("See `src/c.py`.", DELETION | {".gitignore": "c.py"}, FRESH),
    "what never existed": ("Such as `src/never.py` or `never_there`.", EDIT, STALE),
}


@pytest.mark.parametrize("case", BREAKING)
def test_a_change_that_breaks_a_reference(make, case):
    body, change, reference = BREAKING[case]
    project = make(auth(body=body) | SOURCES)
    project.commit(change, on=-5)

    finding = findings(project)["auth"]
    assert finding["state"] == "broken"
    assert finding["references"] == [reference]


@pytest.mark.parametrize("case", HARMLESS)
def test_a_change_that_breaks_no_reference(make, case):
    body, change, expected = HARMLESS[case]
    project = make(auth(body=body) | SOURCES)
    project.commit(change, on=-5)
    assert states(project) == expected


def test_an_anchor_breaks_when_its_declaration_is_renamed(make):
    project = make(auth(globs=["src/auth/a.py#check_token"]) | SOURCES)
    project.commit(NEW_NAME, on=-7)
    assert findings(project)["auth"]["references"] == [{"line": 7, "text": "check_token"}]


def test_a_lost_name_is_found_again_when_a_later_commit_brings_it_back_elsewhere(make):
    project = make(auth(body="Call `check_token`.") | SOURCES)
    project.commit(NEW_NAME, on=-7)
    assert states(project) == BROKEN
    project.commit({"lib/tokens.py": CODE}, on=-6)
    assert states(project) == STALE


def test_a_commit_is_not_blamed_for_a_reference_that_was_broken_before(make):
    project = make(auth(body="See `src/c.py`.") | SOURCES)
    project.commit(DELETION, on=-5)
    project.stage(EDIT)
    assert states(project, "staged") == STALE


def test_a_commit_is_blamed_for_deleting_a_cited_file(make):
    project = make(auth(body="See `src/c.py`.") | SOURCES)
    project.stage(DELETION)
    assert states(project, "staged") == BROKEN


def test_a_commit_is_blamed_for_citing_a_file_that_is_gone(make):
    project = make(auth() | SOURCES)
    project.commit(DELETION, on=-5)
    project.stage(auth(body="See `src/c.py`."))
    assert states(project, "staged") == BROKEN


def test_a_commit_that_only_moves_a_broken_spec_is_not_blamed(make):
    project = make(auth(body="See `src/c.py`.") | SOURCES)
    project.commit(DELETION, on=-5)
    project.git("mv docs/specs/auth.md docs/specs/moved.md")
    assert states(project, "staged") == FRESH


def test_a_spec_over_many_changed_files_notices_a_name_that_it_starts_to_cite(make):
    project = make(auth(body="Call `some_other`.") | SOURCES)
    many_files = {f"src/auth/{number}.py": f"N = {number}\n" for number in range(101)}
    project.commit(NEW_NAME | many_files, on=-5)
    assert states(project) == STALE

    project.write(auth(body="Call `check_token`."))
    assert states(project) == BROKEN


def test_a_warm_run_does_not_compare_a_moved_file_again(make, tmp_path):
    lines = "".join(f"step_{number} = {number}\n" for number in range(10))
    project = make({"src/a.py": "x = 1\n", "lib/old.py": lines, **doc("a", ["src/**"], "See `lib/old.py`.")})
    project.git("mv lib/old.py lib/new.py")
    project.commit({"lib/new.py": lines + "more = 1\n"})
    cold = project.out("drift", code=None)
    assert "lib/new.py" in cold

    trace = tmp_path / "trace"
    assert project.out("drift", code=None, env={"GIT_TRACE": str(trace)}) == cold
    assert "cat-file" not in trace.read_text()
