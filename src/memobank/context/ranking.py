"""The order in which rules are tried: how much each has to do with a change, a question or a file."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Literal

from memobank.base.tuples import NamedTuple
from memobank.documents.document import OURS, Document
from memobank.documents.rules import terms, topics
from memobank.documents.rules.rule import BACKGROUND, BINDING, DIRECTIVE, DocumentRules, Rule, RuleSection

# Which of a document's rules an answer may take.
#   all:          any that are offered
#   restrictions: its Restrictions if it is one of ours, and what clearly matches the files
#   matching:     only what matches the change or the question
#   answers:      only the sections that answer the question
#   none:         the agent has it already, so copies of its rules are not sent either
Wanted = Literal["all", "restrictions", "matching", "answers", "none"]

# Why a document is in an answer. When everything fits, the sections are listed in this order.
GOVERNING, ANSWERING, TAGGED, ALWAYS_ON = range(4)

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

# A long text shares some terms with anything. So a match counts for less in a text with more terms than this.
USUAL_PROSE_TERMS = 14
USUAL_EXAMPLE_TERMS = 60
MOST_FOR_BREVITY = 1.5
FORCE_FACTORS = (0.5, 0.8, 1.1, 1.3)  # from background to binding
LONGEST_FOR_PAIRS = 20_000  # words

# Scores, as `relevance_of` gives them.
WEAK_MATCH = 0.3
CLEAR_MATCH = 0.8  # enough to send a rule that would not be sent otherwise

# A match anywhere in a document shows that the change is about its topic. So the document's main rule
# gets a share of the best score, and so do its other binding rules, less of it the more of them there are.
MAIN_RULE_SHARE = 0.6
BINDING_RULES_SHARE = 0.6
ONE_TOPIC_RULES = (
    20  # a document with more rules covers several topics, so its main rule gets a smaller share
)

# What a rule that does not match is worth, from background to binding.
WORTH_BY_FORCE = (0.0, 0.05, 0.15, 0.3)

USUAL_SIZE = 150  # characters
SIZE_EXPONENT = 0.35  # a rule that is eight times as long must match twice as well
LONGEST_LEAD = 300


class Source(NamedTuple):
    """A document that an answer can draw on. In a list of these, the closest comes first."""

    document: Document
    rules: DocumentRules
    wanted: Wanted = "all"
    answers: Mapping[int, int] = {}  # the rank of each section that answers the question
    group: int = GOVERNING
    changed: Collection[str] = ()  # the fingerprints of rules that are new since the agent met the document


class Candidate(NamedTuple):
    source_number: int
    source: Source
    section: RuleSection
    rule: Rule
    is_our_restriction: bool
    is_ours: bool
    answer_rank: int | None
    needs_a_match: bool  # it is sent only if it matches the change or the question


def list_candidates(sources: Iterable[Source]) -> list[Candidate]:
    """List every rule that is offered or that answers the question, copies included."""
    candidates = []
    for number, source in enumerate(sources):
        for rule in source.rules.rules:
            section = source.rules.sections[rule.section]
            is_offered = section.is_offered and source.wanted != "answers"
            if is_offered or rule.section in source.answers:
                candidates.append(_candidate(number, source, section, rule))
    return candidates


def _candidate(source_number: int, source: Source, section: RuleSection, rule: Rule) -> Candidate:
    is_our_restriction = section.is_restrictions and not source.document.is_rule_file
    is_ours = source.document.source == OURS or is_our_restriction
    answer_rank = source.answers.get(rule.section)
    is_wanted = source.wanted == "all" or (source.wanted == "restrictions" and is_our_restriction)
    needs_a_match = not is_wanted and answer_rank is None and rule.fingerprint not in source.changed
    return Candidate(
        source_number, source, section, rule, is_our_restriction, is_ours, answer_rank, needs_a_match
    )


def without_copies(candidates: list[Candidate], delivered: Collection[str]) -> list[Candidate]:
    """Keep one copy of a rule that several documents hold, and none if the agent has it already."""
    known = set(delivered)
    owners: dict[str, int] = {}
    for candidate in sorted(candidates, key=_best_copy_first):
        if candidate.source.wanted == "none":
            known.add(candidate.rule.fingerprint)
        else:
            owners.setdefault(candidate.rule.fingerprint, candidate.source_number)

    kept = []
    for candidate in candidates:
        fingerprint = candidate.rule.fingerprint
        if fingerprint not in known and owners[fingerprint] == candidate.source_number:
            kept.append(candidate)
    return kept


def _best_copy_first(candidate: Candidate) -> tuple[bool, bool, bool]:
    """Prefer a copy that is always sent. If we kept one that needs a match, the rule might be lost."""
    is_draft = candidate.source.document.status == "draft"
    return candidate.needs_a_match, is_draft, not candidate.is_our_restriction


class Relevance(NamedTuple):
    score: float = 0.0  # about 1 for one rare name that the rule has in a code span
    is_in_example: bool = False  # most of the score comes from the example


NO_RELEVANCE = Relevance()


def query_terms(text: str) -> dict[str, float]:
    """Cut a change, a question or a file into terms, each with its weight."""
    words = terms.words_in(text)
    whole = terms.whole_terms(words) | terms.operator_terms(text)

    weights = dict.fromkeys(terms.part_terms(words), PART_OF_NAME)
    weights.update(dict.fromkeys(topics.words_shown_by(text, whole), TOPIC))
    weights.update(dict.fromkeys(terms.pair_terms(words[:LONGEST_FOR_PAIRS]), PAIR))
    weights.update(dict.fromkeys(whole, WHOLE_WORD))
    return weights


def relevance_of(rules: Sequence[Rule], text: str) -> list[Relevance]:
    """Score each rule. A term counts for more, the fewer of these rules have it."""
    query = query_terms(text)
    query_set = set(query)
    shared_with = cache(lambda group: query_set.intersection(group.split()))  # many have the same headings
    shared = [tuple(map(shared_with, rule.terms)) for rule in rules]

    # A word that every example uses can still be rare in what the rules themselves say.
    in_texts = Counter(chain.from_iterable(group for groups in shared for group in groups[:2]))
    anywhere = Counter(chain.from_iterable(chain.from_iterable(shared)))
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
        if term in terms.KEYWORDS:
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


class Scores:
    """How well each rule matches one text. Rarity is judged among all rules, delivered or not."""

    def __init__(self, candidates: list[Candidate], text: str) -> None:
        self._candidates = candidates
        self._by_rule: dict[int, Relevance] = {}
        if text.strip():
            rules = [candidate.rule for candidate in candidates]
            self._by_rule = dict(zip(map(id, rules), relevance_of(rules, text), strict=True))

    def of(self, candidate: Candidate) -> Relevance:
        return self._by_rule.get(id(candidate.rule), NO_RELEVANCE)

    def best(self) -> float:
        return max(self._by_rule.values(), default=NO_RELEVANCE).score

    def at_least(self, score: float, candidates: list[Candidate]) -> list[Candidate]:
        """List the rules with this score or more, the best first."""
        matching = [candidate for candidate in candidates if self.of(candidate).score >= score]
        return sorted(matching, key=lambda candidate: -self.of(candidate).score)

    def matches(self, candidates: list[Candidate]) -> list[Candidate]:
        """List the rules that match, alone or through their document. The best score per size is first."""
        ranked = []
        for of_one_document in by_source(candidates):
            best = max(self.of(candidate).score for candidate in of_one_document)
            if best < WEAK_MATCH:
                continue
            main = main_rule(of_one_document)
            binding = sum(1 for candidate in of_one_document if candidate.rule.force == BINDING)
            for candidate in of_one_document:
                score = self.of(candidate).score
                if candidate is main:
                    score += best * MAIN_RULE_SHARE * min(1, ONE_TOPIC_RULES / len(of_one_document))
                elif candidate.rule.force == BINDING:
                    score += best * BINDING_RULES_SHARE / binding**0.5
                if score >= WEAK_MATCH:
                    ranked.append((score / _size_factor(candidate), candidate))
        ranked.sort(key=lambda pair: -pair[0])
        return [candidate for _, candidate in ranked]


def order_the_rest(candidates: list[Candidate], for_change: Scores, for_files: Scores) -> list[Candidate]:
    """Order the rules that do not match: those that name something in the file first, and background last."""

    def rank(candidate: Candidate) -> tuple[bool, bool, float]:
        force = candidate.rule.force
        names_something = for_files.of(candidate).score >= CLEAR_MATCH
        worth = WORTH_BY_FORCE[force] + for_change.of(candidate).score
        return force == BACKGROUND, not names_something, -worth / _size_factor(candidate)

    return sorted(candidates, key=rank)


def by_source(candidates: list[Candidate]) -> list[list[Candidate]]:
    groups: dict[int, list[Candidate]] = {}
    for candidate in candidates:
        groups.setdefault(candidate.source_number, []).append(candidate)
    return list(groups.values())


def main_rule(of_one_document: list[Candidate]) -> Candidate:
    """Find the rule that best says what a document demands: the first one that directs."""
    for candidate in of_one_document:
        if candidate.rule.force >= DIRECTIVE and not _is_title(candidate):
            return candidate
    return of_one_document[0]


def lead_rule(of_one_document: list[Candidate]) -> Candidate:
    """Find the rule that introduces a document in few words. It is the main rule, or else the first."""
    main = main_rule(of_one_document)
    first = of_one_document[0]
    return main if main.rule.size <= max(LONGEST_LEAD, first.rule.size) else first


def _is_title(candidate: Candidate) -> bool:
    """A title such as "Use tabs" directs, but the reply shows it anyway."""
    return candidate.rule.passages[0].text.lstrip("# ") == candidate.source.document.title


def _size_factor(candidate: Candidate) -> float:
    size = max(candidate.rule.size, USUAL_SIZE / 2)
    return float((size / USUAL_SIZE) ** SIZE_EXPONENT)
