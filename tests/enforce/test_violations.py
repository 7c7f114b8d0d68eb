"""What the checks find in the working tree, in a commit and on a branch."""

import json
import sys

import pytest
from check_support import CHANGELOG, CLOCK, FROZEN, NEW, OLD, RULE, SPEC, checked, found, places, staged
from support import answering, doc, posix_only, registry

ANY_TEXT = {"id": "word", "forbid_regex": "NEVER|secret", "bad": "secret"}
NAMED_TEST = {"id": "cents", "test": "tests/a.py#test_cents"}
LONG = OLD + "".join(f"\n\ndef f{number}():\n    return {number}\n" for number in range(9))


@pytest.fixture
def project(make):
    return make({**checked(CLOCK, FROZEN, CHANGELOG), "src/a.py": LONG, "src/migrations/1.sql": "a\n"})


def test_a_violation_names_its_rule_and_its_code(project):
    (row,) = project.json("check")["violations"]
    assert project.read(SPEC).split("\n")[row.pop("rule_line") - 1] == f"- {RULE}"
    assert row == {
        "id": "no-clock",
        "document": "pay",
        "rule": RULE,
        "rule_path": SPEC,
        "path": "src/a.py",
        "line": 2,
        "text": "datetime.now()",
    }


def test_only_a_new_violation_is_news(project):
    assert staged(project, {"src/a.py": "import os\n" + LONG.replace("now()", "now(\n)")}) == []
    assert staged(project, {"src/a.py": "t = datetime.now()\n" + LONG}) == ["no-clock src/a.py:1"]


def test_a_commit_is_judged_by_the_index(project):
    project.stage({"src/b.py": OLD})
    project.write({"src/b.py": "", "src/c.py": OLD})
    assert found(project, "--mode", "staged") == ["no-clock src/b.py:2"]


def test_a_rename_is_followed_but_a_copy_is_new(project):
    assert staged(project, {"src/a.py": None, "src/b.py": LONG + "x = 1\n"}) == []
    assert staged(project, {"src/c.py": LONG}) == ["no-clock src/b.py:2"]


def test_a_file_that_moves_under_a_rule_is_new_unless_the_rule_moves_too(project):
    project.commit({"lib/b.py": LONG + "x = 1\n"})
    assert staged(project, {"lib/b.py": None, "src/b.py": LONG + "x = 1\n"}) == ["no-clock src/b.py:2"]
    project.git("reset -q --hard")
    assert staged(project, {"src/a.py": None, "app/a.py": LONG, **checked(CLOCK, globs=["app/**"])}) == []


def test_a_merge_is_not_blamed_for_its_other_parent(project):
    project.git("switch -qc other")
    project.commit({"src/a.py": "t = datetime.now(A)\n" + LONG, "src/migrations/1.sql": "b\n"})
    project.git("switch -q main")
    project.commit({"src/a.py": LONG + "x = 1\n"})
    project.git("merge -q --no-commit other")
    assert found(project, "--mode", "staged") == []
    assert len(staged(project, {"src/a.py": project.read("src/a.py") + "datetime.now(B)\n"})) == 1


def test_the_first_commit(make):
    assert staged(make(), {**checked(CLOCK, FROZEN), "src/migrations/a.py": OLD}) == [
        "no-clock src/migrations/a.py:2"
    ]


def test_review_clears_no_violation_and_strict_fails(project):
    project.write({"src/b.py": OLD})
    project.run("review", "pay")
    project.stage({})
    assert RULE in project.out("check", "--mode", "staged", "--strict", code=1)


def test_the_git_hook_speaks_and_lets_the_commit_through(project):
    project.run("init")
    project.stage({"src/b.py": OLD})
    assert "- src/b.py:2: datetime.now()" in project.git("commit -qm b")


def test_only_a_new_exception_is_news(project):
    excused = "t = datetime.now()  # memobank: allow no-clock: a log line\n"
    project.commit({"src/b.py": excused})
    project.stage({"src/b.py": excused + "x = 1\n", "src/c.py": excused})
    report = project.json("check", "--mode", "staged")
    assert report["allowed"] == [{"id": "no-clock", "path": "src/c.py", "line": 1, "reason": "a log line"}]
    assert report["violations"] == []
    assert len(project.json("check")["allowed"]) == 2


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/migrations/2.sql": "b"}, []),
        ({"src/migrations/1.sql": "b"}, ["applied src/migrations/1.sql:1"]),
        ({"src/migrations/1.sql": None, "src/migrations/2.sql": "a\n"}, ["applied src/migrations/1.sql:1"]),
        ({"src/migrations/1.sql": None, "notes.py": "# memobank: allow applied: never ran\n"}, []),
        ({"src/api/a.py": "", "src/api/b.py": ""}, ["log src/api/a.py:1"]),
        ({"src/api/a.py": "", "CHANGELOG.md": "a"}, []),
        ({"src/api/a.py": "# memobank: allow log: internal\n"}, []),
    ],
)
def test_frozen_and_changes_with(project, files, expected):
    assert staged(project, files) == expected
    assert found(project) == ["no-clock src/a.py:2"]


