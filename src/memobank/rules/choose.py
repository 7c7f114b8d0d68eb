"""Choosing rules for a budget."""

from collections.abc import Iterable
from typing import NamedTuple

from memobank.model.rule import Rule
from memobank.support.text import count_tokens


class Choice(NamedTuple):
    chosen: list[Rule]
    omitted: list[Rule]
    tokens: int  # of the chosen ones


def choose(candidates: Iterable[Rule], budget: int) -> Choice:
    """Take each rule, best first, that still fits whole. One that does not fit leaves room for the next."""
    chosen = []
    omitted = []
    used = 0
    seen = set()
    chosen_lines: set[tuple[str, int]] = set()
    for rule in candidates:
        start = (rule.document.path, rule.line)
        if start in seen or start in chosen_lines:
            continue
        seen.add(start)

        tokens = count_tokens(rule.text)
        if used + tokens > budget:
            omitted.append(rule)
            continue
        chosen.append(rule)
        used += tokens
        chosen_lines.update((rule.document.path, line) for line in range(rule.line, rule.end))
    return Choice(chosen, omitted, used)
