"""C#."""

import re
from copy import copy

from memobank.languages.base import CommentMarkers, Declaration
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import trailing_commas
from memobank.languages.trees.language import TreeLanguage, keep_comment
from memobank.languages.trees.nodes import Node, Tree

DIRECTIVE = r"(?i)resharper|nosonar|nosemgrep|<auto-?generated|csharpier|@formatter|codeql|dotcover|stryker"
PREPROCESSOR_LINE = r"(?m)^[^\S\n]*#.*"
TYPES = frozenset(
    "class_declaration enum_declaration interface_declaration record_declaration struct_declaration".split()
)
DECLARING_KINDS = TYPES | frozenset(
    """constructor_declaration conversion_operator_declaration delegate_declaration destructor_declaration
    enum_member_declaration event_declaration indexer_declaration method_declaration operator_declaration
    property_declaration variable_declarator""".split()
)
# Elsewhere a last comma is an error or has a meaning, as in the array type `int[,]`.
LISTS_WITH_OPTIONAL_COMMA = frozenset(
    """anonymous_object_creation_expression attribute_list collection_expression enum_member_declaration_list
    initializer_expression list_pattern property_pattern_clause switch_expression with_expression""".split()
)


class CSharpDeclarations(DeclarationRules):
    wrapper_kinds = ("event_field_declaration", "field_declaration", "variable_declaration")

    def is_wrapper(self, node: Node) -> bool:
        if node.kind == "declaration_list":
            return node.parent_kind == "namespace_declaration"
        branches = ("preproc_if", "preproc_elif", "preproc_else")
        return node.kind in ("namespace_declaration", *branches, *self.wrapper_kinds)

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind not in DECLARING_KINDS:
            return None
        members = node.field("body") if node.kind in TYPES else None
        return DeclarationParts(_names(node), _bodies(node), members)

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        if node.kind == "enum_member_declaration":
            return True
        if node.parent is not None and node.parent.parent_kind == "interface_declaration":
            return not keywords & {"internal", "private", "protected"}
        return "public" in keywords

    def is_ordered(self, parent: Node) -> bool:
        """A member of an enum takes its value from those above it."""
        return parent.kind == "enum_member_declaration_list"


class CSharp(TreeLanguage):
    name = "csharp"
    endings = ("cs",)
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "csharp"
    comment_kinds = ("comment",)
    verbatim_kinds = (
        "character_literal",
        "interpolated_string_expression",
        "raw_string_literal",
        "string_literal",
        "verbatim_string_literal",
    )
    declaration_rules = CSharpDeclarations()
    block_kind = "block"

    def head_for_block(self, tree: Tree) -> str:
        return "void F() "

    def is_directive(self, comment: str) -> bool:
        return re.search(DIRECTIVE, comment) is not None

    def declarations(self, source: bytes) -> list[Declaration] | None:
        found = super().declarations(source)
        if found is None:
            return None
        # Layout must not rename `operator +`.
        return [each._replace(name="".join(each.name.split())) for each in found]

    def normalise(self, tree: Tree) -> None:
        for comma in trailing_commas(tree):
            if _is_optional(comma):
                comma.leave_out()
        # In a branch that the compiler skips, `#else` counts even inside a comment.
        for comment in tree.comments:
            if re.search(PREPROCESSOR_LINE, comment.text):
                keep_comment(tree, comment, comment.text)
        # A preprocessor line ends with its line, wherever the grammar ends it.
        for line in re.findall(PREPROCESSOR_LINE, tree.source):
            tree.root.note += line.strip() + "\n"


def _names(node: Node) -> list[Node]:
    """An indexer is `this`, a destructor `~A`, an operator `operator+` and a conversion `operator`."""
    by_kind = {child.kind: child for child in node.children}
    if node.kind == "indexer_declaration":
        return [by_kind["this"]]
    if node.kind == "conversion_operator_declaration":
        return [by_kind["operator"]]
    if node.kind == "destructor_declaration":
        return [_joined(by_kind["~"], by_kind["identifier"])]
    if node.kind == "operator_declaration":
        head = node.children[: node.children.index(by_kind["parameter_list"])]
        symbols = [child for child in head if not child.is_named]
        return [_joined(by_kind["operator"], symbols[-1])]
    return node.fields("name")


def _joined(first: Node, last: Node) -> Node:
    """Make one name of the tokens from `first` to `last`."""
    name = copy(first)
    name.end = last.end
    return name


def _bodies(node: Node) -> list[Node]:
    """For a property or an indexer, these are the bodies of its accessors, or the part from `=>` on."""
    bodies = node.fields("body")
    if bodies:
        return bodies
    for child in node.children:
        if child.kind == "arrow_expression_clause":
            bodies.append(child)
        elif child.kind == "accessor_list":
            for accessor in child.children:
                bodies += accessor.fields("body")
    return bodies


def _is_optional(comma: Node) -> bool:
    """The arguments of `Add` in `new D { { key, value } }` take no last comma. An array's row looks alike."""
    if comma.parent is None or comma.parent_kind not in LISTS_WITH_OPTIONAL_COMMA:
        return False
    return comma.parent_kind != "initializer_expression" or comma.parent.parent_kind != comma.parent_kind


LANGUAGES = [CSharp()]
