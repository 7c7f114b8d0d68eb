"""The tools for people and scripts, and the Python API."""

import sys

import pytest
from support import doc, ids, posix_only, registry

import memobank


@pytest.fixture
def project(make):
    return make(doc("pay", ["src/**"], title="Prüfung") | doc("web", ["web/**"]) | {"src/a.py": ""})


def test_json_is_the_reply_of_the_python_api(project):
    bank = project.bank
    assert project.json("list") == bank.list()
    assert project.json("get", "pay") == bank.get("pay")
    assert project.json("get", "pay", "--section", "Contract") == bank.get_section("pay", "Contract")
    assert project.json("resolve", "src/a.py") == bank.resolve_path("src/a.py")
    assert project.json("search", "guess") == bank.search_live("guess")
    assert project.json("search", "guess", "--archive") == bank.search_archive("guess")
    assert project.json("term", "guess") == bank.resolve_term("guess")
    assert project.json("context", "--path", "src/a.py") == bank.compose_context(path="src/a.py")
    assert project.json("check") == bank.check()


def test_the_public_api(project):
    assert all(getattr(memobank, name) for name in memobank.__all__)
    with pytest.raises(memobank.MemobankError, match="did you mean 'pay'"):
        project.bank.get("pays")


def test_context_for_a_diff(project):
    project.git("checkout -qb topic")
    project.commit({"web/a.ts": ""})
    assert set(ids(project.json("context", "--diff", "main"), "sections")) == {"web"}


@pytest.mark.parametrize(
    ("args", "code", "said"),
    [
        (["get", "nothing"], 1, "no document has the id"),
        (["get", "pay", "--section", "Nope"], 1, "it has: "),
        (["serach", "x"], 2, "'search'"),
        (["list", "--jsno"], 2, "--json"),
        (["list", "--root", "missing"], 2, "not a folder"),
        (["list", "--registry", "missing.json"], 2, "missing.json"),
    ],
)
def test_errors_are_short_and_on_stderr(project, args, code, said):
    done = project.run(*args, code=code)
    assert said in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_a_terminal_that_is_not_utf8(project):
    plain = {"PYTHONIOENCODING": "ascii"}
    assert "Pr?fung" in project.out("list", env=plain)
    project.write(registry("café=."))
    plain = {"PYTHONIOENCODING": "", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert project.json("get", "pay", env=plain)["title"].startswith("Prüfung")


@posix_only
@pytest.mark.skipif(sys.platform == "darwin", reason="its file system takes only UTF-8 names")
def test_a_file_name_that_is_not_utf8(project):
    project.commit({"lib/caf\udce9.py": "", "docs/specs/caf\udce9.md": "# Cafe"})
    assert project.json("coverage")["uncovered"] == ["lib/caf\ufffd.py"]
    with project.serve() as mcp:
        assert "caf\ufffd" in ids(mcp("docs_list"))


def test_a_warm_hook_loads_no_heavy_library(project):
    project.stage({"src/a.py": "A = 1\n"})
    project.run("check", "--mode", "staged")
    loaded = project.run("check", "--mode", "staged", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert not {"mcp", "yaml", "markdown_it", "pathspec", "jsonschema", "tree_sitter", "memobank.memory"} & {
        *loaded
    }
