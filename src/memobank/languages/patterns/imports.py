"""The modules that a file imports, and the names that each goes by. A name has `/` between its parts."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.languages.patterns.recovery import nodes_near_errors
from memobank.languages.patterns.syntaxes import TYPESCRIPT_GRAMMARS, Code, Hit, Syntax, lines_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

QUOTED = r"""["'`]([^"'`\n]*+)["'`]|<([^<>\n]*+)>"""
COMMENT = r"(?s)/\*.*?(\*/|\Z)|//[^\n]*+"
WORDS_BEFORE_NAME = (
    r"^\s*+(@\w++\s++|pub\b\s*+(\([^()]*+\))?\s*+|global\s++)*+(import|using|use|extern\s++crate)\b\s*+"
    r"((static|unsafe|function|const|struct|class|enum|func|var|let|protocol|typealias)\s++)?"
    r"(\w++\s*+=(?!>))?"
)
RENAMING = r"(?<=[\w\s])(\sas\s|=>)\s*+\w++"
NAME_OR_MARK = r"\w++|[{},]"
KEYWORDS = {"export", "import", "require", "use", "using"}
STRINGS = ("string", "template_string")

NODE_PREFIX = "node:"
SOURCE_FOLDER = "src"  # on Python's path even if it has an `__init__.py`


class Import(NamedTuple):
    statement: int  # one statement may import several modules
    hit: Hit
    module: str  # in Python and JavaScript, a relative one starts with `./` or `../`


class ImportSyntax(NamedTuple):
    """How one language imports."""

    rule: Any  # ast-grep's rule for the nodes that import
    modules: Callable[[SgNode], Iterator[str]]
    separator: str = "/"  # as a user writes a module's name


def imports_of(code: Code, syntax: Syntax) -> list[Import]:
    grammar = syntax.grammar_of(code.path)
    if grammar is None:
        return []

    importing = IMPORT_SYNTAXES[syntax.name]
    nodes = code.tree(grammar).find_all(**importing.rule)
    placed = list(zip(lines_of(nodes), nodes, strict=True))
    placed += nodes_near_errors(code, syntax, {"rule": importing.rule}, KEYWORDS, skipped_lines=set())

    found: list[Import] = []
    seen: set[tuple[int, str]] = set()
    for number, (line, node) in enumerate(placed):
        modules = list(importing.modules(node))
        if number >= len(nodes):  # parsed again, so it may be known already
            modules = [module for module in modules if (line, module) not in seen]
        seen.update((line, module) for module in modules)
        found += [Import(number, Hit(line, node.text()), module) for module in modules]
    return found


def _quoted(node: SgNode) -> Iterator[str]:
    """Read `import "a/b"` and `#include <a/b.h>`."""
    for in_quotes, in_brackets in re.findall(QUOTED, node.text())[:1]:
        yield in_quotes or in_brackets


def _dotted(node: SgNode) -> Iterator[str]:
    """Read `import a.b.C`, `use a::{b, c::*}` and the like."""
    text = re.sub(WORDS_BEFORE_NAME, "", re.sub(COMMENT, " ", node.text()))
    text = re.sub(RENAMING, "", " ".join(text.split()))

    groups: list[list[str]] = []  # what stands before each open brace
    name: list[str] = []
    for token in [*re.findall(NAME_OR_MARK, text), ","]:
        if token == "{":
            groups.append(name)
            name = []
        elif token in ",}":
            if name:
                yield "/".join(part for parts in (*groups, name) for part in parts)
            name = []
            if token == "}":
                groups = groups[:-1]
        else:
            name.append(token)


def _javascript(node: SgNode) -> Iterator[str]:
    source = node.field("source") or _first_argument(node)
    if source is not None and source.kind() in STRINGS:
        yield source.text()[1:-1]


def _python(node: SgNode) -> Iterator[str]:
    if node.kind() == "call":
        argument = _first_argument(node)
        if argument is not None and argument.kind() == "string":
            yield from (_python_path(name) for name in _quoted(argument))
        return

    names = [(name.field("name") or name).text() for name in node.field_children("name") if name.is_named()]
    package = node.field("module_name")
    if package is None:
        yield from map(_python_path, names)
        return
    # `from a import b` may import the module `a.b`.
    for name in names or ["*"]:
        yield f"{_python_path(package.text())}/{name}".replace("//", "/")


def _python_path(name: str) -> str:
    name = "".join(name.split())
    inner = name.lstrip(".")
    dots = len(name) - len(inner)
    start = "./" + "../" * (dots - 1) if dots else ""
    return start + inner.replace(".", "/")


def _first_argument(call: SgNode) -> SgNode | None:
    arguments = call.field("arguments")
    for argument in arguments.named_children() if arguments else ():
        if argument.kind() != "comment":
            return argument
    return None


def _any_of(*kinds: str, also: tuple[Any, ...] = ()) -> Any:
    return {"any": [*({"kind": kind} for kind in kinds), *also]}


def _call_of(names: str, kind: str = "call_expression", field: str = "function") -> Any:
    return {"kind": kind, "has": {"field": field, "regex": f"^({names})$"}}


JAVASCRIPT_CALL = _call_of("require|import")
PYTHON_CALL = _call_of(r"__import__|(importlib\.)?import_module", kind="call")
C_INCLUDE = ImportSyntax(_any_of("preproc_include"), _quoted)

IMPORT_SYNTAXES = {
    "c": C_INCLUDE,
    "cpp": C_INCLUDE,
    "csharp": ImportSyntax(_any_of("using_directive"), _dotted, "."),
    "dart": ImportSyntax(_any_of("import_or_export"), _quoted),
    "go": ImportSyntax(_any_of("import_spec"), _quoted),
    "java": ImportSyntax(_any_of("import_declaration"), _dotted, "."),
    "javascript": ImportSyntax(
        _any_of("import_statement", "export_statement", also=(JAVASCRIPT_CALL,)), _javascript
    ),
    "kotlin": ImportSyntax(_any_of("import_header"), _dotted, "."),
    "php": ImportSyntax(_any_of("namespace_use_declaration"), _dotted, "\\"),
    "python": ImportSyntax(
        _any_of("import_statement", "import_from_statement", also=(PYTHON_CALL,)), _python, "."
    ),
    "ruby": ImportSyntax(_call_of("require|require_relative", kind="call", field="method"), _quoted),
    "rust": ImportSyntax(_any_of("use_declaration", "extern_crate_declaration"), _dotted, "::"),
    "scala": ImportSyntax(_any_of("import_declaration"), _dotted, "."),
    "solidity": ImportSyntax(_any_of("import_directive"), _quoted),
    "swift": ImportSyntax(_any_of("import_declaration"), _dotted, "."),
    "typescript": ImportSyntax(
        _any_of("import_statement", "export_statement", "import_require_clause", also=(JAVASCRIPT_CALL,)),
        _javascript,
    ),
}


def names_of(module: str, language: str, importer: Code, bases: Sequence[str]) -> list[str]:
    """List the module's names. A path starts at one of the `bases`, of which the last is the outermost."""
    if language == "python":
        return _python_names(module, importer, bases)

    names = [module]
    if _is_relative(module):
        target = paths.join(paths.parent(importer.path), module)
        names = [paths.relative(target, base) for base in bases]
    elif importer.aliases:
        for target in importer.aliases.places_of(module):
            names += [paths.relative(target, base) for base in bases]
    if language in ("javascript", "typescript"):
        names += [name.rpartition(".")[0] for name in names if paths.extension(name) in TYPESCRIPT_GRAMMARS]
        if module.startswith(NODE_PREFIX):
            names.append(module.removeprefix(NODE_PREFIX))
        elif not _is_relative(module):
            names.append(NODE_PREFIX + module)
    return names


def python_package_of(path: str, root: str) -> str:
    """Find the outermost package that holds a Python file, by the disk. It is empty if there is none."""
    package = ""
    for folder in paths.lineage(paths.parent(path)):
        if not paths.is_within(folder, root) or paths.name(folder) == SOURCE_FOLDER:
            break
        if os.path.isfile(f"{folder}/__init__.py"):
            package = folder
    return package


def _python_names(module: str, importer: Code, bases: Sequence[str]) -> list[str]:
    """We do not know Python's path, so any folder above the importer's package may be on it."""
    folder = paths.parent(importer.path)
    above = paths.lineage(paths.parent(importer.package or folder))
    roots = [root for root in above if paths.is_within(root, paths.parent(bases[-1]))]

    if _is_relative(module):
        places = [paths.join(folder, module)]
        names = []
    else:
        top_package = module.partition("/")[0]
        places = [f"{root}/{module}" for root in roots if paths.is_within(folder, f"{root}/{top_package}")]
        names = [module]

    for place in places:
        names += [paths.relative(place, root) for root in (*bases, *roots) if paths.is_within(place, root)]
    return names


def _is_relative(module: str) -> bool:
    return module.partition("/")[0] in (".", "..")
