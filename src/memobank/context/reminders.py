"""Finding the rules that a few added lines may break. All of it is pure.

A rule's cues are the words and bits of code in it that a line may share. A rule is scored against each line
alone, so that a long edit does not match more rules than a short one.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from memobank.base import paths
from memobank.base.findings import Line
from memobank.base.tuples import NamedTuple
from memobank.context.ranking import query_terms
from memobank.documents.document import Document
from memobank.documents.rules import terms, topics
from memobank.documents.rules.rule import Cues

# A name that a rule mentions in a code span scores about 0.8, and one that it warns of about 2.
CLEAR_MATCH = 0.7
STRONG_MATCH = 1.8  # for a document on demand, which may not be about this file at all

CONSTRUCT = 1.1
PAIR_OF_BAD_EXAMPLE = 0.6
WORD_WARNED_OF = 0.7
WORD_MENTIONED = 0.4
WORD_AROUND = 0.12
KEYWORD = 0.4
IN_PROSE = 0.5
FURTHER_PHRASE = 0.3  # for each phrase after the best, since the phrases of one code span overlap
ON_OTHER_LINES = 0.3
FORCE_FACTORS = (0.8, 0.9, 1.0, 1.15)  # from background to binding
USUAL_WORDS = 10  # a longer rule shares some words with anything
FEWEST_RULES = 40  # with fewer, a word that two rules share would count as common

MOST_LINES = 1500
LONGEST_LINE = 400
PROSE_ENDINGS = ("md", "mdx", "rst", "txt")
PROSE = r"""^\s*(//|#(\s|$)|/\*|\*(\s|$)|--\s|<!--|"{3})| (the|an?|to|that|are|we|be) [a-z]"""


class Match(NamedTuple):
    score: float
    document: Document
    cues: Cues
    line: Line
    keys: frozenset[str]  # the phrases and the terms that the line shares with the rule

    @property
    def shows_the_mistake(self) -> bool:
        """Whether the line holds code that the rule warns of, and does not only share words with it."""
        weights = [weight for phrase, weight in self.cues.phrases if phrase in self.keys]
        pairs = [key for key in self.keys if terms.PAIR_JOINER in key and not _is_phrase(key)]
        return max(weights, default=0) > 1 or len(pairs) > 1


class _Code(NamedTuple):
    """A line, split into the same kinds of tokens and terms as a rule's cues."""

    line: Line
    tokens: str
    terms: dict[str, float]
    is_prose: bool  # a comment or a message


def matches(documents: Iterable[tuple[Document, Sequence[Cues]]], lines: Sequence[Line]) -> list[Match]:
    """List the rules that clearly match one of the lines, the best first, and each only once."""
    rules: dict[str, tuple[Document, Cues]] = {}
    for document, all_cues in documents:
        for cues in all_cues:
            rules.setdefault(cues.fingerprint, (document, cues))

    code = []
    for line in [line for line in lines if line.text.strip()][:MOST_LINES]:
        text = line.text[:LONGEST_LINE]
        is_prose = paths.extension(line.path) in PROSE_ENDINGS or bool(re.search(PROSE, text))
        code.append(_Code(line, terms.tokens_of(text), query_terms(text), is_prose))
    edit = _Edit(code, [cues for _, cues in rules.values()])

    found = []
    for (document, cues), weights in zip(rules.values(), edit.weights, strict=True):
        needed = CLEAR_MATCH if document.governs(lines[0].path) else STRONG_MATCH
        if sum(weights.values()) >= needed:  # no line can score more
            score, line, keys = edit.best_line(weights)
            if score >= needed and not _is_one_word(keys):
                found.append(Match(score, document, cues, line, keys))
    return sorted(found, key=lambda match: -match.score)


def shared_cues(match: Match, text: str) -> int:
    """Count the cues of a match that a piece of its rule holds. A code span counts as several words."""
    tokens = terms.tokens_of(text)
    found = {*terms.example_terms(text), *topics.named_in(text)}
    return sum(3 * (key in tokens) if _is_phrase(key) else key in found for key in match.keys)


class _Edit:
    """The lines of one edit, and for each rule the weight of each cue that they hold."""

    def __init__(self, code: list[_Code], rules: list[Cues]) -> None:
        self._code = code
        self._tokens = "\n".join(line.tokens for line in code)
        self._terms = {term for line in code for term in line.terms}
        self._lines_by_cue: dict[str, dict[int, float]] = {}

        shared = [self._shared_with(cues) for cues in rules]
        counts = Counter(cue for weights in shared for cue in weights)
        total = max(len(rules), FEWEST_RULES) + 1
        rarity = {cue: math.log(total / count) / math.log(total) for cue, count in counts.items()}
        for cue in filter(_is_phrase, rarity):  # several rules may each forbid the same call
            rarity[cue] = math.sqrt(rarity[cue])
        self.weights = [{cue: weight * rarity[cue] for cue, weight in each.items()} for each in shared]

    def best_line(self, weights: dict[str, float]) -> tuple[float, Line, frozenset[str]]:
        by_line: dict[int, dict[str, float]] = {}
        anywhere: dict[str, float] = {}
        for cue, weight in weights.items():
            for place, strength in self._lines_with(cue).items():
                by_line.setdefault(place, {})[cue] = weight * strength
                anywhere[cue] = max(anywhere.get(cue, 0), weight * strength)

        best = max(sorted(by_line), key=lambda place: _total(by_line[place]))
        elsewhere = {cue: value for cue, value in anywhere.items() if cue not in by_line[best]}
        score = _total(by_line[best]) + ON_OTHER_LINES * math.sqrt(_sum_of_squares(elsewhere.values()))
        return score, self._code[best].line, frozenset(by_line[best])

    def _shared_with(self, cues: Cues) -> dict[str, float]:
        weights = {}
        words = (cues.warned_of + " " + cues.mentioned).split()
        brevity = min(1.5, math.sqrt(USUAL_WORDS / max(len(words), 1)))
        for group, weight in ((cues.around, WORD_AROUND), (cues.mentioned, WORD_MENTIONED * brevity)):
            for term in self._terms.intersection(group.split()):
                weights[term] = weight * (KEYWORD if term in terms.KEYWORDS else 1)
        for term in self._terms.intersection(cues.warned_of.split()):
            weights[term] = WORD_WARNED_OF * brevity * (KEYWORD if term in terms.KEYWORDS else 1)

        for cue in cues.constructs.split():
            if self._lines_with(cue) if cue.startswith(topics.CONSTRUCT_PREFIX) else cue in self._terms:
                weights[cue] = CONSTRUCT if cue.startswith(topics.CONSTRUCT_PREFIX) else PAIR_OF_BAD_EXAMPLE
        for phrase, weight in cues.phrases:
            if phrase in self._tokens:
                weights[phrase] = weight
        return {cue: weight * FORCE_FACTORS[cues.force] for cue, weight in weights.items()}

    def _lines_with(self, cue: str) -> dict[int, float]:
        """Give the place of each line that holds a cue, and how much the cue counts there."""
        if cue not in self._lines_by_cue:
            strengths = {place: _strength(cue, code) for place, code in enumerate(self._code)}
            self._lines_by_cue[cue] = {place: each for place, each in strengths.items() if each}
        return self._lines_by_cue[cue]


def _strength(cue: str, code: _Code) -> float:
    if cue.startswith(topics.CONSTRUCT_PREFIX):
        return topics.has_construct(code.line.text[:LONGEST_LINE], cue)
    strength = cue in code.tokens if _is_phrase(cue) else code.terms.get(cue, 0)
    is_written_in_comments = cue.startswith((" @ ", " # ", " / / "))  # such as `@ts-ignore`
    return strength * IN_PROSE if code.is_prose and not is_written_in_comments else strength


def _is_one_word(cues: frozenset[str]) -> bool:
    """A line and a rule often share one word by chance, however rare it is."""
    return len(cues) == 1 and all(cue.isalnum() for cue in cues)


def _is_phrase(cue: str) -> bool:
    return cue.startswith(" ")


def _total(values: dict[str, float]) -> float:
    # `fsum` gives the same result in any order, and the order of a set differs from run to run.
    phrases = sorted((value for cue, value in values.items() if _is_phrase(cue)), reverse=True)
    others = math.fsum(value for cue, value in values.items() if not _is_phrase(cue))
    return others + math.fsum(phrases[:1]) + FURTHER_PHRASE * math.fsum(phrases[1:])


def _sum_of_squares(values: Iterable[float]) -> float:
    return math.fsum(value * value for value in values)
