"""Verdicts on the histories that teams really have."""

import pytest
from support import day, doc, posix_only

CODE = "def check_token(token):\n    return token == 'ok'\n\n\ndef other():\n    return 1\n"
EDIT = {"src/auth/a.py": CODE.replace("==", "!=")}
STALE = {"auth": "stale"}


def auth(reviewed=-30, body="", globs=("src/auth/**",), **header):
    return doc("auth", list(globs), body, last_reviewed=None if reviewed is None else day(reviewed), **header)


@pytest.fixture
def start(make):
    def start(**options):
        return make(
            auth(**options) | {"src/auth/a.py": CODE, "src/auth/b.py": "B = 1\n", "src/c.py": "C = 1\n"}
        )

    return start


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize(
    ("commits", "changed"),
    [
        ([EDIT], ["src/auth/a.py"]),
        ([{"src/auth/new.py": ""}], ["src/auth/new.py"]),
        ([{"src/auth/b.py": None}], ["src/auth/b.py"]),
        ([{"src/auth/b.py": None, "src/b.py": "B = 1\n"}], ["src/auth/b.py"]),
        ([{"src/c.py": "C = 2\n"}], []),
        ([EDIT, {"src/auth/a.py": CODE}], []),
        ([{"src/auth/b.py": None, "src/auth/deep/c.py": "B = 1\n"}], []),
        ([{"src/auth/a.py": CODE.replace("\n", "\r\n")}], []),
        ([{"src/auth/a.py": "# Why.\n" + CODE.replace("'", '"')}], []),
    ],
)
def test_what_counts_as_a_change(start, commits, changed, locked):
    project = start()
    if locked:
        project.run("review", "auth", "--keep-date")
    for files in commits:
        project.commit(files, -10)
    assert project.findings().get("auth", {"changed": []})["changed"] == changed


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        ([(EDIT, -20, -20), (auth(-10), -10, -10)], {}),
        ([(EDIT, -10, -10), (auth(-10), -10, -10)], {}),
        ([(auth(-10), -10, -10), (EDIT, -10, -10)], STALE),
        ([(auth(-12) | EDIT, -5, -5)], {}),  # squashed days after the review
        ([(EDIT, -2, -12), (auth(-12), -2, -12)], {}),  # rebased with its review
        ([(auth(-12), -12, -12), (EDIT, -2, -20)], STALE),  # an old branch rebased over the review
        ([(EDIT, -20, -20), (auth(body="A typo mended."), -10, -10)], STALE),
        ([(auth(None), -20, -20), (EDIT, -10, -10)], STALE),
        ([(EDIT, -20, -20), (auth(None), -10, -10)], {}),
    ],
)
def test_by_date(start, commits, expected):
    project = start()
    for files, committed, authored in commits:
        project.commit(files, committed, authored)
    assert project.states() == expected


def test_an_old_branch_merged_after_the_review(start):
    project = start()
    project.git("checkout -qb side")
    project.commit(EDIT, -25)
    project.git("checkout -q main")
    project.commit(auth(-20), -20)
    project.git("merge -q --no-ff side", on=-10)
    assert project.states() == STALE


@posix_only
def test_a_mode_bit_and_documents_are_no_change(start):
    project = start(globs=["**"])
    (project.root / "src/c.py").chmod(0o755)
    project.commit({"docs/notes.md": "Text.", ".haft/x.txt": ""} | doc("other", []), -5)
    assert project.states() == {}


def test_an_anchor_narrows_drift_to_one_declaration(start):
    project = start(globs=["src/auth/a.py#check_token"])
    project.commit({"src/auth/a.py": CODE.replace("return 1", "return 2")}, -9)
    assert project.states() == {}
    project.commit(EDIT, -8)
    assert project.states() == STALE
    project.commit({"src/auth/a.py": CODE.replace("check_token", "verify")}, -7)
    assert project.findings()["auth"]["references"] == [{"line": 7, "text": "check_token"}]


