"""Splitting a Markdown body into its rules, as its writer meant them and not as a parser reads them."""

import re
from collections.abc import Iterable, Iterator

from memobank.base.tuples import NamedTuple
from memobank.documents.commonmark import CODE, ONLY_TAGS, Block, Parsed
from memobank.documents.rules import wording
from memobank.documents.rules.passages import LONGEST_WHOLE, PassageMaker
from memobank.documents.rules.rule import Passage

LISTS = ("bullet_list", "ordered_list")
PROSE = ("paragraph", "blockquote", "html_block", "definition")
TABLE_HEADER_LINES = 2

LONGEST_WHOLE_ITEM = 600  # characters; a longer item is split along its nested list
LONGEST_WHOLE_LIST = 300  # a list that is introduced, and no longer than this, is one rule
# Text that many rules share is repeated in each. Text that is longer than this is not shared.
LONGEST_SHARED = 2000
MOST_LEAD_INS = 3  # in a row

ONLY_IMPORTS = ("@AGENTS.md", "@CLAUDE.md", "@GEMINI.md")  # each names a file that governs by itself
BULLET = re.compile(r"\s*+([-*+]|\d{1,9}[.)])(?!\S)")
CLOSING_TAG = re.compile(r"</([\w:-]++)>")
OPENING_TAG = re.compile(r"<([\w:-]++)")

Passages = tuple[Passage, ...]


def blocks_as_meant(parsed_blocks: list[Block], lines: list[str]) -> list[Block]:
    blocks: list[Block] = []
    for parsed in parsed_blocks:
        for block in _with_lead_ins_apart(parsed, lines):
            if blocks and _belongs_to_last_item(block, blocks[-1], lines):
                blocks[-1] = _with_nested(blocks[-1], block)
            elif blocks and _follows_definition(block, blocks[-1]):
                blocks[-1] = blocks[-1]._replace(end=block.end)
            else:
                blocks.append(block)
    return blocks


def code_in(block: Block) -> list[Block]:
    if block.kind in CODE:
        return [block]
    found = []
    for child in block.children:
        found += code_in(child)
    return found


def _with_lead_ins_apart(block: Block, lines: list[str]) -> Iterator[Block]:
    """With no blank line above it, a line such as "Don't:" is parsed as part of the item or table above."""
    if block.kind in LISTS:
        yield from _cut_list(block, lines)
        return

    last = block.end - 1
    has_rows = block.kind == "table" and last > block.start + TABLE_HEADER_LINES
    if has_rows and "|" not in lines[last]:
        yield block._replace(end=last)
        yield _paragraph_at(last)
    else:
        yield block


def _cut_list(block: Block, lines: list[str]) -> Iterator[Block]:
    items: list[Block] = []
    for item in block.children:
        last = _last_line(item, lines)
        if not _is_stray_lead_in(last, item, lines):
            items.append(item)
            continue
        items.append(_ended_at(item, last))
        yield block._replace(start=items[0].start, end=last, children=items)
        yield _paragraph_at(last)
        items = []
    if items:
        yield block._replace(start=items[0].start, children=items)


def _is_stray_lead_in(line: int, item: Block, lines: list[str]) -> bool:
    text = lines[line]
    if line == item.start or _indent(text) > _indent(lines[item.start]):
        return False
    return not text.lstrip()[:1].islower() and wording.introduces(text.strip())


def _ended_at(block: Block, end: int) -> Block:
    children = [_ended_at(child, end) for child in block.children if child.start < end]
    return block._replace(end=min(block.end, end), children=children)


def _belongs_to_last_item(block: Block, above: Block, lines: list[str]) -> bool:
    """Bullets below "1. Never:" are often not indented enough to be nested in it."""
    if block.kind not in LISTS or above.kind not in LISTS:
        return False
    return wording.ends_in_colon(lines[_last_line(above, lines)])


def _follows_definition(block: Block, above: Block) -> bool:
    """Lines such as `[guide]: docs/guide.md` read as one paragraph."""
    is_right_below = above.kind == "definition" and above.end == block.start
    return is_right_below and block.kind in ("definition", "paragraph")


def _with_nested(outer: Block, inner: Block) -> Block:
    *earlier, item = outer.children
    item = item._replace(end=inner.end, children=[*item.children, inner])
    return outer._replace(end=inner.end, children=[*earlier, item])


def _last_line(block: Block, lines: list[str]) -> int:
    line = block.end - 1
    while line > block.start and not lines[line].strip():
        line -= 1
    return line


