"""`memobank review`, and the locks that it writes."""

import pytest
from drift_support import changed, review, states
from support import day, doc, posix_only, spec

SPEC = "docs/specs/auth.md"
LOCK = ".memobank/reviews/auth.lock"
EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"

# Users commit these files, so every later release must read this text.
LOCK_OF_VERSION_1 = f"""\
# The files as they were reviewed. `memobank review` writes this; commit it.
version 1
last_reviewed {day(-30)}

file src/a.py
blob {EMPTY_BLOB}

file src/b.py
blob {EMPTY_BLOB}
"""


@pytest.fixture
def project(make):
    return make(doc("auth", ["src/**"]) | {"src/a.py": "", "src/b.py": ""})


def locks(project):
    return sorted(name for name in project.files() if name.endswith(".lock"))


@pytest.mark.parametrize("layout", ["{}", '"{}"', "{}   # by hand"])
def test_only_the_date_changes(project, layout):
    def text_with(date):
        body = f"last_reviewed: {day(-30)}"
        text = spec("auth", ["src/**"], body, last_reviewed=layout.format(date))
        return "\ufeff" + text.replace("\n", "\r\n")

    project.write({SPEC: text_with(day(-30))})
    project.run("review", "auth")
    assert project.read(SPEC) == text_with(day())


def test_a_missing_date_is_added_at_the_end_of_the_header(project):
    undated = spec("auth", ["src/**"], last_reviewed=None)
    project.write({SPEC: undated})
    review(project, "auth")
    assert project.read(SPEC) == undated.replace("\n---\n", f"\nlast_reviewed: {day()}\n---\n")


def test_a_remark_after_the_date_is_not_overwritten(project):
    project.write(doc("auth", ["src/**"], last_reviewed="2026-01-01 (see the audit)"))
    assert "alone on a line" in project.error("review", "../docs/specs/auth.md", cwd="src", code=1)


def test_format_version_1_is_written(project):
    project.run("review", "auth", "--keep-date")
    assert project.read(LOCK) == LOCK_OF_VERSION_1


def test_a_lock_that_another_process_has_open_is_written(project):
    project.run("review", "auth", "--keep-date")
    project.write({"src/b.py": None})
    with open(project.root / LOCK, "rb"):
        project.run("review", "auth", "--keep-date")
    assert "src/b.py" not in project.read(LOCK)
    assert project.states() == {}


def test_format_version_1_is_read_with_any_line_ends_and_without_history(project):
    project.commit({LOCK: LOCK_OF_VERSION_1.replace("\n", "\r\n"), "src/b.py": "B = 1\n"}, on=-31)
    assert changed(project.clone("--depth 1")) == ["src/b.py"]


def test_a_later_format_asks_for_a_newer_release(project):
    project.write({LOCK: LOCK_OF_VERSION_1.replace("version 1", "version 2")})
    assert "needs a newer memobank" in project.out("drift")


def test_a_lock_with_a_conflict_makes_its_spec_unknown(project):
    project.write({LOCK: "<<<<<<< ours\n"})
    assert states(project) == {"auth": "unknown"}
    assert "conflict markers" in project.out("drift")


def test_a_review_repairs_a_lock_with_a_conflict(project):
    project.write({LOCK: "<<<<<<< ours\n"})
    review(project, "auth")
    assert states(project) == {}


def test_a_lock_that_cannot_be_opened_does_not_pass_for_no_lock(project):
    (project.root / LOCK).mkdir(parents=True)
    assert states(project) == {"auth": "unknown"}


def test_the_date_stays_if_the_lock_cannot_be_written(project):
    """A new date without its lock would pass for a review of the whole day."""
    before = project.read(SPEC)
    project.write({".memobank": "a file, so that no folder can be made"})
    project.run("review", "auth", code=2)
    assert project.read(SPEC) == before


def test_moving_the_date_by_hand_sets_the_lock_aside(project):
    review(project, "auth", "--keep-date")
    project.commit({"src/a.py": "A = 1\n"}, on=-9)
    project.commit(doc("auth", ["src/**"], last_reviewed=day(-5)), on=-5)
    assert states(project) == {}


