"""Which parentheses mean nothing in JavaScript and TypeScript.

The shape of a tree already shows what is grouped, so most parentheses can be left out. But that holds
only where the tree is right: the grammar reads `a + b!` as `(a + b)!`, and `await f<T>()` as
`(await f)<T>()`. So we check each expression against the language's own order of operators, and keep
its parentheses if it breaks that order.

Types have the same trouble: the grammar reads `readonly A[] | B` as `readonly (A[] | B)`. There we go by
the tokens on both sides, and leave out only parentheses that the language does not need.
"""

from memobank.languages.trees.form import leave_out_brackets
from memobank.languages.trees.nodes import Node, Tree

PARENTHESES = "parenthesized_expression"
# From the loosest to the tightest. A binary expression goes by its operator, any other by its kind.
OPERATOR_ORDER = [
    "sequence_expression",
    "arrow_function assignment_expression augmented_assignment_expression ternary_expression"
    " yield_expression",
    "|| ??",
    "&&",
    "|",
    "^",
    "&",
    "== != === !==",
    "< <= > >= in instanceof as_expression satisfies_expression",
    "<< >> >>>",
    "+ -",
    "* / %",
    "**",
    "await_expression type_assertion unary_expression",
    "update_expression",
    "call_expression instantiation_expression member_expression new_expression non_null_expression"
    " subscript_expression",
]

# From the loosest to the tightest.
LOOSE, UNION, INTERSECTION, PREFIX, POSTFIX = range(5)
TYPE_RANKS = {
    "conditional_type": LOOSE,
    "constructor_type": LOOSE,
    "function_type": LOOSE,
    "infer_type": LOOSE,
    "union_type": UNION,
    "intersection_type": INTERSECTION,
    "index_type_query": PREFIX,
    "readonly_type": PREFIX,
    "array_type": POSTFIX,
    "lookup_type": POSTFIX,
}
# How tight a type must be to stand after each token, or before it, without parentheses.
NEEDED_AFTER = {"extends": UNION, "|": UNION, "&": INTERSECTION, "keyof": PREFIX, "readonly": PREFIX}
NEEDED_BEFORE = {"extends": UNION, "?": UNION, "|": UNION, "&": INTERSECTION, "[": POSTFIX}


def _ranks() -> dict[str, int]:
    ranks = {}
    for rank, operators in enumerate(OPERATOR_ORDER):
        for operator in operators.split():
            ranks[operator] = rank
    return ranks


RANKS = _ranks()
OPERATOR_KINDS = frozenset(
    ["binary_expression", "arrow_function", "type_assertion"]
    + [operator for operator in RANKS if operator.endswith("_expression")]
)
ASSIGNMENT_RANK = RANKS["assignment_expression"]
PREFIX_RANK = RANKS["unary_expression"]
POSTFIX_RANK = RANKS["call_expression"]
# A name, a literal, or anything in brackets.
PRIMARY_RANK = len(OPERATOR_ORDER)
GROUPS_FROM_THE_RIGHT = (ASSIGNMENT_RANK, RANKS["**"], PREFIX_RANK)
LOGICAL_OPERATORS = ("??", "||", "&&")
# A statement that starts with one of these is a declaration or a block, and never an expression.
STATEMENT_OPENERS = ("{", "async", "class", "function", "let")
# Only some expressions may stand in these places without parentheses.
STRICT_PLACES = ("class_heritage", "decorator", "extends_clause")


def normalise_parentheses(tree: Tree) -> None:
    """Leave out the parentheses that only group."""
    _note_misread_openings(tree)

    in_doubt: set[Node] = set()
    for node in tree.of_kind(*OPERATOR_KINDS):
        if _is_misread(tree, node):
            node.note += "misread"
            if node not in in_doubt:
                in_doubt.update(_whole_expression(node))

    for node in tree.of_kind(PARENTHESES):
        if node not in in_doubt and not _does_more_than_group(tree, node):
            leave_out_brackets(node)
    _flatten_logical_chains(tree)


def _flatten_logical_chains(tree: Tree) -> None:
    """`a || (b || c)` means `(a || b) || c`, so a formatter drops the parentheses of both."""
    for node in tree.of_kind("binary_expression"):
        operator = _operator(tree, node)
        if operator not in LOGICAL_OPERATORS:
            continue
        outer = node.parent
        while outer is not None and outer.kind == PARENTHESES:
            outer = outer.parent
        if outer is not None and _operator(tree, outer) == operator:
            node.written_as = node.children


def _note_misread_openings(tree: Tree) -> None:
    """The grammar takes `function () {}()` for a call, although it is one only in parentheses."""
    for statement in tree.of_kind("expression_statement"):
        if tree.first_token(statement).text in STATEMENT_OPENERS:
            statement.note += "misread"
    for export in tree.of_kind("export_statement"):
        for value in export.fields("value"):
            if tree.first_token(value).kind in ("async", "class", "function"):
                value.note += "a declaration"


def _operator(tree: Tree, node: Node) -> str:
    if node.kind == "binary_expression":
        return tree.code_in(node)[1].kind
    return node.kind if node.kind in OPERATOR_KINDS else ""