def _paragraph_at(line: int) -> Block:
    return Block("paragraph", line, line + 1, children=[])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class RuleText(NamedTuple):
    """The passages of one rule, before it is placed in a section."""

    headings: Passages
    lead_ins: Passages
    passages: list[Passage]
    example: list[Passage]
    context: Passages = ()  # shown like a lead-in, but not matched: what "Instead," refers to


def split_rules(parsed: Parsed, first_line: int, restriction_lines: set[int]) -> list[RuleText]:
    """List the rules in their order. Among the Restrictions, each item of a list is a rule of its own."""
    maker = PassageMaker(parsed.lines, first_line)
    splitter = _Splitter(maker, closed_tags=set(CLOSING_TAG.findall("\n".join(parsed.lines))))
    blocks = blocks_as_meant(parsed.blocks, parsed.lines)
    blocks = [block for block in blocks if not _says_nothing(maker.text_of(block))]
    for position, block in enumerate(blocks):
        following = blocks[position + 1] if position + 1 < len(blocks) else None
        splitter.add(block, following, first_line + block.start in restriction_lines)
    splitter.end_topic()
    return [rule for rule in splitter.rules if rule.passages]


class _Splitter:
    def __init__(self, maker: PassageMaker, closed_tags: set[str]) -> None:
        self.rules: list[RuleText] = []
        self._maker = maker
        self._closed_tags = closed_tags
        self._headings: list[tuple[int, Passage]] = []  # each with its level, the outermost first
        self._waiting: list[Passage] = []  # lead-ins and labels, for the block that comes next
        self._rule_above: RuleText | None = None  # since the last heading
        self._before_code: Passages = ()  # what introduced the code just above
        self._negating_label: Passages = ()  # a "Don't:" above paragraphs, or above other lead-ins
        self._negating_tag: Passages = ()  # a `<never>` that is still open

    def add(self, block: Block, following: Block | None, is_restrictions: bool) -> None:
        """Take one top-level block."""
        if not self._waiting:
            self._maker.start_block()

        if block.kind == "heading":
            self._add_heading(block, following)
        elif block.kind in PROSE:
            self._add_prose(block, following)
        elif block.kind in CODE:
            self._add_code(block)
        elif block.kind in LISTS:
            self._add_list(block, is_restrictions)
        elif block.kind == "table":
            self._add_table(block)
        else:  # a ruler
            self._negating_label = ()

        if block.kind not in (*CODE, *PROSE):
            self._before_code = ()

    def end_topic(self) -> None:
        self._keep_waiting_text()
        self._rule_above = None
        self._negating_label = ()

    def _add_heading(self, block: Block, following: Block | None) -> None:
        self.end_topic()
        is_lone_title = block.level == 1 and not self._headings and following is None
        while self._headings and self._headings[-1][0] >= block.level:
            self._headings.pop()
        heading = self._maker.passage(block.start, block.end)

        stands_alone = following is None or 0 < following.level <= block.level
        is_too_long = len(heading.text) > LONGEST_SHARED
        says_something = stands_alone and not is_lone_title and wording.is_sentence(heading.text)
        is_paragraph = is_too_long or wording.ends_in_full_stop(heading.text)
        if says_something or is_paragraph or wording.heading_directs(heading.text):
            self._new_rule((), [heading])
        if not is_too_long:
            self._headings.append((block.level, heading))

    def _add_prose(self, block: Block, following: Block | None) -> None:
        self._before_code = ()
        if ONLY_TAGS.fullmatch(self._maker.text_of(block)):
            self._add_tags(self._maker.passage(block.start, block.end))
            return

        if all(child.kind == "paragraph" for child in block.children):
            *earlier, last = self._maker.pieces(block)
        else:  # a quote with a list or code in it
            earlier, last = [], self._maker.passage(block.start, block.end)
        for piece in earlier:
            self._add_statement(piece)

        if wording.is_label(last.text):
            self._negating_label = ()
        next_kind = following.kind if following else ""
        if not _leads_into(last.text, next_kind):
            self._add_statement(last)
            if wording.ends_in_colon(last.text) and len(last.text) <= LONGEST_SHARED:
                self._before_code = (last,)
                self._keep_above_subsections(last, following)
            return

        self._wait(last)
        if next_kind in PROSE and wording.is_label(last.text) and wording.negates(last.text):
            self._negating_label = (last,)

    def _keep_above_subsections(self, lead_in: Passage, following: Block | None) -> None:
        """A line such as "Never do these:" holds for the subsections below it, as a heading would."""
        level = self._headings[-1][0] if self._headings else 1
        if following and following.level > level and wording.negates(lead_in.text):
            self._headings.append((level, lead_in))

    def _add_tags(self, tags: Passage) -> None:
        if CLOSING_TAG.search(tags.text):
            self._keep_waiting_text()
            if self._negating_tag and f"</{_tag_name(self._negating_tag[0])}>" in tags.text:
                self._negating_tag = ()
        elif len(tags.text) <= LONGEST_SHARED:
            self._wait(tags)
            if wording.negates(tags.text) and _tag_name(tags) in self._closed_tags:
                self._negating_tag = (tags,)

    def _add_statement(self, passage: Passage) -> None:
        above = self._rule_above
        if above and not self._waiting and _continues(above, passage):
            above.passages.append(passage)
            return
        context = self._referred_to(self._waiting[0] if self._waiting else passage)
        self._new_rule((), [*self._take_waiting(), passage], context)

    def _add_code(self, block: Block) -> None:
        labels: list[Passage] = []
        while self._waiting and _labels_code(self._waiting[-1].text):
            labels.insert(0, self._waiting.pop())
        self._keep_waiting_text()

        example = [*labels, self._maker.code(block)]
        if labels:
            self._before_code = tuple(labels)
        if self._rule_above and self._rule_above.passages:
            self._rule_above.example.extend(example)
            return
        # Code with no rule above it is a rule itself. More code below it is not its example.
        self._new_rule((), example, self._before_code)
        self._rule_above = None

    def _add_list(self, block: Block, is_restrictions: bool) -> None:
        context = self._context_of_next()
        lead_ins = self._take_waiting()
        is_short = len(self._maker.text_of(block)) <= LONGEST_WHOLE_LIST
        is_introduced = not all(map(_is_tags, lead_ins))
        is_empty = all(_is_empty_item(self._maker.text_of(item)) for item in block.children)
        if is_empty:
            self._new_rule((), list(lead_ins), context)
        elif (is_introduced and is_short and not is_restrictions) or _size(lead_ins) > LONGEST_SHARED:
            self._fill(self._new_rule((), list(lead_ins), context), block)
        else:
            self._add_items(block.children, lead_ins, context)

    def _add_items(self, items: list[Block], lead_ins: Passages, context: Passages) -> None:
        """An item such as "- Don't:" may introduce the items that follow it, with no nesting."""
        label: Passages = ()
        for position, item in enumerate(items):
            is_label = self._is_label_item(item)
            if is_label:
                label = ()
            if is_label and position + 1 < len(items) and self._is_plain_item(items[position + 1]):
                label = (self._maker.passage(item.start, item.end),)
            else:
                self._add_item(item, (*lead_ins, *label), context)

    def _is_label_item(self, item: Block) -> bool:
        text = self._maker.text_of(item)
        return "\n" not in text and wording.ends_in_colon(text) and wording.is_label(text)

    def _is_plain_item(self, item: Block) -> bool:
        return not self._is_label_item(item) and not _is_empty_item(self._maker.text_of(item))

    def _add_item(self, item: Block, lead_ins: Passages, context: Passages) -> None:
        rule = self._new_rule(lead_ins, [], context)
        if not self._should_split(item):
            self._fill(rule, item)
            return

        # The nested items become rules, and each is read together with the start of this one.
        start = self._maker.passage(item.start, item.children[0].end)
        rule.passages.append(start)
        nearest: Passages = ()  # a later paragraph of the item, which introduces the next nested list
        for child in item.children[1:]:
            if child.kind in LISTS:
                self._add_items(child.children, (*lead_ins, start, *nearest), context)
                nearest = ()
                continue
            self._fill(rule, child)
            last = rule.passages[-1]
            if last != start and len(last.text) <= LONGEST_SHARED and wording.introduces(last.text.strip()):
                nearest = (last,)
        is_only_lead_in = rule.passages == [start] and not rule.example and wording.ends_in_colon(start.text)
        if is_only_lead_in and self.rules[-1].passages:
            rule.passages.clear()  # alone, it would introduce nothing

    def _should_split(self, item: Block) -> bool:
        if not any(child.kind in LISTS for child in item.children):
            return False
        start = item.children[0]
        if start.kind not in PROSE or len(self._maker.text_of(start)) > LONGEST_SHARED:
            return False
        code_size = sum(len(self._maker.text_of(code)) for code in code_in(item))
        return len(self._maker.text_of(item)) - code_size > LONGEST_WHOLE_ITEM

    def _add_table(self, block: Block) -> None:
        context = self._context_of_next()
        first_row = block.start + TABLE_HEADER_LINES
        lead_ins = (*self._take_waiting(), self._maker.rows(block.start, first_row))
        rows = [self._maker.rows(line, line + 1) for line in range(first_row, block.end)]
        if not rows or _size(lead_ins) > LONGEST_SHARED:
            self._new_rule((), [*lead_ins, *rows], context)
            return
        for row in rows:
            self._new_rule(lead_ins, [row], context)

    def _fill(self, rule: RuleText, block: Block) -> None:
        """Add all of a block to a rule: its code to the example, and the rest to the text."""
        start = block.start
        for code in code_in(block):
            label = self._start_of_label(start if rule.passages else start + 1, code.start)
            if self._maker.text(start, label):
                rule.passages.append(self._maker.passage(start, label))
            owner = rule.example if rule.passages else rule.passages
            if label < code.start:
                owner.append(self._maker.passage(label, code.start))
            owner.append(self._maker.code(code))
            start = code.end

        if not _is_empty_item(self._maker.text(start, block.end)):
            rule.passages.append(self._maker.passage(start, block.end))

    def _start_of_label(self, start: int, end: int) -> int:
        """Find the line, such as "Bad:", with which some text ends. With none, give its end."""
        last = next((line for line in reversed(range(start, end)) if self._maker.text(line, line + 1)), end)
        text = self._maker.text(last, end).strip()
        return last if wording.is_label(text) and not wording.directs(text) else end

    def _wait(self, lead_in: Passage) -> None:
        if len(self._waiting) == MOST_LEAD_INS:
            self._keep_waiting_text()
        self._waiting.append(lead_in)

    def _take_waiting(self) -> Passages:
        waiting = tuple(self._waiting)
        self._waiting.clear()
        return waiting

    def _keep_waiting_text(self) -> None:
        """Lead-ins that turn out to introduce nothing are a rule themselves."""
        waiting = self._take_waiting()
        if not all(map(_is_tags, waiting)):
            self._new_rule((), list(waiting))

    def _context_of_next(self) -> Passages:
        """What a list or a table needs besides its lead-ins."""
        return self._referred_to(self._waiting[0]) if self._waiting else self._before_code

    def _referred_to(self, passage: Passage) -> Passages:
        """Find what a passage such as "Instead, ..." cannot be read without."""
        above = self._rule_above
        if not above or not wording.points_back(passage.text):
            return ()
        referred_to = (*above.lead_ins, *above.passages)
        return referred_to if _size(referred_to) <= LONGEST_SHARED else ()

    def _new_rule(self, lead_ins: Passages, passages: list[Passage], context: Passages = ()) -> RuleText:
        headings = tuple(heading for _level, heading in self._headings)
        needed = {*self._negating_tag, *self._negating_label, *context}.difference(lead_ins, passages)
        self._rule_above = RuleText(headings, lead_ins, passages, example=[], context=tuple(sorted(needed)))
        self.rules.append(self._rule_above)
        return self._rule_above


