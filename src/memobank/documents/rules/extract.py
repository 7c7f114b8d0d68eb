"""From a document to its rules, each placed in its section and ready to be matched.

Agents get a rule without its check block. A short mark stands in the block's place.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from memobank.base.generated import AGENTS_BLOCK_BEGIN, AGENTS_BLOCK_END, SCHEMA_PAGE_ID
from memobank.base.text import short_name
from memobank.documents import markdown
from memobank.documents.catalog import DocumentText
from memobank.documents.document import OURS, CheckBlock, Content, Document
from memobank.documents.markdown import Outline, Section, parse
from memobank.documents.rules import directives, terms, wording
from memobank.documents.rules.rule import PLAIN, DocumentRules, Passage, Rule, RuleSection, RuleTerms
from memobank.documents.rules.split import BULLET, RuleText, split_rules

BINDING_WORD = re.compile(r"\b(must|never)\b", re.IGNORECASE)
# "Contract" and "Contract (v2)" are headings of our template. "Contract testing" is a topic.
TEMPLATE_HEADING = re.compile(r"(restrictions|contract)\b(?! \w)", re.IGNORECASE)

INDENT = r"[ \t>]*"
SETTINGS = r"(?m)^\s*+(```.*|~~~.*|id:.*|language:.*|files:.*|\w++:)"

DESCRIPTION = "description"
LIST_MARKER = re.compile(r"(?m)^[ \t]{0,24}([-*+]|\d{1,9}[.)]|#{1,6}) ")
ONLY_IMPORTS = re.compile(r"(?:[-*\s]*+@[\w.][\w./-]*\.(?:mdc?|txt)(?!\S))++\s*")
# A rule shorter than this, such as "`any`", needs its heading. So the heading is part of its fingerprint.
SHORTEST_ALONE = 40
LONGEST_TITLE = 200  # the title is searched for each rule, so a huge one would be slow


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
        found.add(part, is_offered=offers_all, is_binding=offers_all and says_must_or_never(part))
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
    return list(filter(says_must_or_never, outline.parts)) or outline.parts


def says_must_or_never(section: Section) -> bool:
    return bool(BINDING_WORD.search(section.name) or BINDING_WORD.search(section.body))


def marked(text: str, blocks: Sequence[CheckBlock], is_draft: bool) -> str:
    """Replace each of these blocks in a text by its mark."""
    for block in blocks:
        if block.source:
            text = text.replace(block.source, _mark(block, is_draft))
    return text


def blocks_in(passages: Sequence[Passage], blocks: Sequence[CheckBlock]) -> list[CheckBlock]:
    found = []
    for block in blocks:
        for passage in passages:
            if passage.line <= block.line <= passage.line + passage.text.count("\n"):
                found.append(block)
                break
    return found


def code_of(blocks: Sequence[CheckBlock]) -> str:
    """The patterns and examples of some checks. A change that is like them concerns their rule."""
    return "\n".join(re.sub(SETTINGS, "", block.text) for block in blocks)


def with_marks(rule: Rule, fences: Sequence[Passage], blocks: Sequence[CheckBlock], is_draft: bool) -> Rule:
    """Add the marks to a rule. They are part of its text, since an example may be left out."""
    passages = []
    for passage in sorted((*rule.passages, *fences)):
        passages.append(passage._replace(text=marked(passage.text, blocks, is_draft)))
    growth = sum(len(each.text) for each in passages) - sum(len(each.text) for each in rule.passages)
    return rule._replace(passages=tuple(passages), size=rule.size + growth, checks=tuple(blocks))


def _mark(block: CheckBlock, is_draft: bool) -> str:
    indent = re.match(INDENT, block.source)
    assert indent
    return indent[0] + _mark_for(block.id, is_in_force=not is_draft and not block.fault)


def marked_as_not_in_force(text: str) -> str:
    """Correct a rule's marks. They are set before its checks have been tested on their examples."""
    return re.sub(r"(?m)^([ \t>]*)\[checked(?=(: [\w.-]+)?\]$)", r"\1[check not in force", text)


def _mark_for(id: str, is_in_force: bool) -> str:
    label = "checked" if is_in_force else "check not in force"
    return f"[{label}: {id}]" if id else f"[{label}]"


def with_marks_of_entries(found: DocumentRules, ids: dict[str, list[str]], is_draft: bool) -> DocumentRules:
    """Mark the rules that have a check in a checks file. `ids` are by the fingerprint of the rule."""
    done = [""] * len(found.sections)  # the text of each section, up to the rule at hand
    rest = [section.text for section in found.sections]
    rules = []
    for rule in found.rules:
        last = rule.passages[-1]
        end = _end_of(last.text, rest[rule.section])
        done[rule.section] += rest[rule.section][:end]
        rest[rule.section] = rest[rule.section][end:]

        if rule.fingerprint in ids:
            bullet = BULLET.match(rule.passages[0].text)
            indent = " " * (bullet.end() + 1 if bullet else 0)
            text = "\n".join(indent + _mark_for(id, not is_draft) for id in ids[rule.fingerprint])
            done[rule.section] += f"\n{text}" if end else f"{text}\n"
            mark = last._replace(line=last.line + last.text.count("\n") + 1, text=text, gap="\n")
            rule = rule._replace(
                passages=(*rule.passages, mark), size=rule.size + len(text), is_rule=True, is_directive=True
            )
        rules.append(rule)

    sections = (each._replace(text=done[number] + rest[number]) for number, each in enumerate(found.sections))
    return DocumentRules(tuple(sections), tuple(rules))


def _end_of(passage: str, text: str) -> int:
    """Find where a passage ends in its section's text, ignoring a table's padding. The heading gives 0."""
    if passage in text:
        return text.index(passage) + len(passage)
    padded = re.search(r"\s*".join(map(re.escape, passage.split())), text)
    return padded.end() if padded else 0


