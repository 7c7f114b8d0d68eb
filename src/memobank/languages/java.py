"""Java."""

import re

from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import trailing_commas
from memobank.languages.trees.language import TreeLanguage, keep_comment
from memobank.languages.trees.nodes import Node, Tree

# The last part is for the `//DEPS` and `//JAVA` lines of a JBang script.
DIRECTIVE = r"@deprecated|NOSONAR|NOPMD|CHECKSTYLE|noinspection|@formatter|\$NON-NLS|^//[A-Z]{4,} "
# The compiler reads these before anything else, so `\u000a` ends a line comment.
UNICODE_ESCAPE = "\\u"
DECLARING_KINDS = frozenset(
    """annotation_type_declaration annotation_type_element_declaration class_declaration
    constructor_declaration enum_constant enum_declaration interface_declaration method_declaration
    record_declaration variable_declarator""".split()
)
MEMBER_LISTS = ("annotation_type_body", "class_body", "enum_body", "interface_body")


class JavaDeclarations(DeclarationRules):
    wrapper_kinds = ("constant_declaration", "enum_body_declarations", "field_declaration")

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind not in DECLARING_KINDS:
            return None
        body = node.field("body")
        members = body if body and body.kind in MEMBER_LISTS else None
        return DeclarationParts(node.fields("name"), node.fields("body"), members)

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        if node.parent_kind == "interface_body":
            return "private" not in keywords and not name.text.startswith("_")
        return "public" in keywords

    def is_private(self, node: Node, name: Node, keywords: frozenset[str]) -> bool:
        return bool(keywords & {"private", "protected"})


class Java(TreeLanguage):
    name = "java"
    endings = ("java",)
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "java"
    comment_kinds = ("line_comment", "block_comment")
    verbatim_kinds = ("string_literal", "character_literal")
    declaration_rules = JavaDeclarations()
    block_kind = "block"

    def is_directive(self, comment: str) -> bool:
        return re.search(DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        for comment in tree.comments:
            if UNICODE_ESCAPE in comment.text:
                keep_comment(tree, comment, comment.text)

        for comma in trailing_commas(tree):
            comma.leave_out()
        # The constants of an enum may also end at a semicolon, as in `A, B,;`.
        for members in tree.of_kind("enum_body_declarations"):
            before = tree.token_before(members)
            if before is not None and before.kind == ",":
                before.leave_out()


LANGUAGES = [Java()]