def _leads_into(text: str, next_kind: str) -> bool:
    """Whether a paragraph is read together with the block below it."""
    if next_kind in CODE:
        return wording.labels_example(text)
    if next_kind in PROSE:
        return wording.ends_in_colon(text) or wording.is_label(text)
    return next_kind in (*LISTS, "table") and wording.introduces(text)


def _continues(rule: RuleText, passage: Passage) -> bool:
    """Whether a paragraph goes on with the rule's last sentence, as in text with a blank line after each."""
    if not rule.passages or rule.lead_ins or rule.example:
        return False
    last = rule.passages[-1]
    if BULLET.match(last.text) or _size(rule.passages) > LONGEST_WHOLE:
        return False
    return wording.runs_on(last.text, passage.text)


def _says_nothing(text: str) -> bool:
    return not text or text in ONLY_IMPORTS


def _is_empty_item(text: str) -> bool:
    return not text or BULLET.fullmatch(text) is not None


def _is_tags(passage: Passage) -> bool:
    return ONLY_TAGS.fullmatch(passage.text) is not None


def _labels_code(text: str) -> bool:
    return bool(ONLY_TAGS.fullmatch(text)) or wording.labels_example(text)


def _tag_name(tags: Passage) -> str:
    name = OPENING_TAG.search(tags.text)
    return name[1] if name else ""


def _size(passages: Iterable[Passage]) -> int:
    return sum(len(passage.text) for passage in passages)
