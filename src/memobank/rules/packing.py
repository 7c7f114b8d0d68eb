"""Filling a budget with rules, and turning those that fit into excerpts."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from memobank.model.document import Document
from memobank.model.rule import Passage, Rule, RuleSection
from memobank.rules.candidates import Candidate
from memobank.rules.excerpt import LEFT_OUT, joined, passages_of

SHORT_RULE = "- Never do that."

SectionKey = tuple[int, int]  # the number of the source, and of the section in it


class Costs(Protocol):
    """What things cost in one kind of answer, all in the same unit."""

    def of_text(self, text: str) -> int: ...

    def of_document(self, document: Document) -> int:
        """The cost of naming a document, paid once."""

    def of_section(self, document: Document, section: RuleSection) -> int:
        """The cost of naming a section, paid once."""


class Excerpt(NamedTuple):
    """A section, or some of its rules."""

    document: Document
    section: RuleSection
    text: str
    rules: list[Rule]
    is_whole: bool

    @property
    def is_only_heading(self) -> bool:
        first = self.rules[0].passages[0]
        return self.text == first.text and is_heading_of(self.section, first)


class Packing:
    """The rules that have been taken so far. What several of them need, such as a heading, is paid once."""

    def __init__(self, costs: Costs) -> None:
        self.used = 0
        self._costs = costs
        self._taken: dict[tuple[int, int], tuple[Candidate, bool]] = {}  # each with whether its example is in
        self._sources: dict[int, None] = {}  # in the order of their best rules
        self._passages: dict[SectionKey, dict[int, Passage]] = {}

    def has(self, candidate: Candidate) -> bool:
        return _rule_key(candidate) in self._taken

    def has_source(self, source_number: int) -> bool:
        return source_number in self._sources

    def is_nearly_full(self, limit: int) -> bool:
        return self.used + self._costs.of_text(SHORT_RULE) > limit

    def take(self, candidate: Candidate, with_example: bool, limit: int) -> bool:
        """Take a rule, or add the example to one that is taken, if the total then stays within `limit`."""
        key = section_key(candidate)
        document = candidate.source.document
        cost = 0
        if candidate.source_number not in self._sources:
            cost += self._costs.of_document(document)
        if key not in self._passages:
            cost += self._costs.of_section(document, candidate.section)

        shown = self._passages.get(key, {})
        new = [each for each in passages_of(candidate.rule, with_example) if shown.get(each.number) != each]
        new_numbers = {passage.number for passage in new}
        for passage in new:
            # We do not know yet what will come before this passage, so we assume the longest gap.
            follows_on = passage.number - 1 in shown or passage.number - 1 in new_numbers
            gap = passage.gap if follows_on else LEFT_OUT
            opens_section = not shown and passage is new[0]  # so it has no gap before it, for now
            cost += self._costs.of_text(passage.text if opens_section else passage.text + gap)
        if self.used + cost > limit:
            return False

        self.used += cost
        self._sources[candidate.source_number] = None
        self._passages[key] = shown
        shown.update((passage.number, passage) for passage in new)
        self._taken[_rule_key(candidate)] = (candidate, with_example or not candidate.rule.example)
        return True

    def without_examples(self) -> list[Candidate]:
        """List the rules whose example is not shown, the best first."""
        return [candidate for candidate, has_example in self._taken.values() if not has_example]

    def excerpts(self) -> list[Excerpt]:
        """List the excerpts by document, each in its own order, and documents by their best rule."""
        sections = by_section(candidate for candidate, _ in self._taken.values())
        lacking_an_example = {section_key(candidate) for candidate in self.without_examples()}
        places = {number: place for place, number in enumerate(self._sources)}

        excerpts = []
        for key in sorted(sections, key=lambda key: (places[key[0]], sections[key][0].section.line)):
            first = sections[key][0]
            rules = sorted((candidate.rule for candidate in sections[key]), key=lambda rule: rule.line)
            is_whole = has_all_rules(sections[key]) and key not in lacking_an_example
            text = section_body(first.section, self._passages[key].values())
            excerpts.append(Excerpt(first.source.document, first.section, text, rules, is_whole))
        return excerpts


def section_key(candidate: Candidate) -> SectionKey:
    return candidate.source_number, candidate.rule.section


def by_section(candidates: Iterable[Candidate]) -> dict[SectionKey, list[Candidate]]:
    sections: dict[SectionKey, list[Candidate]] = {}
    for candidate in candidates:
        sections.setdefault(section_key(candidate), []).append(candidate)
    return sections


def section_body(section: RuleSection, passages: Iterable[Passage]) -> str:
    """Join passages of a section. Its own heading is in its name, so it is left out unless it is all."""
    passages = list(passages)
    below_heading = [passage for passage in passages if not is_heading_of(section, passage)]
    return joined(below_heading or passages)


def is_heading_of(section: RuleSection, passage: Passage) -> bool:
    """A section may have no heading, so its first line may be any text."""
    return passage.line == section.line and passage.text.partition("\n")[0].strip("# ") == section.name


def has_all_rules(of_one_section: list[Candidate]) -> bool:
    return len(of_one_section) == of_one_section[0].section.rule_count


def _rule_key(candidate: Candidate) -> tuple[int, int]:
    return candidate.source_number, candidate.rule.passages[0].number
