"""Scala 2 and 3. A file does not say which it is, so indentation counts in both."""

import re

from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import (
    COMMON_DIRECTIVE,
    check_nested_comments,
    keep_without_place,
    trailing_commas,
)
from memobank.languages.trees.gaps import (
    CLOSERS,
    LINE_END,
    NOTHING,
    SPACE,
    Gap,
    find_gaps,
    is_beside_colon,
    is_free_space,
    write_gaps,
)
from memobank.languages.trees.language import TreeLanguage
from memobank.languages.trees.nodes import Node, Tree

DIRECTIVE = rf"(?i){COMMON_DIRECTIVE}|scalafmt|scalafix|scalastyle|format: *o(n|ff)|\$COVERAGE-"
# Scala CLI and Mill read their settings from these.
BUILD_SETTING = ("//>", "/*>", "//|")
# Scala 2 reads these before anything else, so `\u000a` ends a line comment.
UNICODE_ESCAPE = "\\u"
TYPES = frozenset(
    """class_definition enum_definition given_definition object_definition package_object
    trait_definition""".split()
)
NAMED_KINDS = frozenset(
    """full_enum_case function_declaration function_definition simple_enum_case type_definition
    val_declaration var_declaration""".split()
)
MEMBER_LISTS = ("enum_body", "template_body", "with_template_body")
COMMA_LISTS = ("arguments", "class_parameters", "namespace_selectors", "parameters")
ENDS_OPERAND = (*CLOSERS, "character_literal", "false", "integer_literal", "string", "true")
# An empty line above one of these makes no difference.
IGNORES_EMPTY_LINE = frozenset(
    """. @ ) } abstract case class def else enum extends final given implicit import lazy object override
    package private protected sealed trait type val var with""".split()
)


class ScalaDeclarations(DeclarationRules):
    wrapper_kinds = ("enum_case_definitions", "extension_definition", "package_clause")

    def is_wrapper(self, node: Node) -> bool:
        if node.kind == "template_body":
            return node.parent_kind == "package_clause"
        return node.kind in self.wrapper_kinds

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind in ("val_definition", "var_definition"):
            return DeclarationParts(_bound_names(node))
        if node.kind not in TYPES and node.kind not in NAMED_KINDS:
            return None
        bodies = node.fields("body")
        members = bodies[0] if bodies and bodies[0].kind in MEMBER_LISTS else None
        end_markers = [child for child in node.children if child.kind == "end_marker"]
        return DeclarationParts(node.fields("name"), bodies + end_markers, members)

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        for child in node.children:
            if child.kind == "modifiers":
                return all(modifier.kind != "access_modifier" for modifier in child.children)
        return True


