"""The treemap's layout, and users' Markdown as HTML. No repository and no browser is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.web import prose
from memobank.web.treemap import Box, divide, treemap

PATHS = st.text("ab/", max_size=12).map("d{}x".format)
FILES = st.dictionaries(PATHS, st.sampled_from(["fresh", "stale"]))


@given(FILES)
def test_every_tile_lies_inside_the_treemap(files):
    for tile in treemap(files, 400, 300):
        x, y, width, height = tile.box
        assert 0 <= x < x + width <= 400
        assert 0 <= y < y + height <= 300


@given(FILES)
def test_the_treemap_shows_every_state(files):
    states = set()
    for tile in treemap(files, 400, 300):
        states.update(state for state, _ in tile.bands)
    assert states == set(files.values())


def test_a_chain_of_single_folders_is_one_tile():
    (tile,) = treemap({"src/main/java/A.java": "fresh"}, 400, 300)
    assert tile.label == "src/main/java"


@pytest.mark.parametrize(("folder", "label"), [("a_very_long_name", "a_very…"), ("src/main/java", "…n/java")])
def test_a_long_label_keeps_the_start_of_a_name_or_the_end_of_a_path(folder, label):
    (tile,) = treemap({f"{folder}/a.py": "fresh"}, 60, 60)
    assert tile.label == label


@given(st.lists(st.integers(1, 1000), min_size=1))
def test_areas_are_in_proportion_to_sizes(sizes):
    sizes.sort(reverse=True)
    areas = [box.width * box.height for box in divide(Box(0, 0, 400, 300), sizes)]
    expected = [400 * 300 * size / sum(sizes) for size in sizes]
    assert areas == pytest.approx(expected)


def test_four_equal_sizes_make_four_squares():
    for box in divide(Box(0, 0, 100, 100), [1, 1, 1, 1]):
        assert (box.width, box.height) == (50, 50)


def as_html(text, below=1):
    return prose.to_html(prose.parse(text), below)


@pytest.mark.parametrize("target", ["javascript:alert(1)", "data:text/html,x", "//host/x", "file:///x"])
def test_an_unsafe_link_stays_text(target):
    assert "<a" not in as_html(f"[label]({target})")


def test_raw_html_stays_text():
    assert as_html("<b>bold</b>") == "<p>&lt;b&gt;bold&lt;/b&gt;</p>\n"


def test_an_image_becomes_a_link():
    assert as_html("![plan](a.png)") == '<p><a href="a.png">[image: plan]</a></p>\n'


def test_headings_move_below_the_pages_own():
    html = as_html("## One\n###### Two", below=2)
    assert html == "<h3>One</h3>\n<h6>Two</h6>\n"


def test_a_message_has_code_spans_and_no_other_markup():
    assert prose.with_code("<a> `<b>` <c>") == "&lt;a&gt; <code>&lt;b&gt;</code> &lt;c&gt;"
