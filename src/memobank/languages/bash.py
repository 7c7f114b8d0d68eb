"""Bash, and shell scripts that it can read."""

import re
from itertools import pairwise

from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.language import TreeLanguage, keep_comment
from memobank.languages.trees.nodes import Node, Tree

# For linters, job schedulers, init systems, and tools that build a command line from comments.
DIRECTIVE = (
    r"(?i:shellcheck|shfmt|nosonar|nosemgrep|noqa|kcov|:nocov:|\bbats (test|file)_tags)"
    r"|^#(!|\$ |[A-Z]{3,} |compdef|autoload)|^#\s*(@\w|(chkconfig|PROVIDE|REQUIRE|BEFORE|KEYWORD):)"
    r"|INIT INFO|^#\s*(Provides|(Required|Should|Default)-St(art|op)):"
)
# Such a script may print its comments as its help, or unpack its last lines.
READS_ITSELF = r"""(\b(awk|cat|[ef]?grep|head|sed|tail)\b.{0,200}\s|<\s*)"?\$\{?(0|BASH_SOURCE)\b(?![%#])"""
ONLY_NAMES_ITSELF = r"\b(basename|dirname|readlink|realpath)\b"
# Other rules than those for commands hold inside these, so every character counts.
EXACT_OPENINGS = ("`", "$`", "((", "$((")
PATTERN_WITH_SPACES = r"=~|[?*+@!]\("

# A command must follow these, so a line end after them means no more than a space.
BEFORE_COMMAND = ("&&", "||", "|", "|&", "{", "do", "then", "else", "$(", ";;")
# Space around these is free, except next to another operator.
SEPARATORS = ("&&", "||", "|", "|&", "&", ";;")
REDIRECTIONS = ("<", ">", ">>", "&>", "&>>", "<<<", ">|")
OPERATOR_CHARACTERS = "&|;<>()"

BLOCKS = ("if_statement", "elif_clause", "else_clause", "list")


class BashDeclarations(DeclarationRules):
    wrapper_kinds = ("declaration_command", "variable_assignments", *BLOCKS)

    def parts(self, node: Node) -> DeclarationParts | None:
        if node.kind == "function_definition":
            return DeclarationParts(node.fields("name"), node.fields("body"))
        if node.kind == "variable_assignment":
            name = node.children[0]
            return DeclarationParts(name.fields("name") or [name])
        return None

    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        if node.kind == "function_definition":
            return not name.text.startswith("_")
        return "export" in keywords


class Bash(TreeLanguage):
    name = "bash"
    endings = ("bash", "sh")
    comment_markers = CommentMarkers(line=("#",))
    grammar = "bash"
    comment_kinds = ("comment",)
    verbatim_kinds = (
        "ansi_c_string",
        "arithmetic_expansion",
        "expansion",
        "heredoc_body",
        "raw_string",
        "string",
        "translated_string",
    )
    declaration_rules = BashDeclarations()

    def is_directive(self, comment: str) -> bool:
        return re.search(DIRECTIVE, comment) is not None

    def normalise(self, tree: Tree) -> None:
        if _reads_itself(tree) or _is_misread(tree):
            for comment in tree.comments:
                keep_comment(tree, comment, comment.text)
            tree.root.note += tree.source
        _note_gaps(tree)
        _note_exact_parts(tree)


def _reads_itself(tree: Tree) -> bool:
    uses = re.finditer(READS_ITSELF, tree.source)
    return any(not re.search(ONLY_NAMES_ITSELF, use[0]) for use in uses)


def _is_misread(tree: Tree) -> bool:
    """Whether the shell and the grammar may disagree on where a comment, a word or a heredoc ends."""
    source = tree.source
    for comment in tree.comments:
        before = source[max(comment.start - 2, 0) : comment.start]
        if before[-1:] not in ("", " ", "\t", "\n", ";") or before.startswith("\\"):
            return True
    for word in tree.of_kind("word"):
        if word.text.startswith("#") and source[word.start - 1].isspace():
            return True
    return not all(_ends_as_in_the_shell(tree, heredoc) for heredoc in tree.of_kind("heredoc_redirect"))


