"""Go."""

import re
from itertools import pairwise

from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import trailing_commas
from memobank.languages.trees.language import TreeLanguage, keep_comment
from memobank.languages.trees.nodes import Node, Tree

# For example `//go:build`, `//export F`, `// +build` and `package a // import "b"`.
DIRECTIVE = r'//(go:|export |extern |line |[a-z0-9]+:\w|nolint|sys)|/\*line |/[/*]\s*(\+\w|import "|#nosec)'
EXPECTED_OUTPUT = r"(?i)^/[/*]\s*(unordered )?output:"
DECLARING_KINDS = frozenset(
    """const_spec field_declaration function_declaration method_declaration method_elem type_alias type_spec
    var_spec""".split()
)
MEMBERS = ("field_declaration", "method_elem")
# Nodes whose items are separated by semicolons.
STATEMENT_LISTS = """const_declaration field_declaration_list import_spec_list interface_type source_file
    statement_list type_declaration var_spec_list""".split()
# At the end of a line, the compiler adds a semicolon after these, and after a name or a literal.
ENDS_STATEMENT = ("break", "continue", "fallthrough", "return", "++", "--", ")", "]", "}")


class GoDeclarations(DeclarationRules):
    wrapper_kinds = ("const_declaration", "type_declaration", "var_declaration", "var_spec_list")

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind not in DECLARING_KINDS:
            return None
        members = _members(node)
        if members is not None:
            # An embedded type has no name, so it counts as part of the header.
            named = [child for child in members.children if child.fields("name") and child.kind in MEMBERS]
            return DeclarationParts(node.fields("name"), [*named, members.children[-1]], members)
        return DeclarationParts(node.fields("name"), node.fields("body"), extends=_receiver_type(node))

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        return name.text[0].isupper()

    def is_ordered(self, parent: Node) -> bool:
        """In a `const` group, `iota` counts the lines above, and a bare name repeats the line above."""
        if parent.kind != "const_declaration":
            return False
        constants = [child for child in parent.children if child.kind == "const_spec"]
        return "iota" in parent.text or any(constant.field("value") is None for constant in constants)


class Go(TreeLanguage):
    name = "go"
    endings = ("go",)
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    grammar = "go"
    comment_kinds = ("comment",)
    verbatim_kinds = ("interpreted_string_literal", "raw_string_literal", "rune_literal")
    declaration_rules = GoDeclarations()
    block_kind = "block"
    multiline_quotes = (b"`",)

    def can_be_cut(self, source: bytes) -> bool:
        """An import of C, or an example, may make every comment of the file count."""
        return not any(sign in source for sign in (b'"C"', b"`C`", b"Example"))

    def head_for_block(self, tree: Tree) -> str:
        return 'import "C"; func f() ' if _counts_every_comment(tree) else "func f() "

    def is_directive(self, comment: str) -> bool:
        return re.match(DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        if _counts_every_comment(tree):
            for comment in tree.comments:
                keep_comment(tree, comment, comment.text)

        for comma in trailing_commas(tree):
            comma.leave_out()
        for semicolon in tree.of_kind(";"):
            if _is_optional(tree, semicolon):
                semicolon.leave_out()
        _note_misread_line_ends(tree)
        _note_split_operators(tree)


def _members(node: Node) -> Node | None:
    """Find the fields of a struct, or the methods of an interface."""
    type_ = node.field("type") if node.kind == "type_spec" else None
    if type_ is None or type_.kind not in ("interface_type", "struct_type"):
        return None
    return type_.children[-1] if type_.kind == "struct_type" else type_


def _receiver_type(node: Node) -> str:
    """Give `Pool` for a method of `*Pool[T]`, and nothing for any other declaration."""
    receiver = node.field("receiver")
    if receiver is None:
        return ""
    for parameter in receiver.children:
        for type_ in parameter.fields("type"):
            words = re.findall(r"\w+", type_.text.partition("[")[0])
            return words[-1] if words else ""
    return ""


def _counts_every_comment(tree: Tree) -> bool:
    return _uses_cgo(tree) or _has_example_output(tree)


def _uses_cgo(tree: Tree) -> bool:
    """cgo compiles the comment above `import "C"` as C code."""
    return any(spec.children[-1].text in ('"C"', "`C`") for spec in tree.of_kind("import_spec"))


def _has_example_output(tree: Tree) -> bool:
    """`go test` compares what an example prints with the comments from `// Output:` on."""
    return bool(re.search(r"\bfunc\s+Example", tree.source)) and tree.has_node("comment", EXPECTED_OUTPUT)


def _is_optional(tree: Tree, semicolon: Node) -> bool:
    if semicolon.parent_kind == "for_clause":
        return False  # in `for ;a(); {}` the semicolons tell which part `a()` is
    # At the start of a line it is a second semicolon, after the one that the compiler adds.
    before = tree.token_before(semicolon)
    return before is not None and tree.line_breaks_between(before, semicolon) == 0


def _note_misread_line_ends(tree: Tree) -> None:
    """Note each place where the compiler and the grammar disagree on whether a statement ends.

    The grammar reads over a line end where it expects no semicolon. But `switch f()` with its `{` on the
    next line is `switch f(); true {` to the compiler.
    """
    statement_ends = set()
    for statements in tree.of_kind(*STATEMENT_LISTS):
        for statement in tree.code_in(statements):
            if statement.is_named:
                statement_ends.add(statement.end)

    for token, following in pairwise(tree.tokens):
        ends_in_tree = token.end in statement_ends
        if tree.line_breaks_between(token, following) and _can_end_statement(token):
            if not ends_in_tree:
                token.note += "ends a statement"
        elif ends_in_tree and token.kind not in (";", ":") and following.kind not in (";", ")", "}"):
            token.note += "does not end a statement"


def _can_end_statement(token: Node) -> bool:
    return token.kind in ENDS_STATEMENT or token.is_named


def _note_split_operators(tree: Tree) -> None:
    """The compiler always reads `<-` as one operator. The grammar may read `a<-b` as `a < -b`."""
    for less_than in tree.of_kind("<"):
        if tree.source.startswith("<-", less_than.start):
            less_than.note += "starts an arrow"


LANGUAGES = [Go()]
