"""`memobank benchmark`, and the progress line of slow commands."""

import os
import shutil
import subprocess
import sys

import pytest
from support import doc, posix_only, registry

TASKS = """\
tasks:
  - {subproject: top, path: a/x.py, intent: edit}
  - {subproject: top, path: b/x.py, intent: edit}
  - {subproject: top, path: c/x.py, intent: edit}
  - {subproject: top, path: d/x.py, intent: edit}
  - {subproject: top, path: e/x.py, intent: edit}
"""
QUERIES = """\
queries:
  - {q: ledger, expect: 'spec:long'}
  - {q: zeppelin, expect: [short]}
  - {q: x, expect: }
"""
SLOW_GIT = """\
#!/bin/sh
case "$*" in *status*) sleep 2;; esac
exec {git} "$@"
"""


@pytest.fixture
def project(make):
    return make(
        registry(eval={"benchmark_tasks": "tasks.yaml", "gold_queries": "queries.yaml"})
        | {"tasks.yaml": TASKS, "queries.yaml": QUERIES}
        | doc("short", ["a/**"])
        | doc("long", ["b/**"], "## Restrictions\n" + "- NEVER skip the ledger.\n" * 900)
        | doc("contract", ["c/**"], "## Problem\nWhy.\n## Contract\nWhat.")
        | doc("draft", ["d/**"], status="draft")
    )


def test_the_calls_and_tokens_of_each_task_are_counted(project):
    report = project.json("benchmark")
    reads = [(row["governing_doc"], row["reads"]) for row in report["rows"]]
    assert reads == [("short", 1), ("long", 2), ("contract", 2), (None, None), (None, None)]
    assert report["coverage_rate"] == 0.6
    assert report["median_reads_over_covered"] == 2
    assert report["rows"][1]["tokens"] > 900 * 6 > report["rows"][0]["tokens"]


def test_an_excerpt_of_the_restrictions_costs_a_second_read(make):
    rules = "".join(f"- NEVER skip step {number} of the ledger.\n" for number in range(900))
    project = make(doc("long", ["b/**"], f"## Restrictions\n{rules}") | {"b/x.py": ""})
    assert project.json("context", "--path", "b/x.py")["sections"][0]["excerpt"]
    assert project.json("benchmark")["rows"][0]["reads"] == 2


def test_queries_with_an_expected_document_are_scored(project):
    scores = project.json("benchmark")["search"]
    assert scores == {"queries": 2, "mrr": 0.5, "hit_at_1": 0.5, "misses": ["zeppelin"]}


def test_a_hit_in_second_place_scores_half(make):
    queries = {"queries.yaml": "queries: [{q: ledger, expect: b}]"}
    project = make(doc("a", [], "ledger ledger") | doc("b", [], "ledger other") | queries)
    scores = project.json("benchmark", "--queries", "queries.yaml")["search"]
    assert scores == {"queries": 1, "mrr": 0.5, "hit_at_1": 0, "misses": []}


def test_an_expected_id_that_does_not_exist_is_noted(project):
    project.write({"queries.yaml": "queries: [{q: ledger, expect: [long, gone]}]"})
    assert project.json("benchmark")["notes"] == ["no document has the expected id 'gone'"]


def test_a_text_search_finds_only_a_spec_that_names_the_file_or_its_folder(make):
    specs = doc("one", ["**/first.*"], "See first.py.") | doc("two", ["lib/**"]) | doc("three", ["**/*.go"])
    project = make(specs | {"src/first.py": "", "lib/second.py": "", "cmd/third.go": ""})
    report = project.json("benchmark")
    assert report["covered_tasks"] == 3
    assert report["grep_found_tasks"] == 2


@pytest.fixture
def small_corpus(make):
    project = make(doc("a", ["a/**"]) | {f"a/{number}.py": "" for number in range(60)})
    project.commit({"z/new.py": ""})
    return project


def test_the_default_tasks_are_the_fifty_latest_edits(small_corpus):
    report = small_corpus.json("benchmark")
    assert report["total_tasks"] == 50
    assert report["rows"][0]["path"] == "z/new.py"
    assert report["search"] is None


