"""Sections, spans and citations. No repository is needed."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.documents import commonmark
from memobank.documents.citations import citations
from memobank.documents.markdown import IGNORE_MARKER, Span, first_heading, outline, possible_spans, spans


def names(sections):
    return [section.name for section in sections]


def cited(code):
    found = citations([Span(1, code, is_link=False)], "/r/docs/a.md", ["/r"], "/r")
    return [citation.text for citation in found]


def test_a_title_does_not_hide_a_section():
    parsed = outline("# Contract testing\n## Contract (v2)\nText.", 1, "Title")
    assert names(parsed.named("contract")) == ["Contract (v2)"]


def test_one_of_several_top_level_headings_is_not_a_title():
    parsed = outline("# Contract\nText.\n# Notes\nText.", 1, "Title")
    assert names(parsed.with_word("contract")) == ["Contract"]


def test_a_section_inside_another_with_the_same_word_is_left_out():
    parsed = outline("## Rules\n### Rules for tests\n## Rules again\n## Rulers", 1, "Title")
    assert names(parsed.with_word("rule")) == ["Rules", "Rules again"]


@given(st.lists(st.integers(0, 4), max_size=8))
def test_the_parts_hold_each_line_of_text_once(heading_levels):
    lines = []
    for number, level in enumerate(heading_levels):
        lines.append("#" * level + " heading")
        lines.append(f"text{number}")

    parts = outline("\n".join(lines), 1, "Title").parts
    words = " ".join(part.body for part in parts).split()
    assert [word for word in words if word.startswith("text")] == lines[1::2]


def test_spans_have_their_own_lines():
    body = "One `a\nb` and `c`\n[link](d.md)\n\n```\n`not this`\n```\n[other][e]\n\n[e]: f"
    assert list(spans(body, 10)) == [
        Span(10, "a b", False),
        Span(11, "c", False),
        Span(12, "d.md", True),
        Span(17, "f", True),
    ]


def test_the_ignore_marker_hides_only_its_own_line():
    assert list(spans(f"`a` {IGNORE_MARKER}\n`b`", 1)) == [Span(2, "b", False)]


def test_a_very_long_paragraph_keeps_its_spans_and_their_lines():
    body = "\n".join(f"See `file {number}` here." for number in range(2000))
    assert list(spans(body, 0)) == [Span(number, f"file {number}", False) for number in range(2000)]


def test_a_quote_still_ends_a_paragraph():
    assert first_heading("text\n> quote\nlazy line\n===") == ""


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("src/a.py:12:4-20", "src/a.py"),
        ("src/a.py::Test::case", "src/a.py"),
        ("src/a.py#Token.check", "src/a.py"),
        ("Makefile", "Makefile"),
        ("check()", "check"),
        ("checkToken", "checkToken"),
    ],
)
def test_what_a_code_span_cites(code, text):
    assert cited(code) == [text]


@pytest.mark.parametrize(
    "code", ["word", "HTTP", "__", "src/*.py", "a = b.c", pytest.param("a/" * 3000, id="too long")]
)
def test_a_code_span_that_cites_nothing(code):
    assert cited(code) == []


def test_many_headings_finish():
    parsed = outline("# Rules\ntext\n" * 20_000, 1, "Title")
    assert len(parsed.with_word("rule")) == 20_000


def test_many_quotes_with_lazy_lines_finish():
    assert first_heading("> # quoted\ntext\n" * 3000 + "# Last") == "Last"


def test_a_heading_of_many_spaces_finishes():
    assert first_heading("#" + " " * 300_000 + "*a*") == "a"


def test_many_unclosed_link_targets_finish():
    assert possible_spans("](< " * 100_000)


def test_the_quick_way_to_plain_code_agrees_with_the_parser():
    pieces = [
        "`",
        "`",
        "`a.py`",
        " ",
        "  ",
        "\n",
        "  \n",
        "\n  ",
        "b",
        "*",
        "_",
        "[",
        "]",
        "&amp;",
        "!",
        "\xa0",
    ]
    compared = 0
    for seed in range(5000):
        chance = random.Random(seed)
        text = "x" + "".join(chance.choices(pieces, k=chance.randrange(12))) + "x"
        if not commonmark.MORE_THAN_PLAIN_CODE.search(text):
            compared += 1
            quick = list(commonmark._plain_code_in(text, 3))
            assert quick == list(commonmark._code_and_links_in(text, 3, {})), text
    assert compared > 2000
