"""The structure of a Markdown body: its sections, fenced blocks, code spans and links.

All of it comes from `commonmark.parse`, so none of it holds an HTML comment.
"""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from memobank.base.tuples import NamedTuple

if TYPE_CHECKING:
    from memobank.documents.commonmark import Parsed

IGNORE_MARKER = "<!-- memobank: ignore -->"
IGNORE_MARKER_AS_TYPED = r"<!--\s*memobank:\s*ignore\s*-->"

PART_LEVEL = 2
DEEPEST_LEVEL = 6
LONGEST_POSSIBLE_SPAN = 299

PLAIN_FIRST_HEADING = r"(?m)\s*?^#{1,6} ([^\n#*_`\[<\\&]+)$"
OPENING_MAIN_HEADING = r"\n*+# .*"
POSSIBLE_MAIN_HEADING = r"(?m)(^|-->) {0,3}(#[ \t]|=)"
TARGET_IN_ANGLE_BRACKETS = r"<((?:\\<|[^<>\n])*)>"
BARE_TARGET = r"((?:[^\s()]+|\([^\s()]*\))+)"
LINK_TARGET = rf"\][(:]\s*(?:{TARGET_IN_ANGLE_BRACKETS}|{BARE_TARGET})"
SHELL_FENCES = ("", "sh", "bash", "zsh", "shell", "console")
ESCAPING_BACKSLASH = r"\\(?=\W|_)"


class Section(NamedTuple):
    name: str
    level: int  # 0 for the text before the first heading
    line: int  # of its heading
    body_line: int  # the line after its heading
    end: int  # the line after its last
    body: str


class Outline(NamedTuple):
    sections: list[Section]  # one for every heading, each with its subsections
    parts: list[Section]  # the whole text, in pieces that do not overlap

    def named(self, wanted: str, *, inside_title: bool = False) -> list[Section]:
        """Find the sections whose name is `wanted`, or else starts with it, or else holds it.

        Subsections are tried before the title, so the title "Contract testing" cannot hide "Contract (v2)".
        With `inside_title`, the title does not count at all.
        """
        wanted = _comparable(wanted.lstrip("#"))
        inner = self._inner_sections()
        with_title = [] if inside_title else self.sections
        attempts: list[tuple[list[Section], Callable[[str, str], bool]]] = [
            (inner, str.__eq__),
            (with_title, str.__eq__),
            (inner, str.startswith),
            (inner, str.__contains__),
            (with_title, str.__contains__),
        ]
        for sections, fits in attempts:
            found = [section for section in sections if fits(_comparable(section.name), wanted)]
            if found:
                return found
        return []

    def with_word(self, word: str) -> list[Section]:
        """Find the sections whose name starts with this word or its plural, or else holds it.

        "Contractors" does not hold the word "contract".
        """
        whole_word = re.compile(rf"\b{word}s?(?![a-z])")
        inner = self._inner_sections()
        for fits in (whole_word.match, whole_word.search):
            found = [section for section in inner if fits(_comparable(section.name))]
            if found:
                return _outermost(found)
        return []

    def _inner_sections(self) -> list[Section]:
        """Leave out what stands for the whole document: the opening text, and a lone top-level heading."""
        top_level = [section for section in self.sections if section.level == 1]
        first_level = 2 if len(top_level) == 1 else 1
        return [section for section in self.sections if section.level >= first_level]


class Span(NamedTuple):
    """The text of a code span, or the target of a link."""

    line: int
    text: str
    is_link: bool
    inside_link: str = ""  # for code in a link's text, the target of that link


class FencedBlock(NamedTuple):
    info: str  # what follows the opening fence
    text: str
    line: int  # the first inside the fences


def parse(body: str) -> "Parsed":
    from memobank.documents import commonmark  # slow to import, and a warm call parses nothing

    return commonmark.parse(body)


def outline(body: str, first_line: int, title: str) -> Outline:
    """Cut a body at its headings. The text before the first one is named `title`."""
    from memobank.documents.commonmark import Heading

    parsed = parse(body)
    headings = [Heading(start=0, text_start=0, level=0, name=title), *parsed.headings()]

    def section_at(position: int, ended_by_level: int) -> Section:
        heading = headings[position]
        end = len(parsed.lines)
        for later in range(position + 1, len(headings)):
            if headings[later].level <= ended_by_level:
                end = headings[later].start
                break
        return Section(
            name=heading.name or title,
            level=heading.level,
            line=first_line + heading.start,
            body_line=first_line + heading.text_start,
            end=first_line + end,
            body=parsed.text_of(range(heading.text_start, end)).strip("\n").rstrip(),
        )

    # The first heading is usually the title, so the others decide at which level the parts are cut.
    levels = [heading.level for heading in headings[2:]]
    part_level = max(PART_LEVEL, min(levels, default=0))

    opening_text = section_at(0, DEEPEST_LEVEL)
    sections = [opening_text] if opening_text.body else []
    parts = [opening_text]
    for position, heading in enumerate(headings[1:], 1):
        section = section_at(position, heading.level)
        sections.append(section)
        if section.line >= parts[-1].end:
            parts.append(section_at(position, max(heading.level, part_level)))
    return Outline(sections, [part for part in parts if part.body])


