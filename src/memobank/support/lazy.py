"""Importing a module on first use.

The hooks run at every commit and at every read of a file, and most of their time is start-up.
A module that only some calls need is therefore named at the top of its user like this:

    if TYPE_CHECKING:
        import yaml
    else:
        yaml = LazyModule("yaml")
"""

import os
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any


class LazyModule:
    """Stands for a module, and imports it when one of its names is first read."""

    def __init__(self, name: str) -> None:
        self.__module_name = name

    def __getattr__(self, name: str) -> Any:
        value = getattr(import_module(self.__module_name), name)
        setattr(self, name, value)  # the next read is a plain attribute look-up
        return value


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
