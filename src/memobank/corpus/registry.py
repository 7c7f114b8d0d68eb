"""Reading and checking `.island-slices.json`."""

import json
from typing import Any

from memobank.model.finding import Finding
from memobank.support.errors import MemobankError, suggest
from memobank.support.text import read_text

REGISTRY_NAME = ".island-slices.json"
SOURCES = (
    *("cursor", "copilot", "claude", "kiro", "windsurf", "cline", "continue", "agents", "agents-md"),
    *("adr", "openspec", "spec-kit"),
)

# The shape of schemas/registry.schema.json, which a test holds it to. Every command reads the registry,
# and importing `jsonschema` takes longer than the whole git hook may.
SHAPE: dict[str, Any] = {
    "$schema": str,
    "version": object,
    "island": str,
    "slices": [{"name": str, "root": str}],
    "source_globs": [str],
    "ignore_globs": [str],
    "schema": str,
    "eval": {"benchmark_tasks": str, "gold_queries": str},
    "documents": [{"files": str, "applies_to": [str]}],
    "sources": [str],
}
TYPE_NAMES: dict[type, str] = {str: "text", list: "a list", dict: "an object"}
REQUIRED = {"slices", "name", "root", "files"}
EXAMPLE = '{"slices": [{"name": "umbrella", "root": "."}]}'


def read_registry(path: str) -> tuple[dict[str, Any], list[Finding]]:
    """The registry and its warnings. Every error is reported at once."""
    try:
        data = json.loads(read_text(path), object_pairs_hook=lambda pairs: _without_repeats(path, pairs))
    except json.JSONDecodeError as error:
        raise MemobankError(
            f"{path}:{error.lineno}: not valid JSON ({error.msg}); JSON takes no comments or trailing commas"
        ) from None
    except RecursionError:
        raise MemobankError(f"{path}: nested too deep; a registry looks like {EXAMPLE}") from None
    errors: list[str] = []
    unknown: list[str] = []
    registry = _conform(data, SHAPE, "", errors, unknown)
    if not errors:
        errors = _contradictions(registry)
    if errors:
        raise MemobankError(f"{path}: {'; '.join(errors + unknown)}.\nThe smallest registry is {EXAMPLE}")
    return registry, [Finding("warning", "unknown-key", path, None, message) for message in unknown]


def _without_repeats(path: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):
        repeated = next(key for key in keys if keys.count(key) > 1)
        raise MemobankError(f"{path}: the key {repeated!r} is repeated; keep one")
    return dict(pairs)


def _conform(value: Any, shape: Any, place: str, errors: list[str], unknown: list[str]) -> Any:
    label = f"`{place}`" if place else "the registry"
    if shape == [str] and isinstance(value, str):
        value = [value]
    expected: type = shape if isinstance(shape, type) else type(shape)
    if not issubclass(type(value), expected):
        errors.append(f"{label} must be {TYPE_NAMES[expected]}, not {json.dumps(value)[:40]}")
        return value
    if expected is list:
        return [_conform(item, shape[0], f"{place}[{n}]", errors, unknown) for n, item in enumerate(value)]
    if expected is not dict:
        return value
    unknown += [f"unknown key {key!r} in {label}; {suggest(key, shape)}" for key in value if key not in shape]
    errors += [f"{label} needs `{key}`" for key in shape if key in REQUIRED and value.get(key) is None]
    return {
        key: _conform(item, shape[key], f"{place}.{key}".lstrip("."), errors, unknown)
        for key, item in value.items()
        if key in shape and item is not None
    }


def _contradictions(registry: dict[str, Any]) -> list[str]:
    names = [entry["name"].strip() for entry in registry["slices"]]
    errors = [
        f"two slices are named {name!r}; rename one" for name in sorted(set(names)) if names.count(name) > 1
    ]
    if not names:
        errors.append("`slices` is empty; add one")
    if "" in names:
        errors.append("a slice has an empty `name`; name it")
    unknown = (source for source in registry.get("sources", []) if source not in SOURCES)
    return errors + [f"unknown source {name!r} in `sources`; {suggest(name, SOURCES)}" for name in unknown]
