"""The commands, files and calls of someone who comes from memo-bank."""

import json

import pytest
from support import answering, doc, ids, posix_only, registry, spec

from memobank.base.text import tokens_of


def test_a_server_entry_with_rerank_starts_and_says_so_on_stderr(make):
    project = make(doc("sums", ["src/**"]))
    done = project.run("serve", "--rerank", "jev")
    assert done.stdout == ""
    assert done.stderr.count("--rerank has no effect here") == 1
    assert project.run("serve").stderr == ""
    with project.serve("serve", "--rerank", "jev") as mcp:
        assert ids(mcp("docs.list")) == ["sums"]


def test_init_takes_an_engine_and_writes_the_same_files(make):
    with_engine, without = make(), make()
    done = with_engine.run("init", "--island", "shop", "--engine", "../engine")
    assert "--engine has no effect here" in done.stderr
    assert without.run("init", "--island", "shop").stderr == ""
    assert with_engine.files() == without.files()


@pytest.fixture
def nested(make):
    """An island whose slice `server` is a repository of its own. Each repository has a staged file."""
    outer = make(registry("top=.", "server=server") | {".gitignore": "server/\n"}, name="outer")
    inner = make({"src/a.py": "a = 1\n"} | doc("old", ["src/a.py"]), name="outer/server")
    outer.stage({"outer.py": "b = 1\n"})
    inner.stage({"src/fresh.py": "c = 1\n", "src/a.py": "a = 2\n"})
    inner.write({"src/unstaged.py": "d = 1\n"})
    return outer


def test_staged_mode_at_the_root_sees_every_repository(nested):
    assert nested.json("coverage", "--mode", "staged")["uncovered"] == ["outer.py", "server/src/fresh.py"]
    assert nested.states("--mode", "staged") == {"old": "stale"}


def test_staged_mode_in_an_inner_repository_sees_only_that(nested):
    assert nested.json("coverage", "--mode", "staged", cwd="server")["uncovered"] == ["server/src/fresh.py"]


def test_check_judges_one_commit(nested):
    assert nested.json("check", "--mode", "staged")["coverage"]["uncovered"] == ["outer.py"]


@posix_only
@pytest.mark.parametrize("command", ["check", "coverage"])
@pytest.mark.parametrize("commit", ["commit -m", "commit -a -m"])
def test_a_git_hook_says_nothing_of_what_another_repository_has_staged(nested, command, commit):
    nested.write({".git/hooks/pre-commit": f"#!/bin/sh\nmemobank {command} --mode staged -v\n"})
    (nested.root / ".git/hooks/pre-commit").chmod(0o755)
    said = nested.git(commit, "change", "-q")
    assert "outer.py" in said
    assert "server" not in said


@pytest.mark.parametrize(
    "content",
    [
        b'{"entries": [{"path": "a.py", "hits": 7}]}',
        b'{"files": [], "folders": [], "notes": [], "agreed": "in May"}',
        b'{"files": 1, "folders": 2, "notes": 3}',
        b"[]",
        b"# Backlog\n",
        b"\xff\x00\xfe",
    ],
)
def test_store_leaves_a_file_in_another_format_alone(make, content):
    project = make({"a.py": "a = 1\n", "kept.json": content})
    done = project.run("coverage", "--store", "kept.json", code=2)
    assert "a.py" in done.stdout
    assert "kept.json is not a backlog" in done.stderr
    assert project.files()["kept.json"] == content


@pytest.mark.parametrize(
    "resave",
    [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: ""],
    ids=["as written", "on Windows", "empty"],
)
def test_store_replaces_its_own_file(make, resave):
    project = make({"a.py": "a = 1\n"})
    project.run("coverage", "--store", "backlog.json")
    project.write({"backlog.json": resave(project.read("backlog.json")), "b.py": "b = 1\n"})
    project.run("coverage", "--store", "backlog.json")
    assert [file["path"] for file in json.loads(project.read("backlog.json"))["files"]] == ["a.py", "b.py"]


@pytest.fixture
def same_ids(make):
    files = registry("top=.", "web=web", "api=api")
    for folder in ("web", "api"):
        files[f"{folder}/a.py"] = "a = 1\n"
        files[f"{folder}/docs/specs/errors.md"] = spec("errors", ["a.py"])
    return make(files)


def levels_of_repeated_ids(project, *args):
    return [level for level, code in project.problems(*args) if code == "duplicate-id"]


@pytest.mark.parametrize("folder", ["api", "web/", "."])
def test_a_named_slice_passes_when_another_has_the_same_id(same_ids, folder):
    same_ids.run("validate", folder, "--index", "index.json")
    assert (same_ids.root / folder / "index.json").exists()
    assert levels_of_repeated_ids(same_ids, folder) == ["warning", "warning"]


