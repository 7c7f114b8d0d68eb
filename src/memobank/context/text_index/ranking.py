"""Ranking any texts against a query, by their words.

A text's score is its BM25 score as a whole, plus a share of the BM25 score of its best section.
Sections are scored in a second round, and only for a shortlist of the best texts.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from memobank.base import progress
from memobank.base.cache import Cache
from memobank.context.text_index.tables import (
    FIRST_TIER,
    Phrase,
    TextTables,
    all_of,
    any_of,
    exactly,
    rarity,
    shortlist,
    unmatched_words,
    weigh_phrases,
)
from memobank.context.text_index.words import Query, indexable

BEST_SECTION_SHARE = 0.5
SHORTLIST_SIZE = 30  # or the number of hits that is asked for, if that is more
COMPARED_DIGITS = 9  # a smaller difference between two scores is a rounding error

SectionScores = dict[int, float]  # by the section's number in its text


class Text(NamedTuple):
    """Something to be found: a document, or an entry of memory."""

    title: str
    tags: Sequence[str]
    sections: Sequence[tuple[str, str]]  # each a heading and a body


class Hit(NamedTuple):
    key: str
    score: float
    sections: list[int]  # the numbers of those that match, best first


class Ranking(NamedTuple):
    hits: list[Hit]
    unmatched: list[str]  # the query's words that no text uses


class TextIndex:
    """A named set of texts in the cache, each under a key. Call `sync` before asking it anything."""

    def __init__(self, cache: Cache, name: str) -> None:
        self._cache = cache
        self._tables = TextTables(cache.db, name)
        self._cache_key = f"text index {name}"
        self._revision, self._text_count = cache.get(self._cache_key, default=(None, 0))

    def sync(
        self, revision: object, versions: Callable[[], Mapping[str, str]], load: Callable[[str], Text]
    ) -> None:
        """Bring the index up to date, unless it is at this revision already.

        `versions` gives the version of each key that the index should hold.
        `load` is called only for the keys that are new or have another version.
        """
        if revision == self._revision:
            return

        with self._cache.atomic():
            self._tables.create()
            wanted = versions()
            missing = dict(wanted)
            for indexed in self._tables.indexed_texts():
                if wanted.get(indexed.key) == indexed.version:
                    del missing[indexed.key]
                else:
                    self._tables.delete(indexed.row)

            for key, version in progress.track(missing.items(), "indexing", len(missing)):
                text = load(key)
                self._tables.insert(key, version, text.title, text.tags, text.sections)

            self._revision = revision
            self._text_count = len(wanted)
            self._cache.put(self._cache_key, (self._revision, self._text_count))

    def search(
        self,
        query: Query,
        limit: int,
        tier: Callable[[str], int | None] = lambda key: FIRST_TIER,
        aliases: Iterable[str] = (),
        match_all: bool = False,
    ) -> Ranking:
        """Find the `limit` best texts.

        `tier` gives each key a tier, or None to leave it out. Tier 1 ranks after all of tier 0, and so on.
        `aliases` are other names for what the query asks. With `match_all`, a text needs every word.
        """
        weights = weigh_phrases(query, aliases)
        matches = {words: self._tables.count_matches(words) for words in weights}
        phrases = self._found_phrases(weights, matches)

        complete_rows: set[int] = set()
        if match_all:
            complete_rows = self._rows_with_every_word(query, weights)
        key_of = cache(self._tables.key_of)

        @cache
        def tier_of(row: int) -> int | None:
            if match_all and row not in complete_rows:
                return None
            return tier(key_of(row))

        size = max(limit, SHORTLIST_SIZE)
        text_scores = shortlist(phrases, size, self._tables.text_frequencies, tier_of)
        section_scores = self._score_sections(phrases, text_scores.keys())

        ordered = []
        for row, text_score in text_scores.items():
            hit = _hit(key_of(row), text_score, section_scores[row])
            order = (tier_of(row), -round(hit.score, COMPARED_DIGITS), hit.key)
            ordered.append((order, hit))
        ordered.sort()
        hits = [hit for _, hit in ordered[:limit]]
        return Ranking(hits, unmatched_words(query, matches))

    def containing(self, phrases: Iterable[str]) -> list[str]:
        """List the keys of the texts that hold any of these phrases, in alphabetical order."""
        expressions = [exactly(indexable(phrase)) for phrase in phrases]
        rows = self._tables.rows_matching(any_of(expressions))
        return sorted(self._tables.key_of(row) for row in rows)

    def _found_phrases(self, weights: Mapping[str, float], matches: Mapping[str, int]) -> list[Phrase]:
        phrases = []
        for words, count in matches.items():
            if count:
                importance = weights[words] * rarity(count, self._text_count)
                phrases.append(Phrase(words, count, importance))
        return phrases

    def _rows_with_every_word(self, query: Query, weighed: Collection[str]) -> set[int]:
        """A text has an identifier if it has all of its parts, or has them joined into one word."""
        required = []
        for word in query.words:
            parts = [exactly(part) for part in word.parts if part in weighed]
            spellings = [all_of(parts)]
            if word.joined:
                spellings.append(exactly(word.joined))
            required.append(any_of(spellings))
        return self._tables.rows_matching(all_of(required))

    def _score_sections(self, phrases: list[Phrase], rows: Collection[int]) -> dict[int, SectionScores]:
        scores: dict[int, SectionScores] = {row: {} for row in rows}
        if not rows:
            return scores
        for phrase in phrases:
            for row, section, frequency in self._tables.section_frequencies(phrase.words, rows):
                so_far = scores[row].get(section, 0.0)
                scores[row][section] = so_far + frequency * phrase.importance
        return scores


def _hit(key: str, text_score: float, section_scores: SectionScores) -> Hit:
    best_section_score = max(section_scores.values(), default=0.0)
    best_first = sorted(section_scores, key=lambda section: (-section_scores[section], section))
    return Hit(key, text_score + BEST_SECTION_SHARE * best_section_score, best_first)
