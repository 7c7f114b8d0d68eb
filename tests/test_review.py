import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import day, doc, spec

from memobank.checks.locks import Lock, parse_lock, render_lock

DOC, LOCK = "docs/specs/pay.md", ".memobank/reviews/pay.lock"
EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


@pytest.fixture
def project(make):
    return make(doc("pay", ["src/**"]) | {"src/a.py": "", "src/b.py": ""})


@pytest.mark.parametrize("date", ["{}", '"{}"', "{}   # by hand"])
def test_only_the_date_changes(project, date):
    def text(when):
        return "\ufeff" + spec(
            "pay", ["src/**"], f"last_reviewed: {day(-30)}", last_reviewed=date.format(when)
        )

    project.write({DOC: text(day(-30)).replace("\n", "\r\n")})
    project.run("review", "pay")
    assert project.read(DOC) == text(day()).replace("\n", "\r\n")


def test_format_version_1_is_written_and_read(project):
    """Users commit these files: this text must be read by every later release."""
    lock = (
        "# The files as they were reviewed. `memobank review` writes this; commit it.\n"
        f"version 1\nlast_reviewed {day(-30)}\n"
        f"\nfile src/a.py\nblob {EMPTY_BLOB}\n\nfile src/b.py\nblob {EMPTY_BLOB}\n"
    )
    project.run("review", "pay", "--keep-date")
    assert project.read(LOCK) == lock
    project.commit({LOCK: lock.replace("\n", "\r\n"), "src/b.py": "B = 1\n"}, -31)
    assert project.clone("--depth 1").findings()["pay"]["changed"] == ["src/b.py"]
    project.write({LOCK: lock.replace("version 1", "version 2")})
    assert "needs a newer memobank" in project.out("drift")


def test_moving_the_date_by_hand_sets_the_lock_aside(project):
    project.run("review", "pay", "--keep-date")
    project.commit({"src/a.py": "A = 1\n"}, -9)
    project.commit(doc("pay", ["src/**"], last_reviewed=day(-5)), -5)
    assert project.states() == {}


@pytest.mark.parametrize("flags", [["--keep-date"], []])
def test_parallel_reviews_of_neighbouring_files_merge(project, flags):
    project.run("review", "pay", "--keep-date")
    project.commit()
    project.git("branch side")
    for branch, name in (("side", "a"), ("main", "b")):
        project.git("checkout -q", branch)
        project.write({f"src/{name}.py": "X = 1\n"})
        project.run("review", "pay", *flags)
        project.commit()
    project.git("merge -q side")
    assert project.states() == {}


def test_diff_shows_the_change_beside_the_rules_and_writes_nothing(project):
    project.commit({"src/a.py": "A = 1\n"}, -5)
    before = project.files()
    said = project.out("review", "pay", "--diff")
    assert "NEVER guess" in said
    assert "+A = 1" in said
    assert project.files() == before


def test_a_broken_document_is_refused_and_the_others_go_on(project):
    project.commit(doc("cites", ["src/**"], "See `src/b.py`.") | {"src/AGENTS.md": "Be brief."}, -9)
    project.commit({"src/b.py": None}, -5)
    assert "cites was not reviewed" in project.error("review", "--all", code=1)
    assert [name for name in project.files() if name.endswith(".lock")] == [LOCK]


def test_an_ignored_lock_is_pointed_out(project):
    project.write({".gitignore": "*.lock\n"})
    assert "git ignores" in project.out("review", "pay")


@given(st.sets(st.text(st.characters(exclude_characters="/\0"), min_size=1).map("src/x{}".format)))
def test_any_file_name_survives_a_lock(names):
    lock = Lock("2026-01-02", {f"/r/{name}": EMPTY_BLOB for name in names})
    assert parse_lock(render_lock(lock, "/r").encode(), "/r") == lock


def test_a_remark_after_the_date_is_not_overwritten(project):
    project.write(doc("pay", ["src/**"], last_reviewed="2026-01-01 (see the audit)"))
    assert "alone on a line" in project.error("review", "../docs/specs/pay.md", cwd="src", code=1)
