"""The words that a file must hold to match a rule. Most files lack them, and so need no parsing."""

import re
from itertools import product
from typing import Any

# A file can match only if it holds every word of one alternative.
Alternatives = tuple[tuple[str, ...], ...]

ANY_FILE: Alternatives = ((),)
MOST_ALTERNATIVES = 64
VARIABLE_OR_WORD = r"\$+[A-Z_0-9]*|([A-Za-z_][A-Za-z_0-9]*)"
RELATIONS = ("has", "inside", "precedes", "follows")


def needed_words(rule: Any) -> Alternatives:
    """Find the words of a rule's patterns. Any other part of a rule only narrows it, so it is left out."""
    parts = [_words_of_pattern(rule.get("pattern"))]
    parts += [needed_words(inner) for inner in rule.get("all") or ()]
    parts += [needed_words(rule[relation]) for relation in RELATIONS if rule.get(relation)]
    if rule.get("any"):
        either: list[tuple[str, ...]] = []
        for inner in rule["any"]:
            either += needed_words(inner)
        parts.append(tuple(either))

    needed = ANY_FILE
    for part in parts:
        if len(needed) * len(part) <= MOST_ALTERNATIVES:
            needed = tuple(first + second for first, second in product(needed, part))
    return needed


def holds_words(text: str, alternatives: Alternatives) -> bool:
    return any(all(word in text for word in words) for words in alternatives)


def _words_of_pattern(pattern: object) -> Alternatives:
    """A pattern with a `context` or a `strictness` may hold words that a match does not."""
    if not isinstance(pattern, str):
        return ANY_FILE
    words = [word for word in re.findall(VARIABLE_OR_WORD, pattern) if word]
    return (tuple(sorted(set(words), key=lambda word: (-len(word), word))),)
