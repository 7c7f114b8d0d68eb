"""Ruby."""

import re
from copy import copy

from memobank.languages.base import CommentMarkers
from memobank.languages.trees import gaps
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.form import (
    COMMON_DIRECTIVE,
    count_every_character,
    ignore_kind_of_quotes,
    keep_without_place,
    trailing_commas,
)
from memobank.languages.trees.gaps import LINE_END, NOTHING, SPACE, Gap
from memobank.languages.trees.language import TreeLanguage, keep_comment
from memobank.languages.trees.nodes import Node, Tree

ENCODING = r"(?i)coding\s*[:=]"
MAGIC_COMMENT = (
    r"(?i)frozen[_-]string[_-]literal|warn[_-](indent|past[_-]scope)|shareable[_-]constant[_-]value"
    r"|-\*-|^#\s*(typed|rbs_inline|compiled)\s*:"
)
# `#:` and `#|` hold types for RBS. `#\` holds options for rackup.
DIRECTIVE = (
    rf"(?i){COMMON_DIRECTIVE}|rubocop\s*:|standard\s*:\s*(dis|en)able|:(nocov|nodoc|reek):|simplecov|brakeman"
    r"|@(rbs|type|dynamic|implements)\b|i18n-tasks-use|^#[:|\\!\[]"
)
SCOPES = ("class", "module", "singleton_class")
METHODS = ("method", "singleton_method")
ATTRIBUTES = ("attr", "attr_accessor", "attr_reader", "attr_writer")
# Each of these defines the method that its first argument names.
METHOD_MAKERS = ("alias_method", "define_method", "define_singleton_method")
HIDING_CALLS = ("private", "private_class_method", "private_constant", "protected")
VISIBILITY_CALLS = (*HIDING_CALLS, "module_function", "public")
CONTINUING_OPERATORS = ("=", "+=", "||=", "=>", "==", "+", "&&", "||")
OPERATIONS = ("assignment", "binary", "operator_assignment", "optional_parameter", "pair")


class RubyDeclarations(DeclarationRules):
    # A definition is a statement, so it may be inside a condition, a block or a call, as in `private def f`.
    wrapper_kinds = tuple(
        """argument_list begin block block_body call case do_block else elsif ensure if if_modifier rescue
        then unless unless_modifier when""".split()
    )
    prefix_kinds = ("sorbet_signature",)

    def is_wrapper(self, node: Node) -> bool:
        if node.kind == "body_statement":
            return node.parent_kind not in SCOPES
        return node.kind in self.wrapper_kinds

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind in SCOPES:
            names, outer = _split_path(node.field("name"))
            return DeclarationParts(names, node.fields("body"), node.field("body"), outer)
        if node.kind in METHODS:
            owner = node.field("object")
            outer = owner.text if owner and owner.kind == "constant" else ""
            return DeclarationParts(node.fields("name"), node.fields("body"), extends=outer)
        if node.kind in ("assignment", "operator_assignment"):
            names, outer = _split_path(node.field("left"))
            value = node.field("right")
            # As in `Point = Struct.new(:x) do`.
            block = value.field("block") if value else None
            return DeclarationParts(names, members=block, extends=outer) if names else None
        if node.kind == "alias":
            return DeclarationParts([_without_colon(name) for name in node.fields("name")])
        if _called(node) in ATTRIBUTES:
            return DeclarationParts(_symbols(node))
        if _called(node) in METHOD_MAKERS:
            return DeclarationParts(_symbols(node)[:1], node.fields("block"))
        return None

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        call = node.parent.parent if node.parent else None
        if call is not None and _called(call) in HIDING_CALLS:
            return False
        return not any(word in HIDING_CALLS for word in node.note.split())


class Ruby(TreeLanguage):
    name = "ruby"
    endings = ("gemspec", "rake", "rb", "ru")
    comment_markers = CommentMarkers(line=("#",), block=(("=begin", "\n=end"),))
    grammar = "ruby"
    comment_kinds = ("comment",)
    verbatim_kinds = (
        "character",
        "delimited_symbol",
        "heredoc_body",
        "regex",
        "string",
        "string_array",
        "subshell",
        "symbol_array",
    )
    declaration_rules = RubyDeclarations()

    def is_directive(self, comment: str) -> bool:
        return bool(re.search(DIRECTIVE, comment) or re.search(MAGIC_COMMENT, comment))

    def normalise(self, tree: Tree) -> None:
        _keep_directives(tree)
        ignore_kind_of_quotes(tree)
        _note_heredocs(tree)
        _note_definitions(tree)
        for comma in trailing_commas(tree):
            if _is_optional(comma):
                comma.leave_out()
        gaps.write_gaps(tree, gaps.find_gaps(tree), _meaning)

        data = re.search(r"(?m)^.*__END__", tree.source)
        if data:
            tree.root.note += tree.source[data.start() :]
        if not all(_is_whole_comment(tree, comment) for comment in tree.comments):
            count_every_character(tree)


def _split_path(path: Node | None) -> tuple[list[Node], str]:
    """Split `A::B::C` into the name `C` and the text `A.B`. There is no name unless it is a constant."""
    if path is None or path.kind not in ("constant", "scope_resolution"):
        return [], ""
    outer = path.text.rpartition("::")[0].removeprefix("::")
    return path.fields("name") or [path], outer.replace("::", ".")


