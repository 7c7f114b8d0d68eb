"""A check's matches in one version of a file: which are new, and which have an exception.

An exception is the comment `memobank: allow ID: reason`, or the trailer `Memobank-Allow: ID reason`.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from memobank.base.text import short_name, shortened
from memobank.enforce.kinds import WHOLE_FILE
from memobank.languages.patterns.syntaxes import Code, Hit

LONGEST_TEXT = 200
# What a formatter adds and takes away, and what a move of the file changes in a relative path.
OPTIONAL_PUNCTUATION = r"[,;](?=[)\]}]|$)|[()]|\.\.?/"

# Equal matches are told apart by the code around them, so that the report points at the new one.
IDENTITIES: tuple[Callable[["Occurrence"], Hashable], ...] = (
    attrgetter("key", "line_key", "key_above", "key_below"),
    attrgetter("key", "line_key", "key_above"),
    attrgetter("key", "line_key"),
    attrgetter("key"),
)

KEYWORD = "memobank:"
COMMENT_START = r"#|//|/\*|--|<!--|\(\*|\{-|;|%|^\s*(\*|'|\"|::|\.\.|(?i:rem)\b)"
STRING = r"""(?<=[=(,\[] )("[^"]*+"|'[^']*+')|(?<=[=(,\[])("[^"]*+"|'[^']*+')"""
ALLOWANCE = r"memobank:[ \t]*+allow[ \t]++([\w.-]++)[ \t]*+:(.*)"
COMMENT_END = r"\*/|-->|\*\)|-\}|#\}|%\}|%>|\?>|(^|\s)(#|//)(?!\d)"  # or another comment
TRAILER = r"(?im)^Memobank-Allow:[ \t]*+([\w.-]++):?[ \t]++(.*)"
LONGEST_REASON = 300


class Occurrence(NamedTuple):
    line: int
    text: str  # on one line, and perhaps cut
    key: str  # a hash of the text without its layout
    line_key: str = ""  # the same for its whole line, and for the lines above and below
    key_above: str = ""
    key_below: str = ""
    reason: str = ""  # of its exception, if it has one


class Allowance(NamedTuple):
    """A comment or a trailer that makes an exception to a check."""

    check_id: str
    reason: str
    line: int = 1
    stands_alone: bool = False  # its line holds nothing but the comment


def occurrences_of(check_id: str, hits: list[Hit], code: Code) -> tuple[Occurrence, ...]:
    if not hits:
        return ()
    allowances = {
        allowance.line: allowance for allowance in allowances_in(code.text) if allowance.check_id == check_id
    }
    if hits[0].line == WHOLE_FILE:
        reasons = [allowance.reason for allowance in allowances.values()]
        return (Occurrence(1, shortened(hits[0].text, LONGEST_TEXT), key="", reason="".join(reasons[:1])),)

    @cache
    def key_of_line(number: int) -> str:
        return _key_of(code.lines[number - 1]) if 0 < number <= len(code.lines) else ""

    lines_with_hits = set(chain.from_iterable(map(_first_and_last_line, hits)))
    found = []
    for hit in hits:
        line, text = hit
        if line in allowances and allowances[line].stands_alone and text == code.lines[line - 1].strip():
            continue  # a regular expression has matched the exception for the next line
        around = (key_of_line(line), key_of_line(line - 1), key_of_line(line + 1))
        first, last = _first_and_last_line(hit)
        reason = _reason_for(first, allowances, lines_with_hits) or _reason_for(
            last, allowances, lines_with_hits
        )
        found.append(Occurrence(line, shortened(text, LONGEST_TEXT), _key_of(text), *around, reason))
    return tuple(found)


def added(before: Sequence[Occurrence], after: Sequence[Occurrence]) -> list[Occurrence]:
    """List the occurrences that `after` has more of. An allowed one is never paired with one that is not."""
    for identity in IDENTITIES:
        before, after = _unpaired(before, after, identity), _unpaired(after, before, identity)
    return list(after)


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


def _unpaired(
    these: Sequence[Occurrence], others: Sequence[Occurrence], identity: Callable[[Occurrence], Hashable]
) -> list[Occurrence]:
    spare = Counter((identity(other), bool(other.reason)) for other in others)
    unpaired = []
    for occurrence in these:
        pair = (identity(occurrence), bool(occurrence.reason))
        if spare[pair]:
            spare[pair] -= 1
        else:
            unpaired.append(occurrence)
    return unpaired


def _first_and_last_line(hit: Hit) -> tuple[int, int]:
    """A formatter moves a comment to the end of a long call, and in a chain of calls the match ends there."""
    return hit.line, hit.line + hit.text.rstrip().count("\n")


def _reason_for(line: int, allowances: dict[int, Allowance], lines_with_hits: set[int]) -> str:
    if line in allowances:
        return allowances[line].reason
    above = allowances.get(line - 1)
    # A comment at the end of a line with a match is about that match.
    if above and (above.stands_alone or above.line not in lines_with_hits):
        return above.reason
    return ""


def _key_of(text: str) -> str:
    without_spaces = "".join(text.split()).replace("'", '"')
    return short_name(re.sub(OPTIONAL_PUNCTUATION, "", without_spaces))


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
