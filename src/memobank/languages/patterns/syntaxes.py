"""The languages that a check can name, with their files and grammars, and the code that it searches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.errors import require_one_of
from memobank.base.tuples import NamedTuple
from memobank.languages.patterns.words import WordFinder

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from memobank.languages.patterns.aliases import Aliases

HOLE = "\0"  # where the piece goes in a context

C_CONTEXTS = (f"void f() {{\n{HOLE}\n}}", f"void f() {{\n{HOLE};\n}}", f"void f() {{ return\n{HOLE};\n}}")
CLASS_CONTEXTS = (
    f"class C {{ void f() {{\n{HOLE}\n}} }}",
    f"class C {{ void f() {{\n{HOLE};\n}} }}",
    f"class C {{ void f() {{ return\n{HOLE};\n}} }}",
    f"class C {{\n{HOLE}\n}}",
)
GO_CONTEXTS = (f"func f() {{\n{HOLE}\n}}\n", f"func f() {{ _ =\n{HOLE}\n}}\n")
PHP_CONTEXTS = (f"<?php\n{HOLE}\n", f"<?php\n{HOLE};\n")
RUST_CONTEXTS = (f"fn f() {{\n{HOLE}\n}}",)
SOLIDITY_CONTEXTS = (
    f"contract C {{ function f() {{\n{HOLE}\n}} }}",
    f"contract C {{ function f() {{\n{HOLE};\n}} }}",
    f"contract C {{\n{HOLE}\n}}",
)


class Hit(NamedTuple):
    """Some text that a search found."""

    line: int
    text: str


class Code:
    """One version of a file. It is parsed at most once, however many checks search it."""

    def __init__(self, path: str, text: str, package: str = "", aliases: Aliases | None = None) -> None:
        self.path = path
        self.text = text
        self.words = WordFinder(text)
        self.parsed_text = text  # the same lines, without what only a notebook understands
        self.package = package  # the folder of its outermost Python package, if that matters
        self.aliases = aliases  # of its `tsconfig.json`, if they matter
        self._trees: dict[str, SgNode] = {}
        self._errors: dict[str, bool] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def tree(self, grammar: str) -> SgNode:
        if grammar not in self._trees:
            self._trees[grammar] = parse(self.parsed_text, grammar)
        return self._trees[grammar]

    def has_error(self, grammar: str) -> bool:
        if grammar not in self._errors:  # it takes as long as a search
            self._errors[grammar] = has_error(self.tree(grammar))
        return self._errors[grammar]


def parse(text: str, grammar: str) -> SgNode:
    import ast_grep_py

    return ast_grep_py.SgRoot(text, grammar).root()


def has_error(tree: SgNode) -> bool:
    return tree.find(kind="ERROR") is not None


def as_files(piece: str, syntax: Syntax, stem: str) -> list[Code]:
    """Make a file of a piece of code, in each way that parses. If none does, give all of them."""
    endings = {grammar: ending for ending, grammar in reversed(list(syntax.grammars.items()))}
    files = []
    clean = []
    for grammar, ending in endings.items():
        for context in (f"{HOLE}\n", *syntax.contexts):
            file = Code(f"{stem}.{ending}", context.replace(HOLE, piece))
            files.append(file)
            if not file.has_error(grammar):
                clean.append(file)
    return clean or files


def lines_of(nodes: Sequence[SgNode]) -> list[int]:
    """Find the first line of each node. The nodes are in the order of the text.

    To give a position, ast-grep counts the whole line up to it. On a minified file that would take quadratic
    time, so we do not ask for the nodes between two that share a line.
    """
    lines = [0] * len(nodes)
    unknown = [(0, len(nodes) - 1)] if nodes else []
    while unknown:
        first, last = unknown.pop()
        for position in (first, last):
            lines[position] = lines[position] or nodes[position].range().start.line + 1
        if lines[first] == lines[last]:
            lines[first:last] = [lines[first]] * (last - first)
        elif last - first > 1:
            middle = (first + last) // 2
            unknown += [(first, middle), (middle, last)]
    return lines


class Syntax(NamedTuple):
    """A language, as far as a search needs it."""

    name: str
    grammars: Mapping[str, str]  # ast-grep's name for the grammar of each file ending
    # At the top of a file, a grammar may take a call for a declaration or a cast. Here it does not.
    contexts: tuple[str, ...] = ()
    has_equal_quotes: bool = False  # 'a' and "a" are the same string

    def grammar_of(self, path: str) -> str | None:
        return self.grammars.get(paths.extension(path))

    def grammar_names(self) -> list[str]:
        return list(dict.fromkeys(self.grammars.values()))


def _syntax(name: str, endings: str, contexts: tuple[str, ...] = (), equal_quotes: bool = False) -> Syntax:
    return Syntax(name, dict.fromkeys(endings.split(), name), contexts, equal_quotes)


# The grammar of TSX reads JavaScript too, and knows the kinds of node that a rule for TypeScript names.
TYPESCRIPT_GRAMMARS = {
    **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
    **dict.fromkeys(("tsx", "js", "jsx", "mjs", "cjs"), "tsx"),
}
ALL = (
    _syntax("bash", "sh bash bats zsh ksh"),
    _syntax("c", "c h", C_CONTEXTS),
    _syntax("cpp", "cpp cc cxx c++ h hpp hh hxx cu ino", C_CONTEXTS),
    _syntax("csharp", "cs", CLASS_CONTEXTS),
    _syntax("css", "css scss", (f"a {{\n{HOLE}\n}}", f"a {{\n{HOLE};\n}}")),
    _syntax("dart", "dart", C_CONTEXTS, equal_quotes=True),
    _syntax("elixir", "ex exs"),
    _syntax("go", "go", GO_CONTEXTS),
    _syntax("haskell", "hs", (f"f = {HOLE}\n",)),
    _syntax("hcl", "hcl tf tfvars", (f"a = {HOLE}\n",)),
    _syntax("html", "html htm xhtml"),
    _syntax("java", "java", CLASS_CONTEXTS),
    _syntax("javascript", "js jsx mjs cjs", equal_quotes=True),
    _syntax("json", "json", (f"{{\n{HOLE}\n}}",)),
    _syntax("kotlin", "kt kts"),
    _syntax("lua", "lua", (f"return {HOLE}\n",), equal_quotes=True),
    _syntax("markdown", "md markdown"),
    _syntax("nix", "nix"),
    _syntax("php", "php", PHP_CONTEXTS),
    _syntax("python", "py pyi", equal_quotes=True),
    _syntax("ruby", "rb rake gemspec"),
    _syntax("rust", "rs", RUST_CONTEXTS),
    _syntax("scala", "scala sc sbt"),
    _syntax("solidity", "sol", SOLIDITY_CONTEXTS),
    _syntax("swift", "swift"),
    Syntax("typescript", TYPESCRIPT_GRAMMARS, has_equal_quotes=True),
    _syntax("yaml", "yaml yml"),
    _syntax("zig", "zig", (f"fn f() void {{\n{HOLE}\n}}", f"fn f() void {{\n{HOLE};\n}}")),
)
BY_NAME = {syntax.name: syntax for syntax in ALL}
OTHER_NAMES = {
    "c#": "csharp",
    "c++": "cpp",
    "cs": "csharp",
    "golang": "go",
    "js": "javascript",
    "jsx": "javascript",
    "py": "python",
    "sh": "bash",
    "shell": "bash",
    "terraform": "hcl",
    "ts": "typescript",
    "tsx": "typescript",
    "yml": "yaml",
}
KNOWN_ENDINGS = frozenset().union(*(syntax.grammars for syntax in ALL))


def is_written_in(path: str, language: str) -> bool:
    return paths.extension(path) in BY_NAME[language].grammars


def has_syntax(path: str) -> bool:
    return paths.extension(path) in KNOWN_ENDINGS


def syntax_named(written: str) -> Syntax:
    name = written.strip().lower()
    name = OTHER_NAMES.get(name, name)
    return BY_NAME[require_one_of("language", name, BY_NAME)]
