"""C#."""

import re

from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.language import TreeLanguage, keep_comment
from memobank.languages.trees.nodes import Node, Tree

DIRECTIVE = r"(?i)resharper|nosonar|nosemgrep|<auto-?generated|csharpier|@formatter|codeql|dotcover|stryker"
PREPROCESSOR_LINE = r"(?m)^[^\S\n]*#.*"
TYPES = frozenset(
    "class_declaration enum_declaration interface_declaration record_declaration struct_declaration".split()
)
DECLARING_KINDS = TYPES | frozenset(
    """constructor_declaration delegate_declaration enum_member_declaration event_declaration
    method_declaration property_declaration variable_declarator""".split()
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
        bodies = node.fields("body")
        return DeclarationParts(node.fields("name"), bodies, members)

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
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

    def is_directive(self, comment: str) -> bool:
        return re.search(DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        # In a branch that the compiler skips, `#else` counts even inside a comment.
        for comment in tree.comments:
            if re.search(PREPROCESSOR_LINE, comment.text):
                keep_comment(tree, comment, comment.text)
        # A preprocessor line ends with its line, wherever the grammar ends it.
        for line in re.findall(PREPROCESSOR_LINE, tree.source):
            tree.root.note += line.strip() + "\n"


LANGUAGES = [CSharp()]
