"""The gaps between tokens, for languages in which a line end or a space can change the meaning.

Their grammars guess at such places, and sometimes guess wrong. So we do not ask the tree:
every gap counts, unless a rule of the language says that it cannot matter.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from memobank.base.tuples import NamedTuple
from memobank.languages.trees.form import trailing_commas
from memobank.languages.trees.nodes import Node, Tree

NOTHING = ""
SPACE = " "
LINE_END = "\n"
OPENERS = ("(", "[", "{", ",")
CLOSERS = (")", "]", "}")
# These mean the same with a space on both sides as with none, if plain operands surround them.
SYMMETRIC_OPERATORS = frozenset("= == => -> + - * += -= *= && || <= >=".split())
END_OF_OPERAND = r"""[A-Za-z0-9)\]"]"""
START_OF_OPERAND = r"""[A-Za-z0-9(\["]"""


class Gap(NamedTuple):
    """What lies between two tokens."""

    before: Node
    after: Node
    text: str  # as in the source
    # NOTHING, SPACE or LINE_END. It is longer if the grammar hides text here, such as a semicolon.
    shape: str

    @property
    def has_blank_line(self) -> bool:
        return re.search(r"\n[ \t]*\n", self.text) is not None

    @property
    def is_at_edge_of_item(self) -> bool:
        """Whether the gap follows an opening bracket or a comma, or comes before a closing bracket."""
        return self.before.kind in OPENERS or self.after.kind in CLOSERS


def find_gaps(tree: Tree) -> Iterator[Gap]:
    """List the gaps in the order of the source. A comment counts as a space."""
    before = None
    pieces: list[str] = []
    position = 0
    for leaf in tree.leaves:
        pieces.append(tree.source[position : leaf.start])
        position = leaf.end
        if before is not None and leaf.note == ";":
            leaf.note = ""  # the shape has it, and it is no part of the next declaration
        if leaf.kind in tree.comment_kinds:
            # Compilers differ on whether a line end inside a comment ends a statement.
            pieces.append(" /**/ " if "\n" in leaf.text else SPACE)
            continue
        if before is not None:
            yield Gap(before, leaf, tree.source[before.end : leaf.start], _shape("".join(pieces)))
        before = leaf
        pieces = []

    # No gap follows the last token.
    if ";" in "".join(pieces):
        tree.root.note += ";"


def _shape(text: str) -> str:
    if text in (NOTHING, SPACE):
        return text
    if "\n" in text:
        text = text.replace("/**/", SPACE)
    return re.sub(r"[ \t\n]+", lambda run: LINE_END if "\n" in run[0] else SPACE, text)


def write_gaps(tree: Tree, gaps: Iterable[Gap], meaning: Callable[[Tree, Gap], str]) -> None:
    """Put each gap's meaning into the normal form. A gap that cannot matter means SPACE.

    It goes into the smallest node around both tokens, so a declaration does not depend on its neighbours.
    """
    marks: dict[Node, str] = {}
    for gap in gaps:
        mark = meaning(tree, gap)
        if mark == SPACE:
            continue
        if gap.before.kind == "=":
            gap.after.note += f"gap:{mark}"  # this is part of a body, and not of the signature
            continue
        node = gap.after
        while node.parent is not None and node.parent.start > gap.before.start:
            node = node.parent
        marks[node] = f"gap:{mark}"

    for parent in {node.parent for node in marks if node.parent}:
        content: list[Node | str] = [f"({parent.kind}"]
        for child in parent.children:
            if child in marks:
                content.append(marks[child])
            content.append(child)
        parent.written_as = [*content, ")"]


def is_free_space(tree: Tree, gap: Gap) -> bool:
    """Whether a space may come or go here in each of these languages."""
    if gap.is_at_edge_of_item or gap.after.kind == ",":
        return True
    # An operator that touches a brace may bind to it, as in Swift's `a ??{ b }` and Ruby's `a %{b}`.
    if gap.after.kind == "{":
        return follows_operand(gap) or gap.before.kind in ("=", "=>", "->")
    if gap.before.kind in ("if", "for", "while", "catch", "switch") and gap.after.kind == "(":
        return True
    return _is_tight_operator(tree, gap.before) or _is_tight_operator(tree, gap.after)


def is_beside_colon(gap: Gap) -> bool:
    """Whether the gap is between a colon and a plain operand, as in `a: Int`."""
    if gap.before.kind == ":":
        return re.match(START_OF_OPERAND, gap.after.text) is not None
    return gap.after.kind == ":" and follows_operand(gap)


def follows_operand(gap: Gap) -> bool:
    """Whether a name, a literal or a closing bracket comes before the gap."""
    return gap.before.kind == "}" or re.match(END_OF_OPERAND, gap.before.text[-1]) is not None


def _is_tight_operator(tree: Tree, token: Node) -> bool:
    """Whether the token is an operator that touches both its operands, as in `a+b`."""
    if token.text not in SYMMETRIC_OPERATORS:
        return False
    left = re.match(END_OF_OPERAND, tree.source[token.start - 1])
    right = re.match(START_OF_OPERAND, tree.source[token.end])
    return bool(left and right)


def leave_out_trailing_commas(tree: Tree, lists: Collection[str]) -> None:
    for comma in trailing_commas(tree):
        if comma.parent_kind in lists:
            comma.leave_out()
