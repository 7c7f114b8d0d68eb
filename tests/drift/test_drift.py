"""When a spec is stale, on the histories that teams really have."""

import pytest
from drift_support import (
    CODE,
    COSMETIC_EDIT,
    EDIT,
    FRESH,
    NEW_SIGNATURE,
    SOURCES,
    SPEC,
    STALE,
    auth,
    changed,
    findings,
    review,
    states,
    states_with_any_cache,
)
from support import day, doc, posix_only

from memobank.git.history import FEW_VERSIONS, LATEST_COMMITS, MANY_VERSIONS


@pytest.fixture
def project(make):
    return make(auth() | SOURCES)


# For each case: the files of each commit, and those that then count as changed.
CHANGES = {
    "an edit": ([EDIT], ["src/auth/a.py"]),
    "a new empty file": ([{"src/auth/new.py": ""}], ["src/auth/new.py"]),
    "a deletion": ([{"src/auth/b.py": None}], ["src/auth/b.py"]),
    "a move out of the globs": ([{"src/auth/b.py": None, "src/b.py": "B = 1\n"}], ["src/auth/b.py"]),
    "an edit elsewhere": ([{"src/c.py": "C = 2\n"}], []),
    "a revert": ([EDIT, {"src/auth/a.py": CODE}], []),
    "a move within the globs": ([{"src/auth/b.py": None, "src/auth/deep/c.py": "B = 1\n"}], []),
    "other line ends": ([{"src/auth/a.py": CODE.replace("\n", "\r\n")}], []),
    "a comment and other quotes": ([COSMETIC_EDIT], []),
}


@pytest.mark.parametrize("has_lock", [False, True])
@pytest.mark.parametrize("case", CHANGES)
def test_what_counts_as_a_change(project, case, has_lock):
    commits, expected = CHANGES[case]
    if has_lock:
        review(project, "auth", "--keep-date")
    for files in commits:
        project.commit(files, on=-10)
    assert changed(project) == expected


# For each case: the files, the day and the authoring day of each commit, and the states after them.
DATED_HISTORIES = {
    "reviewed later": ([(EDIT, -20, -20), (auth(-10), -10, -10)], FRESH),
    "reviewed later that day": ([(EDIT, -10, -10), (auth(-10), -10, -10)], FRESH),
    "edited later that day": ([(auth(-10), -10, -10), (EDIT, -10, -10)], STALE),
    "squashed days after the review": ([(auth(-12) | EDIT, -5, -5)], FRESH),
    "squashed with a date that moves back": ([(auth(-35) | EDIT, -5, -5)], STALE),
    "rebased with its review": ([(EDIT, -2, -12), (auth(-12), -2, -12)], FRESH),
    "an old branch rebased over the review": ([(auth(-12), -12, -12), (EDIT, -2, -20)], STALE),
    "only the text is edited later": ([(EDIT, -20, -20), (auth(body="A typo fixed."), -10, -10)], STALE),
    "no date, and edited later": ([(auth(None), -20, -20), (EDIT, -10, -10)], STALE),
    "no date, and written later": ([(EDIT, -20, -20), (auth(None), -10, -10)], FRESH),
}


@pytest.mark.parametrize("case", DATED_HISTORIES)
def test_without_a_lock_the_date_decides(project, case):
    commits, expected = DATED_HISTORIES[case]
    for files, committed, authored in commits:
        project.commit(files, committed, authored)
    assert states(project) == expected


def test_an_old_branch_that_is_merged_after_the_review_was_not_reviewed(project):
    project.git("checkout -qb side")
    project.commit(EDIT, on=-25)
    project.git("checkout -q main")
    project.commit(auth(-20), on=-20)
    project.git("merge -q --no-ff side", on=-10)
    assert states(project) == STALE


@posix_only
def test_a_mode_bit_is_not_a_change(project):
    (project.root / "src/auth/a.py").chmod(0o755)
    project.commit(on=-5)
    assert states(project) == FRESH


def test_writing_about_the_code_is_not_a_change(make):
    project = make(auth(globs=["**"]) | SOURCES)
    project.commit({"docs/notes.md": "Text.", ".haft/x.txt": ""} | doc("other", []), on=-5)
    assert states(project) == FRESH


def test_an_anchor_leaves_out_the_rest_of_its_file(make):
    project = make(auth(globs=["src/auth/a.py#check_token"]) | SOURCES)
    project.commit({"src/auth/a.py": CODE.replace("return 1", "return 2")}, on=-9)
    assert states(project) == FRESH


def test_an_anchor_watches_its_declaration(make):
    project = make(auth(globs=["src/auth/a.py#check_token"]) | SOURCES)
    project.commit(EDIT, on=-8)
    assert states(project) == STALE


def test_an_anchor_on_a_shape_that_we_do_not_know_takes_the_whole_file(make):
    project = make(auth(globs=["a.js#sign"]) | {"a.js": "exports.sign = () => 1\n"})
    assert states(project) == FRESH
    project.commit({"a.js": "exports.sign = () => 2\n"}, on=-5)
    assert states(project) == STALE


@pytest.fixture
def with_new_signature(make):
    project = make(auth(body="Call `check_token`.") | doc("aaa", ["src/**"]) | SOURCES)
    project.commit(NEW_SIGNATURE | {"src/c.py": "C = 2\n"}, on=-5)
    return project


def test_evidence_puts_a_line_of_the_spec_beside_a_line_of_code(with_new_signature):
    evidence = findings(with_new_signature)["auth"]["evidence"]
    assert evidence == [{"name": "check_token", "doc_line": 11, "path": "src/auth/a.py", "line": 1}]


