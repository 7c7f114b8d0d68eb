"""Reading the benchmark's tasks and queries from YAML files."""

import os
from collections.abc import Callable
from typing import TypeVar

from memobank.base.errors import MemobankError, located, nearest
from memobank.base.text import MAX_DOCUMENT_BYTES, read_text
from memobank.base.tuples import NamedTuple
from memobank.base.yaml_text import Table, as_text, parse_yaml
from memobank.context.text_index.words import parse_query
from memobank.documents.locate import locate
from memobank.documents.registry import Registry

T = TypeVar("T")
Fields = dict[str, object]


class BenchmarkTask(NamedTuple):
    """A file that an agent is about to edit."""

    subproject: str
    path: str  # as the user wrote it
    intent: str
    file: str  # absolute


class GoldQuery(NamedTuple):
    """A search, and the documents that would be a right answer."""

    text: str
    expected: list[str]


class _ListFormat(NamedTuple):
    """A list in a YAML file: its name, and the keys of its items."""

    name: str
    keys: tuple[str, ...]  # the first is required

    def example(self) -> str:
        """Such as `queries: [{q, expect}]`."""
        return self.name + ": [{" + ", ".join(self.keys) + "}]"


TASK_LIST = _ListFormat("tasks", ("path", "subproject", "intent"))
QUERY_LIST = _ListFormat("queries", ("q", "expect"))


def read_tasks(registry: Registry, file: str | None) -> list[BenchmarkTask] | None:
    """Read the tasks from this file, else from the one that the registry names. None: there is neither."""
    file = file or _registered_file(registry, "benchmark_tasks")
    if not file:
        return None
    return _read_list(file, TASK_LIST, lambda fields: _parse_task(fields, registry))


def read_queries(registry: Registry, file: str | None) -> list[GoldQuery]:
    """Read the queries from this file, else from the one that the registry names."""
    file = file or _registered_file(registry, "gold_queries")
    if not file:
        return []
    return _read_list(file, QUERY_LIST, _parse_gold_query)


def _registered_file(registry: Registry, key: str) -> str | None:
    written = registry.settings.get("eval", {}).get(key)
    return registry.path(written) if written else None


def _parse_task(fields: Fields, registry: Registry) -> BenchmarkTask:
    path = _task_text(fields, "path")
    subproject = _task_text(fields, "subproject")
    intent = _task_text(fields, "intent")

    file = _task_file(path, subproject, registry)
    if not subproject:
        owner = registry.slice_of(file)
        assert owner  # `locate` refuses a path outside every slice
        subproject = owner.name
    return BenchmarkTask(subproject, path, intent, file)


def _task_file(path: str, subproject: str, registry: Registry) -> str:
    """A `subproject` that names no slice is only a label, and says nothing about where the path starts."""
    slice_names = [slice_.name for slice_ in registry.slices]
    if subproject in slice_names:
        return locate(path, registry, subproject)

    file = locate(path, registry)
    meant = nearest(subproject, slice_names)
    if meant and not os.path.lexists(file):  # the task would silently count as a gap in the coverage
        raise MemobankError(f"there is no file {path!r} and no slice {subproject!r}; did you mean {meant!r}?")
    return file


def _task_text(fields: Fields, key: str) -> str:
    value = fields.get(key) or ""
    if not isinstance(value, str):
        raise MemobankError("`subproject`, `path` and `intent` each take one piece of text")
    return value


def _parse_gold_query(fields: Fields) -> GoldQuery:
    text = fields["q"]
    expect = fields.get("expect") or []
    expected = expect if isinstance(expect, list) else [expect]
    if not isinstance(text, str) or not all(isinstance(name, str) for name in expected):
        raise MemobankError("`q` takes text, and `expect` an id or a list of ids")

    parse_query(text)  # refuse a query that is too long now, while we can name its line
    return GoldQuery(text, [str(name) for name in expected])


def _read_list(file: str, list_format: _ListFormat, parse_item: Callable[[Fields], T]) -> list[T]:
    """Parse each item of a list. An error names the file, and the line if it is known."""
    text = read_text(file)
    try:
        items = _find_list(text, list_format)
        return [_read_item(item, list_format, parse_item) for item in items]
    except MemobankError as error:
        raise located(file, error) from None


def _find_list(text: str, list_format: _ListFormat) -> list[object]:
    content = parse_yaml(text, 1, MAX_DOCUMENT_BYTES)
    if not isinstance(content, Table) or not isinstance(content.get(list_format.name), list):
        raise MemobankError(f"there is no list `{list_format.name}`; write {list_format.example()}")
    content.refuse_repeats()
    return list(content[list_format.name])


def _read_item(item: object, list_format: _ListFormat, parse_item: Callable[[Fields], T]) -> T:
    required_key = list_format.keys[0]
    incomplete = f"an entry lacks `{required_key}`; write {list_format.example()}"
    if not isinstance(item, Table):
        raise MemobankError(incomplete)
    if not as_text(item.get(required_key)):
        raise MemobankError(incomplete, line=item.line)
    item.refuse_repeats()
    _refuse_misspelled_keys(item, list_format)

    try:
        return parse_item(as_text(item))
    except MemobankError as error:
        raise MemobankError(str(error), line=item.line) from None


def _refuse_misspelled_keys(item: Table, list_format: _ListFormat) -> None:
    """Other keys may be the author's notes. But a misspelled key would silently change the figures."""
    absent_keys = [key for key in list_format.keys if key not in item]
    for key in item:
        if key in list_format.keys:
            continue
        meant = nearest(key, absent_keys)
        if meant:
            raise MemobankError(f"unknown key {key!r}; did you mean {meant!r}?", line=item.lines[key])
