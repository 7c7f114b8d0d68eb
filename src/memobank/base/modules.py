"""Finding the modules of a package, where each is one client or one language."""

import os
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType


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
