"""Scripts, make targets and imports that are gone, and lost paths that are not faults."""

import json

import pytest
from drift_support import BROKEN, FRESH, SOURCES, auth, states, states_with_any_cache

DELETION = {"src/c.py": None}
MANIFESTS = {
    "package.json": json.dumps({"scripts": {"lint": "eslint", "build": "tsc"}}),
    "Makefile": "lint:\n\truff check\n\nbuild:\n\tcc a.c\n",
}
WITHOUT_LINT = {"package.json": json.dumps({"scripts": {"build": "tsc"}}), "Makefile": "build:\n\tcc a.c\n"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Run `npm run lint`.", BROKEN),
        ("Run `make lint`.", BROKEN),
        ("```sh\nmake build && pnpm lint\n```", BROKEN),
        ("Run `npm run build`, then `make build`.", FRESH),
        ("Run `make never-there`.", FRESH),
        ("`make lint` was removed.", FRESH),
    ],
)
def test_a_command_is_broken_by_the_commit_that_removes_it(make, body, expected):
    project = make({**auth(body=body), **SOURCES, **MANIFESTS})
    assert states(project) == FRESH

    project.write(WITHOUT_LINT)
    project.git("add -A")
    assert states_with_any_cache(project, "staged") == expected

    project.commit()
    assert states_with_any_cache(project) == expected


def test_a_script_that_moved_to_another_package_is_not_broken(make):
    project = make({**auth(body="Run `npm run lint`."), **SOURCES, **MANIFESTS})
    project.commit({**WITHOUT_LINT, "web/package.json": MANIFESTS["package.json"]})
    assert states(project) == FRESH


def test_a_later_edit_of_the_manifest_is_not_to_blame(make):
    project = make({**auth(body="Run `make lint`."), **SOURCES, **MANIFESTS})
    project.commit(WITHOUT_LINT)
    project.write({"Makefile": "build:\n\tcc b.c\n"})
    project.git("add -A")
    assert states(project, "staged") == FRESH


def test_an_import_of_a_lost_file_is_broken(make):
    project = make({"CLAUDE.md": "Read @notes/style.md first.\n", "notes/style.md": "Be brief.\n"})
    project.commit({"notes/style.md": None})
    assert states(project) == {"CLAUDE.md": "broken"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("`src/c.py` was removed.", FRESH),
        ("Delete `src/c.py`.", FRESH),
        ("See [`src/c.py`](https://example.com/c.py).", FRESH),
        ("Never delete `src/c.py`.", BROKEN),
        ("`src/c.py` lists the users that were removed.", BROKEN),
        ("Remove the flag from `src/c.py`.", BROKEN),
        ("The tool SHALL delete `src/c.py`.", FRESH),
        ("Last year `src/c.py`\nwas removed.", FRESH),
        ("Never\ndelete `src/c.py`.", BROKEN),
        ("- **WHEN** `src/c.py` exists\n- **THEN** delete the file", FRESH),
        ("- **WHEN** `src/c.py` starts\n- **THEN** log it", BROKEN),
        ("Delete these files:\n\n- `src/c.py`", FRESH),
        ("Do not delete these files:\n\n- `src/c.py`", BROKEN),
        ("Files removed:\n\n- the cache, which `src/c.py` now builds", BROKEN),
        ("| File | Kind | Fate |\n|-|-|-|\n| `src/c.py` | Code | Deleted |", FRESH),
        ("| File | Job |\n|-|-|\n| `src/c.py` | Deleted users |", BROKEN),
        ("`src/c.py` is slow.\n\nSo we will delete `src/c.py`.", FRESH),
        ("`src/c.py` was removed.\n\nPut helpers in `src/c.py`.", BROKEN),
        ("The deleted helper (`src/c.py`) was slow.", FRESH),
        ("Deleted users are kept by `src/c.py`.", BROKEN),
        ("Create `src/c.py` for your own settings.", FRESH),
        ("Create users in `src/c.py`.", BROKEN),
    ],
)
def test_what_the_line_says_of_a_lost_path(make, body, expected):
    project = make({**auth(body=body), **SOURCES})
    project.commit(DELETION)
    assert states(project) == expected


def test_a_path_that_was_gone_before_the_document_came_is_not_broken(make):
    project = make(SOURCES)
    project.commit(DELETION)
    project.commit(auth(reviewed=0, body="See `src/c.py`."))
    assert states_with_any_cache(project) == FRESH


def test_moving_a_document_hides_no_fault(make):
    project = make({**auth(body="See `src/c.py`."), **SOURCES})
    project.commit(DELETION)
    project.git("mv docs/specs/auth.md docs/specs/login.md")
    project.commit()
    assert states_with_any_cache(project) == BROKEN


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("In `web/`, start at\n`src/c.py`.", FRESH),
        ("- `web/`\n  - `src/c.py`", FRESH),
        ("### web/\n\nSee `src/c.py`.", FRESH),
        ("- `web/`\n- `src/c.py`", BROKEN),
        ("In `web/`, see [this](/src/c.py).", BROKEN),
    ],
)
def test_a_path_may_start_at_a_folder_named_near_it(make, body, expected):
    project = make({**auth(body=body), **SOURCES, "web/src/c.py": "web = 1\n"})
    project.commit(DELETION)
    assert states_with_any_cache(project) == expected


def test_a_slash_command_is_not_a_folder(make):
    project = make({**auth(body="Run `/test`."), **SOURCES, "test/a.py": "a = 1\n"})
    project.commit({"test/a.py": None})
    assert states(project) == FRESH


ADR = "docs/adr/0001-queue.md"


@pytest.mark.parametrize(("heading", "is_broken"), [("Context", False), ("Decision", True)])
def test_a_record_may_tell_the_past(make, heading, is_broken):
    project = make({ADR: f"# Queue\n\n## {heading}\n\nJobs run in `src/c.py`.\n", **SOURCES})
    project.commit(DELETION)
    assert (states(project).get(ADR) == "broken") == is_broken


def test_an_adr_that_comes_with_a_removal_is_not_broken_by_it(make):
    project = make(SOURCES)
    project.commit({ADR: "# Queue\n\n## Decision\n\nA queue does the work of `src/c.py`.\n", **DELETION})
    assert states(project) == {}


@pytest.mark.parametrize("cited", ["src/picker/model.py", "src/picker/"])
def test_a_path_that_came_and_went_on_a_merged_branch_is_broken(make, cited):
    project = make({"AGENTS.md": "- Be brief.\n", **SOURCES})
    project.git("checkout -qb side")
    project.commit(
        {"AGENTS.md": f"- See `{cited}`.\n- Or `src/example.py`.\n", "src/picker/model.py": "a = 1\n"}
    )
    project.commit({"src/picker/model.py": None})
    project.git("checkout -q -")
    project.git("merge -q --no-ff side -m merge")

    (finding,) = project.json("drift")["findings"]
    assert finding["references"] == [{"line": 1, "text": cited}]
    assert cited in project.out("fix")
