"""The unit in which a document's text reaches an agent."""

from memobank.base.tuples import NamedTuple
from memobank.documents.document import CheckBlock

# How firmly a rule is worded. This raises its rank, and never decides whether it exists.
BACKGROUND, PLAIN, DIRECTIVE, BINDING = range(4)


class Passage(NamedTuple):
    """A piece of a document that is never cut: a heading, a paragraph, a table row or a code block."""

    number: int  # its place among the document's passages
    line: int
    text: str
    gap: str  # what stands between it and the passage before: a space, a line break or a blank line
    block: int  # the passages of one list or table share this with the line that introduces it
    is_fence: bool = False


class RuleTerms(NamedTuple):
    """The words by which a rule is matched, each group joined by spaces. Text loads faster than sets do."""

    code: str  # what its code spans name
    prose: str
    headings: str
    example: str


class Rule(NamedTuple):
    """A list item, a paragraph, a table row, a heading that directs, or a rule file's description."""

    line: int
    section: int  # its place in `DocumentRules.sections`
    headings: tuple[Passage, ...]  # those that it stands under, below its section's own
    lead_ins: tuple[Passage, ...]  # what it cannot be read without: "Never use:", or a table's header
    passages: tuple[Passage, ...]
    example: tuple[Passage, ...]
    size: int  # in characters, without the headings and the example
    force: int
    fingerprint: str  # the same for a copy in another file
    terms: RuleTerms
    checks: tuple[CheckBlock, ...] = ()
    is_rule: bool = True  # else it is a diagram, bare code or the like, which can only answer a question
    is_directive: bool = False  # it gives a direction; only these are counted, or sent unasked

    @property
    def code(self) -> tuple[Passage, ...]:
        """Its example. A rule that ends in a code block is part of its own example."""
        return (*self.passages, *self.example) if self.passages[-1].is_fence else self.example


class Place(NamedTuple):
    """A rule, or a passage outside any rule, as a check quotes it."""

    line: int
    text: str  # on one line
    fingerprint: str  # empty outside a rule


class Cues(NamedTuple):
    """What in a line of code triggers a reminder of one directive. Each group is joined by spaces."""

    passage: int  # the number of the rule's first passage, since two rules can start on one line
    fingerprint: str
    force: int
    phrases: tuple[tuple[str, float], ...]  # from code spans, as `terms.tokens_of` writes them; with weights
    constructs: str  # those that it names, and the pairs of words of its bad examples
    warned_of: str  # the terms of its words
    mentioned: str
    around: str  # those of its explanations and its headings


class RuleSection(NamedTuple):
    """A section as replies give it. No line of a document is in two of them."""

    name: str
    line: int
    text: str
    is_offered: bool  # for a file that the document governs; other sections only answer questions
    is_binding: bool  # it comes first: it is the Restrictions, or what comes closest to them
    is_restrictions: bool = False
    is_bare: bool = False  # it has no text of its own: it is a description, or only a heading
    rule_count: int = 0


class DocumentRules(NamedTuple):
    sections: tuple[RuleSection, ...]
    rules: tuple[Rule, ...]  # in the order of the document