def test_the_same_id_still_fails_the_island_and_one_slice(same_ids):
    assert levels_of_repeated_ids(same_ids) == ["error", "error"]
    same_ids.write({"api/docs/specs/copy.md": spec("errors", ["a.py"])})
    same_ids.run("validate", "api", code=1)
    assert levels_of_repeated_ids(same_ids, "api") == ["error", "error", "warning"]


def test_a_tasks_subproject_may_be_a_label(make):
    tasks = """\
tasks:
  - {subproject: backend, path: api/src/a.py}
  - {subproject: apis, path: src/a.py}
  - {subproject: backend, path: api/src/unwritten.py}
"""
    files = {"api/src/a.py": "a = 1\n", "api/docs/specs/sums.md": spec("sums", ["src/**"]), "t.yaml": tasks}
    rows = make(registry("top=.", "api=api") | files).json("benchmark", "--tasks", "t.yaml")["rows"]
    assert [row["subproject"] for row in rows] == ["backend", "apis", "backend"]
    assert [row["governing_doc"] for row in rows] == ["sums", "sums", "sums"]


def archived(id, **header):
    text = spec(id, [], "We used to chunk files.", kind="archive", status="landed", **header)
    return {f"docs/archive/{id}.md": text}


def test_a_feature_also_matches_part_of_an_id_or_a_title(make):
    files = archived("old-uploader", title="First try", feature="media")
    files |= archived("second", title="Faster Uploads", feature="speed")
    with answering(make(files)) as mcp:

        def found(feature):
            return sorted(ids(mcp("docs.search_archive", query="chunk", feature=feature)))

        assert found("media") == ["old-uploader"]
        assert found("uploader") == ["old-uploader"]
        assert found("faster up") == ["second"]
        assert found("UPLOAD") == ["old-uploader", "second"]
        assert "'media'" in mcp.refusal("docs.search_archive", query="chunk", feature="meida")


def test_replies_say_what_was_asked_and_of_which_slices(make):
    status = [{"slice": "top", "status": "ok", "docs": 1}]
    with answering(make(registry() | doc("sums", ["src/**"], title="Sums") | {"src/a.py": ""})) as mcp:
        assert mcp("docs.resolve_path", path="src/a.py")["slice_status"] == status
        for tool in ("docs.search_live", "docs.search_archive"):
            reply = mcp(tool, query="Adds up")
            assert (reply["query"], reply["slice_status"]) == ("Adds up", status)

        reply = mcp("docs.resolve_term", term="Guess")
        assert (reply["term"], reply["slice_status"]) == ("Guess", status)
        for section in ("Restrictions", "No such heading"):
            reply = mcp("docs.get_section", id="sums", section=section)
            assert (reply["title"], reply["corpus"]) == ("Sums", "top")
        for path in ("src/a.py", "ungoverned.py"):
            reply = mcp("docs.compose_context", path=path)
            assert reply["query"] == {"question": "", "paths": [path], "tags": []}
            assert reply["slice_status"] == status


def test_of_many_slices_a_reply_lists_those_of_its_results(make):
    names = [f"part{number}" for number in range(12)]
    files = {f"{name}/docs/specs/{name}.md": spec(name, ["**"]) for name in names}
    bank = make(registry(*[f"{name}={name}" for name in names]) | files).bank
    assert bank.resolve_path("part3/a.py")["slice_status"] == [{"slice": "part3", "status": "ok", "docs": 1}]
    assert len(bank.list()["slice_status"]) == 12


def test_repeating_the_query_costs_no_rule_and_keeps_the_budget(make):
    rules = "".join(f"- NEVER do the thing with the number {number}.\n" for number in range(60))
    bank = make(doc("sums", ["src/**"], f"## Restrictions\n{rules}") | {"src/a.py": ""}).bank
    for budget in range(150, 1200, 50):
        plain = bank.compose_context(path="src/a.py", budget_tokens=budget)
        wordy = bank.compose_context(path="src/a.py", tags=["unused " * 300], budget_tokens=budget)
        assert wordy["sections"] == plain["sections"]
        assert max(tokens_of(plain), tokens_of(wordy)) <= budget * 1.25
    assert "query" in plain
    assert "query" not in wordy


def test_the_index_names_each_owner(make):
    files = doc("a", ["a.py"], owner="payments") | doc("b", ["a.py"], owner="[ann, bo]") | doc("c", ["a.py"])
    project = make(files | {"a.py": ""})
    project.run("validate", "--index", "index.json")
    index = json.loads(project.read("index.json"))
    assert index["version"] == 1
    assert [row["owner"] for row in index["docs"]] == ["payments", "ann bo", None]
