"""TypeScript. TSX has a grammar of its own, because `<T>a` is a cast in one and an element in the other."""

import re

from memobank.languages._javascript_parentheses import normalise_type_parentheses
from memobank.languages.javascript import TOOL_DIRECTIVE, JavaScript
from memobank.languages.trees.nodes import Node, Tree

CASTS = ("as_expression", "satisfies_expression")


class TypeScript(JavaScript):
    name = "typescript"
    endings: tuple[str, ...] = ("ts", "mts", "cts")
    grammar = "typescript"

    def is_directive(self, comment: str) -> bool:
        """TypeScript takes no types from JSDoc."""
        return re.search(TOOL_DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        for awaited in tree.of_kind("await_expression"):
            _move_casts_outside(awaited)
        super().normalise(tree)
        normalise_type_parentheses(tree)

        # The members of a type may be separated by commas as well as by semicolons.
        for comma in tree.of_kind(","):
            if comma.parent_kind in ("interface_body", "object_type"):
                comma.leave_out()

        # A formatter puts `|` before the first type of a long union.
        for union in tree.of_kind("union_type"):
            if union.children[0].kind == "|":
                union.written_as = union.children[1:]


class Tsx(TypeScript):
    name = "tsx"
    endings = ("tsx",)
    grammar = "tsx"


def _move_casts_outside(outer: Node) -> None:
    """The grammar reads `await a as B` as `await (a as B)`. Make it `(await a) as B`, as the language does.

    The two nodes swap roles, so that the outer one keeps its place in its parent.
    """
    while outer.children[-1].kind in CASTS:
        *keyword, inner = outer.children
        operand, *cast = inner.children
        outer.kind, inner.kind = inner.kind, outer.kind
        inner.start, inner.end = outer.start, operand.end
        _adopt(inner, [*keyword, operand])
        _adopt(outer, [inner, *cast])
        outer = inner


def _adopt(parent: Node, children: list[Node]) -> None:
    parent.children = children
    for child in children:
        child.parent = parent


LANGUAGES = [TypeScript(), Tsx()]
