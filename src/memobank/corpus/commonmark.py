"""Our use of markdown-it, a CommonMark parser. Lines are counted from 0 here.

Blocks and the text inside them are parsed apart, since most callers need only the blocks.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.token import Token

INLINE_MARKUP = re.compile(r"[*_`\[<\\&]")

# On some text, the parser's time grows with the square of a paragraph's length.
# A paragraph that is longer than this is parsed in pieces.
LONGEST_PIECE = 10_000

# A quote may go on in "lazy" lines that have no `>`. The parser looks for them to the end of the text,
# anew for each quote. We end its search after this many.
MAX_LAZY_LINES = 20
ENDED_BY_A_QUOTE = ["paragraph", "reference", "blockquote", "list"]

LinkDefinitions = dict[str, Any]  # the parser collects these from the blocks, and uses them in the text


class Heading(NamedTuple):
    start: int
    text_start: int  # the line after the heading
    level: int
    name: str


class CodeOrLink(NamedTuple):
    line: int
    text: str  # the code, or the link's target
    is_link: bool


def blocks(body: str) -> list[Token]:
    return _block_parser().parse(body)


def headings(body: str) -> Iterator[Heading]:
    """Yield the headings that are not inside a list or a quote."""
    tokens = blocks(body)
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            start, text_start = token.map
            level = int(token.tag.removeprefix("h"))
            yield Heading(start, text_start, level, _plain_text(tokens[position + 1].content))


def code_and_links(body: str) -> Iterator[CodeOrLink]:
    definitions: LinkDefinitions = {}
    for block in _block_parser().parse(body, definitions):
        if block.type != "inline" or not block.map:
            continue
        line = block.map[0]
        for piece in _pieces(block.content):
            if _may_have_code_or_link(piece, definitions):
                yield from _code_and_links_in(piece, line, definitions)
            line += piece.count("\n")


def _pieces(text: str) -> Iterator[str]:
    """Cut a very long text: after a line if possible, or else after a word."""
    start = 0
    while len(text) - start > LONGEST_PIECE:
        limit = start + LONGEST_PIECE
        last_gap = text.rfind("\n", start, limit)
        if last_gap < 0:
            last_gap = text.rfind(" ", start, limit)
        end = last_gap + 1 if last_gap >= 0 else limit
        yield text[start:end]
        start = end
    yield text[start:]


def _may_have_code_or_link(text: str, definitions: LinkDefinitions) -> bool:
    if "`" in text or "](" in text:
        return True
    return bool(definitions) and "]" in text


def _code_and_links_in(text: str, first_line: int, definitions: LinkDefinitions) -> Iterator[CodeOrLink]:
    lines = text.split("\n")
    breaks_seen = 0
    for token in _inline_tokens(text, definitions):
        breaks_seen += token.content.count("\n")
        if token.type in ("softbreak", "hardbreak"):
            breaks_seen += 1

        is_code = token.type == "code_inline"
        found = token.content if is_code else _target_of(token)
        if found:
            line = first_line + _line_holding(found, lines, breaks_seen)
            yield CodeOrLink(line, found, is_link=not is_code)


def _target_of(token: Token) -> str:
    """Give the target of a link or an image. Other tokens have none."""
    target = token.attrs.get("href") or token.attrs.get("src")
    return str(target or "")


def _line_holding(text: str, lines: list[str], earliest: int) -> int:
    """Find a token's line. It can lie past the breaks seen, since a code span that wraps hides its break."""
    for number in range(earliest, len(lines)):
        if text in lines[number]:
            return number
    return min(earliest, len(lines) - 1)


def _plain_text(text: str) -> str:
    """Take the markup out of a heading."""
    if len(text) <= LONGEST_PIECE and INLINE_MARKUP.search(text):
        tokens = _inline_tokens(text, {})
        text = "".join(token.content for token in tokens if token.type != "html_inline")
    return " ".join(text.split())


def _inline_tokens(text: str, definitions: LinkDefinitions) -> list[Token]:
    (paragraph,) = _inline_parser().parseInline(text, definitions)
    return paragraph.children or []


def _quote_rule(state: StateBlock, start: int, end: int, only_asking: bool) -> bool:
    """Call the parser's own rule for quotes, with a limit on the lazy lines that it sees."""
    starts_here = blockquote(state, start, end, True)
    if only_asking or not starts_here:
        return starts_here

    lazy_lines = 0
    line = start + 1
    while line < end and lazy_lines < MAX_LAZY_LINES and not state.isEmpty(line):
        if not state.src.startswith(">", state.bMarks[line] + state.tShift[line]):
            lazy_lines += 1
        line += 1
    return blockquote(state, start, line, False)


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:  # noqa: N802  # the library's name
        """Keep a link's target as it was written."""
        return url


@cache
def _block_parser() -> MarkdownIt:
    parser = _Parser("commonmark").enable("table").disable(["inline", "text_join"])
    parser.block.ruler.at("blockquote", _quote_rule, {"alt": ENDED_BY_A_QUOTE})
    return parser


@cache
def _inline_parser() -> MarkdownIt:
    return _Parser("commonmark")
