"""How much each rule has to do with a change, a question or a file."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memobank.model.rule import BINDING, DIRECTIVE, Rule
from memobank.rules import terms

# How much a term of the change counts, by what it is.
WHOLE_WORD = 1.0
PAIR = 1.0
PART_OF_NAME = 0.6
TOPIC = 0.6
KEYWORD = 0.3

# How much it counts, by where the rule has it.
IN_CODE_SPAN = 1.3
IN_PROSE = 0.8
IN_HEADING = 0.35
IN_EXAMPLE = 0.3
IN_TUTORIAL = 0.15  # the example of a rule that gives no direction only shows an API

# A long text shares some terms with anything. So a match counts for less in one that is longer than these.
USUAL_PROSE_TERMS = 14
USUAL_EXAMPLE_TERMS = 60
MOST_FOR_BREVITY = 1.5
FORCE_FACTORS = (0.5, 0.8, 1.1, 1.3)  # from background to binding
LONGEST_FOR_PAIRS = 20_000  # words

# Nearly all code has these, so they count in full only if a binding rule names them in a code span.
KEYWORDS = terms.whole_terms(
    """
    async await bool class const def else export false fn for from func function if import in int is let
    new nil none null private public return self static str string this true var void
    """.split()
)

# Rules speak of topics, while code shows constructs.
TOPICS = {
    "error exception": "catch except panic raise rescue throw try unwrap",
    "log": "console eprintln logger print printf println",
    "import dependency": "import require using",
    "cast assertion": "as cast",
    "comment": "// # /* /** todo fixme",
    "environment": "env environ getenv",
    "http request api": "axios fetch httpclient requests urlopen",
    "sql query database": "alter insert join select",
    "mock": "mock monkeypatch patch spyon stub",
    "secret credential": "apikey api_key password secret",
    "time clock date": "datetime now utcnow",
    "wait sleep timeout": "delay settimeout sleep",
    "loop": "for foreach while",
    "type": "any interface unknown",
}
LITERAL_TOPICS = {
    "hardcode absolute path": r"""["'](/\w+/|[A-Z]:\\)""",
    "hardcode url": r"https?://",
    "hardcode magic number numeric": r"\b\d[\d_]{2}",
    "hardcode color": r"#[0-9a-fA-F]{3}\b|#[0-9a-fA-F]{6}\b|\brgba?\(",
    "pixel px": r"\dpx\b",
}


class Relevance(NamedTuple):
    score: float = 0.0  # about 1 for one rare name that the rule has in a code span
    is_in_example: bool = False  # most of the score comes from the example


NO_RELEVANCE = Relevance()


def query_terms(text: str) -> dict[str, float]:
    """Cut a change, a question or a file into terms, each with its weight."""
    words = terms.words_in(text)
    whole = terms.whole_terms(words) | terms.operator_terms(text)

    weights = dict.fromkeys(terms.part_terms(words), PART_OF_NAME)
    for topic, constructs in TOPICS.items():
        if not whole.isdisjoint(terms.whole_terms(constructs.split())):
            weights.update(dict.fromkeys(terms.whole_terms(topic.split()), TOPIC))
    for topic, literal in LITERAL_TOPICS.items():
        if re.search(literal, text):
            weights.update(dict.fromkeys(terms.whole_terms(topic.split()), TOPIC))
    weights.update(dict.fromkeys(terms.pair_terms(words[:LONGEST_FOR_PAIRS]), PAIR))
    weights.update(dict.fromkeys(whole, WHOLE_WORD))
    return weights


def relevance_of(rules: Sequence[Rule], text: str) -> list[Relevance]:
    """Score each rule. A term counts for more, the fewer of these rules have it."""
    query = query_terms(text)
    query_set = set(query)
    shared = [[query_set.intersection(group.split()) for group in rule.terms] for rule in rules]

    # A word that every example uses can still be rare in what the rules themselves say.
    in_texts: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for code, prose, headings, example in shared:
        if code or prose:
            in_texts.update([*code, *prose])
        if headings or example:
            anywhere.update([*headings, *example])
    anywhere.update(in_texts)
    code_values = _values(query, in_texts, len(rules), keyword_factor=1)
    prose_values = _values(query, in_texts, len(rules), KEYWORD)
    other_values = _values(query, anywhere, len(rules), KEYWORD)

    found = []
    for rule, (code, prose, headings, example) in zip(rules, shared, strict=True):
        in_text = in_example = 0.0
        if code:
            in_text += IN_CODE_SPAN * _total(code, code_values if rule.force == BINDING else prose_values)
        if prose:
            in_text += IN_PROSE * _total(prose, prose_values) * _brevity(rule.terms.prose, USUAL_PROSE_TERMS)
        if headings:
            in_text += IN_HEADING * _total(headings, other_values)
        if example:
            weight = IN_EXAMPLE if rule.force >= DIRECTIVE else IN_TUTORIAL
            in_example = (
                weight * _total(example, other_values) * _brevity(rule.terms.example, USUAL_EXAMPLE_TERMS)
            )
        score = (in_text + in_example) * FORCE_FACTORS[rule.force]
        found.append(Relevance(score, in_example > in_text) if score else NO_RELEVANCE)
    return found


def _values(
    query: dict[str, float], counts: Counter[str], total: int, keyword_factor: float
) -> dict[str, float]:
    values = {}
    for term, count in counts.items():
        values[term] = query[term] * _rarity(count, total)
        if term in KEYWORDS:
            values[term] *= keyword_factor
    return values


def _rarity(count: int, total: int) -> float:
    """From nearly 0 for a term that every rule has, to 1 for a term that only one rule has."""
    return math.log((total + 1) / count) / math.log(total + 1)


def _total(shared: set[str], values: dict[str, float]) -> float:
    # `fsum` gives the same result in any order, and the order of a set differs from run to run.
    return math.fsum(map(values.__getitem__, shared))


def _brevity(group: str, usual_count: int) -> float:
    return min(MOST_FOR_BREVITY, math.sqrt(usual_count / (group.count(" ") + 1)))
