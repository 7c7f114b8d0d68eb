"""A stamp changes with its file, even within one tick of the file system's clock."""

import os
import time

import pytest
from support import posix_only
from system_support import require_change_times

from memobank.base import stamps
from memobank.base.stamps import NO_FILE, has_changed, may_have_changed_since, stamp

HOUR_NS = 3600 * 10**9


@pytest.fixture(autouse=True)
def long_tick(monkeypatch):
    """Every file stays recent, however slow the machine is."""
    monkeypatch.setattr(stamps, "CLOCK_TICK_NS", HOUR_NS)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.py").write_text("A = 1")
    return tmp_path / "a.py"


def grow_old(monkeypatch):
    monkeypatch.setattr(stamps, "CLOCK_TICK_NS", -1)


@pytest.mark.parametrize("modified", [None, 0, 2**32])
def test_an_edit_that_keeps_the_times_and_the_size_is_seen(file, modified):
    if modified is not None:
        require_change_times()
        os.utime(file, (modified, modified))
    status = os.stat(file)
    before = stamp(str(file), status)
    file.write_text("A = 2")
    assert stamp(str(file), status) != before
    assert has_changed(str(file), before, status)


def test_a_new_name_in_a_folder_is_seen_within_the_tick(tmp_path):
    status = os.stat(tmp_path)
    before = stamp(str(tmp_path), status)
    (tmp_path / "new").touch()
    assert has_changed(str(tmp_path), before, status)


@posix_only
def test_a_symlink_with_another_target_is_seen_within_the_tick(tmp_path):
    link = tmp_path / "link"
    link.symlink_to("a")
    status = os.lstat(link)
    before = stamp(str(link), status)
    link.unlink()
    link.symlink_to("b")
    assert has_changed(str(link), before, status)


def test_growing_old_is_no_change_and_hides_none(file, monkeypatch):
    status = os.stat(file)
    before = stamp(str(file))
    grow_old(monkeypatch)
    assert not has_changed(str(file), before)
    file.write_text("A = 2")
    assert has_changed(str(file), before, status)
    assert stamp(str(file), status) != before


def test_an_old_file_is_not_read(file, monkeypatch):
    grow_old(monkeypatch)
    status = os.stat(file)
    before = stamp(str(file))
    file.write_text("A = 22")
    assert stamp(str(file), status) == before
    assert has_changed(str(file), before)


def test_a_file_that_comes_or_goes_has_changed(file):
    before = stamp(str(file))
    assert has_changed(str(file), NO_FILE)
    file.unlink()
    assert has_changed(str(file), before)
    assert not has_changed(str(file), NO_FILE)
    assert stamp("a\0b") == NO_FILE


@posix_only
def test_a_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert stamp(str(tmp_path / "pipe")) != NO_FILE


def test_a_moment_within_a_tick_of_the_last_edit_leaves_doubt(file):
    require_change_times()
    os.utime(file, (0, 0))  # whole seconds, as a coarse clock gives them
    tick_seconds = HOUR_NS / 1e9
    assert may_have_changed_since(str(file), time.time() + tick_seconds / 2)
    assert not may_have_changed_since(str(file), time.time() + tick_seconds * 2)
    assert may_have_changed_since(f"{file}.gone", time.time() + tick_seconds * 2)
