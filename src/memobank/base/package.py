"""What our own package holds: the modules that are each a client or a language, and the files we ship."""

import os
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from memobank.base.text import read_text


def module_names(package: str) -> list[str]:
    """List the modules of a package without importing them. `pkgutil` is too slow to import."""
    names = set()
    for folder in import_module(package).__path__:
        for file in os.listdir(folder):
            if file.endswith(".py") and not file.startswith("_"):
                names.add(file.removesuffix(".py"))
    return sorted(names)


def modules_of(package: str) -> Iterator[ModuleType]:
    """Import each module of a package, in the order of their names."""
    for name in module_names(package):
        yield import_module(f"{package}.{name}")


def shipped(name: str) -> str:
    """Read a template, a hook or the skill. A wheel has them in the package, a clone beside `src/`."""
    package = os.path.dirname(os.path.dirname(__file__))
    in_wheel = os.path.join(package, name)
    if os.path.exists(in_wheel):
        return read_text(in_wheel)
    clone = os.path.dirname(os.path.dirname(package))
    return read_text(os.path.join(clone, name))
