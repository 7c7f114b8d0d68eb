"""Scoring the texts of an index with BM25.

A query is looked up as phrases: single words, or several that must stand side by side.
A text's score is its BM25 score as a whole, plus a share of the BM25 score of its best section.
The first round scores whole texts, and makes a shortlist. The second scores the sections of those.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache

from memobank.base import progress
from memobank.base.cache import Cache
from memobank.base.tuples import NamedTuple
from memobank.context.text_index.tables import MAX_FREQUENCY, TextTables, all_of, any_of, exactly
from memobank.context.text_index.words import STOP_WORDS, Query, Word, indexable

# How much a phrase counts, by where it comes from.
PART_WEIGHT = 1.0
ALIAS_WEIGHT = 0.7
JOINED_IDENTIFIER_WEIGHT = 0.5
PAIR_WEIGHT = 0.3

BEST_SECTION_SHARE = 0.5
SHORTLIST_SIZE = 30  # or the number of hits that is asked for, if that is more
COMPARED_DIGITS = 9  # a smaller difference between two scores is a rounding error
# Pruning takes time too. It pays for a phrase that has this many matches for each place on the shortlist.
MATCHES_WORTH_PRUNING = 4
FIRST_TIER = 0

Scores = dict[int, float]  # by the row number of the text
# Gives a phrase's frequency in each text that holds it: among these rows, or for None among all.
Frequencies = Callable[[str, Collection[int] | None], Iterable[tuple[int, float]]]
# Gives a text's tier, or None for a text that must be left out.
TierOfRow = Callable[[int], int | None]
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


class Phrase(NamedTuple):
    """A phrase that at least one text holds."""

    words: str
    matches: int  # how many texts hold it
    importance: float  # its weight in the query, times its rarity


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
            if len(missing) > len(wanted) / 2:
                self._tables.compact()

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
        weights = _weigh_phrases(query, aliases)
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
        return Ranking(hits, _unmatched_words(query, matches))

    def containing(self, phrases: Iterable[str]) -> list[str]:
        """List the keys of the texts that hold any of these phrases, in alphabetical order."""
        expressions = [exactly(indexable(phrase)) for phrase in phrases]
        rows = self._tables.rows_matching(any_of(expressions))
        return sorted(self._tables.key_of(row) for row in rows)

    def _found_phrases(self, weights: Mapping[str, float], matches: Mapping[str, int]) -> list[Phrase]:
        phrases = []
        for words, count in matches.items():
            if count:
                importance = weights[words] * _rarity(count, self._text_count)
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


def _weigh_phrases(query: Query, aliases: Iterable[str]) -> dict[str, float]:
    """List the phrases to look up, each with its weight. A phrase with two roles gets the later weight."""
    weights = {}
    for alias in aliases:
        alias_words = indexable(alias).casefold().split()
        weights[" ".join(alias_words)] = ALIAS_WEIGHT
    for pair in query.pairs:
        weights[pair] = PAIR_WEIGHT
    for word in query.words:
        if word.joined:
            weights[word.joined] = JOINED_IDENTIFIER_WEIGHT
    for word in query.words:
        for part in _key_parts(word):
            weights[part] = PART_WEIGHT
    return weights


def _key_parts(word: Word) -> list[str]:
    """The parts of `isOpen` without "is". A word that has only stop words keeps them."""
    key_parts = [part for part in word.parts if part not in STOP_WORDS]
    return key_parts or list(word.parts)


def _rarity(matches: int, text_count: int) -> float:
    """BM25's inverse document frequency, in the form that stays above zero for a word in every text."""
    without = text_count - matches
    return math.log(1 + (without + 0.5) / (matches + 0.5))


def _unmatched_words(query: Query, matches: Mapping[str, int]) -> list[str]:
    """List the query's words that no text uses. `matches` counts the texts for each weighed phrase."""
    return [word.typed for word in query.words if not _is_matched(word, matches)]


def _is_matched(word: Word, matches: Mapping[str, int]) -> bool:
    if word.joined and matches[word.joined]:
        return True
    counts = [matches[part] for part in word.parts if part in matches]
    if word.is_unspaced:
        return any(counts)  # some of its pairs of characters span two words, so no text need have them
    return all(counts)


def shortlist(phrases: Iterable[Phrase], size: int, frequencies: Frequencies, tier_of: TierOfRow) -> Scores:
    """Find the `size` best texts of the first tier, and the texts of other tiers that score as well.

    The most important phrases are scored first. The last ones are common, so they are slow to score and
    add little. They are scored only for the texts that can still win, which never changes the result.
    """
    scores: Scores = {}
    remaining = sorted(phrases, key=lambda phrase: (phrase.importance, phrase.words))
    while remaining:
        most_to_gain = MAX_FREQUENCY * sum(phrase.importance for phrase in remaining)
        phrase = remaining.pop()

        rows = None
        if phrase.matches > MATCHES_WORTH_PRUNING * size and _are_ahead(scores, size, most_to_gain):
            needed = _score_to_beat(scores, size, tier_of) - most_to_gain
            if needed > 0:  # otherwise even a text with no score so far can still win
                scores = {row: score for row, score in scores.items() if score >= needed}
                rows = list(scores)

        for row, frequency in frequencies(phrase.words, rows):
            scores[row] = scores.get(row, 0.0) + frequency * phrase.importance
    return _best(scores, size, tier_of)


def _are_ahead(scores: Scores, size: int, lead: float) -> bool:
    """Whether `size` texts score more than `lead`. If not, we cannot prune, and need not look up tiers."""
    return sum(score > lead for score in scores.values()) >= size


def _score_to_beat(scores: Scores, size: int, tier_of: TierOfRow) -> float:
    """The score of the last place on the shortlist so far, or zero while a place is free."""
    best = _best(scores, size, tier_of)
    first_tier = [score for row, score in best.items() if tier_of(row) == FIRST_TIER]
    if len(first_tier) < size:
        return 0.0
    return min(first_tier)


def _best(scores: Scores, size: int, tier_of: TierOfRow) -> Scores:
    """Take texts from the top, until `size` of them are in the first tier."""
    best = {}
    places_taken = 0
    lowest_score = math.inf
    for row in sorted(scores, key=scores.__getitem__, reverse=True):
        # A tie is taken whole. Otherwise the order in which texts were indexed would decide the answer.
        if places_taken >= size and scores[row] < lowest_score:
            break
        tier = tier_of(row)
        if tier is None:
            continue
        best[row] = scores[row]
        lowest_score = scores[row]
        if tier == FIRST_TIER:
            places_taken += 1
    return best
