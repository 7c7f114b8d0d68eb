"""The sections that a document's rules are delivered in."""

import re

from memobank.corpus.markdown import Outline, Section, parse
from memobank.model.document import OURS, Content, Document
from memobank.model.rule import RuleSection

BINDING_WORD = re.compile(r"\b(must|never)\b", re.IGNORECASE)
# "Contract" and "Contract (v2)" are headings of our template. "Contract testing" is a topic.
TEMPLATE_HEADING = re.compile(r"(restrictions|contract)\b(?! \w)", re.IGNORECASE)


class SectionMap:
    """Gives each line of a document to one section. A line goes to the first section that asks for it."""

    def __init__(self, content: Content) -> None:
        self.sections: list[RuleSection] = []
        self.by_line: dict[int, int] = {}  # the place in `sections` of each line's section
        self._content = content

    def add(
        self, section: Section, is_offered: bool, is_binding: bool, is_restrictions: bool = False
    ) -> None:
        if section.line in self.by_line:
            return  # it lies inside an earlier one
        own_lines = [line for line in range(section.line, section.end) if line not in self.by_line]
        text = section.body
        if len(own_lines) < section.end - section.line:
            text = self._text_of(own_lines, section)
        self.by_line.update(dict.fromkeys(own_lines, len(self.sections)))
        self.sections.append(
            RuleSection(section.name, section.line, text, is_offered, is_binding, is_restrictions)
        )

    def offered_lines(self, outline: Outline) -> set[int]:
        """The lines of the offered sections, and of the headings above them."""
        offered = {line for line, number in self.by_line.items() if self.sections[number].is_offered}
        above: set[int] = set()
        for section in outline.sections:
            if section.line not in offered and not offered.isdisjoint(range(section.line, section.end)):
                above.update(range(section.line, section.body_line))
        return offered | above

    def _text_of(self, own_lines: list[int], section: Section) -> str:
        """The section's body, without the subsections that others have taken."""
        numbers = [line - self._content.body_line for line in own_lines if line >= section.body_line]
        return parse(self._content.body).text_of(numbers).strip("\n").rstrip()


def map_sections(document: Document, outline: Outline, content: Content) -> SectionMap:
    """A document that follows our template offers its Restrictions and its Contract. Any other offers all."""
    found = SectionMap(content)
    restrictions, contract = template_sections(document, outline)
    for section in restrictions:
        found.add(section, is_offered=True, is_binding=True, is_restrictions=True)
    for section in contract:
        found.add(section, is_offered=True, is_binding=False)

    offers_all = not restrictions and not contract
    for part in outline.parts:
        found.add(part, is_offered=offers_all, is_binding=offers_all and _says_must_or_never(part))
    return found


def template_sections(document: Document, outline: Outline) -> tuple[list[Section], list[Section]]:
    """Find the Restrictions and the Contract."""
    restrictions = outline.with_word("restrictions")
    contract = outline.with_word("contract")
    headings = [section.name for section in restrictions + contract]
    if document.source == OURS or any(map(TEMPLATE_HEADING.match, headings)):
        return restrictions, contract
    return [], []


def binding_sections(document: Document, outline: Outline) -> list[Section]:
    """The Restrictions, or what comes closest."""
    restrictions, contract = template_sections(document, outline)
    if restrictions or contract:
        return restrictions or contract
    return list(filter(_says_must_or_never, outline.parts)) or outline.parts


def _says_must_or_never(section: Section) -> bool:
    return bool(BINDING_WORD.search(section.name) or BINDING_WORD.search(section.body))