def _rank(tree: Tree, node: Node) -> int:
    return RANKS.get(_operator(tree, node), PRIMARY_RANK)


def _is_misread(tree: Tree, node: Node) -> bool:
    """Whether an operator has an operand that it could only have in parentheses."""
    children = tree.code_in(node)
    left = children[0]
    right = children[-1]
    if left.kind == "identifier" and left.text in ("await", "yield"):
        return True  # the grammar may read `await (a)` as a call
    if left.kind not in OPERATOR_KINDS and right.kind not in OPERATOR_KINDS:
        return False

    rank = _rank(tree, node)
    if rank == POSTFIX_RANK and left.kind == "new_expression" and left.field("arguments") is None:
        return True  # in `new A!`, the `!` belongs to `A`
    if min(_rank(tree, left), _rank(tree, right)) < rank:
        return True
    if node.kind == "binary_expression" and _mixes_operators(tree, node, left, right):
        return True
    if rank in GROUPS_FROM_THE_RIGHT:
        return _rank(tree, left) == rank
    return _rank(tree, right) == rank and node.kind != "new_expression"


def _mixes_operators(tree: Tree, node: Node, left: Node, right: Node) -> bool:
    """Find what the grammar accepts and the language refuses or reads in another way."""
    operator = _operator(tree, node)
    if operator == "**":
        return _rank(tree, left) == PREFIX_RANK  # -a ** b
    if operator == ">":
        # In TypeScript, the `<` and `>` of tag<T>`text` hold a type.
        return _operator(tree, left) == "<" or tree.first_token(right).kind == "`"
    operators = {operator, _operator(tree, left), _operator(tree, right)}
    if operator in LOGICAL_OPERATORS and "??" in operators:
        return "||" in operators or "&&" in operators
    return False


def _whole_expression(node: Node) -> list[Node]:
    """List the operators and parentheses that are joined to this operator."""
    while node.parent is not None and _is_operator_or_group(node.parent):
        node = node.parent
    # Parentheses around all of it, as after `return`, are not in doubt.
    while node.kind == PARENTHESES and len(node.children) == 3:
        node = node.children[1]

    found = []
    pending = [node]
    while pending:
        node = pending.pop()
        found.append(node)
        pending += filter(_is_operator_or_group, node.children)
    return found


def _is_operator_or_group(node: Node) -> bool:
    return node.kind in OPERATOR_KINDS or node.kind == PARENTHESES


def _does_more_than_group(tree: Tree, node: Node) -> bool:
    parent = node.parent
    if parent is None:
        return False
    inner = tree.code_in(node)[1]
    is_first = parent.children[0] is node

    before = tree.leaf_before(node)
    if before is not None and before.kind == "comment" and before.written_as:
        return True  # the cast `/** @type {A} */ (a)`, or what `/* @__PURE__ */` applies to
    if parent.kind == "expression_statement" and inner.kind in ("string", PARENTHESES):
        return True  # `("use strict")` is not a directive
    if parent.kind in ("assignment_expression", "augmented_assignment_expression") and is_first:
        return inner.kind not in ("member_expression", "subscript_expression")  # `(f) = () => {}` has no name
    if _rank(tree, parent) == POSTFIX_RANK and (is_first or parent.kind == "new_expression"):
        return _ends_a_chain(inner, parent)
    return parent.kind in STRICT_PLACES


def _ends_a_chain(inner: Node, parent: Node) -> bool:
    """`(a?.b).c` fails where `a?.b.c` does not, and `new (a())` is not `new a()`."""
    while inner.kind in OPERATOR_KINDS:
        if any(child.kind in ("?.", "optional_chain") for child in inner.children):
            return True
        if inner.kind == "call_expression" and parent.kind == "new_expression":
            return True
        inner = inner.children[0]
    return inner.kind == PARENTHESES and inner.parent_kind == PARENTHESES


def normalise_type_parentheses(tree: Tree) -> None:
    for node in tree.of_kind("parenthesized_type"):
        if _loosest_rank(tree.code_in(node)[1]) >= _needed_rank(tree, node):
            leave_out_brackets(node)


def _needed_rank(tree: Tree, node: Node) -> int:
    if node.parent_kind == "optional_type":
        return POSTFIX  # [(A | B)?]
    before = tree.token_before(node)
    after = tree.token_after(node)
    return max(
        NEEDED_AFTER.get(before.kind, LOOSE) if before else LOOSE,
        NEEDED_BEFORE.get(after.kind, LOOSE) if after else LOOSE,
    )


def _loosest_rank(inner: Node) -> int:
    """Find the loosest operator that no brackets enclose."""
    if inner.kind == "parenthesized_type":
        return LOOSE  # of two pairs, the inner one is left out

    loosest = POSTFIX
    pending = [inner]
    while pending:
        node = pending.pop()
        if node.kind in TYPE_RANKS:
            loosest = min(loosest, TYPE_RANKS[node.kind])
            pending += node.children[:1] if node.kind == "lookup_type" else node.children
    return loosest
