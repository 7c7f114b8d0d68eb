"""`memobank memory ...`: one module for each subcommand. The modules that start with `_` are shared."""

from importlib import import_module  # TO BE REMOVED
from typing import Any  # TO BE REMOVED


def __getattr__(name: str) -> Any:  # TO BE REMOVED
    if not name.startswith("define_"):
        raise AttributeError(name)
    module = name.removeprefix("define_").replace("import", "import_")
    return import_module(f"{__name__}.{module}").define
