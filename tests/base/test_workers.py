"""Workers that start as a new Python. test_cold_work.py has those that are forks."""

import importlib
import os
import sys

import pytest

from memobank.base import workers

# The first process waits until a worker has taken an item, so it cannot do everything alone.
MODULE = """
import os, pathlib, time

def square(item):
    number, parent, worker_fails = item
    taken = pathlib.Path(__file__).with_name("taken")
    if os.getpid() != parent:
        taken.touch()
        assert not worker_fails
    deadline = time.monotonic() + 60
    while not taken.exists():
        assert time.monotonic() < deadline, "no worker has started"
        time.sleep(0.01)
    return number * number, os.getpid()
"""


@pytest.fixture
def square(tmp_path, monkeypatch):
    folder = tmp_path / "modules"
    folder.mkdir()
    (folder / "shared_squares.py").write_text(MODULE)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", f"{folder}{os.pathsep}")  # the empty entry means the working directory
    monkeypatch.setattr(workers, "process_count", lambda: 2)
    yield importlib.import_module("shared_squares").square
    del sys.modules["shared_squares"]


@pytest.mark.parametrize("count", [2, 1000])
@pytest.mark.parametrize("worker_fails", [False, True])
def test_every_item_is_done_in_order_whoever_does_it(square, count, worker_fails):
    results = workers.shared_map(square, [(number, os.getpid(), worker_fails) for number in range(count)], "")
    assert [result for result, _ in results] == [number * number for number in range(count)]
    assert any(process != os.getpid() for _, process in results) == (not worker_fails)


def test_a_worker_imports_nothing_from_the_working_directory(square, tmp_path, monkeypatch):
    (tmp_path / "tempfile.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.chdir(tmp_path)
    workers.shared_map(square, [(number, os.getpid(), False) for number in range(2)], "")
    assert not (tmp_path / "ran").exists()


def test_the_work_is_done_when_no_process_can_start(monkeypatch):
    monkeypatch.setattr(sys, "executable", "no such program")
    assert workers.shared_map(abs, [-1, -2, 3], "") == [1, 2, 3]
