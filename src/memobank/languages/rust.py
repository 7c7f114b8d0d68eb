"""Rust."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import trailing_commas
from memobank.languages.trees.language import TreeLanguage
from memobank.languages.trees.nodes import Node, Tree

# `//@` and `//~` steer the tests of compiler messages.
DIRECTIVE = r"^//[@~]|rustfmt|clippy::"
DOC_COMMENT = r"//!|///(?!/)|/\*!|/\*\*(?![*/])"
CODE_FENCE = r"```|~~~"
# Four spaces make a code block in Markdown. In a block comment, a line may start with a star.
INDENTED_CODE = r"(?m)^(//[/!]|[ \t]*\*|(?!//))( {4}| {0,3}\t)[ \t]*[^\s*]"
ATTRIBUTES = ("attribute_item", "inner_attribute_item")

MACRO_TOKENS = ("token_tree", "token_tree_pattern", "token_repetition", "token_repetition_pattern")
# The common macros that rustfmt lays out as calls. All of them accept a trailing comma.
CALL_LIKE_MACRO = (
    r"(e?print|write)(ln)?|format|vec|panic|todo|unreachable|(debug_)?assert(_eq|_ne)?"
    r"|((log|tracing)::)?(trace|debug|info|warn|error)|(anyhow::)?(anyhow|bail|ensure)"
)
OPERATOR_CHARACTERS = "!#$%&*+-./:<=>?@^|~"

DECLARING_KINDS = frozenset(
    """const_item enum_item enum_variant field_declaration function_item function_signature_item
    macro_definition mod_item static_item struct_item trait_item type_item union_item""".split()
)
# A trait is a type in `impl dyn Trait`.
TYPE_KINDS = ("enum_item", "struct_item", "trait_item", "type_item", "union_item")
MEMBER_LISTS = ("declaration_list", "enum_variant_list", "field_declaration_list")


class RustDeclarations(DeclarationRules):
    prefix_kinds = ("attribute_item",)

    def is_wrapper(self, node: Node) -> bool:
        """An `extern "C" { ... }` block wraps its items, and so do its braces."""
        if node.kind == "declaration_list":
            return node.parent_kind == "foreign_mod_item"
        return node.kind == "foreign_mod_item"

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind == "impl_item":
            return DeclarationParts(names=[], members=node.field("body"), extends=_implemented_type(node))
        if node.kind not in DECLARING_KINDS:
            return None
        body = node.field("body")
        members = body if body and body.kind in MEMBER_LISTS else None
        is_type = node.kind in TYPE_KINDS
        # The fields of a tuple have no names, so they count as part of the header.
        bodies = [body] if body and body.kind != "ordered_field_declaration_list" else []
        return DeclarationParts(node.fields("name"), bodies, members, covers_extensions=is_type)

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        """Only a plain `pub` counts: `pub(crate)` does not."""
        return node.children[0].text == "pub"

    def is_private(self, node: Node, name: Node, keywords: frozenset[str]) -> bool:
        """What an enum or a trait holds is as visible as they are, and so is what implements a trait."""
        owner = node.parent.parent if node.parent else None
        if owner and (owner.kind in ("enum_item", "enum_variant", "trait_item") or owner.field("trait")):
            return False
        return node.children[0].kind != "visibility_modifier"


class Rust(TreeLanguage):
    name = "rust"
    endings = ("rs",)
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "rust"
    comment_kinds = ("line_comment", "block_comment")
    verbatim_kinds = ("char_literal", "raw_string_literal", "string_literal")
    declaration_rules = RustDeclarations()
    block_kind = "block"

    def head_for_block(self, tree: Tree) -> str:
        return "fn f() "

    def is_directive(self, comment: str) -> bool:
        return re.search(DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        for comma in _optional_commas(tree):
            comma.leave_out()
        for documentation in _documentation_blocks(tree):
            _keep_doctests(documentation)
        for tokens in tree.of_kind(*MACRO_TOKENS):
            _keep_what_a_macro_sees(tokens)


def _implemented_type(impl: Node) -> str:
    """Give `Pool` for `impl<T> Drop for crate::db::Pool<T>`."""
    type_ = impl.field("type")
    path = re.split(r"[<\[]", type_.text, maxsplit=1)[0] if type_ else ""
    words = re.findall(r"\w+", path)
    return words[-1] if words else ""


def _optional_commas(tree: Tree) -> Iterator[Node]:
    for comma in trailing_commas(tree):
        if comma.parent is not None and not _needs_trailing_comma(comma.parent):
            yield comma
    for node in tree.of_kind("match_arm", "where_clause"):
        last = tree.code_in(node)[-1]
        if last.kind == ",":
            yield last


def _needs_trailing_comma(node: Node) -> bool:
    if node.kind in ("tuple_pattern", "tuple_type"):
        # `(a,)` is a tuple and `(a)` is not, but the grammar gives both the same kind.
        commas = [child for child in node.children if child.kind == ","]
        return len(commas) == 1
    # A macro may tell any two lists of tokens apart.
    return node.kind in MACRO_TOKENS and not _is_call_like(node)


def _is_call_like(tokens: Node) -> bool:
    """Whether these are the arguments of a common macro, or of an attribute such as `derive`."""
    if tokens.parent is None or tokens.parent_kind != "macro_invocation":
        return tokens.parent_kind == "attribute"
    macro = tokens.parent.children[0]
    return re.fullmatch(CALL_LIKE_MACRO, macro.text) is not None


def _keep_what_a_macro_sees(tokens: Node) -> None:
    """A macro gets doc comments as attributes, and can tell `<-` from `< -`."""
    for child in tokens.children:
        if _is_doc_comment(child):
            _keep_exactly(child)
    if _is_call_like(tokens):
        return
    for first, second in pairwise(tokens.children):
        if first.end == second.start and _is_operator(first) and _is_operator(second):
            first.note += "touches the next token"


def _is_operator(node: Node) -> bool:
    return not node.is_named and node.kind[0] in OPERATOR_CHARACTERS


def _is_doc_comment(node: Node) -> bool:
    return node.kind in Rust.comment_kinds and re.match(DOC_COMMENT, node.text) is not None


def _documentation_blocks(tree: Tree) -> Iterator[list[Node]]:
    """Find the doc comments of each item, with the attributes among them, since `#[doc]` adds a line."""
    parents = {comment.parent for comment in tree.comments if comment.parent and _is_doc_comment(comment)}
    for parent in parents:
        for is_prefix, nodes in groupby(parent.children, key=_is_comment_or_attribute):
            if is_prefix:
                yield [node for node in nodes if node.kind in ATTRIBUTES or _is_doc_comment(node)]


def _is_comment_or_attribute(node: Node) -> bool:
    return node.kind in Rust.comment_kinds or node.kind in ATTRIBUTES


def _keep_doctests(documentation: list[Node]) -> None:
    """`cargo test` runs the code blocks in documentation, so they are code. The prose around them is not."""
    open_fence = ""
    for node in documentation:
        is_code = bool(open_fence or re.search(CODE_FENCE, node.text) or re.search(INDENTED_CODE, node.text))
        if is_code and node.kind not in ATTRIBUTES:
            _keep_exactly(node)
        open_fence = _fence_after(node.text, open_fence)


def _fence_after(text: str, open_fence: str) -> str:
    """Give the fence that is open after this text, or nothing if the text ends in prose."""
    for line in text.splitlines():
        if open_fence:
            content = line.lstrip(" \t/!*>").rstrip()
            if content.startswith(open_fence) and not content.strip(open_fence[0]):
                open_fence = ""
        else:
            fences = re.findall(r"`{3,}|~{3,}", line)
            # Two fences on one line are inline code.
            if len(fences) == 1:
                open_fence = fences[0]
    return open_fence


def _keep_exactly(comment: Node) -> None:
    comment.written_as = [f"documentation:{comment.text}"]


LANGUAGES = [Rust()]
