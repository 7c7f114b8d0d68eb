"""TypeScript. TSX has a grammar of its own, because `<T>a` is a cast in one and an element in the other."""

import re

from memobank.languages.javascript import TOOL_DIRECTIVE, JavaScript
from memobank.languages.trees.nodes import Tree


class TypeScript(JavaScript):
    name = "typescript"
    endings: tuple[str, ...] = ("ts", "mts", "cts")
    grammar = "typescript"

    def is_directive(self, comment: str) -> bool:
        """TypeScript takes no types from JSDoc."""
        return re.search(TOOL_DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        super().normalise(tree)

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


LANGUAGES = [TypeScript(), Tsx()]
