"""Merging one file that two people have changed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from memory_support import entry_file

from memobank.git.repo import Repo
from memobank.memory.entries.entry_file import read_entry
from memobank.memory.store.conflicts import merge_file, merge_keys


@pytest.fixture
def merge(make):
    repo = Repo(make().root.as_posix())

    def merge(base, ours, theirs, path="db.md"):
        return merge_file(repo, path, base.encode(), ours.encode(), theirs.encode()).decode()

    return merge


def test_moves_and_code_blocks_are_kept(merge):
    first_block = "\n```sh\na\n```\n"
    second_block = "\n```sh\nb\n```\n"
    base = f"## Staging\n- off\n\n## Production\n{first_block}\n## Other\n- one\n"
    theirs = f"## Staging\n\n## Production\n- off\n{first_block}{second_block}\n## Other\n- one\n"
    assert merge(base, base + "- two\n", theirs) == theirs + "- two\n"


def test_both_edits_of_a_fact_are_kept(merge):
    base = "- a [added: 1]\n"
    ours = "- a [added: 1; tags: x; updated: 2]\n"
    theirs = "- a [added: 1; status: stale; updated: 3]\n"
    assert merge(base, ours, theirs) == "- a [added: 1; status: stale; updated: 3; tags: x]\n"


def test_the_same_text_for_two_projects_stays_two_facts(merge):
    ours = "- a [project: shop]\n"
    theirs = "- a [project: bank]\n"
    assert merge("", ours, theirs) == ours + theirs


@pytest.mark.parametrize("sign", "<|=>")
@pytest.mark.parametrize("length", [7, 57, 100_000])
def test_a_ruler_is_not_taken_for_a_conflict_marker(merge, sign, length):
    ruler = sign * length + "\n"
    assert merge(f"a\n{ruler}", "b\n", f"c\n{ruler}d\n") == "b\nc\nd\n"
    assert merge("", f"a\n{ruler}", "b\n") == f"a\n{ruler}b\n"


def test_merged_bullets_have_every_addition_and_no_removal(merge):
    bullets = st.sets(st.integers(0, 9).map("- {}\n".format))

    @given(bullets, bullets, bullets)
    def check(base, ours, theirs):
        texts = ["".join(sorted(version)) for version in (base, ours, theirs)]
        kept_by_both = ours & theirs
        added = (ours | theirs) - base
        assert set(merge(*texts).splitlines(keepends=True)) == kept_by_both | added

    check()


@pytest.mark.parametrize("ours_is_later", [True, False])
def test_the_later_edit_of_an_entry_wins(merge, ours_is_later):
    earlier = entry_file(title="Earlier", updated="2026-01-01T00:00:00Z")
    later = entry_file(title="Later", updated="2026-01-02T00:00:00Z")
    versions = (later, earlier) if ours_is_later else (earlier, later)
    merged = merge(entry_file(title="Base"), *versions, path="notes/n.md")
    assert read_entry(merged.encode(), "team", "notes/n.md").title == "Later"


def test_the_later_json_record_wins(merge):
    earlier = '{"updated": "1"}'
    later = '{"updated": "2"}'
    assert merge("{}", earlier, later, path="status/a.json") == later
    assert merge("{}", later, earlier, path="status/a.json") == later


def test_a_key_that_one_side_removed_stays_removed():
    base = {"a": 1, "b": 1}
    assert merge_keys(base, earlier={"b": 1}, later={"a": 1, "b": 2}) == {"b": 2}
