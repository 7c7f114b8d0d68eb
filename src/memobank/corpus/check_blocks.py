"""Finding the `yaml check` blocks of a Markdown body. What they say is read in `checks/restrictions/`."""

import re
from typing import TYPE_CHECKING

from memobank.model.document import CheckBlock
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.corpus import commonmark
else:
    commonmark = LazyModule("memobank.corpus.commonmark")

CHECK_INFO = r"(?i)ya?ml[ \t]+check"
# Also what was surely meant as a check, so that a slip is reported and not passed over.
MEANT_AS_CHECK = r"(?i)(```|~~~)[ \t]*+(ya?ml[ \t_:-]*+)?checks?[ \t]*+(\n|$)"
ID_LINE = r"""(?m)^[ \t{]*+id[ \t]*+:[ \t]*+["']?([\w.-]++)"""

WRONG_INFO = "this block is not read as a check; open it with ```yaml check"
WRONG_PLACE = "Markdown reads this as plain text, not as a fenced block; indent it like the text of its rule"
NOT_CLOSED = "the block does not end; close it with ```, and indent all its lines alike"


def check_blocks(body: str, first_line: int) -> tuple[CheckBlock, ...]:
    """List the blocks in their order. One inside a comment or a longer fence is only an example."""
    if not re.search(MEANT_AS_CHECK, body):
        return ()  # most documents need no parser

    lines = body.split("\n")
    blocks = []
    for leaf in commonmark.leaves(body):
        source = "\n".join(lines[leaf.start : leaf.end]).rstrip()
        if leaf.kind == "fence":
            if re.search(MEANT_AS_CHECK, lines[leaf.start]):
                fault = _fault_of_fence(leaf, source)
                blocks.append(
                    CheckBlock(first_line + leaf.start, _id_in(leaf.text), leaf.text, source, fault)
                )
        elif leaf.kind != "html_block":
            blocks += _misplaced(lines[leaf.start : leaf.end], first_line + leaf.start)
    return tuple(blocks)


def _fault_of_fence(fence: "commonmark.Leaf", source: str) -> str:
    if not re.fullmatch(CHECK_INFO, fence.info.strip()):
        return WRONG_INFO
    if fence.end - fence.start < 2 or not source.endswith(("```", "~~~")):
        return NOT_CLOSED
    return ""


def _misplaced(lines: list[str], first_line: int) -> list[CheckBlock]:
    """A fence that is indented too far is part of a paragraph, or of an indented code block."""
    blocks = []
    for offset, line in enumerate(lines):
        if re.match(MEANT_AS_CHECK, line.lstrip()):
            id = _id_in("\n".join(lines[offset:]))
            blocks.append(CheckBlock(first_line + offset, id, text="", source="", fault=WRONG_PLACE))
            break
    return blocks


def _id_in(text: str) -> str:
    found = re.search(ID_LINE, text)
    return found[1] if found else ""
