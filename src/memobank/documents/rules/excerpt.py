"""Some of a section's rules as one text, with all that they need to be understood."""

from collections.abc import Iterable

from memobank.documents.rules.rule import Passage, Rule

LEFT_OUT = "\n\n[...]\n\n"


def passages_of(rule: Rule, with_example: bool) -> list[Passage]:
    """List what is shown for a rule. A hidden example is replaced by "[example at line 12]"."""
    passages = [*rule.headings, *rule.lead_ins, *rule.passages]
    if with_example or not rule.example:
        return passages + list(rule.example)

    example = rule.example[0]
    indent = example.text.removesuffix(example.text.lstrip())
    return [*passages, example._replace(text=f"{indent}[example at line {example.line}]", gap="\n")]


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
