"""Data files under a glob that are too large to parse, or even to read."""

import tracemalloc

import pytest
from drift_support import FRESH, SOURCES, STALE, auth, changed, freshness, review, states

DATA = "src/auth/data.json"
MEBIBYTE = 1024 * 1024
SIZES = {"over 2 MiB": 3 * MEBIBYTE, "over 16 MiB": 17 * MEBIBYTE}
MOST_COPIES = 4  # of the file, that a check may hold in memory at once


def data_of(size, last=0):
    """Valid JSON in short lines, which cost the most memory when they are split."""
    row = b"123456,\n"
    return b'{"max_retries": [\n' + row * (size // len(row)) + b"%d]}\n" % last


@pytest.fixture(params=SIZES)
def size(request):
    return SIZES[request.param]


@pytest.fixture
def project(make):
    return make(auth(body="Set `max_retries`.") | SOURCES | {DATA: data_of(0)})


def test_a_file_that_grows_large_is_a_change_and_keeps_its_names(project, size):
    project.write({DATA: data_of(size)})
    assert states(project) == STALE
    project.commit()
    assert freshness(project) == "stale"


def test_a_change_to_the_last_bytes_counts(project, size):
    project.write({DATA: data_of(size)})
    review(project, "auth")
    project.commit()
    assert states(project) == FRESH

    project.write({DATA: data_of(size, last=1)})
    assert changed(project) == [DATA]
    project.stage({})
    assert changed(project, "staged") == [DATA]


def test_a_move_is_not_a_change(make, size):
    project = make(auth() | SOURCES | {DATA: data_of(size)})
    project.write({DATA: None, "src/auth/moved.json": data_of(size)})
    assert states(project) == FRESH


def test_a_review_does_not_print_the_file(project, size):
    project.write({DATA: data_of(size)})
    assert f"{DATA} changed, and is binary or too large to show" in project.out("review", "auth", "--diff")


def test_memory_stays_in_proportion(project, size):
    states(project)  # so that imports are not counted
    project.write({DATA: data_of(size)})

    tracemalloc.start()
    try:
        states(project)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < MOST_COPIES * size + 16 * MEBIBYTE
