"""Finding the `yaml check` blocks of a Markdown body. The `enforce` package reads what they say."""

import re

from memobank.documents import markdown
from memobank.documents.document import CheckBlock

CHECK_INFO = r"(?i)ya?ml\s++check(\s.*)?"
# Also what was surely meant as a check, so that a slip is reported and not passed over.
MEANT_AS_CHECK = r"(?i)(```|~~~)[^\S\n]*+(ya?ml([^\S\n]|[_:{-])*+checks?(?![\w./=`-])|checks?[^\S\n]*+(\n|$))"
AT_END_OF_LINE = r"(?i)(```|~~~)\s*+ya?ml\s++check\s*+$"
ID_LINE = r"""(?m)^[ \t{]*+id[ \t]*+:[ \t]*+["']?([\w.-]++)"""

WRONG_INFO = "this block is not read as a check; open it with ```yaml check"
WRONG_PLACE = (
    "Markdown reads this as plain text; give the fence a line of its own, indented like the rule's text"
)
INSIDE_BLOCK = "Markdown reads this as part of a code block above it; close that block"
NOT_CLOSED = "the block does not end; close it with ```, and indent all its lines alike"


def check_blocks(body: str, first_line: int) -> tuple[CheckBlock, ...]:
    """List the blocks in their order. One inside a comment or a longer fence is only an example."""
    has_fence = "```" in body or "~~~" in body
    if not has_fence or not re.search(MEANT_AS_CHECK, body):
        return ()  # most documents need no parser

    parsed = markdown.parse(body)
    blocks = []
    for leaf in parsed.leaves:
        own_lines = parsed.lines[leaf.start : leaf.end]
        line = first_line + leaf.start
        if leaf.kind == "fence" and re.search(MEANT_AS_CHECK, own_lines[0]):
            source = "\n".join(own_lines).rstrip()
            fault = _fault_of_fence(leaf.info, leaf.is_open_fence)
            blocks.append(CheckBlock(line, id_in(leaf.text), leaf.text, source, fault))
        elif leaf.kind == "fence":
            # A check cannot be an example inside a block with the same fence. That block was left open.
            inner = [text if text.lstrip(" \t>").startswith(leaf.fence) else "" for text in own_lines]
            blocks += _misplaced(inner, line, INSIDE_BLOCK)
        elif leaf.kind != "html_block":
            blocks += _misplaced(own_lines, line, WRONG_PLACE)
    return tuple(blocks)


def may_hold_check(data: bytes) -> bool:
    """Guess from the raw bytes, for a document that cannot be parsed."""
    return re.search(MEANT_AS_CHECK, data.replace(b"\0", b"").decode(errors="replace")) is not None


def _fault_of_fence(info: str, is_open: bool) -> str:
    if not re.fullmatch(CHECK_INFO, info.strip()):
        return WRONG_INFO
    return NOT_CLOSED if is_open else ""


def _misplaced(lines: list[str], first_line: int, fault: str) -> list[CheckBlock]:
    """Find a `yaml check` fence that Markdown does not see as one, as when it is indented too far."""
    blocks = []
    for offset, line in enumerate(lines):
        if re.search(AT_END_OF_LINE, line):
            id = id_in("\n".join(lines[offset:]))
            blocks.append(CheckBlock(first_line + offset, id, text="", source="", fault=fault))
            break
    return blocks


def id_in(text: str) -> str:
    found = re.search(ID_LINE, text)
    return found[1] if found else ""
