"""The one reading of a Markdown body, by markdown-it. Lines are counted from 0 here.

We read what an agent sees in the plain text, so we depart from CommonMark in two ways. HTML comments are
taken out first. And the text between tags, such as `<rules>` and `</rules>`, is Markdown like any other.

The text inside blocks is parsed only on request, since most callers need only the blocks.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote, html_block
from markdown_it.token import Token

from memobank.base.tuples import NamedTuple
from memobank.documents import comments

CODE = ("fence", "code_block")
WITH_INLINE_TEXT = ("paragraph", "heading", "th", "td")

BODIES_KEPT = 2
# A link, a tag, an escape, an entity, or code in double backticks.
MORE_THAN_PLAIN_CODE = re.compile(r"\][(\[]|[<\\\0]|&#|&NewLine|``")
INLINE_MARKUP = re.compile(r"[*_`\[<\\&]")

# On some text, the parser's time grows with the square of a paragraph's length.
# A paragraph that is longer than this is parsed in pieces.
LONGEST_PIECE = 10_000

# A quote may go on in "lazy" lines that have no `>`. The parser looks for them to the end of the text,
# anew for each quote. We end its search after this many.
MAX_LAZY_LINES = 20
ENDED_BY_A_QUOTE = ["paragraph", "reference", "blockquote", "list"]

TAG = r"""</?[A-Za-z][\w-]*+(?:\s++[\w:-]++=(?:"[^"<>]*+"|'[^'<>]*+'|[\w-]++))*+\s*+/?>"""
ONLY_TAGS = re.compile(rf"\s*+(?:{TAG}\s*+)++")
NOT_MARKDOWN_INSIDE = re.compile(r"<([!?]|(pre|script|style|table)\b)", re.IGNORECASE)
LAST_COMMENT_END = "last_comment_end"  # a key of ours in the parser's state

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
    inside_link: str = ""  # for code in a link's text, the target of that link


class Block(NamedTuple):
    """A paragraph, a list or the like, with the blocks inside it."""

    kind: str  # the parser's name for it, such as `paragraph`, `bullet_list`, `list_item` or `fence`
    start: int
    end: int  # the line after its last
    children: list["Block"]
    level: int = 0  # of a heading
    text: str = ""  # of a block with no children, without its markers and indentation
    fence: str = ""  # the backticks or tildes
    info: str = ""  # what follows them

    @property
    def is_open_fence(self) -> bool:
        lines_inside = self.text.removesuffix("\n").count("\n") + 1 if self.text else 0
        return self.kind == "fence" and self.end - self.start < lines_inside + 2


class Parsed(NamedTuple):
    """A body without its comments. It is shared among callers, so do not change it."""

    lines: list[str]
    comment_lines: set[int]  # they held only a comment, and are now empty
    blocks: list[Block]  # the outermost
    leaves: list[Block]  # the innermost
    definitions: LinkDefinitions

    def text_of(self, numbers: Iterable[int]) -> str:
        """Join some lines, and close the gaps that comments have left."""
        if not self.comment_lines:
            return "\n".join(self.lines[number] for number in numbers)

        kept = []
        for _, group in groupby(numbers, lambda number: not self.lines[number].strip()):
            run = list(group)
            written = [self.lines[number] for number in run if number not in self.comment_lines]
            kept += written if len(written) == len(run) else written[:1]
        return "\n".join(kept)

    def headings(self) -> Iterator[Heading]:
        """Yield the headings that are not inside a list or a quote."""
        for block in self.blocks:
            if block.kind == "heading":
                yield Heading(block.start, block.end, block.level, _plain_text(block.text))

    def with_inline_text(self) -> list[Block]:
        """List the paragraphs, the headings and the cells of tables."""
        return [block for block in self.leaves if block.kind in WITH_INLINE_TEXT]

    def code_and_links(self) -> Iterator[CodeOrLink]:
        definitions = self.definitions
        for block in self.with_inline_text():
            line = block.start
            for piece in _pieces(block.text):
                if not MORE_THAN_PLAIN_CODE.search(piece) and not (definitions and "]" in piece):
                    yield from _plain_code_in(piece, line)
                elif _may_have_code_or_link(piece, definitions):
                    yield from _code_and_links_in(piece, line, definitions)
                line += piece.count("\n")


@lru_cache(maxsize=BODIES_KEPT)
def parse(body: str) -> Parsed:
    """One document is often asked for its headings, its rules and its code spans in a row."""
    if comments.OPENING not in body or comments.CLOSING not in body:
        return _parse_as_written(body)

    # Only the parser knows what is code. For that, it need not read past the last comment's paragraph.
    end = body.find("\n\n", body.rindex(comments.CLOSING))
    leaves = _parse_as_written(body if end < 0 else body[:end]).leaves
    lines, comment_lines = comments.without_comments(body, _outside_code(leaves))
    return _parse_as_written("\n".join(lines))._replace(comment_lines=comment_lines)


def _outside_code(leaves: list[Block]) -> Iterator[comments.TextBlock]:
    end_of_html = None
    end_of_last = 0
    for block in leaves:
        # What is indented right below a tag is the tag's content.
        is_html = block.kind == "html_block" or (block.kind == "code_block" and block.start == end_of_html)
        if is_html:
            end_of_html = block.end
        if (is_html or block.kind not in CODE) and block.end > end_of_last:  # a row's cells share its line
            yield comments.TextBlock(block.start, block.end, is_html)
        end_of_last = block.end


def _parse_as_written(body: str) -> Parsed:
    state: dict[str, Any] = {LAST_COMMENT_END: body.rfind(comments.CLOSING)}
    tokens = _block_parser().parse(body, state)
    del state[LAST_COMMENT_END]

    parsed = Parsed(body.split("\n"), set(), [], [], definitions=state)
    open_lists = [parsed.blocks]
    for position, token in enumerate(tokens):
        if token.nesting < 0:
            open_lists.pop()
            continue
        if token.type == "inline":
            continue
        block = _block_at(position, tokens)
        open_lists[-1].append(block)
        if token.nesting > 0:
            open_lists.append(block.children)
        if token.nesting == 0 or block.kind in WITH_INLINE_TEXT:
            parsed.leaves.append(block)
    return parsed


def _block_at(position: int, tokens: list[Token]) -> Block:
    token = tokens[position]
    kind = token.type.removesuffix("_open")
    inner = tokens[position + 1] if kind in WITH_INLINE_TEXT else token
    start, end = token.map or inner.map or (0, 0)
    if kind == "fence":
        return Block(kind, start, end, [], text=token.content, fence=token.markup, info=token.info)
    level = int(token.tag.removeprefix("h")) if kind == "heading" else 0
    return Block(kind, start, end, [], level, inner.content)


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


def _plain_code_in(text: str, first_line: int) -> Iterator[CodeOrLink]:
    """Find the code spans of a text in which nothing else could hide one, as the parser would."""
    pieces = text.split("`")
    lines = text.split("\n")
    breaks_seen = 0
    for before, code in zip(pieces[:-2:2], pieces[1:-1:2], strict=True):
        breaks_seen += before.count("\n")
        code = code.replace("\n", " ")
        if code.startswith(" ") and code.endswith(" ") and code.strip(" "):
            code = code[1:-1]
        yield CodeOrLink(first_line + _line_holding(code, lines, breaks_seen), code, is_link=False)


def _code_and_links_in(text: str, first_line: int, definitions: LinkDefinitions) -> Iterator[CodeOrLink]:
    lines = text.split("\n")
    breaks_seen = 0
    open_link = ""
    for token in _inline_tokens(text, definitions):
        breaks_seen += token.content.count("\n")
        if token.type in ("softbreak", "hardbreak"):
            breaks_seen += 1

        is_code = token.type == "code_inline"
        found = token.content if is_code else _target_of(token)
        if found:
            line = first_line + _line_holding(found, lines, breaks_seen)
            yield CodeOrLink(line, found, not is_code, open_link if is_code else "")
        if token.type in ("link_open", "link_close"):
            open_link = found


def _target_of(token: Token) -> str:
    """Give the target of a link or an image. Other tokens have none."""
    target = token.attrs.get("href") or token.attrs.get("src")
    return str(target or "")


def _line_holding(text: str, lines: list[str], earliest: int) -> int:
    """Find a token's line. `earliest` may be too low: the parser drops a line break inside a code span."""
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


def _tag_rule(state: StateBlock, start: int, end: int, only_asking: bool) -> bool:
    """Take a line of tags as a block. The parser's own rule would take all up to the next blank line."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<", first):
        return False
    if state.src.startswith(comments.OPENING, first) and first > state.env[LAST_COMMENT_END]:
        return False  # it is never closed
    if NOT_MARKDOWN_INSIDE.match(state.src, first):
        return html_block(state, start, end, only_asking)
    if state.is_code_block(start) or not ONLY_TAGS.fullmatch(state.src, first, state.eMarks[start]):
        return False
    if only_asking:  # whether the line ends a paragraph; a wrapped sentence may have `<Button>` on a line
        return state.src.startswith("</", first)

    state.line = start + 1
    state.push("html_block", "", 0).map = [start, state.line]
    return True


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:  # noqa: N802  # the library's name
        """Keep a link's target as it was written."""
        return url


@cache
def _block_parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"inline_definitions": True})
    parser.enable("table").disable(["inline", "text_join"])
    parser.block.ruler.at("blockquote", _quote_rule, {"alt": ENDED_BY_A_QUOTE})
    parser.block.ruler.at("html_block", _tag_rule, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


@cache
def _inline_parser() -> MarkdownIt:
    return _Parser("commonmark")
