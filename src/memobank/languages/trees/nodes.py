"""A syntax tree from ast-grep, copied into nodes of our own.

ast-grep counts the whole line up to a node whenever it is asked for the node's position, which takes
quadratic time on minified code. So we never ask: we find each token in the source, in order.
All offsets count characters.

Copying takes ten times as long as parsing. So a block may be folded: only its braces are copied.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from operator import attrgetter
from sys import intern
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import ast_grep_py

NOT_WRITTEN = -1
PLAIN_SPACE = " \t\n"
UNDECODED_BYTE = "[\udc80-\udcff]"


class Node:
    """A node of the tree. A language shapes the normal form through `written_as` and `note`."""

    __slots__ = (
        "_parsed",
        "_source",
        "children",
        "end",
        "end_piece",
        "first_piece",
        "kind",
        "note",
        "parent",
        "start",
        "written_as",
    )

    def __init__(self, parsed: ast_grep_py.SgNode, parent: Node | None, source: str) -> None:
        self._parsed = parsed
        self._source = source
        self.kind = intern(parsed.kind())
        self.parent = parent
        self.children: Sequence[Node] = ()
        self.start = 0
        self.end = 0
        # What stands for this node in the normal form. None means the node as it is.
        self.written_as: Sequence[Node | Hashable] | None = None
        # A fact that the tree does not show. It is written even if the node is left out.
        self.note = ""
        # The node's span in the normal form, once that is written.
        self.first_piece = NOT_WRITTEN
        self.end_piece = NOT_WRITTEN

    @property
    def text(self) -> str:
        return self._source[self.start : self.end]

    @property
    def is_named(self) -> bool:
        """False for punctuation and keywords."""
        return self._parsed.is_named()

    @property
    def parent_kind(self) -> str:
        return self.parent.kind if self.parent else ""

    def fields(self, name: str) -> list[Node]:
        """List the children that the grammar calls `name`."""
        wanted = set(self._parsed.field_children(name))
        if not wanted:
            return []
        return [child for child in self.children if child._parsed in wanted and child.is_named]

    def field(self, name: str) -> Node | None:
        found = self.fields(name)
        return found[0] if found else None

    def leave_out(self) -> None:
        self.written_as = ()


class Tree:
    """A parsed file. Its leaves are its tokens and its comments."""

    def __init__(self, root: Node, source: str, comment_kinds: Collection[str]) -> None:
        self.root = root
        self.source = source
        self.comment_kinds = comment_kinds
        self.leaves: list[Node] = []
        self.tokens: list[Node] = []
        self.comments: list[Node] = []
        self.by_kind: dict[str, list[Node]] = defaultdict(list)
        self.folded: dict[Node, int] = {}  # by a folded block's `{`, the length of its content

    def of_kind(self, *kinds: str) -> Iterator[Node]:
        for kind in kinds:
            yield from self.by_kind.get(kind, ())

    def has_node(self, kind: str, regex: str) -> bool:
        """Whether a node of this kind has a match in its text, in a folded block too."""
        return self.root._parsed.find(kind=kind, regex=regex) is not None

    def code_in(self, node: Node) -> list[Node]:
        """List a node's children without the comments."""
        return [child for child in node.children if child.kind not in self.comment_kinds]

    def token_after(self, node: Node) -> Node | None:
        return _first_from(self.tokens, node.end)

    def token_before(self, node: Node) -> Node | None:
        return _last_before(self.tokens, node.start)

    def leaf_after(self, node: Node) -> Node | None:
        return _first_from(self.leaves, node.end)

    def leaf_before(self, node: Node) -> Node | None:
        return _last_before(self.leaves, node.start)

    def first_token(self, node: Node) -> Node:
        return _first_from(self.tokens, node.start) or node

    def last_token(self, node: Node) -> Node:
        return _last_before(self.tokens, node.end) or node

    def line_breaks_between(self, first: Node, second: Node) -> int:
        """Count the line breaks between two nodes, those inside comments too."""
        return self.source.count("\n", first.end, second.start)

    def line_of(self, node: Node) -> int:
        return bisect_left(self._line_ends, node.start) + 1

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.source)]


