import os
import sys

import pytest
from support import doc, posix_only, registry

TASKS = "tasks:\n" + "".join(
    f"  - {{subproject: top, path: {name}/x.py, intent: edit}}\n" for name in "abcde"
)
QUERIES = (
    "queries:\n- {q: ledger, expect: 'spec:long'}\n- {q: zeppelin, expect: [short]}\n- {q: x, expect: }\n"
)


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


def test_reads_and_search_scores_are_counted(project):
    report = project.json("benchmark")
    rows = [(row["governing_doc"], row["reads"]) for row in report["rows"]]
    assert rows == [("short", 1), ("long", 2), ("contract", 2), (None, None), (None, None)]
    assert (report["coverage_rate"], report["median_reads_over_covered"]) == (0.6, 2)
    assert report["rows"][1]["tokens"] > 900 * 6 > report["rows"][0]["tokens"]
    assert report["search"] == {"queries": 2, "mrr": 0.5, "hit_at_1": 0.5, "misses": ["zeppelin"]}


def test_its_own_tasks_are_the_latest_edits_and_a_small_corpus_is_called_cheaper(make):
    project = make(doc("a", ["a/**"]) | {f"a/{n}.py": "" for n in range(60)})
    project.commit({"z/new.py": ""})
    report = project.json("benchmark")
    assert (report["total_tasks"], report["rows"][0]["path"], report["search"]) == (50, "z/new.py", None)
    text = project.out("benchmark")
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
    ],
)
def test_a_bad_task_file_is_named(project, text, said):
    project.write({"tasks.yaml": text})
    error = project.error("benchmark")
    assert "tasks.yaml" in error
    assert said in error


@posix_only
@pytest.mark.parametrize("on_terminal", [True, False])
def test_slow_work_shows_progress_only_on_a_terminal(project, home, on_terminal):
    import pty
    import shutil
    import subprocess

    slow_git = home / "bin/git"
    slow_git.parent.mkdir()
    slow_git.write_text(
        f'#!/bin/sh\ncase "$*" in *status*) sleep 2;; esac\nexec {shutil.which("git")} "$@"\n'
    )
    slow_git.chmod(0o755)
    reader, writer = pty.openpty() if on_terminal else os.pipe()
    env = os.environ | {"PATH": f"{slow_git.parent}:{os.environ['PATH']}"}
    subprocess.run(
        [sys.executable, "-m", "memobank", "drift"], cwd=project.root, env=env, stderr=writer, check=True
    )
    os.write(writer, b"end")
    assert (b"memobank: working" in os.read(reader, 9999)) == on_terminal
    os.close(reader)
    os.close(writer)
