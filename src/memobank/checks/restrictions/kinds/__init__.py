"""The kinds of check. Each file here, except `base.py`, is one kind, and its name is the kind's key."""

from importlib import import_module

from memobank.checks.restrictions.kinds.base import Kind
from memobank.support.lazy import module_names


def kind_keys() -> list[str]:
    return [name for name in module_names(__name__) if name != "base"]


def kind_of(key: str) -> Kind:
    kind: Kind = import_module(f"{__name__}.{key}").KIND
    return kind
