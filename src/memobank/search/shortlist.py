"""The first round of ranking: finding the texts with the best scores as a whole.

A text's score is a sum over the query's phrases: the phrase's importance, times its frequency in the text.
Texts are known here by their row numbers.
"""

import math
from collections.abc import Callable, Collection, Iterable

from memobank.search.phrases import Phrase

# A frequency comes ever closer to this as a text repeats a phrase. It is BM25's k1 + 1, as SQLite sets it.
MAX_FREQUENCY = 2.2
# Pruning takes time too. It pays for a phrase that has this many matches for each place on the shortlist.
MATCHES_WORTH_PRUNING = 4
FIRST_TIER = 0

Scores = dict[int, float]
# Gives a phrase's frequency in each text that holds it: among these rows, or for None among all.
Frequencies = Callable[[str, Collection[int] | None], Iterable[tuple[int, float]]]
# Gives a text's tier, or None for a text that must be left out.
TierOfRow = Callable[[int], int | None]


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
        if phrase.matches > MATCHES_WORTH_PRUNING * size:
            needed = _score_to_beat(scores, size, tier_of) - most_to_gain
            if needed > 0:  # otherwise even a text with no score so far can still win
                scores = {row: score for row, score in scores.items() if score >= needed}
                rows = list(scores)

        for row, frequency in frequencies(phrase.words, rows):
            scores[row] = scores.get(row, 0.0) + frequency * phrase.importance
    return _best(scores, size, tier_of)


def _score_to_beat(scores: Scores, size: int, tier_of: TierOfRow) -> float:
    """The score of the last place on the shortlist so far, or zero while a place is free."""
    if len(scores) < size:
        return 0.0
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
