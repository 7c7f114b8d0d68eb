"""Runs the benchmark's tasks and queries against a real server. docs/reports.md explains each figure."""

import sys
import time
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple, TypedDict, cast

from mcp import Client

from memobank.base import paths, progress
from memobank.base.replies import ContextReply
from memobank.base.text import tokens_of
from memobank.benchmark.inputs import BenchmarkTask, GoldQuery, read_queries, read_tasks
from memobank.benchmark.plan import BenchmarkPlan, TaskGoal, plan_benchmark
from memobank.project import Project
from memobank.setup.mcp_client import call, with_server

SHARE_DIGITS = 4
MEDIAN_DIGITS = 1


class TaskResult(TypedDict):
    """What one task cost. The last three values are None if no spec covers it."""

    subproject: str
    path: str
    intent: str
    covered: bool
    reads: int | None
    tokens: int | None
    governing_doc: str | None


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
    rows: list[TaskResult]
    search: SearchScores | None
    notes: list[str]


class _TaskCost(NamedTuple):
    """What it took to get the rules of one covered task."""

    reads: int
    tokens: int
    milliseconds: float


def run_benchmark(project: Project, task_file: str | None, query_file: str | None) -> BenchmarkReport:
    """Plan the benchmark from the corpus, then start a server and measure it."""
    registry = project.registry()
    tasks = read_tasks(registry, task_file)
    queries = read_queries(registry, query_file)
    plan = project.read(plan_benchmark, tasks, queries)

    command = [sys.executable, "-m", "memobank", "serve", *registry.as_options()]
    return with_server(command, registry.root, lambda client: _measure(client, plan))


async def _measure(client: Client, plan: BenchmarkPlan) -> BenchmarkReport:
    rows = []
    goals = []
    costs = []
    for task, goal in progress.track(plan.tasks, "running tasks", len(plan.tasks)):
        row = _uncovered_result(task)
        if goal is not None:
            cost = await _fetch_rules(client, task, goal)
            row["covered"] = True
            row["reads"] = cost.reads
            row["tokens"] = cost.tokens
            row["governing_doc"] = goal.id
            goals.append(goal)
            costs.append(cost)
        rows.append(row)

    search = None
    if plan.queries:
        search = await _score_search(client, plan.queries)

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
        "rows": rows,
        "search": search,
        "notes": plan.notes,
    }


def _uncovered_result(task: BenchmarkTask) -> TaskResult:
    return {
        "subproject": task.subproject,
        "path": task.path,
        "intent": task.intent,
        "covered": False,
        "reads": None,
        "tokens": None,
        "governing_doc": None,
    }


async def _fetch_rules(client: Client, task: BenchmarkTask, goal: TaskGoal) -> _TaskCost:
    """Do what an agent would: ask for the file's context, and then for what that reply left out."""
    started = time.perf_counter()
    context = await call(client, "docs_compose_context", path=paths.printable(task.file))
    replies = [context]
    if not _reaches_goal(cast(ContextReply, context), goal):
        if goal.section is None:
            rest = await call(client, "docs_get", id=goal.path)
        else:
            rest = await call(client, "docs_get_section", id=goal.path, section=goal.section)
        replies.append(rest)
    seconds = time.perf_counter() - started

    tokens = sum(tokens_of(reply) for reply in replies)
    return _TaskCost(len(replies), tokens, milliseconds=seconds * 1000)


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
    if whole == 0:
        return 0.0
    return round(part / whole, SHARE_DIGITS)


def _median(values: Sequence[float]) -> float | None:
    if not values:
        return None
    return round(median(values), MEDIAN_DIGITS)
