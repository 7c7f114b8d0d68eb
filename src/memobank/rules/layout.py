"""A body's top-level blocks as its writer meant them, where a Markdown parser reads them differently."""

from collections.abc import Iterator

from memobank.corpus.commonmark import CODE, Block
from memobank.rules import wording

LISTS = ("bullet_list", "ordered_list")
PROSE = ("paragraph", "blockquote", "html_block", "definition")
TABLE_HEADER_LINES = 2


def blocks_as_meant(parsed_blocks: list[Block], lines: list[str]) -> list[Block]:
    blocks: list[Block] = []
    for parsed in parsed_blocks:
        for block in _with_lead_ins_apart(parsed, lines):
            if blocks and _belongs_to_last_item(block, blocks[-1], lines):
                blocks[-1] = _with_nested(blocks[-1], block)
            elif blocks and _follows_definition(block, blocks[-1]):
                blocks[-1] = blocks[-1]._replace(end=block.end)
            else:
                blocks.append(block)
    return blocks


def code_in(block: Block) -> list[Block]:
    if block.kind in CODE:
        return [block]
    found = []
    for child in block.children:
        found += code_in(child)
    return found


def _with_lead_ins_apart(block: Block, lines: list[str]) -> Iterator[Block]:
    """With no blank line above it, a line such as "Don't:" is parsed as part of the item or table above."""
    if block.kind in LISTS:
        yield from _cut_list(block, lines)
        return

    last = block.end - 1
    has_rows = block.kind == "table" and last > block.start + TABLE_HEADER_LINES
    if has_rows and "|" not in lines[last]:
        yield block._replace(end=last)
        yield _paragraph_at(last)
    else:
        yield block


def _cut_list(block: Block, lines: list[str]) -> Iterator[Block]:
    items: list[Block] = []
    for item in block.children:
        last = _last_line(item, lines)
        if not _is_stray_lead_in(last, item, lines):
            items.append(item)
            continue
        items.append(_ended_at(item, last))
        yield block._replace(start=items[0].start, end=last, children=items)
        yield _paragraph_at(last)
        items = []
    if items:
        yield block._replace(start=items[0].start, children=items)


def _is_stray_lead_in(line: int, item: Block, lines: list[str]) -> bool:
    text = lines[line]
    if line == item.start or _indent(text) > _indent(lines[item.start]):
        return False
    return not text.lstrip()[:1].islower() and wording.introduces(text.strip())


def _ended_at(block: Block, end: int) -> Block:
    children = [_ended_at(child, end) for child in block.children if child.start < end]
    return block._replace(end=min(block.end, end), children=children)


def _belongs_to_last_item(block: Block, above: Block, lines: list[str]) -> bool:
    """Bullets below "1. Never:" are often not indented enough to be nested in it."""
    if block.kind not in LISTS or above.kind not in LISTS:
        return False
    return wording.ends_in_colon(lines[_last_line(above, lines)])


def _follows_definition(block: Block, above: Block) -> bool:
    """Lines such as `[guide]: docs/guide.md` read as one paragraph."""
    is_right_below = above.kind == "definition" and above.end == block.start
    return is_right_below and block.kind in ("definition", "paragraph")


def _with_nested(outer: Block, inner: Block) -> Block:
    *earlier, item = outer.children
    item = item._replace(end=inner.end, children=[*item.children, inner])
    return outer._replace(end=inner.end, children=[*earlier, item])


def _last_line(block: Block, lines: list[str]) -> int:
    line = block.end - 1
    while line > block.start and not lines[line].strip():
        line -= 1
    return line


def _paragraph_at(line: int) -> Block:
    return Block("paragraph", line, line + 1, children=[])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
