"""Whether a change comes near what a document says, and does not merely alter a file that it governs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from memobank.checks.drift.contents import Contents
from memobank.checks.drift.lines import changed_lines_but_for_indent, fits_in_lines, has_word
from memobank.checks.drift.verdict import RealChange
from memobank.corpus import markdown
from memobank.corpus.document_text import DocumentText
from memobank.languages.compare import has_declarations
from memobank.model.declaration import Declaration
from memobank.model.finding import Touch
from memobank.model.rule import DocumentRules
from memobank.rules.check_marks import gist_of
from memobank.rules.extract import extract_rules
from memobank.support.text import shortened

# Such as `refund`, `Pool.take`, `Pool::take` or `refund(charge, amount)`.
NAME_OR_CALL = re.compile(r"((?!\d)[\w$]++(?:(?:\.|::|#)(?!\d)[\w$]++)*+)(\(.*\))?")
LOOKS_LIKE_CODE = re.compile(r"[_.(]|[a-z][A-Z]|::")
LONGEST_CODE = 160
LINES_SEARCHED = 2000  # below the start of a declaration


class _Mention(NamedTuple):
    """A place where the document names something."""

    line: int
    name: str
    looks_like_code: bool  # `issue_refund` does; `total` could be any word
    is_anchor: bool = False


def find_touches(text: DocumentText, changes: Sequence[RealChange], contents: Contents) -> list[Touch]:
    """The result is in the order of the document, with its Restrictions first."""
    content = text.content()
    guessed = {mention.name for mention in _mentions(markdown.possible_spans(content.body))}
    files = [_ChangedFile(change, contents) for change in changes]
    anchors = _anchors(text, changes)
    if not anchors and not any(file.holds(name) for file in files for name in guessed):
        return []  # the usual case needs no Markdown parser

    rules = extract_rules(text, only_offered=False)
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
            rule = "" if mention.is_anchor else _rule_at(mention.line, rules)
            touches.append(Touch(mention.line, mention.name, file.path, line, code, rule))
    return list(dict.fromkeys(touches))


def _mentions(spans: Iterator[markdown.Span] | list[markdown.Span]) -> Iterator[_Mention]:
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
    mention: _Mention, files: list["_ChangedFile"], is_restriction: bool
) -> Iterator[tuple["_ChangedFile", int, tuple[str, ...]]]:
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
            if (
                code or file.cannot_be_parsed
            ):  # when in doubt, the body of what a Restriction cites has changed
                yield file, line, code


def _lines_of_restrictions(found: DocumentRules) -> set[int]:
    lines: set[int] = set()
    for rule in found.rules:
        if found.sections[rule.section].is_restrictions:
            for passage in (*rule.lead_ins, *rule.passages):
                lines.update(range(passage.line, passage.line + passage.text.count("\n") + 1))
    return lines


def _rule_at(line: int, found: DocumentRules) -> str:
    above = [rule for rule in found.rules if rule.line <= line]
    return gist_of(above[-1], found.sections[above[-1].section]) if above else ""


class _ChangedFile:
    def __init__(self, change: RealChange, contents: Contents) -> None:
        self.path = change.path
        self._change = change
        self._contents = contents
        old = contents.read(change.path, change.old)
        new = contents.read(change.path, change.new)
        is_readable = old is not None and new is not None and fits_in_lines(old, new)
        self._old = (old or b"") if is_readable else b""
        self._new = (new or b"") if is_readable else b""

    def holds(self, name: str) -> bool:
        word = name.rpartition(".")[2]
        return has_word(self._old, word) or has_word(self._new, word)

    @cached_property
    def before(self) -> list[Declaration] | None:
        return self._contents.declarations(self.path, self._change.old)

    @cached_property
    def after(self) -> list[Declaration] | None:
        return self._contents.declarations(self.path, self._change.new)

    @property
    def cannot_be_parsed(self) -> bool:
        return has_declarations(self.path) and (self.before is None or self.after is None)

    def declarations_of(self, name: str, declarations: list[Declaration] | None) -> list[Declaration]:
        """A name may start with its module, as in `pay.refund`."""
        if self.cannot_be_parsed:
            return []
        module = self.path.rpartition("/")[2].partition(".")[0]
        names = (name, name.removeprefix(f"{module}."))
        return [each for each in declarations or () if any(map(each.is_called, names))]

    def change_in(self, old_declaration: Declaration) -> tuple[int, tuple[str, ...]]:
        """Find the first lines that differ, from the start of a declaration on."""
        now = [each.line for each in self.after or () if each.name == old_declaration.name]
        old_lines = self._old.splitlines()[old_declaration.line - 1 :][:LINES_SEARCHED]
        if not now:
            return 1, (_shown("-", old_lines[0]),)

        start = min(now, key=lambda line: abs(line - old_declaration.line))
        new_lines = self._new.splitlines()[start - 1 :]
        removed, added = self._changed_lines
        for offset, (old, new) in enumerate(zip([*old_lines, b""], [*new_lines, b""], strict=False)):
            if old.strip() != new.strip():
                sides = [_shown("-", old)] if old in removed else []
                return start + offset, (*sides, *([_shown("+", new)] if new in added else []))
        return start, ()

    def changed_line_with(self, name: str) -> tuple[int, tuple[str, ...]]:
        removed, added = self._changed_lines
        for sign, data, changed in (("+", self._new, added), ("-", self._old, removed)):
            for number, line in enumerate(data.splitlines(), 1):
                if line in changed and has_word(line, name):
                    return number, (_shown(sign, line),)
        return 1, ()

    @cached_property
    def _changed_lines(self) -> tuple[set[bytes], set[bytes]]:
        return changed_lines_but_for_indent(self._old, self._new)


def _shown(sign: str, line: bytes) -> str:
    return f"{sign} {shortened(line.decode(errors='replace'), LONGEST_CODE)}"
