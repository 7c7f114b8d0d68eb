"""How texts and queries are cut into words, and how snippets are chosen. No repository is needed."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.base.errors import MemobankError
from memobank.context.text_index import words
from memobank.context.text_index.words import indexable, parse_query, snippet

FILLER = "lorem ipsum " * 40
TIBETAN_DOUBLE_ACCENT = "\u0f73"  # it decomposes into two accents, which a run then has to sort


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parseToken", "parse token parsetoken"),
        ("parse_token", "parse token parsetoken"),
        ("HTTPServer", "http server httpserver"),
        ("URLs", "urls"),
        ("utf8Text", "utf8 text utf8text"),
        ("Plain words", "Plain words"),
        ("数据", "数 据"),
        ("\ufb01le", "file"),
    ],
)
def test_the_words_of_a_text(text, expected):
    assert indexable(text).split() == expected.split()


def test_a_query_loses_its_stop_words_and_repeats():
    query = parse_query("How is the pool a pool?")
    assert [word.typed for word in query.words] == ["pool"]


def test_a_query_of_only_stop_words_keeps_them():
    query = parse_query("to be")
    assert [word.typed for word in query.words] == ["to", "be"]


def test_the_tokens_of_a_query_are_complete_and_in_order():
    assert parse_query("the parseToken token").tokens == ["the", "parse", "token", "token"]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("shared connectionPool", ["shared connection", "connection pool"]),
        ("pool of workers", []),
        ("pool 数据 workers", []),
    ],
)
def test_only_direct_neighbours_are_paired(text, pairs):
    assert parse_query(text).pairs == pairs


@pytest.mark.parametrize(("text", "parts"), [("数据库", ("数 据", "据 库")), ("数", ("数",))])
def test_an_unspaced_run_is_looked_up_two_characters_at_a_time(text, parts):
    (word,) = parse_query(text).words
    assert word.parts == parts


def test_the_longest_query():
    assert parse_query("a" * 4000).words
    with pytest.raises(MemobankError, match="4,000"):
        parse_query("a" * 4001)


@given(st.text())
def test_every_word_of_any_query_has_something_to_look_up(text):
    for word in parse_query(text).words:
        assert word.parts
        assert all(word.parts)


@pytest.mark.parametrize("character", [*"-_ aA1[`数", "\u0301", TIBETAN_DOUBLE_ACCENT])
def test_a_long_run_of_one_character_gives_output_in_proportion(character):
    text = character * 100_000
    assert len(indexable(text)) <= 3 * len(text)
    assert len(snippet(text, parse_query("a 数"))) <= 202


def test_a_long_run_of_accents_is_normalized_in_short_pieces(monkeypatch):
    lengths = []
    normalize = unicodedata.normalize

    def record_length(form, text):
        lengths.append(len(text))
        return normalize(form, text)

    monkeypatch.setattr(words.unicodedata, "normalize", record_length)
    indexable(TIBETAN_DOUBLE_ACCENT * 5000)
    assert max(lengths) <= 1000


@pytest.mark.parametrize("offset", range(6))
def test_no_letter_is_parted_from_its_accent_in_a_long_text(offset):
    text = " " * offset + "cafe\u0301 " * 1000
    assert set(indexable(text).split()) == {"caf\u00e9"}


def test_a_short_text_is_its_own_snippet_on_one_line():
    assert snippet("Keep\n  the ledger.") == "Keep the ledger."


def test_without_a_query_the_snippet_is_the_start():
    piece = snippet(f"First {FILLER}")
    assert piece.startswith("First lorem")
    assert piece.endswith("…")


def test_the_snippet_shows_the_place_with_the_most_words_of_the_query():
    text = f"A pool. {FILLER} Workers share the pool of sockets. {FILLER}"
    assert "Workers share the pool" in snippet(text, parse_query("pool worker socket"))


def test_a_match_at_the_end_still_gives_a_full_snippet():
    piece = snippet(f"{FILLER} ledger", parse_query("ledger"))
    assert piece.startswith("…")
    assert piece.endswith("ledger")
    assert len(piece) > 180


@given(st.lists(st.sampled_from(["a", "pool", "connection", "ledger"]), min_size=1, max_size=200))
def test_a_snippet_never_cuts_a_short_word(text_words):
    text = f"{FILLER} {' '.join(text_words)} {FILLER}"
    piece = snippet(text, parse_query("ledger")).strip("…")
    assert f" {piece} " in f" {' '.join(text.split())} "
