"""The rules that could go into one answer."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple

from memobank.model.document import Document
from memobank.model.rule import DocumentRules, Rule, RuleSection

# Which of a document's rules an answer may take.
#   all:          any that are offered
#   restrictions: its Restrictions if it is one of ours, and whatever matches the change
#   matching:     only what matches the change or the question
#   answers:      only the sections that answer the question
#   none:         the agent has it already, so copies of its rules are not sent either
Wanted = Literal["all", "restrictions", "matching", "answers", "none"]

# Why a document is in an answer. When everything fits, the sections are listed in this order.
GOVERNING, ANSWERING, TAGGED, ALWAYS_ON = range(4)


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

    @property
    def is_our_restriction(self) -> bool:
        return self.section.is_restrictions and not self.source.document.is_rule_file

    @property
    def answer_rank(self) -> int | None:
        return self.source.answers.get(self.rule.section)

    @property
    def needs_a_match(self) -> bool:
        """Whether it is sent only if it matches the change or the question."""
        wanted = self.source.wanted
        if wanted == "all" or self.answer_rank is not None or self.rule.fingerprint in self.source.changed:
            return False
        return not (wanted == "restrictions" and self.is_our_restriction)


def list_candidates(sources: Iterable[Source]) -> list[Candidate]:
    """List every rule that is offered or that answers the question, copies included."""
    candidates = []
    for number, source in enumerate(sources):
        for rule in source.rules.rules:
            section = source.rules.sections[rule.section]
            is_offered = section.is_offered and source.wanted != "answers"
            if is_offered or rule.section in source.answers:
                candidates.append(Candidate(number, source, section, rule))
    return candidates


def without_copies(candidates: list[Candidate], delivered: Collection[str]) -> list[Candidate]:
    """Keep each rule in one document only, and in none if the agent has it. Our own Restrictions win."""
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
