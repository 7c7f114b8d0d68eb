"""Whether a change affects code that a document names, and not just a file that it governs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memobank.base.findings import Touch
from memobank.documents import markdown
from memobank.documents.catalog import DocumentText
from memobank.documents.rules.extract import extract_rules
from memobank.documents.rules.quote import gist_of
from memobank.documents.rules.rule import DocumentRules, Passage
from memobank.drift.contents import Contents
from memobank.drift.evidence import ChangedFile
from memobank.drift.verdict import RealChange

# Such as `refund`, `Pool.take`, `Pool::take` or `refund(charge, amount)`.
NAME_OR_CALL = re.compile(r"((?!\d)[\w$]++(?:(?:\.|::|#)(?!\d)[\w$]++)*+)(\(.*\))?")
LOOKS_LIKE_CODE = re.compile(r"[_.(]|[a-z][A-Z]|::")
NAME_IN_PROSE = re.compile(r"(?<![\w$])[\w$]++(?:(?:\.|::)[\w$]++)*+(?:\(\))?")


class _Mention(NamedTuple):
    """A place where the document names something."""

    line: int
    name: str
    looks_like_code: bool  # `issue_refund` does; `total` could be any word
    is_anchor: bool = False


def find_touches(text: DocumentText, changes: Sequence[RealChange], contents: Contents) -> list[Touch]:
    """The result is in the order of the document, with its Restrictions first."""
    content = text.content()
    anchors = _anchors(text, changes)
    guessed = [*anchors, *_guessed_mentions(content.body)]
    names = {mention.name for mention in guessed}
    files = [ChangedFile(change, contents, names) for change in changes]
    if not any(any(_places(mention, files, is_restriction=True)) for mention in guessed):
        return []  # the usual case needs no Markdown parser

    rules = extract_rules(text, only_offered=False, only_to_quote=True)
    restrictions = _lines_of_restrictions(rules)
    mentions = [*_mentions(markdown.spans(content.body, content.body_line)), *anchors]
    mentions.sort(key=lambda mention: (mention.line not in restrictions, mention.line))

    touches = []
    seen = set()
    for mention in mentions:
        is_restriction = mention.line in restrictions
        if (mention.name in seen and not is_restriction) or not (is_restriction or mention.looks_like_code):
            continue
        seen.add(mention.name)
        for file, line, code in _places(mention, files, is_restriction):
            rule = "" if mention.is_anchor else _rule_citing(mention, rules)
            touches.append(Touch(mention.line, mention.name, file.path, line, code, rule))
    return list(dict.fromkeys(touches))


def touches_note(text: str, anchors: Sequence[str], change: RealChange, contents: Contents) -> bool:
    """Whether a change to a file concerns a short note about it. The note is read as one Restriction.

    Anchors take the place of the names in its text. If it names nothing that the file declared, any
    change concerns it.
    """
    file = ChangedFile(change, contents)
    if anchors:
        mentions = [_Mention(1, name, looks_like_code=False, is_anchor=True) for name in anchors]
        is_narrowed = all(file.declarations_of(name, file.before) for name in anchors)
    else:
        cited = [mention for mention in _mentions_in_note(text, file) if file.holds(mention.name)]
        mentions = list(dict.fromkeys(cited))
        is_narrowed = any(file.declarations_of(mention.name, file.before) for mention in mentions)
    if not is_narrowed:
        return True
    return any(any(_places(mention, [file], is_restriction=True)) for mention in mentions)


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


def _places(
    mention: _Mention, files: list[ChangedFile], is_restriction: bool
) -> Iterator[tuple[ChangedFile, int, tuple[str, ...]]]:
    """Yield each file in which the named code changed, with the line's number and the lines to show."""
    holders = [file for file in files if file.holds(mention.name)]
    # A declaration that has only moved to another file is still there as it was.
    forms_now: Counter[str] = Counter()
    for file in holders:
        forms_now.update(each.form for each in file.declarations_of(mention.name, file.after))

    for file in holders:
        altered = [
            each for each in file.declarations_of(mention.name, file.before) if not forms_now[each.form]
        ]
        if altered:
            yield file, *file.change_in(altered[0])
        elif is_restriction and mention.looks_like_code:
            line, code = file.changed_line_with(mention.name)
            # If we cannot parse the file, assume that what the Restriction cites has changed.
            if code or file.cannot_be_parsed:
                yield file, line, code


def _lines_of_restrictions(found: DocumentRules) -> set[int]:
    lines: set[int] = set()
    for rule in found.rules:
        if found.sections[rule.section].is_restrictions:
            lines |= _lines_of((*rule.lead_ins, *rule.passages))
    return lines


def _lines_of(passages: Sequence[Passage]) -> set[int]:
    lines: set[int] = set()
    for passage in passages:
        lines.update(range(passage.line, passage.line + passage.text.count("\n") + 1))
    return lines


def _rule_citing(mention: _Mention, found: DocumentRules) -> str:
    """Of a long rule, give the first sentence and those that hold the name."""
    above = [rule for rule in found.rules if rule.line <= mention.line]
    led_in = [rule for rule in found.rules if mention.line in _lines_of(rule.lead_ins)]
    if not above and not led_in:
        return ""
    rule = led_in[0] if led_in else above[-1]
    return gist_of(rule, found.sections[rule.section], about=mention.name.rpartition(".")[2])
