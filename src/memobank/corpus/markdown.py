"""The structure of a Markdown body, by CommonMark's rules."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

IGNORE_MARKER = "<!-- memobank: ignore -->"
PART_LEVEL = 2


class Section(NamedTuple):
    name: str
    level: int  # 0: the text before the first heading
    line: int  # of its heading
    end: int  # the line after its last
    body: str


class Outline(NamedTuple):
    sections: list[Section]  # one for every heading, with its subsections
    parts: list[Section]  # the whole text, in pieces that do not overlap

    def named(self, wanted: str, *, inside_title: bool = False) -> list[Section]:
        """The sections that match best: exactly, else as a prefix, else as a substring."""
        wanted = _comparable(wanted.lstrip("#"))
        # A title such as "Contract testing" must not hide the section "Contract (v2)".
        inner = [section for section in self.sections if not self._is_title(section)]
        for candidates, test in (
            (inner, str.__eq__),
            (() if inside_title else self.sections, str.__eq__),
            (inner, str.startswith),
            (inner, str.__contains__),
            (() if inside_title else self.sections, str.__contains__),
        ):
            if found := [section for section in candidates if test(_comparable(section.name), wanted)]:
                return found
        return []

    def with_word(self, word: str) -> list[Section]:
        """Every section whose heading starts with this word, else holds it: "Contractors" does not."""
        inner = [section for section in self.sections if not self._is_title(section)]
        for place in ("^", r"\b"):
            if found := [s for s in inner if re.search(rf"{place}{word}s?(?![a-z])", _comparable(s.name))]:
                return [s for s in found if not any(outer.line < s.line < outer.end for outer in found)]
        return []

    def _is_title(self, section: Section) -> bool:
        return section.level == 0 or (section.level == 1 and sum(s.level == 1 for s in self.sections) == 1)


class Span(NamedTuple):
    line: int
    text: str
    is_link: bool


def outline(body: str, first_line: int, title: str) -> Outline:
    lines = body.split("\n")
    headings = [(0, 0, 0, title), *_headings(body)]

    def section(index: int, ends_at_level: int) -> Section:
        start, text_start, level, name = headings[index]
        following = (headings[later] for later in range(index + 1, len(headings)))
        end = next((line for line, _, depth, _ in following if depth <= ends_at_level), len(lines))
        text = "\n".join(lines[text_start:end]).strip("\n").rstrip()
        return Section(name or title, level, first_line + start, first_line + end, text)

    part_level = max(PART_LEVEL, min((level for _, _, level, _ in headings[2:]), default=0))
    sections = [section(n, level or 6) for n, (_, _, level, _) in enumerate(headings)]
    parts: list[Section] = []
    for n, (start, _, level, _) in enumerate(headings):
        if not parts or first_line + start >= parts[-1].end:
            parts.append(section(n, max(level, part_level) if level else 6))
    return Outline([s for s in sections if s.level or s.body], [part for part in parts if part.body])


def first_heading(body: str) -> str:
    if plain := re.match(r"\s*?^#{1,6} +([^\n#*_`\[<\\&]+)$", body, re.MULTILINE):
        return plain[1].strip()
    return next((name for *_, name in _headings(body)), "")


def is_blank(text: str) -> bool:
    """Holds nothing but comments, as the sections of a new draft do."""
    first, *commented = text.split("<!--")
    return not first.strip() and not any(piece.partition("-->")[2].strip() for piece in commented)


def fenced_blocks(body: str, first_line: int) -> Iterator[tuple[str, str, int]]:
    """(info string, content, the content's first line)"""
    for token in _blocks(body):
        if token.type == "fence" and token.map:
            yield token.info, token.content, first_line + token.map[0] + 1


def spans(body: str, first_line: int) -> Iterator[Span]:
    """The code spans and link targets outside code blocks."""
    lines = body.split("\n")
    references: dict[str, object] = {}
    for block in _block_parser().parse(body, references):
        if block.type != "inline" or not block.map or not re.search(r"[`\[]", block.content):
            continue
        line, last = block.map[0], min(block.map[1], len(lines)) - 1
        for token in _inline(block.content, references):
            target = token.attrs.get("href") or token.attrs.get("src")
            text = token.content if token.type == "code_inline" else str(target or "")
            line += token.type.endswith("break") or token.content.count("\n")
            if text:
                # A code span that wraps leaves no line break among the tokens.
                found = next((n for n in range(line, last + 1) if text in lines[n]), min(line, last))
                if not re.search(r"<!--\s*memobank:\s*ignore\s*-->", lines[found]):
                    yield Span(first_line + found, text, is_link=bool(target))


def possible_spans(body: str) -> list[Span]:
    """At least every one-line span that `spans` finds, without a parser and without line numbers."""
    pieces = (piece.strip() for piece in body.split("`")[1:-1])
    found = [Span(0, piece, False) for piece in pieces if 0 < len(piece) < 300 and "\n" not in piece]
    if "](" in body or "]:" in body:
        for bracketed, bare in re.findall(r"\][(:]\s*(?:<([^>\n]*)>|((?:[^\s()]|\([^\s()]*\))+))", body):
            found.append(Span(0, re.sub(r"\\(?=\W|_)", "", bracketed or bare), True))
    return found


def _headings(body: str) -> Iterator[tuple[int, int, int, str]]:
    """(first line, the line after it, level, name)"""
    tokens = _blocks(body)
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and token.map and token.level == 0:
            yield token.map[0], token.map[1], int(token.tag[1]), _plain(tokens[position + 1].content)


def _plain(inline: str) -> str:
    if re.search(r"[*_`\[<\\&]", inline):
        inline = "".join(t.content if t.type != "html_inline" else "" for t in _inline(inline, {}))
    return " ".join(inline.split())


def _comparable(name: str) -> str:
    return " ".join(name.casefold().split())


def _blocks(body: str) -> list[Token]:
    return _block_parser().parse(body)


def _inline(text: str, references: dict[str, object]) -> Sequence[Token]:
    return _inline_parser().parseInline(text, references)[0].children or []


@cache
def _block_parser() -> MarkdownIt:
    return _new_parser().disable(["inline", "text_join"])


@cache
def _inline_parser() -> MarkdownIt:
    return _new_parser()


def _new_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table")
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]  # keep targets as written
    return parser
