"""Runs the benchmark's tasks and queries against a real server. docs/audit.md explains each figure."""

import sys
import time
from collections.abc import Sequence
from statistics import median
from typing import TypedDict, cast

from mcp import Client

from memobank.base import paths, progress
from memobank.base.replies import ContextReply
from memobank.base.text import tokens_of
from memobank.base.tuples import NamedTuple
from memobank.benchmark.inputs import GoldQuery, read_queries, read_tasks
from memobank.benchmark.plan import BenchmarkPlan, PlannedTask, TaskGoal, plan_benchmark
from memobank.project import Project
from memobank.setup.mcp_client import call, with_server

SHARE_DIGITS = 4
MEDIAN_DIGITS = 1


class TaskResult(TypedDict):
    """What one task cost. `reads`, `tokens` and `governing_doc` are None if no spec covers it."""

    subproject: str
    path: str
    intent: str
    covered: bool
    reads: int | None
    tokens: int | None
    governing_doc: str | None
    governed: bool  # by any document, such as a rule file
    served_from: list[str]  # the governing documents whose rules the first reply holds


class AnyDocumentScores(TypedDict):
    """What the first call gives, from specs and rule files alike. The medians are over the served tasks."""

    governed_tasks: int
    always_on_only_tasks: int  # their client has loaded those rules already
    served_tasks: int
    median_tokens: float | None
    median_whole_tokens: float | None  # of reading the governing documents instead
    median_ms: float | None


class SearchScores(TypedDict):
    queries: int
    mrr: float  # the mean of 1 / rank, for the first expected hit of each query
    hit_at_1: float  # the share of queries whose first hit is an expected one
    misses: list[str]


class BenchmarkReport(TypedDict):
    total_tasks: int
    covered_tasks: int
    coverage_rate: float
    median_reads_over_covered: float | None
    max_reads_over_covered: int | None
    median_tokens: float | None
    corpus_tokens: int
    median_grep_tokens: float | None
    grep_found_tasks: int  # the covered tasks for which a text search finds the spec at all
    median_ms: float | None
    any_document: AnyDocumentScores
    rows: list[TaskResult]
    search: SearchScores | None
    notes: list[str]


class _TaskCost(NamedTuple):
    """What it took to get one task's rules."""

    reads: int
    tokens: int
    milliseconds: float


class _Measured(NamedTuple):
    planned: PlannedTask
    served_from: list[str]
    first_call: _TaskCost
    until_goal: _TaskCost | None


def run_benchmark(project: Project, task_file: str | None, query_file: str | None) -> BenchmarkReport:
    """Plan the benchmark from the documents, then start a server and measure it."""
    registry = project.registry()
    tasks = read_tasks(registry, task_file)
    queries = read_queries(registry, query_file)
    plan = project.read(plan_benchmark, tasks, queries)

    command = [sys.executable, "-m", "memobank", "serve", *registry.as_options()]
    return with_server(command, registry.root, lambda client: _measure(client, plan))


async def _measure(client: Client, plan: BenchmarkPlan) -> BenchmarkReport:
    measured = []
    for planned in progress.track(plan.tasks, "running tasks", len(plan.tasks)):
        measured.append(await _run_task(client, planned))
    rows = [_row(each) for each in measured]
    goals = [planned.goal for planned in plan.tasks if planned.goal]
    costs = [each.until_goal for each in measured if each.until_goal]
    search = await _score_search(client, plan.queries) if plan.queries else None

    reads = [cost.reads for cost in costs]
    return {
        "total_tasks": len(rows),
        "covered_tasks": len(goals),
        "coverage_rate": _share(len(goals), len(rows)),
        "median_reads_over_covered": _median(reads),
        "max_reads_over_covered": max(reads, default=None),
        "median_tokens": _median([cost.tokens for cost in costs]),
        "corpus_tokens": plan.corpus_tokens,
        "median_grep_tokens": _median([goal.grep_tokens for goal in goals]),
        "grep_found_tasks": sum(goal.grep_finds_it for goal in goals),
        "median_ms": _median([cost.milliseconds for cost in costs]),
        "any_document": _score_any_document(measured),
        "rows": rows,
        "search": search,
        "notes": plan.notes,
    }


