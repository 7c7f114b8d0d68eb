"""Which matches are new, and which comments allow them, with no repository."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.enforce.occurrences import added, allowances_in, allowances_in_messages, occurrences_of
from memobank.enforce.statements import Statements
from memobank.languages.patterns.syntaxes import Code, Hit


def occurrences(*lines):
    hits = [
        Hit(number, line.split("  #")[0]) for number, line in enumerate(lines, 1) if line.startswith("bad")
    ]
    return occurrences_of("id", hits, Code("a.py", "\n".join(lines)))


LINES = st.lists(st.sampled_from(["bad(1)", "bad(2)", "a", "b", ""]), max_size=10)


@given(LINES, LINES)
def test_as_many_are_new_as_the_text_has_more_of(before, after):
    new = added(occurrences(*before), occurrences(*after))
    gained = Counter(after) - Counter(before)
    assert Counter(each.text for each in new) == {text: n for text, n in gained.items() if "bad" in text}


def test_of_equal_matches_the_one_in_new_surroundings_is_new():
    new = added(occurrences("a", "bad()", "b"), occurrences("c", "bad()", "d", "a", "bad()", "b"))
    assert [each.line for each in new] == [2]


def test_a_formatter_makes_no_match_new():
    assert added(occurrences("bad('a', [1])"), occurrences('bad(\n  "a",\n  [1,],\n);')) == []
    assert added(occurrences("bad(x => x)"), occurrences("bad((x) => x)")) == []


def test_a_comment_at_the_end_of_a_long_match_excuses_that_match():
    code = Code("a.py", "bad(\n)  # memobank: allow id: why\nbad()")
    found = occurrences_of("id", [Hit(1, "bad(\n)"), Hit(3, "bad()")], code)
    assert [each.reason for each in found] == ["why", ""]


def test_taking_an_exception_away_makes_its_match_new():
    assert len(added(occurrences("bad()  # memobank: allow id: why"), occurrences("bad()"))) == 1


def test_a_comment_excuses_its_own_line_or_else_the_next():
    lines = ["bad(1)  # memobank: allow id: one", "bad(2)", "# memobank: allow id: two", "bad(3)", "bad(4)"]
    assert [each.reason for each in occurrences(*lines)] == ["one", "", "two", ""]


@pytest.mark.parametrize(
    ("line", "reasons"),
    [
        ("x // memobank: allow id: see a#1", ["see a#1"]),
        ("{/* memobank: allow id: why */}", ["why"]),
        ("<!-- memobank: allow id: 为什么 -->", ["为什么"]),
        ("-- memobank: allow id: one; memobank: allow other: two", ["one", "two"]),
        ("# memobank: allow id", []),
        ("# memobank: allow id:  ", []),
        ("/* memobank: allow id: */", []),
        ("# memobank: allow id:  # noqa: E501", []),
        ("# memobank: allow id: #123", ["#123"]),
        ('x = "# memobank: allow id: a string"', []),
        ("x = 'memobank: allow id: a string'", []),
    ],
)
def test_comments(line, reasons):
    assert [allowance.reason for allowance in allowances_in(line)] == reasons


def test_a_trailer_needs_a_reason():
    found = allowances_in_messages("Fix\n\nMemobank-Allow: a\nMemobank-Allow: b never deployed\n")
    assert [(allowance.check_id, allowance.reason) for allowance in found] == [("b", "never deployed")]


PIECES = ["f(", ")", "{", "}", "x =", ".y", '"("', "// (", "/* c */", "\n", "\n", "\n  ", "\n    "]


@given(st.lists(st.sampled_from(PIECES), min_size=10, max_size=40), st.randoms())
def test_reading_only_around_a_line_finds_the_same_statements(pieces, random):
    lines = "".join(pieces).split("\n")
    in_parts = Statements(lines)
    whole = Statements([f" {line}" for line in lines])  # with nothing at the margin, it is read in one go
    for line in random.sample(range(1, len(lines) + 1), len(lines)):
        assert in_parts.end_of(line) == whole.end_of(line)
        assert list(in_parts.starts_of(line)) == list(whole.starts_of(line))
