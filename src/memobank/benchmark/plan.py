"""What the benchmark should ask a server, and what it should expect back.

The expectations come straight from the corpus, so the server's replies are checked against something else.

MERGED Reading the benchmark's tasks and queries from YAML files.
"""

import math
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from memobank.audit.coverage import source_files
from memobank.base import paths
from memobank.base.errors import MemobankError, located, nearest
from memobank.base.text import MAX_DOCUMENT_BYTES, count_tokens, read_text
from memobank.base.yaml_text import Table, as_text, parse_yaml
from memobank.context.text_index.words import parse_query
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.locate import locate
from memobank.documents.registry import Registry
from memobank.documents.rules.governing import governing
from memobank.git.history import History
from memobank.project import Workspace
from memobank.scope import Scope

DEFAULT_TASK_COUNT = 50
COMMITS_AT_A_TIME = 200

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


class TaskGoal(NamedTuple):
    """The text that an agent needs for a task, and what a plain text search for it would cost."""

    id: str  # of the closest spec that covers the task's file
    path: str  # of that spec, as replies give it
    section: str | None  # the name of its Restrictions; None if it has none, so all of it is needed
    sections: list[str]  # the names of those that must arrive whole
    grep_tokens: int
    grep_finds_it: bool


class BenchmarkPlan(NamedTuple):
    tasks: list[tuple[BenchmarkTask, TaskGoal | None]]  # a task that no spec covers has no goal
    queries: list[GoldQuery]
    corpus_tokens: int
    notes: list[str]


class EditTime(NamedTuple):
    """When a file was last edited. A later edit compares as greater."""

    seconds: float
    commit_number: int = 0  # it orders the commits of one second


UNCOMMITTED = EditTime(math.inf)


class CorpusText(NamedTuple):
    """A document's file, as a text search sees it."""

    text: str
    tokens: int


def plan_benchmark(
    workspace: Workspace, tasks: Sequence[BenchmarkTask] | None, queries: Sequence[GoldQuery]
) -> BenchmarkPlan:
    """Plan the benchmark. If `tasks` is None, the source files that were edited last are the tasks."""
    scope = workspace.scope()
    if tasks is None:
        sources = {file.path for file in source_files(scope)}
        tasks = _recent_tasks(scope.registry, _edit_times(scope, sources))
    return _plan(scope.catalog, tasks, queries)


def _edit_times(scope: Scope, sources: Collection[str]) -> dict[str, EditTime]:
    """Find when source files were last edited. Those that cannot be among the latest may be missing."""
    times: dict[str, EditTime] = {}
    for checkout in scope.snapshot.checkouts:
        times = _latest_commits(checkout.history, sources) | times
    for path in scope.snapshot.pending_paths():
        if path in sources:
            times[path] = UNCOMMITTED
    for path in sources:
        if not scope.snapshot.checkouts.holding(path):
            times[path] = EditTime(os.path.getmtime(path))
    return times


def _latest_commits(history: History, sources: Collection[str]) -> dict[str, EditTime]:
    """Read the history backwards, until it has given enough source files."""
    times: dict[str, EditTime] = {}
    last = history.length
    while last > 0 and len(times) < DEFAULT_TASK_COUNT:
        first = last - COMMITS_AT_A_TIME + 1
        oldest_first = list(history.changes_of(first, last))
        for path, change in reversed(oldest_first):
            if path in sources and path not in times:
                times[path] = EditTime(change.commit.time, change.commit.number)
        last = first - 1
    return times


def _recent_tasks(registry: Registry, edit_times: Mapping[str, EditTime]) -> list[BenchmarkTask]:
    files = sorted(edit_times)
    files.sort(key=lambda file: edit_times[file], reverse=True)  # a tie stays in alphabetical order

    tasks = []
    for file in files[:DEFAULT_TASK_COUNT]:
        owner = registry.slice_of(file)
        if owner:
            path = paths.printable(paths.relative(file, owner.root))
            tasks.append(BenchmarkTask(owner.name, path, "recently edited", file))
    return tasks


def _plan(catalog: Catalog, tasks: Iterable[BenchmarkTask], queries: Iterable[GoldQuery]) -> BenchmarkPlan:
    corpus = {}
    for document in catalog:
        data = catalog.raw(document) or b""
        text = data.decode(errors="replace")
        corpus[document.path] = CorpusText(text, count_tokens(text))

    scored_queries = []
    for query in queries:
        if query.expected:
            ids = [_id_of(name, catalog) for name in query.expected]
            scored_queries.append(GoldQuery(query.text, ids))

    return BenchmarkPlan(
        tasks=[(task, _goal(task.file, catalog, corpus)) for task in tasks],
        queries=scored_queries,
        corpus_tokens=sum(file.tokens for file in corpus.values()),
        notes=_notes(catalog, scored_queries),
    )


