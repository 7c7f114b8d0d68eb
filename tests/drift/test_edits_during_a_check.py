"""Someone edits a file while we check it. That answer may be cautious, but no later one may be wrong."""

import os
import shlex
import shutil

import pytest
from drift_support import (
    CODE,
    COSMETIC_EDIT,
    EDIT,
    FRESH,
    LOCK,
    SOURCES,
    SPEC,
    STALE,
    auth,
    review,
    states_with_any_cache,
)
from support import posix_only

FILE = "src/auth/a.py"

# The real git does all the work. The script only picks the moment at which `interfere` runs.
GIT_WRAPPER = """#!/bin/sh
interfere() {{ [ -e {done} ] || {{ touch {done}; {command}; }}; }}
case "{moment}: $*" in
    "after the listing:"*" status "*)
        {git} "$@" && interfere ;;
    "before the hashing:"*--stdin-paths*)
        interfere; exec {git} "$@" ;;
    "after the hashing:"*--stdin-paths*)
        {git} "$@" | while read -r id; do interfere; echo "$id"; done ;;
    *)
        exec {git} "$@" ;;
esac
"""
MOMENTS = ("after the listing", "before the hashing", "after the hashing")

pytestmark = posix_only


@pytest.fixture
def project(make):
    project = make(auth(body="Call `check_token`.") | SOURCES)
    review(project, "auth", "--keep-date")
    project.commit(on=-30)
    return project


def run_while_writing(project, moment, name, content, *args, code=0):
    """Run memobank, and write one file at the given moment. None deletes the file."""
    if content is None:
        command = f"rm {name}"
    else:
        command = f"printf %s {shlex.quote(content)} > {name}"
    return run_while(project, moment, command, *args, code=code)


def run_while(project, moment, command, *args, code=0):
    """Run memobank, and run a shell command in the project at the given moment."""
    folder = project.root.parent / "wrapper"
    folder.mkdir()
    done = folder / "done"
    git = shlex.quote(shutil.which("git"))
    wrapper = folder / "git"
    wrapper.write_text(
        GIT_WRAPPER.format(moment=moment, command=command, git=git, done=shlex.quote(str(done)))
    )
    wrapper.chmod(0o755)

    result = project.run(*args, code=code, env={"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"})
    assert done.exists()
    return result


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize(
    ("files", "meanwhile", "expected"),
    [
        (EDIT, CODE, STALE),
        (EDIT, None, STALE),
        (COSMETIC_EDIT, EDIT[FILE], FRESH),
        (COSMETIC_EDIT, None, FRESH),
    ],
    ids=["edit undone", "edit deleted", "comment overwritten", "comment deleted"],
)
def test_the_passing_content_leaves_no_trace(project, moment, files, meanwhile, expected):
    project.write(files)
    run_while_writing(project, moment, FILE, meanwhile, "check")

    project.write(files)
    assert states_with_any_cache(project) == expected
    project.commit()
    assert states_with_any_cache(project) == expected


@pytest.mark.parametrize("meanwhile", [CODE, None], ids=["undone", "deleted"])
def test_a_version_that_could_not_be_read_is_stale_and_not_broken(project, meanwhile):
    project.write(EDIT)
    result = run_while_writing(project, "after the hashing", FILE, meanwhile, "drift", "--json")
    assert '"state": "stale"' in result.stdout


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("meanwhile", [auth(body="Nothing.")[SPEC], None], ids=["edited", "deleted"])
def test_the_passing_text_of_a_spec_leaves_no_trace(project, moment, meanwhile):
    undated = auth(reviewed=None, body="Call `check_token`.")
    project.commit(undated, on=-20)
    project.write(EDIT)
    run_while_writing(project, moment, SPEC, meanwhile, "check")

    project.write(undated)
    assert states_with_any_cache(project) == STALE


def test_a_review_pins_the_version_that_it_judged(project):
    project.write(EDIT)
    run_while_writing(project, "after the hashing", FILE, "UNSEEN = 1\n", "review", "auth")
    assert states_with_any_cache(project) == STALE


def test_a_review_does_not_overwrite_an_edit_to_the_spec(project):
    lock = project.read(LOCK)
    edited = project.read(SPEC) + "One more rule.\n"
    project.write(EDIT)
    result = run_while_writing(project, "after the hashing", SPEC, edited, "review", "auth", code=1)

    assert "changed while it was being read" in result.stderr
    assert project.read(SPEC) == edited
    assert project.read(LOCK) == lock


def test_a_file_that_grows_too_large_to_read_leaves_no_trace(project):
    project.write(COSMETIC_EDIT)
    run_while(project, "after the hashing", f"head -c {17 * 1024 * 1024} /dev/zero > {FILE}", "check")

    project.write(COSMETIC_EDIT)
    assert states_with_any_cache(project) == FRESH
