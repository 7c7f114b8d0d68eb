"""Choosing rules for a budget. The tools, the command line and the agent hook all choose here."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Protocol

from memobank.base.tuples import NamedTuple
from memobank.context.ranking import (
    ANSWERING,
    CLEAR_MATCH,
    GOVERNING,
    LONGEST_LEAD,
    Candidate,
    Scores,
    Source,
    by_source,
    lead_rule,
    list_candidates,
    order_the_rest,
    without_copies,
)
from memobank.documents.document import Document
from memobank.documents.rules.excerpt import LEFT_OUT, joined, passages_of
from memobank.documents.rules.rule import BINDING, DIRECTIVE, Passage, Rule, RuleSection

SHORT_RULE = "- Never do that."

SectionKey = tuple[int, int]  # the number of the source, and of the section in it

# A rule that is sent only if it matches must also score at least this share of the best match.
SHARE_OF_BEST_MATCH = 0.4

# A large change matches most rules. They get only this share of the room, so that each other document
# can still show one rule.
MATCHES_SHARE = 0.8
MOST_NEIGHBOURS = 4  # the most rules of a document that rank high only because another of its rules matches
SHORT_EXAMPLE = 240  # characters; an example this short is always sent with its rule
USEFUL_EXAMPLE = 700  # one this long is sent only if the example is what matched
MOST_MISFITS = 50  # after this many rules in a row that do not fit, the budget is full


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

    def __init__(self, budget: "Budget") -> None:
        self.used = 0
        self._costs = budget.costs
        self._left_for_others = budget.room if budget.room_for_others is None else budget.room_for_others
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
        room = limit - self.used if candidate.is_ours else min(limit - self.used, self._left_for_others)
        shown = self._passages.get(key, {})
        new = [each for each in passages_of(candidate.rule, with_example) if shown.get(each.number) != each]
        new_numbers = {passage.number for passage in new}
        cost = 0
        for passage in new:
            # We do not know yet what will come before this passage, so we assume the longest gap.
            follows_on = passage.number - 1 in shown or passage.number - 1 in new_numbers
            gap = passage.gap if follows_on else LEFT_OUT
            opens_section = not shown and passage is new[0]  # so it has no gap before it, for now
            cost += self._costs.of_text(passage.text if opens_section else passage.text + gap)
            if cost > room:
                return False  # as most rules do, once the budget is nearly full

        document = candidate.source.document
        if candidate.source_number not in self._sources:
            cost += self._costs.of_document(document)
        if key not in self._passages:
            cost += self._costs.of_section(document, candidate.section)
        if cost > room:
            return False

        self._left_for_others -= 0 if candidate.is_ours else cost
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
    """The text is compared too, since a section without a heading starts with an ordinary line."""
    return passage.line == section.line and passage.text.partition("\n")[0].strip("# ") == section.name


def has_all_rules(of_one_section: list[Candidate]) -> bool:
    return len(of_one_section) == of_one_section[0].section.rule_count


def _rule_key(candidate: Candidate) -> tuple[int, int]:
    return candidate.source_number, candidate.rule.passages[0].number


class Subject(NamedTuple):
    """What the rules are chosen for."""

    change: str = ""  # the text of the edit
    question: str = ""
    read_files: Callable[[], str] = str  # gives the content of the files; it is called only if needed
    delivered: Collection[str] = ()  # the fingerprints of the rules that the agent has


class Budget(NamedTuple):
    costs: Costs
    room: int
    room_if_all_fits: int  # it may be larger, since a complete answer has no list of omitted sections
    # A cap for the documents that are not our specs. If set, their rules are not sent just to fill the room.
    room_for_others: int | None = None


class Choice(NamedTuple):
    excerpts: list[Excerpt]
    omitted: list[tuple[Document, RuleSection]]  # the sections of which nothing was chosen


def choose(sources: Sequence[Source], subject: Subject, budget: Budget) -> Choice:
    """If everything fits, give whole sections. Otherwise give the best single rules."""
    chooser = _Chooser(sources, subject, budget)
    everything = chooser.everything()
    if everything is not None:
        return Choice(everything, omitted=[])
    return chooser.best()


class _Chooser:
    def __init__(self, sources: Sequence[Source], subject: Subject, budget: Budget) -> None:
        self._subject = subject
        self._budget = budget
        self._all = list_candidates(sources)
        self._packing = Packing(budget)
        self._candidates = self._wanted(without_copies(self._all, subject.delivered))

    @cached_property
    def _for_change(self) -> Scores:
        return Scores(self._all, f"{self._subject.change}\n{self._subject.question}")

    @cached_property
    def _for_files(self) -> Scores:
        return Scores(self._all, self._subject.read_files())

    def everything(self) -> list[Excerpt] | None:
        """Give every document's Restrictions, and then the rest. The result is None if that does not fit."""
        costs = self._budget.costs
        sections = sorted(by_section(self._candidates).values(), key=_place_among_whole_sections)
        excerpts = []
        named = set()
        total = 0
        others = 0
        for candidates in sections:
            if self._is_mere_summary(candidates[0]):
                continue
            excerpt = _whole_excerpt(candidates)
            cost = costs.of_section(excerpt.document, excerpt.section) + costs.of_text(excerpt.text)
            if excerpt.document.path not in named:
                named.add(excerpt.document.path)
                cost += costs.of_document(excerpt.document)

            total += cost
            if not candidates[0].is_ours:
                others += cost
            limit = self._budget.room_for_others
            if total > self._budget.room_if_all_fits or (limit is not None and others > limit):
                return None
            excerpts.append(excerpt)
        return excerpts

    def best(self) -> Choice:
        room = self._budget.room
        self._take_restrictions(room)

        has_change = bool(self._subject.change.strip())
        scores = self._for_change if has_change or self._subject.question.strip() else self._for_files
        matches = _with_few_neighbours(scores.matches(self._candidates), scores)
        answers = [candidate for candidate in self._candidates if candidate.answer_rank is not None]
        answers.sort(key=lambda candidate: (candidate.answer_rank, -scores.of(candidate).score))

        used = self._packing.used
        most_of_room = used + int(min(room - used, self._budget.room_for_others or room) * MATCHES_SHARE)
        if has_change:
            self._take(matches[:1], room, scores)  # the best match may use all the room
        else:
            self._take(answers, most_of_room)
        self._take(matches, most_of_room, scores)
        self._take(answers, room)
        self._take(self._lead_rules(self._candidates), room)
        # A document whose lead rule is too long must not go unmentioned.
        self._take(self._lead_rules(list(filter(_is_short, self._candidates))), room)
        self._take(scores.at_least(CLEAR_MATCH, matches), room)
        if not self._packing.is_nearly_full(room):
            rest = order_the_rest(self._candidates, scores, self._for_files)
            self._take(list(filter(self._may_fill, rest)), room)
            self._take([candidate for candidate in rest if candidate.rule.force == BINDING], room)
        lacking_examples = self._packing.without_examples() + self._mere_introductions()
        for candidate in filter(self._may_fill, lacking_examples):
            self._packing.take(candidate, with_example=True, limit=room)
        return Choice(self._packing.excerpts(), self._omitted())

    def _may_fill(self, candidate: Candidate) -> bool:
        """Whether a rule or an example may be sent only because there is room."""
        return candidate.is_ours or self._budget.room_for_others is None

    def _wanted(self, candidates: list[Candidate]) -> list[Candidate]:
        """Of the rules that need a match to be sent, keep those with a clear one. Keep all other rules."""
        conditional = [candidate for candidate in candidates if candidate.needs_a_match]
        if not conditional:
            return candidates

        scores = self._for_files if conditional[0].source.wanted == "restrictions" else self._for_change
        needed = max(CLEAR_MATCH, scores.best() * SHARE_OF_BEST_MATCH)
        kept = {id(candidate) for candidate in scores.at_least(needed, conditional)}
        return [each for each in candidates if not each.needs_a_match or id(each) in kept]

    def _is_mere_summary(self, candidate: Candidate) -> bool:
        """A description adds nothing when its whole document is sent, unless it gives an order."""
        if not candidate.section.is_bare or self._budget.room_for_others is not None:
            return False
        return candidate.rule.force < DIRECTIVE and len(candidate.source.rules.rules) > 1

    def _take_restrictions(self, room: int) -> None:
        restrictions = [candidate for candidate in self._candidates if candidate.is_our_restriction]
        restrictions.sort(key=lambda candidate: candidate.source.document.status == "draft")

        trial = Packing(self._budget)
        if all(trial.take(candidate, with_example=True, limit=room) for candidate in restrictions):
            self._packing = trial
            return

        # They do not all fit. Start with those that match the change, since it may break one of them.
        for candidate in self._for_change.at_least(CLEAR_MATCH, restrictions):
            self._packing.take(candidate, _example_size(candidate) <= SHORT_EXAMPLE, room // 2)
        for candidate in restrictions:
            if not self._packing.has(candidate) and not self._take_one(candidate, SHORT_EXAMPLE, room):
                self._packing.take(candidate, with_example=True, limit=room)

    def _take(self, candidates: list[Candidate], room: int, scores: Scores | None = None) -> None:
        """Take each rule that still fits. With `scores`, a match in an example brings that example along."""
        misfits = 0
        for candidate in candidates:
            if self._packing.has(candidate):
                continue
            longest_example = SHORT_EXAMPLE
            if scores and scores.of(candidate).is_in_example:
                longest_example = USEFUL_EXAMPLE

            if self._take_one(candidate, longest_example, room):
                misfits = 0
            elif misfits < MOST_MISFITS:
                misfits += 1
            else:
                return

    def _take_one(self, candidate: Candidate, longest_example: int, room: int) -> bool:
        if _example_size(candidate) <= longest_example and self._packing.take(candidate, True, room):
            return True
        return _says_something_alone(candidate.rule) and self._packing.take(candidate, False, room)

    def _mere_introductions(self) -> list[Candidate]:
        """List the rules that are not taken, and that say nothing without their example."""
        untaken = [each for each in self._candidates if each.rule.example and not self._packing.has(each)]
        return [candidate for candidate in untaken if not _says_something_alone(candidate.rule)]

    def _lead_rules(self, candidates: list[Candidate]) -> list[Candidate]:
        """List one rule for each document of which nothing has been taken yet."""
        groups = by_source(candidates)
        return [lead_rule(group) for group in groups if not self._packing.has_source(group[0].source_number)]

    def _omitted(self) -> list[tuple[Document, RuleSection]]:
        taken = {section_key(candidate) for candidate in self._candidates if self._packing.has(candidate)}
        sections = sorted(by_section(self._candidates).values(), key=_place_among_whole_sections)
        firsts = [candidates[0] for candidates in sections if section_key(candidates[0]) not in taken]
        return [(first.source.document, first.section) for first in firsts]


def _with_few_neighbours(matches: list[Candidate], scores: Scores) -> list[Candidate]:
    """Keep only a few rules of each document that did not match themselves, so that others get room too."""
    neighbours: Counter[int] = Counter()
    kept = []
    for candidate in matches:
        if not scores.of(candidate).score:
            neighbours[candidate.source_number] += 1
            if neighbours[candidate.source_number] > MOST_NEIGHBOURS:
                continue
        kept.append(candidate)
    return kept


def _place_among_whole_sections(candidates: list[Candidate]) -> tuple[int, int, bool, int, int]:
    first = candidates[0]
    source = first.source
    governs = source.group == GOVERNING and first.section.is_offered
    if first.answer_rank is not None and not governs:
        return ANSWERING, first.answer_rank, False, first.source_number, first.section.line
    return source.group, 0, not first.section.is_binding, first.source_number, first.section.line


def _whole_excerpt(candidates: list[Candidate]) -> Excerpt:
    first = candidates[0]
    rules = [candidate.rule for candidate in candidates]
    if has_all_rules(candidates):
        return Excerpt(first.source.document, first.section, first.section.text, rules, is_whole=True)

    passages = []
    for rule in rules:
        passages += passages_of(rule, with_example=True)
    text = section_body(first.section, passages)
    return Excerpt(first.source.document, first.section, text, rules, is_whole=False)


def _says_something_alone(rule: Rule) -> bool:
    """Whether a rule that has an example is worth sending without it. "Set it up like this:" is not."""
    if not rule.example:
        return False
    return rule.force >= DIRECTIVE or not rule.passages[-1].text.rstrip("*_").endswith(":")


def _is_short(candidate: Candidate) -> bool:
    rule = candidate.rule
    if rule.size > LONGEST_LEAD:
        return False
    return _example_size(candidate) <= SHORT_EXAMPLE or _says_something_alone(rule)


def _example_size(candidate: Candidate) -> int:
    return sum(len(passage.text) for passage in candidate.rule.example)