def extract_rules(text: DocumentText, only_offered: bool, *, only_to_quote: bool = False) -> DocumentRules:
    """Most of a spec is prose that only a question needs. With `only_offered`, it is not split.

    With `only_to_quote`, the rules lack what they are ranked by, which takes most of the time.
    """
    content = text.content()
    # Not `text.outline()`: we parse the body anyway, and then making an outline is quicker than caching one.
    outline = markdown.outline(content.body, content.body_line, text.document.title)
    sections = map_sections(text.document, outline, content)
    restriction_lines = {line for line, n in sections.by_line.items() if sections.sections[n].is_restrictions}
    offers_all = all(section.is_offered for section in sections.sections)

    parsed = markdown.parse(content.body)
    if only_offered and not offers_all:
        offered = sections.offered_lines(outline)
        blocks = [block for block in parsed.blocks if content.body_line + block.start in offered]
        parsed = parsed._replace(blocks=blocks)
    found = _description(text) + split_rules(parsed, content.body_line, restriction_lines)
    judge = _DirectiveJudge(text.document, content)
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
            rule = _marked_rule(rule_text, number, section, text.document, content.checks)
            rules.append(judge.judged(rule, rule_text, section))

    counts = Counter(rule.section for rule in rules)
    counted = []
    for number, section in enumerate(sections.sections):
        section_text = marked(section.text, content.checks, text.document.status == "draft")
        counted.append(section._replace(text=section_text, rule_count=counts[number]))
    return DocumentRules(tuple(counted), tuple(rules))


def lines_from_init(document: Document, content: Content) -> range:
    """The lines that are our own text, and no rules of the team's: the schema page, or our marked block."""
    if document.source == OURS and document.id == SCHEMA_PAGE_ID:
        return range(content.body_line + content.body.count("\n") + 1)
    before, begin, rest = content.body.partition(AGENTS_BLOCK_BEGIN)
    inside, end, _ = rest.partition(AGENTS_BLOCK_END)
    first = content.body_line + before.count("\n")
    return range(first, first + inside.count("\n")) if begin and end else range(0)


class _DirectiveJudge:
    """Says of each rule of one document whether it is a rule at all, and whether it gives a direction."""

    def __init__(self, document: Document, content: Content) -> None:
        self._content = content
        self._our_lines = lines_from_init(document, content)

    @cached_property
    def _is_english(self) -> bool:
        return directives.is_english(self._content.body)

    def judged(self, rule: Rule, text: RuleText, section: RuleSection) -> Rule:
        if rule.checks:
            return rule._replace(is_directive=True)
        if not self._is_rule(text):
            return rule._replace(is_rule=False)
        if section.is_restrictions or _is_only_code(text) or not self._is_english:
            return rule._replace(is_directive=True)

        own_text = _text_of((*text.lead_ins, *text.passages))
        headings = [heading.text for heading in text.headings]
        headings += [passage.text for passage in text.lead_ins if len(passage.text) <= SHORTEST_ALONE]
        is_item = bool(text.lead_ins) or any(BULLET.match(passage.text) for passage in text.passages)
        is_directive = directives.gives_direction(own_text, headings, is_item) or _shows_a_mistake(
            text.example
        )
        return rule._replace(is_directive=is_directive)

    def _is_rule(self, text: RuleText) -> bool:
        first = text.passages[0]
        if first.line in self._our_lines:
            return False
        if first.number == 0:  # a description says when to load the file, unless it is all that the file has
            return not self._content.body.strip()
        if _is_only_code(text):
            return _shows_a_mistake((*text.headings[-1:], *text.passages))
        return not directives.is_no_rule(_text_of(text.passages))


def _shows_a_mistake(example: Sequence[Passage]) -> bool:
    return bool(example) and bool(wording.bad_and_good_lines(example)[0])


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
    blocks = blocks_in([*text.passages, *text.example], all_blocks)
    if not blocks:
        return _rule(text, number, section, title)

    fences = [passage for passage in text.example if blocks_in([passage], blocks)]
    example = [passage for passage in text.example if passage not in fences]
    rule = _rule(text._replace(example=example), number, section, title)

    in_checks = terms.example_terms(code_of(blocks)).difference(*map(str.split, rule.terms))
    rule = rule._replace(
        terms=rule.terms._replace(example=" ".join([*rule.terms.example.split(), *in_checks]))
    )
    return with_marks(rule, fences, blocks, document.status == "draft")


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
    """List the headings below the section's own, and any above it that negates, such as "Anti-patterns"."""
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
    in_headings = _terms_of_headings(headings) - code - prose
    in_example = terms.example_terms(example) - code - prose - in_headings if example else ()
    return RuleTerms(" ".join(code), " ".join(prose), " ".join(in_headings), " ".join(in_example))


@lru_cache(maxsize=1)  # the rules under one heading come in a row
def _terms_of_headings(headings: str) -> set[str]:
    return terms.prose_terms(headings) | terms.code_span_terms(headings)


def _is_only_code(text: RuleText) -> bool:
    return text.passages[-1].is_fence


def _fingerprint(text: str, headings: list[str]) -> str:
    """Digest a rule's words, ignoring its bullets, emphasis and line breaks."""
    is_short = len(text) < SHORTEST_ALONE and not wording.directs(text)
    if headings and (is_short or (wording.negates(headings[-1]) and not wording.negates(text))):
        text = f"{headings[-1]}\n{text}"
    words = LIST_MARKER.sub("", text).replace("**", "").split()
    return short_name(" ".join(words))


def _text_of(passages: Iterable[Passage]) -> str:
    return "\n".join(passage.text for passage in passages)
