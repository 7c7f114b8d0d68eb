"""Whether a change affects code that a document names, and not just a file that it governs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from memobank.base import paths
from memobank.base.findings import Touch
from memobank.documents import markdown
from memobank.documents.catalog import DocumentText
from memobank.documents.rules import directives, wording
from memobank.documents.rules.extract import extract_rules
from memobank.documents.rules.quote import gist_of
from memobank.documents.rules.rule import DocumentRules, Passage, Rule
from memobank.documents.rules.split import BULLET
from memobank.documents.source_code import is_test
from memobank.drift.alterations import Alteration, Interest, alterations_of
from memobank.drift.contents import Contents
from memobank.drift.evidence import ChangedFile
from memobank.drift.verdict import RealChange

# Such as `refund`, `Pool.take`, `Pool::take` or `refund(charge, amount)`.
NAME_OR_CALL = re.compile(r"((?!\d)[\w$]++(?:(?:\.|::|#)(?!\d)[\w$]++)*+)(\(.*\))?")
LOOKS_LIKE_CODE = re.compile(r"[_.(]|[a-z][A-Z]|::")
NAME_IN_PROSE = re.compile(r"(?<![\w$])[\w$]++(?:(?:\.|::)[\w$]++)*+(?:\(\))?")
ABOUT_TESTS = r"(?i)(?<![a-z])(test(s|ing)?|e2e|fixtures?|mocks?)(?![a-z])"
FINISHED_TASK = r"\s*([-*+]|\d+[.)]) \[[xX]\]"
ORDER_TO_CHANGE = (
    r"(?i)(^|[-:,\u2013\u2014] )[\W\d]*(add|change|create|delete|extend|extract|fix|implement|move"
    r"|refactor|register|remove|rename|replace|update) "
)
STANDING = r"(?i)\b(after|any|before|each|every|if|only|when|whenever)\b"  # "Update it when you add a tool"
CONTRAST_IN_ASIDE = r", (not|no) (?=[^()]{0,100}\))"  # "(a draft, not a plan)" explains
REFERS_BACK = r"(?i)^\W*(it|its|this|that|they)\b|^(\S+ ){1,3}(it|this|them)\b"
LONGEST_BARE_RULE = 200  # one that directs only by its heading, such as "Conventions"

# What a text does with a name. The firmer it is, the more changes touch it.
DESCRIBES, DIRECTS, BINDS = range(3)


class _Mention(NamedTuple):
    """A place where the document names something."""

    line: int
    name: str
    looks_like_code: bool  # `issue_refund` does; `total` could be any word
    is_anchor: bool = False
    force: int = BINDS
    rule: Rule | None = None


def find_touches(text: DocumentText, changes: Sequence[RealChange], contents: Contents) -> list[Touch]:
    """The result is in the order of the document, with its Restrictions first."""
    content = text.content()
    anchors = _anchors(text, changes)
    guessed = [*anchors, *_guessed_mentions(content.body)]
    names = {mention.name for mention in guessed}
    files = [ChangedFile(change, contents, names) for change in changes]
    if not any(any(_alterations(mention, guessed, files, files)) for mention in guessed):
        return []  # the usual case needs no Markdown parser

    rules = extract_rules(text, only_offered=False, only_to_quote=True)
    mentions = [*_weighed_mentions(text, rules), *anchors]
    mentions.sort(key=lambda mention: (-mention.force, mention.is_anchor, mention.line))
    no_tests = [file for file in files if not is_test(paths.relative(file.path, text.registry.root))]
    is_about_tests = _is_about_tests(text)

    touches = []
    seen = set()
    for mention in mentions:
        is_binding = mention.force == BINDS
        if not is_binding and (mention.name in seen or not mention.looks_like_code):
            continue
        seen.add(mention.name)
        concerned = files if is_about_tests or _directs_tests(mention) else no_tests
        for found in _alterations(mention, mentions, files if is_binding else concerned, concerned):
            quote = _quote(mention, rules)
            touches.append(
                Touch(
                    mention.line,
                    mention.name,
                    found.path,
                    found.line,
                    found.code,
                    quote,
                    found.kind,
                    found.member,
                    is_binding,
                )
            )
    return list(dict.fromkeys(touches))


def touches_note(text: str, anchors: Sequence[str], change: RealChange, contents: Contents) -> bool:
    """Whether a change to a file concerns a short note about it. The note is read as one Restriction.

    Anchors take the place of the names in its text. If it names nothing that the file declared, any
    change concerns it.
    """
    file = ChangedFile(change, contents)
    in_text = list(_mentions_in_note(text, file))
    if anchors:
        mentions = [_Mention(1, name, looks_like_code=False, is_anchor=True) for name in anchors]
        is_narrowed = all(file.declarations_of(name, file.before) for name in anchors)
    else:
        cited = [mention for mention in in_text if file.holds(mention.name)]
        mentions = list(dict.fromkeys(cited))
        is_narrowed = any(file.declarations_of(mention.name, file.before) for mention in mentions)
    if not is_narrowed:
        return True
    return any(any(_alterations(mention, [*mentions, *in_text], [file], [file])) for mention in mentions)


def _mentions_in_note(text: str, file: ChangedFile) -> Iterator[_Mention]:
    """Notes often leave the backticks out. A bare word counts if it looks like code and is declared."""
    yield from _mentions(markdown.spans(text, 1))
    words = [markdown.Span(1, word, False) for word in dict.fromkeys(NAME_IN_PROSE.findall(text))]
    for mention in _mentions(words):
        if mention.looks_like_code and file.declarations_of(mention.name, file.before):
            yield mention


def _guessed_mentions(body: str) -> list[_Mention]:
    """Read all that stands between two backticks as a code span. That gives every mention, and some more."""
    pieces = body.replace("\n", " ").split("`")[1:-1]
    return list(dict.fromkeys(_mentions([markdown.Span(0, piece.strip(), False) for piece in pieces])))


def _mentions(spans: Iterable[markdown.Span]) -> Iterator[_Mention]:
    for span in spans:
        found = None if span.is_link else NAME_OR_CALL.fullmatch(span.text)
        if found:
            name = re.sub("::|#", ".", found[1])
            yield _Mention(span.line, name, LOOKS_LIKE_CODE.search(span.text) is not None)


def _anchors(text: DocumentText, changes: Sequence[RealChange]) -> list[_Mention]:
    line = text.content().key_lines.get("applies_to", 1)
    names: set[str] = set()
    for change in changes:
        names.update(
            pattern.anchor for pattern in text.document.globs.includes if pattern.matches(change.path)
        )
    return [_Mention(line, name, looks_like_code=True, is_anchor=True) for name in sorted(names) if name]


def _alterations(
    mention: _Mention, others: list[_Mention], declaring: list[ChangedFile], using: list[ChangedFile]
) -> Iterator[Alteration]:
    """Find what touches a mention: in its declarations in some files, and in its uses in some of those."""
    is_binding = mention.force == BINDS
    interest = Interest(
        mention.name,
        in_body=mention.force >= DIRECTS,
        in_new_rows=is_binding,
        in_uses=using if is_binding and mention.looks_like_code and not mention.is_anchor else [],
        cited=[other.name for other in others],
        cited_with_body=[other.name for other in others if other.force >= DIRECTS],
    )
    return alterations_of(interest, declaring)


def _weighed_mentions(text: DocumentText, found: DocumentRules) -> Iterator[_Mention]:
    """Give each mention its rule, and the force with which that speaks of it."""
    content = text.content()
    is_foreign = directives.is_foreign(content.body)  # then we cannot tell a direction from a description
    by_line: dict[int, Rule] = {}
    for rule in found.rules:
        for line in _lines_of((*rule.headings, *rule.lead_ins, *rule.passages)):
            by_line.setdefault(line, rule)

    for mention in _mentions(markdown.spans(content.body, content.body_line)):
        own = by_line.get(mention.line)
        force = DESCRIBES
        if own and found.sections[own.section].is_restrictions:
            force = BINDS
        elif own and _directs_about(mention.name, own, found.sections[own.section].name, is_foreign):
            force = DIRECTS
        yield mention._replace(force=force, rule=own)


def _directs_about(name: str, rule: Rule, section: str, is_foreign: bool) -> bool:
    """A long rule directs about some of its names, and mentions others."""
    if re.match(FINISHED_TASK, rule.passages[0].text):
        return False
    if rule.checks or is_foreign or any(_directs(lead_in.text) for lead_in in rule.lead_ins[-1:]):
        return True

    text = _text_of(rule)
    clauses = [clause for each in wording.sentences_of(text) for clause in each.split("; ")]
    word = name.rpartition(".")[2]
    for clause, following in pairwise([*clauses, ""]):
        if word in clause and (
            _directs(clause) or (re.search(REFERS_BACK, following) and _directs(following))
        ):
            return True
    if len(text) > LONGEST_BARE_RULE or directives.is_worded_as_one(text):
        return False
    headings = [section, *(heading.text for heading in rule.headings)]
    is_item = bool(rule.lead_ins or BULLET.match(rule.passages[0].text))
    return directives.gives_direction(text, headings, is_item)


def _directs(clause: str) -> bool:
    """An order to make a change is done with once it is made. It says nothing of later changes."""
    clause = re.sub(CONTRAST_IN_ASIDE, "", re.sub(directives.CODE, "`x`", clause))
    if re.search(directives.OBLIGATION, clause):
        return True
    is_task = re.search(ORDER_TO_CHANGE, clause) and not re.search(STANDING, clause)
    return not is_task and directives.is_worded_as_one(clause)


def _is_about_tests(text: DocumentText) -> bool:
    """Its title or its path says so, or it governs nothing but tests."""
    document, root = text.document, text.registry.root
    if re.search(ABOUT_TESTS, f"{document.title} {paths.relative(document.path, root)}"):
        return True
    globs = ["/".join([paths.relative(each.prefix, root), *each.rest]) for each in document.globs.includes]
    return all(is_test(glob) or is_test(f"{glob}/") for glob in globs)


def _directs_tests(mention: _Mention) -> bool:
    """A document about other things may have a Restriction such as "Tests MUST NOT call `sleep()`"."""
    return mention.force == BINDS and bool(mention.rule and re.search(ABOUT_TESTS, _text_of(mention.rule)))


def _text_of(rule: Rule) -> str:
    return "\n".join(passage.text for passage in (*rule.lead_ins, *rule.passages))


def _lines_of(passages: Sequence[Passage]) -> set[int]:
    lines: set[int] = set()
    for passage in passages:
        lines.update(range(passage.line, passage.line + passage.text.count("\n") + 1))
    return lines


def _quote(mention: _Mention, found: DocumentRules) -> str:
    """Of a long rule, give the first sentence and those that hold the name."""
    if mention.is_anchor:
        return ""
    above = [rule for rule in found.rules if rule.line <= mention.line]
    rule = mention.rule or (above[-1] if above else None)
    return gist_of(rule, found.sections[rule.section], about=mention.name.rpartition(".")[2]) if rule else ""