RENAMED = {"src/auth/a.py": CODE.replace("check_token", "verify")}


@pytest.mark.parametrize(
    ("body", "change", "references"),
    [
        ("See `src/c.py`.", {"src/c.py": None}, [{"line": 11, "text": "src/c.py"}]),
        ("[c](../../src/c.py#L1)", {"src/c.py": None}, [{"line": 11, "text": "../../src/c.py"}]),
        (
            "[c](/src/c.py)",
            {"src/c.py": None, "lib/c.py": "C = 1\n"},
            [{"line": 11, "text": "/src/c.py", "moved_to": "lib/c.py"}],
        ),
        ("Call `check_token()`.", RENAMED, [{"line": 11, "text": "check_token"}]),
        ("Call `check_token`.", RENAMED | {"src/d.py": CODE}, []),
        ("See `src/c.py`. <!-- memobank: ignore -->", {"src/c.py": None}, []),
        ("```\n`src/c.py`\n```", {"src/c.py": None}, []),
        ("See `src/c.py`.", {"src/c.py": None, ".gitignore": "c.py"}, []),
        ("Such as `src/never.py` or `never_there`.", EDIT, []),
        ("", {"src/auth/a.py": None, "src/auth/b.py": None}, [{"line": 7, "text": "src/auth/**"}]),
    ],
)
def test_broken_references(start, body, change, references):
    project = start(body=body)
    project.commit(change, -5)
    finding = project.findings().get("auth", {"references": [], "state": "fresh"})
    assert (finding["references"], finding["state"] == "broken") == (references, bool(references))


def test_evidence_puts_the_line_beside_the_code_and_ranks_findings(start):
    project = start(body="Call `check_token`.")
    project.commit(doc("aaa", ["src/**"]), -30)
    project.commit({"src/auth/a.py": CODE.replace("(token)", "(token, now)"), "src/c.py": "C = 2\n"}, -5)
    findings = project.findings()
    assert list(findings) == ["auth", "aaa"]
    assert findings["auth"]["evidence"] == [
        {"name": "check_token", "doc_line": 11, "path": "src/auth/a.py", "line": 1}
    ]
    assert "line 11 cites `check_token`, whose signature changed at src/auth/a.py:1" in project.out("drift")
    project.run("drift", "--strict", code=1)


def test_expiry(start):
    assert start(valid_until=day(0)).states() == {}
    assert start(valid_until=day(-1)).states() == {"auth": "expired"}


def test_freshness_is_for_committed_content_and_shows_a_review_at_once(start):
    project = start()

    def freshness():
        return project.json("resolve", "src/auth/a.py")["results"][0]["freshness"]

    project.write(EDIT)
    assert freshness() == "fresh"
    project.commit(on=-5)
    assert freshness() == "stale"
    project.write({"src/auth/b.py": "B = 2\n"})
    project.run("review", "auth")
    assert freshness() == "fresh"


def test_a_check_that_could_not_run_says_so(start, make):
    project = start()
    project.commit({"x.txt": ""}, -5)
    shallow = project.clone("--depth 1")
    assert shallow.states() == {"auth": "unknown"}
    assert "git fetch --unshallow" in shallow.out("drift")
    assert "'--output=x'" in project.error("drift", "--mode", "ci", "--base=--output=x")
    assert "git init" in make(auth(), git=False).error("check")
    project.write({".memobank/reviews/auth.lock": "<<<<<<< ours\n"})
    assert project.states() == {"auth": "unknown"}
    assert "conflict markers" in project.out("drift")
    project.run("review", "auth")
    assert project.states() == {}


def test_the_users_git_config_changes_no_answer(start):
    project = start(body="See `src/c.py` and `check_token`.")
    project.commit({"src/auth/ü.py": "", "src/c.py": None, "src/d.py": "C = 1\n"} | RENAMED, -5)
    expected = project.json("check")
    settings = "core.quotepath=true diff.renames=copies diff.relative=true log.showSignature=true"
    settings += " color.ui=always diff.external=false status.showUntrackedFiles=no grep.lineNumber=true"
    for setting in settings.split():
        project.git("config", *setting.split("="))
    assert (
        project.json("check", cwd="src", env={"MEMOBANK_CACHE_DIR": str(project.root.parent / "new")})
        == expected
    )