@pytest.mark.parametrize("flags", [["--keep-date"], []])
def test_parallel_reviews_of_neighbouring_files_merge(project, flags):
    review(project, "auth", "--keep-date")
    project.commit()
    project.git("branch side")
    for branch, file in (("side", "src/a.py"), ("main", "src/b.py")):
        project.git("checkout -q", branch)
        project.write({file: "X = 1\n"})
        review(project, "auth", *flags)
        project.commit()

    project.git("merge -q side")
    assert states(project) == {}


def test_diff_shows_the_change_beside_the_rules(project):
    project.commit({"src/a.py": "A = 1\n"}, on=-5)
    text = project.out("review", "auth", "--diff")
    assert "NEVER guess" in text
    assert "+A = 1" in text


def test_diff_writes_nothing(project):
    project.commit({"src/a.py": "A = 1\n"}, on=-5)
    before = project.files()
    review(project, "auth", "--diff")
    assert project.files() == before


def test_a_broken_document_is_refused_and_the_others_go_on(project):
    project.commit(doc("a-citing", ["src/**"], "See `src/b.py`."), on=-9)
    project.commit({"src/b.py": None}, on=-5)
    assert "a-citing was not reviewed" in project.error("review", "--all", code=1)
    assert locks(project) == [LOCK]


def test_documents_with_one_id_are_refused(project):
    project.write({"docs/specs/copy.md": project.read(SPEC)})
    assert "would share its lock" in project.error("review", "--all", code=1)
    assert locks(project) == []


def test_reviewing_all_leaves_out_rule_files(project):
    project.write({"src/AGENTS.md": "Be brief."})
    review(project, "--all")
    assert locks(project) == [LOCK]


def test_an_ignored_lock_is_pointed_out(project):
    project.write({".gitignore": "*.lock\n"})
    assert "git ignores" in project.out("review", "auth")


# A rule file's id is its path. As the name of a lock, this one would have over 255 bytes.
DEEP_FOLDER = "/".join(["a-rather-long-folder-name"] * 10)
DEEP_RULE_FILE = f"{DEEP_FOLDER}/AGENTS.md"


@pytest.fixture
def deep(make):
    return make({DEEP_RULE_FILE: "Be brief. See `x_y`.", f"{DEEP_FOLDER}/a.py": ""})


@posix_only
class TestAnIdThatIsTooLongForAFileName:
    def test_it_does_not_look_like_an_unreadable_lock(self, deep):
        (deep.root / ".memobank/reviews").mkdir(parents=True)
        assert states(deep) == {}

    @pytest.mark.parametrize("mode", ["all", "staged"])
    def test_it_can_be_reviewed_and_go_stale(self, deep, mode):
        review(deep, DEEP_RULE_FILE)
        deep.commit()
        deep.stage({f"{DEEP_FOLDER}/a.py": "A = 1\n"})
        assert states(deep, mode) == {DEEP_RULE_FILE: "stale"}

    def test_its_lock_is_not_taken_for_an_orphan(self, deep):
        review(deep, DEEP_RULE_FILE)
        assert deep.bank.validate()["problems"] == []


def test_the_diff_gives_a_rule_once_though_it_cites_two_changed_names(make):
    rule = "`can_order` MUST refuse an order from `CUTOFF_HOUR` on."
    code = "CUTOFF_HOUR = 18\n\n\ndef can_order(at):\n    return at.hour < CUTOFF_HOUR\n"
    project = make(doc("orders", ["src/**"], f"## Restrictions\n- {rule}\n") | {"src/a.py": code})
    project.write({"src/a.py": code.replace("<", "<=")})
    said = project.out("review", "orders", "--diff")
    assert "cites `can_order`, whose code changed at src/a.py:5" in said
    assert said.count(f"> {rule}") == 1
    assert "cites `can_order`, `CUTOFF_HOUR`:" in said
    assert "as above" not in said
