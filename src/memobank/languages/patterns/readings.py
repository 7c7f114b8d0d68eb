"""The ways to read one pattern.

ast-grep parses a pattern as a whole file. There, `fmt.Println($$$)` in Go is a cast and `strcpy($$$)` in C is
a type, so neither would ever match a call. We also read each pattern inside a function body.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from memobank.languages.patterns.code import has_error, parse
from memobank.languages.patterns.syntaxes import HOLE, Syntax

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Reading = str | dict[str, str]  # what ast-grep takes as a `pattern`

ANY_ARGUMENTS = "($$$)"
GENERATORS = ("($_ for $_ in $_)", "($_ for $_ in $_ if $_)")
SWAP_QUOTES = str.maketrans("'\"", "\"'")


def readings(pattern: str, syntax: Syntax, grammar: str) -> list[Reading]:
    """List the readings that ast-grep accepts. If there is none, give the pattern, so that it says why."""
    pattern = pattern.strip()
    spellings = [pattern]
    has_one_kind_of_quote = ("'" in pattern) != ('"' in pattern)
    if syntax.has_equal_quotes and has_one_kind_of_quote:
        spellings.append(pattern.translate(SWAP_QUOTES))

    if syntax.name == "python" and pattern.endswith(
        ANY_ARGUMENTS
    ):  # a lone generator is not an argument list
        spellings += [pattern.removesuffix(ANY_ARGUMENTS) + generator for generator in GENERATORS]

    found: list[Reading] = []
    for spelling in spellings:
        found.append(spelling)
        found += _in_contexts(spelling, syntax, grammar)
    return [reading for reading in found if _is_accepted(reading, grammar)] or [pattern]


def _in_contexts(pattern: str, syntax: Syntax, grammar: str) -> list[Reading]:
    by_kind: dict[str, Reading] = {}
    plain = pattern.replace("$", "z")  # a name in every language
    for context in syntax.contexts:
        tree = parse(context.replace(HOLE, plain), grammar)
        node = _innermost_node(tree, plain)
        if node is None or has_error(tree):
            continue
        # ast-grep selects the first node of the kind, which could be one of the context's own.
        selected = tree.find(kind=node.kind())
        if selected is not None and selected.text() == plain:
            by_kind.setdefault(
                node.kind(), {"context": context.replace(HOLE, pattern), "selector": node.kind()}
            )
    return list(by_kind.values())


def _innermost_node(tree: SgNode, text: str) -> SgNode | None:
    """Find the innermost node that is exactly this text."""
    found = None
    holders = [tree]
    while holders:
        node = holders[0]
        if node.text() == text:
            found = node
        holders = [child for child in node.children() if child.is_named() and text in child.text()]
    return found


def _is_accepted(reading: Any, grammar: str) -> bool:
    try:
        parse("", grammar).find(pattern=reading)
    except RuntimeError:
        return False
    return True