def first_heading(body: str) -> str:
    plain = re.match(PLAIN_FIRST_HEADING, body)  # the usual case needs no parser
    if plain:
        return plain[1].strip()
    for heading in parse(body).headings():
        return heading.name
    return ""


def main_heading(body: str) -> str:
    """Give the first heading of the first level. Few bodies need to be parsed whole for that."""
    opening = re.match(OPENING_MAIN_HEADING, body)
    if opening and "<!--" not in opening[0]:
        return first_heading(opening[0])
    if re.search(POSSIBLE_MAIN_HEADING, body):
        return next((heading.name for heading in parse(body).headings() if heading.level == 1), "")
    return ""


def without_comments(body: str) -> str:
    """Take the HTML comments out, so that no line moves. A body that has none is not parsed."""
    return "\n".join(parse(body).lines) if "<!--" in body else body


def prose(body: str) -> str:
    """Give the text without its comments, and with one blank line in the place of each fenced block."""
    if not any(mark in body for mark in ("<!--", "```", "~~~")):
        return body

    parsed = parse(body)
    pieces = []
    start = 0
    for block in parsed.leaves:
        if block.kind == "fence":
            pieces += [parsed.text_of(range(start, block.start)), ""]
            start = block.end
    return "\n".join([*pieces, parsed.text_of(range(start, len(parsed.lines)))])


def first_paragraph(body: str) -> str:
    """Give the first block that is not a heading."""
    parsed = parse(body)
    for block in parsed.blocks:
        if block.kind != "heading":
            return parsed.text_of(range(block.start, block.end)).strip()
    return ""


def fenced_blocks(body: str, first_line: int) -> Iterator[FencedBlock]:
    for block in parse(body).leaves:
        if block.kind == "fence":
            yield FencedBlock(block.info, block.text, first_line + block.start + 1)


def spans(body: str, first_line: int) -> Iterator[Span]:
    """Yield the code spans and link targets, except in code blocks and on lines with the ignore marker."""
    ignored_lines = _ignored_lines(body)
    for number, text, is_link, inside_link in parse(body).code_and_links():
        if number not in ignored_lines:
            yield Span(first_line + number, text, is_link, inside_link)


def prose_lines(body: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Yield the lines of paragraphs and headings with their numbers, except those with the ignore marker."""
    ignored_lines = _ignored_lines(body)
    for block in parse(body).with_inline_text():
        for number, line in enumerate(block.text.split("\n"), block.start):
            if number not in ignored_lines:
                yield first_line + number, line


def shell_lines(body: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Yield the lines of fenced shell blocks with their numbers, except those with the ignore marker."""
    for block in fenced_blocks(body, first_line):
        if block.info.strip().partition(" ")[0].lower() not in SHELL_FENCES:
            continue
        for number, line in enumerate(block.text.split("\n"), block.line):
            if not re.search(IGNORE_MARKER_AS_TYPED, line):
                yield number, line


def possible_spans(body: str) -> list[Span]:
    """Guess at `spans` without a parser: all that fit on one line, and some more. No line is numbered."""
    found = []
    for between_backticks in body.split("`")[1:-1]:
        text = between_backticks.strip()
        if text and len(text) <= LONGEST_POSSIBLE_SPAN and "\n" not in text:
            found.append(Span(0, text, False))

    if "](" in body or "]:" in body:
        for in_brackets, bare in re.findall(LINK_TARGET, body):
            target = re.sub(ESCAPING_BACKSLASH, "", in_brackets or bare)
            found.append(Span(0, target, True))
    return found


def _ignored_lines(body: str) -> set[int]:
    """Find the lines with the ignore marker, counting from 0."""
    if "memobank:" not in body:
        return set()
    lines = enumerate(body.split("\n"))
    return {number for number, line in lines if re.search(IGNORE_MARKER_AS_TYPED, line)}


def _outermost(sections: list[Section]) -> list[Section]:
    """Leave out each section that lies inside an earlier one."""
    outermost: list[Section] = []
    for section in sections:
        if not outermost or section.line >= outermost[-1].end:
            outermost.append(section)
    return outermost


def _comparable(name: str) -> str:
    return " ".join(name.casefold().split())
