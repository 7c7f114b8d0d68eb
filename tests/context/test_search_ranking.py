"""The rules of ranking, on an index in memory. No repository is needed."""

import math
import random
import sqlite3
from contextlib import closing

import pytest

from memobank.base.cache import CREATE_TABLE, Cache
from memobank.context.text_index import ranking as ranking_module
from memobank.context.text_index.ranking import Phrase, Text, TextIndex, shortlist
from memobank.context.text_index.tables import MAX_FREQUENCY, TextTables
from memobank.context.text_index.words import parse_query


@pytest.fixture
def cache():
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.execute(CREATE_TABLE)
        yield Cache(db, {})


@pytest.fixture
def index_of(cache):
    """Brings the one index up to date with some texts. Plain text stands for a text with one section."""

    def index_of(**given):
        texts = {}
        for key, content in given.items():
            texts[key] = text(content) if isinstance(content, str) else content
        versions = {key: repr(content) for key, content in texts.items()}
        index = TextIndex(cache, "test")
        index.sync(repr(versions), lambda: versions, texts.get)
        return index

    return index_of


def text(body="filler", *, title="filler", tag="filler", heading="other"):
    return Text(title, [tag], [(heading, body)])


def sections(*bodies):
    return Text("filler", [], [("other", body) for body in bodies])


def search(index, query, limit=10, **options):
    return index.search(parse_query(query), limit, **options)


def keys(index, query, limit=10, **options):
    return [hit.key for hit in search(index, query, limit, **options).hits]


# A tie is broken by key. So where a rule should decide, the expected winner has the later key.


def test_a_title_counts_for_more_than_a_tag(index_of):
    index = index_of(a=text(tag="pool"), b=text(title="pool"))
    assert keys(index, "pool") == ["b", "a"]


def test_a_heading_counts_for_more_than_the_body(index_of):
    index = index_of(a=text("pool"), b=text(heading="pool"))
    assert keys(index, "pool") == ["b", "a"]


def test_a_heading_that_repeats_the_title_is_not_counted_twice(index_of):
    index = index_of(a=text(title="pool", heading="pool"), b=text(title="pool", heading="Pool"))
    assert keys(index, "pool") == ["b", "a"]


def test_a_rare_word_counts_for_more_than_a_common_one(index_of):
    index = index_of(a="common", b="common", c="rare")
    assert keys(index, "common rare")[0] == "c"


def test_a_word_that_every_text_has_still_ranks_them(index_of):
    index = index_of(a="pool filler", b="pool pool")
    assert keys(index, "pool") == ["b", "a"]


def test_a_shorter_text_wins(index_of):
    index = index_of(a="pool " + "filler " * 20, b="pool")
    assert keys(index, "pool") == ["b", "a"]


def test_two_words_beat_many_repeats_of_one(index_of):
    index = index_of(a="pool " * 6, b="worker " * 6, c="pool x x x x worker")
    assert keys(index, "pool worker")[0] == "c"


def test_words_side_by_side_win(index_of):
    index = index_of(a="pool x connection", b="x connection pool")
    assert keys(index, "connection pool") == ["b", "a"]


def test_words_in_one_section_win(index_of):
    index = index_of(a=sections("pool x x", "x x worker"), b=sections("pool x worker", "x x x"))
    assert keys(index, "pool worker") == ["b", "a"]


def test_a_hit_lists_its_matching_sections_best_first(index_of):
    index = index_of(a=sections("pool x", "x x", "pool pool"))
    (hit,) = search(index, "pool").hits
    assert hit.sections == [2, 0]


def test_a_joined_identifier_finds_the_plain_word(index_of):
    assert keys(index_of(a="github"), "GitHub") == ["a"]


def test_a_stop_word_inside_an_identifier_finds_nothing(index_of):
    assert keys(index_of(a="it is", b="open"), "isOpen") == ["b"]


