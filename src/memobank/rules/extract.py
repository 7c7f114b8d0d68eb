"""From a document to its rules, each placed in its section and ready to be matched."""

import re
from collections import Counter
from collections.abc import Iterable

from memobank.corpus import markdown
from memobank.corpus.document_text import DocumentText
from memobank.model.document import CheckBlock, Document
from memobank.model.rule import PLAIN, DocumentRules, Passage, Rule, RuleSection, RuleTerms
from memobank.rules import check_marks, terms, wording
from memobank.rules.sections import SectionMap, map_sections
from memobank.rules.split import RuleText, split_rules
from memobank.support.text import short_name

DESCRIPTION = "description"
LIST_MARKER = re.compile(r"(?m)^[ \t]{0,24}([-*+]|\d{1,9}[.)]|#{1,6}) ")
ONLY_IMPORTS = re.compile(r"(?:[-*\s]*+@[\w.][\w./-]*\.(?:mdc?|txt)(?!\S))++\s*")
# A rule as short as "`any`" means what its heading says, so it is a copy only under the same heading.
SHORTEST_ALONE = 40
LONGEST_TITLE = 200  # it is matched anew for each rule


def extract_rules(text: DocumentText, only_offered: bool, *, only_to_quote: bool = False) -> DocumentRules:
    """Most of a spec is prose that only a question needs. With `only_offered`, it is not split.

    With `only_to_quote`, the rules lack what they are ranked by, which takes most of the time.
    """
    content = text.content()
    outline = text.outline()
    sections = map_sections(text.document, outline, content)
    restriction_lines = {line for line, n in sections.by_line.items() if sections.sections[n].is_restrictions}
    offers_all = all(section.is_offered for section in sections.sections)

    parsed = markdown.parse(content.body)
    if only_offered and not offers_all:
        offered = sections.offered_lines(outline)
        blocks = [block for block in parsed.blocks if content.body_line + block.start in offered]
        parsed = parsed._replace(blocks=blocks)
    found = _description(text) + split_rules(parsed, content.body_line, restriction_lines)
    rules = []
    for rule_text in found:
        first = rule_text.passages[0]
        if text.document.may_import and ONLY_IMPORTS.fullmatch(_text_of(rule_text.passages)):
            continue  # the imported pages come as documents of their own
        if first.line not in sections.by_line:
            _add_bare_section(first, sections, is_offered=offers_all or first.number == 0)
        number = sections.by_line[first.line]
        section = sections.sections[number]
        if only_to_quote and not content.checks:
            rules.append(_unranked_rule(rule_text, number, section, text.document.title[:LONGEST_TITLE]))
        else:
            rules.append(_marked_rule(rule_text, number, section, text.document, content.checks))

    counts = Counter(rule.section for rule in rules)
    counted = []
    for number, section in enumerate(sections.sections):
        section_text = check_marks.marked(section.text, content.checks, text.document.status == "draft")
        counted.append(section._replace(text=section_text, rule_count=counts[number]))
    return DocumentRules(tuple(counted), tuple(rules))


def _description(text: DocumentText) -> list[RuleText]:
    content = text.content()
    description = content.frontmatter.get(DESCRIPTION)
    if not text.document.is_rule_file or not isinstance(description, str) or not description.strip():
        return []
    line = content.key_lines.get(DESCRIPTION, 1)
    passage = Passage(number=0, line=line, text=description.strip(), gap="\n\n", block=0)
    return [RuleText(headings=(), lead_ins=(), passages=[passage], example=[])]


def _add_bare_section(passage: Passage, sections: SectionMap, is_offered: bool) -> None:
    """A description, or a heading with nothing below it, is in none of the outline's sections."""
    name = DESCRIPTION if passage.number == 0 else passage.text.partition("\n")[0].strip("# ")
    section = RuleSection(name, passage.line, passage.text, is_offered, is_binding=False, is_bare=True)
    sections.by_line[passage.line] = len(sections.sections)
    sections.sections.append(section)


def _marked_rule(
    text: RuleText, number: int, section: RuleSection, document: Document, all_blocks: tuple[CheckBlock, ...]
) -> Rule:
    """Make a rule, with a mark in the place of each of its checks."""
    title = document.title[:LONGEST_TITLE]
    blocks = check_marks.blocks_in([*text.passages, *text.example], all_blocks)
    if not blocks:
        return _rule(text, number, section, title)

    fences = [passage for passage in text.example if check_marks.blocks_in([passage], blocks)]
    example = [passage for passage in text.example if passage not in fences]
    rule = _rule(text._replace(example=example), number, section, title)

    in_checks = terms.example_terms(check_marks.code_of(blocks)).difference(*map(str.split, rule.terms))
    rule = rule._replace(
        terms=rule.terms._replace(example=" ".join([*rule.terms.example.split(), *in_checks]))
    )
    return check_marks.with_marks(rule, fences, blocks, document.status == "draft")


def _rule(text: RuleText, section_number: int, section: RuleSection, title: str) -> Rule:
    headings = [heading.text for heading in text.headings]
    own_text = _text_of((*text.lead_ins, *text.passages))
    context = _text_of(text.context)
    return _unranked_rule(text, section_number, section, title)._replace(
        size=len(context + own_text),
        force=wording.force_of("" if _is_only_code(text) else own_text, headings),
        fingerprint=_fingerprint(context + own_text + _text_of(text.example), headings),
        terms=_terms(text, own_text, "\n".join([title, *headings])),
    )


def _unranked_rule(text: RuleText, section_number: int, section: RuleSection, title: str) -> Rule:
    return Rule(
        line=text.passages[0].line,
        section=section_number,
        headings=_headings_to_show(text, section, title),
        lead_ins=tuple(sorted((*text.context, *text.lead_ins))),
        passages=tuple(text.passages),
        example=tuple(text.example),
        size=0,
        force=PLAIN,
        fingerprint="",
        terms=RuleTerms("", "", "", ""),
    )


def _headings_to_show(text: RuleText, section: RuleSection, title: str) -> tuple[Passage, ...]:
    """Replies name the document and the section. A heading between those two is needed if it negates."""
    shown = []
    for heading in text.headings:
        is_between = heading.line < section.line and title not in heading.text
        if heading.line > section.line or (is_between and wording.negates(heading.text)):
            shown.append(heading)
    return tuple(shown)


def _terms(text: RuleText, own_text: str, headings: str) -> RuleTerms:
    example = _text_of(text.example)
    if _is_only_code(text):
        own_text, example = "", own_text + example

    code = terms.code_span_terms(own_text)
    prose = terms.prose_terms(own_text) - code
    in_headings = (terms.prose_terms(headings) | terms.code_span_terms(headings)) - code - prose
    in_example = terms.example_terms(example) - code - prose - in_headings
    return RuleTerms(" ".join(code), " ".join(prose), " ".join(in_headings), " ".join(in_example))


def _is_only_code(text: RuleText) -> bool:
    return text.passages[-1].is_fence


def _fingerprint(text: str, headings: list[str]) -> str:
    """Name a rule's words, whatever its bullets, emphasis and line breaks."""
    is_short = len(text) < SHORTEST_ALONE and not wording.directs(text)
    if headings and (is_short or (wording.negates(headings[-1]) and not wording.negates(text))):
        text = f"{headings[-1]}\n{text}"
    words = LIST_MARKER.sub("", text).replace("**", "").split()
    return short_name(" ".join(words))


def _text_of(passages: Iterable[Passage]) -> str:
    return "\n".join(passage.text for passage in passages)