def test_an_old_comment_excuses_no_later_change(project):
    project.commit({"src/api/a.py": "# memobank: allow log: internal\n"})
    assert staged(project, {"src/api/a.py": "x = 1\n# memobank: allow log: internal\n"}) == [
        "log src/api/a.py:1"
    ]


def test_a_branch_is_judged_from_its_merge_base_and_may_use_a_trailer(project):
    project.git("switch -qc work")
    project.commit({"src/migrations/2.sql": "a", "src/b.py": OLD})
    project.commit({"src/migrations/2.sql": "b", "src/migrations/1.sql": "b"})
    assert found(project, "--mode", "ci") == ["applied src/migrations/1.sql:1", "no-clock src/b.py:2"]
    project.commit(
        message="Explain\n\nMemobank-Allow: applied a typo\nMemobank-Allow: no-clock not this kind"
    )
    assert found(project, "--mode", "ci") == ["no-clock src/b.py:2"]
    assert "applied: a typo" in project.out("check", "--mode", "ci")


@pytest.mark.parametrize("text", [None, "# def test_cents(): pass\nskip('test_cents')\n"])
def test_a_named_test_that_goes(make, text):
    project = make(
        {**checked(NAMED_TEST), "src/a.py": "", "tests/a.py": "class A:\n  def test_cents(): pass\n"}
    )
    assert found(project) == []
    assert staged(project, {"tests/a.py": text}) == found(project) == ["cents tests/a.py:1"]
    project.commit()
    assert staged(project, {"tests/a.py": "x = 1\n"}) == []


def test_a_test_that_never_existed_is_news_with_its_check(make):
    project = make({"src/a.py": "", "a.test.ts": "it('adds up', () => {})\n"})
    by_title = {"id": "title", "test": "a.test.ts#adds up"}
    assert staged(project, checked(NAMED_TEST, by_title)) == ["cents tests/a.py:1"]


def test_require_is_news_when_a_file_comes_or_loses_its_match(make):
    check = {"id": "licence", "require_regex": "SPDX", "bad": "x"}
    project = make({**checked(check), "src/old.py": "", "src/a.py": "# SPDX\n"})
    files = {
        "src/old.py": "x\n",
        "src/a.py": "",
        "src/b.py": "y\n",
        "src/c.py": "# memobank: allow licence: CC0\n",
    }
    assert staged(project, files) == ["licence src/a.py:1", "licence src/b.py:1"]


def test_relative_imports_are_resolved(make):
    check = {"id": "layers", "forbid_import": ["shop.db", "!shop.db.types", "json"], "bad": "import shop.db"}
    lines = [
        "from ..db import q",
        "from .. import db",
        "from ..db.types import T",
        "from .json import x",
        "import jsonl",
    ]
    project = make({**checked(check), "src/shop/__init__.py": "", "src/shop/ui/a.py": "\n".join(lines)})
    assert found(project) == ["layers src/shop/ui/a.py:1", "layers src/shop/ui/a.py:2"]


def test_a_file_as_people_save_it(make):
    saved = {
        "src/bom.py": b"\xef\xbb\xbf\ndatetime.now()",
        "src/crlf.py": OLD.replace("\n", "\r\n"),
        "src/latin.py": b"# caf\xe9\ndatetime.now()\n",
        "src/broken.py": "def a(:\n  datetime.now()\n",
    }
    assert found(make({**checked(CLOCK), **saved})) == [f"no-clock {path}:2" for path in sorted(saved)]


@posix_only
def test_documents_links_and_binary_or_ignored_files_are_not_judged(make, home):
    files = {"a.bin": b"\0secret", ".gitignore": "built\n", "built": "secret", "a.txt": "secret"}
    project = make({**checked(ANY_TEXT, globs=["**"]), **files})
    (home / "outside").write_text("secret")
    (project.root / "secret").symlink_to(home / "outside")
    (project.root / "link").symlink_to("secret")
    assert found(project) == ["word a.txt:1"]
    assert places(project.bank.check_changes()) == staged(project, {}) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [(OLD * 70_000, "over 2 MiB"), (OLD.encode("utf-16"), "not UTF-8")],
    ids=["large", "UTF-16"],
)
def test_a_file_that_cannot_be_checked_is_named(project, content, cause):
    project.stage({"src/b.py": content})
    for mode in ("all", "all", "staged"):
        assert f"src/b.py was not checked for no-clock: it is {cause}" in project.out("check", "--mode", mode)


