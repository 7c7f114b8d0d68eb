"""Kotlin."""

import re

from memobank.languages.base import CommentMarkers, Declaration
from memobank.languages.trees import gaps
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import COMMON_DIRECTIVE, Form, check_nested_comments, children_of
from memobank.languages.trees.gaps import LINE_END, NOTHING, SPACE, Gap
from memobank.languages.trees.language import TreeLanguage
from memobank.languages.trees.nodes import Node, Tree

# The last part is for the `//DEPS` and `//KOTLIN` lines of a JBang script.
DIRECTIVE = rf"(?i:{COMMON_DIRECTIVE}|ktlint|detekt|ktfmt|diktat|@suppress)|^//[A-Z]{{4,}} "
TYPES = ("class_declaration", "companion_object", "object_declaration", "type_alias")
MEMBER_LISTS = ("class_body", "enum_class_body")
SIGNS = "+-*/%=<>!&|?:."
ACCESSORS = ("getter", "setter")
COMMA_LISTS = """collection_literal enum_class_body function_value_parameters primary_constructor
    value_arguments""".split()
CONTINUES_ON_NEXT_LINE = frozenset("= += -= -> + - / % == != && || ?: : . else".split())
CONTINUES_LAST_LINE = frozenset(". ?. ?: && || else catch finally".split())
# The grammar loses many block comments that have their own lines, so it gets them as line comments.
# This skips one that holds another comment, or that may be text which runs out of a raw string.
OWN_LINES_COMMENT = rb'''(?ms)^[ \t]*/\*(?:(?!/\*|\*/|"""|\$\{).)*+\*/[ \t]*(?://[^\n]*)?$'''
ADDED_MARKER = b"//memobankComment "


class KotlinDeclarations(DeclarationRules):
    # The grammar may read an annotation with arguments as an expression of its own.
    prefix_kinds = ("prefix_expression",)

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind in TYPES:
            bodies = children_of(node, *MEMBER_LISTS)
            return DeclarationParts(
                children_of(node, "type_identifier"), bodies, bodies[0] if bodies else None
            )
        if node.kind in ("enum_entry", "function_declaration"):
            names = children_of(node, "simple_identifier")
            bodies = children_of(node, "class_body", "function_body")
            return DeclarationParts(names, bodies, extends=_receiver_type(node))
        if node.kind == "secondary_constructor":
            return DeclarationParts(children_of(node, "constructor"), children_of(node, "statements"))
        if node.kind == "property_declaration":
            names = [variable.children[0] for variable in children_of(node, "variable_declaration")]
            return DeclarationParts(names, children_of(node, *ACCESSORS), extends=_receiver_type(node))
        return None

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        for modifiers in children_of(node, "modifiers"):
            for visibility in children_of(modifiers, "visibility_modifier"):
                return visibility.text == "public"
        return True


class Kotlin(TreeLanguage):
    name = "kotlin"
    endings = ("kt", "kts")
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "kotlin"
    comment_kinds = ("line_comment", "multiline_comment")
    verbatim_kinds = ("character_literal", "string_literal")
    declaration_rules = KotlinDeclarations()

    def is_directive(self, comment: str) -> bool:
        return re.search(DIRECTIVE, comment) is not None

    def normal_form(self, source: bytes) -> Form | None:
        return None if ADDED_MARKER in source else super().normal_form(_for_grammar(source))

    def declarations(self, source: bytes) -> list[Declaration] | None:
        return None if ADDED_MARKER in source else super().declarations(_for_grammar(source))

    def normalise(self, tree: Tree) -> None:
        for parent in tree.of_kind("source_file", *MEMBER_LISTS):
            _join_accessors(tree, parent)
        gaps.leave_out_trailing_commas(tree, COMMA_LISTS)
        gaps.write_gaps(tree, gaps.find_gaps(tree), _meaning)
        check_nested_comments(tree)


def _for_grammar(source: bytes) -> bytes:
    """Rewrite what the grammar misreads. Two different sources stay different, and lines stay in place."""
    return re.sub(OWN_LINES_COMMENT, _as_line_comments, source)


def _as_line_comments(match: re.Match[bytes]) -> bytes:
    comment = match[0]
    if re.search(DIRECTIVE, comment.decode(errors="replace").lstrip()):
        return comment  # all its lines count
    return ADDED_MARKER + comment.replace(b"\n", b"\n" + ADDED_MARKER)


def _receiver_type(node: Node) -> str:
    """Give `List` for `fun List<T>.sum()`, and nothing if the declaration extends no named type."""
    for receiver in children_of(node, "receiver_type"):
        name = re.match(r"[\w.]+", receiver.text)
        return name[0] if name else ""
    return ""


def _join_accessors(tree: Tree, parent: Node) -> None:
    """Move each getter and setter into its property. The grammar puts one on a new line beside it."""
    children: list[Node] = []
    comments: list[Node] = []
    for child in parent.children:
        if child.kind in tree.comment_kinds:
            comments.append(child)
            continue
        if child.kind in ACCESSORS and children and children[-1].kind == "property_declaration":
            owner = children[-1]
            for moved in (*comments, child):
                moved.parent = owner
            owner.children = [*owner.children, *comments, child]
            owner.end = child.end
        else:
            children += (*comments, child)
        comments = []
    parent.children = children + comments


def _meaning(tree: Tree, gap: Gap) -> str:
    if gap.shape == LINE_END and _statement_goes_on(gap):
        return SPACE
    if gap.shape == NOTHING and (gaps.is_free_space(tree, gap) or _may_be_spaced(gap)):
        return SPACE
    return gap.shape


def _statement_goes_on(gap: Gap) -> bool:
    """Whether a line end here cannot end a statement."""
    if gap.is_at_edge_of_item or gap.before.kind in CONTINUES_ON_NEXT_LINE:
        return True
    if gap.after.kind in CONTINUES_LAST_LINE:
        return gap.after.parent_kind != "when_entry"
    if gap.after.kind == "{" and gap.after.parent_kind in (*MEMBER_LISTS, "function_body"):
        return True
    return gap.before.kind == ")" and gap.before.parent_kind in ("for_statement", "if_expression")


def _may_be_spaced(gap: Gap) -> bool:
    """A space counts beside `@`, in `@A (b)`, between two words and between two signs, as in `! !a`."""
    last, first = gap.before.text[-1], gap.after.text[0]
    if last in SIGNS:
        return first not in SIGNS and gap.after.text not in ("in", "is")  # `!in` is one operator
    return first in SIGNS and gap.before.text != "as"  # and so is `as?`


LANGUAGES = [Kotlin()]
