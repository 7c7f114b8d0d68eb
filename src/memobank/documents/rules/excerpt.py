"""Some of a section's rules as one text, with all that they need to be understood."""

from collections.abc import Iterable

from memobank.documents.rules import wording
from memobank.documents.rules.rule import Passage, Rule, RuleSection

LEFT_OUT = "\n\n[...]\n\n"


def passages_of(rule: Rule, with_example: bool) -> list[Passage]:
    """List what is shown for a rule. A hidden example is replaced by "[example at line 12]"."""
    passages = [*rule.headings, *rule.lead_ins, *rule.passages]
    if with_example or not rule.example:
        return passages + list(rule.example)

    example = rule.example[0]
    indent = example.text.removesuffix(example.text.lstrip())
    return [*passages, example._replace(text=f"{indent}[example at line {example.line}]", gap="\n")]


def headings_that_matter(rule: Rule, section: RuleSection) -> list[str]:
    """List those of a rule's headings that may change its meaning, as "Don't" does."""
    headings = [heading.text for heading in rule.headings]
    if rule.line != section.line and len(section.name) <= wording.LONGEST_TITLE_LINE:
        headings.insert(0, f"## {section.name}")
    return [text for text in headings if wording.negates(text) or wording.ends_in_colon(text)]


def joined(passages: Iterable[Passage]) -> str:
    """Write passages in the document's order."""
    pieces = []
    previous = None
    for passage in sorted(set(passages)):
        if previous:
            pieces.append(gap_between(previous, passage))
        pieces.append(passage.text)
        previous = passage
    return "".join(pieces)


def gap_between(previous: Passage, passage: Passage) -> str:
    if passage.number == previous.number + 1:
        return passage.gap
    if passage.block == previous.block:
        return "\n"
    if previous.text.startswith("#") or passage.text.startswith("#"):
        return "\n\n"
    # Without a mark, the items of one list could pass for items under another's "Never:".
    return LEFT_OUT
