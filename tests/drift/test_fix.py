"""`memobank fix`"""

import pytest
from drift_support import FRESH, SOURCES, SPEC, auth, states
from hook_support import context

BODY = "See `src/auth/a.py`, [b](../../src/auth/b.py#L1) and `src/c.py`.\n\n```\nsrc/auth/a.py\n```\n"


def with_moved_folder(make, text):
    project = make({SPEC: text, **SOURCES})
    project.git("mv src/auth src/login")
    project.commit()
    return project


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_it_rewrites_citations_and_globs_and_no_other_byte(make, start, line_end):
    text = start + auth(body=BODY)[SPEC].replace("\n", line_end)
    project = with_moved_folder(make, text)

    project.run("fix")

    assert project.read(SPEC) == text.replace("src/auth", "src/login", 3)
    assert states(project) == FRESH
    assert "nothing to fix" in project.out("fix")


def test_a_dry_run_writes_nothing(make):
    project = with_moved_folder(make, auth(body=BODY)[SPEC])

    assert "would change `src/auth/**` to `src/login/**`" in project.out("fix", "--dry-run")
    assert project.git("status --porcelain") == ""


def test_it_lists_a_file_that_was_deleted(make):
    project = make({**auth(body=BODY), **SOURCES})
    project.commit({"src/c.py": None})

    assert "src/c.py" in project.out("fix").partition("Could not fix:")[2]
    assert project.git("status --porcelain") == ""


def test_a_glob_does_not_take_in_files_that_were_there_before(make):
    project = make({**auth(), **SOURCES})
    project.git("mv src/auth/a.py src/auth/b.py src")
    project.commit()

    assert "src/auth/**" in project.out("fix").partition("Could not fix:")[2]
    assert project.git("status --porcelain") == ""


def test_a_shallow_clone_says_what_it_cannot_see(make):
    project = with_moved_folder(make, auth(body=BODY)[SPEC])
    assert "shallow" in project.clone("--depth 1").run("fix").stderr


@pytest.mark.parametrize("is_committed", [True, False])
def test_until_then_a_lookup_names_the_spec_of_the_old_path(make, is_committed):
    project = make({**auth(), **SOURCES})
    project.git("mv src/auth src/login")
    if is_committed:
        project.commit()
    note = f"src/login/a.py moved here from src/auth/a.py, and left behind the rules of auth ({SPEC})"

    for command in (["resolve"], ["rules"], ["context", "--path"]):
        assert note in project.out(*command, "src/login/a.py")
    assert note in context(project, path="src/login/a.py")
    assert not context(project, path="src/login/a.py")
    assert "moved" not in project.out("resolve", "src/c.py")

    project.run("fix")
    assert "moved" not in project.out("resolve", "src/login/a.py")
