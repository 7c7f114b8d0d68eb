"""JavaScript, with JSX. TypeScript builds on it, so the node kinds of both grammars are here.

The rules for literals, parentheses and semicolons are long, and each has a file of its own.
"""

import re

from memobank.languages._javascript_literals import normalise_literals
from memobank.languages._javascript_parentheses import normalise_parentheses
from memobank.languages._javascript_semicolons import lift_trailing_comments, normalise_semicolons
from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import leave_out_brackets, trailing_commas
from memobank.languages.trees.language import TreeLanguage
from memobank.languages.trees.nodes import Node, Tree

TOOL_DIRECTIVE = "|".join(
    [
        r"^///\s*<",  # /// <reference path="a" />
        r"^/[/*][#@!]",  # a source map, or a licence that a minifier keeps
        r"[@#]__\w+__",  # @__PURE__
        r"@(ts-|jsx|flow|deprecated|internal|\w+-environment|vite-|refresh|ngInject)",
        r"webpack[A-Z]|\$Flow",
        r"^/[/*]+\s*(eslint|tslint|jshint|oxlint|istanbul|[cv]8 ignore|node:coverage|\w+-ignore)",
        r"^/\*\s*globals?\b",
    ]
)
JSDOC_TYPE = r"@(type|param|return|template|satisfies)"
JSDOC_TAG_LINE = r"(?m)^[ \t/*]*(@(param|return|type))"

DECLARING_KINDS = frozenset(
    """abstract_class_declaration abstract_method_signature class_declaration enum_assignment
    enum_declaration field_definition function_declaration function_signature generator_function_declaration
    interface_declaration internal_module method_definition method_signature module property_signature
    public_field_definition type_alias_declaration variable_declarator""".split()
)
FUNCTION_KINDS = frozenset(
    """arrow_function function_declaration function_expression generator_function
    generator_function_declaration method_definition""".split()
)
VALUES_WITH_BODY = ("arrow_function", "class", "function_expression", "generator_function")
MEMBER_LISTS = ("class_body", "enum_body", "interface_body", "object", "object_type", "statement_block")
PATTERN_KINDS = ("array_pattern", "object_pattern", "rest_pattern")


class JavaScriptDeclarations(DeclarationRules):
    wrapper_kinds = (
        "ambient_declaration",
        "export_statement",
        "expression_statement",  # the grammar takes a namespace for an expression
        "lexical_declaration",
        "variable_declaration",
    )
    prefix_kinds = ("decorator",)

    def is_wrapper(self, node: Node) -> bool:
        if node.kind in MEMBER_LISTS:
            # The braces of `declare global { ... }` and of `export default { ... }`.
            return node.parent_kind in self.wrapper_kinds
        return node.kind in self.wrapper_kinds

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind == "property_identifier" and node.parent_kind == "enum_body":
            return DeclarationParts([node])
        if node.kind not in DECLARING_KINDS:
            return None
        names = _bound_names(node.fields("name") or node.fields("property"))
        value = node.field("value")
        if value is None:
            return DeclarationParts(names, node.fields("body"), _members(node))
        if value.kind == "object_type":
            return DeclarationParts(names, [value], value)
        return DeclarationParts(names, _bodies_in(value), _members(value))

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        if not is_member:
            return "export" in keywords
        if "private" in keywords or "protected" in keywords:
            return False
        return not name.text.startswith(("#", "_"))


class JavaScript(TreeLanguage):
    name = "javascript"
    endings: tuple[str, ...] = ("js", "jsx", "mjs", "cjs")
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "javascript"
    comment_kinds = ("comment",)
    verbatim_kinds = ("regex", "string")
    declaration_rules = JavaScriptDeclarations()
    block_kind = "statement_block"
    multiline_quotes = (b"`",)

    def can_be_cut(self, source: bytes) -> bool:
        return True

    def can_fold(self, block: Node) -> bool:
        """The block of a namespace holds declarations."""
        return block.parent_kind not in ("internal_module", "module", *JavaScriptDeclarations.wrapper_kinds)

    def head_for_block(self, tree: Tree) -> str:
        return "function f() "

    def is_directive(self, comment: str) -> bool:
        return bool(re.search(TOOL_DIRECTIVE, comment) or re.search(JSDOC_TYPE, comment))

    def directive_text(self, comment: str) -> str:
        """Leave out the prose that comes before the tags of a JSDoc comment."""
        tag = re.search(JSDOC_TAG_LINE, comment)
        if tag is not None:
            prose = comment[: tag.start()]
            if "@" not in prose and not self.is_directive(prose):
                # A type checker reads `/**`, but not `/*` or `//`.
                opening = "/**" if comment.startswith("/**") else "//"
                comment = opening + comment[tag.start(1) :]
        return super().directive_text(comment)

    def normalise(self, tree: Tree) -> None:
        lift_trailing_comments(tree)
        for comma in trailing_commas(tree):
            comma.leave_out()
        normalise_literals(tree)
        for construction in tree.of_kind("new_expression"):
            _normalise_empty_arguments(tree, construction)
        for function in tree.of_kind("arrow_function"):
            _normalise_single_parameter(function)
        normalise_parentheses(tree)
        normalise_semicolons(tree)


def _bound_names(targets: list[Node]) -> list[Node]:
    """List the names that a declaration binds: `a` and `c` in `const {a, b: c} = d`."""
    names = []
    pending = targets[::-1]
    while pending:
        node = pending.pop()
        if node.kind in PATTERN_KINDS:
            pending += [child for child in reversed(node.children) if child.is_named]
        elif node.kind == "pair_pattern":
            pending += node.fields("value")
        elif node.kind in ("assignment_pattern", "object_assignment_pattern"):
            pending += node.fields("left")
        elif node.kind != "comment":
            names.append(node)
    return names


def _members(node: Node) -> Node | None:
    """Find the list of members. What a function declares inside itself is not a member."""
    if node.kind in MEMBER_LISTS:
        return node
    body = node.field("body")
    if node.kind in FUNCTION_KINDS or body is None or body.kind not in MEMBER_LISTS:
        return None
    return body


def _bodies_in(value: Node) -> list[Node]:
    """Find the body of a function, also where calls wrap it, as in `memo(() => { ... })`."""
    bodies = []
    pending = [value]
    while pending:
        node = pending.pop()
        if node.kind in VALUES_WITH_BODY:
            bodies += node.fields("body")
        for arguments in node.fields("arguments"):
            pending += reversed(arguments.children)
    return bodies


def _normalise_empty_arguments(tree: Tree, construction: Node) -> None:
    """Write `new A()` as `new A`. The shape of the tree still tells `new A().b` from `new A.b`."""
    for arguments in construction.fields("arguments"):
        if len(tree.code_in(arguments)) == 2:
            leave_out_brackets(arguments)


def _normalise_single_parameter(function: Node) -> None:
    """Write `(a) => b` as `a => b`."""
    for parameters in function.fields("parameters"):
        inside = [child for child in parameters.children if child.is_named]
        if len(inside) != 1:
            continue
        parameter = inside[0]
        if parameter.kind == "required_parameter" and len(parameter.children) == 1:
            parameter = parameter.children[0]
        if parameter.kind == "identifier":
            parameters.written_as = [parameter]


LANGUAGES = [JavaScript()]
