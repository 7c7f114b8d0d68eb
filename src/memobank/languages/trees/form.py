"""The normal form of a tree: its shape and its tokens, without the layout."""

from collections.abc import Iterator, Sequence

from memobank.languages.trees.nodes import Node, Tree
from memobank.support.text import short_name

CLOSING_BRACKETS = (")", "]", "}", ">")
OPENING_BRACKETS = ("(", "[", "{", "<")


class NormalForm:
    """A tree written out as a list of pieces, in which every node has a span."""

    def __init__(self, tree: Tree) -> None:
        self._pieces: list[str] = []
        self._starts: dict[Node, int] = {}
        self._ends: dict[Node, int] = {}
        self._write(tree.root)

    def digest(self, node: Node, without: Sequence[Node] = ()) -> str:
        """Give a digest of a node. `without` lists nodes inside it to skip, in the order of the source."""
        if node not in self._starts:
            # The language replaced a node above this one. The exact text is a safe answer.
            return short_name(node.text)

        pieces = []
        position = self._starts[node]
        for skipped in without:
            if skipped in self._starts:
                pieces += self._pieces[position : self._starts[skipped]]
                position = self._ends[skipped]
        pieces += self._pieces[position : self._ends[node]]
        return short_name(repr(pieces))

    def is_empty(self, node: Node) -> bool:
        """Whether nothing was written for the node, as for a plain comment."""
        return node in self._starts and self._starts[node] == self._ends[node]

    def _write(self, root: Node) -> None:
        pieces = self._pieces
        # Each node is on the stack twice: once to start its span, and once to end it.
        pending: list[Node | str] = [root]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                pieces.append(item)
                continue
            if item in self._starts:
                self._ends[item] = len(pieces)
                continue

            self._starts[item] = len(pieces)
            pending.append(item)
            if item.note:
                pieces.append(f"note:{item.note}")
            if item.written_as is not None:
                pending += reversed(item.written_as)
            elif item.children:
                pieces.append(f"({item.kind}")
                pending.append(")")
                pending += reversed(item.children)
            elif item is not root:
                pieces.append(f"{item.kind}:{item.text}")


def trailing_commas(tree: Tree) -> Iterator[Node]:
    """Find each comma between the last item of a list and its closing bracket."""
    for comma in tree.of_kind(","):
        after = tree.token_after(comma)
        if after is None or after.kind not in CLOSING_BRACKETS or after.parent is not comma.parent:
            continue
        # With no item before it, a comma makes a hole: `[a,,]` is longer than `[a,]`.
        before = tree.token_before(comma)
        if before is not None and before.kind not in (",", *OPENING_BRACKETS):
            yield comma