def test_an_older_spec_gets_its_turn_and_the_share_of_covered_files_stays(small_corpus):
    small_corpus.commit(doc("old", ["old/**"]) | {"old/x.py": ""})
    small_corpus.commit({f"a/{number}.py": "A = 1\n" for number in range(60)})
    small_corpus.commit({"z/new.py": "A = 1\n"})
    report = small_corpus.json("benchmark")
    assert {row["governing_doc"] for row in report["rows"]} == {"a", "old", None}
    assert (report["covered_tasks"], report["total_tasks"]) == (49, 50)


def test_rule_files_are_measured_by_what_the_server_gives(make):
    rules = {
        "AGENTS.md": "- Never guess.\n",
        ".cursor/rules/money.mdc": "---\nglobs: a/**\n---\n- NEVER use floats for money.\n",
        ".cursor/rules/empty.mdc": "---\nglobs: b/**\n---\n",
    }
    project = make(rules | {"a/x.py": "", "b/x.py": "", "c/x.py": ""})
    report = project.json("benchmark")
    scores = report["any_document"]
    assert [row["served_from"] for row in report["rows"]] == [[".cursor/rules/money.mdc"], [], []]
    assert (scores["governed_tasks"], scores["always_on_only_tasks"], scores["served_tasks"]) == (3, 1, 1)
    assert (report["covered_tasks"], report["median_tokens"]) == (0, None)
    assert project.out("benchmark").startswith("A rule file or a spec governs 3 of 3 tasks.")


def test_uncommitted_edits_come_first_and_then_the_commits_of_one_second_in_order(make):
    project = make({"a.py": "", "b.py": "", "c.py": "", "d.py": ""})
    for name in ("a.py", "b.py", "c.py"):
        project.commit({name: "A = 1\n"})
    project.write({"d.py": "A = 1\n"})
    rows = project.json("benchmark")["rows"]
    assert [row["path"] for row in rows] == ["d.py", "c.py", "b.py", "a.py"]


def test_the_text_admits_that_a_small_corpus_is_cheaper_and_ends_with_the_gaps(small_corpus):
    text = small_corpus.out("benchmark")
    assert "loading everything is cheaper" in text
    assert text.endswith("Coverage gaps:\n  - umbrella: z/new.py\n")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "cannot be read"),
        ("tasks: [", "not valid YAML"),
        ("jobs: []", "no list `tasks`"),
        ("tasks:\n- intent: edit", ":2: an entry lacks `path`"),
        ("tasks:\n- {path: a, subproject: tpo}", "'top'"),
        ("tasks:\n- {path: a, subprojct: top}", "'subproject'"),
        ("tasks:\n- {path: [a]}", ":2: `subproject`, `path` and `intent` each take"),
    ],
)
def test_a_bad_task_file_is_named(project, text, said):
    project.write({"tasks.yaml": text})
    error = project.error("benchmark")
    assert "tasks.yaml" in error
    assert said in error


def test_a_bad_query_is_named_with_its_line(project):
    project.write({"queries.yaml": "queries:\n- {q: a, expect: [[b]]}"})
    assert "queries.yaml:2: `q` takes text" in project.error("benchmark")


@pytest.fixture
def slow_git(home, monkeypatch):
    """The real git, but `git status` starts two seconds late."""
    program = home / "bin/git"
    program.parent.mkdir()
    program.write_text(SLOW_GIT.format(git=shutil.which("git")))
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)


@posix_only
@pytest.mark.parametrize("on_terminal", [True, False])
def test_slow_work_shows_progress_only_on_a_terminal(project, slow_git, on_terminal):
    reader, writer = os.openpty() if on_terminal else os.pipe()
    command = [sys.executable, "-m", "memobank", "drift"]
    subprocess.run(command, cwd=project.root, stderr=writer, check=True)
    os.write(writer, b"end")  # so that the read never waits
    stderr = os.read(reader, 9999)
    os.close(reader)
    os.close(writer)
    assert (b"memobank: working" in stderr) == on_terminal