def test_the_text_gives_the_evidence(with_new_signature):
    text = with_new_signature.out("drift")
    assert "line 11 cites `check_token`, whose signature changed at src/auth/a.py:1" in text


def test_a_finding_with_evidence_comes_before_a_larger_change(with_new_signature):
    assert list(findings(with_new_signature)) == ["auth", "aaa"]


def test_a_stale_spec_fails_a_strict_run(with_new_signature):
    with_new_signature.run("drift", "--strict", code=1)


@pytest.mark.parametrize(("last_day", "expected"), [(0, FRESH), (-1, {"auth": "expired"})])
def test_a_spec_expires_after_its_last_day(make, last_day, expected):
    project = make(auth(valid_until=day(last_day)) | SOURCES)
    assert states(project) == expected


@pytest.mark.parametrize("is_committed", [False, True])
def test_renaming_a_stale_spec_leaves_it_stale(project, is_committed):
    project.commit(EDIT, on=-30)
    project.write({SPEC: None, "docs/specs/b.md": project.read(SPEC) + "More.\n"})
    if is_committed:
        project.commit(on=-5)
    assert states(project) == STALE


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_folder_may_move_with_its_glob(project, is_committed):
    project.git("mv src/auth src/login")
    project.write(auth(globs=["src/login"]))
    if is_committed:
        project.commit(on=-5)
    assert states(project) == FRESH


def test_a_rule_file_can_go_stale_only_after_a_review(make):
    project = make(SOURCES | {"src/AGENTS.md": "Be brief."})
    project.commit(EDIT, on=-5)
    assert states(project) == FRESH

    review(project, "src/AGENTS.md")
    project.commit({"src/c.py": "C = 2\n"})
    assert states(project) == {"src/AGENTS.md": "stale"}


@pytest.mark.parametrize("rewrite", ["amend", "switch"])
def test_a_commit_that_takes_the_place_of_another_gets_its_own_verdict(project, rewrite):
    project.write({"src/auth/b.py": "B = 2\n"})
    review(project, "auth")
    project.commit()
    assert states(project) == FRESH

    project.stage({"src/auth/b.py": "B = 999\n"})
    if rewrite == "amend":
        project.git("commit -q --amend --no-edit")
    else:
        project.git("switch -qc other")
        project.git("reset -q --soft HEAD~1")
        project.commit()

    assert states(project) == STALE
    project.run("drift", "--strict", code=1)


def test_a_reviewed_version_that_only_another_file_holds_is_not_remembered(make):
    """Git never had the reviewed version. A passing copy of it must not decide the verdict for good."""
    project = make(auth() | doc("aaa", ["lib/**"]) | SOURCES | {"lib/x.py": ""})
    project.write({"src/auth/b.py": "B = 2\n"})
    review(project, "auth")
    project.write({"src/auth/b.py": "B = 2  # Why.\n", "lib/x.py": "B = 2\n"})
    states(project)

    project.write({"lib/x.py": ""})
    assert states_with_any_cache(project) == STALE


def test_a_file_that_is_only_taken_out_of_the_index_is_still_there(project):
    project.git("rm -q --cached src/auth/b.py")
    assert states(project) == FRESH


def test_a_neighbour_whose_name_starts_alike_does_not_stand_for_a_cited_folder(make):
    project = make(auth(body="See `src/lib/`.") | SOURCES | {"src/lib/x.py": "", "src/lib.py": "L = 1\n"})
    project.commit({"src/lib/x.py": None}, on=-5)
    assert states(project) == {"auth": "broken"}


@pytest.mark.parametrize(
    ("versions", "later_commits"),
    [(FEW_VERSIONS, 1), (FEW_VERSIONS, LATEST_COMMITS), (MANY_VERSIONS, LATEST_COMMITS)],
)
def test_a_change_in_a_busy_folder_is_noticed(make, versions, later_commits):
    files = {f"src/{number}.txt": "" for number in range(versions + 1)}
    project = make(doc("busy", ["src/**"]) | files)
    assert project.states() == {}
    project.commit({"src/last.txt": "The last in order."}, -5)
    for number in range(later_commits):
        project.commit({"other.txt": str(number)}, -4)
    assert project.json("resolve", "src/1.txt")["results"][0]["freshness"] == "stale"


def test_a_warm_run_sees_a_second_edit_of_the_same_file(make):
    project = make(auth() | SOURCES)
    project.write(COSMETIC_EDIT)
    assert states(project) == FRESH
    project.write(EDIT)
    assert states(project) == STALE


def test_a_warm_run_sees_a_lock_that_git_ignores(make):
    project = make(auth() | SOURCES | {".gitignore": ".memobank/\n"})
    project.write(EDIT)
    assert states(project) == STALE
    review(project, "auth", "--keep-date")
    assert states(project) == FRESH


def test_a_large_folder_is_followed_from_commit_to_commit(make):
    def changed_files():
        return project.findings()["large"]["changed"]

    files = {f"src/{number}.py": f"x = {number}\n" for number in range(250)}
    project = make(doc("large", ["src/**/*.py"], last_reviewed=None) | files)
    assert project.states() == {}

    project.commit({"src/1.py": "edited = 1\n", "src/2.py": None, "src/new.py": "y = 1\n", "src/a.txt": ""})
    assert changed_files() == ["src/1.py", "src/2.py", "src/new.py"]
    project.commit({"src/1.py": files["src/1.py"], "src/new.py": None})
    assert changed_files() == ["src/2.py"]
    project.git("reset -q --hard HEAD~2")
    project.commit({"src/3.py": "edited = 3\n"})
    assert changed_files() == ["src/3.py"]
