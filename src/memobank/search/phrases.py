"""The phrases that a query is looked up as, and how much each one counts.

A phrase is one word, or several words that must stand side by side in a text.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from memobank.search.words import STOP_WORDS, Query, Word, indexable

PART_WEIGHT = 1.0
ALIAS_WEIGHT = 0.7
JOINED_IDENTIFIER_WEIGHT = 0.5
PAIR_WEIGHT = 0.3


class Phrase(NamedTuple):
    """A phrase that at least one text holds."""

    words: str
    matches: int  # how many texts hold it
    importance: float  # its weight in the query, times its rarity


def weigh_phrases(query: Query, aliases: Iterable[str]) -> dict[str, float]:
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


def rarity(matches: int, text_count: int) -> float:
    """BM25's inverse document frequency, in the form that stays above zero for a word in every text."""
    without = text_count - matches
    return math.log(1 + (without + 0.5) / (matches + 0.5))


def unmatched_words(query: Query, matches: Mapping[str, int]) -> list[str]:
    """List the query's words that no text uses. `matches` counts the texts for each weighed phrase."""
    return [word.typed for word in query.words if not _is_matched(word, matches)]


def _key_parts(word: Word) -> list[str]:
    """The parts of `isOpen` without "is". A word that has only stop words keeps them."""
    key_parts = [part for part in word.parts if part not in STOP_WORDS]
    return key_parts or list(word.parts)


def _is_matched(word: Word, matches: Mapping[str, int]) -> bool:
    if word.joined and matches[word.joined]:
        return True
    counts = [matches[part] for part in word.parts if part in matches]
    if word.is_unspaced:
        return any(counts)  # some of its parts reach across the end of a real word
    return all(counts)
