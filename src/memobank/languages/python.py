"""Python, read with the standard library's parser. A docstring is code, so a doctest is too."""

from __future__ import annotations

import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from memobank.base.text import short_name
from memobank.base.tuples import NamedTuple
from memobank.languages.base import BodyKind, CommentMarkers, Declaration, Language

if TYPE_CHECKING:
    import ast
    import tokenize

# Kinds of tokens go by their names, since older versions of Python lack some of them.
LANDMARKS = ("NAME", "NUMBER", "ELLIPSIS", "LSQB", "LBRACE")
STRING_STARTS = ("STRING", "FSTRING_START", "TSTRING_START")
STRING_ENDS = ("STRING", "FSTRING_END", "TSTRING_END")
LAYOUT = ("ENCODING", "NL", "INDENT", "DEDENT")

TOOL_SETTING = (
    r"(?i)#\s*(type|pragma|pylint|pyright|mypy|pytype|ty|ruff|flake8|fmt|isort|yapf|cython|distutils"
    r"|doctest)\s*:|#\s*(noqa|nosec|nosemgrep|pyre-\w+)\b"
)
# The interpreter reads a coding line only in the first two lines of the file.
CODING_LINE = rb"(?:.*\n)??[ \t\f]*#(.*?coding[:=].*)"
# These lines open and close a script's inline metadata, which lists its dependencies.
METADATA_FENCE = r"#\s*///"
# For example `# %timeit f()`, `# !pip install x`, `#| export` and `#@param`.
NOTEBOOK_MAGIC = r"# ?(%[a-z]{2}|![a-z]|@(param|title)\b)|#\|"
# A notebook that is saved as a script keeps whole cells in comments, such as SQL and shell commands.
NOTEBOOK_MARKER = (
    r"# ?(%%|In ?\[[ \d]*\]|<\w+cell>|MAGIC\b|COMMAND -{4}|(Databricks|Fabric) notebook source|\s*jupytext:)"
)
DOCTEST_PROMPT = ">>>"
COMMENT_OR_STRING = (
    r"""(?s)#[^\n]*|(?P<interpolates>\b(?i:r?[ft]|[ft]r))?"""
    r"""(?:(?P<long>'{3}|"{3})(?:\\.|.)*?(?:(?P=long)|\Z)|'(?:\\.|[^'\n])*+'?|"(?:\\.|[^"\n])*+"?)"""
)
# These decide how a method is called.
DECORATORS_IN_SIGNATURE = ("classmethod", "property", "staticmethod")


class Comment(NamedTuple):
    """A comment, and where it stands. Wrapping a statement's lines anew changes only `line`."""

    line: int
    text: str
    landmarks_before: int
    position: str  # whether it follows code, or where it has a line of its own


class Comments(NamedTuple):
    """Some comments of a file, and the line of each of its landmarks. Both lists are in order."""

    found: list[Comment]
    landmark_lines: list[int]


