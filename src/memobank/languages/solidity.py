"""Solidity."""

import re

from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import children_of, ignore_kind_of_quotes
from memobank.languages.trees.language import TreeLanguage
from memobank.languages.trees.nodes import Node, Tree

# The last part is for Scribble's annotations, and for characters at which the compiler ends a comment.
DIRECTIVE = (
    r"SPDX-|@custom:|@solidity|@inheritdoc|solhint|solium|slither-|forge-|forgefmt|prettier-ignore|aderyn-"
    r"|nosemgrep|#(if_|invariant|assert|require|define|try|macro|const|let)|[\v\f]"
)
TYPES = frozenset(
    """contract_declaration enum_declaration interface_declaration library_declaration
    struct_declaration""".split()
)
DECLARING_KINDS = TYPES | frozenset(
    """constant_variable_declaration error_declaration event_definition function_definition
    modifier_definition state_variable_declaration struct_member user_defined_type_definition""".split()
)
NAMED_BY_KEYWORD = ("constructor_definition", "fallback_receive_definition")


class SolidityDeclarations(DeclarationRules):
    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind in NAMED_BY_KEYWORD:
            # The old form of a fallback, `function ()`, has no name.
            names = children_of(node, "constructor", "fallback", "receive")
            return DeclarationParts(names, node.fields("body"))
        if node.kind == "enum_value":
            return DeclarationParts([node])
        if node.kind not in DECLARING_KINDS:
            return None
        members = node.field("body") if node.kind in TYPES else None
        return DeclarationParts(node.fields("name"), node.fields("body"), members)

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        if node.kind in ("function_definition", "state_variable_declaration") and is_member:
            return any(child.text in ("public", "external") for child in node.children)
        return True


class Solidity(TreeLanguage):
    name = "solidity"
    endings = ("sol",)
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "solidity"
    comment_kinds = ("comment",)
    # The grammar hides parts of these, spaces too.
    verbatim_kinds = (
        "hex_string_literal",
        "number_literal",
        "pragma_directive",
        "string",
        "unicode_string_literal",
        "yul_hex_string_literal",
    )
    declaration_rules = SolidityDeclarations()

    def is_directive(self, comment: str) -> bool:
        return re.search(DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        """Trailing commas count here, since one makes a tuple longer."""
        ignore_kind_of_quotes(tree)


LANGUAGES = [Solidity()]
