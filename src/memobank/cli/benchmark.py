"""`memobank benchmark`: time to context on this project, and search quality."""

from argparse import Namespace

from memobank.base import progress
from memobank.base.text import plural
from memobank.benchmark.run import BenchmarkReport, SearchScores, run_benchmark
from memobank.cli.commands import Option, command
from memobank.cli.options import JSON, add_location, project_of
from memobank.cli.output import say_json, say_lines, table

ITEMS_SHOWN = 10


@command(
    "benchmark",
    Option("--tasks", metavar="FILE", help="default: the 50 most recently edited source files"),
    Option("--queries", metavar="FILE", help="searches, each with the ids that it should find"),
    JSON,
    add_location,
)
def _benchmark(args: Namespace) -> None:
    with progress.shown():
        report = run_benchmark(project_of(args), args.tasks, args.queries)
    if args.json:
        say_json(report)
    else:
        _print_text(report)


def _print_text(report: BenchmarkReport) -> None:
    tasks = plural(report["total_tasks"], "task")
    say_lines(f"A spec covers {report['covered_tasks']:,} of {tasks} ({report['coverage_rate']:.0%}).")
    if report["median_tokens"]:
        _print_calls(report)
        _print_tokens(report, report["median_tokens"])
    if report["search"]:
        _print_search(report["search"])
    for note in report["notes"]:
        say_lines(f"⚠ {note}")
    _print_gaps(report)


def _print_calls(report: BenchmarkReport) -> None:
    calls = f"median {report['median_reads_over_covered']:g}, at most {report['max_reads_over_covered']}"
    say_lines(f"Calls until its rules are in hand: {calls}. Median time: {report['median_ms']:g} ms.")


def _print_tokens(report: BenchmarkReport, median_tokens: float) -> None:
    found = f"finds the spec for {report['grep_found_tasks']} of {report['covered_tasks']}"
    rows = [
        ("memobank", f"{median_tokens:,.0f}", ""),
        ("text search", f"{report['median_grep_tokens']:,.0f}", found),
        ("loading everything", f"{report['corpus_tokens']:,}", ""),
    ]
    say_lines("", "Median tokens:")
    say_lines(*table(rows, indent="  "))
    if report["corpus_tokens"] < median_tokens:
        say_lines("", "This corpus is so small that loading everything is cheaper.")


def _print_search(search: SearchScores) -> None:
    queries = plural(search["queries"], "query", "queries")
    scores = f"MRR@10 {search['mrr']:.2f}, right first time {search['hit_at_1']:.0%}"
    say_lines("", f"Search, over {queries}: {scores}.")
    _print_first([f"missed: {query}" for query in search["misses"]])


def _print_gaps(report: BenchmarkReport) -> None:
    gaps = []
    for row in report["rows"]:
        if not row["covered"]:
            gaps.append(f"{row['subproject']}: {row['path']}")

    if gaps:
        say_lines("", "Coverage gaps:")
        _print_first(gaps)
    else:
        say_lines("", "No coverage gaps.")


def _print_first(items: list[str]) -> None:
    for item in items[:ITEMS_SHOWN]:
        say_lines(f"  - {item}")
    if len(items) > ITEMS_SHOWN:
        say_lines(f"  ... and {len(items) - ITEMS_SHOWN:,} more: --json lists them")