def test_git_processes_do_not_grow_with_the_work(make, tmp_path):
    def processes(size):
        specs = [doc(f"s{n}", [f"m{n}/**"], f"`name_{n}` in `m{n}/gone.py`") for n in range(size)]
        code = {f"m{n}/{name}.py": f"name_{n} = 1\n" for n in range(size) for name in ("a", "gone")}
        project = make({path: text for each in specs for path, text in each.items()} | code)
        project.commit({path: None if "gone" in path else "X = 1\n" for path in code}, -5)
        project.write({f"m{n}/a.py": "Y = 1\n" for n in range(size)})
        trace = tmp_path / f"trace{size}"
        assert len(project.json("check", env={"GIT_TRACE": str(trace)})["drift"]["findings"]) == size
        return trace.read_text().count("built-in: git")

    assert processes(12) == processes(2)


@pytest.mark.parametrize("committed", [False, True])
def test_renaming_a_stale_spec_leaves_it_stale(start, committed):
    project = start()
    project.commit(EDIT, -30)
    moved = {"docs/specs/auth.md": None, "docs/specs/b.md": project.read("docs/specs/auth.md") + "More.\n"}
    project.commit(moved, -5) if committed else project.write(moved)
    assert project.states() == STALE


@pytest.mark.parametrize("committed", [False, True])
def test_a_folder_may_move_with_its_glob(start, committed):
    project = start()
    project.git("mv src/auth src/login")
    project.commit(auth(globs=["src/login"]), -5) if committed else project.write(auth(globs=["src/login"]))
    assert project.states() == {}


def test_an_anchor_on_a_shape_that_we_do_not_know_takes_the_whole_file(make):
    project = make(auth(globs=["a.js#sign"]) | {"a.js": "exports.sign = () => 1\n"})
    assert project.states() == {}
    project.commit({"a.js": "exports.sign = () => 2\n"}, -5)
    assert project.states() == STALE


def test_a_submodule_that_is_no_slice_does_not_pass_silently(start, make):
    project = start(body="See `src/auth/lib/x.py`.")
    project.commit({"src/auth/lib/x.py": ""}, -30)
    project.git("rm -rq src/auth/lib")
    project.git("submodule add -q", make({"x.py": ""}).root, "src/auth/lib")
    for mode in ("all", "staged"):
        report = project.json("drift", "--mode", mode)
        assert "submodule src/auth/lib" in report["notes"][0]
        assert not any(finding["references"] for finding in report["findings"])
    project.commit()
    assert project.json("drift", "--mode", "staged")["notes"] == []


def test_sparse_and_partial_clones(start):
    project = start()
    project.commit(EDIT, -5)
    project.git("config uploadpack.allowFilter true")
    partial, sparse = project.clone("--filter=blob:none"), project.clone()
    partial.git("remote set-url origin", partial.root / "gone")
    sparse.git("sparse-checkout set src")
    for clone in (partial, sparse):
        assert [hit["freshness"] for hit in clone.json("resolve", "src/auth/a.py")["results"]] == ["stale"]


@pytest.mark.parametrize("rewrite", ["amend", "switch"])
def test_a_commit_that_takes_the_place_of_another_gets_its_own_verdict(start, rewrite):
    project = start()
    project.write({"src/auth/b.py": "B = 2\n"})
    project.run("review", "auth")
    project.commit()
    assert project.states() == {}

    project.stage({"src/auth/b.py": "B = 999\n"})
    if rewrite == "amend":
        project.git("commit -q --amend --no-edit")
    else:
        project.git("switch -qc other")
        project.git("reset -q --soft HEAD~1")
        project.commit()

    assert project.states() == STALE
    project.run("drift", "--strict", code=1)
