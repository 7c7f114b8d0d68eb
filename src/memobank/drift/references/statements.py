"""What a page says around a citation: its paragraph or row, what leads to that, and the headings above."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memobank.base.cache import Cache
from memobank.base.tuples import NamedTuple
from memobank.documents import markdown
from memobank.documents.catalog import DocumentText
from memobank.documents.rules.wording import sentences_of

if TYPE_CHECKING:
    from memobank.documents.commonmark import Block

INTRODUCED_BLOCKS = ("bullet_list", "ordered_list", "table")
WORD_OF_A_PATH = r"[\w./@-]+"
MOST_PLACES = 20


class Statement(NamedTuple):
    sentences: Sequence[str]  # of one paragraph; a table's row is one sentence
    lead_ins: Sequence[str]  # the sentence above each list that holds it, the nearest last
    headings: Sequence[str]  # the nearest last, without the page's title
    title: str = ""

    def places(self) -> list[str]:
        """List the words that look like paths, the nearest first."""
        text = " ".join([*self.sentences, *reversed(self.lead_ins), *reversed(self.headings), self.title])
        words = [word.rstrip(".") for word in re.findall(WORD_OF_A_PATH, text) if "/" in word.lstrip("/")]
        return list(dict.fromkeys(words))[:MOST_PLACES]


class Statements:
    """The statements of one page. It is parsed only when one is asked for."""

    def __init__(self, text: DocumentText, cache: Cache) -> None:
        self.text = text
        self._cache = cache

    def __repr__(self) -> str:
        return f"Statements({self.text!r})"

    def at(self, line: int) -> Statement:
        return self._by_line.get(line - self.text.content().body_line, Statement((), (), ()))

    @cached_property
    def _by_line(self) -> dict[int, Statement]:
        return self._cache.call(_statements_by_line, self.text, about=self.text.document.path)


def _statements_by_line(text: DocumentText) -> dict[int, Statement]:
    parsed = markdown.parse(text.content().body)
    headings = {heading.start: heading for heading in parsed.headings()}
    above: dict[int, str] = {}  # by level
    statements = {}
    for block, lead_ins in _with_lead_ins(parsed.blocks, ()):
        if heading := headings.get(block.start):
            above = {level: name for level, name in above.items() if level < heading.level}
            above[heading.level] = heading.name
        if block.kind == "tr":
            sentences = [" | ".join(cell.text for cell in block.children)]
        else:
            sentences = _sentences_in(block)
        names = [name for level, name in above.items() if level > 1]
        statement = Statement(sentences, lead_ins, names, above.get(1, ""))
        statements.update(dict.fromkeys(range(block.start, block.end), statement))
    return statements


def _with_lead_ins(
    blocks: Sequence["Block"], lead_ins: tuple[str, ...]
) -> Iterator[tuple["Block", tuple[str, ...]]]:
    """Yield the rows and the innermost blocks. A paragraph leads into the list or the table below it."""
    previous = None
    for block in blocks:
        if block.kind == "tr" or not block.children:
            yield block, lead_ins
        elif block.kind in INTRODUCED_BLOCKS and previous and previous.kind == "paragraph":
            yield from _with_lead_ins(block.children, (*lead_ins, *_sentences_in(previous)[-1:]))
        else:
            yield from _with_lead_ins(block.children, lead_ins)
        previous = block


def _sentences_in(block: "Block") -> list[str]:
    return sentences_of(block.text.replace("\n", " ")) if block.kind in ("paragraph", "heading") else []
