"""The order in which rules are tried, when they do not all fit."""

from memobank.model.rule import BACKGROUND, BINDING, DIRECTIVE
from memobank.rules.candidates import Candidate
from memobank.rules.relevance import NO_RELEVANCE, Relevance, relevance_of

# Scores, as `relevance_of` gives them.
WEAK_MATCH = 0.3
CLEAR_MATCH = 0.8  # enough to send a rule that would not be sent otherwise

# A match anywhere in a document shows that the change is about its topic. So the document's main rule
# gets a share of the best score, and so do its other binding rules, less of it the more of them there are.
MAIN_RULE_SHARE = 0.6
BINDING_RULES_SHARE = 0.6
ONE_TOPIC_RULES = 20  # a document with more rules has several topics, and its first rule is about one

# What a rule that does not match is worth, from background to binding.
WORTH_BY_FORCE = (0.0, 0.05, 0.15, 0.3)

USUAL_SIZE = 150  # characters
SIZE_EXPONENT = 0.35  # a rule that is eight times as long must match twice as well
LONGEST_LEAD = 300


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


def others_first_to_last(
    candidates: list[Candidate], for_change: Scores, for_files: Scores
) -> list[Candidate]:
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
    """The title is shown with any rule of its document."""
    return candidate.rule.passages[0].text.lstrip("# ") == candidate.source.document.title


def _size_factor(candidate: Candidate) -> float:
    size = max(candidate.rule.size, USUAL_SIZE / 2)
    return float((size / USUAL_SIZE) ** SIZE_EXPONENT)
