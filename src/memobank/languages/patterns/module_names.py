"""The names that an imported module goes by. A relative import is resolved first."""

import os
from collections.abc import Sequence

from memobank.languages.patterns.code import Code
from memobank.languages.patterns.syntaxes import TYPESCRIPT_GRAMMARS
from memobank.support import paths

NODE_PREFIX = "node:"
SOURCE_FOLDER = "src"  # on Python's path even if it has an `__init__.py`


def names_of(module: str, language: str, importer: Code, bases: Sequence[str]) -> list[str]:
    """List the module's names. A path starts at one of the `bases`, of which the last is the outermost."""
    if language == "python":
        return _python_names(module, importer, bases)

    names = [module]
    if _is_relative(module):
        target = paths.join(paths.parent(importer.path), module)
        names = [paths.relative(target, base) for base in bases]
    if language in ("javascript", "typescript"):
        if paths.extension(module) in TYPESCRIPT_GRAMMARS:
            names += [name.rpartition(".")[0] for name in names]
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