def _ends_as_in_the_shell(tree: Tree, heredoc: Node) -> bool:
    """The grammar also ends a heredoc at a line that is indented, or that only starts with the label."""
    kinds = {child.kind: child for child in heredoc.children}
    end = kinds.get("heredoc_end")
    if end is None or "heredoc_start" not in kinds:
        return False
    label = re.sub(r"""['"\\]""", "", kinds["heredoc_start"].text)
    indent = r"\t*" if "<<-" in kinds else ""
    last_line = re.compile(rf"(?<!\\)\n{indent}{re.escape(label)}(?=\n)")
    found = last_line.search(tree.source, heredoc.start, end.end + 1)
    return found is not None and found.end() == end.end


def _note_gaps(tree: Tree) -> None:
    """Note whether nothing, a space or a line end separates two tokens. The grammar is loose about it."""
    tokens = []
    for token in tree.tokens:
        if _is_like_line_end(tree, token):
            token.leave_out()
            token.note = ""
        else:
            tokens.append(token)

    for before, token in pairwise(tokens):
        gap = _gap(tree, before, token)
        # The gap between two commands belongs to neither, or a declaration would depend on its neighbour.
        token.note = "" if gap == "\n" and _starts_statement(token) else f"after:{gap}"


def _is_like_line_end(tree: Tree, token: Node) -> bool:
    if token.kind != ";" or token.parent_kind == "c_style_for_statement":
        return False
    before = tree.token_before(token)
    if (
        before is None
        or before.kind in (*BEFORE_COMMAND, ";", "&")
        or tree.line_breaks_between(before, token)
    ):
        return False
    return tree.source[token.end] not in ";&"


def _starts_statement(token: Node) -> bool:
    node = token
    while node.parent is not None and node.parent_kind != "program":
        if node.parent.start != token.start:
            return False
        node = node.parent
    return True


def _gap(tree: Tree, before: Node, after: Node) -> str:
    exact = tree.source[before.end : after.start]
    if after.kind in ("heredoc_body", "heredoc_end"):
        return "heredoc" + exact[exact.find("\n") :]

    gap = re.sub(r"(?<=[\s;])#.*|\\\n", "", exact)
    if gap.strip(" \t\n;") or (not gap and exact):
        return f"exactly {exact}"
    if before.kind in BEFORE_COMMAND and not before.is_named and _is_apart(before, after, gap):
        return "free"
    if after.kind == ";;" or (after.kind == ")" and after.parent_kind == "command_substitution"):
        return "free" if _is_apart(before, after, gap) else ""
    if "\n" in gap or ";" in gap:
        return "\n"
    if _is_space_free(before, after) and _is_apart(before, after, gap):
        return "free"
    return " " if gap else ""


def _is_space_free(before: Node, after: Node) -> bool:
    if before.kind in SEPARATORS or after.kind in SEPARATORS:
        return True
    if before.kind in REDIRECTIONS and before.parent_kind in ("file_redirect", "herestring_redirect"):
        return True
    is_bracket = before.kind in ("(", ")") or after.kind in ("(", ")")
    return is_bracket and "function_definition" in (before.parent_kind, after.parent_kind)


def _is_apart(before: Node, after: Node, gap: str) -> bool:
    """Whether the shell surely reads two tokens here, and not one as in `&>` or `{a`."""
    if gap:
        return True
    operators = [character in OPERATOR_CHARACTERS for character in (before.text[-1], after.text[0])]
    return operators.count(True) == 1 or (before.kind, after.kind) == ("(", ")")


def _note_exact_parts(tree: Tree) -> None:
    exact = list(tree.of_kind("subscript"))
    for node in tree.of_kind("command_substitution", "compound_statement", "test_command"):
        holds_pattern = node.kind == "test_command" and re.search(PATTERN_WITH_SPACES, node.text)
        if holds_pattern or node.children[0].kind in EXACT_OPENINGS:
            exact.append(node)
    for node in tree.of_kind("array"):
        # A key may hold spaces without quotes.
        if re.search(r"\[[^\]\[]*\s[^\]\[]*\]\+?=", node.text):
            exact.append(node)

    # Only the outermost part gets the note, which keeps the time in proportion to the file.
    end = 0
    for node in sorted(exact, key=lambda each: (each.start, -each.end)):
        if node.start >= end:
            node.note += node.text
            end = node.end


LANGUAGES = [Bash()]
