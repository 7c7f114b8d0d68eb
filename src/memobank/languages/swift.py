"""Swift."""

import re

from memobank.base.text import short_name
from memobank.languages.base import CommentMarkers, Declaration
from memobank.languages.trees import gaps
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import (
    COMMON_DIRECTIVE,
    Form,
    check_nested_comments,
    children_of,
    keep_without_place,
)
from memobank.languages.trees.gaps import LINE_END, NOTHING, SPACE, Gap
from memobank.languages.trees.language import TreeLanguage
from memobank.languages.trees.nodes import Node, Tree

DIRECTIVE = (
    rf"(?i){COMMON_DIRECTIVE}|swiftlint|swift-?format|swift-tools-version|sourcery|periphery:|@mockable"
    r"|expected-(error|warning|note)"
)
# The grammar fails on `#if` and `#error` in many places, so it gets each such line as a comment.
# A line that is a comment already gets more slashes, which keeps the two apart.
START_OF_COMPILER_LINE = rb"(?m)^([ \t]*)(?=(?://)*#(?:if|elseif|else|endif|error|warning)\b)"
COMPILER_LINE = r"//#(if|elseif|else|endif|error|warning)\b"
# The grammar also fails on the value `()`, so it gets a name between the brackets.
EMPTY_TUPLE = rb"((?:[(=,:]|\breturn|\bin|@\w+)\s*\()(?=\))"
FILLER = b"memobankEmptyTuple"

TYPES = ("class_declaration", "protocol_declaration")
PROPERTIES = ("property_declaration", "protocol_property_declaration")
NAMED_BY_KEYWORD = ("deinit_declaration", "init_declaration", "subscript_declaration")
NAMED_ONCE = """associatedtype_declaration function_declaration macro_declaration
    protocol_function_declaration typealias_declaration""".split()
DECLARING_KINDS = (*TYPES, *PROPERTIES, *NAMED_BY_KEYWORD, *NAMED_ONCE, "enum_entry")
BODIES_OF_TYPES_AND_FUNCTIONS = ("class_body", "enum_class_body", "function_body", "protocol_body")
BODIES = (*BODIES_OF_TYPES_AND_FUNCTIONS, "computed_property", "willset_didset_block")
KEYWORDS_BEFORE_NAME = ("associatedtype", "func", "macro", "typealias")
CONTINUING_OPERATORS = ("=", "==", "!=", "+=", "->", "+", "&&", "||", "??")


class SwiftDeclarations(DeclarationRules):
    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind not in DECLARING_KINDS:
            return None
        bodies = children_of(node, *BODIES)
        if node.kind not in TYPES:
            return DeclarationParts(_names(node), bodies)

        # An extension counts under the name of its type, which may be `Outer.Inner`.
        path = node.fields("name")
        if path and path[0].kind == "user_type":
            path = children_of(path[0], "type_identifier")
        outer = ".".join(part.text for part in path[:-1])
        return DeclarationParts(path[-1:], bodies, node.field("body"), outer)

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        visibility = _visibility(node)
        if visibility:
            return visibility in ("open", "public")
        if "extension" in keywords or node.kind == "enum_entry" or node.parent_kind == "protocol_body":
            return True
        owner = node.parent.parent if node.parent else None
        return owner is not None and bool(children_of(owner, "extension")) and _visibility(owner) == "public"

    def is_private(self, node: Node, name: Node, keywords: frozenset[str]) -> bool:
        return _visibility(node) in ("fileprivate", "private")

    def is_ordered(self, parent: Node) -> bool:
        """In an enum of numbers, a case takes its value from those above it."""
        if parent.kind != "enum_class_body" or parent.parent is None:
            return False
        inherited = children_of(parent.parent, "inheritance_specifier")
        return bool(inherited) and re.search("Int|Double|Float", inherited[0].text) is not None


