"""Merging one file that two people have changed."""

import json
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from memory_support import entry_file

from memobank.git.repo import Repo
from memobank.memory.entry import read_entry
from memobank.memory.store.conflicts import DatedValues, Edit, Side, merge_file, merge_keys


@pytest.fixture
def merge(make):
    repo = Repo(make().root.as_posix())

    def merge(base, ours, theirs, path="db.md"):
        return merge_file(repo, path, base.encode(), side(base, ours), side(base, theirs)).decode()

    return merge


def side(base, versions):
    """`versions` is one text, or the text after each commit by that commit's time."""
    if isinstance(versions, str):
        versions = {1: versions}
    texts = [text.encode() for text in (base, *versions.values())]
    edits = [Edit(time, old, new) for time, (old, new) in zip(versions, pairwise(texts), strict=True)]
    return Side(texts[-1], lambda: edits)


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
    assert merge_keys(base, DatedValues({"b": 1}, {}), DatedValues({"a": 1, "b": 2}, {})) == {"b": 2}


@pytest.fixture(params=["as given", "swapped"])
def either_way(request, merge):
    if request.param == "swapped":
        return lambda base, ours, theirs, **more: merge(base, theirs, ours, **more)
    return merge


def test_each_key_of_a_record_has_its_own_time(either_way):
    def record(role, zone, updated):
        return json.dumps({"role": role, "zone": zone, "progress": None, "updated": updated})

    ours = {1: record("early", "", "1"), 3: record("early", "UTC", "3")}
    merged = either_way(record("", "", "0"), ours, {2: record("late", "", "2")}, path="profiles/a.json")
    assert merged == json.dumps(json.loads(record("late", "UTC", "3")), indent=2) + "\n"


def test_the_later_correction_of_a_fact_wins(either_way):
    ours = {1: "- Monday [updated: 1]\n", 3: "- Monday [tags: x; updated: 3]\n"}
    merged = either_way("- Friday\n", ours, {2: "- Tuesday [updated: 2]\n"})
    assert merged == "- Tuesday [tags: x; updated: 3]\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_fact_that_was_corrected_by_hand_does_not_come_back(either_way, line_end):
    corrected = f"- New{line_end}- Never ship on Friday{line_end}"
    verified = {2: "- Ship on Friday [status: verified; updated: 2]\n"}
    merged = either_way("- Ship on Friday\n", corrected, verified)
    assert merged == f"- New{line_end}- Never ship on Friday [updated: 2]{line_end}"


def test_a_new_fact_in_the_place_of_a_deleted_one_is_no_correction(merge):
    ours = {1: "", 2: "- b\n", 3: "- b [updated: 3]\n"}
    assert merge("- a\n", ours, {4: "- c [updated: 4]\n"}) == "- b [updated: 3]\n- c [updated: 4]\n"


def test_two_wordings_by_hand_both_stay(merge):
    assert merge("- a\n", "- b\n", {2: "- c\n"}) == "- b\n- c\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("", "- a\n  - off\n", "- b\n  - off\n", "- a\n  - off\n- b\n  - off\n"),
        ("", "## A\n- off\n", "## B\n- off\n", "## A\n- off\n## B\n- off\n"),
        ("", "# T\n\n- a\n", "# T\n\n- b\n", "# T\n\n- a\n- b\n"),
        ("- a\n", "- a\n- b\n", "- a\n  - under a\n", "- a\n  - under a\n- b\n"),
        ("- a\n", "- a\n## B\n- b\n", "- a\n- c\n", "- a\n- c\n## B\n- b\n"),
        ("A\n- x\nB\n- x\n", "A\n- x\nB\n- x\n- y\n", "- z\nA\n- x\nB\n- x\n", "- z\nA\n- x\nB\n- x\n- y\n"),
        ("", "- a [source: ann]\n", "- a [source: ann; tags: x]\n", "- a [source: ann; tags: x]\n"),
    ],
)
def test_each_line_stays_under_its_own_bullet_and_heading(merge, base, ours, theirs, merged):
    assert merge(base, ours, theirs) == merged


def test_no_line_of_two_new_sections_is_lost(merge):
    lines = st.lists(st.sampled_from(["- on", "- off", "  - port 1", "  wrapped", "Prose.", "```"]))

    @given(lines, lines, lines)
    def check(common, our_lines, their_lines):
        ours = ["## Ours", *our_lines, "End of ours"]
        theirs = ["## Theirs", *their_lines, "End of theirs"]
        texts = ["\n".join([*common, *added, ""]) for added in ([], ours, theirs)]
        assert Counter(merge(*texts).splitlines()) == Counter(common + ours + theirs)

    check()
