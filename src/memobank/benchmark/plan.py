"""What the benchmark should ask a server, and what it should expect back.

The expectations come straight from the documents, so the server's replies are checked against something else.
"""

import math
import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from memobank.audit.coverage import source_files
from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import count_tokens
from memobank.base.tuples import NamedTuple
from memobank.benchmark.inputs import BenchmarkTask, GoldQuery
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.registry import Registry
from memobank.documents.rules.governing import governing
from memobank.git.history import History
from memobank.project import Workspace
from memobank.scope import Scope

DEFAULT_TASK_COUNT = 50
COMMITS_AT_A_TIME = 200


class TaskGoal(NamedTuple):
    """The text that an agent needs for a task, and what a plain text search for it would cost."""

    id: str  # of the closest spec that covers the task's file
    path: str  # of that spec, as replies give it
    section: str | None  # the name of its Restrictions; None if it has none, so all of it is needed
    sections: list[str]  # the names of those that must arrive whole
    grep_tokens: int
    grep_finds_it: bool


class PlannedTask(NamedTuple):
    task: BenchmarkTask
    goal: TaskGoal | None  # None if no spec covers it
    documents: dict[str, int]  # the size in tokens of each governing document that is not always on, by id
    has_always_on: bool


class BenchmarkPlan(NamedTuple):
    tasks: list[PlannedTask]
    queries: list[GoldQuery]
    corpus_tokens: int  # of all documents
    notes: list[str]


class _EditTime(NamedTuple):
    """When a file was last edited. A later edit compares as greater."""

    seconds: float
    commit_number: int = 0  # it orders the commits of one second


UNCOMMITTED = _EditTime(math.inf)
LONG_AGO = _EditTime(-math.inf)


class _CorpusText(NamedTuple):
    """A document's file, as a text search sees it."""

    text: str
    tokens: int


def plan_benchmark(
    workspace: Workspace, tasks: Sequence[BenchmarkTask] | None, queries: Sequence[GoldQuery]
) -> BenchmarkPlan:
    """Plan the benchmark. If `tasks` is None, it takes a sample of the source files."""
    scope = workspace.scope()
    if tasks is None:
        sources = {file.path for file in source_files(scope)}
        times = _edit_times(scope, sources)
        latest_first = sorted(sorted(sources), key=lambda file: times.get(file, LONG_AGO), reverse=True)
        tasks = _tasks_for(_sample(latest_first, scope.catalog), scope.registry)

    catalog = scope.catalog
    corpus = {}
    for document in catalog:
        text = (catalog.raw(document) or b"").decode(errors="replace")
        corpus[document.path] = _CorpusText(text, count_tokens(text))

    scored_queries = []
    for query in queries:
        if query.expected:
            ids = [_id_of(name, catalog) for name in query.expected]
            scored_queries.append(GoldQuery(query.text, ids))

    return BenchmarkPlan(
        tasks=[_planned(task, catalog, corpus) for task in tasks],
        queries=scored_queries,
        corpus_tokens=sum(file.tokens for file in corpus.values()),
        notes=_notes(catalog, scored_queries),
    )


def _edit_times(scope: Scope, sources: Collection[str]) -> dict[str, _EditTime]:
    """Find when source files were last edited. Those that cannot be among the latest may be missing."""
    times: dict[str, _EditTime] = {}
    for checkout in scope.snapshot.checkouts:
        times = _latest_commits(checkout.history, sources) | times
    for path in scope.snapshot.pending_paths():
        if path in sources:
            times[path] = UNCOMMITTED
    for path in sources:
        if not scope.snapshot.checkouts.holding(path):
            times[path] = _EditTime(os.path.getmtime(path))
    return times


def _latest_commits(history: History, sources: Collection[str]) -> dict[str, _EditTime]:
    """Read the history backwards, until it has given enough source files."""
    times: dict[str, _EditTime] = {}
    last = history.length
    while last > 0 and len(times) < DEFAULT_TASK_COUNT:
        first = last - COMMITS_AT_A_TIME + 1
        oldest_first = list(history.changes_of(first, last))
        for path, change in reversed(oldest_first):
            if path in sources and path not in times:
                times[path] = _EditTime(change.commit.time, change.commit.number)
        last = first - 1
    return times


def _sample(latest_first: list[str], catalog: Catalog) -> list[str]:
    """Choose the files to measure. Documents take turns, so that one busy folder does not decide the medians.

    The sample keeps the mix of the latest edits: if ten of those files have no spec, so do ten of the sample.
    """
    files_so_far: Counter[str] = Counter()
    turns = {}
    kinds = {}
    for file in latest_first:
        documents = [match.document for match in governing(catalog, file)]
        specs = [document for document in documents if document.covers]
        closest = specs or [document for document in documents if not document.always]
        kinds[file] = (bool(specs), bool(closest), bool(documents))
        path = closest[0].path if closest else ""
        turns[file] = files_so_far[path]
        files_so_far[path] += 1

    room = Counter(kinds[file] for file in latest_first[:DEFAULT_TASK_COUNT])
    chosen = set()
    for file in sorted(latest_first, key=turns.__getitem__):
        if room[kinds[file]]:
            room[kinds[file]] -= 1
            chosen.add(file)
    return [file for file in latest_first if file in chosen]


def _tasks_for(files: list[str], registry: Registry) -> list[BenchmarkTask]:
    tasks = []
    for file in files:
        owner = registry.slice_of(file)
        if owner:
            path = paths.printable(paths.relative(file, owner.root))
            tasks.append(BenchmarkTask(owner.name, path, "recently edited", file))
    return tasks


def _planned(task: BenchmarkTask, catalog: Catalog, corpus: Mapping[str, _CorpusText]) -> PlannedTask:
    documents = [match.document for match in governing(catalog, task.file)]
    tokens = {document.id: corpus[document.path].tokens for document in documents if not document.always}
    has_always_on = any(document.always for document in documents)
    closest_spec = next((document for document in documents if document.covers), None)
    goal = _goal(task.file, closest_spec, catalog, corpus) if closest_spec else None
    return PlannedTask(task, goal, tokens, has_always_on)


def _goal(file: str, spec: Document, catalog: Catalog, corpus: Mapping[str, _CorpusText]) -> TaskGoal:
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


def _grep(file: str, registry: Registry, corpus: Mapping[str, _CorpusText]) -> list[str]:
    """Find the documents that hold the file's name or its folder, as an agent without us would."""
    owner = registry.slice_of(file)
    root = owner.root if owner else registry.root
    words = [paths.name(file)]
    folder = paths.parent(paths.relative(file, root))
    if folder:
        words.append(folder)
    return [path for path, document in corpus.items() if any(word in document.text for word in words)]


def _id_of(name: str, catalog: Catalog) -> str:
    """A query may name a document by `kind:id` or by path, but hits are compared by id."""
    try:
        return catalog.find(name).id
    except MemobankError:
        return name


def _notes(catalog: Catalog, queries: Iterable[GoldQuery]) -> list[str]:
    """Say what may make the figures look worse than they are."""
    expected_ids = {id for query in queries for id in query.expected}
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