class Swift(TreeLanguage):
    name = "swift"
    endings = ("swift",)
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "swift"
    comment_kinds = ("comment", "multiline_comment")
    verbatim_kinds = (
        "diagnostic",
        "line_string_literal",
        "multi_line_string_literal",
        "raw_string_literal",
        "regex_literal",
    )
    declaration_rules = SwiftDeclarations()

    def is_directive(self, comment: str) -> bool:
        return re.search(DIRECTIVE, comment) is not None

    def normal_form(self, source: bytes) -> Form | None:
        return None if FILLER in source else super().normal_form(_for_grammar(source))

    def declarations(self, source: bytes) -> list[Declaration] | None:
        return None if FILLER in source else super().declarations(_for_grammar(source))

    def normalise(self, tree: Tree) -> None:
        _note_conditions(tree)
        for comment in tree.comments:
            # Older tools look for the version in the first line only.
            if "swift-tools-version" in comment.text.lower():
                comment.note += f"line {tree.line_of(comment)}: {comment.text}"
        gaps.leave_out_trailing_commas(tree, ("array_literal", "dictionary_literal"))
        gaps.write_gaps(tree, gaps.find_gaps(tree), _meaning)
        check_nested_comments(tree)


def _for_grammar(source: bytes) -> bytes:
    """Rewrite what the grammar cannot read. Two different sources stay different, and lines stay in place."""
    source = re.sub(START_OF_COMPILER_LINE, rb"\1//", source)
    return re.sub(EMPTY_TUPLE, rb"\1" + FILLER, source)


def _names(node: Node) -> list[Node]:
    """The grammar calls types `name` too, so that field alone does not find the names."""
    if node.kind in NAMED_BY_KEYWORD:
        return children_of(node, node.kind.removesuffix("_declaration"))
    if node.kind == "enum_entry":
        return node.fields("name")
    if node.kind in PROPERTIES:
        names = []
        for pattern in children_of(node, "pattern"):
            names += children_of(pattern, "simple_identifier")
        return names

    for keyword in children_of(node, *KEYWORDS_BEFORE_NAME):
        later = [child for child in node.children if child.start >= keyword.end]
        return [child for child in later if child.kind not in Swift.comment_kinds][:1]
    return []


def _visibility(node: Node) -> str:
    for modifiers in children_of(node, "modifiers"):
        for modifier in children_of(modifiers, "visibility_modifier"):
            if "(" not in modifier.text:  # `private(set)` is about writing only
                return modifier.text
    return ""


def _note_conditions(tree: Tree) -> None:
    """Keep each `#if` line, and make it part of the declarations that it switches on and off."""
    conditions = [""]  # for each open `#if`, a digest of all that leads to the current branch
    for node in sorted([*tree.comments, *tree.of_kind(*DECLARING_KINDS)], key=lambda each: each.start):
        if node.kind in DECLARING_KINDS:
            node.note += conditions[-1]
            continue
        line = re.match(COMPILER_LINE, node.text)
        if line is None:
            continue

        keep_without_place(node)
        if not _starts_line(tree, node):
            node.note += "a comment after code"
        elif line[1] == "if":
            conditions.append(short_name(conditions[-1] + node.text.rstrip()))
        elif line[1] in ("elseif", "else"):
            conditions[-1] = short_name(conditions[-1] + node.text.rstrip())
        elif line[1] == "endif" and len(conditions) > 1:
            conditions.pop()


def _starts_line(tree: Tree, node: Node) -> bool:
    before = tree.leaf_before(node)
    return before is None or tree.line_breaks_between(before, node) > 0


def _meaning(tree: Tree, gap: Gap) -> str:
    """The spaces around an operator decide whether it is prefix, postfix or infix."""
    if gap.shape not in (NOTHING, LINE_END):
        return gap.shape
    # A slash may start or end a regular expression, depending on the spaces around it.
    if "/" in (gap.before.text[-1], gap.after.text[0]):
        return gap.shape
    if gap.after.kind == "." and gap.after.parent_kind == "navigation_suffix" and gaps.follows_operand(gap):
        return SPACE

    if gap.shape == NOTHING:
        return SPACE if gaps.is_free_space(tree, gap) or gaps.is_beside_colon(gap) else NOTHING
    if gap.after.kind in ("else", "catch_keyword") or _opens_body(gap.after):
        return SPACE
    if (
        gap.is_at_edge_of_item
        or _is_spaced_operator(tree, gap.before)
        or _is_spaced_operator(tree, gap.after)
    ):
        return SPACE
    return LINE_END


def _opens_body(token: Node) -> bool:
    return token.kind == "{" and token.parent_kind in BODIES_OF_TYPES_AND_FUNCTIONS


def _is_spaced_operator(tree: Tree, token: Node) -> bool:
    """With space on both sides, an operator joins two operands, whichever lines they are on."""
    if token.text not in CONTINUING_OPERATORS:
        return False
    return tree.source[token.start - 1].isspace() and tree.source[token.end].isspace()


LANGUAGES = [Swift()]
