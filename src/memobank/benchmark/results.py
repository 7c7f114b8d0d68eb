"""The benchmark's report, as `--json` prints it. docs/reports.md explains each figure."""

from typing import TypedDict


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
