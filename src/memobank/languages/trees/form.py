"""The normal form of a tree: its shape and its tokens, without the layout.

Also the small steps towards it that several languages share.
"""

import re
from collections.abc import Hashable, Iterator, Sequence

from memobank.base.text import short_name
from memobank.base.tuples import NamedTuple
from memobank.languages.trees.nodes import NOT_WRITTEN, Node, Tree

CLOSING_BRACKETS = (")", "]", "}", ">")
OPENING_BRACKETS = ("(", "[", "{", "<")

# Tools that read comments in any language, and the usual form of a switch, as in `tool:disable`.
COMMON_DIRECTIVE = (
    r"nosonar|nosemgrep|noinspection|codeql|lgtm ?\[|^\W*language=|@formatter"
    r"|\w:(disable|enable|ignore|todo|off|on)\b"
)

# No quote, escape or interpolation is inside, so the kind of quotes cannot matter.
PLAIN_STRING = r"""(['"])([^'"\\#]*)\1"""


class Form(NamedTuple):
    """The normal form of some code, good only for comparing. Folds are compared only if the rest is equal."""

    digest: str = ""  # of all but the folded blocks
    folds: tuple[Hashable, ...] = ()

    def followed_by(self, other: "Form") -> "Form":
        return Form(short_name(self.digest + other.digest), self.folds + other.folds)


class NormalForm:
    """A tree written out as a list of pieces. Each node is a span of that list."""

    def __init__(self, tree: Tree) -> None:
        self._pieces: list[Hashable] = []  # a piece that is no string is a fold
        self._write(tree.root)

    def of(self, node: Node, without: Sequence[Node] = ()) -> Form:
        """Give the form of a node. `without` lists nodes inside it to skip, in the order of the source."""
        if node.first_piece == NOT_WRITTEN:
            # The language replaced a node above this one. The exact text is a safe answer.
            return Form(short_name(node.text))

        pieces = []
        position = node.first_piece
        for skipped in without:
            if skipped.first_piece != NOT_WRITTEN:
                pieces += self._pieces[position : skipped.first_piece]
                position = skipped.end_piece
        pieces += self._pieces[position : node.end_piece]
        return Form(short_name(repr(pieces)), tuple(each for each in pieces if not isinstance(each, str)))

    def is_empty(self, node: Node) -> bool:
        """Whether nothing stands for the node, as for a plain comment."""
        return node.first_piece == node.end_piece != NOT_WRITTEN

    def _write(self, root: Node) -> None:
        pieces = self._pieces
        pending: list[Node | Hashable] = [root]
        while pending:
            item = pending.pop()
            if not isinstance(item, Node):
                pieces.append(item)
                continue

            # A node with content comes off the stack twice: before its content, and after it.
            if item.first_piece == NOT_WRITTEN:
                item.first_piece = len(pieces)
                if item.note:
                    pieces.append(f"note:{item.note}")
                if item.written_as is not None:
                    pending.append(item)
                    pending += reversed(item.written_as)
                elif item.children or item is root:
                    pieces.append(f"({item.kind}")
                    pending += (item, ")")
                    pending += reversed(item.children)
                else:
                    pieces += (item.kind, item.text)
            item.end_piece = len(pieces)


def leave_out_brackets(node: Node) -> None:
    """Write only what stands between a node's first and last child."""
    node.children[0].leave_out()
    node.children[-1].leave_out()
    node.written_as = node.children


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


def count_every_character(tree: Tree) -> None:
    """Give up on a misread file: any edit is a change, and declarations count by text."""
    tree.root.written_as = [tree.source]


def check_nested_comments(tree: Tree) -> None:
    """Give up on the file if the compiler would end a block comment elsewhere than the grammar does."""
    for comment in tree.comments:
        if comment.text.startswith("/*") and not _is_balanced(comment.text):
            count_every_character(tree)


def _is_balanced(comment: str) -> bool:
    depth = 0
    for marker in re.finditer(r"/\*|\*/", comment):
        depth += 1 if marker[0] == "/*" else -1
        if depth == 0:
            return marker.end() == len(comment)
    return False


def keep_without_place(comment: Node) -> None:
    """Make a comment count, for a directive that does not act on the line next to it."""
    comment.written_as = [f"comment:{comment.text.rstrip()}"]


def children_of(node: Node, *kinds: str) -> list[Node]:
    """List the children of these kinds, for a grammar that gives them no field name."""
    return [child for child in node.children if child.kind in kinds]


def ignore_kind_of_quotes(tree: Tree) -> None:
    """Make `'a'` and `"a"` the same, since formatters prefer one of them."""
    for string in tree.of_kind("string"):
        plain = re.fullmatch(PLAIN_STRING, string.text)
        if plain:
            string.written_as = [f"string:{plain[2]}"]
