"""A text that is searched, and the places that are found in it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memobank.languages.patterns.syntaxes import HOLE, Syntax
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    import ast_grep_py
    from ast_grep_py import SgNode
else:
    ast_grep_py = LazyModule("ast_grep_py")


class Hit(NamedTuple):
    """Some text that a search found."""

    line: int
    text: str


class Code:
    """One version of a file. It is parsed at most once, however many checks search it."""

    def __init__(self, path: str, text: str, package: str = "") -> None:
        self.path = path
        self.text = text
        self.package = package  # the folder of its outermost Python package, if that matters
        self._trees: dict[str, SgNode] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def tree(self, grammar: str) -> SgNode:
        if grammar not in self._trees:
            self._trees[grammar] = parse(self.text, grammar)
        return self._trees[grammar]


def parse(text: str, grammar: str) -> SgNode:
    return ast_grep_py.SgRoot(text, grammar).root()


def has_error(tree: SgNode) -> bool:
    return tree.find(kind="ERROR") is not None


def as_files(piece: str, syntax: Syntax, stem: str) -> list[Code]:
    """Make a file of a piece of code, in each way that parses. If none does, give all of them."""
    endings = {grammar: ending for ending, grammar in reversed(list(syntax.grammars.items()))}
    files = []
    clean = []
    for grammar, ending in endings.items():
        for context in (f"{HOLE}\n", *syntax.contexts):
            file = Code(f"{stem}.{ending}", context.replace(HOLE, piece))
            files.append(file)
            if not has_error(file.tree(grammar)):
                clean.append(file)
    return clean or files


def lines_of(nodes: Sequence[SgNode]) -> list[int]:
    """Find the first line of each node. The nodes are in the order of the text.

    To give a position, ast-grep counts the whole line up to it. On a minified file that would take quadratic
    time, so we do not ask for the nodes between two that share a line.
    """
    lines = [0] * len(nodes)
    unknown = [(0, len(nodes) - 1)] if nodes else []
    while unknown:
        first, last = unknown.pop()
        for position in (first, last):
            lines[position] = lines[position] or nodes[position].range().start.line + 1
        if lines[first] == lines[last]:
            lines[first:last] = [lines[first]] * (last - first)
        elif last - first > 1:
            middle = (first + last) // 2
            unknown += [(first, middle), (middle, last)]
    return lines