def test_an_alias_counts_for_less_than_the_word_itself(index_of):
    index = index_of(a="journal", b="ledger")
    assert keys(index, "ledger", aliases=["Journal", "ledger"]) == ["b", "a"]


def test_quotes_in_an_alias_are_not_syntax(index_of):
    assert keys(index_of(a="big book"), "ledger", aliases=['big" book']) == ["a"]


def test_a_later_tier_ranks_last_whatever_its_score(index_of):
    index = index_of(a="pool pool pool", b="pool filler filler")
    assert keys(index, "pool", tier={"a": 1, "b": 0}.get) == ["b", "a"]


def test_a_text_with_no_tier_is_left_out(index_of):
    assert keys(index_of(a="pool", b="pool"), "pool", tier={"b": 0}.get) == ["b"]


def test_a_tie_is_broken_by_key_and_not_by_the_order_of_indexing(index_of):
    texts = {f"key{number:02}": "pool" for number in reversed(range(50))}
    assert keys(index_of(**texts), "pool", limit=2) == ["key00", "key01"]


def test_match_all_needs_every_word_in_any_spelling(index_of):
    index = index_of(half="parse token", joined="parsetoken pool", parts="token parse pool", one="parse pool")
    assert set(keys(index, "parseToken pool", match_all=True)) == {"joined", "parts"}


@pytest.mark.parametrize("match_all", [False, True])
def test_a_query_with_no_words_finds_nothing(index_of, match_all):
    assert keys(index_of(a="pool"), "?!", match_all=match_all) == []


@pytest.mark.parametrize(
    ("query", "unmatched"),
    [
        ("pools Zeppelin", ["Zeppelin"]),
        ("poolZeppelin", ["poolZeppelin"]),
        ("GitHub", []),
        ("数据迁移", []),
        ("迁移", ["迁移"]),
    ],
)
def test_unmatched_words(index_of, query, unmatched):
    assert search(index_of(a="pool github 数据"), query).unmatched == unmatched


def test_containing_needs_a_whole_phrase(index_of):
    index = index_of(c="a connection pool", b="pool connection", a="ledgers")
    assert index.containing(["connection pool", "ledger"]) == ["a", "c"]


def test_an_updated_index_answers_like_a_new_one(cache, index_of):
    index_of(kept="pool worker", gone="pool", edited=sections("pool", "pool"))
    texts = {"kept": text("pool worker"), "edited": text("worker")}
    updated = index_of(**texts)

    new = TextIndex(cache, "new")
    new.sync(1, lambda: dict.fromkeys(texts, "1"), texts.get)
    assert search(updated, "pool worker") == search(new, "pool worker")


def test_only_new_versions_are_loaded(cache):
    loaded = []

    def load(key):
        loaded.append(key)
        return text()

    TextIndex(cache, "test").sync(1, lambda: {"a": "1", "b": "1"}, load)
    TextIndex(cache, "test").sync(2, lambda: {"a": "1", "b": "2"}, load)
    assert loaded == ["a", "b", "b"]


def test_a_known_revision_is_not_looked_at_again(cache):
    TextIndex(cache, "test").sync(1, dict, text)
    TextIndex(cache, "test").sync(1, lambda: pytest.fail("it asked for the versions"), text)


def test_a_frequency_comes_close_to_the_maximum_and_never_passes_it(cache, index_of):
    index_of(a="pool " * 10_000)
    ((_, frequency),) = TextTables(cache.db, "test").text_frequencies("pool", None)
    assert 0.99 * MAX_FREQUENCY < frequency <= MAX_FREQUENCY


def test_the_frequency_of_one_match_in_an_average_text_is_one(cache, index_of):
    index_of(a="pool")
    ((_, frequency),) = TextTables(cache.db, "test").text_frequencies("pool", None)
    assert frequency == pytest.approx(1)


