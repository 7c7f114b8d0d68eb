"""Whether a change affects code that a document names, and not just a file that it governs."""

import re
from collections.abc import Iterator, Sequence

from memobank.base import paths
from memobank.base.findings import Touch
from memobank.documents import markdown
from memobank.documents.catalog import DocumentText
from memobank.documents.rules.rule import DocumentRules
from memobank.documents.source_code import is_test
from memobank.drift.alterations import Alteration, Interest, alterations_of
from memobank.drift.changed_file import ChangedFile
from memobank.drift.contents import Contents, last_part
from memobank.drift.mentions import BINDS, DIRECTS, Mention, mentions_in
from memobank.drift.verdict import RealChange

NAME_IN_PROSE = re.compile(r"(?<![\w$])[\w$]++(?:(?:\.|::)[\w$]++)*+(?:\(\))?")
ABOUT_TESTS = r"(?i)(?<![a-z])(test(s|ing)?|e2e|fixtures?|mocks?)(?![a-z])"


def find_touches(text: DocumentText, changes: Sequence[RealChange], contents: Contents) -> list[Touch]:
    """The result is in the order of the document, with its Restrictions first."""
    anchors = _anchors(text, changes)
    guessed = [*anchors, *_guessed_mentions(text)]
    names = {mention.name for mention in guessed}
    changed = (ChangedFile(change, contents, names) for change in changes)
    files = [file for file in changed if any(map(file.holds, names))]
    if not files:
        return []

    no_tests = [file for file in files if not is_test(paths.relative(file.path, text.registry.root))]
    usual = files if _is_about_tests(text) else no_tests
    if not any(_alterations(guessed, files, usual, may_direct_tests=True)):
        return []  # the usual case needs no Markdown parser

    rules, weighed = contents.cache.call(_rules_and_mentions, text, about=text.document.path)
    mentions = sorted([*weighed, *anchors], key=lambda each: (-each.force, each.is_anchor, each.line))
    touches = []
    for mention, found in _alterations(mentions, files, usual):
        quote = _quote(mention, rules)
        is_binding = mention.force == BINDS
        where = (found.path, found.line, found.code)
        touches.append(Touch(mention.line, mention.name, *where, quote, found.kind, found.member, is_binding))
    return list(dict.fromkeys(touches))


def _rules_and_mentions(text: DocumentText) -> tuple[DocumentRules, list[Mention]]:
    from memobank.drift.force import rules_and_mentions  # slow to import

    return rules_and_mentions(text)


def _alterations(
    mentions: list[Mention],
    files: list[ChangedFile],
    usual: list[ChangedFile],
    may_direct_tests: bool = False,
) -> Iterator[tuple[Mention, Alteration]]:
    """Find what touches each mention. The mentions must be sorted, the firmest first.

    `usual` is `files` without the tests, unless the document is about tests.
    """
    cited = _Cited(mentions)
    seen = set()
    for mention in mentions:
        is_binding = mention.force == BINDS
        if not is_binding and (mention.name in seen or not mention.looks_like_code):
            continue
        seen.add(mention.name)
        using = files if may_direct_tests or _directs_tests(mention) else usual
        judged = files if is_binding else usual
        for found in alterations_of(cited.interest_of(mention, using), judged, files):
            yield mention, found


class _Cited:
    """All the names of one text."""

    def __init__(self, mentions: list[Mention]) -> None:
        self._names = list({each.name for each in mentions})
        self._with_body = list({each.name for each in mentions if each.force >= DIRECTS})

    def interest_of(self, mention: Mention, using: list[ChangedFile]) -> Interest:
        is_binding = mention.force == BINDS
        return Interest(
            mention.name,
            in_body=mention.force >= DIRECTS,
            in_new_rows=is_binding,
            in_uses=using if is_binding and mention.looks_like_code and not mention.is_anchor else [],
            cited=self._names,
            cited_with_body=self._with_body,
        )


def touches_note(text: str, anchors: Sequence[str], change: RealChange, contents: Contents) -> bool:
    """Whether a change to a file concerns a short note about it. The note is read as one Restriction.

    Anchors take the place of the names in its text. If it names nothing that the file declared, any
    change concerns it.
    """
    file = ChangedFile(change, contents)
    in_text = list(_mentions_in_note(text, file))
    if anchors:
        mentions = [Mention(1, name, looks_like_code=False, is_anchor=True) for name in anchors]
        is_narrowed = all(map(file.had_declared, anchors))
    else:
        cited = [mention for mention in in_text if file.holds(mention.name)]
        mentions = list(dict.fromkeys(cited))
        is_narrowed = any(file.had_declared(mention.name) for mention in mentions)
    if not is_narrowed:
        return True
    every_name = _Cited([*mentions, *in_text])
    return any(any(alterations_of(every_name.interest_of(each, [file]), [file], [file])) for each in mentions)


def _mentions_in_note(text: str, file: ChangedFile) -> Iterator[Mention]:
    """Notes often leave the backticks out. A bare word counts if it looks like code and is declared."""
    yield from mentions_in(markdown.spans(text, 1))
    words = [markdown.Span(1, word, False) for word in dict.fromkeys(NAME_IN_PROSE.findall(text))]
    for mention in mentions_in(words):
        if mention.looks_like_code and file.had_declared(mention.name):
            yield mention


def _guessed_mentions(text: DocumentText) -> list[Mention]:
    """Read all that stands between two backticks as a code span, with the most force that it could have.

    This is a quick guess without a Markdown parser. It finds every real mention, and some false ones.
    """
    body = text.content().body
    force = BINDS if "restrictions" in f"{text.document.title} {body}".lower() else DIRECTS
    pieces = dict.fromkeys(body.replace("\n", " ").split("`")[1:-1])
    found = mentions_in(markdown.Span(0, piece.strip(), False) for piece in pieces)
    return list(dict.fromkeys(mention._replace(force=force) for mention in found))


def _anchors(text: DocumentText, changes: Sequence[RealChange]) -> list[Mention]:
    line = text.content().key_lines.get("applies_to", 1)
    names: set[str] = set()
    for change in changes:
        names.update(
            pattern.anchor for pattern in text.document.globs.includes if pattern.matches(change.path)
        )
    return [Mention(line, name, looks_like_code=True, is_anchor=True) for name in sorted(names) if name]


def _is_about_tests(text: DocumentText) -> bool:
    """Its title or its path says so, or it governs nothing but tests."""
    document, root = text.document, text.registry.root
    if re.search(ABOUT_TESTS, f"{document.title} {paths.relative(document.path, root)}"):
        return True
    globs = ["/".join([paths.relative(each.prefix, root), *each.rest]) for each in document.globs.includes]
    return all(is_test(glob) or is_test(f"{glob}/") for glob in globs)


def _directs_tests(mention: Mention) -> bool:
    """A document about other things may have a Restriction such as "Tests MUST NOT call `sleep()`"."""
    return mention.force == BINDS and bool(re.search(ABOUT_TESTS, mention.text_of_rule))


def _quote(mention: Mention, found: DocumentRules) -> str:
    """Of a long rule, give the first sentence and those that hold the name."""
    from memobank.documents.rules.quote import gist_of

    if mention.is_anchor:
        return ""
    above = [rule for rule in found.rules if rule.line <= mention.line]
    rule = mention.rule or (above[-1] if above else None)
    return gist_of(rule, found.sections[rule.section], about=last_part(mention.name)) if rule else ""
