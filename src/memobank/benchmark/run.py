"""Running the tasks and queries against the server, and counting."""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from statistics import median
from typing import Any, NamedTuple, TypedDict

from mcp import Client

from memobank.benchmark.inputs import GoldQuery, Task, input_file, read_queries, read_tasks, recent_tasks
from memobank.corpus.catalog import Catalog
from memobank.corpus.markdown import Section, is_blank
from memobank.corpus.workspace import Workspace
from memobank.mcp.client import call, with_server
from memobank.project import Project
from memobank.rules.sections import governing
from memobank.support import paths, progress
from memobank.support.errors import MemobankError
from memobank.support.text import count_tokens, tokens_of


class Row(TypedDict):
    subproject: str
    path: str
    intent: str
    covered: bool
    reads: int | None
    tokens: int | None
    governing_doc: str | None


class SearchScores(TypedDict):
    queries: int
    mrr: float
    hit_at_1: float
    misses: list[str]


class Benchmark(TypedDict):
    total_tasks: int
    covered_tasks: int
    coverage_rate: float
    median_reads_over_covered: float | None
    max_reads_over_covered: int | None
    median_tokens: float | None
    corpus_tokens: int
    median_grep_tokens: float | None
    grep_found_tasks: int  # the covered tasks whose text search finds the governing document at all
    median_ms: float | None
    rows: list[Row]
    search: SearchScores | None
    notes: list[str]


class Goal(NamedTuple):
    """What a covered task has to get in hand, and what a text search would have cost."""

    id: str
    path: str
    restrictions: list[Section]
    parts: list[Section]
    grep_tokens: int
    grep_finds_it: bool


class Plan(NamedTuple):
    tasks: list[tuple[Task, Goal | None]]
    queries: list[GoldQuery]
    corpus_tokens: int
    notes: list[str]


def benchmark(project: Project, task_file: str | None, query_file: str | None) -> Benchmark:
    island = project.island()
    task_file = input_file(island, task_file, "benchmark_tasks")
    query_file = input_file(island, query_file, "gold_queries")
    tasks = read_tasks(task_file, island) if task_file else None
    queries = read_queries(query_file) if query_file else []
    plan = project.ask(lambda workspace: _plan(workspace, tasks, queries))
    command = [sys.executable, "-m", "memobank", "serve", *island.as_options()]
    return with_server(command, island.root, lambda client: _measure(client, plan))


def _plan(workspace: Workspace, tasks: list[Task] | None, queries: list[GoldQuery]) -> Plan:
    catalog, shown = workspace.catalog, workspace.island.shown
    texts = {doc.path: (catalog.raw(doc) or b"").decode(errors="replace") for doc in catalog}
    tokens = {path: count_tokens(text) for path, text in texts.items()}

    def goal(task: Task) -> Goal | None:
        if not (document := next((doc for doc, _ in governing(catalog, task.file) if doc.covers), None)):
            return None
        outline = catalog.outline(document)
        folder = paths.parent(
            paths.relative(task.file, (workspace.island.slice_of(task.file) or workspace.island).root)
        )
        words = [paths.name(task.file), *[folder] * bool(folder)]
        found = [path for path, text in texts.items() if any(word in text for word in words)]
        sections = (outline.with_word("restrictions")[:1], outline.parts)
        return Goal(
            document.id,
            shown(document.path),
            *sections,
            sum(map(tokens.__getitem__, found)),
            document.path in found,
        )

    scored = [
        GoldQuery(q.text, [_id_of(name, catalog) for name in q.expected]) for q in queries if q.expected
    ]
    unknown = sorted({id for query in scored for id in query.expected} - catalog.ids.keys())
    notes = [f"no document has the expected id {id!r}" for id in unknown]
    notes += [
        f"{shown(fault.path)} was left out: {fault.message}"
        for fault in catalog.faults
        if fault.path not in catalog
    ]
    notes += [f"the slice {home.name} is missing" for home in workspace.island.slices if not home.reachable]
    goals = [(task, goal(task)) for task in (recent_tasks(workspace) if tasks is None else tasks)]
    return Plan(goals, scored, sum(tokens.values()), notes)


def _id_of(name: str, catalog: Catalog) -> str:
    with suppress(MemobankError):
        return catalog.find(name).id
    return name


async def _measure(client: Client, plan: Plan) -> Benchmark:
    rows: list[Row] = []
    times = []
    for task, goal in progress.track(plan.tasks, "running tasks", len(plan.tasks)):
        started = time.perf_counter()
        replies = await _fetch(client, task, goal) if goal else []
        times += [(time.perf_counter() - started) * 1000] * bool(goal)
        rows.append(
            {
                "subproject": task.subproject,
                "path": task.path,
                "intent": task.intent,
                "covered": bool(goal),
                "reads": len(replies) or None,
                "tokens": sum(map(tokens_of, replies)) or None,
                "governing_doc": goal.id if goal else None,
            }
        )
    goals = [goal for _, goal in plan.tasks if goal]
    return {
        "total_tasks": len(rows),
        "covered_tasks": len(goals),
        "coverage_rate": round(len(goals) / len(rows), 4) if rows else 0.0,
        "median_reads_over_covered": _median(row["reads"] for row in rows),
        "max_reads_over_covered": max((row["reads"] for row in rows if row["reads"]), default=None),
        "median_tokens": _median(row["tokens"] for row in rows),
        "corpus_tokens": plan.corpus_tokens,
        "median_grep_tokens": _median(goal.grep_tokens for goal in goals),
        "grep_found_tasks": sum(goal.grep_finds_it for goal in goals),
        "median_ms": _median(times),
        "rows": rows,
        "search": await _score(client, plan.queries) if plan.queries else None,
        "notes": plan.notes,
    }


async def _fetch(client: Client, task: Task, goal: Goal) -> list[dict[str, Any]]:
    """The replies that it takes until the text is in hand."""
    replies = [await call(client, "docs_compose_context", path=paths.printable(task.file))]
    in_hand = [section["body"] for section in replies[0].get("sections", ()) if section["id"] == goal.id]
    wanted = [section for section in goal.restrictions or goal.parts if not is_blank(section.body)]
    if not all(any(section.body in body for body in in_hand) for section in wanted):
        tool, arguments = (
            ("docs_get_section", {"section": wanted[0].name}) if goal.restrictions else ("docs_get", {})
        )
        replies.append(await call(client, tool, id=goal.path, **arguments))
    return replies


async def _score(client: Client, queries: list[GoldQuery]) -> SearchScores:
    ranks = []
    for query in progress.track(queries, "running queries", len(queries)):
        hits = (await call(client, "docs_search_live", query=query.text))["results"]
        ranks.append(next((rank for rank, hit in enumerate(hits, 1) if hit["id"] in query.expected), 0))
    return {
        "queries": len(queries),
        "mrr": round(sum(1 / rank for rank in ranks if rank) / len(ranks), 4),
        "hit_at_1": round(ranks.count(1) / len(ranks), 4),
        "misses": [query.text for query, rank in zip(queries, ranks, strict=True) if not rank],
    }


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(median(known), 1) if known else None
