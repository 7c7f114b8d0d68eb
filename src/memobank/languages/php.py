"""PHP."""

import re

from memobank.base.text import short_name
from memobank.languages.base import CommentMarkers, Declaration
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import Form, trailing_commas
from memobank.languages.trees.language import TreeLanguage, keep_comment
from memobank.languages.trees.nodes import Node, Tree

TOOL_COMMENT = (
    r"(?i)phpcs:|@codingStandards|@php(stan|md|-cs-fixer)|@psalm|@phan|@codeCoverage|@infection|@var\b"
    r"|noinspection|nosonar|nosemgrep|@formatter|no break|translators:|<editor-fold"
    r"|\b(plugin|theme|template) name:"
)
# Frameworks read any tag in a docblock as an annotation or a type. These are only for people.
PROSE_TAGS = "author|category|copyright|example|licen[cs]e|link|package|see|since|subpackage|todo"
TAG = rf"(?<![\w.])@(?!(?i:{PROSE_TAGS})\s)[\w\\]"

OPENING_TAG = r"(?i)<\?(php(?=\s|\Z)|=)"
# Finds the `?>` that ends the code. One in a string or a block comment does not, but one after `//` does.
CODE = r"""(?xs)
    (?P<end>(?:(?://|\#(?!\[))[^\n]*?)?\?>)
  | (?://|\#(?!\[))[^\n]*
  | /\*.*?(?:\*/|\Z)
  | (?P<quote>['"`])(?:\\.|(?!(?P=quote)).)*+.?
  | <<<[ \t]*['"]?(?P<label>\w+).*?(?:\n[ \t]*(?P=label)\b|\Z)
"""
TEXT_MARK = "memobank_text_"

TYPES = ("class_declaration", "enum_declaration", "interface_declaration", "trait_declaration")
FUNCTIONS = ("function_definition", "method_declaration")
# These hold declarations without naming them, as `if (!function_exists('f')) {` does.
BLOCKS = ("colon_block", "compound_statement")
BRANCHES = ("else_clause", "else_if_clause", "if_statement", "namespace_definition")


class PhpDeclarations(DeclarationRules):
    wrapper_kinds = (*BLOCKS, *BRANCHES, "const_declaration", "property_declaration")

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind in TYPES:
            return DeclarationParts(node.fields("name"), node.fields("body"), node.field("body"))
        if node.kind in (*FUNCTIONS, "enum_case"):
            return DeclarationParts(node.fields("name"), node.fields("body"))
        if node.kind == "const_element":
            return DeclarationParts(node.children[:1])
        if node.kind == "property_element":
            return DeclarationParts(node.children[0].children[-1:])
        # Without this, a statement would count as a word of the declarations after it.
        if node.parent_kind in BLOCKS and not self.is_wrapper(node):
            return DeclarationParts(names=[])
        return None

    def is_wrapper(self, node: Node) -> bool:
        # The grammar nests each `else if` in the one before, and a long chain would be too deep.
        if node.kind in BRANCHES and node.parent_kind == "else_clause":
            return re.search(r"(?i)\b(function|class)\s+&?\w", node.text) is not None
        return node.kind in self.wrapper_kinds

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        return not keywords & {"private", "protected"}


class Php(TreeLanguage):
    name = "php"
    endings = ("php", "phtml")
    comment_markers = CommentMarkers(line=("//", "#"), block=(("/*", "*/"),))
    grammar = "php"
    comment_kinds = ("comment",)
    verbatim_kinds = (
        "encapsed_string",
        "heredoc",
        "namespace_name",
        "nowdoc",
        "qualified_name",
        "relative_name",
        "shell_command_expression",
        "string",
    )
    declaration_rules = PhpDeclarations()

    def is_directive(self, comment: str) -> bool:
        if re.search(TOOL_COMMENT, comment):
            return True
        return comment.startswith("/**") and re.search(TAG, comment) is not None

    def directive_text(self, comment: str) -> str:
        """The prose above the first tag of a docblock does not count."""
        tag = re.search(TAG, comment)
        if not comment.startswith("/**") or tag is None or re.search(TOOL_COMMENT, comment[: tag.start()]):
            return " ".join(comment.split())

        starts_line = not comment[: tag.start()].rpartition("\n")[2].strip("/* \t")
        lines = [f"/** {starts_line}"]
        for line in comment[tag.start() : -2].split("\n"):
            text = line.strip().removeprefix("*").strip()
            if text:
                lines.append(text if re.search("[\"']", text) else " ".join(text.split()))
        return "\n".join(lines)

    def normal_form(self, source: bytes) -> Form | None:
        code = _only_code(source)
        return None if code is None else super().normal_form(code)

    def declarations(self, source: bytes) -> list[Declaration] | None:
        code = _only_code(source)
        return None if code is None else super().declarations(code)

    def normalise(self, tree: Tree) -> None:
        if _is_misread(tree):
            tree.root.note += tree.source
        for comma in trailing_commas(tree):
            comma.leave_out()
        _keep_hiding_docblocks(tree)
        _note_single_tokens(tree)


def _only_code(source: bytes) -> bytes | None:
    """Turn the text outside `<?php ?>` into statements that name its digest. The grammar knows only code."""
    text = source.decode(errors="surrogateescape")
    opening_tag = re.compile(OPENING_TAG)
    pieces = ["<?php "]
    position = 0
    while True:
        opening = opening_tag.search(text, position)
        start_of_code = opening.end() if opening else len(text)
        outside = text[position:start_of_code]
        # The server's settings decide whether a bare `<?` starts code.
        if re.search(r"(?i)<\?(?!php|=|xml)", outside):
            return None
        pieces.append(f";{TEXT_MARK}{short_name(ascii(outside))};" + "\n" * outside.count("\n"))
        if outside.endswith("<?=") and opening:
            pieces.append("echo ")

        position = _end_of_code(text, start_of_code)
        pieces.append(text[start_of_code:position])
        if position == len(text):
            return "".join(pieces).encode(errors="surrogateescape")


def _end_of_code(text: str, start: int) -> int:
    for match in re.compile(CODE).finditer(text, start):
        if match["end"]:
            return match.start()
    return len(text)


def _is_misread(tree: Tree) -> bool:
    """Whether the grammar disagrees on where the code ends, or the script reads data after its code."""
    marks = [name for name in tree.of_kind("name") if name.text.startswith(TEXT_MARK)]
    if len(marks) != tree.source.count(TEXT_MARK) or any(tree.of_kind("php_end_tag")):
        return True
    return "__halt_compiler" in tree.source.lower()


def _keep_hiding_docblocks(tree: Tree) -> None:
    """A declaration gets only the last docblock before it, so a plain one can hide annotations."""
    follows_annotations = False
    for leaf in tree.leaves:
        if leaf.kind in (";", "{", "}", "("):
            follows_annotations = False
        elif leaf.kind == "comment" and leaf.text.startswith("/**"):
            if leaf.written_as:
                follows_annotations = True
            elif follows_annotations:
                keep_comment(tree, leaf, "/** */")


def _note_single_tokens(tree: Tree) -> None:
    """PHP reads `$a`, `(int)` and `private(set)` as one token each. The grammar lets them be split."""
    for node in tree.of_kind("variable_name", "visibility_modifier"):
        node.note += node.text
    for cast in tree.of_kind("cast_expression"):
        closing = next(child for child in cast.children if child.kind == ")")
        cast.note += re.sub("[ \t]", "", tree.source[cast.start : closing.end])


LANGUAGES = [Php()]