def _called(node: Node) -> str:
    """Give `f` for the call `f a`, and nothing for `b.f a` or any other node."""
    if node.kind != "call" or node.field("receiver"):
        return ""
    return node.children[0].text


def _symbols(call: Node) -> list[Node]:
    arguments = call.field("arguments")
    if arguments is None:
        return []
    return [_without_colon(child) for child in arguments.children if child.kind == "simple_symbol"]


def _without_colon(symbol: Node) -> Node:
    name = copy(symbol)
    if name.text.startswith(":"):
        name.start += 1
    return name


def _keep_directives(tree: Tree) -> None:
    in_annotation = False
    for comment in tree.comments:
        if re.search(MAGIC_COMMENT, comment.text):
            keep_without_place(comment)
        # The encoding counts in the first line, or in the second after a shebang.
        if tree.line_of(comment) <= 2 and re.search(ENCODING, comment.text):
            comment.note += f"line {tree.line_of(comment)}: {comment.text}"

        # An `@rbs` annotation may go on in the comments below it.
        if in_annotation:
            keep_comment(tree, comment, comment.text)
        after = tree.leaf_after(comment)
        goes_on = after is not None and after.kind == "comment"
        in_annotation = goes_on and (in_annotation or "@rbs" in comment.text)


def _is_whole_comment(tree: Tree, comment: Node) -> bool:
    """`=begin` and `=end` work only as the first word of a line. The grammar is less strict."""
    if comment.text.startswith("#"):
        return True
    starts_line = tree.source[comment.start - 1] == "\n"
    end = re.search(r"\n=end(?!\S).*", comment.text)
    if not starts_line or not re.match(r"=begin\s", comment.text) or end is None:
        return False
    return end.end() == len(comment.text) and tree.source[comment.end] == "\n"


def _note_heredocs(tree: Tree) -> None:
    """Make each heredoc part of the code that opens it. The grammar may put it after the declaration."""
    openings = list(tree.of_kind("heredoc_beginning"))
    bodies = list(tree.of_kind("heredoc_body"))
    if len(openings) != len(bodies):
        count_every_character(tree)
    for opening, body in zip(openings, bodies, strict=False):
        # Take whole lines: with a space after it, the closing word does not close the heredoc.
        start = tree.source.find("\n", (tree.leaf_before(body) or opening).end)
        end = tree.source.find("\n", body.end)
        opening.note += tree.source[start:end]


def _note_definitions(tree: Tree) -> None:
    """Make the statements that act on a definition part of it."""
    for body in tree.of_kind("program", "body_statement"):
        _note_visibility(tree.code_in(body))
    for statement in tree.of_kind("if_modifier", "unless_modifier"):
        condition = tree.source[statement.children[0].end : statement.end]
        statement.children[0].note += repr(condition.split())
    for call in tree.of_kind("call"):
        if _called(call) == "sig" and call.field("block"):
            call.kind = "sorbet_signature"


def _note_visibility(statements: list[Node]) -> None:
    """A bare `private` acts on the methods below it, and `private :f` on the one that it names."""
    by_name: dict[str, str] = {}
    for statement in statements:
        if _called(statement) in VISIBILITY_CALLS:
            by_name.update((name.text, _called(statement)) for name in _symbols(statement))

    default = ""
    for statement in statements:
        if statement.kind == "identifier" and statement.text in VISIBILITY_CALLS:
            default = statement.text
            continue
        parts = Ruby.declaration_rules.parts(statement)
        if parts is None:
            continue
        inherited = default if statement.kind in ("call", "method") else ""
        words = {by_name.get(name.text, inherited) for name in parts.names}
        statement.note += " ".join(sorted(words - {""}))


def _is_optional(comma: Node) -> bool:
    """A last comma counts in a pattern and in `|a,|`, and is an error after `&block` or `...`."""
    if comma.parent is None or comma.parent.kind not in ("argument_list", "array", "hash"):
        return False
    return all(item.kind not in ("block_argument", "forward_argument") for item in comma.parent.children)


def _meaning(tree: Tree, gap: Gap) -> str:
    if gap.after.kind == "heredoc_body":
        return gap.shape.strip() or SPACE  # the line end is part of the heredoc
    if "\\" in gap.shape:
        # A backslash joins only the very next line, even if that is empty or a comment.
        return gap.shape + re.sub(r"(?m)^[ \t]+", "", gap.text)
    if gap.shape not in (NOTHING, LINE_END):
        return gap.shape
    if gap.is_at_edge_of_item:
        return SPACE
    if gap.after.kind in (".", "&.") and gaps.follows_operand(gap):
        # A chain of calls goes on after a `#` comment, but not after an empty line.
        is_broken = gap.has_blank_line or "\n=begin" in gap.text
        return LINE_END if is_broken else SPACE

    if gap.shape == LINE_END:
        continues = gap.before.kind in CONTINUING_OPERATORS and gap.before.parent_kind in OPERATIONS
        return SPACE if continues else LINE_END
    # In `def a=(b)`, the sign is part of the name.
    for token in (gap.before, gap.after):
        if token.text in gaps.SYMMETRIC_OPERATORS and token.parent_kind not in OPERATIONS:
            return NOTHING
    return SPACE if gaps.is_free_space(tree, gap) else NOTHING


LANGUAGES = [Ruby()]
