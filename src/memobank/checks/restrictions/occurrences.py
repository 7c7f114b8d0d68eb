"""The matches of a check in one version of a file, and which of them a change has added."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from memobank.checks.restrictions.excuses import Allowance, allowances_in
from memobank.checks.restrictions.kinds import WHOLE_FILE
from memobank.languages.patterns.code import Code, Hit
from memobank.support.text import short_name, shortened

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


class Occurrence(NamedTuple):
    line: int
    text: str  # on one line, and perhaps cut
    key: str  # stands for the text without its layout
    line_key: str = ""
    key_above: str = ""
    key_below: str = ""
    reason: str = ""  # of its exception, if it has one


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
