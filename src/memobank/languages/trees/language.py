"""The base of every language that ast-grep parses."""

import gc
import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from memobank.languages.base import Declaration, Language
from memobank.languages.trees.declarations import DeclarationRules, find_declarations
from memobank.languages.trees.form import NormalForm
from memobank.languages.trees.nodes import Node, Tree, parse

# A compiler may end a line comment at one of these, where the grammar reads on.
UNUSUAL_LINE_END = "[\r\x85\u2028\u2029]"
# The grammars' kinds for the text inside a string or a comment. Code that a string interpolates has others.
KIND_OF_TEXT = "comment|string|text|content|heredoc|regex"
MOST_CHARACTERS_COUNTED = 100_000_000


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

    @abstractmethod
    def normalise(self, tree: Tree) -> None:
        """Leave out what a formatter may change, and note what counts although the tree hides it."""

    def directive_text(self, comment: str) -> str:
        """Give the part of a directive that counts."""
        return " ".join(comment.split())

    @_garbage_collector_paused()
    def normal_form(self, source: bytes) -> str | None:
        tree = self._normal_tree(source)
        if tree is None:
            return None
        return NormalForm(tree).digest(tree.root)

    @_garbage_collector_paused()
    def declarations(self, source: bytes) -> list[Declaration] | None:
        tree = self._normal_tree(source)
        if tree is None:
            return None
        return find_declarations(tree, self.declaration_rules)

    def lines_naming(self, source: bytes, word: str) -> set[int] | None:
        import ast_grep_py

        root = ast_grep_py.SgRoot(source.decode(errors="replace"), self.grammar).root()
        found = root.find_all(regex=f"^{re.escape(word)}$")
        # To give a node's place, ast-grep counts the whole line up to it.
        if len(found) * max(map(len, source.split(b"\n"))) > MOST_CHARACTERS_COUNTED:
            return None
        return {node.range().start.line + 1 for node in found if not re.search(KIND_OF_TEXT, node.kind())}

    def _normal_tree(self, source: bytes) -> Tree | None:
        tree = parse(source, self.grammar, self.comment_kinds, self.verbatim_kinds)
        if tree is None:
            return None
        for comment in tree.comments:
            if re.search(UNUSUAL_LINE_END, comment.text):
                keep_comment(tree, comment, comment.text)
            elif self.is_directive(comment.text):
                keep_comment(tree, comment, self.directive_text(comment.text))
            else:
                comment.leave_out()
        self.normalise(tree)
        return tree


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
