"""The text and the file name of a review lock."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank import MemobankError
from memobank.drift.locks import LONGEST_FILE_NAME, Lock, lock_name, parse_lock, render_lock

ROOT = "/project/slice"
BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
HEADER = "version 1\nlast_reviewed 2026-01-02\n"

any_character = st.characters(exclude_characters="/\0")
awkward_character = st.sampled_from(' "#\\\n\r\t<=.\u2028\udcff')
file_names = st.text(any_character | awkward_character, min_size=1).filter(lambda name: name.strip("."))
file_names = file_names.filter(lambda name: os.sep not in name)
folders = st.sampled_from([ROOT, f"{ROOT}/src", "/project/beside"])
file_paths = st.builds("{}/{}".format, folders, file_names)
blobs = st.sampled_from([BLOB, "a" * 64])
dates = st.none() | st.dates().map(str)


@given(st.builds(Lock, dates, st.dictionaries(file_paths, blobs)), st.sampled_from(["\n", "\r\n"]))
def test_any_lock_reads_back(lock, line_end):
    text = render_lock(lock, ROOT).replace("\n", line_end)
    assert parse_lock(text.encode(), ROOT) == lock


def test_the_text_does_not_depend_on_the_order_of_the_files():
    forward = Lock(None, {f"{ROOT}/a": BLOB, f"{ROOT}/b": BLOB})
    backward = Lock(None, {f"{ROOT}/b": BLOB, f"{ROOT}/a": BLOB})
    assert render_lock(forward, ROOT) == render_lock(backward, ROOT)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not in the lock format"),
        ("version 1\n", "not in the lock format"),
        (f"{HEADER}file a.py\n", "not in the lock format"),
        (f"{HEADER}file a.py\nblob {BLOB[:-1]}\n", "not in the lock format"),
        (f"{HEADER}file a.py\nblob {BLOB}\nblob {BLOB}\n", "not in the lock format"),
        (f'{HEADER}file "a.py\nblob {BLOB}\n', "quoting"),
        (f"{HEADER}=======\n", "conflict markers"),
        ("version 2\nanything\n", "needs a newer memobank"),
    ],
)
def test_a_damaged_lock_is_refused_with_the_reason(text, reason):
    with pytest.raises(MemobankError, match=reason):
        parse_lock(text.encode(), ROOT)


@pytest.mark.parametrize(
    ("id", "name"),
    [
        ("pay-2.0_x", "pay-2.0_x.lock"),
        ("größe", "größe.lock"),
        (".claude/rules/a b.md", ".claude%2Frules%2Fa%20b.md.lock"),
        ("50%", "50%25.lock"),
        ("a" * 250, "a" * 250 + ".lock"),
    ],
)
def test_a_lock_is_named_after_its_document(id, name):
    assert lock_name(id) == name


@pytest.mark.parametrize("start", ["a" * 250, "a/" * 100, "語" * 100])
def test_long_ids_get_different_names_that_fit_the_file_system(start):
    names = {lock_name(start + "1"), lock_name(start + "2")}
    assert len(names) == 2
    assert all(len(name.encode()) <= LONGEST_FILE_NAME for name in names)
