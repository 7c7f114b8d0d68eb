"""The rules come at once. What needs history comes when it is known, and never from the network."""

import itertools
import os
import shutil
import sys
from unittest import mock

import pytest
from hook_support import context, send, tool_call
from support import Project, doc

from memobank.git import budget, history_tables, process

RULE = "NEVER print a card number."
BODY = f"## Restrictions\n\n- {RULE}\n- Go through `charge_card`.\n"
FILES = {"src/a.py": "def charge_card(): return 1\n", **doc("pay", ["src/**"], BODY)}
CHANGE = {"src/a.py": "def charge_card(): return 2\n"}
SESSIONS = map(str, itertools.count())

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the hook must run in this process")


@pytest.fixture
def _small_budget(monkeypatch):
    """One step a call."""
    monkeypatch.setattr(Project, "real_processes", False)
    monkeypatch.setattr(budget, "WORK", 1)
    monkeypatch.setattr(history_tables, "LONGEST_WALK", 3)


def first_message(project, **options):
    text = context(project, session_id=next(SESSIONS), **options)
    assert RULE in text
    return text


def label(project, **options):
    heading = next(line for line in first_message(project, **options).splitlines() if line.startswith("# "))
    return heading.removeprefix("# pay (docs/specs/pay.md").strip(", )")


def calls_until_known(project):
    labels = []
    while not any(labels):
        assert len(labels) < 60
        labels.append(label(project))
    return len(labels), labels[-1]


def with_history(project, commits=8):
    for number in range(commits):
        project.commit({"lib/n.txt": str(number)})
    return project


def test_a_small_repository_is_judged_in_the_first_call(make):
    project = with_history(make(FILES))
    project.commit(CHANGE)
    assert label(project) == "stale"


@pytest.mark.usefixtures("_small_budget")
@pytest.mark.parametrize(
    ("change", "state"), [({}, "fresh"), (CHANGE, "stale"), ({"src/a.py": "x = 1\n"}, "broken")]
)
def test_freshness_arrives_after_some_calls_with_no_label(make, change, state):
    project = with_history(make(FILES))
    project.commit(change)
    calls, found = calls_until_known(project)
    assert calls > 8
    assert found == state


@pytest.mark.usefixtures("_small_budget")
def test_a_later_call_may_do_more_than_the_first(make, monkeypatch):
    monkeypatch.setattr(budget, "TIMES_TO_CATCH_UP", 1_000_000)
    assert calls_until_known(with_history(make(FILES))) == (2, "fresh")


def test_a_first_call_does_not_start_on_a_history_that_it_cannot_finish(make, monkeypatch):
    project = with_history(make(FILES))
    monkeypatch.setattr(Project, "real_processes", False)
    monkeypatch.setattr(budget, "WORK", 4 * history_tables.WORK_TO_READ)
    with mock.patch.object(history_tables, "_log_command", wraps=history_tables._log_command) as log:
        assert label(project) == ""
        assert not log.called
    assert calls_until_known(project)[1] == "fresh"


@pytest.mark.usefixtures("_small_budget")
def test_calls_with_nothing_to_say_go_on_with_the_work(make):
    project = with_history(make(FILES))
    project.commit(CHANGE)
    assert "stale" not in context(project)
    assert not any(context(project) for _ in range(30))
    assert label(project) == "stale"


@pytest.mark.usefixtures("_small_budget")
def test_many_changed_files_are_examined_over_several_calls(make):
    names = [f"src/{number}.py" for number in range(5)]
    project = make(FILES | {name: f"x = '{name}'\n" for name in names})
    project.commit({name: f"x  =  '{name}'\n" for name in names})
    calls, found = calls_until_known(project)
    assert calls > 2 * len(names)
    assert found == "fresh"


@pytest.mark.usefixtures("_small_budget")
@pytest.mark.parametrize("calls", [1, 4, 7])
def test_a_command_finishes_a_history_that_is_half_read(make, calls):
    project = with_history(make(FILES))
    project.commit(CHANGE)
    assert not any(label(project) for _ in range(calls))
    assert project.states() == {"pay": "stale"}


@pytest.mark.usefixtures("_small_budget")
def test_the_history_may_be_rewritten_while_it_is_read(make):
    project = make(FILES)
    project.commit(CHANGE)
    with_history(project)
    assert not any(label(project) for _ in range(6))
    project.git("reset -q --hard HEAD~9")
    project.git("reflog expire --expire=now --all")
    project.git("gc -q --prune=now")
    assert calls_until_known(with_history(project, commits=2))[1] == "fresh"


@pytest.mark.usefixtures("_small_budget")
def test_the_note_on_a_moved_file_comes_once_the_history_is_read(make):
    project = with_history(make(FILES))
    project.git("mv src app")
    project.commit()
    texts = [context(project, path="app/a.py") for _ in range(20)]
    assert texts[0] == ""
    assert "".join(texts).count("moved here from src/a.py") == 1


@pytest.mark.parametrize("command", ["log", "cat-file"])
def test_a_git_that_hangs_costs_only_the_label(make, tmp_path, monkeypatch, command):
    project = make(FILES)
    project.commit(CHANGE)
    wrapper = tmp_path / "bin" / "git"
    wrapper.parent.mkdir()
    hang = f'case " $* " in *" {command} "*) sleep 3600;; esac'
    wrapper.write_text(f'#!/bin/sh\n{hang}\nexec {shutil.which("git")} "$@"\n')
    wrapper.chmod(0o755)

    with monkeypatch.context() as patch:
        patch.setattr(budget, "GUARD_SECONDS", 0.5)
        assert label(project, env={"PATH": f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}"}) == ""
    assert label(project) == "stale"


@pytest.mark.parametrize("left_out", ["tree:0", "blob:none"])
@pytest.mark.parametrize("has_old_git", [False, True])
def test_a_partial_clone_fetches_nothing(make, tmp_path, monkeypatch, left_out, has_old_git):
    if has_old_git:
        monkeypatch.delitem(process.OFFLINE, "GIT_NO_LAZY_FETCH")
    origin = with_history(make(FILES))
    origin.commit(CHANGE)
    origin.git("config uploadpack.allowFilter true")
    project = origin.clone(f"--filter={left_out}")
    trace = tmp_path / "trace"
    env = {"GIT_TRACE": str(trace)}

    assert label(project, env=env) == ""
    for event in ("PreToolUse", "PostToolUse"):
        send(project, "claude-code", tool_call("Bash", {"command": "touch src/b.py"}, event), env=env)
    assert "upload-pack" not in trace.read_text()

    assert project.states() == {"pay": "stale"}
    assert label(project) == "stale"
