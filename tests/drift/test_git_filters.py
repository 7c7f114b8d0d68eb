"""Drift where a file's bytes on disk are not the bytes that git stores."""

import pytest
from drift_support import (
    BROKEN,
    CODE,
    COSMETIC_EDIT,
    EDIT,
    FRESH,
    NEW_NAME,
    NEW_SIGNATURE,
    SOURCES,
    STALE,
    auth,
    changed,
    findings,
    freshness,
    review,
    states,
    states_with_any_cache,
)
from support import posix_only

FILE = "src/auth/a.py"
ID_LINE = 'VERSION = "$Id$"\n'
ROT13 = "tr A-Za-z N-ZA-Mn-za-m"

# For each conversion: the attributes of the Python files, and git's settings.
CONVERSIONS = {
    "clean and smudge": ("filter=rot13", {"filter.rot13.clean": ROT13, "filter.rot13.smudge": ROT13}),
    "ident": ("ident", {}),
    "working-tree-encoding": ("working-tree-encoding=UTF-16LE", {}),
    "autocrlf": ("", {"core.autocrlf": "true"}),
}

pytestmark = posix_only


@pytest.fixture(params=CONVERSIONS)
def project(request, make):
    """Every file has been checked out through the conversion."""
    attributes, settings = CONVERSIONS[request.param]
    project = make(auth(body="Call `check_token`.") | SOURCES | {FILE: CODE + ID_LINE})
    project.write({".git/info/attributes": f"*.py {attributes}\n"})
    for key, value in settings.items():
        project.git("config", key, value)

    project.write(dict.fromkeys(project.files(), None))
    project.git("checkout -q -- .")
    assert project.files()[FILE] != (CODE + ID_LINE).encode()
    return project


def edit(project, files):
    """Edit the file on disk, so that git would store this text. The repository does not get the blob."""
    scratch_objects = project.root.parent / "objects"
    scratch_objects.mkdir(exist_ok=True)
    env = {
        "GIT_OBJECT_DIRECTORY": str(scratch_objects),
        "GIT_INDEX_FILE": str(project.root.parent / "index"),
    }
    blob = project.git("hash-object -w --stdin", stdin=files[FILE] + ID_LINE, env=env).strip()
    project.git("update-index --add --cacheinfo", f"100644,{blob},{FILE}", env=env)
    project.git("checkout-index -f", FILE, env=env)


@pytest.mark.parametrize(
    ("files", "expected"),
    [(COSMETIC_EDIT, FRESH), (EDIT, STALE), (NEW_NAME, BROKEN)],
    ids=["cosmetic", "real", "lost name"],
)
def test_an_edit_has_one_verdict_before_and_after_its_commit(project, files, expected):
    edit(project, files)
    assert states_with_any_cache(project) == expected
    project.stage({})
    assert states_with_any_cache(project, "staged") == expected
    project.commit()
    assert states_with_any_cache(project) == expected


def test_evidence_comes_from_the_content_that_git_would_store(project):
    edit(project, NEW_SIGNATURE)
    (detail,) = findings(project)["auth"]["details"]
    assert detail["message"].endswith(f"whose signature changed at {FILE}:1")


def test_a_review_shows_at_once(project):
    edit(project, EDIT)
    review(project, "auth")
    assert freshness(project) == "fresh"
    assert states_with_any_cache(project) == FRESH


def test_a_review_holds_after_its_commit(project):
    edit(project, EDIT)
    review(project, "auth", "--keep-date")
    project.commit()
    assert states_with_any_cache(project) == FRESH


def test_a_check_writes_no_object_into_the_repository(project):
    edit(project, COSMETIC_EDIT)
    before = project.git("count-objects")
    states(project)
    assert project.git("count-objects") == before


def test_a_filter_that_prints_a_lot_does_not_block_the_check(make):
    project = make(auth() | SOURCES | {".gitattributes": "new.py filter=noisy\n"})
    project.git("config filter.noisy.clean", "seq 30000 >&2; cat")  # more than a pipe holds
    project.write({"src/auth/new.py": "N = 1\n"})
    assert project.states() == STALE


def test_a_required_filter_that_fails_is_an_error_with_gits_reason(make):
    project = make(auth() | SOURCES | {".gitattributes": "new.py filter=locked\n"})
    project.git("config filter.locked.clean", "echo the key is missing >&2; false")
    project.git("config filter.locked.required true")
    project.write({"src/auth/new.py": "N = 1\n"})
    assert "the key is missing" in project.error("drift")


def test_a_symlink_is_judged_by_where_it_points(make):
    project = make(auth() | SOURCES)
    link = project.root / "src/auth/link.py"
    link.symlink_to("../c.py")
    review(project, "auth", "--keep-date")
    project.commit({"src/c.py": "C = 2\n"})
    assert changed(project) == []

    link.unlink()
    link.symlink_to("b.py")
    assert changed(project) == ["src/auth/link.py"]