def test_a_warm_cache_follows_the_code_and_the_check(project):
    assert found(project) == ["no-clock src/a.py:2"]
    project.write({"src/a.py": NEW})
    assert found(project) == ["no-clock src/a.py:2", "no-clock src/a.py:6"]
    project.commit(checked(CLOCK | {"forbid": "datetime.now(UTC)", "bad": "datetime.now(UTC)"}))
    assert found(project) == ["no-clock src/a.py:6"]


def test_a_run_that_is_shared_among_cores_finds_the_same(make):
    files = {f"src/f{number}.py": "# padding\n" * (30_000 + number) + OLD for number in range(5)}
    project = make({**checked(CLOCK), **files})
    assert found(project) == [f"no-clock src/f{number}.py:{30_002 + number}" for number in range(5)]


def test_a_sparse_checkout_is_read_from_git(project):
    project.git("sparse-checkout set docs")
    assert found(project) == ["no-clock src/a.py:2"]


def test_a_check_of_a_slice_starts_at_that_slice(make):
    spec = checked(CLOCK | {"files": ["src/a.py"]})[SPEC]
    project = make(
        {**registry("top=.", "api=api"), f"api/{SPEC}": spec, "api/src/a.py": OLD, "src/a.py": OLD}
    )
    assert found(project) == ["no-clock api/src/a.py:2"]


def test_matched_code_stays_text_in_every_format(make):
    code = "secret `a` | <b>[x](y) %0A \x1b[2J"
    project = make({**checked(ANY_TEXT), "src/a.txt": code})
    shown = code.replace("\x1b", "\\x1b")
    assert f"- src/a.txt:1: {shown}\n" in project.out("check")
    assert f"%0A{shown.replace('%', '%25')}%0A" in project.out("check", "--format", "github")
    assert "`` {} ``<br>".format(shown.replace("|", "\\|")) in project.out("check", "--format", "markdown")
    results = json.loads(project.out("check", "--format", "sarif"))["runs"][0]["results"]
    (result,) = [each for each in results if each["ruleId"] == "violation"]
    assert RULE in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"]["region"]["snippet"]["text"] == shown


def test_the_tool_judges_the_working_tree_against_head(project):
    project.stage({"src/b.py": OLD})
    project.write({"src/a.py": None, "src/moved.py": LONG, "src/api/c.py": OLD})
    before = project.files()
    with answering(project) as mcp:
        expected = ["log src/api/c.py:1", "no-clock src/api/c.py:2", "no-clock src/b.py:2"]
        assert places(mcp("docs_check_changes")) == expected
        assert places(mcp("docs_check_changes", paths=["src/api"])) == expected[:2]
        assert "does not exist" in mcp("docs_check_changes", paths=["src/bb.py"])["hint"]
    assert project.files() == before


def test_a_project_with_no_checks_loads_nothing_for_them(make):
    project = make({**doc("pay", ["src/**"]), "src/a.txt": ""})
    project.stage({"src/a.txt": "a"})
    script = "import sys, memobank; memobank.Bank().check(mode='staged'); print(*sys.modules)"
    modules = project.call([sys.executable, "-c", script]).stdout.split()
    assert "memobank.enforce.check" in modules
    assert {"re2", "ast_grep_py", "memobank.enforce.rulebook"}.isdisjoint(modules)


def test_a_merge_follows_a_rename_and_hides_no_edit_of_a_frozen_file(project):
    project.git("switch -qc other")
    project.commit({"src/a.py": "t = datetime.now(A)\n" + LONG})
    project.git("switch -q main")
    project.commit({"src/a.py": None, "src/z.py": LONG, "src/migrations/2.sql": "b"})
    project.git("merge -q --no-commit other")
    assert staged(project, {"src/migrations/2.sql": "c"}) == ["applied src/migrations/2.sql:1"]


def test_to_delete_the_changelog_is_not_to_change_it(project):
    project.commit({"CHANGELOG.md": "a"})
    assert staged(project, {"CHANGELOG.md": None, "src/api/a.py": ""}) == ["log src/api/a.py:1"]


def test_the_checks_of_an_unreadable_document_do_not_pass_in_silence(project):
    project.commit({SPEC: project.read(SPEC).encode() + b"caf\xe9\n"})
    project.stage({"src/b.py": OLD})
    assert f"the checks of {SPEC} were not run" in project.out("check", "--mode", "staged")
