"""How firmly a document speaks of each name: whether it describes, directs or binds."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from memobank.documents import markdown
from memobank.documents.catalog import DocumentText
from memobank.documents.rules import directives, wording
from memobank.documents.rules.extract import extract_rules
from memobank.documents.rules.rule import DocumentRules, Passage, Rule
from memobank.documents.rules.split import BULLET
from memobank.drift.contents import last_part
from memobank.drift.mentions import BINDS, DESCRIBES, DIRECTS, Mention, mentions_in

FINISHED_TASK = r"\s*([-*+]|\d+[.)]) \[[xX]\]"
ORDER_TO_CHANGE = (
    r"(?i)(^|[-:,\u2013\u2014] )[\W\d]*(add|change|create|delete|extend|extract|fix|implement|move"
    r"|refactor|register|remove|rename|replace|update) "
)
STANDING = r"(?i)\b(after|any|before|each|every|if|only|when|whenever)\b"  # "Update it when you add a tool"
CONTRAST_IN_ASIDE = r", (not|no) (?=[^()]{0,100}\))"  # "(a draft, not a plan)" forbids nothing
REFERS_BACK = r"(?i)^\W*(it|its|this|that|they)\b|^(\S+ ){1,3}(it|this|them)\b"
LONGEST_BARE_RULE = 200  # a longer text is no order just because it is under a heading like "Conventions"


def rules_and_mentions(text: DocumentText) -> tuple[DocumentRules, list[Mention]]:
    rules = extract_rules(text, only_offered=False, only_to_quote=True)
    return rules, list(_weighed_mentions(text, rules))


def _weighed_mentions(text: DocumentText, found: DocumentRules) -> Iterator[Mention]:
    """Give each mention its rule, and the force with which that speaks of it."""
    content = text.content()
    is_foreign = directives.is_foreign(content.body)  # then we cannot tell a direction from a description
    by_line: dict[int, Rule] = {}
    for rule in found.rules:
        for line in _lines_of((*rule.headings, *rule.lead_ins, *rule.passages)):
            by_line.setdefault(line, rule)

    for mention in mentions_in(markdown.spans(content.body, content.body_line)):
        own = by_line.get(mention.line)
        placed = mention._replace(rule=own)
        force = DESCRIBES
        if own and found.sections[own.section].is_restrictions:
            force = BINDS
        elif own and _directs_about(placed, own, found.sections[own.section].name, is_foreign):
            force = DIRECTS
        yield placed._replace(force=force)


def _directs_about(mention: Mention, rule: Rule, section: str, is_foreign: bool) -> bool:
    """Whether the rule gives an order about this name. A long rule may only mention some of its names."""
    if re.match(FINISHED_TASK, rule.passages[0].text):
        return False
    if rule.checks or is_foreign or any(_directs(lead_in.text) for lead_in in rule.lead_ins[-1:]):
        return True

    text = mention.text_of_rule
    word = last_part(mention.name)
    for clause, following in pairwise([*_clauses_of(text), ""]):
        if word in clause and (
            _directs(clause) or (re.search(REFERS_BACK, following) and _directs(following))
        ):
            return True
    if len(text) > LONGEST_BARE_RULE or directives.is_worded_as_one(text):
        return False
    headings = [section, *(heading.text for heading in rule.headings)]
    is_item = bool(rule.lead_ins or BULLET.match(rule.passages[0].text))
    return directives.gives_direction(text, headings, is_item)


@lru_cache(maxsize=1)  # a long rule is asked about each of its names
def _clauses_of(text: str) -> list[str]:
    return [clause for each in wording.sentences_of(text) for clause in each.split("; ")]


@lru_cache(maxsize=64)
def _directs(clause: str) -> bool:
    """Whether a clause gives a lasting order. "Rename `x`" is a one-off task, so it does not."""
    clause = re.sub(CONTRAST_IN_ASIDE, "", re.sub(directives.CODE, "`x`", clause))
    if re.search(directives.OBLIGATION, clause):
        return True
    is_task = re.search(ORDER_TO_CHANGE, clause) and not re.search(STANDING, clause)
    return not is_task and directives.is_worded_as_one(clause)


def _lines_of(passages: Sequence[Passage]) -> set[int]:
    lines: set[int] = set()
    for passage in passages:
        lines.update(range(passage.line, passage.line + passage.text.count("\n") + 1))
    return lines