def _goal(file: str, catalog: Catalog, corpus: Mapping[str, CorpusText]) -> TaskGoal | None:
    spec = _closest_spec(file, catalog)
    if spec is None:
        return None

    outline = catalog.outline(spec)
    restrictions = outline.with_word("restrictions")
    if restrictions:
        section_name = restrictions[0].name
        sections = restrictions[:1]
    else:
        section_name = None
        sections = outline.parts

    found = _grep(file, catalog.registry, corpus)
    return TaskGoal(
        id=spec.id,
        path=catalog.registry.shown(spec.path),
        section=section_name,
        sections=[section.name for section in sections if section.body],
        grep_tokens=sum(corpus[path].tokens for path in found),
        grep_finds_it=spec.path in found,
    )


def _closest_spec(file: str, catalog: Catalog) -> Document | None:
    for match in governing(catalog, file):
        if match.document.covers:
            return match.document
    return None


def _grep(file: str, registry: Registry, corpus: Mapping[str, CorpusText]) -> list[str]:
    """Find the documents that hold the file's name or its folder, as an agent without us would."""
    owner = registry.slice_of(file)
    root = owner.root if owner else registry.root
    words = [paths.name(file)]
    folder = paths.parent(paths.relative(file, root))
    if folder:
        words.append(folder)

    found = []
    for path, document in corpus.items():
        if any(word in document.text for word in words):
            found.append(path)
    return found


def _id_of(name: str, catalog: Catalog) -> str:
    """A query may name a document by `kind:id` or by path, but hits are compared by id."""
    try:
        return catalog.find(name).id
    except MemobankError:
        return name


def _notes(catalog: Catalog, queries: Iterable[GoldQuery]) -> list[str]:
    """Say what may make the figures look worse than they are."""
    expected_ids: set[str] = set()
    for query in queries:
        expected_ids.update(query.expected)

    notes = []
    for expected_id in sorted(expected_ids):
        if expected_id not in catalog.ids:
            notes.append(f"no document has the expected id {expected_id!r}")
    for fault in catalog.faults:
        if fault.path not in catalog:
            notes.append(f"{catalog.registry.shown(fault.path)} was left out: {fault.message}")
    for slice_ in catalog.registry.slices:
        if not slice_.reachable:
            notes.append(f"the slice {slice_.name} is missing")
    return notes


class ListFormat(NamedTuple):
    """A list in a YAML file: its name, and the keys of its items."""

    name: str
    keys: tuple[str, ...]  # the first is required

    def example(self) -> str:
        keys = ", ".join(self.keys)
        return self.name + ": [{" + keys + "}]"


TASK_LIST = ListFormat("tasks", ("path", "subproject", "intent"))
QUERY_LIST = ListFormat("queries", ("q", "expect"))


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
    if not written:
        return None
    return registry.path(written)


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


def _read_list(file: str, list_format: ListFormat, parse_item: Callable[[Fields], T]) -> list[T]:
    """Parse each item of a list. An error names the file, and the line if it is known."""
    text = read_text(file)
    try:
        items = _find_list(text, list_format)
        return [_read_item(item, list_format, parse_item) for item in items]
    except MemobankError as error:
        raise located(file, error) from None


def _find_list(text: str, list_format: ListFormat) -> list[object]:
    content = parse_yaml(text, 1, MAX_DOCUMENT_BYTES)
    if not isinstance(content, Table) or not isinstance(content.get(list_format.name), list):
        raise MemobankError(f"there is no list `{list_format.name}`; write {list_format.example()}")
    content.refuse_repeats()
    return list(content[list_format.name])


def _read_item(item: object, list_format: ListFormat, parse_item: Callable[[Fields], T]) -> T:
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


def _refuse_misspelled_keys(item: Table, list_format: ListFormat) -> None:
    """Other keys may be the author's notes. But a misspelled key would silently change the figures."""
    absent_keys = [key for key in list_format.keys if key not in item]
    for key in item:
        if key in list_format.keys:
            continue
        meant = nearest(key, absent_keys)
        if meant:
            raise MemobankError(f"unknown key {key!r}; did you mean {meant!r}?", line=item.lines[key])