def _row(measured: _Measured) -> TaskResult:
    task, goal, documents, has_always_on = measured.planned
    cost = measured.until_goal
    return {
        "subproject": task.subproject,
        "path": task.path,
        "intent": task.intent,
        "covered": goal is not None,
        "reads": cost.reads if cost else None,
        "tokens": cost.tokens if cost else None,
        "governing_doc": goal.id if goal else None,
        "governed": bool(documents) or has_always_on,
        "served_from": measured.served_from,
    }


def _score_any_document(measured: list[_Measured]) -> AnyDocumentScores:
    governed = [each.planned for each in measured if each.planned.documents or each.planned.has_always_on]
    served = [each for each in measured if each.served_from]
    return {
        "governed_tasks": len(governed),
        "always_on_only_tasks": sum(not planned.documents for planned in governed),
        "served_tasks": len(served),
        "median_tokens": _median([each.first_call.tokens for each in served]),
        "median_whole_tokens": _median([sum(each.planned.documents.values()) for each in served]),
        "median_ms": _median([each.first_call.milliseconds for each in served]),
    }


async def _run_task(client: Client, planned: PlannedTask) -> _Measured:
    """Do what an agent would: ask for the file's context, and then for what that left out of its spec."""
    task, goal, documents, _ = planned
    started = time.perf_counter()
    reply = await call(client, "docs_compose_context", path=paths.printable(task.file))
    first_call = _cost_since(started, [reply])
    context = cast(ContextReply, reply)

    until_goal = first_call if goal else None
    if goal and not _reaches_goal(context, goal):
        if goal.section is None:
            rest = await call(client, "docs_get", id=goal.path)
        else:
            rest = await call(client, "docs_get_section", id=goal.path, section=goal.section)
        until_goal = _cost_since(started, [reply, rest])

    in_reply = {section["id"] for section in context.get("sections", [])}
    return _Measured(planned, [id for id in documents if id in in_reply], first_call, until_goal)


def _cost_since(started: float, replies: Sequence[object]) -> _TaskCost:
    milliseconds = (time.perf_counter() - started) * 1000
    return _TaskCost(len(replies), sum(map(tokens_of, replies)), milliseconds)


def _reaches_goal(context: ContextReply, goal: TaskGoal) -> bool:
    """Whether the reply holds each section of the goal, with all of its rules."""
    whole = set()
    for section in context.get("sections", []):
        if section["id"] == goal.id and "excerpt" not in section:
            whole.add(section["section"])
    return whole.issuperset(goal.sections)


async def _score_search(client: Client, queries: list[GoldQuery]) -> SearchScores:
    ranks = []
    misses = []
    for query in progress.track(queries, "running queries", len(queries)):
        rank = await _rank_of_expected(client, query)
        if rank is None:
            misses.append(query.text)
        else:
            ranks.append(rank)

    reciprocal_ranks = sum(1 / rank for rank in ranks)
    return {
        "queries": len(queries),
        "mrr": _share(reciprocal_ranks, len(queries)),
        "hit_at_1": _share(ranks.count(1), len(queries)),
        "misses": misses,
    }


async def _rank_of_expected(client: Client, query: GoldQuery) -> int | None:
    """The place of the first expected document among the hits, counted from 1."""
    reply = await call(client, "docs_search_live", query=query.text)
    for rank, hit in enumerate(reply["results"], start=1):
        if hit["id"] in query.expected:
            return rank
    return None


def _share(part: float, whole: int) -> float:
    return round(part / whole, SHARE_DIGITS) if whole else 0.0


def _median(values: Sequence[float]) -> float | None:
    return round(median(values), MEDIAN_DIGITS) if values else None
