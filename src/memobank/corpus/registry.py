"""Reading and checking the registry, `.island-slices.json`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from memobank.formats.table import format_names
from memobank.model.finding import Finding
from memobank.support.errors import MemobankError, located, suggest
from memobank.support.text import read_text

REGISTRY_NAME = ".island-slices.json"
SMALLEST_REGISTRY = '{"slices": [{"name": "umbrella", "root": "."}]}'

Settings = dict[str, Any]  # a registry that fits SHAPE

# What schemas/registry.schema.json says; a test compares the two. Every command reads the registry,
# and importing `jsonschema` takes longer than the whole git hook may.
SHAPE: dict[str, Any] = {
    "$schema": str,
    "version": object,
    "island": str,
    "slices": [{"name": str, "root": str, "shared": bool}],
    "source_globs": [str],
    "ignore_globs": [str],
    "schema": str,
    "eval": {"benchmark_tasks": str, "gold_queries": str},
    "documents": [{"files": str, "applies_to": [str]}],
    "sources": [str],
    "memory": {"remote": str, "project": str},
}
REQUIRED_KEYS = {"slices", "name", "root", "files"}  # wherever they stand in SHAPE
TYPE_NAMES: dict[type, str] = {str: "text", bool: "true or false", list: "a list", dict: "an object"}
SHOWN_CHARACTERS = 40


def read_registry(path: str) -> tuple[Settings, list[Finding]]:
    """Read the settings and the warnings about them. One error names all that is wrong."""
    checker = _ShapeChecker()
    settings = checker.conform(_read_json(path), SHAPE, "")

    errors = checker.errors or list(_contradictions(settings))
    if errors:
        causes = "; ".join(errors + checker.unknown_keys)
        raise MemobankError(f"{path}: {causes}. The smallest registry is {SMALLEST_REGISTRY}")

    warnings = []
    for message in checker.unknown_keys:
        warnings.append(Finding("warning", "unknown-key", path, None, message))
    return settings, warnings


def _read_json(path: str) -> object:
    text = read_text(path)
    try:
        return json.loads(text, object_pairs_hook=_object_without_repeats)
    except MemobankError as error:
        raise located(path, error) from None
    except json.JSONDecodeError as error:
        raise MemobankError(
            f"{path}:{error.lineno}: not valid JSON ({error.msg}); JSON takes no comments or trailing commas"
        ) from None
    except ValueError:
        raise MemobankError(f"{path}: a number has too many digits; put it in quotes") from None
    except RecursionError:
        raise MemobankError(f"{path}: nested too deep; a registry looks like {SMALLEST_REGISTRY}") from None


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    repeated = _repeated(key for key, _ in pairs)
    if repeated:
        raise MemobankError(f"the key {repeated[0]!r} is repeated; keep one")
    return dict(pairs)


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


class _ShapeChecker:
    """Compares JSON with a shape, and collects what does not fit."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.unknown_keys: list[str] = []

    def conform(self, value: Any, shape: Any, place: str) -> Any:
        """Give the value without its nulls and unknown keys. `place` is such as `slices[0].root`."""
        if shape == [str] and isinstance(value, str):
            return [value]

        expected: type = shape if isinstance(shape, type) else type(shape)
        if not issubclass(type(value), expected):
            found = json.dumps(value)[:SHOWN_CHARACTERS]
            self.errors.append(f"{_label(place)} must be {TYPE_NAMES[expected]}, not {found}")
            return value

        if expected is list:
            return self._conform_list(value, shape[0], place)
        if expected is dict:
            return self._conform_object(value, shape, place)
        return value

    def _conform_list(self, items: list[Any], item_shape: Any, place: str) -> list[Any]:
        conformed = []
        for number, item in enumerate(items):
            conformed.append(self.conform(item, item_shape, f"{place}[{number}]"))
        return conformed

    def _conform_object(self, value: dict[str, Any], shape: dict[str, Any], place: str) -> dict[str, Any]:
        for key in shape:
            if key in REQUIRED_KEYS and value.get(key) is None:
                self.errors.append(f"{_label(place)} needs `{key}`")
        for key in value:
            if key not in shape:
                self.unknown_keys.append(f"unknown key {key!r} in {_label(place)}; {suggest(key, shape)}")

        conformed = {}
        for key, item in value.items():
            if key in shape and item is not None:
                inner_place = f"{place}.{key}" if place else key
                conformed[key] = self.conform(item, shape[key], inner_place)
        return conformed


def _label(place: str) -> str:
    return f"`{place}`" if place else "the registry"


def _contradictions(settings: Settings) -> Iterator[str]:
    """Yield what is wrong with settings that have the right shape."""
    names = [written["name"].strip() for written in settings["slices"]]
    for name in sorted(_repeated(names)):
        yield f"two slices are named {name!r}; rename one"
    if not names:
        yield "`slices` is empty; add one"
    if "" in names:
        yield "a slice has an empty `name`; name it"

    for source in settings.get("sources", []):
        if source not in format_names():
            yield f"unknown source {source!r} in `sources`; {suggest(source, format_names())}"