class Python(Language):
    name = "python"
    endings = ("py", "pyi", "pyw")
    comment_markers = CommentMarkers(line=("#",))
    has_declarations = True
    is_quicker_by_name = True
    multiline_quotes = (b'"""', b"'''")

    def can_be_cut(self, source: bytes) -> bool:
        """These comments change how the rest of the file is read."""
        acts_on_the_rest = re.search(f"{NOTEBOOK_MARKER}|{METADATA_FENCE}".encode(), source)
        return not acts_on_the_rest and not _coding_line(source)

    def parses(self, source: bytes) -> bool:
        try:
            _parse(source)
        except _parse_errors():
            return False
        return True

    def is_directive(self, comment: str) -> bool:
        if re.search(TOOL_SETTING, comment):
            return True
        return any(re.match(pattern, comment) for pattern in (METADATA_FENCE, NOTEBOOK_MAGIC))

    def normal_form(self, source: bytes) -> str | None:
        try:
            code = _dump(_parse(source))
            directives = self._directives(source)
        except _parse_errors():
            return None
        placed = [(each.text, each.landmarks_before, each.position) for each in directives.found]
        return short_name(repr((code, placed, _coding_line(source))))

    def declarations(self, source: bytes) -> list[Declaration] | None:
        return self.declarations_called(source, None)

    def declarations_called(self, source: bytes, words: Collection[str] | None) -> list[Declaration] | None:
        try:
            module = _parse(source)
            return list(_declarations_in(module.body, "", self._directives(source), words))
        except _parse_errors():
            return None

    def lines_naming(self, source: bytes, words: Collection[str]) -> dict[str, set[int]]:
        code = re.sub(COMMENT_OR_STRING, _code_in_text, source.decode(errors="replace"))
        lines = list(enumerate(code.split("\n"), 1))
        found = {}
        for word in words:
            whole_word = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
            found[word] = {number for number, line in lines if word in line and whole_word.search(line)}
        return found

    def _directives(self, source: bytes) -> Comments:
        """List the comments that count as code, in the order of their lines."""
        # The tokenizer is slow, so look first at everything that may be a comment.
        candidates = set(re.findall(r"#[^\r\n]*", source.decode(errors="replace")))
        is_notebook = any(re.match(NOTEBOOK_MARKER, text) for text in candidates)
        if not is_notebook and not any(self._may_hold_directive(text) for text in candidates):
            return Comments([], [])

        comments = _comments_of(source)
        directives = []
        in_metadata = False
        for comment in comments.found:
            if re.match(METADATA_FENCE, comment.text):
                # Only the opening line names a type, as in `# /// script`.
                in_metadata = not comment.text.endswith("///")
            if is_notebook or in_metadata or re.match(NOTEBOOK_MAGIC, comment.text):
                directives.append(comment)
            elif self.is_directive(comment.text):
                # A formatter puts a space after the `#`.
                directives.append(comment._replace(text=" ".join(comment.text[1:].split())))
        return comments._replace(found=directives)

    def _may_hold_directive(self, rest_of_line: str) -> bool:
        """The first `#` of a line may be in a string, and then the comment starts at a later one."""
        return any(self.is_directive(f"#{part}") for part in rest_of_line.split("#")[1:])


def _code_in_text(text: re.Match[str]) -> str:
    """Keep only the line ends of a comment or a string, and what an f-string interpolates."""
    kept = r"\{[^{}]*\}|\n" if text["interpolates"] else r"\n"
    return " ".join(["", *re.findall(kept, text[0].replace("{{", "")), ""])


def _comments_of(source: bytes) -> Comments:
    """List the comments, each with its place in the code.

    A formatter wraps lines anew, adds parentheses and commas, and joins strings. So a place is not a line: it
    is the number of landmarks before the comment. A landmark is a token that no formatter adds or removes.
    """
    import tokenize

    # The parser takes a lone carriage return for a line end, and the tokenizer does not.
    lines = io.BytesIO(source.replace(b"\r", b"\n"))
    found = []
    landmark_lines: list[int] = []
    previous_kind = "NEWLINE"

    for token in tokenize.tokenize(lines.readline):
        kind = tokenize.tok_name[token.exact_type]
        line = token.start[0]
        if kind == "COMMENT":
            position = _position(token, previous_kind)
            found.append(Comment(line, token.string.rstrip(), len(landmark_lines), position))
        elif kind not in LAYOUT:
            if kind in LANDMARKS or (kind in STRING_STARTS and previous_kind not in STRING_ENDS):
                landmark_lines.append(line)
            previous_kind = kind
    return Comments(found, landmark_lines)


def _position(comment: tokenize.TokenInfo, previous_kind: str) -> str:
    if previous_kind == "NEWLINE":
        return "between statements"
    if comment.line[: comment.start[1]].strip():
        return "after code"
    return "inside a statement"


def _parse_errors() -> tuple[type[Exception], ...]:
    import tokenize

    # The parser raises RecursionError or MemoryError for code that is nested too deeply.
    return (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError)


def _parse(source: bytes) -> ast.Module:
    import ast

    with warnings.catch_warnings(action="ignore"):  # such as an invalid escape in the user's code
        module = ast.parse(source)
    if re.search(rb"""[uU](?<!\w.)["']""", source):
        # The tree remembers a string's `u` prefix, which means nothing.
        for node in ast.walk(module):
            if isinstance(node, ast.Constant):
                node.kind = None
    return module


def _dump(node: ast.AST) -> str:
    import ast

    _normalise_docstrings(node)
    return ast.dump(node)


def _normalise_docstrings(top: ast.AST) -> None:
    """A formatter indents docstrings anew. No expression holds one, so expressions are skipped."""
    import ast

    pending: list[ast.AST] = [top]

    while pending:
        node = pending.pop()
        pending += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
        if not isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        first = node.body[0] if node.body else None
        docstring = first.value if isinstance(first, ast.Expr) else None
        if isinstance(docstring, ast.Constant) and isinstance(docstring.value, str):
            docstring.value = _without_margins(docstring.value)


