"""Python, through the standard library's parser."""

import ast
import copy
import io
import re
import tokenize
import warnings
from collections.abc import Iterator

from memobank.model.declaration import Declaration

# `# tool: setting` for the tools that act on it, and what the interpreter and packagers read.
DIRECTIVE = re.compile(
    r"^#!|^#\W*(vim: set )?(file)?(en)?coding[:=]"
    r"|#\s*(?:(?:type|pragma|pylint|pyright|mypy|pytype|ty|ruff|flake8|fmt|isort|yapf|cython|distutils"
    r"|doctest)\s*:|(?:noqa|nosec|nosemgrep|pyre-\w+)\b|///)",
    re.IGNORECASE,
)
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError)


def normal_form(source: bytes) -> str | None:
    try:
        return ast.dump(_parse(source)) + repr([directive for _, *directive in _directives(source)])
    except PARSE_ERRORS:
        return None


def declarations(source: bytes) -> list[Declaration] | None:
    try:
        return list(_declared(_parse(source).body, "", _directives(source)))
    except PARSE_ERRORS:
        return None


def _parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # such as an invalid escape in the user's code
        tree = ast.parse(source)
    for node in ast.walk(tree) if re.search(rb"\b[uU][\"']", source) else ():
        if isinstance(node, ast.Constant):
            node.kind = None
    return tree


def _directives(source: bytes) -> list[tuple[int, str, int, str]]:
    """(line, text, its place among the names, its line's first word). Moving a directive changes it."""
    if not any(DIRECTIVE.search(c) for c in re.findall(r"#.*", source.decode(errors="replace"))):
        return []
    found, names, in_script_block = [], 0, False
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        names += token.type == tokenize.NAME
        if token.type == tokenize.COMMENT and (in_script_block or DIRECTIVE.search(token.string)):
            if token.string.startswith("# ///"):  # inline script metadata, which lists dependencies
                in_script_block = not in_script_block
            first_word = "".join(re.findall(r"\w+", token.line)[:1])
            found.append((token.start[0], " ".join(token.string.split()), names, first_word))
    return found


def _declared(
    body: list[ast.stmt], owner: str, directives: list[tuple[int, str, int, str]]
) -> Iterator[Declaration]:
    for node in body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        own = [(text, word) for line, text, _, word in directives if first <= line <= (node.end_lineno or 0)]
        for name in _names(node):
            public = not any(part.startswith("_") for part in f"{owner}{name}".split("."))
            yield Declaration(owner + name, node.lineno, public, _signature(node), ast.dump(node) + repr(own))
        if isinstance(node, ast.ClassDef):
            yield from _declared(node.body, f"{owner}{node.name}.", directives)
        elif isinstance(node, ast.If | ast.Try | ast.With):
            blocks = [node, *getattr(node, "handlers", ())]
            for field in ("body", "orelse", "finalbody"):
                for block in blocks:
                    yield from _declared(getattr(block, field, []), owner, directives)


def _names(node: ast.stmt) -> list[str]:
    if isinstance(node, Definition):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else []
    if isinstance(node, ast.AnnAssign | ast.AugAssign):
        targets = [node.target]
    elif type(node).__name__ == "TypeAlias":
        targets = [vars(node)["name"]]
    names = (name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _signature(node: ast.stmt) -> str:
    if isinstance(node, Definition):
        node = copy.copy(node)
        node.body, node.decorator_list = [], []
    return ast.dump(node)
