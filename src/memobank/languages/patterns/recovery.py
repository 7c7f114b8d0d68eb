"""Using the words of a pattern: to skip the files that lack them, and to find what a syntax error hides.

After an error, a parser may leave whole statements as loose tokens. So in a file with an error, each line
that has a pattern's word and no match is parsed again, without the rest of the file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

from memobank.languages.patterns.syntaxes import HOLE, Code, Hit, Syntax, lines_of, parse
from memobank.languages.patterns.words import ANY_FILE, Alternatives

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MOST_ALTERNATIVES = 64
VARIABLE_OR_WORD = r"\$+[A-Z_0-9]*|([A-Za-z_][A-Za-z_0-9]*)"
RELATIONS = ("has", "inside", "precedes", "follows")

MOST_LINES_TRIED = 200
LONGEST_STATEMENT = 30  # lines
LONGEST_LINE = 2000
# Words that cannot start a file. Without them, the rest of the line may parse.
LEADING_CLOSERS = r"^[\s})\]]*+(else\b|el(?=if\b))?"
STRING_OR_LONE_QUOTE = r"""\"{3}|'{3}|\\.|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(["'])"""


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


def hits_near_errors(
    code: Code, syntax: Syntax, config: Any, words: Alternatives, known: list[Hit]
) -> list[Hit]:
    if not all(words):
        return []
    longest_words = {alternative[0] for alternative in words}
    found = nodes_near_errors(code, syntax, config, longest_words, skipped_lines=_lines_taken(known))
    return [Hit(line, node.text()) for line, node in found]


def nodes_near_errors(
    code: Code, syntax: Syntax, config: Any, words: set[str], skipped_lines: set[int]
) -> Iterator[tuple[int, SgNode]]:
    """Yield each match with its line, on the lines that hold one of the words."""
    with_word = {number for word in words for number, line in enumerate(code.lines, 1) if word in line}
    if with_word <= skipped_lines:
        return
    grammar = syntax.grammar_of(code.path)
    assert grammar
    if not code.has_error(grammar):
        return
    tree = code.tree(grammar)
    if syntax.has_equal_quotes:  # in these languages, a string in plain quotes ends with its line
        tree = parse(re.sub(STRING_OR_LONE_QUOTE, _without_lone_quote, code.parsed_text), grammar)

    # A word in a comment or a string is not a token of its own.
    tokens = tree.find_all(regex=f"^({'|'.join(sorted(words))})$")
    for line in sorted(set(lines_of(tokens)) - skipped_lines)[:MOST_LINES_TRIED]:
        if len(code.lines[line - 1]) <= LONGEST_LINE:
            yield from ((line, node) for node in _nodes_starting_at(line, code, syntax, grammar, config))


def _words_of_pattern(pattern: object) -> Alternatives:
    """A pattern with a `context` or a `strictness` may hold words that a match does not."""
    if not isinstance(pattern, str):
        return ANY_FILE
    words = [word for word in re.findall(VARIABLE_OR_WORD, pattern) if word]
    return (tuple(sorted(set(words), key=lambda word: (-len(word), word))),)


def _without_lone_quote(found: re.Match[str]) -> str:
    """A quote that is never closed would make a string of the code below it."""
    return " " if found[1] else found[0]


def _nodes_starting_at(line: int, code: Code, syntax: Syntax, grammar: str, config: Any) -> list[SgNode]:
    for piece in _pieces_from(line, code):
        for context in (HOLE, *syntax.contexts):
            first_line = context.partition(HOLE)[0].count("\n")
            nodes = parse(context.replace(HOLE, piece), grammar).find_all(config)
            on_first_line = [node for node in nodes if node.range().start.line == first_line]
            if on_first_line:
                return on_first_line
    return []


def _pieces_from(line: int, code: Code) -> Iterator[str]:
    """Yield the line alone. If it leaves a bracket open, also yield it with the lines that close it."""
    piece = re.sub(LEADING_CLOSERS, "", code.lines[line - 1])
    yield piece
    if _is_balanced(piece):
        return
    for following in code.lines[line : line + LONGEST_STATEMENT]:
        piece += f"\n{following[:LONGEST_LINE]}"
        if _is_balanced(piece):
            yield piece
            return


def _is_balanced(text: str) -> bool:
    return sum(map(text.count, "([{")) <= sum(map(text.count, ")]}"))


def _lines_taken(hits: list[Hit]) -> set[int]:
    lines: set[int] = set()
    for hit in hits:
        lines.update(range(hit.line, hit.line + hit.text.count("\n") + 1))
    return lines
