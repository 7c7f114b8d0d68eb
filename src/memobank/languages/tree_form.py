"""A tree-sitter tree written out without its layout, comments, quote style and trailing commas."""

import re
from collections.abc import Collection, Iterable

from tree_sitter import Node

from memobank.languages.grammars import Grammar

CLOSERS = (")", "]", "}", ">")
# `(a,)` and `(a)` differ in Rust, and a macro may tell any two token streams apart.
COMMA_MATTERS = ("token_tree", "token_tree_pattern", "token_repetition", "token_repetition_pattern")
ONE_TUPLES = ("tuple_pattern", "tuple_type")
# The common macros that rustfmt lays out as calls; all of them accept a trailing comma.
CALL_LIKE_MACROS = re.compile(
    r"(e?print|write)(ln)?|format|vec|panic|todo|unreachable|(debug_)?assert(_eq|_ne)?"
    r"|((log|tracing)::)?(trace|debug|info|warn|error)|(anyhow::)?(anyhow|bail|ensure)"
)
MEMBER_LISTS = ("object_type", "interface_body", "class_body")
VERBATIM = re.compile(r"string|char|rune|regex|text_block|template_literal_type")


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="surrogateescape")


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


class FormWriter:
    def __init__(self, grammar: Grammar, source: bytes) -> None:
        self._grammar = grammar
        # Cgo compiles comments, and the lines after `// Output:` are an example's assertion.
        comments_are_code = grammar.module.endswith("_go") and re.search(
            rb'(?m)^\s*(import\s+)?"C"|//\s*(Unordered o|O)utput:', source
        )
        self._directive = re.compile("" if comments_are_code else grammar.directive)

    def form(self, nodes: Iterable[Node], leave_out: Collection[Node | None] = ()) -> str:
        out: list[str] = []
        pending: list[Node | str] = [*reversed(list(nodes))]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                out.append(node)
            elif node not in leave_out:
                pending += reversed(self._expand(node))
        return "\0".join(filter(None, out))

    def _expand(self, node: Node) -> list[Node | str]:
        kind = node.type
        if is_comment(node):
            return [self._comment(node)]
        if self._grammar.is_script and (special := _script_form(node)) is not None:
            return special
        if not node.child_count or (node.is_named and VERBATIM.search(kind)):
            return [f"{kind}:{text_of(node)}"]
        if kind in COMMA_MATTERS and not _is_call_like(node):
            return [f"({kind}", *_with_spacing(node), ")"]
        return [f"({kind}", *self._significant(node), ")"]

    def _comment(self, node: Node) -> str:
        text = text_of(node)
        if not self._directive.search(text):
            return ""
        if self._grammar.is_script and (tag := re.search(r"(?m)^[\s/*]*@(param|return|type)", text)):
            prose = text[: tag.start()]
            text = (
                text
                if self._directive.search(prose) or "@" in prose
                else text[tag.start() :].lstrip("/* \t\n")
            )
        # Most directives act on a line, so what shares theirs is part of their meaning.
        before = node.prev_sibling
        trails = before is not None and before.end_point[0] == node.start_point[0]
        return f"comment:{trails}:{' '.join(text.split())}"

    def _significant(self, node: Node) -> list[Node]:
        children = node.children
        code = [child for child in children if not is_comment(child)]
        dropped = []
        if (
            len(code) > 2
            and code[-2].type == ","
            and code[-1].type in CLOSERS
            and code[-3].type not in (",", "[")
        ):
            is_one_tuple = node.type in ONE_TUPLES and len(code) == 4 and not self._grammar.is_script
            dropped += [] if is_one_tuple else [code[-2]]
        elif node.type in ("where_clause", "match_arm") and code[-1].type == ",":
            dropped.append(code[-1])
        elif node.type == "enum_body" and [c.type for c in code[-3:-1]] == [",", "enum_body_declarations"]:
            dropped.append(code[-3])
        if self._grammar.optional_semicolons and node.type not in ("for_statement", "for_clause"):
            separators = (";", "\n", ",") if node.type in MEMBER_LISTS else (";", "\n")
            dropped += [child for child in code if child.type in separators]
        skip = {child.id for child in dropped}
        return [child for child in children if child.id not in skip]


def _is_call_like(tokens: Node) -> bool:
    """Whether these are the arguments of a standard macro, or of an attribute such as `derive`."""
    owner = tokens.parent
    name = owner.child_by_field_name("macro") if owner else None
    return bool((owner and owner.type == "attribute") or (name and CALL_LIKE_MACROS.fullmatch(text_of(name))))


def _with_spacing(tokens: Node) -> list[Node | str]:
    """Inside a macro `- >` is not `->`, and the grammar leaves some punctuation out of the tree."""
    pieces: list[Node | str] = []
    source, position = tokens.text or b"", 0
    for child in tokens.children:
        pieces += [
            *source[position : child.start_byte - tokens.start_byte].decode(errors="replace").split(),
            child,
        ]
        position = child.end_byte - tokens.start_byte
    return pieces


def _script_form(node: Node) -> list[Node | str] | None:
    """What Prettier rewrites in JavaScript and TypeScript with no change of meaning."""
    kind, parent = node.type, node.parent.type if node.parent else ""
    if kind == "string":
        inner = text_of(node)[1:-1]
        if parent != "jsx_attribute":
            inner = re.sub(r"\\(.)", lambda escape: escape[1] if escape[1] in "'\"" else escape[0], inner)
        return [f"string:{inner}"]
    if kind == "jsx_element":
        return ["(jsx_element", *_jsx_children(node), ")"]
    if kind == "parenthesized_expression":
        # These are no mere grouping: `(a?.b).c`, `("use strict")`, `(a) = () => {}`.
        inner_kinds = [child.type for child in node.named_children]
        is_directive = parent == "expression_statement" and "string" in inner_kinds
        is_target = parent == "assignment_expression" and inner_kinds == ["identifier"]
        is_chain = "?." in text_of(node) and parent.startswith(("member", "subscript", "call", "non_null"))
        return None if is_directive or is_target or is_chain else list(node.named_children)
    if kind == "formal_parameters" and parent == "arrow_function" and node.named_child_count == 1:
        only = text_of(node.named_children[0])
        return [f"identifier:{only}"] if only.isidentifier() else None
    if kind == "union_type" and node.named_child_count == 1:
        return list(node.named_children)
    return None


def _jsx_children(element: Node) -> list[Node | str]:
    """JSX keeps spaces within a line and drops those around a line break."""
    pieces: list[Node | str] = []
    source, position = element.text or b"", 0
    for child in element.children:
        if child.type not in ("jsx_text", "html_character_reference"):
            between = source[position : child.start_byte - element.start_byte].decode(
                errors="surrogateescape"
            )
            lines = re.split(r"[ \t]*\n[ \t\n]*", between)
            text = " ".join(filter(None, lines))
            pieces += [f"text:{text}" if text else "", child]
            position = child.end_byte - element.start_byte
    return pieces
