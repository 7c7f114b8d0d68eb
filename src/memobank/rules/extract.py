"""The rules of a document: the sections that an editor of its files should read."""

import re
from collections.abc import Sequence

from memobank.corpus.document_text import DocumentText
from memobank.corpus.markdown import Outline, Section, is_blank
from memobank.model.document import OURS, Document
from memobank.model.rule import Rule

BINDING_WORD = re.compile(r"\b(must|never)\b", re.IGNORECASE)
# "Contract" and "Contract (v2)" are headings of our template. "Contract testing" is a topic.
TEMPLATE_HEADING = re.compile(r"(restrictions|contract)\b(?! \w)", re.IGNORECASE)


def rules_in(text: DocumentText) -> list[Rule]:
    """List a document's rules, the binding ones first. No line is in two of them."""
    binding, others = split_sections(text.document, text.outline())
    rules = [rule_of(text, section, is_binding=True) for section in binding]
    binding_lines: set[int] = set()
    for section in binding:
        binding_lines.update(range(section.line, section.end))

    for section in others:
        if section.line in binding_lines:
            continue  # a Contract inside the Restrictions
        holds_binding = not binding_lines.isdisjoint(range(section.line, section.end))
        rules.append(rule_of(text, section, without=rules if holds_binding else ()))
    return [rule for rule in rules if not is_blank(rule.text)]


def binding_sections(text: DocumentText) -> list[Section]:
    """The Restrictions, or what comes closest."""
    binding, others = split_sections(text.document, text.outline())
    return binding or others


def split_sections(document: Document, outline: Outline) -> tuple[list[Section], list[Section]]:
    """Give the Restrictions and the Contract. With neither, give what says must or never, and the rest."""
    restrictions = outline.with_word("restrictions")
    contract = outline.with_word("contract")
    headings = [section.name for section in restrictions + contract]
    if headings and (document.source == OURS or any(map(TEMPLATE_HEADING.match, headings))):
        return restrictions, contract

    binding = []
    others = []
    for part in outline.parts:
        if BINDING_WORD.search(part.name) or BINDING_WORD.search(part.body):
            binding.append(part)
        else:
            others.append(part)
    return binding, others


def rule_of(
    text: DocumentText, section: Section, is_binding: bool = False, without: Sequence[Rule] = ()
) -> Rule:
    """Make a rule of a section, less the subsections that are already among the rules `without`."""
    rule = Rule(text.document, section.name, section.line, section.end, section.body, is_binding)
    nested = [other for other in without if other.line > rule.line and other.lies_within(rule)]
    if not nested:
        return rule

    content = text.content()
    lines = content.body.split("\n")[section.line - content.body_line : section.end - content.body_line]
    with_heading = "\n".join(lines)
    first_line = section.line + with_heading.count("\n", 0, with_heading.rindex(section.body))
    kept = dict(enumerate(section.body.split("\n"), first_line))
    for other in nested:
        for number in range(other.line, other.end):
            kept.pop(number, None)
    return rule._replace(text="\n".join(kept.values()).strip("\n").rstrip())