class FrequencyTable:
    """Made-up frequencies for `shortlist`, by phrase and row. It notes which ones were asked for."""

    def __init__(self, frequencies):
        self.frequencies = frequencies
        self.asked = []

    def phrases(self, importances):
        return [Phrase(words, len(rows), importances[words]) for words, rows in self.frequencies.items()]

    def __call__(self, words, rows):
        for row, frequency in self.frequencies[words].items():
            if rows is None or row in rows:
                self.asked.append((words, row))
                yield row, frequency


def random_frequencies(rng, row_count):
    """Many are near the ends of their range, where a wrong bound shows."""
    rows = rng.sample(range(row_count), rng.randint(1, row_count))
    frequencies = {}
    for row in rows:
        frequencies[row] = MAX_FREQUENCY * rng.betavariate(0.3, 0.6)
    return frequencies


def unpruned_shortlist(table, phrases, size, tiers):
    """Score every text for every phrase, and keep those that are as good as the last place."""
    scores = {}
    for phrase in phrases:
        for row, frequency in table.frequencies[phrase.words].items():
            if tiers[row] is not None:
                scores[row] = scores.get(row, 0) + frequency * phrase.importance

    first_tier = sorted((score for row, score in scores.items() if tiers[row] == 0), reverse=True)
    if len(first_tier) < size:
        return scores
    return {row: score for row, score in scores.items() if score >= first_tier[size - 1]}


def test_pruning_never_changes_the_shortlist():
    rng = random.Random(1)
    for _ in range(1000):
        importances = {words: rng.uniform(0.1, 3) for words in "abcd"}
        table = FrequencyTable({words: random_frequencies(rng, 30) for words in importances})
        phrases = table.phrases(importances)
        tiers = rng.choices([0, 0, 1, None], k=30)
        size = rng.randint(1, 4)

        found = shortlist(phrases, size, table, tiers.__getitem__)
        assert found == pytest.approx(unpruned_shortlist(table, phrases, size, tiers))


def test_a_text_that_can_only_just_catch_up_is_not_pruned():
    common = dict.fromkeys(range(2, 10), 0.1)
    common[1] = MAX_FREQUENCY
    table = FrequencyTable({"rare": {0: 2.0, 1: 0.901}, "common": common})
    phrases = table.phrases({"rare": 2, "common": 1})
    assert list(shortlist(phrases, 1, table, lambda row: 0)) == [1]


def test_a_good_text_of_a_later_tier_does_not_prune_the_first_tier():
    table = FrequencyTable({"rare": {0: 2.0}, "common": dict.fromkeys(range(1, 10), 1.0)})
    phrases = table.phrases({"rare": 5, "common": 1})
    tiers = {0: 1, 1: 0}
    assert list(shortlist(phrases, 1, table, tiers.get)) == [0, 1]


def test_a_common_phrase_is_scored_only_for_the_texts_that_can_still_win():
    table = FrequencyTable({"rare": {0: 2.0, 1: 0.91, 2: 0.89}, "common": dict.fromkeys(range(100), 1.0)})
    shortlist(table.phrases({"rare": 2, "common": 1}), 1, table, lambda row: 0)
    assert [row for words, row in table.asked if words == "common"] == [0, 1]


def test_pruning_never_changes_the_hits_of_a_real_index(index_of, monkeypatch):
    rng = random.Random(1)
    vocabulary = [f"w{number}" for number in range(60)]
    zipf = [1 / rank for rank in range(1, 61)]
    texts = {}
    for number in range(400):
        texts[f"key{number}"] = " ".join(rng.choices(vocabulary, zipf, k=rng.randint(3, 40)))
    index = index_of(**texts)
    queries = []
    for _ in range(40):
        queries.append(" ".join(rng.choices(vocabulary, zipf, k=2) + rng.sample(vocabulary, 2)))

    pruned = [search(index, query, limit=30) for query in queries]
    monkeypatch.setattr(ranking_module, "MATCHES_WORTH_PRUNING", math.inf)
    assert pruned == [search(index, query, limit=30) for query in queries]