class Scala(TreeLanguage):
    name = "scala"
    endings = ("sbt", "sc", "scala")
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "scala"
    comment_kinds = ("block_comment", "comment")
    verbatim_kinds = (
        "character_literal",
        "end_marker",
        "interpolated_string",
        "string",
        "xml_expression",
        "xml_pattern",
    )
    declaration_rules = ScalaDeclarations()

    def is_directive(self, comment: str) -> bool:
        return comment.startswith(BUILD_SETTING) or re.search(DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        for comment in tree.comments:
            if comment.text.startswith(BUILD_SETTING) or UNICODE_ESCAPE in comment.text:
                keep_without_place(comment)
        for comma in trailing_commas(tree):
            # It is allowed only at the end of a line.
            closer = tree.token_after(comma)
            if comma.parent_kind in COMMA_LISTS and closer and tree.line_breaks_between(comma, closer):
                comma.leave_out()

        gaps = list(find_gaps(tree))
        layout = _Layout(tree, _wrapped_items(gaps))
        write_gaps(tree, gaps, layout.meaning)
        tree.root.note += layout.order_of_indents()
        check_nested_comments(tree)


def _bound_names(definition: Node) -> list[Node]:
    pattern = definition.field("pattern")
    if pattern is None:
        return []
    candidates = pattern.children if pattern.kind == "identifiers" else [pattern]
    return [name for name in candidates if name.kind == "identifier"]


class _Brackets:
    """An open bracket, and the line ends directly inside it."""

    def __init__(self, is_plain: bool) -> None:
        self.is_plain = is_plain  # whether lines end only between its items, so that no block is inside
        self.line_starts: list[Node] = []


def _wrapped_items(gaps: list[Gap]) -> set[Node]:
    """Find the tokens that start a line only because a plain list in `()` or `[]` is wrapped."""
    wrapped: set[Node] = set()
    open_brackets = [_Brackets(is_plain=False)]
    for gap in gaps:
        if gap.before.kind in ("(", "[", "{"):
            open_brackets.append(_Brackets(is_plain=True))
        innermost = open_brackets[-1]
        if "\n" in gap.text:
            innermost.line_starts.append(gap.after)
            in_braces = gap.before.kind == "{" or gap.after.kind == "}"
            if in_braces or gap.shape != LINE_END or not gap.is_at_edge_of_item:
                innermost.is_plain = False
        if gap.after.kind in CLOSERS and len(open_brackets) > 1:
            open_brackets.pop()
            if not innermost.is_plain:
                open_brackets[-1].is_plain = False
            elif gap.after.kind != "}":
                wrapped.update(innermost.line_starts)
    return wrapped


class _Layout:
    """Follows the indentation through a file. Its width does not count, but its order does."""

    def __init__(self, tree: Tree, wrapped: set[Node]) -> None:
        self._wrapped = wrapped
        self._indents = [_indent(tree, token) for token in tree.tokens[:1]]
        self._open_widths = [len(indent) for indent in self._indents]

    def meaning(self, tree: Tree, gap: Gap) -> str:
        if gap.after in self._wrapped:
            return SPACE
        if "\n" in gap.text:
            step = self._step_to(_indent(tree, gap.after))
            if gap.has_blank_line and _may_continue(gap):
                step += " after an empty line"
            return gap.shape + step
        if gap.shape == NOTHING and (is_free_space(tree, gap) or is_beside_colon(gap)):
            return SPACE
        return gap.shape

    def order_of_indents(self) -> str:
        """Rank all lines by indentation, since the compiler may compare lines that are far apart."""
        if len(set("".join(self._indents))) > 1:
            return repr(self._indents)  # tabs are mixed with spaces, or a comment starts a line of code
        ranks = {indent: rank for rank, indent in enumerate(sorted(set(self._indents)))}
        return repr([ranks[indent] for indent in self._indents])

    def _step_to(self, indent: str) -> str:
        self._indents.append(indent)
        step = ""
        while self._open_widths and self._open_widths[-1] > len(indent):
            self._open_widths.pop()
            step += "<"
        if not self._open_widths or self._open_widths[-1] < len(indent):
            self._open_widths.append(len(indent))
            step += ">"
        return step


def _indent(tree: Tree, token: Node) -> str:
    line_start = tree.source.rfind("\n", 0, token.start) + 1
    return tree.source[line_start : token.start]


def _may_continue(gap: Gap) -> bool:
    """Whether the next line may belong to this one, as `{ }` does after `f`. An empty line prevents that."""
    if gap.before.kind in ("{", "=", "=>", ":", ",", ";", "("):
        return False
    if _ends_annotation(gap.before):
        return True
    if gap.after.kind in IGNORES_EMPTY_LINE:
        return False
    # `a.b` and `f()` are complete. A bare name or a symbol may be an operator that waits for its operand.
    is_complete = gap.before.kind in ENDS_OPERAND or gap.before.parent_kind == "field_expression"
    return not (is_complete and gap.after.text[0].isalpha())


def _ends_annotation(token: Node) -> bool:
    outer = token.parent.parent if token.parent else None
    return token.parent_kind == "annotation" or (outer is not None and outer.kind == "annotation")


LANGUAGES = [Scala()]
