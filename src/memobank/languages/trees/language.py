"""The base of every language that ast-grep parses."""

import gc
import re
from abc import abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

from memobank.languages.base import Declaration, Language
from memobank.languages.trees.declarations import DeclarationRules, find_declarations
from memobank.languages.trees.form import Form, NormalForm
from memobank.languages.trees.nodes import Node, Tree, has_error, parse, read

if TYPE_CHECKING:
    from ast_grep_py import SgNode

# A compiler may end a line comment at one of these, where the grammar reads on.
UNUSUAL_LINE_END = "[\r\x85\u2028\u2029]"
# The grammars' kinds for the text inside a string or a comment. Code that a string interpolates has others.
KIND_OF_TEXT = "comment|string|text|content|heredoc|regex"
MOST_CHARACTERS_COUNTED = 100_000_000
DEEPEST_FOLD = 8  # a block is parsed again for each fold around it


@contextmanager
def _garbage_collector_paused() -> Iterator[None]:
    """The collector would scan a growing tree again and again, which takes about a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class TreeLanguage(Language):
    """A language whose normal form is its syntax tree, without plain comments.

    A grammar is built for editors: it accepts more than the compiler does, and it reads some code
    differently. `normalise` is the place to make up for that.
    """

    has_declarations = True

    grammar: str  # ast-grep's name for the language
    comment_kinds: tuple[str, ...]
    verbatim_kinds: tuple[str, ...]  # nodes in which every character counts, such as strings
    declaration_rules: DeclarationRules
    # The kind of a block of statements in braces, if that can be folded: it must declare nothing that we
    # list, and `normalise` must not look across its braces.
    block_kind = ""

    def may_rewrite_strings(self, code: bytes) -> bool:
        return False

    def can_fold(self, block: Node) -> bool:
        return True

    def head_for_block(self, tree: Tree) -> str:
        """Give the code to put before a block so that it parses alone, such as `func f() `."""
        return ""

    @abstractmethod
    def normalise(self, tree: Tree) -> None:
        """Leave out what a formatter may change, and note what counts although the tree hides it."""

    def directive_text(self, comment: str) -> str:
        """Give the part of a directive that counts."""
        return " ".join(comment.split())

    @_garbage_collector_paused()
    def normal_form(self, source: bytes) -> Form | None:
        tree = self._normal_tree(source)
        if tree is None:
            return None
        return NormalForm(tree).of(tree.root)

    @_garbage_collector_paused()
    def unfold(self, source: bytes, depth: int) -> Form | None:
        """Give the normal form of the first block. `depth` counts the folds around its code."""
        tree = self._normal_tree(source, depth)
        if tree is None:
            return None
        return NormalForm(tree).of(next(tree.of_kind(self.block_kind), tree.root))

    @_garbage_collector_paused()
    def declarations(self, source: bytes) -> list[Declaration] | None:
        tree = self._normal_tree(source)
        if tree is None:
            return None
        return find_declarations(tree, self.declaration_rules)

    def parses(self, source: bytes) -> bool:
        *_, root = read(source, self.grammar)
        return not has_error(root, {*self.comment_kinds, *self.verbatim_kinds})

    def lines_naming(self, source: bytes, words: Collection[str]) -> dict[str, set[int]]:
        *_, root = read(source, self.grammar)
        found: dict[str, list[SgNode]] = {word: [] for word in words}
        for node in root.find_all(regex=f"^({'|'.join(map(re.escape, words))})$"):
            found[node.text()].append(node)

        # To give a node's place, ast-grep counts the whole line up to it.
        longest_line = max(map(len, source.split(b"\n")))
        return {
            word: {node.range().start.line + 1 for node in nodes if not re.search(KIND_OF_TEXT, node.kind())}
            for word, nodes in found.items()
            if len(nodes) * longest_line <= MOST_CHARACTERS_COUNTED
        }

    def _normal_tree(self, source: bytes, depth: int = 0) -> Tree | None:
        folds = partial(self._folds, depth=depth)
        tree = parse(source, self.grammar, self.comment_kinds, self.verbatim_kinds, self.block_kind, folds)
        if tree is None:
            return None
        head = self.head_for_block(tree)
        for brace, length in tree.folded.items():
            block = tree.source[brace.start : brace.end + length] + "}"
            brace.written_as = [Fold(self, (head + block).encode(errors="surrogateescape"), depth + 1)]
        for comment in tree.comments:
            if re.search(UNUSUAL_LINE_END, comment.text):
                keep_comment(tree, comment, comment.text)
            elif self.is_directive(comment.text):
                keep_comment(tree, comment, self.directive_text(comment.text))
            else:
                comment.leave_out()
        self.normalise(tree)
        return tree

    def _folds(self, block: Node, depth: int) -> bool:
        if depth == 0:
            return self.can_fold(block)
        outer = block.parent
        while outer is not None and outer.kind != self.block_kind:
            outer = outer.parent
        return outer is not None and depth < DEEPEST_FOLD  # the outermost is the one to unfold


class Fold:
    """A block that is still text. The same text has the same form, so most blocks are never unfolded."""

    def __init__(self, language: TreeLanguage, source: bytes, depth: int) -> None:
        self._language = language
        self._source = source
        self._depth = depth

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Fold):
            return NotImplemented
        if self._source == other._source and self._language is other._language:
            return True
        return self._form is not None and self._form == other._form

    # These are the same for all blocks: to tell two apart we would have to parse them. Only `==` does that.
    def __hash__(self) -> int:
        return 0

    def __repr__(self) -> str:
        return "Fold"

    @cached_property
    def _form(self) -> Form | None:
        return self._language.unfold(self._source, self._depth)


def keep_comment(tree: Tree, comment: Node, text: str) -> None:
    """Make a comment count as code. Its place counts too, since most directives act on one line."""
    comment.written_as = [f"comment:{_place(tree, comment)}:{text}"]


def _place(tree: Tree, comment: Node) -> str:
    before = tree.leaf_before(comment)
    if before is not None and tree.line_breaks_between(before, comment) == 0:
        return "on the line of what comes before"

    after = tree.leaf_after(comment)
    if after is None or tree.line_breaks_between(comment, after) > 1:
        return "alone"
    if after.kind in tree.comment_kinds:
        return "before a comment"
    if tree.line_breaks_between(comment, after) == 1:
        return "above code"
    return "before code"
