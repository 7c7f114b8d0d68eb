"""Exceptions: the comment `memobank: allow ID: reason`, and the trailer `Memobank-Allow: ID reason`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

KEYWORD = "memobank:"
COMMENT_START = r"#|//|/\*|--|<!--|\(\*|\{-|;|%|^\s*(\*|'|\"|::|\.\.|(?i:rem)\b)"
STRING = r"""(?<=[=(,\[] )("[^"]*+"|'[^']*+')|(?<=[=(,\[])("[^"]*+"|'[^']*+')"""
ALLOWANCE = r"memobank:[ \t]*+allow[ \t]++([\w.-]++)[ \t]*+:(.*)"
COMMENT_END = r"\*/|-->|\*\)|-\}|#\}|%\}|%>|\?>|(^|\s)(#|//)(?!\d)"  # or another comment
TRAILER = r"(?im)^Memobank-Allow:[ \t]*+([\w.-]++):?[ \t]++(.*)"
LONGEST_REASON = 300


class Allowance(NamedTuple):
    """A comment or a trailer that makes an exception to a check."""

    check_id: str
    reason: str
    line: int = 1
    stands_alone: bool = False  # its line holds nothing but the comment


def allowances_in(text: str) -> list[Allowance]:
    """List the comments that allow a violation. One with no reason allows nothing."""
    if KEYWORD not in text:
        return []
    found: list[Allowance] = []
    for number, line in enumerate(text.split("\n"), 1):
        if KEYWORD in line:
            found += _allowances_on(line, number)
    return found


def allowances_in_messages(messages: str) -> list[Allowance]:
    found = []
    for check_id, reason in re.findall(TRAILER, messages):
        if _says_something(reason):
            found.append(Allowance(check_id, reason.strip()[:LONGEST_REASON]))
    return found


def _allowances_on(line: str, number: int) -> Iterator[Allowance]:
    """One line may make exceptions to several checks."""
    before, *pieces = line.split(KEYWORD)
    code = re.sub(STRING, lambda string: "x" * len(string[0]), line)[: len(before)]
    comment = re.search(COMMENT_START, code)
    if comment is None:
        return
    stands_alone = not before[: comment.start()].strip(" \t{")

    for piece in pieces:
        written = re.match(ALLOWANCE, KEYWORD + piece)
        if written:
            reason = re.split(COMMENT_END, written[2], maxsplit=1)[0].strip().rstrip("#/;, ")
            if _says_something(reason):
                yield Allowance(written[1], reason[:LONGEST_REASON], number, stands_alone)


def _says_something(reason: str) -> bool:
    return any(character.isalnum() for character in reason)