def parse(
    content: bytes,
    grammar: str,
    comment_kinds: Collection[str],
    verbatim_kinds: Collection[str],
    block_kind: str,
    folds: Callable[[Node], bool],
) -> Tree | None:
    """Parse a file, or give None for a syntax error. Comments and verbatim nodes become leaves."""
    source, valid_text, parsed_root = read(content, grammar)
    leaf_kinds = {*comment_kinds, *verbatim_kinds}
    if has_error(parsed_root, leaf_kinds):
        return None

    tree = Tree(Node(parsed_root, None, source), source, comment_kinds)
    branches = _copy_nodes(tree, leaf_kinds, block_kind, folds)
    if not _locate_leaves(tree, valid_text):
        return None
    _locate_branches(tree, branches)
    return tree


@lru_cache(maxsize=2)  # the old and the new version of a file get several questions in a row
def read(content: bytes, grammar: str) -> tuple[str, str, ast_grep_py.SgNode]:
    """Give the source, the text that the parser got for it, and ast-grep's own tree."""
    import ast_grep_py

    # Some grammars need the last line to be ended.
    source = content.decode(errors="surrogateescape") + "\n"
    # The parser takes only valid text. It gets a stand-in for each other byte, and our nodes keep the byte.
    valid_text = source if content.isascii() else re.sub(UNDECODED_BYTE, "\ufffd", source)
    return source, valid_text, ast_grep_py.SgRoot(valid_text, grammar).root()


def has_error(root: ast_grep_py.SgNode, leaf_kinds: set[str]) -> bool:
    """The parser may make up an empty token to get past an error. A string's content may be empty, though."""
    for node in root.find_all(any=[{"kind": "ERROR"}, {"regex": "^$"}]):
        if node.kind() == "ERROR":
            return True
        around = [each.kind() for each in node.ancestors()]
        if around and leaf_kinds.isdisjoint(around):
            return True
    return False


def _copy_nodes(
    tree: Tree, leaf_kinds: set[str], block_kind: str, folds: Callable[[Node], bool]
) -> list[Node]:
    """Fill the tree, and list the nodes that have children. Code may nest too deeply for recursion."""
    branches = []
    pending = [tree.root]
    while pending:
        node = pending.pop()
        tree.by_kind[node.kind].append(node)
        parsed_children = [] if node.kind in leaf_kinds else node._parsed.children()
        if parsed_children:
            node.children = [Node(child, node, tree.source) for child in parsed_children]
            if node.kind == block_kind and node.children[0].kind == "{" and folds(node):
                _fold(tree, node)
            branches.append(node)
            pending += reversed(node.children)
        elif node is not tree.root:
            tree.leaves.append(node)
    return branches


def _fold(tree: Tree, block: Node) -> None:
    """Drop what stands between the braces. A grammar may count the comments after them to the block."""
    opening, *rest = block.children
    text = block._parsed.text()
    end = len(text)
    kept: list[Node] = []
    while not kept or kept[0].kind != "}":
        kept.insert(0, rest.pop())
        end = text.rindex(kept[0]._parsed.text(), 0, end)
    block.children = [opening, *kept]
    tree.folded[opening] = end - len("{")


def _locate_leaves(tree: Tree, valid_text: str) -> bool:
    """Find each leaf in the source. Give False if one is not there."""
    position = 0
    for leaf in tree.leaves:
        text = leaf._parsed.text()
        leaf.start = valid_text.find(text, position)
        if leaf.start < 0:
            return False
        leaf.end = leaf.start + len(text)
        if leaf.start > position:
            # A grammar may leave text out of its tree, or skip a character that the compiler refuses.
            leaf.note = tree.source[position : leaf.start].strip(PLAIN_SPACE)
        position = leaf.end + tree.folded.get(leaf, 0)

        if leaf.kind in tree.comment_kinds:
            tree.comments.append(leaf)
        else:
            tree.tokens.append(leaf)

    tree.root.note = tree.source[position:].strip(PLAIN_SPACE)
    return True


def _locate_branches(tree: Tree, branches: list[Node]) -> None:
    """A branch ends with its last token, even if the grammar puts a later comment inside it."""
    for branch in reversed(branches):
        branch.start = branch.children[0].start
        for child in reversed(branch.children):
            branch.end = child.end
            if child.kind not in tree.comment_kinds:
                break


def _first_from(leaves: list[Node], offset: int) -> Node | None:
    index = bisect_left(leaves, offset, key=attrgetter("start"))
    return leaves[index] if index < len(leaves) else None


def _last_before(leaves: list[Node], offset: int) -> Node | None:
    index = bisect_left(leaves, offset, key=attrgetter("start"))
    return leaves[index - 1] if index > 0 else None