def _without_margins(docstring: str) -> str:
    """Leave out the space around a docstring's text. How its lines are indented among themselves counts."""
    first_line, _, rest = docstring.partition("\n")
    if DOCTEST_PROMPT in first_line:
        return docstring  # the margin of the other lines is part of the output that it expects
    import textwrap

    # Other white space may mean something: a form feed ends a help text in `click`.
    lines = [first_line.strip(" \t"), *textwrap.dedent(rest).split("\n")]
    if DOCTEST_PROMPT not in rest:
        lines = [line.rstrip(" \t") for line in lines]
    return "\n".join(lines).rstrip("\n")


def _coding_line(source: bytes) -> list[bytes]:
    first_two_lines = b"\n".join(source.split(b"\n", 2)[:2])
    match = re.match(CODING_LINE, first_two_lines)
    return match[1].split() if match else []


def _declarations_in(
    body: list[ast.stmt], prefix: str, directives: Comments, words: Collection[str] | None
) -> Iterator[Declaration]:
    """`prefix` names the classes around the body, as in `Outer.Inner.`."""
    import ast

    for statement in body:
        names = [name for name in _declared_names(statement) if words is None or name in words]
        if names:
            signature = short_name(ast.dump(_without_body(statement)))
            form = _form(statement, directives)
            last_line = statement.end_lineno or statement.lineno
            for name in names:
                full_name = prefix + name
                public = not any(part.startswith("_") for part in full_name.split("."))
                is_private = bool(prefix) and name.startswith("_") and not name.endswith("__")
                body_kind = _body_kind(statement)
                yield Declaration(
                    full_name, statement.lineno, public, signature, form, last_line, body_kind, is_private
                )

        if isinstance(statement, ast.ClassDef):
            of_members = None if names else words
            yield from _declarations_in(statement.body, f"{prefix}{statement.name}.", directives, of_members)
        else:
            yield from _declarations_in(_guarded_statements(statement), prefix, directives, words)


def _guarded_statements(statement: ast.stmt) -> list[ast.stmt]:
    """List the statements directly inside an `if`, a `with` or a `try`."""
    import ast

    if isinstance(statement, ast.If):
        return statement.body + statement.orelse
    if isinstance(statement, ast.With):
        return statement.body
    if isinstance(statement, ast.Try):
        inside = list(statement.body)
        for handler in statement.handlers:
            inside += handler.body
        return inside + statement.orelse + statement.finalbody
    return []


def _declared_names(statement: ast.stmt) -> list[str]:
    import ast

    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]

    targets: list[ast.expr] = []
    if isinstance(statement, ast.Assign):
        targets = statement.targets
    elif isinstance(statement, ast.AnnAssign | ast.AugAssign):
        targets = [statement.target]
    elif type(statement).__name__ == "TypeAlias":  # Python 3.11 does not have this class
        targets = [vars(statement)["name"]]

    names = []
    for target in targets:
        for node in ast.walk(target):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.append(node.id)
    return names


def _body_kind(statement: ast.stmt) -> BodyKind:
    import ast

    if isinstance(statement, ast.ClassDef):
        return "members"
    return "code" if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef) else "value"


def _without_body(statement: ast.stmt) -> ast.stmt:
    import ast

    if not isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return statement
    import copy

    head = copy.copy(statement)
    head.body = []
    if not isinstance(head, ast.ClassDef):
        head.decorator_list = [
            each for each in head.decorator_list if getattr(each, "id", "") in DECORATORS_IN_SIGNATURE
        ]
    return head


def _form(statement: ast.stmt, directives: Comments) -> str:
    """Give a digest of a statement, with its decorators and the directives on its lines."""
    decorators = getattr(statement, "decorator_list", [])
    first_line = decorators[0].lineno if decorators else statement.lineno
    last_line = statement.end_lineno or statement.lineno

    start = bisect_left(directives.found, first_line, key=lambda each: each.line)
    end = bisect_right(directives.found, last_line, key=lambda each: each.line)
    above = bisect_left(directives.landmark_lines, first_line)
    own = [(each.text, each.landmarks_before - above, each.position) for each in directives.found[start:end]]
    return short_name(_dump(statement) + repr(own))


LANGUAGES = [Python()]
